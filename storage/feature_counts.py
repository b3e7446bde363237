"""Read raw counts back from an index's DuckDB database."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import polars as pl

from seedbed.storage.indexes import DATABASE

_FEATURES = """
    SELECT feature_id, context FROM features WHERE list_contains($views, view) ORDER BY feature_id
"""
_COUNTS = """
    SELECT term_id, feature_id, count FROM feature_weights
    WHERE feature_id IN (SELECT feature_id FROM features WHERE list_contains($views, view))
"""


def read_counts(index: Path, views: Sequence[str]) -> tuple[pl.DataFrame, pl.Series]:
    """How often each term had each feature of the views, and the features as text.

    The frame has term_id, feature (a place in the texts) and count, in no order.
    """
    settings = {"autoinstall_known_extensions": "false"}
    with duckdb.connect(index / DATABASE, read_only=True, config={**settings}) as connection:
        features, counts = (
            pl.DataFrame(connection.sql(query, params={"views": list(views)}))
            for query in (_FEATURES, _COUNTS)
        )
    places = features["feature_id"].search_sorted(counts["feature_id"])
    return counts.select("term_id", "count", feature=places), features["context"]
