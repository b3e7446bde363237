"""Every table and view, with a comment on each column."""
