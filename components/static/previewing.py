"""Show a finished site to this computer alone, before it is uploaded."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from ..live.media_types import MEDIA_TYPES


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = MEDIA_TYPES


def preview(folder: Path) -> None:
    """Serve the folder until Ctrl+C."""
    if not (folder / "index.html").exists():
        raise FileNotFoundError(f"There is no site in {folder} yet. Make it first, without --preview.")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as host:
        print(f"The site is at http://127.0.0.1:{host.server_port}/ (Ctrl+C stops it)", flush=True)
        with suppress(KeyboardInterrupt):
            host.serve_forever()
