"""`seedbed refresh`: the flow that keeps corpora and lists up to date."""

from seedbed.cli.common import DEFAULT_WORKSPACE, RowFormat, WorkspacePath
from seedbed.cli.output import print_rows
from seedbed.cli.running import running
from seedbed.errors import SeedbedError
from seedbed.storage.layout import Layout


def refresh(
    corpus: str | None = None,
    /,
    *,
    format: RowFormat = "table",
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Index again the corpora whose files changed, and show what entered and left their lists.

    Args:
        corpus: Only this corpus.
    """
    if not (layout := Layout(workspace)).exists():
        raise SeedbedError(f"There is no workspace at {layout.root}. Pick another --workspace.")
    with running(workspace):
        from seedbed.flows import refresh as flow
        from seedbed.tasks.list_artifacts import entered_and_left

        versions = flow.refresh(corpus or "")
    print_rows(entered_and_left(versions), format)
