"""Every table and view, with a comment on each column.

Each area is a module with any of RECORDS, INDEX_TABLES and VIEWS.
"""

from seedbed.storage.schema import (
    abbreviations,
    bootstrap,
    index,
    judgments,
    list_terms,
    lists,
    metrics,
    runs,
    sources,
)
from seedbed.storage.schema.model import Table, View

_AREAS = (runs, sources, index, abbreviations, lists, judgments, list_terms, bootstrap, metrics)

RECORDS: tuple[Table, ...] = tuple(t for area in _AREAS for t in getattr(area, "RECORDS", ()))
INDEX_TABLES: tuple[Table, ...] = tuple(
    t for area in _AREAS for t in getattr(area, "INDEX_TABLES", ())
)
VIEWS: tuple[View, ...] = tuple(v for area in _AREAS for v in getattr(area, "VIEWS", ()))
