"""The spelling under which two terms count as one."""

from functools import lru_cache

import polars as pl


def folded(text: pl.Expr) -> pl.Expr:
    """Drop case, accents, possessives, a leading "the", spaces and punctuation, but keep + and #.

    Text that is all punctuation folds to itself, so that no two such strings become equal.
    """
    key = (
        text.str.normalize("NFKD")
        .str.to_lowercase()
        .str.replace_all("ß", "ss", literal=True)
        .str.replace_all(r"^[\s_]*the[\s_]+|['’]s(?-u:\b)|[\u0300-\u036f]|[^\w+#]|_", "")
    )
    return pl.when(key == "").then(text.str.strip_chars()).otherwise(key)


def fold_all(texts: pl.Series) -> pl.Series:
    """`folded`, for a column."""
    return texts.cast(pl.String).to_frame("key").select(folded(pl.col("key")).alias("key"))["key"]


@lru_cache(maxsize=65536)
def fold(text: str) -> str:
    """`folded`, for one string. Use `fold_all` for many."""
    return str(fold_all(pl.Series([text]))[0])
