"""Entity set expansion: your own text and a few examples give the whole category."""

from typing import TYPE_CHECKING, Any

from seedbed.errors import SeedbedError, SeedbedWarning

if TYPE_CHECKING:
    from seedbed.api.workspace import Workspace

__all__ = ["SeedbedError", "SeedbedWarning", "Workspace"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `seedbed --help` does not wait for polars.
    if name == "Workspace":
        from seedbed.api.workspace import Workspace

        return Workspace
    raise AttributeError(f"module 'seedbed' has no attribute {name!r}")
