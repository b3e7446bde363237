"""Parameters that many commands share."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from seedbed.storage.layout import DEFAULT_ROOT, ROOT_VARIABLE

DEFAULT_WORKSPACE = Path(DEFAULT_ROOT)

Format = Literal["table", "csv", "json"]

WorkspacePath = Annotated[
    Path,
    Parameter(
        name="--workspace",
        env_var=ROOT_VARIABLE,
        help="The folder that holds corpora, lists and runs.",
    ),
]
RowFormat = Annotated[Format, Parameter(name="--format", help="How rows are printed.")]

FLAT = Parameter(name="*")
"""Gives each field of an options model its own flag: `Annotated[RankOptions | None, FLAT]`."""
