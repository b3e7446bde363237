"""Readers for the files that users bring."""

from seedbed.storage.sources.categories import read_categories
from seedbed.storage.sources.scanning import Sources, scan
from seedbed.storage.sources.tables import read_table
from seedbed.storage.sources.terms import read_terms

__all__ = ["Sources", "read_categories", "read_table", "read_terms", "scan"]
