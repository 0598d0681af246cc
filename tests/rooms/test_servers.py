"""One room across two gunicorn workers, and across two servers on a real Redis."""

import json
import os
import signal
import socket
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from dash import SharedStorageGap

from irt_explorer.rooms import own_storage, storage
from irt_explorer.rooms.rooms import Rooms
from irt_explorer.rooms.storage import chosen_storage
from irt_explorer.serving.connections import serve
from tests.programs import redis_path
from tests.rooms.people import FIRST_QUESTION, Follower, Presenter, over_http, words
from tests.servers import free_port, gunicorn, serving


def taking_turns(*posts):
    """As a load balancer does."""
    turns = iter(range(10**9))
    return lambda route, message: posts[next(turns) % len(posts)](route, message)


def eventually(work):
    deadline = time.monotonic() + 60
    while True:
        try:
            return work()
        except (AssertionError, OSError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def assert_none_is_lost_or_late(post):
    """Each of 120 changes its mind at once, and the presenter reveals in the middle of the second round."""
    presenter = Presenter(post).open(FIRST_QUESTION).turn()
    followers = [Follower(post, presenter.code) for _ in range(120)]
    question, halfway = followers[0].question(), threading.Event()

    def change_mind(k):
        if k == 60:
            halfway.set()
        followers[k].predict("0.9", question)

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda follower: follower.predict("0.1", question), followers))
        assert presenter.counts() == {"0.1": 120}
        changes = pool.map(change_mind, range(120))
        halfway.wait()
        presenter.turn()
        list(changes)
    confirmed = Counter(follower.predictions[question] for follower in followers)
    assert presenter.counts() == confirmed
    assert "120 predictions" in words(followers[0].look()["banner"])
    return presenter, followers[0], confirmed


@pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run on Windows")
def test_two_workers_share_a_room_and_it_outlives_the_one_that_holds_it(folder):
    with serving(gunicorn("--workers", "2")) as server:

        def sharing():
            workers = psutil.Process(server.process.pid).children()
            return {each: [x.laddr for x in each.net_connections("unix")] for each in workers}

        def owner_once_both_use_it():
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(lambda _: Follower(post, "2222222222").follow(), range(16)))
            # The owner has its listening socket, and one for the other worker.
            owners = [each for each, paths in sharing().items() if sum(folder in x for x in paths) > 1]
            assert len(owners) == 1
            return owners[0]

        post = over_http(server.url)
        owner = eventually(owner_once_both_use_it)
        presenter, follower, confirmed = assert_none_is_lost_or_late(post)
        owner.send_signal(signal.SIGKILL)
        assert eventually(presenter.counts) == confirmed
        assert "120 predictions" in words(eventually(follower.look)["banner"])


@pytest.mark.skipif(sys.platform == "win32", reason="There a server has one process")
def test_workers_that_start_at_the_same_instant_get_the_same_storage(folder, storages, post, monkeypatch):
    # Dash does this between binding its socket and listening on it.
    monkeypatch.setattr(os, "chmod", lambda *_: time.sleep(0.3))
    storages += (workers := [chosen_storage(), chosen_storage()])
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda storage: Rooms(storage).find("2222222222"), workers))
    workers[0].set("key", "value")
    assert workers[1].get("key") == "value"


def test_a_server_tells_rooms_where_it_listens():
    def application(environ, start_response):
        start_response("200 OK", [])
        return [json.dumps([environ["SERVER_NAME"], environ["SERVER_PORT"]]).encode()]

    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    threading.Thread(target=serve, args=(application, listener), daemon=True).start()
    assert over_http(f"http://127.0.0.1:{port}")("/", {}) == (200, ["127.0.0.1", str(port)])


def test_the_command_keeps_a_room_without_a_socket(folder):
    with serving() as server:
        assert_none_is_lost_or_late(over_http(server.url))
        process = psutil.Process(server.process.pid)
        listening = [each for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
        assert [f"http://127.0.0.1:{each.laddr.port}" for each in listening] == [server.url]
        assert list(Path(folder).glob("dash*")) == []


def test_on_windows_any_server_keeps_a_room_when_no_port_is_to_be_had(new_server, monkeypatch):
    def refuse(*_):
        raise PermissionError("The port is reserved.")

    monkeypatch.setattr(storage, "sys", SimpleNamespace(platform="win32", argv=[]))
    monkeypatch.setattr(socket.socket, "bind", refuse)
    assert_none_is_lost_or_late(new_server(chosen_storage()))


def test_one_process_forgets_a_topic_that_nobody_reads_and_tells_a_late_reader_so(monkeypatch):
    monkeypatch.setattr(own_storage, "time", clock := SimpleNamespace(monotonic=lambda: clock.now, now=0))
    kept = own_storage.OwnStorage()
    reader = kept.subscribe("topic", replay_from=0)
    for message in "ab":
        kept.publish("topic", message, ttl=10)
    for now, news in [(9, [(1, "a"), (2, "b")]), (18, [])]:
        clock.now = now
        kept.start()
        assert reader.poll() == news
    clock.now = 28
    kept.start()
    with pytest.raises(SharedStorageGap):
        reader.poll()


@pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run on Windows")
def test_two_unrelated_servers_do_not_share_rooms(folder):
    with serving(gunicorn()) as one, serving(gunicorn()) as other:
        code = Presenter(over_http(one.url)).code
        assert "No room is open" in words(Follower(over_http(other.url), code).follow()["dialog"])


def test_two_servers_share_a_room_through_redis_and_it_outlives_redis(folder):
    if not redis_path() and not os.environ.get("CI"):
        pytest.skip("There is no redis-server on the PATH, and only root on Debian gets one installed.")
    port = free_port()
    command = (redis_path(), "--bind", "127.0.0.1", "--port", "{port}", "--save", "", "--dir", folder)
    options = {"env": os.environ | {"DASH_SHARED_STORAGE": f"redis://127.0.0.1:{port}/0?key_prefix=course"}}
    with ExitStack() as servers:
        post = taking_turns(*(over_http(servers.enter_context(serving(**options)).url) for _ in range(2)))
        with serving(command, port):
            presenter, follower, confirmed = assert_none_is_lost_or_late(post)
        assert post("/_room", follower.message())[0] == 503
        assert post("/_show", {"path": "/"})[0] == 200
        with serving(command, port):
            assert eventually(presenter.counts) == confirmed
            assert "120 predictions" in words(follower.look()["banner"])
    assert [name for name in os.listdir(folder) if "dash" in name] == []  # noqa: PTH208
