"""Growing several categories together."""
