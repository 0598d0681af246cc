"""The same items and person on two scales: the parameters change, and no chance does."""

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.items.curves import standard_error
from irtcore.scoring.linking import Link

from ...live.fields import AnyField, Number, Track
from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, Axis, centred, information_axis
from ...plots.plot import Plot, column
from ...widgets.controls import heading, slider
from ...widgets.parts import part
from ...widgets.tables import figure, note, sentence, table
from ...widgets.teaching import in_technical_terms, opening_question
from ...widgets.words import exact, listed, numbers

_ITEMS = [Item(a=a, b=np.array([[b]])) for a, b in [(1.2, -1.0), (1.8, 0.2), (1.0, 1.5)]]
_COLOURS = palette.unordered(len(_ITEMS))
_GRID = np.linspace(-6, 6, 121)
FIELDS: tuple[AnyField, ...] = (
    Number("times", 1.5, Track(0.5, 2, 0.01), symbol="A", label="stretch", limits=(0.5, 2)),
    Number("plus", 1.0, Track(-2, 2, 0.05), symbol="B", label="shift", limits=(-2, 2)),
    Number("person", 0.5, Track(-2, 2, 0.05), symbol="θ", label="level on the old scale", limits=(-2, 2)),
)


def _information(items: list[Item], theta: Array) -> Array:
    return sum((item.information(theta) for item in items), np.zeros(1))


def _column(key: str, star: str, formula: Node, items: list[Item], theta: Array, y: Axis) -> Node:
    axis, title = centred(_GRID[-1], f"θ{star}"), f"The {key} scale"
    chances = Plot(f"{key}-curves", "Chance of a right answer", axis, PROBABILITY, classes="tall")
    information = Plot(f"{key}-information", "Precision of the test (information)", axis, y, classes="short")
    for plot in (chances, information):
        if star:
            plot.upright(theta, "ink", "thin")  # A cursor would stay when θ* is asked for.
        else:
            plot.cursor(theta, "person")
    information.curve("Information", _GRID, _information(items, _GRID))
    information.dot(theta, _information(items, theta))
    rows: list[list[Node]] = []
    for i, (item, colour) in enumerate(zip(items, _COLOURS, strict=True), 1):
        chances.curve(f"Item {i}", _GRID, item.expected(_GRID), colour)
        chances.dot(theta, item.expected(theta), colour)
        rows.append([f"Item {i}", numbers(item.a), numbers(item.b), el("b", numbers(item.expected(theta)))])
    for i, (item, colour, logit) in enumerate(zip(items, _COLOURS, (0, -0.9, 0.5), strict=True), 1):
        place = item.b + logit / item.a
        chances.badge(place, item.expected(place), i, colour)
    cells = table(["", f"a{star}", f"b{star}", "Chance"], rows, "tight")
    numbers_shown = el("div.beside-plots", part(f"{key}-table", f"{title}, Table of the items", cells))
    return column(title, el("div.side-title", el("h2", title), formula), chances, information, numbers_shown)


def _say(times: float, plus: float) -> str:
    if (times, plus) == (1, 0):
        return "With A = 1 and B = 0 the two scales are the same."
    done = [f"multiplied by {exact(times)}"] * (times != 1)
    done += [f"{'then ' * (times != 1)}{'raised' if plus > 0 else 'lowered'} by {exact(abs(plus))}"] * (
        plus != 0
    )
    slopes = "every slope a stays" if times == 1 else f"every slope a is divided by {exact(times)}"
    return (
        f"The person's level θ and every difficulty b are {listed(done)}, and {slopes}."
        " These changes cancel, so every chance stays as it was."
    )


def _formula(times: float, plus: float) -> str:
    return f"θ* = {exact(times)} θ {'−' if plus < 0 else '+'} {exact(abs(plus))}"


def frame(scene: Scene) -> Frame:
    link, theta = Link(scene.live("times"), scene.live("plus")), scene.live("person")
    items, moved = [link.item(item) for item in _ITEMS], link.theta(theta)
    y = information_axis(_information(_ITEMS, _GRID), _information(items, _GRID), at_least=2)
    errors = [standard_error(_information(*each_one)) for each_one in [(_ITEMS, theta), (items, moved)]]
    facts = {
        "theta": Fact(
            "The person's θ on the new scale",
            held(moved),
            told_by=["person", "new-curves", "new-information"],
        ),
        "error": Fact("The person's standard error on the new scale", held(errors[1]), told_by=["error"]),
        "information": Fact(
            "The information at the person, on the new scale",
            held(_information(items, moved)),
            told_by=["new-information"],
        ),
    }
    for i, item in enumerate(items, 1):
        facts |= {
            f"a{i}": Fact(f"Item {i}'s a on the new scale", held(item.a), told_by=["new-table"]),
            f"b{i}": Fact(
                f"Item {i}'s b on the new scale", held(item.b), told_by=["new-table", "new-curves"]
            ),
            f"p{i}": Fact(
                f"The person's chance on item {i} on the new scale",
                held(item.expected(moved)),
                bounds=(0, 1),
                told_by=["new-table", "new-curves"],
            ),
        }
    return Frame(
        [
            heading("The new scale, θ* = A θ + B"),
            slider(scene, "times"),
            slider(scene, "plus"),
            heading("One person"),
            slider(scene, "person"),
        ],
        [
            opening_question("Put the levels on a new scale, as from °C to °F. Does any chance change?"),
            el(
                "div.columns",
                _column("old", "", note("θ"), _ITEMS, theta, y),
                _column("new", "*", el("p.note", each(_formula, *link)), items, moved, y),
            ),
        ],
        [
            figure(
                "The person's level, old → new",
                each("{} → {}".format, numbers(theta), numbers(moved)),
                id="person",
            ),
            figure("Standard error", each("{} → {}".format, *map(numbers, errors)), id="error"),
            sentence(each(_say, *link)),
            note(
                "Answers cannot tell the two scales apart, so each analysis picks its own."
                " Before you compare numbers from two analyses, link their scales."
            ),
            in_technical_terms("The scale is indeterminate: a chance depends only on a(θ − b)."),
        ],
        facts,
    )
