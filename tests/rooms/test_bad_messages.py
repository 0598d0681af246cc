"""Whatever a room is sent, it answers or says why not, and carries on. `make fuzz` runs these for longer."""

import json
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irt_explorer.rooms import limits
from tests.bad_input.values import JUNK, NUMBERS, SKETCHES, STROKES, links
from tests.rooms.people import FIRST_QUESTION, SKETCH_QUESTION, Follower, Person, Presenter
from tests.showing import assert_sound

TEXTS = NUMBERS | JUNK | st.sampled_from(["It rises", "\ud800", "x" * 3000, "/item", "http://[/", "50%"])
VALUES = st.recursive(
    TEXTS | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=4,
)


@pytest.fixture(autouse=True)
def without_rates(monkeypatch):
    monkeypatch.setattr(limits.Rate, "spend", lambda _: None)


@contextmanager
def presenting(post, *, is_sketch=False):
    """Hypothesis abandons some examples midway, and their rooms would fill the server."""
    presenter = Presenter(post)
    presenter.open(SKETCH_QUESTION) if is_sketch else presenter.open(FIRST_QUESTION).turn()
    try:
        yield presenter
    finally:
        presenter.lead(then="end")


def damaged(value, data):
    """With one part, at any depth, replaced or left out. JSON within a text is damaged within."""
    if isinstance(value, str) and value.startswith("{") and data.draw(st.integers(0, 5)):
        return json.dumps(damaged(json.loads(value), data))
    if not (isinstance(value, dict | list) and value and data.draw(st.integers(0, 9))):
        return data.draw(TEXTS | VALUES)
    copy = value.copy()
    part = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if data.draw(st.integers(0, 5)):
        copy[part] = damaged(value[part], data)
    else:
        del copy[part]
    return copy


@given(st.data())
def test_any_message(post, data):
    with presenting(post) as presenter:
        if data.draw(st.booleans()):
            presenter.turn().turn()
        follower = Follower(post, presenter.code)
        predicts = [follower.question(), data.draw(st.just("0.5") | TEXTS)]
        post("/_room", follower.message(predicts=predicts))
        presenter.lead()
        messages = [
            follower.message(predicts=predicts, seen="x", is_away=False, expiry=0),
            presenter.message(then=data.draw(st.sampled_from(["", "invite", "download"]))),
            presenter.message(again=predicts[0]),
            {"do": "leave", "code": presenter.code, "browser": follower.browser},
            {"do": "tallies", "kept": presenter.kept},
            {"do": "door", "own": presenter.code},
        ]
        status, reply = post("/_room", damaged(data.draw(st.sampled_from(messages)), data))
        assert status == 200 or (status == 400 and reply["notice"])
        assert_sound(follower.look()["frame"])
        presenter.turn()
        assert_sound(follower.look()["banner"])


@given(st.data())
def test_any_copy_that_a_room_is_brought_back_from(post, storages, data):
    with presenting(post) as presenter:
        follower = Follower(post, presenter.code)
        follower.predict("0.5")
        presenter.lead()
        storages[0].delete(f"room:{presenter.code}")
        status, reply = post("/_room", presenter.message(kept=damaged(presenter.kept, data)))
        assert status == 200 or (status == 400 and reply["notice"])
        presenter.turn().counts()
        assert_sound(follower.look()["frame"])


@given(st.data())
def test_any_tally(post, data):
    with presenting(post) as presenter:
        follower = Follower(post, presenter.code)
        follower.predict("0.5")
        tally = json.loads(presenter.turn().set(theta=data.draw(st.sampled_from(["1", "2"]))).lead()["tally"])
        tally["counts"] = data.draw(st.dictionaries(TEXTS, st.integers(-1, 501), max_size=4))
        shown = follower.draw(follower.follow()["scene"]["place"], tally=json.dumps(tally))
        assert_sound(shown["banner"])


@given(st.data())
def test_any_sketch_and_any_stroke(post, storages, data):
    with presenting(post, is_sketch=True) as presenter:
        follower = Follower(post, presenter.code)
        for _ in range(2):
            told = follower.predict(data.draw(SKETCHES))
            assert "Your sketch is in" in told or "all the way across" in told
        presenter.set(ink=data.draw(STROKES | TEXTS.filter(lambda text: text.isascii())))
        if data.draw(st.booleans()):
            storages[0].delete(f"room:{presenter.code}")
        status, reply = post("/_room", damaged(presenter.message(kept=presenter.kept), data))
        assert status == 200 or (status == 400 and reply["notice"])
        presenter.lead()
        assert_sound(follower.look()["frame"])
        presenter.turn().counts()
        tally = {"question": presenter.view["asked"]["id"], "counts": {data.draw(SKETCHES): 2}}
        shown = follower.draw(presenter.place, tally=json.dumps(damaged(tally | {"earlier": tally}, data)))
        assert_sound(shown["banner"])
        assert_sound(shown["frame"])


@given(links())
def test_any_link_that_the_presenter_opens(post, link):
    page, query = link
    view = Person(post).draw({"path": page.path, "query": query}, leads=True, followed=True)["view"]
    for place in filter(None, [view["place"], view["asking"]]):
        shown = Person(post).draw(place, followed=True)
        assert_sound(shown["frame"])
        assert "following=" in shown["query"]


def test_an_address_that_cannot_be_parsed_is_refused(post):
    presenter = Presenter(post).open(FIRST_QUESTION)
    status, reply = post("/_room", presenter.message(then="invite") | {"base": "http://[/"})
    assert status == 400 and reply["notice"]
