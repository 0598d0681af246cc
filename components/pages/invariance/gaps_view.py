"""Right-or-wrong items in probabilities and in logits, with the gaps that Rasch keeps constant."""

from itertools import combinations

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.items.features import crossings
from irtcore.numerals import subscript

from ...live.nodes import each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import PROBABILITY, Axis, centred, from_zero, theta_axis
from ...plots.plot import Plot
from ...widgets.controls import choice
from ...widgets.tables import figure, note, sentence
from ...widgets.words import brief, listed, number, numbers
from .persons import plot_with_persons

_GRID = theta_axis().grid


def _person_gaps(gaps: Array, colours: list[str]) -> Plot:
    sizes = np.abs(gaps)
    plot = Plot(
        "person-gaps",
        "Gap between the persons on each item",
        Axis(0.4, len(colours) + 0.6, tuple(range(1, len(colours) + 1)), "item"),
        from_zero(sizes[:, 0], at_least=6, headroom=1.15),
    )
    for i, colour in enumerate(colours):
        plot.line(i + 1, 0, i + 1, sizes[..., i], colour, "thick")
        plot.text(i + 1, sizes[..., i], numbers(sizes[..., i]), dy=-0.75, name=f"The gap on item {i + 1}")
    return plot


def _say(
    first: int, second: int, a: list[float], c: list[float], gaps: list[float], crossed: list[float]
) -> str:
    places = listed(dict.fromkeys(number(x) for x in crossed if x == x))
    order = f"Items {first} and {second} " + (
        f"change order at θ = {places}." if places else "keep their order across the plot."
    )
    if any(c):
        return f"With c above 0 a line bends, so no gap is constant. {order}"
    if len(set(a)) > 1:
        return f"The slopes differ, so the gap between the persons depends on the item. {order}"
    return (
        f"The lines are parallel. The persons are {number(abs(gaps[0]))} logits apart on every item, and"
        " two items are equally far apart for every person."
    )


def frame(scene: Scene, freed: str, colours: list[str]) -> Frame:
    count = len(colours)
    pairs = list(combinations(range(1, count + 1), 2))
    first, second = scene["pair"] if scene["pair"] in pairs else pairs[0]
    items = Item(**{name: scene.live(name) for name in freed})  # type: ignore[arg-type]
    theta = np.moveaxis(scene.live("theta"), -1, 1)
    curves, persons = items.at(_GRID[:, None]), items.at(theta)
    logits, at_persons = curves.logits("adjacent")[..., 0], persons.logits("adjacent")[..., 0]

    chances = plot_with_persons(scene, "probabilities", "Probability of a right answer", PROBABILITY)
    lines = plot_with_persons(scene, "logits", "The same curves in logits", centred(6))
    item_gaps = at_persons[..., first - 1] - at_persons[..., second - 1]
    gap_axis = centred(4 if np.abs(item_gaps[0]).max() <= 4 else 12)
    between = plot_with_persons(
        scene, "item-gap", f"Gap between items {first} and {second}, in logits", gap_axis, handles=False
    )
    for i, colour in enumerate(colours):
        for plot, curve, dots in [(chances, curves.expected, persons.expected), (lines, logits, at_persons)]:
            plot.curve(f"Item {i + 1}", _GRID, curve[..., i], colour)
            for p in (0, 1):
                plot.dot(theta[:, p], dots[:, p, i], colour)
    middles = np.broadcast_to(items.middle, items.shape)
    for i, colour in enumerate(colours):
        chances.badge(items.b[..., i], middles[..., i], i + 1, colour, drag=f"b{i + 1}")
    lines.label_curves(range(1, count + 1), _GRID, logits, colours, np.linspace(-3.4, -1.9, count))

    between.curve("Gap", _GRID, logits[..., first - 1] - logits[..., second - 1])
    for p in (0, 1):
        lines.line(
            theta[:, p],
            at_persons[:, p, first - 1],
            theta[:, p],
            at_persons[:, p, second - 1],
            "ink",
            "thick",
        )
        between.dot(theta[:, p], item_gaps[:, p])
    crossed = crossings(_GRID, logits[..., first - 1], logits[..., second - 1])[:, None]
    for end in (0, 1):
        place = np.where(end and crossed[..., 0] == crossed[..., 1], np.nan, crossed[..., end])
        for plot in (chances, lines, between):
            plot.upright(place, "alarm")
        between.text(place, 0.8 * gap_axis.low, each(lambda x: f"swap at {number(x)}", place))

    gaps = (at_persons[:, 1] - at_persons[:, 0])[:, None]
    a, c = (np.broadcast_to(values, items.shape) for values in (items.a, items.c))
    at_b = each(
        lambda p: (
            f"At θ = b the chances are {listed(map(brief, p))}, not all 0.5." if set(p) != {0.5} else ""
        ),
        middles,
    )
    facts = {
        f"person-gap{i + 1}": Fact(f"The gap between the persons on item {i + 1}", abs(held(gaps[..., i])))
        for i in range(count)
    }
    facts |= {
        f"at-b{i + 1}": Fact(f"P(right) on item {i + 1} at θ = b", held(middles[..., i]))
        for i in range(count)
    }
    for p in (0, 1):
        gap = held(item_gaps[:, p])
        facts[f"item-gap{p + 1}"] = Fact(
            f"The gap between items {first} and {second} for person {p + 1}", gap
        )
        easier = "Neither" if abs(gap) < 1e-9 else f"Item {first if gap > 0 else second}"
        facts[f"easier{p + 1}"] = Fact(
            f"The easier item for person {p + 1}", easier, [f"Item {first}", f"Item {second}", "Neither"]
        )
    facts["crossing"] = Fact(f"Where items {first} and {second} change order", held(crossed))
    return Frame(
        [],
        [
            el("div.columns.tall", el("div.column", chances), el("div.column", lines)),
            el("div.columns", el("div.column", _person_gaps(gaps, colours)), el("div.column", between)),
        ],
        [
            choice(
                scene.replace(pair=(first, second)),
                "pair",
                {f"{i},{j}": f"Items {i} and {j}" for i, j in pairs},
            ),
            el(
                "div.pair", *(figure(f"Gap at θ{subscript(p + 1)}", numbers(item_gaps[:, p])) for p in (0, 1))
            ),
            sentence(each(lambda *row: _say(first, second, *row), a, c, gaps, crossed)),
            el("p", at_b),
            note(
                "Gaps that stay the same, whichever item or person is used, are what Rasch called"
                " specific objectivity."
            ),
        ],
        facts,
    )
