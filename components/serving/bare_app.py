"""The Dash app's index, scripts and styles. They need none of the pages, which are slow to import."""

from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import PurePosixPath
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import flask
import numpy  # noqa: F401  Dash's JSON would fail on a NumPy that another thread has half imported.
from dash import Dash
from flask_compress import Compress

from ..live.fingerprints import fingerprint
from ..live.media_types import MEDIA_TYPES
from ..shell import bundles

LARGEST_REQUEST = 110 * 2**20
LARGEST_SCENE = 30 * 2**20
"""The size of a request without files: a scene and the documents that go with it."""
YEAR = 365 * 24 * 3600
_POLICY = "default-src 'self' 'unsafe-inline' blob: data:; base-uri 'none'; object-src 'none'"
_SCRIPTS = bundles.scripts()
_BUNDLES = _SCRIPTS | {"style.css": bundles.style()}
_UNUSED = ("/dash/dcc/", "/dash/html/", "/dash/dash_table/")


class _App(Dash):
    def _address(self, bundle: str) -> str:
        return self.get_relative_path(f"/bundles/{bundle}?v={fingerprint(_BUNDLES[bundle])}")

    def interpolate_index(self, **parts: Any) -> str:  # type: ignore[override]
        """The index page with our bundles, and without Dash's own components, none of which a page uses."""
        needed = [tag for tag in parts["scripts"].splitlines() if not any(x in tag for x in _UNUSED)]
        needed += (f'<script src="{self._address(name)}"></script>' for name in _SCRIPTS)
        own = {
            "favicon": f'<link rel="icon" href="{self.get_asset_url("icon.svg")}">',
            "css": f'<link rel="stylesheet" href="{self._address("style.css")}">',
            "scripts": "\n".join(needed),
        }
        return super().interpolate_index(**parts | own).replace("<html>", '<html lang="en">')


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
    app = _App(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="IRT Explorer",
        update_title=None,
        assets_folder=str(bundles.ASSETS),
        include_assets_files=False,
        use_pages=False,
        compress=False,
        enable_mcp=False,
        shared_storage=None,
        add_log_handler=False,
    )
    app.layout = []

    @server.get(f"{app.config.routes_pathname_prefix}bundles/<name>")
    def bundle(name: str) -> flask.Response:
        content = _BUNDLES.get(name) or flask.abort(404)
        kind = MEDIA_TYPES[PurePosixPath(name).suffix]
        return flask.Response(content, mimetype=kind, headers={"Cache-Control": f"public, max-age={YEAR}"})

    @server.after_request
    def correct_type(response: flask.Response) -> flask.Response:
        """Dash and Flask take a file's type from this computer's table. Any other address gets a page."""
        kind = MEDIA_TYPES.get(PurePosixPath(flask.request.path).suffix)
        if kind and response.mimetype != "text/html":
            response.mimetype = kind
        return response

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
