"""Start servers on loopback for the tests and benchmarks."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
COMMAND = str(Path(sys.executable).with_name("irt-explorer"))


class Server(NamedTuple):
    url: str
    process: subprocess.Popen


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(command=(COMMAND, "--no-browser", "--port", "{port}"), port=None, **options):
    port = port or free_port()
    process = subprocess.Popen(
        [part.format(port=port) for part in command], **{"stdout": subprocess.DEVNULL} | options
    )
    try:
        for _ in range(3000):
            assert process.poll() is None, "the server stopped"
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.01)
        yield Server(f"http://127.0.0.1:{port}", process)
    finally:
        process.terminate()
        process.wait()


def with_wrong_types(module, *arguments):
    """A command that runs the module's `main` as on a PC whose registry calls every file plain text."""
    script = f"""
import mimetypes
for suffix in (".js", ".css", ".svg", ".html", ".json"):
    mimetypes.add_type("text/plain", suffix)
from {module} import main
main()"""
    return (sys.executable, "-c", script, *arguments)


class _PoorHost(SimpleHTTPRequestHandler):
    """It compresses nothing, lets nothing be cached, knows few types and hides some names."""

    def guess_type(self, path):
        known = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
        return known.get(Path(path).suffix, "text/plain")

    def send_head(self):
        del self.headers["If-Modified-Since"]
        if "/_" in (path := self.path.partition("?")[0]) or "/." in path:
            return self.send_error(404)
        return super().send_head()

    def send_header(self, name, value):
        if name == "Content-Length":
            self.server.sent.append((self.path, int(value)))
        if name == "Content-Length" and int(value):  # A redirect has no content, and may be kept.
            super().send_header("Cache-Control", "no-store")
        super().send_header(name, value)

    def handle(self):
        with suppress(ConnectionError):  # A browser may close at any time.
            super().handle()

    def log_message(self, *_):
        pass


class Host(NamedTuple):
    url: str
    sent: list[tuple[str, int]]
    """The address and the bytes of each reply."""


@contextmanager
def hosting(folder, port=0):
    """A static host."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_PoorHost, directory=folder)) as host:
        host.sent = []
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield Host(f"http://127.0.0.1:{host.server_port}", host.sent)
        finally:
            host.shutdown()


def gunicorn(*options):
    return (
        sys.executable,
        "-m",
        "gunicorn",
        "--chdir",
        str(ROOT),
        "--bind",
        "127.0.0.1:{port}",
        "--threads",
        "8",
        "--graceful-timeout",
        "1",
        "--log-level",
        "error",
        *options,
        "app:server",
    )
