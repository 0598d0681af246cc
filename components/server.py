"""The Dash app: one component, and a route for each verb of the transport."""

import gc
import hashlib
import socket
import zlib
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar

import flask
import orjson
from dash import Dash
from dash.development.base_component import Component
from flask_compress import Compress
from threadpoolctl import threadpool_limits

import irtcore
from irtcore import InputError

from .live.fields import Whole
from .live.requests import Request, Site
from .live.tasks import Busy, run_task, warm_up
from .plots.styles import stylesheet
from .rooms.route import add_route
from .rooms.site import SITE_WITH_ROOMS
from .rooms.storage import chosen_storage
from .serving.replies import GZIP, Replies
from .site import SITE

LARGEST_REQUEST = 110 * 2**20
LARGEST_SCENE = 30 * 2**20
"""Of a request without files: a scene and the documents that go with it."""
_SITE_NAME = "irt_explorer.site:SITE"
_YEAR = 365 * 24 * 3600
_NO_STORE = {"Cache-Control": "no-store"}
_POSITION = Whole("position", 0, (0, 10_000))
_POLICY = "default-src 'self' 'unsafe-inline' blob: data:; base-uri 'none'; object-src 'none'"


class Stage(Component):
    """Draws whatever the transport brings. Its browser half is assets/stage.js."""

    _namespace, _type = "irt_explorer", "Stage"
    _prop_names = ["id", "site"]  # noqa: RUF012
    _valid_wildcard_attributes: ClassVar[list[str]] = []  # type: ignore[misc]


def _fingerprint() -> str:
    """Changes with the code, so that a cached sweep is never an outdated one."""
    sources = sorted(
        path for file in (__file__, irtcore.__file__) for path in Path(file).parent.rglob("*.py")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:10]


def create_app() -> Dash:
    """The app, in a process that does nothing else."""
    # The arrays are small and the requests many: BLAS threads would only fight over the cores.
    threadpool_limits(1)
    # Having freed one large block, glibc keeps the memory of a sweep's arrays, and need not fetch it again.
    bytes(2**24)
    storage = chosen_storage()
    app = app_for(SITE_WITH_ROOMS if storage else SITE)
    if storage:
        add_route(app, storage)
    # A full collection would walk all the libraries' objects, and stall everyone for a tenth of a second.
    gc.freeze()
    return app


def serve(app: Dash, listener: socket.socket) -> None:
    """Answer requests until the process ends."""
    from .serving import connections  # Another WSGI server has no need of waitress.

    connections.serve(app.server, listener, LARGEST_REQUEST)


def app_for(site: Site) -> Dash:
    server = flask.Flask(__name__, static_folder=None)
    server.config.update(
        MAX_CONTENT_LENGTH=LARGEST_SCENE,
        SEND_FILE_MAX_AGE_DEFAULT=_YEAR,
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
    app.layout = Stage(
        id="stage",
        site={
            "prefix": app.get_relative_path("/"),
            "documents": site.document_names,
            "version": _fingerprint(),
            "plotly": f"_plotly.js?v={version('plotly')}",
            "hasRooms": site is SITE_WITH_ROOMS,
        },
    )

    _add_routes(server, site, app.config.routes_pathname_prefix)
    return app


def _json(packed: bytes, caching: str = "no-store") -> flask.Response:
    headers = {"Cache-Control": caching}
    if flask.request.accept_encodings["gzip"]:
        headers["Content-Encoding"] = "gzip"
    else:
        packed = zlib.decompress(packed, GZIP)
    return flask.Response(packed, mimetype="application/json", headers=headers)


def _add_routes(server: flask.Flask, site: Site, prefix: str) -> None:
    replies = Replies(site)

    @server.post(f"{prefix}_show")
    def show() -> flask.Response:
        request = Request(**flask.request.get_json())
        if request.path in site.pages and site.pages[request.path].tasks:
            warm_up(_SITE_NAME)
        return _json(replies.show(request))

    @server.route(f"{prefix}_sweep", methods=["GET", "POST"])
    def sweep() -> flask.Response:
        cacheable = flask.request.method == "GET"
        given: dict[str, Any] = (
            {**flask.request.args.to_dict(), "documents": {}} if cacheable else flask.request.get_json()
        )
        request = Request(
            given.get("page", "/"), given.get("scene", ""), documents=given.get("documents", {})
        )
        position = _POSITION.parse(str(given["position"])) if "position" in given else None
        caching = f"public, max-age={_YEAR}, immutable" if cacheable else "no-store"
        return _json(replies.sweep(request, given.get("slider", ""), position), caching)

    @server.post(f"{prefix}_task")
    def task() -> flask.Response:
        # One line of JSON, then the files. A form's parser would spool them to disk.
        flask.request.max_content_length = LARGEST_REQUEST
        if flask.request.mimetype != "application/octet-stream":
            flask.abort(415)
        head, _, rest = flask.request.get_data(cache=False).partition(b"\n")
        header, start, parts = orjson.loads(head), 0, []
        for name, size in header["files"]:
            parts.append((name, rest[start : start + size]))
            start += size
        lines = run_task(_SITE_NAME, Request(**header["request"]), parts)
        try:
            next(lines)  # Only now does it ask for room.
        except Busy:
            return flask.Response("Busy", 429, {"Retry-After": "1"}, mimetype="text/plain")
        return flask.Response(
            lines, mimetype="application/x-ndjson", headers=_NO_STORE | {"X-Accel-Buffering": "no"}
        )

    @server.get(f"{prefix}_plotly.js")
    def plotly_script() -> flask.Response:
        return flask.send_file(str(files("plotly") / "package_data/plotly.min.js"), "text/javascript")

    @server.errorhandler(InputError)
    def refuse(error: InputError) -> flask.Response:
        return flask.Response(str(error), 400, mimetype="text/plain")

    @server.after_request
    def confine(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response
