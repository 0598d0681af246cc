"""Serve with waitress, to more browsers than it can keep connections open for."""

import logging
import socket
import sys
from typing import Any
from wsgiref.types import WSGIApplication

from waitress.channel import HTTPChannel
from waitress.server import create_server

from .bare_app import LARGEST_REQUEST

MOST_OPEN = 480
"""On Windows, select() watches 512 sockets at most. Further connections wait in the listener's backlog."""
MOST_KEPT_ALIVE = 100


class _Channel(HTTPChannel):
    """A browser keeps up to six idle connections, so 80 of them would lock everybody else out.

    Waitress has no public way to close one after its reply, so pyproject.toml bounds its version.
    """

    server: Any
    requests: Any

    def service(self) -> None:
        if len(self.server.active_channels) > MOST_KEPT_ALIVE:
            self.requests[0].headers["CONNECTION"] = "close"
        super().service()


def serve(application: WSGIApplication, listener: socket.socket) -> None:
    """Answer requests until the process ends."""
    if sys.platform != "win32":
        import resource

        # macOS starts a process with room for 256 files.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < 1024:
            resource.setrlimit(resource.RLIMIT_NOFILE, (1024 if hard < 0 else min(1024, hard), hard))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server: Any = create_server(
        application,
        sockets=[listener],
        server_name=listener.getsockname()[0],  # As gunicorn does. It tells a room who can reach it.
        threads=16,
        connection_limit=MOST_OPEN,
        channel_timeout=30,
        cleanup_interval=5,
        max_request_body_size=LARGEST_REQUEST,
        # Waitress would otherwise spill large requests and replies, pupils' responses among them, to disk.
        inbuf_overflow=2 * LARGEST_REQUEST,
        outbuf_overflow=2 * LARGEST_REQUEST,
    )
    server.channel_class = _Channel
    server.run()
