"""Find the wanted columns of a table, whatever its header's case, spacing or position."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from seedbed.errors import SeedbedError

SEARCHED_ROWS = 50
"""How far down a header may be, below titles, notes and empty rows."""

Row = tuple[int, Sequence[str | None]]
"""A row's number as the user's editor shows it, and its cells."""


@dataclass(frozen=True)
class Columns:
    """What a caller wants from a table."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Other headers that a column may have, best first."""
    headerless: bool = False
    """Whether a table with no header is read as the required columns, in order."""
    advice: str = "Add a header row that names them."
    """The next step to offer when a required column is missing."""

    @property
    def names(self) -> list[str]:
        return [*self.required, *self.optional]

    def locate(self, header: Sequence[str | None]) -> dict[str, int] | None:
        """The position of each column in `header`, or None if a required one is not there."""
        labels = [_label(cell) for cell in header]
        found: dict[str, int] = {}
        for name in self.names:
            for spelling in (name, *self.synonyms.get(name, ())):
                if spelling in header:
                    found[name] = header.index(spelling)
                elif _label(spelling) in labels:
                    found[name] = labels.index(_label(spelling))
                else:
                    continue
                break
        return found if all(name in found for name in self.required) else None

    def find_header(self, rows: Sequence[Row]) -> tuple[int, dict[str, int]] | None:
        """Which of the first rows is the header, and the position of each column in it."""
        for index, (_, cells) in enumerate(rows):
            if found := self.locate(cells):
                # A title that happens to be a column's name is narrower than the real header.
                below = filled(cells) == 1 and self.find_header(rows[index + 1 :])
                if below and filled(rows[index + 1 + below[0]][1]) > 1:
                    return index + 1 + below[0], below[1]
                return index, found
        return None

    def missing(self, path: Path, header: Sequence[str | None]) -> SeedbedError:
        wanted = " and ".join(map(repr, self.required))
        present = ", ".join(repr(cell[:40]) for cell in header[:20] if cell) or "nothing"
        noun = "column" if len(self.required) == 1 else "columns"
        return SeedbedError(f"{path} needs the {noun} {wanted}, but has {present}. {self.advice}")


def filled(cells: Sequence[str | None]) -> int:
    """How many cells hold something."""
    return sum(1 for cell in cells if cell and not cell.isspace())


def _label(cell: str | None) -> str:
    if not cell or len(cell) > 200:
        return ""
    return re.sub(r"[\s_\-\ufeff]+", "", unicodedata.normalize("NFKC", cell).casefold())
