"""Show what a room predicted: options as bars, numbers as dots beside the true value, sketches as lines."""

from collections import Counter
from fnmatch import fnmatchcase
from itertools import product

import numpy as np

from ..live.nodes import Node, el, held
from ..live.page import Fact, Frame
from ..pages.lessons.questions import Staged, tolerance, written
from ..plots.axes import Axis, around_zero, from_zero
from ..plots.labels import clear_of
from ..plots.marks import Anchor, Handle, Label, Line, Mark, Points
from ..plots.plot import Plot
from ..plots.sketches import heights_in
from ..plots.styles import Style
from ..plots.svg import svg_figure
from ..shell.drawing import plots_of
from ..widgets.words import counted
from .record import Tally

_COLOUR, _EARLIER = "apart-3", "faint"
_NAME, _EARLIER_NAME = "The set of predictions", "The set of earlier predictions"
_CLEARANCE, _DOT_GAP, _LONGEST_ROW = 0.055, 0.028, 0.2
"""These are shares of the plot's width. On a phone, a badge on the cursor would hide a nearer dot."""
_LABEL_WIDTH = 0.28
"""The label's share of the plot's width on a phone, where that is largest."""
_MOST_TRIED = 20
_CROWD = 25
_FAR = 5
"""A prediction that is this many times the answer's size would squeeze all others together."""


def _cursor(plot: Plot) -> float | None:
    cursors = [mark for mark in plot.marks if isinstance(mark, Line) and mark.style == "cursor"]
    return held(cursors[0].x) if len(cursors) == 1 else None


def _plot_of(fact: Fact, frame: Frame) -> tuple[Plot, float] | None:
    """A plot that tells the fact by the height of a curve at its cursor, and where that cursor is."""
    for pattern in fact.told_by:
        for plot in plots_of(frame).values():
            if fnmatchcase(plot.name, pattern) and (x := _cursor(plot)) is not None:
                heights = [np.interp(x, *curve.held) for curve in plot.curves]
                if np.isclose(heights, fact.value, atol=0.01 * (plot.y.high - plot.y.low)).any():
                    return plot, x
    return None


def _piled(numbers: list[float], axis: Axis) -> tuple[np.ndarray, np.ndarray, int]:
    """The numbers that lie on an axis, each one's place among its neighbours, and how many lie off it."""
    inside = np.array([x for x in numbers if axis.low <= x <= axis.high])
    so_far, places = Counter[int](), []
    for band in np.rint(axis.fraction(inside).ravel() * 20).tolist():
        so_far[band] += 1
        places.append(so_far[band])
    return inside, np.array(places, dtype=float), len(numbers) - len(inside)


def _covered_by(mark: Mark, plot: Plot) -> np.ndarray:
    """The points that a mark covers, in shares of the plot, with shape (points, 2)."""
    x, y = mark.held
    points = np.column_stack([plot.x.fraction(x).ravel(), plot.y.fraction(y).ravel()])
    if isinstance(mark, Line):
        return np.linspace(points[:-1], points[1:], 2 + 100 // len(points)).reshape(-1, 2)
    if isinstance(mark, Handle | Label):
        return np.concatenate([points + corner for corner in product((-0.04, 0.04), repeat=2)])
    return points


def _name_the_dots(plot: Plot, places: np.ndarray, cursor: float, side: float) -> None:
    """Label the dots after a row that has room, or across the cursor, or not at all among many curves."""
    covered = [_covered_by(mark, plot) for mark in plot.marks]
    ends = covered[0][np.argsort(-places, kind="stable")[:_MOST_TRIED]]
    for spots, way in [(ends, side), (np.where([True, False], cursor, ends), -side)]:
        if found := clear_of(np.concatenate(covered), spots, _LABEL_WIDTH, way):
            anchor: Anchor = "start" if way > 0 else "end"
            plot.text(plot.x.at(found[0]), plot.y.at(found[1]), "predictions", anchor=anchor)
            return


def _dots(x: np.ndarray, y: np.ndarray, vote: Tally, tally: Tally) -> Points:
    return Points(x[None], y[None], _colour_of(vote, tally), _NAME if vote is tally else _EARLIER_NAME, None)


def draw_on(frame: Frame, fact: Fact, tally: Tally) -> int | None:
    """Put each prediction beside the cursor. Returns how many do not fit, or None if no plot does."""
    if not (found := _plot_of(fact, frame)):
        return None
    plot, x = found
    start = held(plot.x.fraction(x))
    side, clearance, left_out = -1 if start > 0.5 else 1, _CLEARANCE, 0
    for vote in _votes(tally):  # The later vote's dots stand beyond the earlier one's.
        values, places, off = _piled(vote.numbers, plot.y)
        left_out += off
        if len(values):
            gap = min(_DOT_GAP, _LONGEST_ROW / places.max())
            across = plot.x.at(start + side * (clearance + gap * (places - 1)))
            plot.marks.insert(0, _dots(across, values, vote, tally))
            clearance += gap * places.max() + _DOT_GAP
            if vote is tally:
                _name_the_dots(plot, places, start, side)
    return left_out


def lay_sketches(frame: Frame, staged: Staged, tally: Tally) -> None:
    """Draw the sketches under the true curve, each so pale that they darken where many agree."""
    if plot := plots_of(frame).get(staged.sheet.plot):
        style: Style = "sketch" if tally.total < _CROWD else "haze"
        plot.marks[:0] = [
            staged.sheet.line(heights, _colour_of(vote, tally), style)
            for vote in _votes(tally)
            for heights in map(heights_in, vote.sketches)
            if heights is not None
        ]


def _number_line(fact: Fact, tally: Tally) -> tuple[Node, int]:
    right = float(fact.value)
    numbers = (x for vote in _votes(tally) for x in vote.numbers)
    near = np.array([right, *(x for x in numbers if abs(x) <= _FAR * max(1, abs(right)))])
    if np.isfinite(fact.bounds).all():
        low, high = fact.bounds
        axis = Axis(low, high, (low, (low + high) / 2, high))
    else:
        axis = around_zero(near, at_least=1) if near.min() < 0 else from_zero(near, at_least=1, headroom=1)
    plot = Plot("predictions", "", axis._replace(growth=None), Axis(0, 1, ()))
    plot.upright(right, "ink", "cursor")
    plot.text(right, 1, "Answer", dy=-0.6)
    votes, left_out = _votes(tally), 0
    for row, vote in enumerate(reversed(votes)):
        values, places, off = _piled(vote.numbers, plot.x)
        left_out += off
        if len(values):
            heights = (row + places * min(0.25 * len(votes), 0.9 / places.max())) / len(votes)
            plot.marks.append(_dots(values, heights, vote, tally))
    plot.level(0, "faint", "thin")
    # Its heights mean nothing, and the sentence beside it says the rest.
    return el("div.number-line", svg_figure(plot), aria_hidden=True), left_out


def _votes(tally: Tally) -> list[Tally]:
    return [tally.earlier, tally] if tally.earlier else [tally]


def _colour_of(vote: Tally, tally: Tally) -> str:
    return _COLOUR if vote is tally else _EARLIER


def _heading(vote: Tally, tally: Tally, count: int, *noun: str) -> str:
    return f"Vote {vote.vote}: " * bool(tally.earlier) + counted(count, *noun or ["prediction"])


def _of_numbers(staged: Staged, tally: Tally, left_out: int | None) -> list[Node]:
    line = None
    if left_out is None:
        line, left_out = _number_line(staged.solution, tally)

    def summary(vote: Tally) -> Node:
        numbers = vote.numbers
        text = (
            f"The median is {written(float(np.median(numbers)))}, and"
            f" {sum(map(staged.is_right, numbers)) or 'none'} came within"
            f" {tolerance(staged.solution):.2g} of the answer."
        )
        if left_out and vote is tally:
            text += f" {left_out} {'lies' if left_out == 1 else 'lie'} off the plot."
        key = el("span.swatch", classes=_colour_of(vote, tally))
        return el("p", key, " ", el("b", f"{_heading(vote, tally, len(numbers))}. "), text)

    return [el("div", *(summary(vote) for vote in _votes(tally) if vote.numbers)), line]


def _of_sketches(staged: Staged, tally: Tally) -> list[Node]:
    def summary(vote: Tally) -> Node:
        verdicts = Counter(map(staged.fault_of_sketch, vote.sketches))
        text = f"{verdicts.pop('', 'No sketch')} kept close to the curve."
        if verdicts:
            fault, count = verdicts.most_common(1)[0]
            text += f" {count} {'was' if count == 1 else 'were'} {fault}."
        heading = _heading(vote, tally, len(vote.sketches), "sketch", "sketches")
        return el("p", el("span.swatch", classes=_colour_of(vote, tally)), " ", el("b", f"{heading}. "), text)

    return [el("div", *(summary(vote) for vote in _votes(tally) if vote.sketches))]


def _of_options(staged: Staged, tally: Tally) -> list[Node]:
    votes = [vote for vote in _votes(tally) if vote.total]

    def bar(option: str) -> Node:
        counts = [vote.counts.get(option, 0) for vote in votes]
        shares = [f"{100 * count / vote.total:.1f}%" for count, vote in zip(counts, votes, strict=True)]
        return el(
            "li",
            el("b", " → ".join(map(str, counts))),
            el("span", el("span.note", "said "), option, " ✓" * staged.is_right(option)),
            style={"--earlier": shares[0], "--share": shares[-1]},
            classes="right" * staged.is_right(option),
        )

    headings = (el("b", _heading(vote, tally, vote.total)) for vote in votes)
    bars = el("ul", *map(bar, map(str, staged.options)), classes="twice" * (len(votes) > 1))
    return [el("div.votes", *headings), bars]


def tally_section(staged: Staged, tally: Tally, left_out: int | None) -> Node:
    """The tally beside the plots. `left_out` is what `draw_on` gave, or None if it drew on no plot."""
    if not (tally.sketches if staged.is_sketch else tally.total if staged.options else tally.numbers):
        content: list[Node] = [el("p", "Nobody made a prediction.")]
    elif staged.is_sketch:
        content = _of_sketches(staged, tally)
    elif staged.options:
        content = _of_options(staged, tally)
    else:
        content = _of_numbers(staged, tally, left_out)
    return el("section.tally", *content, aria_label="Predictions", tabIndex=0)
