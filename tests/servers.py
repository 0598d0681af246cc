"""Start servers on loopback for the tests and benchmarks."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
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
