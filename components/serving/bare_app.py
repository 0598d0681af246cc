"""The Dash app's index, scripts and styles. They need none of the pages, which are slow to import."""

from collections.abc import Iterable
from concurrent.futures import Future
from importlib.resources import files
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import flask
import numpy  # noqa: F401  Dash's JSON would fail on a NumPy that another thread has half imported.
from dash import Dash
from flask_compress import Compress

from ..plots.styles import stylesheet

LARGEST_REQUEST = 110 * 2**20
LARGEST_SCENE = 30 * 2**20
"""Of a request without files: a scene and the documents that go with it."""
YEAR = 365 * 24 * 3600
_POLICY = "default-src 'self' 'unsafe-inline' blob: data:; base-uri 'none'; object-src 'none'"


def bare_app() -> Dash:
    server = flask.Flask(__name__, static_folder=None)
    server.config.update(
        MAX_CONTENT_LENGTH=LARGEST_SCENE,
        SEND_FILE_MAX_AGE_DEFAULT=YEAR,
        COMPRESS_ALGORITHM=["zstd", "gzip"],
        COMPRESS_ALGORITHM_STREAMING=["zstd", "deflate"],
        COMPRESS_LEVEL=2,
    )
    Compress(server)
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="IRT Explorer",
        update_title=None,
        assets_folder=str(Path(str(files("irt_explorer.assets") / "stage.js")).parent),
        use_pages=False,
        compress=False,
        enable_mcp=False,
        shared_storage=None,
        add_log_handler=False,
    )
    icon = f'<link rel="icon" href="{app.get_asset_url("icon.svg")}">'
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", f"{icon}<style>{stylesheet()}</style>"
    )
    app.layout = []

    @server.after_request
    def confine(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return app


def until(whole: Future[Dash]) -> WSGIApplication:
    """The `whole` app, once it is there. Meanwhile a browser can already fetch the index and its scripts."""
    bare = bare_app().server

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # The layout and the routes of the transport all start so.
        needs_pages = environ["PATH_INFO"].rpartition("/")[2].startswith("_")
        return (whole.result().server if needs_pages or whole.done() else bare)(environ, start_response)

    return application
