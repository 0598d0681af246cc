"""Sketch, then see: what counts as close, and how a lesson asks for it."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irt_explorer.pages.lessons import format
from irt_explorer.pages.lessons.format import Lesson, Question, Step
from irt_explorer.pages.lessons.player import Playing
from irt_explorer.pages.lessons.questions import NO_SKETCH, Staged
from irt_explorer.shell.drawing import plots_of, shown_frame
from irtcore import InputError
from tests.bad_input.values import SKETCHES
from tests.showing import assert_sound, show, texts


def sketch_of(curve):
    """Of a function from θ to a share of the plot's height."""
    return "".join(f"{round(99 * curve(k / 3 - 4)):02}" for k in range(25))


def ogive(a=1, b=0, c=0, d=1):
    return lambda theta: c + (d - c) / (1 + math.exp(-a * (theta - b)))


def asking(query, panel="boundaries", curve="Boundary 1", change=""):
    return Step(f"/item?{query}", question=Question("", change=change, sketch=panel, curve=curve))


FOUR_PL = format.shipped()["rasch-to-4pl"].steps[5]
CLOSE = sketch_of(ogive(2, 0, 0.2, 0.9))


@pytest.mark.parametrize(
    ("sketch", "said"),
    [
        (CLOSE, "Right."),
        (sketch_of(ogive(2.5, 0.2, 0.15, 0.95)), "Right."),
        ("--" * 3 + CLOSE[6:-6] + "--" * 3, "Right."),
        (sketch_of(ogive(2, 0, 0, 0.9)), "It is too low on the left."),
        (sketch_of(ogive(2, 0, 0.2, 1)), "It is too high on the right."),
        (sketch_of(ogive(2, 0, 0.2, 0.7)), "It is too low on the right."),
        (sketch_of(ogive(2, -1, 0.2, 0.9)), "It is too high in the middle."),
        ("--" * 7 + CLOSE[14:], NO_SKETCH),
        (CLOSE + "00", NO_SKETCH),
    ],
)
def test_a_sketch_needs_the_floor_the_ceiling_and_the_place(sketch, said):
    is_right, feedback = Staged(FOUR_PL).feedback(sketch)
    assert (feedback.startswith(said), is_right) == (True, said == "Right.")
    assert Staged(FOUR_PL).fault_in(sketch) == NO_SKETCH * (said == NO_SKETCH)


def test_a_peak_is_sketched_on_an_axis_that_keeps_its_numbers_and_cannot_be_missed():
    step = asking("model=2pl&a=3&b=0", "information", "Information")
    staged, chance = Staged(step), ogive(3)
    scene = Playing(Lesson(steps=(step,)), "own").scene_at(staged.before, 1)
    plot = plots_of(shown_frame(scene))["information"]
    assert (plot.is_blank, plot.y.ticks[-1]) == (True, staged.sheet.top)
    assert staged.is_right(sketch_of(lambda x: 9 * chance(x) * (1 - chance(x)) / staged.sheet.top))
    assert staged.said(sketch_of(lambda _: 0)) == "A sketch that is too low in the middle"


def test_after_a_change_the_old_curve_is_shown_and_the_new_one_is_asked_for():
    staged = Staged(asking("model=3pl&a=1&b=0&c=0", change="c=0.25"))
    assert "boundaries" not in staged.hidden
    assert [staged.is_right(sketch_of(ogive(c=c))) for c in (0, 0.25)] == [False, True]


@pytest.mark.parametrize("step", [asking("b=0", "nowhere"), asking("model=rasch", curve="Boundary 2")])
def test_a_curve_that_the_scene_lacks_is_named(step):
    with pytest.raises(InputError, match="which the scene does not have"):
        Staged(step).check()
    shown = show(f"{step.scene}&lesson=own", fragment=format.pack(Lesson(steps=(step,))))
    assert "This step has a fault" in " ".join(texts(shown["banner"]))


@pytest.mark.parametrize("more", [{"sketch": "boundaries"}, {"sketch": "a", "curve": "b", "fact": "p1"}])
def test_a_half_written_sketch_question_is_refused(more):
    steps = [{"scene": "/", "question": {"prompt": ""} | more}]
    with pytest.raises(InputError, match="“curve”"):
        format.load({"format": format.FORMAT, "version": 3, "steps": steps})


def test_an_author_chooses_a_sketch_and_goes_back_to_a_number():
    documents = show("/item?model=rasch", action=["add-step", ""])["documents"]
    (step_id,) = json.loads(documents["lesson"])["ids"]

    def after(*action):
        documents.update(show("/lessons", action=action, documents=documents)["documents"])
        draft = json.loads(documents["lesson"])
        return draft["version"], draft["steps"][0]["question"]

    after("ask", step_id)
    sketch = {"prompt": "", "sketch": "boundaries", "curve": "Boundary 1"}
    assert after("question", step_id, "fact", "boundaries:Boundary 1") == (3, sketch)
    assert after("question", step_id, "fact", "p1") == (2, {"prompt": "", "fact": "p1"})


@given(SKETCHES, st.sampled_from([0, 1]))
def test_any_text_as_a_sketch(text, revealed):
    address = f"{FOUR_PL.scene}&lesson=rasch-to-4pl&step=6&revealed={revealed}"
    assert_sound(show(address, changes={"answer": text})["banner"])
    assert "ketch" in Staged(FOUR_PL).said(text)
