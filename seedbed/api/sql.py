"""Ad hoc queries, with DuckDB's complaints turned into messages."""

from collections.abc import Mapping, Sequence
from typing import Any

import duckdb
import polars as pl

from seedbed.errors import SeedbedError
from seedbed.storage import indexes, queries
from seedbed.storage.layout import Layout

Parameters = Sequence[Any] | Mapping[str, Any]


def run(
    layout: Layout,
    connection: duckdb.DuckDBPyConnection,
    query: str,
    parameters: Parameters | None = None,
) -> pl.DataFrame:
    """The rows of the query's last statement; a frame with no columns if it returns none."""
    try:
        with queries.preloaded(layout, connection, query):
            relation = connection.sql(query, params=parameters)
            return pl.DataFrame() if relation is None else pl.DataFrame(relation)
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        raise SeedbedError(f"{error}{_advice(layout, error)}") from error


def _advice(layout: Layout, error: Exception) -> str:
    if isinstance(error, duckdb.CatalogException):
        return "\nSHOW TABLES lists what can be queried."
    if isinstance(error, duckdb.ParserException | duckdb.BinderException):
        return ""
    damaged = filter(None, (indexes.damage(layout.index(k)) for k in indexes.current_keys(layout)))
    return "".join(
        f"\nAn index is damaged: {problem}. Run `seedbed refresh` to build it again."
        for problem in damaged
    )
