"""The plots of one item."""

from collections.abc import Sequence
from functools import cache
from typing import TypedDict, Unpack

import numpy as np

from irtcore import DICHOTOMIZATIONS, Item
from irtcore.arrays import Array
from irtcore.items.curves import BaseItem

from ...live.nodes import LiveText, Node, each, el
from ...plots.axes import PROBABILITY, Axis, centred, from_zero, information_axis
from ...plots.plot import Plot
from ...widgets.words import significant
from .shown_item import ShownItem

KINDS = {kind: kind.title() for kind in DICHOTOMIZATIONS}
COUNTED = {
    "adjacent": "of two neighbours",
    "cumulative": "of everyone",
    "sequential": "of those who get there",
}
"""Whom each kind of boundary gives a share of."""
CATEGORIES_TITLE = "Chance of each answer (ICRFs)"
NO_CURVE = "There is no such curve while the boundaries are out of order."


class Layout(TypedDict, total=False):
    x_ticks: bool
    classes: str


def boundaries_title(kind: str) -> str:
    return f"Boundaries (CBRFs): {COUNTED.get(kind, DICHOTOMIZATIONS[kind].question)}"


def logit_axis(*spots: Array) -> Axis:
    """A window on lines that have no end: −6 to 6, or as much more as the live spots on them need."""
    half = from_zero(*map(np.abs, spots), at_least=6, headroom=1)
    return centred(half.high)._replace(growth=half.growth)


def on_axis(reading: ShownItem[BaseItem], values: Array) -> Array:
    """Values at θ, in the rows where a plot has a dot for them."""
    return np.where(np.abs(reading.theta) <= reading.axis.high, reading.masked(values), np.nan)


def new_plot(
    name: str,
    title: str,
    reading: ShownItem[BaseItem],
    y: Axis = PROBABILITY,
    value: LiveText = "",
    **layout: Unpack[Layout],
) -> Plot:
    plot = Plot(name, title, reading.axis, y, value=value, **layout)
    plot.cursor(reading.theta)
    return plot


def draw_boundaries(
    plot: Plot, x: Array, curves: Array, chosen: int | None = None, names: Sequence[int] = ()
) -> None:
    """Draw boundary curves (rows, points, m). If one is chosen, the others step back."""
    numbered = zip(names or range(1, curves.shape[-1] + 1), np.moveaxis(curves, -1, 0), strict=True)
    for k, curve in sorted(numbered, key=lambda pair: pair[0] == chosen):
        leads = chosen in (None, k)
        plot.curve(f"Boundary {k}", x, curve, "ink" if leads else "faint", "main" if leads else "thin")


def draw_asymptotes(plot: Plot, item: Item, names: Sequence[str], *, always: bool = False) -> None:
    """Draw c and d as level lines, each labelled at the end where the curves are not."""
    for name, default, x, shift in [("c", 0, plot.x.high, -0.7), ("d", 1, plot.x.low, 0.7)]:
        if name in names:
            level = np.where(always | (getattr(item, name) != default), getattr(item, name), np.nan)
            plot.level(level, "accent")
            plot.text(x, level, name, dx=shift, dy=shift)


def shade_crossings(plot: Plot, reading: ShownItem[BaseItem], curves: Array) -> None:
    if reading.impossible.any():
        for k in range(1, curves.shape[-1]):
            upper = np.where(reading.crossing == k, curves[..., k], np.nan)
            plot.area(
                reading.grid, np.where(reading.crossing == k, curves[..., k - 1], np.nan), upper, "alarm"
            )


def explain_crossing(plot: Plot, reading: ShownItem[BaseItem], way_out: Node) -> None:
    @cache
    def reason(k: int) -> str:
        lower, higher = reading.scores[k], reading.scores[min(k + 1, len(reading.scores) - 1)]
        return (
            f"Whoever answers {higher} or higher also answers {lower} or higher, so boundary {k + 1} cannot"
            f" lie above boundary {k}. Answer {lower} would get a negative probability."
        )

    fault = np.where(
        reading.falls, "A negative slope needs steps that fall", "No graded item has these steps"
    )
    plot.cover(reading.impossible, el("b", fault), el("p", each(reason, reading.crossing)), way_out)


def draw_categories(
    plot: Plot,
    curves: Array,
    names: Sequence[str | int],
    colours: Sequence[str],
    x: Array | None = None,
    badges: Sequence[str] = (),
) -> None:
    """Draw category curves, which bear their `names` unless there are shorter `badges`."""
    x = plot.x.grid if x is None else x
    for k, (name, colour) in enumerate(zip(names, colours, strict=True)):
        plot.curve(f"P({name})", x, curves[..., k], colour)
    plot.label_curves(badges or names, x, curves, colours)


def draw_reading(
    plot: Plot, reading: ShownItem[BaseItem], names: Sequence[str | int], colours: Sequence[str]
) -> None:
    """The category curves, with a dot on each at θ."""
    for k, colour in enumerate(colours):
        plot.dot(reading.theta, reading.probabilities[..., k], colour)
    draw_categories(plot, reading.masked(reading.curves.categories), names, colours, reading.grid)


def category_plot(
    name: str, reading: ShownItem[BaseItem], colours: Sequence[str], way_out: Node, **layout: Unpack[Layout]
) -> Plot:
    plot = new_plot(name, CATEGORIES_TITLE, reading, **layout)
    draw_reading(plot, reading, reading.scores, colours)
    explain_crossing(plot, reading, way_out)
    return plot


def information_scale(*readings: ShownItem[BaseItem], at_least: float = 1.0) -> Axis:
    """An axis for the information and its dots at θ, which may stand between the points of a curve."""
    curves = (reading.masked(reading.curves.information) for reading in readings)
    dots = (on_axis(reading, reading.here.information) for reading in readings)
    return information_axis(*curves, *dots, at_least=at_least)


def summary_plot(
    name: str,
    title: str,
    reading: ShownItem[BaseItem],
    verb: str,
    y: Axis,
    curve_name: str = "",
    **layout: Unpack[Layout],
) -> Plot:
    """One curve of the whole item, such as its information, with its value at θ."""
    here = reading.masked(getattr(reading.here, verb))
    here = np.where(reading.flat & (verb == "information"), 0, here)  # A flat match has a trace of a slope.
    value = each(lambda x: "" if x != x else f" {significant(x)} at θ", here)
    plot = new_plot(name, title, reading, y, value, **layout)
    plot.curve(curve_name or title, reading.grid, reading.masked(getattr(reading.curves, verb)))
    plot.dot(reading.theta, here)
    plot.cover(reading.impossible, el("p", NO_CURVE))
    return plot
