"""Write the DuckDB database of one index."""

import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from seedbed.storage import schema
from seedbed.storage.databases import open_database
from seedbed.storage.indexes import DATABASE
from seedbed.storage.queries import ArrowStream
from seedbed.storage.schema.index import TERM_FEATURES
from seedbed.storage.views import create_table, identifier, literal


def write_database(
    folder: Path, corpus: str, batches: Iterable[tuple[str, pl.DataFrame]], memory_gb: float
) -> None:
    """Make every index table, and fill them from batches of (table name, rows without `corpus`)."""
    tables = {table.name: table for table in schema.INDEX_TABLES}
    drafts = folder.parent / f"database-{uuid.uuid4().hex}"
    drafts.mkdir()
    settings = {
        "memory_limit": f"{max(memory_gb, 0.5)}GB",
        "temp_directory": str(drafts / "spill"),
    }
    try:
        with open_database(None, **settings) as connection:
            # The oldest storage format, so that DuckDB 1.x clients can open the file too.
            options = "STORAGE_VERSION 'v1.0.0', RECOVERY_MODE 'no_wal_writes'"
            connection.execute(f"ATTACH {literal(drafts / DATABASE)} AS draft ({options})")
            connection.execute("USE draft")
            for table in tables.values():
                connection.execute(create_table(table))
            connection.execute(f"CREATE VIEW {TERM_FEATURES.name} AS {TERM_FEATURES.sql}")
            for name, frame in batches:
                columns = [column.name for column in tables[name].columns][1:]
                connection.register("batch", ArrowStream(frame.select(columns)))
                insert = f"INSERT INTO {identifier(name)} SELECT {literal(corpus)}, * FROM batch"
                connection.execute(insert)
            connection.execute("CHECKPOINT draft")
        (drafts / DATABASE).replace(folder / DATABASE)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
