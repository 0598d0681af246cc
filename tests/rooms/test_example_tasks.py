"""A room's followers all ask for the same simulated data."""

import json

import pytest

from irt_explorer import server
from irt_explorer.site import SITE


@pytest.mark.parametrize(
    ("query", "files", "runs"), [("following=scene", [], 2), ("", [], 4), ("following=scene", [["x", 0]], 4)]
)
def test_only_a_task_on_examples_alone_is_done_once_for_all(monkeypatch, query, files, runs):
    started = []

    def run_task(_, sent):
        started.append(sent.request.action)
        yield from (b"\n", json.dumps({"result": sent.request.action}).encode())

    monkeypatch.setattr(server, "run_task", run_task)
    client = server.app_for(SITE).server.test_client()
    for name in ("rasch", "choice", "rasch", "choice"):
        head = {"request": {"path": "/data", "query": query, "action": ["example", name]}, "files": files}
        reply = client.post("/_task", data=json.dumps(head), content_type="application/octet-stream")
        assert json.loads(reply.data) == {"result": ["example", name]}
    assert len(started) == runs
