"""Lesson files, and the claims of the shipped lessons that no question checks."""

import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irt_explorer.pages.lessons import format
from irt_explorer.pages.lessons.format import Question, Step
from irt_explorer.pages.lessons.player import Playing
from irt_explorer.pages.lessons.questions import Staged
from irt_explorer.shell.drawing import plots_of, shown_frame
from irtcore import InputError
from tests.sampling import usually
from tests.showing import show

LESSONS = format.shipped()


def step(name, number):
    return LESSONS[name].steps[number - 1]


def fact(name, number, key, after=False):
    staged = Staged(step(name, number))
    return (staged.facts_after if after else staged.facts_before)[key].value


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_shipped_lesson_is_sound_and_survives_both_forms(lesson):
    for each in lesson.steps:
        Staged(each).check()
    assert format.read(format.write(lesson)) == format.unpack(format.pack(lesson)) == lesson


@pytest.mark.parametrize(
    ("name", "number", "said"),
    [
        ("tour", 3, "77 of 100"),
        ("rasch-against-samejima", 1, "45 of 66"),
        (
            "logits-and-thresholds",
            2,
            "parallel straight lines. Divided the other way, the same item's boundaries bend",
        ),
        ("steps-and-disorder", 1, "most likely answer is 1"),
        ("steps-and-disorder", 3, "category 1 is never the most likely"),
        ("specific-objectivity", 5, "Guessing bends a line"),
        ("specific-objectivity", 6, "With their own steps items 1 and 2 change order"),
        ("is-the-sum-fair", 2, "more marks always point to a higher level"),
        ("is-the-sum-fair", 5, "yet B's answers point to the higher level"),
        ("is-the-sum-fair", 7, "total of 3 are not higher throughout than those with 2"),
    ],
)
def test_the_scene_says_what_its_caption_claims(name, number, said):
    assert said in show(step(name, number).scene)["text"]


def test_claims_about_numbers_hold():
    assert fact("boundaries-and-categories", 5, "p1") == pytest.approx(
        fact("boundaries-and-categories", 5, "p2")
    )
    moved = [
        fact("boundaries-and-categories", 3, key, after=True) - fact("boundaries-and-categories", 3, key)
        for key in ("p1", "p2")
    ]
    assert moved[0] == pytest.approx(-moved[1])
    assert fact("rasch-against-samejima", 4, "right-share", after=True) == pytest.approx(
        fact("rasch-against-samejima", 4, "left-share")
    )
    assert (
        fact("rasch-against-samejima", 6, "left-p1", after=True)
        > fact("rasch-against-samejima", 6, "left-p1") + 0.08
    )
    assert fact("logits-and-thresholds", 4, "left-moves", after=True) == "They move"
    assert fact("steps-and-disorder", 4, "gap") < 0.05
    assert fact("information-and-targeting", 5, "information") == pytest.approx(4, abs=0.1)
    before, after = (fact("information-and-targeting", 7, "information", after=x) for x in (False, True))
    assert after > 2 * before
    assert fact("estimating-theta", 6, "ml-a") == pytest.approx(math.log(4))
    assert fact("estimating-theta", 6, "ml-a", after=True) == pytest.approx(math.log(4))
    assert fact("estimating-theta", 7, "eap-a") < fact("estimating-theta", 7, "wle-a") / 2
    assert [fact("impact-or-bias", n, "gap") for n in (1, 2, 3, 4)] == [-0.2, -0.2, 0, 0]
    assert [fact("impact-or-bias", 4, "favoured", after=x) for x in (False, True)] == ["Neither", "A"]
    assert fact("impact-or-bias", 5, "rasch-changed", after=True) == "4"
    assert fact("adaptive-testing", 2, "estimate", after=True) < fact("adaptive-testing", 2, "estimate")
    assert fact("adaptive-testing", 4, "count", after=True) == 25
    assert 0.44 < fact("adaptive-testing", 4, "error", after=True) < 0.46
    assert (
        0 < fact("adaptive-testing", 5, "fixed-error") - fact("adaptive-testing", 5, "adaptive-error") < 0.05
    )


def file_with(**changes):
    return json.dumps({"format": "irt-explorer-lesson", "version": 1, "steps": []} | changes).encode()


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b'{"format":\n oops}', "line 2"),
        (b"[1]", "not a lesson file"),
        (b"[" * 100_000, "not a lesson file"),
        (file_with(version=4), "version “4”"),
        (
            file_with(steps=[{"scene": "/", "panels": "left-categories"}]),
            "“panels” should be a list of names",
        ),
        (file_with(steps=[{"scene": "/", "sliders": ["a,b"]}]), "“sliders” should be a list of names"),
        (file_with(steps=[{"scene": "/"}, {"caption": "x"}]), "Step 2 has no “scene”"),
        (file_with(steps=[{"scene": "https://example.org/"}]), "Step 1 is on the page"),
        (file_with(steps=[{"scene": "/", "captoin": ""}]), "unknown field “captoin”"),
        (
            file_with(steps=[{"scene": "/", "question": {"prompt": 1, "fact": "x"}}]),
            "“prompt” should be a text",
        ),
        (file_with(steps=[{"scene": "/"}] * 61), "at most 60"),
    ],
    ids=range(11),
)
def test_a_broken_file_names_its_fault(content, fault):
    with pytest.raises(InputError, match=fault):
        format.read(content)


def staged(scene, fact, change=""):
    return Staged(format.Step(scene, question=format.Question("?", fact, change)))


@pytest.mark.parametrize(
    ("guess", "said"),
    [
        ("0.02", "Right."),
        ("2%", "Right."),
        ("0.07", "Too high."),
        ("0.01", "Too low."),
        ("-0.02", "It cannot be below 0."),
        ("50", "It cannot be above 1. For 50 in 100, type 50% or 0.5."),
    ],
)
def test_a_small_chance_must_be_guessed_closely(guess, said):
    assert staged("/item?model=rasch&theta=-3.89182", "p1").feedback(guess)[1].startswith(said)  # logit 0.02


@given(st.floats(-3, 3), st.sampled_from([0, 1e-9, 1e-5, 1e-3, 0.02, 0.3, 2]), st.sampled_from([-1, 1]))
def test_what_is_revealed_agrees_with_what_is_marked_right(theta, size, sign):
    question = staged(f"/item?model=rasch&theta={theta}&b=0", "p1", f"b={sign * size}")
    old, new = (float(x) for x in re.findall(r"\d\.\d+", question.answer_in_words()))
    assert question.feedback("It rises" if new > old else "It falls" if new < old else "It stays the same")[0]
    is_visible = abs(1 / (1 + math.exp(sign * size - theta)) - 1 / (1 + math.exp(-theta))) >= 0.01
    assert question.feedback("It stays the same")[0] != is_visible


def test_any_of_three_equally_likely_answers_is_right():
    assert [staged("/item?model=pcm&steps=0,0", "likeliest").feedback(k)[0] for k in "012"] == [True] * 3


@pytest.mark.parametrize("name", LESSONS)
def test_no_axis_changes_between_a_prediction_and_its_answer(name):
    playing, start = Playing(LESSONS[name], name), Staged(step(name, 1)).before
    for number in range(1, len(LESSONS[name].steps) + 1):
        before, after = (
            plots_of(shown_frame(playing.scene_at(start, number, revealed=on))) for on in (False, True)
        )
        assert before.keys() == after.keys()
        for key, plot in before.items():
            assert plot.y[:3] == (after[key].blank() if plot.is_blank else after[key]).y[:3]


@pytest.mark.parametrize(
    ("scene", "name", "change", "prompt"),
    [
        ("/item", "p0", "", "Predict the chance of scoring 0."),
        ("/item", "p1", "b=-1", "Suppose that b becomes −1. Predict the chance of scoring 1."),
        ("/", "left-q2", "", "Predict the height of boundary curve 2 at θ under Rasch."),
        ("/?view=cross", "left-andrich", "", "Predict Andrich threshold 2 under Rasch."),
        ("/invariance", "at-b1", "", "Predict the chance of a right answer on item 1 at θ = b."),
        ("/invariance?view=groups", "gap", "", "Predict B's share right minus A's."),
        ("/sum-scores", "verdict", "", "Predict whether the rule “more marks, higher level” holds."),
        ("/data", "item-rest", "", "Predict the item-rest correlation."),
    ],
)
def test_a_question_without_words_is_put_in_a_plain_sentence(scene, name, change, prompt):
    assert Staged(Step(scene, question=Question("", name, change))).prompt == prompt


@pytest.mark.parametrize("name", usually(LESSONS, "rasch-against-samejima"))
def test_a_link_that_only_names_a_step_leads_to_it_at_once(name):
    for number, each in enumerate(LESSONS[name].steps, 1):
        typed = show(address := f"/?lesson={name}&step={number}&present=1", followed=True)
        shown = show((typed["goTo"] or address).removeprefix("."), followed=True)
        assert (shown["path"], shown["goTo"]) == (each.scene.partition("?")[0], "")
        assert (shown["placeInLesson"], "present=1" in shown["query"]) == (f"{number}.0", True)
        assert "Restore it" not in json.dumps(shown["banner"])


def test_a_link_may_reveal_a_step_that_has_no_question():
    assert show("/bank?view=adaptive&lesson=adaptive-testing&step=1&revealed=1")["notice"] == ""


@pytest.mark.parametrize("query", ["lesson=rasch-to-4pl&step=3&b=2", "lesson=unknown&step=3", "step=3"])
def test_a_link_with_its_own_scene_or_without_a_lesson_stays(query):
    assert show(f"/item?{query}", followed=True)["goTo"] == ""


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("1/2", "Right."),
        ("50 %", "Right."),
        ("50", "type 50% or 0.5"),
        ("1/3", "Too low"),
        ("1/0", "Type a number"),
    ],
)
def test_a_share_is_taken_as_people_type_it(typed, said):
    assert said in Staged(step("impact-or-bias", 3)).feedback(typed)[1]
