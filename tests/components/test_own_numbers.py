"""Each student's numbers leave every question sensible, and every caption true."""

import math
import re
from dataclasses import replace
from functools import cache
from urllib.parse import parse_qsl

import pytest

from irt_explorer.pages.lessons.format import Lesson, Question, Step, shipped
from irt_explorer.pages.lessons.own_numbers import varied_questions, with_own_numbers
from irt_explorer.pages.lessons.questions import STAYS, TRENDS, Staged
from irt_explorer.pages.lessons.variations import VARIATIONS
from tests.sampling import usually
from tests.showing import show
from tests.students import step_with

SEEDS = range(1, 61)
NUMERAL = r"(?<![\w.])\d+(?:\.\d+)?"


@cache
def versions(name, number):
    steps = (with_own_numbers(shipped()[name], seed).steps[number - 1] for seed in SEEDS)
    return [Staged(step) for step in dict.fromkeys(steps)]


def words_of(step):
    asked = step.question
    return " ".join([step.caption, *([asked.prompt, asked.hint, asked.explanation] if asked else [])])


def settings_of(step):
    return f"{step.scene}&{step.question.change if step.question else ''}"


@pytest.mark.parametrize("name", VARIATIONS)
def test_every_piece_to_swap_is_in_the_lesson(name):
    for variation in VARIATIONS[name]:
        steps = [x for x in shipped()[name].steps if variation.found_by in f"{x.scene} {x.caption}"]
        whole = " ".join(settings_of(step) + words_of(step) for step in steps)
        assert [piece for piece in variation.swaps if piece not in whole] == []


@pytest.mark.parametrize("name", usually(shipped(), "rasch-to-4pl", "tour", "steps-and-disorder"))
def test_every_version_is_sound_and_has_the_same_right_option(name):
    assert varied_questions(shipped()[name]) or name == "reading-distractors"
    for number, step in enumerate(shipped()[name].steps, 1):
        plain = Staged(step)
        for own in versions(name, number):
            own.check()
            assert "<" not in settings_of(own.step) + words_of(own.step)
            for scene, as_set in [(own.before, plain.before), (own.after, plain.after)]:
                for key, (_, _, value, track) in scene.sliders.items():
                    assert track.low <= value <= track.high or value == as_set.sliders[key].value
            if step.question and plain.is_ready and plain.options:
                assert own.solution.value == plain.solution.value
                assert own.options != TRENDS or own.is_right(STAYS) == plain.is_right(STAYS)


@pytest.mark.parametrize("name", VARIATIONS)
def test_no_caption_quotes_a_number_that_has_left_its_scene(name):
    """The exceptions name a mark, an item or a constant, and only happen to equal a setting."""
    harmless = {"0", "1", "2", "3", "10", "100"}
    for number, step in enumerate(shipped()[name].steps, 1):
        for own in versions(name, number):
            gone = set(re.findall(NUMERAL, settings_of(step))) - set(
                re.findall(NUMERAL, settings_of(own.step))
            )
            assert gone & set(re.findall(NUMERAL, words_of(own.step))) <= harmless
            for symbol, value in re.findall(r"\b([θabcd]) = (−?\d+(?:\.\d+)?)", own.step.caption):
                assert own.before[symbol.replace("θ", "theta")] == float(value.replace("−", "-"))
            if told := own.question and re.search(r" to (−?\d+(?:\.\d+)?),", own.question.prompt):
                assert told[1].replace("−", "-") in dict(parse_qsl(own.change)).values()


def before(staged, name):
    return staged.facts_before[name].value


def after(staged, name):
    return staged.facts_after[name].value


def close(x, y):
    return x == pytest.approx(y, abs=0.006)


def says(words):
    return lambda x: words in show(x.step.scene)["text"]


def has_its_floor(x):
    options = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}[x.step.caption.split()[1]]
    return close(x.before["c"], 1 / options) and close(x.solution.value, (1 + 1 / options) / 2)


def has_the_square(x):
    a, times = map(
        float, re.search(r"of (\S+) in place of 1 gives (\S+) times", x.question.explanation).groups()
    )
    return a == x.before["a"] and close(times, a * a) and close(x.solution.value, a * a / 4)


CLAIMS = [
    ("tour", "Draw a line", lambda x: before(x, "left-above") > 1 < before(x, "left-left-out")),
    ("rasch-to-4pl", "same place", lambda x: close(x.solution.value, 0.5)),
    ("rasch-to-4pl", "(2PL) adds", lambda x: x.before["theta"] < x.before["b"]),
    ("rasch-to-4pl", "four options", has_its_floor),
    ("rasch-to-4pl", "four options", lambda x: not x.is_right(0.5)),
    ("rasch-to-4pl", "no guessing", lambda x: after(x, "information") < 0.55 * before(x, "information")),
    (
        "boundaries-and-categories",
        "graded item",
        lambda x: close(before(x, "q1") - before(x, "q2"), x.solution.value),
    ),
    ("rasch-against-samejima", "two lowest", lambda x: before(x, "left-counted") > 5),
    (
        "rasch-against-samejima",
        "Turn it round",
        lambda x: before(x, "left-share") > before(x, "right-share") + 0.05,
    ),
    (
        "rasch-against-samejima",
        "top answer harder",
        lambda x: after(x, "left-p1") > before(x, "left-p1") + 0.03,
    ),
    ("steps-and-disorder", "Three marks", says("most likely answer is 1")),
    ("steps-and-disorder", "have swapped", says("category 1 is never the most likely")),
    ("steps-and-disorder", "have swapped", lambda x: close(before(x, "left-p0"), before(x, "left-p2"))),
    ("steps-and-disorder", "out of order", lambda x: before(x, "gap") < 0.05),
    ("steps-and-disorder", "Centring", lambda x: f"up to {sum(x.before['steps']):g}." in x.step.caption),
    ("steps-and-disorder", "Centring", lambda x: sum(x.after["steps"]) == 0),
    ("specific-objectivity", "much harder", lambda x: x.after["b"][0] > x.before["b"][0] + 2),
    ("specific-objectivity", "other way round", lambda x: x.after["theta"][1] > x.before["theta"][1] + 0.5),
    ("specific-objectivity", "of its own", lambda x: -1 < before(x, "crossing") < x.before["theta"][1] - 0.3),
    ("is-the-sum-fair", "technical name", lambda x: before(x, "verdict") == "fails"),
    ("information-and-targeting", "steeper item", has_the_square),
    (
        "information-and-targeting",
        "same steep",
        lambda x: after(x, "p1") > 0.98 and after(x, "information") < 0.08,
    ),
    ("information-and-targeting", "typically", lambda x: abs(math.sqrt(before(x, "information")) - 2) < 0.15),
    ("estimating-theta", "three right too", lambda x: close(before(x, "ml-a"), x.solution.value)),
    ("estimating-theta", "four right", lambda x: 0 < before(x, "eap-a") < before(x, "ml-a")),
    ("estimating-theta", "four right", lambda x: before(x, "ml-b") < before(x, "eap-b") < 0),
    ("estimating-theta", "too extreme", lambda x: before(x, "eap-a") < 0.6 * before(x, "wle-a")),
    ("estimating-theta", "too extreme", lambda x: before(x, "eap-b") > 0.6 * before(x, "wle-b")),
    ("impact-or-bias", "is higher by", lambda x: close(x.solution.value, 0.5) and close(before(x, "gap"), 0)),
    ("adaptive-testing", "has ten items", lambda x: x.solution.value == 1),
    ("planning-a-test", "seven answers", lambda x: x.solution.value < 0.04 + four_answers(x)),
    ("planning-a-test", "four times", lambda x: 0.45 < x.solution.value / a_quarter_of_the_pilot(x) < 0.55),
]


def four_answers(x):
    return before(
        Staged(replace(x.step, scene=x.step.scene.replace("categories=7", "categories=4"))), "reliability"
    )


def a_quarter_of_the_pilot(x):
    scene = re.sub(r"persons=\d+", f"persons={x.before['persons'] / 4:g}", x.step.scene)
    return before(Staged(replace(x.step, scene=scene)), "margin")


@pytest.mark.parametrize(("name", "words", "holds"), CLAIMS, ids=[f"{x[0]}: {x[1]}" for x in CLAIMS])
def test_what_a_step_claims_holds_for_every_student(name, words, holds):
    own = versions(name, step_with(name, words))
    assert len(own) > 3
    assert [x.step.scene for x in own if not holds(x)] == []


def test_a_seed_gives_the_numbers_that_saved_files_were_answered_with():
    step = with_own_numbers(shipped()["rasch-to-4pl"], 123).steps[step_with("rasch-to-4pl", "same place") - 1]
    assert step.caption.endswith("θ = b = 1.8.")


def own_versions(scene, question, caption="", sliders=()):
    lesson = Lesson("Mine", steps=(Step(scene, caption, question, sliders=sliders),))
    return [Staged(with_own_numbers(lesson, seed).steps[0]) for seed in range(1, 25)]


def test_an_instructors_own_question_varies_in_theta():
    own = own_versions("/item?model=rasch&theta=1&b=0", Question("", "p1"))
    assert len({x.before["theta"] for x in own}) > 10
    assert all(close(x.solution.value, 1 / (1 + math.exp(-x.before["theta"]))) for x in own)


def test_a_number_that_she_quotes_stays_and_another_slider_moves():
    own = own_versions("/item?model=rasch&theta=1&b=-0.5", Question("And at θ = 1?", "p1"))
    assert {x.before["theta"] for x in own} == {1}
    assert len({x.before["b"] for x in own}) > 5 and all(x.before["b"] < 0 for x in own)


@pytest.mark.parametrize(
    ("scene", "question", "sliders"),
    [
        ("/item?model=rasch&theta=1&b=0", Question("", "p1", explanation="It is 73%."), ()),
        ("/item?model=rasch&theta=0.6&b=0.6", Question("And if θ is at b?", "p1"), ()),
        ("/item?model=rasch&theta=0.6&b=0.6", Question("", "p1", explanation="One half."), ()),
        ("/item?model=rasch&theta=1&b=0", Question("At θ = 1?", "p1"), ("theta",)),
    ],
)
def test_a_step_stays_if_any_move_would_belie_its_words_or_go_unseen(scene, question, sliders):
    assert {x.step.scene for x in own_versions(scene, question, sliders=sliders)} == {scene}


def test_her_trend_keeps_its_direction():
    own = own_versions("/item?model=2pl&theta=-0.3&b=0&a=1", Question("", "p1", "a=3"))
    assert {x.solution.value for x in own} == {"It falls"} and len({x.step for x in own}) > 5
