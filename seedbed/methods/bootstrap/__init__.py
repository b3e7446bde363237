"""Growing many categories together."""
