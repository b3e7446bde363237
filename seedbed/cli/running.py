"""Running a flow from the terminal, with its progress on stderr."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from seedbed.cli.output import note
from seedbed.deployments.connection import connect
from seedbed.options.base import Options
from seedbed.tasks import context
from seedbed.tasks.settings import CONSOLE_LEVEL


@contextlib.contextmanager
def running(workspace: Path) -> Iterator[None]:
    """Import and call flows inside this, so that a temporary server starts during the import."""
    # Prefect's log has a traceback for every mistake. It still goes to the UI.
    os.environ.setdefault(CONSOLE_LEVEL, "CRITICAL")
    console = Console(stderr=True)
    with contextlib.ExitStack() as stack:
        with (
            console.status("Starting Prefect") if console.is_terminal else contextlib.nullcontext()
        ):
            stack.enter_context(connect(workspace))
        terminal = stack.enter_context(contextlib.closing(_Terminal(console)))
        stack.enter_context(context.using(context.WATCHER, terminal))
        yield


def chosen(options: Options | None) -> dict[str, Any]:
    """Only the options that were given on the command line."""
    return options.model_dump(exclude_unset=True) if options else {}


class _Terminal(context.Watcher):
    """A bar for the step under way, where stderr is a terminal, and a line once it is done."""

    def __init__(self, console: Console) -> None:
        self._started = time.monotonic()
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            console=console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
        )
        self._bar = self._bars.add_task("")

    def advance(self, label: str, done: int, total: int) -> None:
        if done == 0:
            self._started = time.monotonic()
            self._bars.reset(self._bar, description=label, total=total)
            if self._bars.console.is_terminal:
                self._bars.start()
        self._bars.update(self._bar, completed=done)
        if done == total:
            self.close()
            note(f"{label}: {time.monotonic() - self._started:.1f} s")

    def say(self, message: str) -> None:
        note(message)

    def close(self) -> None:
        if self._bars.live.is_started:
            self._bars.stop()
