"""Large files wait for room, and leave nothing behind in the server's memory."""

import json
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.request import Request, urlopen

import psutil
import pytest

from irt_explorer.serving import task_places
from irt_explorer.serving.task_places import INVITATION_SECONDS, Busy, Places
from tests.servers import serving


def test_a_place_is_kept_for_each_file_that_was_invited():
    places = Places(4)
    for _ in range(3):
        places.invite()
    with ExitStack() as tasks:
        tasks.enter_context(places.taking_one(is_invited=False))
        with pytest.raises(Busy):
            tasks.enter_context(places.taking_one(is_invited=False))
        for _ in range(3):
            with pytest.raises(Busy):
                places.invite()
            tasks.enter_context(places.taking_one(is_invited=True))
        with pytest.raises(Busy):  # Another worker invited this one.
            tasks.enter_context(places.taking_one(is_invited=True))
    places.invite()


def test_files_that_never_come_leave_a_place_and_are_not_awaited_for_long(monkeypatch):
    monkeypatch.setattr(task_places, "time", clock := SimpleNamespace(monotonic=lambda: clock.now, now=0))
    places = Places(2)
    places.invite()
    with pytest.raises(Busy):
        places.invite()
    with places.taking_one(is_invited=False):
        clock.now = INVITATION_SECONDS
        places.invite()


def test_the_process_of_a_task_does_not_import_the_server():
    """Every task would wait for that."""
    script = "import sys, irt_explorer.serving.task_processes; sys.exit('flask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems count resident memory in other ways")
def test_uploads_leave_less_memory_behind_than_half_of_what_was_sent():
    size, count = 7_600_000, 16

    def upload(url, size):
        head = {"request": {"path": "/data", "action": ["open"]}, "files": [["zeros.csv", size]]}
        body = json.dumps(head).encode() + b"\n" + bytes(size)
        with urlopen(Request(f"{url}/_task", body, {"Content-Type": "application/octet-stream"})) as reply:
            assert b'{"result"' in reply.read()

    with serving() as server:
        upload(server.url, 10)
        process = psutil.Process(server.process.pid)
        before = process.memory_info().rss
        for _ in range(count):
            upload(server.url, size)
        assert process.memory_info().rss - before < count * size / 2
