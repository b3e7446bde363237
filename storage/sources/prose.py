"""Bring documents to the one form that the indexer reads: a tidy paragraph a line.

Every step first picks the rows that need it with one Polars kernel. Clean text passes through
without touching Python.
"""

import html
import re
from collections.abc import Callable

import polars as pl

from seedbed.storage.sources.characters import change_rows, strings, tidy
from seedbed.storage.sources.wrapping import MARKER, MAX_WIDTH, reflow

_TAG = r"(?i)</(?:p|div|span|a|b|i|em|strong|li|td|h[1-6]|script|style|pre|code|body)>|<br ?/?>"
_BLOCK_TAG = re.compile(r"</(?:p|div|li|td|body)>", re.IGNORECASE)
_ENTITY = r"&(?:[a-zA-Z]{2,8}|#[0-9]{2,6}|#[xX][0-9a-fA-F]{2,5});"
_FENCED_CODE = r"(?ms)^ *```[^`\n]*\n.*?^ *``` *$"
_LINE_BREAK = r"\r\n?|[\x0b\x0c\u0085\u2028\u2029]"
_NOT_PLAIN = r"[<&`\r\x0b\x0c\u0085\u2028\u2029]"


def to_prose(texts: pl.Series, plain: bool) -> pl.Series:
    """Clean each document. One that is left with no text is the empty string.

    `plain` text has been through no parser, so it may hold hard wraps, bullets and stray markup.
    """
    texts = texts.fill_null("")
    if plain:
        texts = change_rows(texts, texts.str.contains(_NOT_PLAIN), _strip_markup)
    split = texts.str.split("\n")
    lines = pl.DataFrame({"line": split}).with_row_index("document").explode("line")
    lines = lines.with_columns(tidy(lines["line"]))
    line = pl.col("line")
    length = line.str.len_bytes()
    documents = lines.group_by("document", maintain_order=True).agg(
        line,
        listed=line.str.contains(f"^{MARKER}").any(),
        narrow=(pl.len() > 1) & (length.filter(length <= 3 * MAX_WIDTH).sum() * 2 >= length.sum()),
        gaps=(length == 0).any(),
    )
    texts = documents["line"].list.join("\n")
    if plain:
        texts = change_rows(texts, documents["listed"] | documents["narrow"], _each(reflow))
    return change_rows(texts, documents["gaps"], _close_gaps)


def _strip_markup(texts: pl.Series) -> pl.Series:
    texts = texts.str.replace_all(_LINE_BREAK, "\n").str.replace_all(_FENCED_CODE, "")
    tagged = texts.str.contains(_TAG)
    texts = change_rows(texts, texts.str.contains(_ENTITY) & ~tagged, _each(_unescape))
    return change_rows(texts, tagged, _each(_strip_tags))


def _unescape(text: str) -> str:
    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), text)


def _strip_tags(text: str) -> str:
    """Tickets and reviews often hold HTML. Text that only has a few tags keeps its lines."""
    from seedbed.storage.sources.markup import html_text

    if text.lstrip().startswith("<") and _BLOCK_TAG.search(text):
        return html_text(text)
    # Line by line, so that a tag that is mentioned and never closed cannot swallow the rest.
    text = re.sub(r"(?is)<(script|style|pre)\b[^<>]*>[^<]*</\1>", "\n", text)
    lines = text.split("\n")
    return "\n".join(html_text(x) if re.search(_TAG, x) else _unescape(x) for x in lines)


def _close_gaps(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all("\n{2,}", "\n").str.strip_chars("\n")


def _each(change: Callable[[str], str]) -> Callable[[pl.Series], pl.Series]:
    return lambda texts: strings(map(change, texts))
