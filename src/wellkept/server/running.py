"""Running the server until it is told to stop."""

import signal
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from wellkept.errors import Unavailable

_GRACE_SECONDS = 25  # within the 30 that container platforms allow
_KEEP_ALIVE_SECONDS = 75  # longer than a load balancer's, or it would reuse a connection just as it closes


def listen(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        # With its protocol stated, or asyncio leaves Nagle's algorithm on and each answer waits 40 ms.
        return socket.socket(family, kind, protocol, socket.create_server(address, family=family).detach())
    except (OSError, UnicodeError) as error:
        raise Unavailable(f"Cannot listen on {host}, port {port}: {error}. Choose another --host or --port.") from None


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if listener.family == socket.AF_INET6 else f"http://{host}:{port}"


def configured(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="error",
        access_log=False,  # it would log query strings, which hold names
        server_header=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM, finish the requests that are under way, and return."""
    # uvicorn raises the signal again when it has stopped, and by default SIGTERM would end the process there.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        configured(app).run([listener])
