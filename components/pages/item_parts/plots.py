"""The plots of one item."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from irtcore.arrays import Array

from ...live.nodes import Node, each, el
from ...plots.axes import PROBABILITY, Axis
from ...plots.plot import Plot
from ...widgets.words import significant
from .shown_item import ShownItem

QUESTIONS = {
    "adjacent": "P(k | k−1 or k)",
    "cumulative": "P(k or higher)",
    "sequential": "P(k or higher | reached k−1)",
}


def new_plot(name: str, title: str, reading: ShownItem, y: Axis = PROBABILITY, **options: Any) -> Plot:
    plot = Plot(name, title, reading.axis, y, **options)
    plot.cursor(reading.theta)
    return plot


def draw_boundaries(plot: Plot, curves: Array, chosen: int | None = None, names: Sequence[int] = ()) -> None:
    """Draw boundary curves (rows, points, m). If one is chosen, the others step back."""
    numbered = zip(names or range(1, curves.shape[-1] + 1), np.moveaxis(curves, -1, 0), strict=True)
    for k, curve in sorted(numbered, key=lambda pair: pair[0] == chosen):
        leads = chosen in (None, k)
        plot.curve(
            f"Boundary {k}", plot.x.grid, curve, "ink" if leads else "faint", "main" if leads else "thin"
        )


def draw_asymptotes(plot: Plot, item: Any, names: Sequence[str], *, always: bool = False) -> None:
    """Each is labelled at the end where the curves are not."""
    for name, default, x, shift in [("c", 0, plot.x.high, -0.7), ("d", 1, plot.x.low, 0.7)]:
        if name in names:
            level = np.where(always | (getattr(item, name) != default), getattr(item, name), np.nan)
            plot.level(level, "accent")
            plot.text(x, level, name, dx=shift, dy=shift)


def shade_crossings(plot: Plot, reading: ShownItem, curves: Array) -> None:
    if reading.impossible.any():
        for k in range(1, curves.shape[-1]):
            upper = np.where(reading.crossing == k, curves[..., k], np.nan)
            plot.area(
                plot.x.grid, np.where(reading.crossing == k, curves[..., k - 1], np.nan), upper, "alarm"
            )


def explain_crossing(plot: Plot, reading: ShownItem, way_out: Node) -> None:
    def reason(k: int) -> str:
        lower, higher = reading.scores[k], reading.scores[min(k + 1, len(reading.scores) - 1)]
        return (
            f"Whoever answers {higher} or higher also answers {lower} or higher, so boundary {k + 1} cannot"
            f" lie above boundary {k}. Answer {lower} would get a negative probability."
        )

    plot.cover(
        reading.impossible,
        el("b", "No graded item has these steps"),
        el("p", each(reason, reading.crossing)),
        way_out,
    )


def draw_categories(plot: Plot, curves: Array, names: Sequence[Any], colours: Sequence[str]) -> None:
    for k, (name, colour) in enumerate(zip(names, colours, strict=True)):
        plot.curve(f"P({name})", plot.x.grid, curves[..., k], colour)
    plot.label_curves(names, plot.x.grid, curves, colours)


def draw_reading(plot: Plot, reading: ShownItem, names: Sequence[Any], colours: Sequence[str]) -> None:
    """The category curves, with a dot on each at θ."""
    for k, colour in enumerate(colours):
        plot.dot(reading.theta, reading.probabilities[..., k], colour)
    draw_categories(plot, reading.masked(reading.curves.categories), names, colours)


def category_plot(
    name: str, reading: ShownItem, colours: Sequence[str], way_out: Node, **options: Any
) -> Plot:
    plot = new_plot(name, "Categories (ICRFs): P(k)", reading, **options)
    draw_reading(plot, reading, reading.scores, colours)
    explain_crossing(plot, reading, way_out)
    return plot


def summary_plot(
    name: str, title: str, reading: ShownItem, verb: str, y: Axis, curve_name: str = "", **options: Any
) -> Plot:
    """One curve of the whole item, such as its information, with its value at θ."""
    here = reading.masked(getattr(reading.here, verb))
    value = each(lambda x: "" if np.isnan(x) else f" {significant(x)} at θ", here)
    plot = new_plot(name, title, reading, y, value=value, **options)
    plot.curve(curve_name or title, plot.x.grid, reading.masked(getattr(reading.curves, verb)))
    plot.dot(reading.theta, here)
    plot.cover(reading.impossible, el("p", "There is no such curve while the boundaries are out of order."))
    return plot
