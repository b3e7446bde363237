"""A workspace's own Prefect server: on loopback, behind a password, with its history on disk.

Nothing here imports Prefect, so the server starts while the caller is still importing it.
"""

import contextlib
import errno
import os
import socket
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from seedbed.errors import SeedbedError
from seedbed.storage import atomic, holds
from seedbed.storage.layout import Layout
from seedbed.tasks import settings

HOST = "127.0.0.1"
START_SECONDS = 180
STOP_SECONDS = 10

EMPTY_DATABASE = Path(__file__).with_name("empty_database.sql")

_OWN = {
    "PREFECT_HOME": ".",
    # Relative, because a URL cannot hold every path.
    "PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///prefect.db",
    "PREFECT_SERVER_UI_STATIC_DIRECTORY": "ui",
    # seedbed uses no blocks, and even checking for new ones imports every integration.
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    "PREFECT_SERVER_API_MAX_PARAMETER_SIZE": "0",  # No limit: seeds and paths have their own.
    "PREFECT_LOGGING_COLORS": "false",
}
_TEMPORARY = {
    # No UI and no scheduler, and nothing that reacts to events: only the run is recorded.
    "PREFECT__SERVER_EPHEMERAL": "1",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "false",
}


@dataclass(frozen=True)
class Server:
    """Where a server listens, and what lets a client in."""

    port: int
    password: str
    log: Path

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def wait(self) -> None:
        """Return when the server answers. Its socket queues the request until then."""
        with contextlib.closing(HTTPConnection(HOST, self.port, START_SECONDS)) as connection:
            try:
                connection.request("GET", "/api/health")
                connection.getresponse()
            except (OSError, HTTPException) as error:
                raise SeedbedError(
                    f"The Prefect server did not start ({error}). The cause is in {self.log}. If "
                    f"its database is damaged, delete the folder {self.log.parent}: that loses "
                    "the UI's history and open reviews, but no list or judgment."
                ) from None


def password_file(layout: Layout) -> Path:
    return layout.prefect / "password"


def running(layout: Layout) -> Server | None:
    """The server of the workspace's `seedbed serve`, if that is running."""
    for folder in layout.prefect.glob("serving.*"):
        if leftover := holds.claim(folder):
            with leftover:
                holds.discard(layout, folder)
        elif folder.exists():
            return _server(layout, int(folder.suffix[1:]))
    return None


@contextlib.contextmanager
def temporary(layout: Layout) -> Iterator[Server]:
    """Start a server with no UI for one command. Call `wait` before using it."""
    with _process(layout, 0, _TEMPORARY) as server:
        yield server


@contextlib.contextmanager
def lasting(layout: Layout, port: int) -> Iterator[Server]:
    """Start the server and UI that other commands find with `running`. Call `wait` too."""
    if other := running(layout):
        raise SeedbedError(
            f"`seedbed serve` already runs for {layout.root}, at {other.url}. "
            "Use that one, or stop it first."
        )
    with _process(layout, port, {}) as server:
        marker = layout.prefect / f"serving.{server.port}"
        with holds.make(layout, marker):
            try:
                yield server
            finally:
                holds.discard(layout, marker)


@contextlib.contextmanager
def _process(layout: Layout, port: int, extra: dict[str, str]) -> Iterator[Server]:
    with _listen(port) as listener:
        _prepare(layout)
        server = _server(layout, listener.getsockname()[1])
        # The user's own Prefect settings are for other servers, and could open up this one.
        inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith("PREFECT_")}
        guards = settings.protections(server.password, origin=server.url)
        address = {"PREFECT_SERVER_UI_API_URL": f"{server.url}/api"}
        with server.log.open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "seedbed.deployments.asgi", str(listener.fileno())],
                cwd=layout.prefect,
                env=inherited | settings.DEFAULTS | _OWN | extra | guards | address,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[listener.fileno()],
                start_new_session=True,  # It must outlast Ctrl-C, to record how runs ended.
            )
    try:
        yield server
    finally:
        try:
            process.communicate(timeout=STOP_SECONDS)  # Closes its input, which stops it.
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is taken by another program"
        if error.errno != errno.EADDRINUSE:
            cause = f"cannot be used ({error.strerror})"
        raise SeedbedError(f"Port {port} {cause}. Pick another with --port.") from None


def _server(layout: Layout, port: int) -> Server:
    file = password_file(layout)
    if not (password := file.read_text().strip()):
        raise SeedbedError(f"{file} is empty. Delete it, and a new password is made.")
    return Server(port, password, layout.prefect / "server.log")


def _prepare(layout: Layout) -> None:
    """Make the server's private folder, its password and its database, where they are missing."""
    layout.create()
    layout.prefect.mkdir(mode=0o700, exist_ok=True)
    layout.prefect.chmod(0o700)  # A copy of the workspace may have lost the mode.
    _create(password_file(layout), lambda file: file.write_text(settings.new_password() + "\n"))
    _create(layout.prefect / "prefect.db", _write_empty_database)


def _write_empty_database(file: Path) -> None:
    # Prefect's migrations take 4 s to make this from nothing, and two at once collide. They
    # still run at each start, and bring an older database up to date.
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.executescript(EMPTY_DATABASE.read_text() + "PRAGMA journal_mode = WAL;")


def _create(target: Path, write: Callable[[Path], object]) -> None:
    """Make a file with mode 0600 that appears whole, unless it exists."""
    if not target.exists():
        with tempfile.NamedTemporaryFile(dir=target.parent) as draft:
            write(Path(draft.name))
            atomic.sync(Path(draft.name))
            with contextlib.suppress(FileExistsError):  # Another command made it meanwhile.
                target.hardlink_to(draft.name)
