"""Cut text into tokens, and put tokens back together."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from seedbed.methods.arrays import Bools, Ints
from seedbed.methods.text.language import Language

PARAGRAPH_END = "\n"

_LETTER = r"[\p{L}\p{N}\p{M}_]"
# Hyphens and dots stay inside a word (IL-2, Node.js), as do an apostrophe that is no possessive
# (O'Brien), a slash before a short code (OS/2) and trailing signs (C++, CD4+).
_WORD = (
    rf"{_LETTER}+(?:[-.]{_LETTER}+|&\p{{Lu}}+|'{_LETTER}{{2,}}|'[tmd]|/[A-Z0-9]{{1,2}}(?-u:\b))*"
    r"[+#]*"
)


@dataclass(frozen=True)
class Tokens:
    """Passages as one run of tokens. Each passage ends with PARAGRAPH_END."""

    words: pl.Series
    """The distinct tokens."""
    ids: Ints
    """Each token's place in `words`."""
    spaced: Bools
    """Whether a space precedes the token."""
    lengths: Ints
    """The number of tokens in each passage."""


def tokenise(passages: pl.Series, language: Language) -> Tokens:
    """Cut passages into words and punctuation marks."""
    elision = rf"(?i:{language.elision})'|" if language.elision else ""
    pattern = rf" ?(?:(?:\p{{L}}\.){{2,}}|{elision}{_WORD}|'s(?-u:\b)|\S)|\n"
    pieces = (passages + PARAGRAPH_END).str.extract_all(pattern)
    # A private dictionary: the global one would keep every shard's words alive.
    coded = pieces.explode().cast(pl.Categorical(pl.Categories.random()))
    codes = coded.to_physical().to_numpy()
    example = np.zeros(int(codes.max(initial=0)) + 1, np.int64)
    example[codes] = np.arange(len(codes))
    distinct = coded.gather(example[: len(codes)]).cast(pl.String)
    bare = distinct.str.strip_prefix(" ")
    words = bare.unique(maintain_order=True)
    ids = bare.cast(pl.Enum(words)).to_physical().cast(pl.Int32).to_numpy()
    spaced = distinct.str.starts_with(" ").to_numpy()
    return Tokens(words, ids[codes], spaced[codes], pieces.list.len().to_numpy())


def spell(words: pl.Series, ids: Ints, spaced: Bools, lengths: Ints) -> pl.Series:
    """The text of consecutive runs of tokens, each of a positive length."""
    pieces = pl.DataFrame(
        {
            "run": np.repeat(np.arange(len(lengths)), lengths),
            "word": words.gather(ids),
            "spaced": spaced,
        }
    )
    word = pl.when("spaced").then(" " + pl.col("word")).otherwise("word")
    joined = pieces.select(pl.col("run").set_sorted(), word=word).group_by(
        "run", maintain_order=True
    )
    return joined.agg("word")["word"].list.join("").str.strip_chars()
