"""Append-only tables: each append is one immutable Parquet file, so writers never meet.

records/<table>/<partition>=<id>/<file>.parquet
"""

import time
import uuid
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from seedbed.storage import atomic, record_files
from seedbed.storage.layout import Layout, safe_id
from seedbed.storage.schema.model import Table

_NO_VALUE = "_"  # No safe id is spelled like this.


def append(
    layout: Layout,
    table: Table,
    rows: pl.DataFrame | Sequence[Mapping[str, Any]],
    *,
    once: str | None = None,
) -> bool:
    """Store rows, all or none. They are on disk when this returns.

    The rows need every column of the table, and one value in its partition column. Among appends
    to one partition with the same `once` key only the first is stored, so a replayed step records
    nothing twice. Returns whether anything was stored.
    """
    frame = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(rows, schema=table.schema)
    if frame.is_empty():
        return False
    frame = frame.select(table.schema.names()).cast(table.schema)
    name = f"{time.time_ns()}-{uuid.uuid4().hex[:12]}" if once is None else safe_id(once)
    file = _folder(layout, table, _partition_value(table, frame)) / f"{name}.parquet"
    return _write(layout, file, frame)


def read(
    layout: Layout, table: Table, partition: str | None = None, *, once: str | None = None
) -> pl.DataFrame:
    """The rows of one list, corpus or run, or of the whole table. Sort them as you need.

    `once` narrows the result to the append that had that key.
    """
    scope = layout.records / table.name if partition is None else _folder(layout, table, partition)
    depth = 1 if partition is None else 0
    if once is not None:
        paths = sorted(map(str, scope.glob(f"{'*/' * depth}{safe_id(once)}.parquet")))
        return record_files.read(paths, table)
    files = tuple(sorted(record_files.list_files(scope, depth)))
    return _rows_of(layout, files, table, scope.name).clone()


def placeholder(layout: Layout, table: Table) -> Path:
    """The table's zero-row file, made if need be: DuckDB refuses a glob that matches nothing."""
    file = _folder(layout, table, None) / "empty.parquet"
    if not file.exists():
        _write(layout, file, pl.DataFrame(schema=table.schema))
    return file


@lru_cache(maxsize=32)
def _rows_of(
    layout: Layout, files: tuple[record_files.File, ...], table: Table, scope: str
) -> pl.DataFrame:
    """Files never change, so the same listing gives the same rows. A run asks many times."""
    if len(files) < record_files.MANY:
        return record_files.read([file.path for file in files], table)
    return record_files.read_cached(layout, files, table, scope)


def _partition_value(table: Table, frame: pl.DataFrame) -> str | None:
    if table.partition is None:
        return None
    value, *others = frame[table.partition].unique().to_list()
    if others or value is None:
        raise ValueError(f"An append to {table.name} needs one {table.partition} in all its rows")
    if table.filed_by_id and safe_id(value) != value:
        raise ValueError(f"An id has only lower-case letters, digits and dashes: {value!r}")
    return str(value)


def _folder(layout: Layout, table: Table, value: str | None) -> Path:
    """Where the rows with this value in the table's partition column are filed."""
    identifier = _NO_VALUE if value is None else safe_id(value)
    return layout.records / table.name / f"{table.partition or 'all'}={identifier}"


def _write(layout: Layout, file: Path, frame: pl.DataFrame) -> bool:
    return atomic.write_once(file, record_files.encode(frame), layout.scratch())
