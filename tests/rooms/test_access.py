"""Who can find, steer and bring back a room, and the limits of rooms."""

import json
import socket
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from irt_explorer.rooms import codes, limits, record, rooms
from irt_explorer.rooms.storage import chosen_storage
from tests.rooms.people import BASE, FIRST_QUESTION, Follower, Presenter, props_in, words
from tests.showing import show


def test_only_the_presenter_steers_and_her_secret_is_shown_nowhere(post):
    presenter, other = Presenter(post).open("/item?b=1"), Presenter(post).open("/item?b=2")
    for then in ("", "download", "end"):
        assert post("/_room", other.message(code=presenter.code, kept="", then=then))[0] == 400
    follower = Follower(post, presenter.code)
    assert "b=1" in follower.look()["query"]
    invitation = presenter.lead(then="invite")
    assert f"{BASE}join#{presenter.code}" in words(invitation["dialog"])
    assert presenter.secret.partition(".")[2] not in json.dumps([invitation, follower.news, presenter.shown])


def test_after_a_restart_only_she_can_bring_the_room_back_and_it_has_its_predictions(post, new_server):
    presenter = Presenter(post).open(FIRST_QUESTION).turn()
    gone, last = Follower(post, presenter.code), Follower(post, presenter.code)
    gone.predict("0.2")
    presenter.lead()
    last.predict("0.7")  # Her browser has not heard of this one.
    presenter.post = last.post = restarted = new_server()
    assert "not open just now" in words(last.follow()["strip"])
    assert restarted("/_room", presenter.message(secret=codes.new_secret(), kept=""))[0] == 400
    presenter.lead()
    assert "You predict 0.7" in words(last.follow()["strip"])
    assert presenter.counts() == {"0.2": 1, "0.7": 1}


def test_a_code_is_read_however_it_is_typed_and_wrong_ones_lock_nobody_out(post):
    presenter = Presenter(post)
    for k in range(300):
        wrong = Follower(post, f"2222222{codes.LETTERS[k % 30]}{codes.LETTERS[k // 30]}2").follow()
        assert "No room is open" in words(wrong["dialog"])
    assert "is not a room's code" in words(Follower(post, "HELLO").follow()["dialog"])
    for typed in (f" {codes.spelled(presenter.code).lower()} ", f"{BASE}join#{presenter.code}"):
        assert Follower(post, typed).follow()["code"] == presenter.code


def test_a_day_of_guessing_is_unlikely_to_find_any_room():
    guesses = 10_000 * 24 * 3600
    assert guesses * limits.MOST_ROOMS / len(set(codes.LETTERS)) ** codes.LENGTH < 1e-4


def test_an_ended_room_says_so_and_does_not_come_back(post):
    presenter = Presenter(post).open("/item")
    follower = Follower(post, presenter.code)
    follower.follow()
    presenter.lead(then="end")
    assert presenter.lead(kept="")["isOver"]
    assert follower.follow() == {"isOver": True, "notice": "The presenter has ended the room."}


def test_a_room_expires(post, monkeypatch):
    monkeypatch.setattr(rooms, "IDLE_SECONDS", 0)
    presenter = Presenter(post)
    assert "No room is open" in words(Follower(post, presenter.code).follow()["dialog"])
    monkeypatch.setattr(rooms, "IDLE_SECONDS", 60)
    follower = Follower(post, presenter.open("/item").code)
    expiry = follower.follow()["expiry"]
    monkeypatch.setattr(codes, "time", SimpleNamespace(time=lambda: time.time() + 12 * 3600 + 1))
    assert "after 12 hours" in presenter.lead()["notice"]
    assert "after 12 hours" in follower.follow(expiry=expiry)["notice"]


def test_rooms_are_limited_in_number(post, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_ROOMS", 3)
    first, *others = (Presenter(post) for _ in range(3))
    status, reply = post("/_room", {"do": "start"})
    assert (status, "3 rooms open" in reply["notice"]) == (400, True)
    first.lead(then="end")
    assert all("scene" in Follower(post, each.code).follow() for each in [*others, Presenter(post)])


def test_a_room_is_limited_in_size(post, monkeypatch):
    monkeypatch.setattr(record, "MOST_FOLLOWERS", 2)
    presenter = Presenter(post)
    first, second, third = (Follower(post, presenter.code) for _ in range(3))
    assert ["scene" in each.follow() for each in (first, second, third)] == [True, True, False]
    assert "This room is full" in words(third.news["dialog"])
    assert "scene" in Follower(post, presenter.code, first.browser).follow()
    assert post("/_room", presenter.message(view={"place": {"path": "/", "query": "x" * 200_000}}))[0] == 400
    assert post("/_room", b" " * (limits.LARGEST_MESSAGE + 1))[0] == 413


def test_the_copy_of_a_full_room_fits_in_a_message():
    browsers = [f"{k:012x}" for k in range(limits.MOST_FOLLOWERS)]
    asked = record.Asked("x" * 12, "θ" * 1000, 60, "θ" * 1000, ("Neither: they cross",))
    poll = record.Poll(asked, dict.fromkeys(browsers, asked.options[0]))
    full = record.Record(browsers, {f"{k:012x}": poll for k in range(limits.MOST_QUESTIONS)})
    assert len(json.dumps(rooms.write(full), ensure_ascii=False).encode()) < 0.9 * limits.LARGEST_MESSAGE


def test_rates_are_limited_for_each_one_alone(post, monkeypatch):
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 1e12))
    presenter = Presenter(post).open(FIRST_QUESTION).turn()
    hasty, calm = Follower(post, presenter.code), Follower(post, presenter.code)
    message = hasty.message(predicts=[hasty.question(), "0.5"])
    assert [post("/_room", message)[0] for _ in range(12)] == [200] * 10 + [429] * 2
    assert "You predict 0.4" in calm.predict("0.4")
    assert [post("/_room", presenter.message())[0] for _ in range(101)][-1] == 429


@pytest.fixture
def interfaces(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.9", "wlan0": "192.168.1.23"}
    found = {name: [SimpleNamespace(family=socket.AF_INET, address=x)] for name, x in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {x: SimpleNamespace(isup=x != "eth0") for x in found})
    return found


def invitation(post):
    presenter = Presenter(post)
    dialog = presenter.lead(base="http://localhost:8050/", then="invite")["dialog"]
    return words(dialog).replace(presenter.code, "CODE"), bool(list(props_in(dialog, "src")))


def test_a_laptop_gives_an_address_that_phones_can_reach(new_server, interfaces):
    post = new_server(SERVER_NAME="0.0.0.0", SERVER_PORT="8050")
    text, has_qr_code = invitation(post)
    assert ("http://192.168.1.23:8050/join#CODE" in text, "localhost" in text, has_qr_code) == (
        True,
        False,
        True,
    )
    del interfaces["wlan0"], interfaces["docker0"]
    assert "this computer is on no network" in invitation(post)[0]


def test_on_loopback_it_says_that_nobody_can_join(new_server, interfaces):
    text, has_qr_code = invitation(new_server(SERVER_NAME="127.0.0.1", SERVER_PORT="8050"))
    assert ("irt-explorer --host 0.0.0.0" in text, "192.168" in text, has_qr_code) == (True, False, False)


@pytest.mark.skipif(sys.platform == "win32", reason="There a server has one process")
def test_a_worker_opens_nothing_until_a_room_is_asked_for(new_server, folder):
    post = new_server(chosen_storage())
    assert "Room" in words(post("/_show", {"path": "/"})[1]["header"])
    post("/_room", {"do": "door"})
    assert list(Path(folder).iterdir()) == []
    Presenter(post)
    assert [path.stat().st_mode & 0o777 for path in Path(folder).iterdir()] == [0o600, 0o600]


def test_the_pages_alone_have_no_room():
    assert "Room" not in words(show("/")["header"])
