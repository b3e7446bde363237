"""What seedbed raises and warns about."""


class SeedbedError(Exception):
    """A mistake that the user can fix. The message gives the value, the cause and the next step.

    The command line prints it and exits with status 2. Tasks do not retry it.
    """


class SeedbedWarning(UserWarning):
    """Something the user should know about a result that is still usable."""
