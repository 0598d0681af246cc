"""Questions in a room: what followers can see before Reveal, and what is counted."""

import json

import pytest

from irt_explorer.pages.lessons import format
from irt_explorer.pages.lessons.format import Lesson, Question, Step
from irt_explorer.rooms import ledger
from irt_explorer.rooms.following import TOO_LATE
from tests.rooms.people import FIRST_QUESTION, Follower, Presenter, props_in, rows_of, words
from tests.showing import assert_sound, run_task


@pytest.fixture
def presenter(post):
    return Presenter(post).open(FIRST_QUESTION).turn()


def crowd(presenter, *predictions):
    followers = [Follower(presenter.post, presenter.code) for _ in predictions]
    for follower, text in zip(followers, predictions, strict=True):
        follower.predict(text)
    return followers


def own_lesson(*steps):
    return f"{steps[0].scene}&lesson=draft#{format.pack(Lesson('Mine', steps=steps))}"


def test_one_prediction_counts_for_each_browser_and_none_after_reveal(post, presenter):
    first, second = crowd(presenter, "0.9", "25%")
    question = first.question()
    Follower(post, presenter.code, first.browser).predict("0,50")
    assert "2 of 2 have answered" in words(presenter.lead()["strip"])
    presenter.turn()
    assert TOO_LATE in second.predict("0.5", question)
    presenter.turn(-1)
    assert TOO_LATE in Follower(post, presenter.code).predict("0.5", question)
    assert presenter.counts() == {"0.25": 1, "0.5": 1}


def test_a_question_that_was_revealed_before_anyone_answered_can_still_be_asked(post, presenter):
    crowd(presenter.turn().turn(-1), "0.4")
    assert presenter.counts() == {"0.4": 1}


def test_predictions_wait_while_she_looks_back_at_an_earlier_step(presenter):
    crowd(presenter, "0.4")
    crowd(presenter.turn(-1).turn(), "0.6")
    assert presenter.counts() == {"0.4": 1, "0.6": 1}


@pytest.mark.parametrize(
    ("typed", "why"), [("half", "Type a number"), ("1.2", "It cannot be above 1."), ("", "Type a number")]
)
def test_what_cannot_be_the_answer_is_not_counted(post, presenter, typed, why):
    assert why in Follower(post, presenter.code).predict(typed)
    assert presenter.counts() == {}


def test_nothing_that_a_follower_gets_tells_the_answer_before_reveal(post):
    asked = Question("How likely?", "p1", hint="A hint", explanation="Because of the floor")
    steps = Step("/item?model=3pl&theta=0&b=0&c=0.25", "First", asked), Step("/item?b=2", "It was 0.625")
    presenter = Presenter(post).open(own_lesson(*steps))
    crowd(presenter, "0.123")
    assert "0.625" in words(presenter.set(hide="0").shown["frame"])  # She peeks.
    follower = Follower(post, presenter.code)
    shown = follower.look()
    lesson = format.write(format.unpack(shown["fragment"])).decode()
    everything = json.dumps([follower.news, shown, lesson])
    assert "How likely?" in words(shown["banner"])
    assert [x for x in ("0.625", "0.123", "A hint", "Because", "revealed", "Peek") if x in everything] == []
    assert list(props_in(shown["frame"], "data-drag")) == []
    assert follower.predict("0.625") == follower.predict("0.9").replace("0.9", "0.625")
    presenter.turn()
    assert "0.625. Because of the floor" in words(follower.look()["banner"])


def test_numbers_are_drawn_on_the_plot(presenter):
    followers = crowd(presenter, "0.5", "0.53", "0.75", "0.1")
    presenter.turn()
    shown = followers[0].look()
    assert "4 predictions. The median is 0.515, and 2 came within 0.05" in words(shown["banner"])

    assert "The set of predictions runs from 0.10 to 0.75." in words(shown["frame"])
    assert "Answer" not in words(shown["banner"])
    # Once θ is elsewhere they are about nothing on the plot, and get a line of their own.
    presenter.set(theta="2")
    shown = followers[0].look()
    assert ("predictions" in words(shown["frame"]), "Answer" in words(shown["banner"])) == (False, True)


def test_options_are_counted_and_the_right_one_is_marked(presenter):
    follower, *_ = crowd(presenter.turn().turn(), "It rises", "It falls", "It falls")
    assert "not one of the options" in follower.predict("=1+1")
    presenter.turn()
    assert "1 said It rises 0 said It stays the same 2 said It falls ✓" in words(follower.look()["banner"])
    assert "You predicted “It rises”." in words(follower.news["strip"])


def test_a_tally_is_shown_with_no_other_question(presenter):
    (follower,) = crowd(presenter, "0.5")
    tally = presenter.turn().lead()["tally"]
    presenter.turn().turn()
    assert "prediction" not in words(
        follower.draw(follower.follow()["scene"]["place"], tally=tally)["banner"]
    )


def test_the_file_of_tallies_keeps_text_as_text_and_outlasts_the_room(post):
    presenter = Presenter(post).open(
        own_lesson(Step("/item?model=rasch&theta=0&b=0", "", Question("=A1", "p1")))
    )
    crowd(presenter, "0.5", ".5", "1")
    presenter.turn().lead(then="end")
    assert rows_of(presenter.tell({"do": "tallies", "kept": presenter.kept})["download"]) == [
        ["lesson", "step", "question", "answer", "prediction", "count", "vote"],
        ["Mine", "1", "'=A1", "0.5", "0.5", "2", "1"],
        ["Mine", "1", "'=A1", "0.5", "1", "1", "1"],
    ]


def test_a_long_session_loses_nothing_when_its_ledger_starts_afresh(post, presenter, monkeypatch):
    monkeypatch.setattr(ledger, "MOST_ENTRIES", 12)
    for k in range(20):
        crowd(presenter, f"0.{k % 2 + 1}")
        presenter.tell(presenter.message(view=None))
    assert presenter.counts() == {"0.1": 10, "0.2": 10}


@pytest.mark.parametrize("name", ["estimating-theta", "information-and-targeting", "reading-distractors"])
def test_a_whole_lesson_can_be_followed_and_answered(post, name):
    lesson, presenter = format.shipped()[name], Presenter(post)
    follower = Follower(post, presenter.code)
    first = lesson.steps[0].scene
    presenter.open(address := f"{first}{'&' if '?' in first else '?'}lesson={name}")
    if task := presenter.shown["task"]:
        follower.documents = presenter.documents = run_task(address, [], task)["documents"]
        presenter.open(address)
    tallies = 0
    while presenter.place["path"] != "/lessons":
        shown = follower.look()
        assert (shown["notice"], "instead" in props_in(shown["frame"], "id")) == ("", False)
        assert "moved" not in props_in(shown["banner"], "id")
        assert_sound(shown["banner"])
        if "data-question" in json.dumps(follower.news):
            assert "Until Reveal" not in presenter.strip()
            follower = Follower(post, presenter.code, documents=follower.documents)
            follower.predict(next(props_in(follower.follow()["strip"], "data-text"), "0.5"))
        else:
            hers = presenter.draw(presenter.place, tally=follower.news["scene"]["tally"])
            assert shown["frame"] == hers["frame"]
        tallies += "1 prediction" in words(shown["banner"])
        presenter.turn()
    assert tallies == sum(bool(step.question) for step in lesson.steps)
