"""Each order in which browsers can reach a server that has lost their room."""

import time
from types import SimpleNamespace

import pytest

from irt_explorer.rooms import leading
from irt_explorer.rooms.following import TOO_LATE
from irt_explorer.rooms.limits import GRACE_SECONDS
from tests.rooms.people import FIRST_QUESTION, Follower, Presenter, words


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time(), time=lambda: clock.now)
    monkeypatch.setattr(leading, "time", clock)
    return clock


@pytest.fixture
def room(post, new_server, clock):
    """Stands at a question. Its presenter's copy has the follower, and no prediction."""
    presenter = Presenter(post).open(FIRST_QUESTION).turn()
    follower = Follower(post, presenter.code)
    question = follower.question()
    presenter.lead()

    def restart():
        presenter.post = follower.post = new_server()

    return presenter, follower, question, restart


def test_a_prediction_waits_while_the_room_is_back_without_its_question(room):
    presenter, follower, question, restart = room
    restart()
    presenter.tell(presenter.message(kept=presenter.kept, view=None))
    news = follower.follow(predicts=[question, "0.4"])
    assert (news["taken"], news["isRefused"]) == (None, False)
    presenter.lead()
    assert "You predict 0.4" in follower.predict("0.4", question)
    assert presenter.counts() == {"0.4": 1}


def test_a_prediction_waits_while_she_looks_back_and_no_longer_once_another_is_asked_for(room):
    presenter, follower, question, _ = room
    presenter.turn(-1)
    assert not follower.follow(predicts=[question, "0.4"])["isRefused"]
    presenter.turn().turn().turn()
    assert TOO_LATE in follower.predict("0.4", question)


def test_a_prediction_that_her_copy_lacks_is_entered_again_when_the_question_is_back(room):
    presenter, follower, _, restart = room
    follower.predict("0.4")
    restart()
    presenter.tell(presenter.message(kept=presenter.kept, view=None))
    follower.follow()
    presenter.lead()
    follower.follow()
    assert presenter.counts() == {"0.4": 1}


def test_a_change_of_mind_that_her_copy_lacks_is_entered_again(room):
    presenter, follower, _, restart = room
    follower.predict("0.4")
    presenter.lead()
    follower.predict("0.6")
    restart()
    presenter.lead()
    follower.follow()
    assert presenter.counts() == {"0.6": 1}


def test_reveal_does_not_overtake_predictions_that_waited_for_the_server(room, clock):
    presenter, follower, question, restart = room
    restart()
    presenter.turn()
    assert "You predict 0.4" in follower.predict("0.4", question)
    clock.now += GRACE_SECONDS
    presenter.lead()
    assert "1 prediction" in words(follower.look()["banner"])
    assert "You predicted 0.4" in words(follower.news["strip"])


def test_nobody_is_told_of_a_prediction_that_the_tally_lacks(room, clock):
    presenter, follower, _, restart = room
    follower.predict("0.4")
    restart()
    presenter.turn()
    clock.now += GRACE_SECONDS
    presenter.lead()
    assert "Nobody made a prediction" in words(follower.look()["banner"])
    said = words(follower.news["strip"])
    assert (TOO_LATE in said, "You predicted" in said) == (True, False)


def test_a_prediction_that_counted_is_not_called_late_when_it_is_sent_again(room):
    presenter, follower, question, _ = room
    follower.tell(follower.message(predicts=[question, "40%"]))  # The reply is lost.
    presenter.turn()
    said = follower.predict("40%", question)
    assert ("You predicted 0.4" in said, TOO_LATE in said) == (True, False)
