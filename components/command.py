"""The `irt-explorer` command."""

import argparse
import errno
import gc
import socket
import sys
import threading
import time
import webbrowser
from concurrent.futures import Future
from contextlib import suppress
from typing import Any


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port number from 0 to 65535")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="irt-explorer", description="See item response theory in a browser."
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 serves a whole room (default: this computer only)"
    )
    parser.add_argument("--port", type=_port, default=8050, help="default: 8050; 0 takes any free port")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args()

    try:
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        listener = socket.create_server((options.host, options.port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {options.port} is in use, perhaps by another IRT Explorer. Close that,"
                f" or choose another port: irt-explorer --port {options.port % 65535 + 1}"
            )
        if error.errno == errno.EACCES:  # Windows reserves ports in blocks of a hundred.
            sys.exit(
                f"This computer does not let the app use port {options.port}."
                " Let it take any free port: irt-explorer --port 0"
            )
        sys.exit(f"Cannot listen on {options.host}, port {options.port}: {error.strerror}.")

    port, everyone = listener.getsockname()[1], options.host in ("0.0.0.0", "::")
    # A browser keeps work by address, so a room opens where its lessons were written.
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
    host = f"[{host}]" if ":" in host else host
    # The socket already listens, so the browser can start while the libraries load.
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[f"http://{host}:{port}/"], daemon=True).start()

    with suppress(KeyboardInterrupt):
        _serve(listener, f"http://{host}:{port}", everyone)


def _serve(listener: socket.socket, address: str, everyone: bool) -> None:
    gc.disable()  # Imports make no garbage, but many objects to look through for it.
    from .serving.bare_app import until
    from .serving.connections import serve

    whole: Future[Any] = Future()
    serving = threading.Thread(target=serve, args=(until(whole), listener), daemon=True)
    serving.start()
    # The import would otherwise hold up a reply for 5 ms at each file that the reply looks at.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(usual / 50)

    from .server import create_app

    whole.set_result(app := create_app(is_alone=True))
    gc.enable()
    sys.setswitchinterval(usual)
    print(f"IRT Explorer is at {address}{app.get_relative_path('/')} (Ctrl+C stops it)", flush=True)
    if everyone:
        print(
            f"Others on this network can try http://{socket.gethostname()}:{listener.getsockname()[1]}/",
            flush=True,
        )
    while serving.is_alive():
        time.sleep(1)  # On Windows, Ctrl+C would not interrupt a join.
    sys.exit(1)
