import json
import tempfile

import pytest
from dash import LocalSharedStorage

from irt_explorer.rooms.route import add_route
from irt_explorer.rooms.site import SITE_WITH_ROOMS
from irt_explorer.rooms.storage import KEPT_ENTRIES
from irt_explorer.server import app_for


@pytest.fixture
def folder(monkeypatch):
    """For the storage's socket. Pytest's own have names that are too long for one."""
    with tempfile.TemporaryDirectory() as path:
        monkeypatch.setenv("TMPDIR", path)
        monkeypatch.setattr(tempfile, "tempdir", path)
        yield path


@pytest.fixture
def storages():
    return []


@pytest.fixture
def new_server(folder, storages, monkeypatch):
    """Makes servers in this process, each with a storage of its own. One is a function that posts to it."""
    monkeypatch.setattr("irt_explorer.server.warm_up", lambda _: None)

    def make(**environ):
        app = app_for(SITE_WITH_ROOMS)
        storages.append(LocalSharedStorage(str(len(storages)), buffer_size=KEPT_ENTRIES))
        add_route(app, storages[-1])

        def post(route, message):
            body = message if isinstance(message, bytes) else json.dumps(message)
            reply = app.server.test_client().post(
                route, data=body, content_type="application/json", environ_overrides=environ
            )
            return reply.status_code, reply.get_json(silent=True)

        return post

    yield make
    for storage in storages:
        storage.close()


@pytest.fixture
def post(new_server):
    return new_server()
