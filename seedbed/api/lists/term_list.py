"""One list, with all that can be done to it."""

from seedbed.api.lists.rules import Rules


class TermList(Rules):
    """A list in a workspace: `workspace.lists["drugs"]`. It holds no state of its own."""
