"""Versions of seedbed's own code for cache keys, with no number for anyone to remember to raise."""

import hashlib
from functools import cache
from importlib import resources
from pathlib import Path

PACKAGE = Path(str(resources.files("seedbed")))

_SUFFIXES = {".py", ".json", ".toml"}


def code_files(*parts: str) -> list[Path]:
    """The source, fitted models and language data in these files and folders of the package."""
    paths = [(PACKAGE / part).resolve(strict=True) for part in parts]
    files = (file for path in paths for file in [path, *sorted(path.rglob("*"))])
    return [file for file in files if file.suffix in _SUFFIXES]


@cache
def code_version(*parts: str) -> str:
    """Changes with any byte of those files."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in code_files(*parts))).hexdigest()
