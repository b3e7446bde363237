"""Read how often a few terms had each context, from an index's DuckDB database."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import polars as pl

from seedbed.storage.indexes import DATABASE

_COUNTS = """
    SELECT term_id, feature_id, w.count, f.count AS total
    FROM feature_weights AS w JOIN features AS f USING (feature_id)
    WHERE view IN (SELECT unnest($views)) AND term_id IN (SELECT unnest($terms))
    ORDER BY term_id, feature_id
"""


def read_term_contexts(index: Path, views: Sequence[str], terms: Sequence[int]) -> pl.DataFrame:
    """term_id, feature_id, count, and total: the feature's count with any term."""
    with duckdb.connect(index / DATABASE, True, {"autoinstall_known_extensions": "false"}) as db:
        return pl.DataFrame(db.sql(_COUNTS, params={"views": list(views), "terms": list(terms)}))
