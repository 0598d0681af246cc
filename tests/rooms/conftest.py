import json
import tempfile

import pytest

from irt_explorer.rooms.own_storage import OwnStorage
from irt_explorer.rooms.route import add_route
from irt_explorer.rooms.site import SITE_WITH_ROOMS
from irt_explorer.server import app_for


@pytest.fixture
def folder(monkeypatch):
    """For the storage's socket. Pytest's own have names that are too long for one."""
    with tempfile.TemporaryDirectory() as path:
        monkeypatch.setenv("TMPDIR", path)
        monkeypatch.setattr(tempfile, "tempdir", path)
        yield path


@pytest.fixture
def storages(folder):
    yield (made := [])
    for storage in made:
        if not isinstance(storage, OwnStorage):
            storage.close()


@pytest.fixture
def new_server(storages, monkeypatch):
    """Makes servers in this process, each with a storage of its own. One is a function that posts to it."""
    monkeypatch.setattr("irt_explorer.server.warm_up", lambda _: None)

    def make(storage=None, **environ):
        app = app_for(SITE_WITH_ROOMS)
        storages.append(storage or OwnStorage())
        add_route(app, storages[-1])

        def post(route, message):
            body = message if isinstance(message, bytes) else json.dumps(message)
            reply = app.server.test_client().post(
                route, data=body, content_type="application/json", environ_overrides=environ
            )
            return reply.status_code, reply.get_json(silent=True)

        return post

    return make


@pytest.fixture
def post(new_server):
    return new_server()
