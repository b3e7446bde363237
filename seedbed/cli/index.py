"""`seedbed index`: the flow that turns files into a corpus."""

import shlex
from typing import Annotated

from seedbed.cli.common import DEFAULT_WORKSPACE, FLAT, WorkspacePath
from seedbed.cli.output import note
from seedbed.cli.running import chosen, running
from seedbed.errors import SeedbedError
from seedbed.options.indexing import IndexOptions


def index(
    corpus: str,
    /,
    *paths: str,
    options: Annotated[IndexOptions | None, FLAT] = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Read text and find its terms, so that lists can grow from it.

    Args:
        corpus: A name for this body of text. An existing corpus of that name is replaced.
        paths: Files, folders or globs.
    """
    if not paths:
        raise SeedbedError(
            f"{corpus!r} is taken as the corpus's name, and no files follow it. "
            "Use `seedbed index NAME PATH...`."
        )
    with running(workspace):
        from seedbed.flows import index as flow

        flow.index(corpus, list(paths), chosen(options))
    note(f"Next: seedbed grow LIST SEED SEED SEED --corpus {shlex.quote(corpus)}")
