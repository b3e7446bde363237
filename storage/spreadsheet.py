"""CSV in which a term such as `=cmd` stays text when a spreadsheet opens it."""

import json

import polars as pl

# A text that already looks guarded gets one more apostrophe, so that `unguard` is exact.
_FORMULA = r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])"
_NEGATIVE_NUMBER = r"^-[0-9]+([.,][0-9]+)?$"


def guard(text: pl.Expr) -> pl.Expr:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    guarded = text.str.replace(f"^({_FORMULA})", "'$1")
    return pl.when(text.str.contains(_NEGATIVE_NUMBER)).then(text).otherwise(guarded)


def unguard(text: pl.Expr) -> pl.Expr:
    """Undo `guard`, for a file that comes back from an editor."""
    return text.str.replace(f"^'({_FORMULA})", "$1")


def as_csv(rows: pl.DataFrame) -> str:
    """The rows with a header. A list of texts is joined by ` | `; other nested values are JSON."""
    flat = pl.DataFrame([_flatten(column) for column in rows])
    header = pl.select(guard(pl.lit(pl.Series(rows.columns, dtype=pl.String)))).to_series()
    guarded = flat.with_columns(guard(pl.col(pl.String)))
    return guarded.rename(dict(zip(rows.columns, header, strict=True))).write_csv()


def _flatten(column: pl.Series) -> pl.Series:
    if column.dtype == pl.List(pl.String):
        return column.list.join(" | ")
    if column.dtype.is_nested():
        texts = [v if v is None else json.dumps(v, default=str) for v in column.to_list()]
        return pl.Series(column.name, texts, dtype=pl.String)
    return column.cast(pl.String) if isinstance(column.dtype, pl.Categorical | pl.Enum) else column
