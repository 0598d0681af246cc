"""The Dash app: one component, and a route for each verb of the transport."""

import json
import zlib
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

import flask
from dash import Dash
from dash.development.base_component import Component

import irtcore
from irtcore import InputError

from .live.fields import Whole
from .live.fingerprints import fingerprint_of_code
from .live.requests import Request, Site
from .rooms.route import add_route
from .rooms.site import SITE_WITH_ROOMS
from .rooms.storage import chosen_storage
from .serving.bare_app import YEAR, bare_app
from .serving.example_tasks import ExampleTasks
from .serving.large_documents import LargeDocuments, NotHere
from .serving.replies import GZIP, Replies, replying, tune_process
from .serving.task_places import Busy
from .serving.task_processes import PLACES, run_task, warm_up
from .serving.uploads import read_task
from .site import SITE

_SITE_NAME = "irt_explorer.site:SITE"
_NO_STORE = {"Cache-Control": "no-store"}
_POSITION = Whole("position", 0, (0, 10_000))


class Stage(Component):
    """Draws whatever the transport brings. Its browser half is assets/stage.js."""

    # Dash has no public way to declare a component by hand, so pyproject.toml bounds its version.
    _namespace, _type = "irt_explorer", "Stage"
    _prop_names = ["id", "site"]  # noqa: RUF012
    _valid_wildcard_attributes: ClassVar[list[str]] = []  # type: ignore[misc]


def create_app(*, is_alone: bool = False) -> Dash:
    """The app, in a process that does nothing else. One that `is_alone` has helpers in place of workers."""
    storage = chosen_storage(is_alone=is_alone)
    app = app_for(SITE_WITH_ROOMS if storage else SITE, f"{__name__}:_for_helpers" * is_alone)
    if storage:
        add_route(app, storage)
    tune_process()
    return app


def _for_helpers() -> Callable[..., bytes]:
    return replying(SITE_WITH_ROOMS if chosen_storage() else SITE)


def app_for(site: Site, for_helpers: str = "") -> Dash:
    app = bare_app()
    app.layout = Stage(
        id="stage",
        site={
            "prefix": app.get_relative_path("/"),
            "documents": site.document_names,
            # A browser may keep a sweep for a year, under an address that holds this.
            "version": fingerprint_of_code(Path(__file__).parent, Path(irtcore.__file__).parent),
            "plotly": f"_plotly.js?v={version('plotly')}",
            "hasRooms": site is SITE_WITH_ROOMS,
        },
    )

    _add_routes(app.server, Replies(site, for_helpers), app.config.routes_pathname_prefix)
    return app


def _add_routes(server: flask.Flask, replies: Replies, prefix: str) -> None:
    site, large, examples = replies.site, LargeDocuments(), ExampleTasks(replies.site)

    def answer(
        request: Request, work: Callable[[Request], bytes], caching: str = "no-store"
    ) -> flask.Response:
        documents = large.received(request.documents)
        packed, headers = work(replace(request, documents=documents)), {"Cache-Control": caching}
        if digests := large.digests(documents):
            headers["Document-Digests"] = json.dumps(digests)
        if flask.request.accept_encodings["gzip"]:
            headers["Content-Encoding"] = "gzip"
        else:
            packed = zlib.decompress(packed, GZIP)
        return flask.Response(packed, mimetype="application/json", headers=headers)

    @server.post(f"{prefix}_show")
    def show() -> flask.Response:
        request = Request(**flask.request.get_json())
        if request.path in site.pages and site.pages[request.path].tasks:
            warm_up(_SITE_NAME)
        return answer(request, replies.show)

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
        caching = f"public, max-age={YEAR}, immutable" if cacheable else "no-store"
        return answer(request, lambda whole: replies.sweep(whole, given.get("slider", ""), position), caching)

    @server.post(f"{prefix}_invitation")
    def invitation() -> flask.Response:
        if not flask.request.is_json:
            flask.abort(415)
        PLACES.invite()
        return flask.Response("Send the files.", mimetype="text/plain")

    @server.post(f"{prefix}_task")
    def task() -> flask.Response:
        sent = read_task(flask.request)
        running = run_task(_SITE_NAME, sent)
        # An invited task must take up its invitation, so it gets no result that was kept.
        lines = running if sent.files or sent.is_invited else examples.shared(sent.request, running)
        next(lines)  # Only now does it ask for room.
        return flask.Response(
            lines, mimetype="application/x-ndjson", headers=_NO_STORE | {"X-Accel-Buffering": "no"}
        )

    @server.get(f"{prefix}_plotly.js")
    def plotly_script() -> flask.Response:
        from plotly.offline import get_plotlyjs  # Slow to import, and only Inspect and reports need it.

        caching = {"Cache-Control": f"public, max-age={YEAR}"}
        return flask.Response(get_plotlyjs(), mimetype="text/javascript", headers=caching)

    @server.errorhandler(Busy)
    def put_off(_: Busy) -> flask.Response:
        return flask.Response("Busy", 429, {"Retry-After": "1"}, mimetype="text/plain")

    @server.errorhandler(InputError)
    def refuse(error: InputError) -> flask.Response:
        return flask.Response(str(error), 400, mimetype="text/plain")

    @server.errorhandler(NotHere)
    def ask_again(_: NotHere) -> flask.Response:
        return flask.Response("Send the documents whole.", 409, _NO_STORE, mimetype="text/plain")
