"""From text to terms and their features."""
