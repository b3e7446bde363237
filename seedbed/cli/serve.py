"""`seedbed serve`: the Prefect server, its UI and a deployment for every flow."""

import contextlib
import os
import shlex
import signal
from typing import Annotated

from seedbed.cli.common import DEFAULT_WORKSPACE, FLAT, WorkspacePath
from seedbed.cli.output import note
from seedbed.deployments import connection, server
from seedbed.options.serve import ServeOptions
from seedbed.storage.layout import Layout
from seedbed.tasks.settings import CONSOLE_LEVEL


def serve(
    *,
    options: Annotated[ServeOptions | None, FLAT] = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Start the Prefect UI, where editors run flows and review lists. Ctrl-C stops it.

    With PREFECT_API_URL set, no server is started, and the deployments go to that one.
    """
    options = options or ServeOptions()
    layout = Layout(workspace)
    os.environ.setdefault(CONSOLE_LEVEL, "WARNING")
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:  # As under nohup.
            signal.signal(stop, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        own = None
        if not os.environ.get(connection.API_VARIABLE):
            own = stack.enter_context(server.lasting(layout, options.port))
        from seedbed.deployments import served

        served.schedules(options)  # Refuse a bad one without waiting for the server.
        stack.enter_context(connection.client_of(own))
        greeting = _greeting(layout, options, own)
        served.serve(layout.root, options, shared=own is None, ready=lambda: note(greeting))
    note("Stopped.")


def _greeting(layout: Layout, options: ServeOptions, own: server.Server | None) -> str:
    lines = [f"Serving the workspace {layout.root}"]
    if own:
        # The password itself would end up in logs and scrollback.
        lines.append(f"  Open:     {own.url}/v2/deployments")
        lines.append(f"  Password: cat {shlex.quote(str(server.password_file(layout)))}")
    else:
        lines.append(f"  The deployments are on the server that {connection.API_VARIABLE} names.")
    schedule = f"{options.cron} ({options.timezone})" if options.cron else "no schedule (--cron)"
    return "\n".join([*lines, f"  Refresh:  {schedule}", "Ctrl-C stops it."])
