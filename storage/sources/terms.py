"""Files of terms: seeds, and terms grouped by category."""

import json
import unicodedata
from pathlib import Path
from typing import Any

import polars as pl

from seedbed.errors import SeedbedError
from seedbed.storage.sources.characters import strings
from seedbed.storage.sources.json_records import cell_text
from seedbed.storage.sources.opening import read_text
from seedbed.storage.sources.tables import read_table, table_format, tidy_cells
from seedbed.storage.sources.wrapping import MARKER

SYNONYMS = {
    "term": ("terms", "seed", "seeds", "entry", "entries"),
    "category": ("categories", "list", "lists"),
}


def read_terms(path: Path | str, *, encoding: str = "utf-8") -> list[str]:
    """The terms of a file, in order and with any repeats.

    The file has one term a line, or is a JSON array, or a table with a `term` or `seed` column.
    In a text file, lines that start with "# " are comments, and the terms may have bullets.
    """
    path = Path(path)
    table = read_table(path, ["term"], synonyms=SYNONYMS, headerless=True, encoding=encoding)
    terms = table["term"]
    if table_format(path) == "text":
        terms = terms.filter(~terms.str.starts_with("# "))
        if terms.str.contains(f"^{MARKER}").all():
            terms = terms.str.replace(f"^{MARKER}", "")
    if terms.is_empty():
        raise SeedbedError(f"{path} holds no terms. Write one term a line.")
    return terms.to_list()


def read_categories(path: Path | str, *, encoding: str = "utf-8") -> dict[str, list[str]]:
    """The distinct terms of each category of a file, in order.

    The file is a table with `category` and `term` columns, or a JSON object of arrays.
    Names that differ only in case are one category, under the first spelling.
    """
    path = Path(path)
    table = _json_categories(path, encoding) if table_format(path) == "json" else None
    if table is None:
        columns = ["category", "term"]
        table = read_table(path, columns, synonyms=SYNONYMS, encoding=encoding)
    categories: dict[str, dict[str, None]] = {}
    spellings: dict[str, str] = {}
    for row, category, term in table.iter_rows():
        if category is None:
            raise SeedbedError(f"{path}, row {row}: {term!r} has no category. Fill it in.")
        folded = unicodedata.normalize("NFKC", category).casefold().removesuffix(".")
        terms = categories.setdefault(spellings.setdefault(folded, category), {})
        if term is not None:
            terms[term] = None
    if not any(categories.values()):
        raise SeedbedError(f"{path} holds no terms. Give it the columns category and term.")
    return {category: list(terms) for category, terms in categories.items()}


def _json_categories(path: Path, encoding: str) -> pl.DataFrame | None:
    """The rows of {"category": ["term", ...]}, or None if the file has another shape."""
    try:
        value = json.loads(read_text(path, encoding), strict=False, object_pairs_hook=tuple)
    except (ValueError, RecursionError):
        return None  # The table reader says where the fault is.
    # Objects are kept as pairs, so that a category named twice loses nothing.
    if not isinstance(value, tuple) or not all(_is_terms(terms) for _, terms in value):
        return None
    pairs = [(name, cell_text(term)) for name, terms in value for term in terms or [None]]
    return pl.DataFrame(
        {
            "row": range(1, len(pairs) + 1),
            "category": tidy_cells(strings(name for name, _ in pairs)),
            "term": tidy_cells(strings(term for _, term in pairs)),
        }
    )


def _is_terms(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, list | tuple) for item in value)
