"""One computation for identical requests, and nothing private kept."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from irt_explorer.live.requests import Request
from irt_explorer.serving.connections import MOST_OPEN
from irt_explorer.serving.memory import Memory
from irt_explorer.serving.replies import Replies
from irt_explorer.site import SITE
from irtcore import InputError
from tests.servers import serving
from tests.showing import run_task


def counting(**more):
    drawn = []
    return Replies(SITE._replace(draw=lambda scene: drawn.append(1) or SITE.draw(scene), **more)), drawn


def own_bank(name):
    return run_task("/bank", [("mine.csv", f"item,a,b\n{name},2,0\nq2,1,0".encode())], ["open"])["documents"]


def test_three_hundred_at_once_cost_one_show_and_one_sweep():
    (replies, drawn), request, together = counting(), Request("/", "b=0.3"), threading.Barrier(300)

    def ask(_):
        together.wait()
        return replies.show(request), replies.sweep(request, "a", None)

    with ThreadPoolExecutor(300) as pool:
        (answers,) = set(pool.map(ask, range(300)))
    assert len(drawn) == 2
    assert list(map(gzip.decompress, answers)) == [SITE.show(request), SITE.sweep(request, "a", None)]


def test_requests_that_differ_in_anything_get_their_own_replies():
    replies, _ = counting()
    in_lesson = "view=items&lesson=adaptive-testing"
    for request in [
        Request("/", "b=1"),
        Request("/item", "b=1"),
        Request("/", "b=2"),
        Request("/", "b=1", changes={"a": "2"}),
        Request("/", "b=1", fragment="x"),
        Request("/bank", in_lesson),
        Request("/bank", in_lesson, documents=own_bank("hers")),
        Request("/bank", in_lesson, documents=own_bank("his")),
    ]:
        assert gzip.decompress(replies.show(request)) == SITE.show(request)
    for asked in [("a", None), ("b", None), ("b", 0), ("b", 1)]:
        assert gzip.decompress(replies.sweep(Request("/"), *asked)) == SITE.sweep(Request("/"), *asked)


def test_nothing_private_is_kept():
    replies, _ = counting(offers={"secret": lambda scene: scene})
    replies.show(Request("/bank", documents=own_bank("hers")))
    replies.sweep(Request("/bank", documents=own_bank("hers")), "cut", None)
    replies.show(Request("/bank", action=["paste", "item,b\nhers,1"]))
    replies.show(Request("/data", notice="Row 3 holds “Ada”."))
    replies.show(Request("/bank", fragment="secret"))
    replies.show(Request("/bank", fragment="secret?view=items"))
    assert replies.kept.size == 0


def test_a_refusal_is_given_each_time():
    replies, _ = counting()
    for _ in range(2):
        with pytest.raises(InputError):
            replies.sweep(Request("/"), "nothing", None)


def test_memory_drops_what_was_used_longest_ago():
    memory = Memory(35_000, 60)
    for key in "abc":
        memory.put(key, key, 10_000)
    memory.get("a")
    memory.put("d", "d", 10_000)
    memory.put("huge", "huge", 40_000)
    assert [memory.get(key) for key in [*"abcd", "huge"]] == ["a", None, "c", "d", None]


def test_memory_forgets_though_nobody_asks():
    gone = threading.Event()
    memory = Memory(35_000, 0.05)
    memory.put("a", type("Kept", (), {"__del__": lambda _: gone.set()})(), 1)
    assert gone.wait(30)


def test_browsers_that_keep_their_connections_lock_nobody_out():
    with serving() as server, ExitStack() as browsers:
        for _ in range(MOST_OPEN + 100):
            connection = HTTPConnection(server.url.removeprefix("http://"), timeout=20)
            browsers.enter_context(closing(connection))
            connection.request("POST", "/_show", '{"path": "/"}', {"Content-Type": "application/json"})
            assert json.load(connection.getresponse())["path"] == "/"
