"""Features: what is observed around each mention, and how much it says about the term."""
