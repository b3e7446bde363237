"""How a build grows with its corpus: a tenth of the files, all of them, and four copies.

    python benchmarks/scaling.py PARQUET_FILE...

Each copy gets its own vocabulary, by a suffix on every name and long word.
"""

import sys
import tempfile
from pathlib import Path

import polars as pl
from side_by_side import SEEDBED, watch

import seedbed

_RENAMED = r"\b(\p{Lu}\p{Ll}{3,}|\p{Ll}{8,})\b"
_SUFFIXES = ("ka", "zo", "vu")


def build(label: str, files: list[Path], *options: str) -> None:
    with tempfile.TemporaryDirectory() as workspace:
        figures = watch(SEEDBED, "index", "scaled", *files, *options, "--workspace", workspace)
        corpus = seedbed.Workspace(workspace).corpus("scaled")
        print(label, corpus, {name: round(value, 2) for name, value in figures.items()}, flush=True)


def main(files: list[Path]) -> None:
    build("a tenth", files[::10])
    build("all", files)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in _SUFFIXES:
            for file in files:
                renamed = pl.col("text").str.replace_all(_RENAMED, f"${{1}}{suffix}")
                pl.scan_parquet(file).with_columns(renamed).sink_parquet(
                    Path(folder, f"{suffix}-{file.name}")
                )
        build("four copies", [*files, Path(folder)], "--memory-gb", "4")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
