"""Names of several words that are short for another: Red Sox, or Lyndon Johnson."""

import numpy as np
import polars as pl

from seedbed.methods.arrays import Bools, Ints
from seedbed.methods.text.terms import TRAITS, Terms

_INITIALS = r"^(\p{Lu}\p{Ll}+) (?:\p{Lu}\. ?)+(\p{Lu}\p{L}+)$"
_MIDDLE_NAME = r"^(\p{Lu}\p{Ll}+) (\p{Lu})\p{Ll}+ (\p{Lu}\p{L}+)$"
_LEAST_SHARE_OF_SHORT = 0.3
_LEAST_SHARE_OF_NAMESAKES = 0.8


def with_fuller_names(terms: Terms) -> Ints:
    """`terms.full_names`, and also the same name with middle initials, or after another name.

    A first part that is an ordinary word or an adjective makes another thing of it (Modified
    Rankin Scale), and places are left alone, since New Guinea is not Papua New Guinea.
    """
    name, several, determined = (
        terms.traits[:, TRAITS.index(trait)] for trait in ("name", "several", "determined")
    )
    plain_name = (name > 0) & (terms.families == np.arange(len(name)))
    ids = np.flatnonzero(plain_name & (several > 0) & ~is_like_a_place(terms))
    prefixes = terms.prefixes[ids]
    names = pl.DataFrame(
        {
            "id": ids,
            "text": terms.texts.gather(ids),
            "count": terms.counts[ids],
            "prefix": terms.texts.gather(prefixes.clip(0)),
            "after_a_name": (prefixes >= 0) & plain_name[prefixes] & (determined[prefixes] < 0.2),
        }
    )
    text, count = pl.col("text"), pl.col("count")
    initialled = names.filter(text.str.contains(_INITIALS))
    initialled = initialled.with_columns(bare=text.str.replace(_INITIALS, "$1 $2"))
    extended = names.filter("after_a_name", text.str.starts_with(pl.col("prefix") + " "))
    extended = extended.with_columns(bare=text.str.strip_prefix(pl.col("prefix") + " "))
    extended = extended.filter(count >= _LEAST_SHARE_OF_NAMESAKES * count.sum().over("bare"))

    shorts = names.select(short="id", bare="text", short_count="count")
    pairs = pl.concat([initialled, extended]).join(shorts, "bare")
    pairs = pairs.filter(count >= _LEAST_SHARE_OF_SHORT * pl.col("short_count"))
    pairs = pl.concat([pairs["short", "id"], _middle_names(names)])
    best = pairs.group_by("short").agg(pl.col("id").min())
    full_names = terms.full_names.copy()
    full_names[best["short"].to_numpy()] = best["id"].to_numpy()
    return full_names


def _middle_names(names: pl.DataFrame) -> pl.DataFrame:
    """James Knox Polk and James K. Polk: the rarer as `short`, and the commoner as `id`."""
    text = pl.col("text")
    spelled = names.filter(text.str.contains(_MIDDLE_NAME))
    initialled = spelled.select(text.str.replace(_MIDDLE_NAME, "$1 $2. $3"), other="id")
    both = initialled.join(names, "text")
    return both.select(short=pl.max_horizontal("id", "other"), id=pl.min_horizontal("id", "other"))


def is_like_a_place(terms: Terms) -> Bools:
    """Names of places mostly follow a preposition. Those of people and companies do not."""
    return np.asarray(terms.traits[:, TRAITS.index("after_preposition")] >= 0.4)
