"""Vote, discuss, vote; and what the presenter is told of her room."""

import math
import time

import pytest

from irt_explorer.pages.lessons.format import Question, Step, shipped
from irt_explorer.pages.lessons.questions import Staged
from irt_explorer.rooms.following import TOO_LATE
from irt_explorer.rooms.limits import GRACE_SECONDS, SILENT_SECONDS
from tests.rooms.people import FIRST_QUESTION, Follower, Presenter, props_in, rows_of, words
from tests.rooms.test_predictions import crowd, own_lesson

LAST_STEP = "/?lesson=information-and-targeting&step=7"


@pytest.fixture
def presenter(post):
    return Presenter(post).open(FIRST_QUESTION).turn()


@pytest.fixture
def wait(monkeypatch):
    def wait(seconds):
        later = time.time() + seconds
        start = time.monotonic()
        monkeypatch.setattr(time, "time", lambda: later + time.monotonic() - start)

    return wait


def test_both_votes_are_shown_and_saved(presenter):
    first, second, third = crowd(presenter.turn().turn(), "It rises", "It rises", "It falls")
    vote = presenter.ask_again()
    presenter.lead(again=vote)  # The reply was lost.
    assert "You are asked again" in words(first.follow()["strip"])
    assert "Vote 2: 0 of 3 have answered" in presenter.set(theta="2").strip()
    assert TOO_LATE in second.predict("It falls", vote)
    for follower in (first, third):
        follower.predict("It falls")
    presenter.turn()
    told = words(second.look()["banner"])
    assert "Vote 1: 3 predictions Vote 2: 2 predictions 2 → 0 said It rises" in told
    assert "1 → 2 said It falls ✓" in told
    rows = rows_of(presenter.lead(then="download")["download"])[1:]
    assert [row[3:] for row in rows if row[5] != "0"] == [
        ["It falls", "It rises", "2", "1"],
        ["It falls", "It falls", "1", "1"],
        ["It falls", "It falls", "2", "2"],
    ]


def test_after_a_press_too_many_she_is_told_and_can_ask_again(presenter):
    (follower,) = crowd(presenter, "0.9")
    assert "Reveal has closed this vote. 1 here · 1 answered Ask again" in presenter.turn().turn(-1).strip()
    presenter.ask_again()
    assert "0.50" not in words(follower.look()["banner"])
    follower.predict("0.5")
    presenter.turn()
    shown = follower.look()
    assert "Vote 1: 1 prediction. The median is 0.90, and none" in words(shown["banner"])
    assert "Vote 2: 1 prediction. The median is 0.50, and 1" in words(shown["banner"])
    assert "earlier predictions runs from 0.90" in words(shown["frame"])


def test_a_second_vote_that_nobody_joins_leaves_the_first(presenter):
    (follower,) = crowd(presenter, "0.9")
    presenter.ask_again()
    presenter.turn()
    told = words(follower.look()["banner"])
    assert "1 prediction. The median is 0.90" in told and "Vote" not in told


def test_a_second_vote_outlasts_a_restart(presenter, storages, wait):
    (follower,) = crowd(presenter, "0.9")
    presenter.ask_again()
    follower.predict("0.4")
    storages[0].delete(f"room:{presenter.code}")
    presenter.lead()
    follower.follow()
    wait(GRACE_SECONDS)
    presenter.turn()
    assert "Vote 2: 1 prediction. The median is 0.40" in words(follower.look()["banner"])


def test_the_count_falls_when_someone_leaves_or_falls_silent(post, wait):
    presenter = Presenter(post).open(FIRST_QUESTION)
    leaving, silent, staying = followers = [Follower(post, presenter.code) for _ in range(3)]
    for follower in followers:
        follower.follow()
    assert "3 here" in presenter.strip()
    leaving.leave()
    assert "2 here" in presenter.strip()
    for _ in range(3):
        wait(SILENT_SECONDS / 2)
        assert staying.tell(staying.message(seen=staying.news["seen"])) == {}
    assert "1 here" in presenter.strip()
    silent.follow()
    staying.predict("0.5", presenter.turn().view["asked"]["id"])
    staying.leave()
    assert "1 of 2 has answered" in presenter.strip()


def test_the_tally_marks_as_the_player_does(post):
    scene = f"/item?model=rasch&theta={math.log(0.998 / 0.002)}&b=0"
    step = Step(scene, question=Question("", "p1", "b=-0.7"))
    presenter = Presenter(post).open(own_lesson(step))
    (follower,) = crowd(presenter, "It stays the same")
    presenter.turn()
    told = words(follower.look()["banner"])
    assert "0.998 → 0.999" in told
    for option in Staged(step).options:
        assert (f"{option} ✓" in told) == Staged(step).feedback(option)[0] == (option != "It falls")


def test_no_example_of_a_number_gives_an_answer_away():
    told = Staged(shipped()["rasch-to-4pl"].steps[1]).feedback("half")[1]
    assert "Type a number" in told and not any(map(str.isdigit, told))


@pytest.mark.parametrize("changes", [{"cut": "-2"}, {"b": "-2.5"}, {"cut": "-2", "a": "1"}])
def test_followers_see_what_she_moves_in_a_step_that_changes_the_sample(post, changes):
    presenter = Presenter(post).open(LAST_STEP).turn().set(**changes)
    assert Follower(post, presenter.code).look()["frame"] == presenter.shown["frame"]
    assert "They do not" not in presenter.strip()


def test_she_is_told_whenever_they_see_something_else(post):
    presenter = Presenter(post).open(LAST_STEP)
    (follower,) = crowd(presenter, "It falls")
    assert "Until Reveal" not in presenter.strip()
    assert "Until Reveal they see the question as it was set" in presenter.set(cut="1").strip()
    presenter.turn().set(item="Proof 1").set(b="2")
    assert "instead" in props_in(follower.look()["frame"], "id")
    assert "They do not get this view" in presenter.strip()
    assert "They do not get this view" in presenter.open("/lessons").strip()
