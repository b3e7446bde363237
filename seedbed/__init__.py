"""Entity set expansion: your own text and a few examples give the whole category."""
