"""Read raw counts back from an index's DuckDB database."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from seedbed.storage.databases import open_database
from seedbed.storage.indexes import DATABASE

_FEATURES = """
    SELECT feature_id, context FROM features WHERE list_contains($views, view) ORDER BY feature_id
"""
_COUNTS = """
    SELECT term_id, feature_id, count FROM feature_weights
    WHERE feature_id IN (SELECT feature_id FROM features WHERE list_contains($views, view))
"""
_COUNTS_OF_TERMS = """
    SELECT term_id, feature_id, w.count, f.count AS total
    FROM feature_weights AS w JOIN features AS f USING (feature_id)
    WHERE view IN (SELECT unnest($views)) AND term_id IN (SELECT unnest($terms))
    ORDER BY term_id, feature_id
"""


def read_counts(index: Path, views: Sequence[str]) -> tuple[pl.DataFrame, pl.Series]:
    """How often each term had each feature of the views, and the features as text.

    The frame has term_id, feature (a place in the texts) and count, in no order.
    """
    with open_database(index / DATABASE) as connection:
        features, counts = (
            pl.DataFrame(connection.sql(query, params={"views": list(views)}))
            for query in (_FEATURES, _COUNTS)
        )
    places = features["feature_id"].search_sorted(counts["feature_id"])
    return counts.select("term_id", "count", feature=places), features["context"]


def read_term_contexts(index: Path, views: Sequence[str], terms: Sequence[int]) -> pl.DataFrame:
    """For a few terms: term_id, feature_id, count, and total, the feature's count with any term."""
    parameters = {"views": list(views), "terms": list(terms)}
    with open_database(index / DATABASE) as connection:
        return pl.DataFrame(connection.sql(_COUNTS_OF_TERMS, params=parameters))
