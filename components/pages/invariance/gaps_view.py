"""Right-or-wrong items in probabilities and in logits, with the gaps that Rasch keeps constant."""

from functools import partial
from itertools import combinations

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.items.swaps import dichotomous_swaps
from irtcore.numerals import number

from ...live.nodes import each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import PROBABILITY, Axis, around_zero, from_zero
from ...plots.plot import Plot
from ...widgets.controls import choice
from ...widgets.tables import figure, note, sentence
from ...widgets.teaching import in_technical_terms, opening_question
from ...widgets.words import brief, listed, numbers
from ..item_lists import own_value
from ..item_parts.plots import logit_axis
from .persons import add_handles, at_places, beyond_the_plots, curves_of, plot_with_persons, side_by_side

_SAME = 1e-9
_SHOW_THE_ORDER = ("probabilities", "logits", "item-gap")


def _person_gaps(gaps: Array, colours: list[str]) -> Plot:
    sizes = np.abs(gaps)
    plot = Plot(
        "person-gaps",
        "The persons' gap, in logits",
        Axis(0.4, len(colours) + 0.6, tuple(range(1, len(colours) + 1)), "item"),
        from_zero(sizes[:, 0], at_least=6, headroom=1.15),
    )
    for i, colour in enumerate(colours):
        plot.bar(f"The gap on item {i + 1}", i + 1, sizes[..., i], colour)
    return plot


def _on_persons(gaps: list[float]) -> str:
    if max(gaps) - min(gaps) < _SAME:
        return f"The persons are {number(abs(gaps[0]))} logits apart on every item"
    if min(gaps) < -_SAME < _SAME < max(gaps):
        return "Which person does better depends on the item"
    return "The gap between the persons depends on the item"


def _say(
    first: int,
    second: int,
    reach: float,
    a: list[float],
    b: list[float],
    c: list[float],
    gaps: list[float],
    swaps: list[float],
) -> str:
    bent = [slope != 0 and floor > 0 for slope, floor in zip(a, c, strict=True)]
    if not any(bent) and len(set(a)) == 1:
        return (
            f"The lines are parallel. {_on_persons(gaps)},"
            " and two items are equally far apart for every person."
        )
    i, j = first - 1, second - 1
    if places := at_places(swaps, reach):
        pair = f"change order {places}: the easier one becomes the harder"
    elif a[i] == a[j] and (not (bent[i] or bent[j]) or (b[i], c[i]) == (b[j], c[j])):
        pair = "are equally far apart for every person"
    else:
        pair = "never change order, but their gap depends on the person"
    shape = "Guessing bends a line" if any(bent) else "The slopes differ"
    return f"{shape}. {_on_persons(gaps)}. Items {first} and {second} {pair}."


def _at_b(chances: list[float]) -> str:
    texts = list(map(brief, chances))
    if set(texts) == {"0.50"}:
        return ""
    return f"Guessing lifts an item's chance at θ = b above one half. Here these chances are {listed(texts)}."


def frame(scene: Scene, freed: str, colours: list[str]) -> Frame:
    count = len(colours)
    pairs = list(combinations(range(1, count + 1), 2))
    first, second = scene["pair"] if scene["pair"] in pairs else pairs[0]
    items = [Item().replace(**{name: own_value(scene, name, i) for name in freed}) for i in range(count)]
    theta = scene.live("theta")[:, 0]
    (grid, curves), persons = curves_of(scene, items), [item.at(theta) for item in items]
    logits, at_persons = (
        side_by_side([x.logits("adjacent")[..., 0] for x in at]) for at in (curves, persons)
    )
    gap, item_gaps = (x[..., first - 1] - x[..., second - 1] for x in (logits, at_persons))

    chances = plot_with_persons(scene, "probabilities", "Chance of a right answer", PROBABILITY)
    reach = chances.x.high
    dotted = np.where(np.abs(theta)[..., None] <= reach, at_persons, np.nan)
    lines = plot_with_persons(scene, "logits", "The same chances, in logits", logit_axis(dotted))
    gap_axis = around_zero(gap, dotted[..., first - 1] - dotted[..., second - 1], at_least=4)
    between = plot_with_persons(scene, "item-gap", f"Items {first} and {second}: gap in logits", gap_axis)
    for i, colour in enumerate(colours):
        for plot, curve, dots in [
            (chances, curves[i].expected, persons[i].expected),
            (lines, logits[..., i], at_persons[..., i]),
        ]:
            plot.curve(f"Item {i + 1}", grid, curve, colour)
            for p in (0, 1):
                plot.dot(theta[:, p], dots[:, p], colour)
    for i, (item, colour) in enumerate(zip(items, colours, strict=True), 1):
        chances.badge(item.b, item.middle, i, colour, drag=f"b{i}")
    lines.label_curves(range(1, count + 1), grid, logits, colours, np.linspace(-3.4, -1.9, count))
    for plot in (chances, lines):
        add_handles(scene, plot)

    between.curve("Gap", grid, gap)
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
    swaps = dichotomous_swaps(items[first - 1], items[second - 1])
    for place, height, name in zip(
        np.moveaxis(swaps, -1, 0), (0.1, 0.9), ("The swap", "The second swap"), strict=True
    ):
        for plot in (chances, lines, between):
            plot.upright(place, "alarm")
        between.badge(place, gap_axis.at(height), "swap", "alarm", name=name)

    gaps = (at_persons[:, 1] - at_persons[:, 0])[:, None]
    a, b, c, middles = (
        side_by_side([np.atleast_2d(getattr(item, name)) for item in items])
        for name in ("a", "b", "c", "middle")
    )
    facts = {
        f"person-gap{i + 1}": Fact(
            f"The gap between the persons on item {i + 1}", abs(held(gaps[..., i])), told_by=["person-gaps"]
        )
        for i in range(count)
    }
    facts |= {
        f"at-b{i + 1}": Fact(
            f"P(right) on item {i + 1} at θ = b",
            held(middles[..., i]),
            bounds=(0, 1),
            told_by=["probabilities"],
        )
        for i in range(count)
    }
    for p in (0, 1):
        size = held(item_gaps[:, p])
        facts[f"item-gap{p + 1}"] = Fact(
            f"The gap between items {first} and {second} for person {p + 1}",
            size,
            told_by=["item-gap", "gap-at-*"],
        )
        easier = "Neither" if abs(size) < _SAME else f"Item {first if size > 0 else second}"
        facts[f"easier{p + 1}"] = Fact(
            f"The easier item for person {p + 1}",
            easier,
            [f"Item {first}", f"Item {second}", "Neither"],
            told_by=[*_SHOW_THE_ORDER, "gap-at-*"],
        )
    facts["crossing"] = Fact(
        f"Where items {first} and {second} change order", held(swaps), told_by=_SHOW_THE_ORDER
    )
    return Frame(
        [],
        [
            opening_question("Is one person equally far ahead of another, whichever item you ask?"),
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
                "div.pair",
                *(
                    figure(f"Gap, person {p}", numbers(item_gaps[:, p - 1]), id=f"gap-at-θ{p}-value")
                    for p in (1, 2)
                ),
            ),
            sentence(each(partial(_say, first, second, reach), a, b, c, gaps, swaps)),
            el("p", each(_at_b, middles)),
            beyond_the_plots(scene),
            note("Chances bunch up near 0 and 1. Logits stretch them out, so that gaps can be compared."),
            in_technical_terms(
                "Gaps that stay the same, whichever item or person is used, are what Rasch called"
                " specific objectivity.",
                "With slopes of their own the items follow the 2PL model, and with guessing too the 3PL.",
            ),
        ],
        facts,
    )
