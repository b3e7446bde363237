"""From seeds to a ranked list."""
