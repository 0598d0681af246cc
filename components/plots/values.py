"""A plot's numbers as they are held: for its table, exports, the crosshair and a screen reader."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from irtcore.arrays import Array
from irtcore.numerals import number
from irtcore.ties import first_largest, rounded

from ..live.nodes import held, held_text
from ..live.wording import sentences
from ..widgets.words import counted
from .marks import BarHeight, Handle, Label, Line, Mark, People, Points
from .plot import Plot

_MOST_PLACES_SPOKEN = 40


class Series(NamedTuple):
    name: str
    x: Array
    y: Array


class Note(NamedTuple):
    """Something written on a plot."""

    name: str
    text: str
    x: float
    """NaN, as `name` is empty, if it only stands where there is room."""


def _in_view(plot: Plot) -> list[Mark]:
    return [] if plot.is_covered else plot.marks


def series_of(plot: Plot) -> Iterator[Series]:
    for mark in _in_view(plot):
        if mark.name and isinstance(mark, Line | Points):
            x, y = mark.data
            yield Series(mark.name, x, y)
            if isinstance(mark, Points) and mark.interval:
                for end, values in zip(("lower", "upper"), mark.interval, strict=True):
                    yield Series(f"{mark.name}, {end} end", x, values[0])


def bars_of(plot: Plot) -> dict[str, float]:
    """The heights of its bars, and the sizes of its groups of people, by name."""
    return {
        mark.name: mark.count.item(0) if isinstance(mark, People) else held(mark.y)
        for mark in _in_view(plot)
        if isinstance(mark, BarHeight | People)
    }


def notes_of(plot: Plot) -> Iterator[Note]:
    for mark in _in_view(plot):
        if isinstance(mark, BarHeight):
            continue
        if isinstance(mark, Label | Handle) and mark.has_a_place and held_text(mark.text):
            yield Note(mark.name, held_text(mark.text), held(mark.x) if mark.name else np.nan)


def _course(curve: Mark) -> str:
    x, y = curve.data
    if not (is_drawn := np.isfinite(y)).all():
        x, y = x[is_drawn], y[is_drawn]
    if not len(y):
        return f"{curve.name} is not drawn."
    top = first_largest(y, scale=0)
    first, peak, last = y.item(0), y.item(top), y.item(-1)
    if peak > max(first, last) + 0.005:
        return f"{curve.name} peaks at {number(peak)} near {number(x.item(top), 1)}."
    return f"{curve.name} runs from {number(first)} to {number(last)}."


def spoken(plot: Plot) -> str:
    if plot.is_blank:
        return f"{plot.full_title}. Its curves are hidden."
    if plot.is_covered:
        return f"{plot.full_title}. {sentences(plot.excuse)}"
    people = [f"{x.name}: {counted(x.count.item(0), 'person')}." for x in plot.marks if isinstance(x, People)]
    observed = [mark for mark in plot.marks if isinstance(mark, Points)]
    places = [
        f"{mark.name} is at {number(held(mark.x))}."
        if isinstance(mark, Handle)
        else f"{mark.name} is {held_text(mark.text)}."
        for mark in plot.marks
        if mark.name and isinstance(mark, Label | Handle) and mark.has_a_place
    ]
    return " ".join(
        [
            f"{plot.full_title}.",
            *people,
            *map(_course, [*plot.curves, *observed]),
            *places[:_MOST_PLACES_SPOKEN],
        ]
    )


def _short_name(name: str) -> str:
    """What tells a curve from the others of its plot: the 2–3 of P(2–3), or the 4 of Boundary 4."""
    found = re.match(r"P\((.+?)\)", name) or re.search(r"(?<!\S)([-−]?\d+|[A-Z])\b", name)
    return found[1] if found else name


def crosshair_values(plot: Plot) -> dict[str, object] | None:
    """Each curve's value at the places where the crosshair stops, which are points of the first curve."""
    curves = [curve for curve in plot.curves if np.isfinite(curve.y[0]).any()]
    if not curves or plot.is_covered:
        return None
    stops = curves[0].data[0]
    if not (stops[1:] > stops[:-1]).all():
        stops = np.unique(stops)
    digits = 3 if plot.y.high <= 4 else 2 if plot.y.high <= 40 else 1
    digits = max(digits, 2 - math.floor(math.log10(abs(plot.y.high))))
    return {
        "axis": [plot.x.low, plot.x.high, plot.x.label.partition(",")[0]],
        "range": plot.y.at([[0, 1]])[0].tolist(),
        "stops": stops.round(4),
        "digits": digits,
        "shortNames": [_short_name(curve.name) for curve in curves],
        "curves": [
            [curve.name, f"{curve.colour} {curve.style}", rounded(np.interp(stops, *curve.data), digits)]
            for curve in curves
        ],
    }
