"""The process of a seedbed-started Prefect server. `server.py` starts it and sets its settings.

It listens on the socket whose descriptor is its argument, and stops when its standard input
closes, so it ends with the command that started it however that command ends.
"""

import gc
import os
import socket
import sys
import threading

import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RETRY_SECONDS = "0.25"


def retry_soon(app: ASGIApp) -> ASGIApp:
    """Tell clients when to retry. SQLite is busy for milliseconds, but they would wait 2 s."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_header(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 503:
                MutableHeaders(scope=message).setdefault("Retry-After", RETRY_SECONDS)
            await send(message)

        await app(scope, receive, send_with_header)

    return wrapped


def main(descriptor: int) -> None:
    servers: list[uvicorn.Server] = []

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        if not servers:
            os._exit(0)  # Still importing, so there is nothing to save.
        servers[0].should_exit = True

    threading.Thread(target=stop_with_parent, daemon=True).start()
    config = uvicorn.Config(_app(), log_level="warning", lifespan="on", timeout_graceful_shutdown=2)
    servers.append(uvicorn.Server(config))
    servers[0].run([socket.socket(fileno=descriptor)])


def _app() -> ASGIApp:
    gc.disable()  # These imports make objects that all stay, so collecting only takes time.
    from prefect.server.api.collections import KNOWN_VIEWS
    from prefect.server.api.server import create_app

    # Making a work pool fetches these from GitHub. With no address, Prefect uses its own copy.
    KNOWN_VIEWS.update(dict.fromkeys(KNOWN_VIEWS, ""))
    app = create_app()
    gc.freeze()
    gc.enable()
    return retry_soon(app)


if __name__ == "__main__":
    main(int(sys.argv[1]))
