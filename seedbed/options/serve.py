"""Options of `seedbed serve`."""

from pydantic import Field

from seedbed.options.base import Options


class ServeOptions(Options):
    """Where the server listens, and when lists are refreshed."""

    port: int = Field(default=4200, ge=0, le=65535)
    """The port on 127.0.0.1. 0 picks a free one."""

    cron: str | None = None
    """When to run refresh, such as "0 6 * * *" for six each morning. Without it, never."""

    timezone: str = "UTC"
    """The time zone of the schedule, such as Europe/Paris."""

    limit: int = Field(default=4, ge=1)
    """How many runs may go on at once. Others wait their turn."""
