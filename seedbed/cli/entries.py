"""`seedbed entries`: one entry for one thing."""

from cyclopts import App

from seedbed.api.workspace import Workspace
from seedbed.cli.common import DEFAULT_WORKSPACE, WorkspacePath
from seedbed.cli.editing import Editor, ListName, acknowledge

entries = App(name="entries", help="Merge, split and rename the entries of a list.")


@entries.command
def merge(
    list_name: ListName,
    name: str,
    alias: str,
    /,
    *aliases: str,
    editor: Editor = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Make terms aliases of an entry, and accept them all.

    Args:
        name: The entry that keeps its id and its name.
        alias: Another name for it. If this is an entry, all its names move.
        aliases: More of them.
    """
    edited = Workspace(workspace).lists[list_name]
    acknowledge(edited.merge(name, [alias, *aliases], editor=editor), list_name)


@entries.command
def split(
    list_name: ListName,
    alias: str,
    /,
    *aliases: str,
    editor: Editor = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Make an alias an entry of its own.

    Args:
        alias: The name that leaves its entry and gets a new id.
        aliases: More of them.
    """
    edited = Workspace(workspace).lists[list_name]
    acknowledge(edited.split([alias, *aliases], editor=editor), list_name)


@entries.command
def rename(
    list_name: ListName,
    old: str,
    new: str,
    /,
    *,
    editor: Editor = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Change an entry's preferred name. It keeps its id, and the old name as an alias.

    Args:
        old: A name or alias of the entry.
        new: The preferred name, spelled as it should be exported.
    """
    edited = Workspace(workspace).lists[list_name]
    acknowledge(edited.rename_entry(old, new, editor=editor), list_name)
