"""The listening socket, and the HTTP server's thread."""

import errno
import ipaddress
import os
import socket
import sys
import threading

import uvicorn

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.host import collect_rarely, usable_cores
from ryzykanci_referee.web.app import make_app
from ryzykanci_referee.web.site import Site

_NICENESS = 5
"""Bots have priority over pages. The value is doubled if no core is spare."""
_SWITCH_SECONDS = 0.001
"""How long a slow request can hold the GIL while a quick one waits for it."""


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        taken = getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES)
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise BadInput(
            f"{host}, port {port}: {cause}. Give another {'--port' if taken else '--host'}."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def run(site: Site, listener: socket.socket, stop: threading.Event) -> None:
    """Serve until `stop` is set."""
    # There is no access log, since sign-in links would be in it.
    config = uvicorn.Config(
        make_app(site),
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    server = uvicorn.Server(config)

    def answer() -> None:
        try:
            if sys.platform == "linux":  # On Linux, it affects only this thread and its children.
                os.nice(_NICENESS if site.service.jobs < usable_cores() else 2 * _NICENESS)
            server.run([listener])
        finally:
            stop.set()

    collect_rarely()  # Again, now that the site's modules are loaded too.
    sys.setswitchinterval(_SWITCH_SECONDS)
    thread = threading.Thread(target=answer)
    thread.start()
    while not stop.wait(0.2):  # Short waits let signal handlers run.
        pass
    server.should_exit = True
    thread.join()
