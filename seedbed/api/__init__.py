"""Joins the methods to storage. Look-ups call it directly, and tasks wrap it."""
