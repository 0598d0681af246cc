"""The planned test, which all the views share: its fields, its controls and its description."""

from collections.abc import Callable

import numpy as np

from irtcore.arrays import Array, Parameter
from irtcore.planning.plan import MOST_ITEMS, Plan

from ...live.fields import AnyField, Choice, Count, Number, Track, Values
from ...live.nodes import LiveText, Node, el
from ...live.scene import Scene
from ...plots.axes import Axis
from ...plots.plot import Plot
from ...widgets.controls import choose, heading, slider
from ...widgets.folds import more
from ...widgets.tables import note, sentence
from ...widgets.teaching import opening_question
from ...widgets.words import counted

CATEGORIES, OPTIONS = range(2, 12), range(2, 9)
SHORT = 40
"""Most rating scales have fewer items, so their slider ends here."""
RELIABILITY = Axis(0, 1, (0, 0.5, 1))


def _lengths(values: Values) -> Track:
    is_short = values["kind"] == "ratings" and values["categories"] > 2 and values["items"] <= SHORT
    return Track(1, SHORT if is_short else MOST_ITEMS, 1)


def _count(name: str, default: int, counts: range, symbol: str) -> Count:
    ends = counts[0], counts[-1]
    return Count(name, float(default), Track(*ends, 1), symbol=symbol, label="for each item", limits=ends)


FIELDS: tuple[AnyField, ...] = (
    Choice(
        "kind",
        "ratings",
        {"ratings": "Ratings or marks", "choice": "Multiple choice"},
        label="Kind of item",
        spelled_out=True,
    ),
    Number("b", 0.0, Track(-2, 2, 0.1), symbol="Difficulty", label="on average", limits=(-2, 2)),
    Number("a", 1.2, Track(0.5, 2.5, 0.1), symbol="Slope", label="of each item", limits=(0.3, 3)),
    Number("spread", 1.0, Track(0, 2, 0.1), symbol="Spread", label="of difficulty, ±", limits=(0, 3)),
    _count("categories", 5, CATEGORIES, "Answers"),
    _count("options", 4, OPTIONS, "Options"),
    Count("items", 10.0, _lengths, symbol="Items", label="in the test", limits=(1, MOST_ITEMS)),
)


def answers_field(scene: Scene) -> str:
    return "options" if scene["kind"] == "choice" else "categories"


def _plan(scene: Scene, number: Callable[[str], Parameter]) -> Plan:
    plan = Plan(number("items"), number("a"), number("b"), number("spread"))
    return plan.replace(**{answers_field(scene): int(scene[answers_field(scene)])})


def plan_of(scene: Scene) -> Plan:
    """The plan with a row for each row of a sweep, all with the same number of answers."""
    return _plan(scene, scene.live)


def held_plan(scene: Scene) -> Plan:
    return _plan(scene, scene.__getitem__)


def _answers_in_words(scene: Scene, count: float) -> str:
    return f"{count:g} {'options' if scene['kind'] == 'choice' else 'answers'}"


def description(scene: Scene) -> str:
    answers = _answers_in_words(scene, scene[answers_field(scene)])
    return f"{counted(int(scene['items']), 'item')} with {answers}"


def controls(scene: Scene, *own: Node, folded: tuple[Node, ...] = ()) -> list[Node]:
    """The test's controls, with a view's `own` at their head. Only one view has a slider for the answers."""
    name, is_about_answers = answers_field(scene), scene["view"] == "answers"
    counts = {k: _answers_in_words(scene, k) for k in (OPTIONS if name == "options" else CATEGORIES)}
    answers = None if is_about_answers else choose(scene, name, counts)
    return [
        *own,
        heading("Your test"),
        choose(scene, "kind"),
        answers,
        slider(scene, name) if is_about_answers else None,
        slider(scene, "items"),
        slider(scene, "b"),
        note("0 suits the average person, 1 a strong one and −1 a weak one."),
        slider(scene, "a"),
        note("How sharply an item tells persons apart: 0.7 is weak, 1.2 usual and 2 excellent."),
        more(slider(scene, "spread"), *folded),
    ]


def lead(question: str, answer: LiveText) -> list[Node]:
    return [opening_question(question), el("div.lead", sentence(answer))]


def mark_goal(plot: Plot, height: Array, reached_at: Array, *, is_above: bool = True) -> None:
    """A level line, and a guide down from where the curve meets it."""
    plot.level(height)
    plot.line(reached_at, 0, reached_at, height)
    plot.text(plot.x.high, height, "goal", dy=-0.75 if is_above else 0.75, anchor="end", light=True)


def at_count(values: Array, counts: range, chosen: Array) -> Array:
    """Each row's chosen value, from values with a column for each of the `counts`."""
    return np.where(np.array(counts) == chosen, values, 0).sum(axis=-1, keepdims=True)
