"""Files of terms, such as seeds."""

from pathlib import Path

from seedbed.errors import SeedbedError
from seedbed.storage.sources.tables import read_table, table_format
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
