"""Put documents in a canonical order, and drop repeated documents and boilerplate.

The order is that of a hash of each document's text. So it does not depend on which file a
document came from, and copies of a document meet in one bucket.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

from seedbed.storage.sources.spill import Spill

MAX_COPIES = 3
"""How often the same line is kept in a corpus."""


class Deduplicator:
    """Takes frames with `text`, `file` and `row` in any order, and gives them back in one order."""

    def __init__(self, folder: Path, buckets: int) -> None:
        self._documents = Spill(folder / "documents", buckets)
        self._lines = Spill(folder / "lines", -(-buckets // 16))

    def add(self, documents: pl.DataFrame) -> None:
        # Polars' own hash differs between its versions, which must not change the order.
        hashes = map(xxh3_64_intdigest, documents["text"].cast(pl.Binary))
        self._documents.add(documents.with_columns(hash=np.fromiter(hashes, np.uint64)))
        self._lines.add(_lines(documents["text"]).group_by("hash").len())

    def drain(self) -> Iterator[pl.DataFrame]:
        """The distinct documents in order, with `boilerplate`: the characters each one lost.

        A document that was nothing but boilerplate has the empty string as its text.
        """
        frequent = [
            bucket.group_by("hash").sum().filter(pl.col("len") > MAX_COPIES)["hash"]
            for bucket in self._lines.drain()
        ]
        hashes = pl.concat([pl.Series(dtype=pl.UInt64), *frequent]).sort().to_numpy()
        seen = np.zeros(len(hashes), np.int64)
        for bucket in self._documents.drain():
            documents = bucket.sort("hash", "file", "row").unique(
                "hash", keep="first", maintain_order=True
            )
            texts = _thin_out(documents["text"], hashes, seen)
            lost = documents["text"].str.len_chars() - texts.str.len_chars()
            yield documents.with_columns(text=texts, boilerplate=lost).drop("hash")


def _lines(texts: pl.Series) -> pl.DataFrame:
    lines = pl.DataFrame({"line": texts.str.split("\n")}).with_row_index("document")
    return lines.explode("line").with_columns(hash=pl.col("line").hash())


def _thin_out(texts: pl.Series, frequent: np.ndarray, seen: np.ndarray) -> pl.Series:
    """Drop the `frequent` lines past their MAX_COPIES-th copy, and add to their counts in `seen`."""
    if not len(frequent):
        return texts
    lines = _lines(texts)
    hashes = lines["hash"].to_numpy()
    slots = np.minimum(np.searchsorted(frequent, hashes), len(frequent) - 1)
    hits = np.flatnonzero(frequent[slots] == hashes)
    slots = slots[hits]
    copy = pl.DataFrame({"slot": slots}).select(pl.int_range(pl.len()).over("slot")).to_series()
    keep = np.ones(len(lines), bool)
    keep[hits] = seen[slots] + copy.to_numpy() < MAX_COPIES
    np.add.at(seen, slots, 1)
    kept = lines.with_columns(keep=keep).group_by("document", maintain_order=True)
    return kept.agg(pl.col("line").filter("keep"))["line"].list.join("\n")
