"""A hundred people at θ, and who among them a boundary counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.items.people import CROWD, Division, divided, head_counts

from ...live.nodes import Element, each, el
from ...live.page import Fact
from ...plots.axes import Axis
from ...plots.plot import Plot
from ...widgets.controls import setting
from ...widgets.words import listed, span
from ..item_parts.readout import label_box
from ..item_parts.shown_item import ShownItem
from .sides import Side

_SLIM_ROWS = 3
_SLIM_COLUMNS = -(-CROWD // _SLIM_ROWS)
_SMALLEST_NAMED = 5
"""A smaller group in the middle of the slim crowd has no room for its number."""
_MOST_LABELLED = 7
"""More piles than this have no room for words below them."""
_PILES_ASPECT = 1.8
"""The piles' plot is laid out for a shape between those that it has on a laptop and on a phone."""


@dataclass(frozen=True)
class Crowd:
    side: Side
    """Whose rule divides them."""
    source: ShownItem[Item]
    """The item by which they answer."""
    boundary: int
    """At 0 they are not divided."""
    labels: Sequence[str]

    @cached_property
    def counts(self) -> Array:
        """The people by answer, of shape (rows, 1, categories). Where there is no item, there is nobody."""
        return head_counts(self.source.here.categories) * ~self.source.impossible[..., None]

    @cached_property
    def division(self) -> Division:
        return divided(self.counts, self.side.family.rule, self.boundary)

    @property
    def sides(self) -> tuple[range, range]:
        count = len(self.source.scores)
        return (
            self.side.family.rule.sides(self.boundary, count) if self.boundary else (range(0), range(count))
        )

    def seat(
        self, plot: Plot, k: int, seats: tuple[Array, Array], first: Array | int, room: tuple[float, float]
    ) -> None:
        below, above = self.sides
        role = "below the boundary" if k in below else "above the boundary" if k in above else "left out"
        answer = f"Answer {self.source.scores[k]} {self.labels[k]}".strip()
        name, colour = f"{answer}, {role}" if self.boundary else answer, self.source.colours[k]
        plot.people(
            name, *seats, first, self.counts[..., k], room, colour, is_counted=k in below or k in above
        )

    def facts(self, told_by: list[str]) -> dict[str, Fact]:
        if self.source.impossible[0, 0]:
            return {}
        titles = ("above the boundary", "counted at the boundary", "left out at the boundary")
        is_counted = self.sides[1].stop == len(self.source.scores)
        highest = Fact(
            f"Whether the highest answer is counted under {self.side.name}",
            "Yes" if is_counted else "No",
            ["Yes", "No"],
            told_by=told_by,
        )
        return {f"{self.side.place}-highest-counted": highest} | {
            f"{self.side.place}-{name.replace('_', '-')}": Fact(
                f"The number of people {title} under {self.side.name}",
                int(count[0, 0]),
                bounds=(0, CROWD),
                told_by=told_by,
            )
            for (name, count), title in zip(self.division._asdict().items(), titles, strict=True)
        }


def _answers(scores: range, categories: range, joiner: str) -> str:
    own = scores[categories.start : categories.stop]
    return listed(own, joiner) if len(own) < 3 else span(own)


@lru_cache(1)
def _slim_seats() -> tuple[Array, Array]:
    column, row = np.divmod(np.arange(CROWD), _SLIM_ROWS)
    return column + 0.5, row + 0.5


def slim_plot(crowd: Crowd) -> Plot:
    """Everyone in one band, from the lowest answer to the highest, with the boundary passing between them."""
    scores, (below, above) = crowd.source.scores, crowd.sides
    compared = range(below.start, above.stop)
    who = (
        "Everyone counts"
        if len(compared) == len(scores)
        else f"Only {_answers(scores, compared, 'and')} count"
    )
    gave = _answers(scores, above, "or")
    value = each(
        lambda impossible, some, of: "" if impossible else f": {some} of {of} answer {gave}",
        crowd.source.impossible,
        *crowd.division[:2],
    )
    x, y = Axis(0, _SLIM_COLUMNS, ()), Axis(0, _SLIM_ROWS, ())
    plot = Plot(f"{crowd.side.place}-crowd", who, x, y, value=value, x_ticks=False, classes="slim")
    firsts = crowd.counts.cumsum(axis=-1) - crowd.counts
    for k, score in enumerate(scores):
        first, count = firsts[..., k], crowd.counts[..., k]
        crowd.seat(plot, k, _slim_seats(), first, (1, 1))
        is_named = count >= (_SMALLEST_NAMED if 0 < k < len(scores) - 1 else 1)
        middle = np.where(is_named, (first + count / 2) / _SLIM_ROWS, np.nan)
        plot.text(middle, 0, str(score), dy=0.7, light=k not in compared)
    column, row = np.divmod(crowd.source.masked(firsts[..., crowd.boundary]), _SLIM_ROWS)
    foot = column + (row > 0)
    ends = np.broadcast_arrays(-0.3, row, row, _SLIM_ROWS + 0.3)
    plot.curve("", np.hstack([foot, foot, column, column]), np.hstack(ends), "ink", "thin")
    return plot


@lru_cache(64)
def _pile_labels(scores: range, labels: tuple[str, ...]) -> Element:
    is_worded = len(scores) <= _MOST_LABELLED and any(labels)
    cells = (
        el("div", el("span.score", score), label_box(k, score, label) if is_worded else None)
        for k, (score, label) in enumerate(zip(scores, labels, strict=True))
    )
    return el("div.pile-labels", *cells, classes="many" * (len(scores) > 4))


def piles_plot(crowd: Crowd) -> Plot:
    """A pile for each answer, with room for everyone in any of them."""
    scores = crowd.source.scores
    across = round((CROWD * _PILES_ASPECT / len(scores)) ** 0.5)
    rows, pitch = -(-CROWD // across), 1 / (across + 1.2)
    row, column = np.divmod(np.arange(CROWD), across)
    x, y = Axis(scores[0] - 0.5, scores[-1] + 0.5, (), "answer"), Axis(0, rows, ())
    title = (
        f"{crowd.side.name} {crowd.side.family.deed}"
        if crowd.boundary
        else f"{CROWD} people, by their answers"
    )
    plot = Plot(
        f"{crowd.side.place}-people",
        title,
        x,
        y,
        x_ticks=False,
        classes="piles",
        foot=_pile_labels(scores, tuple(crowd.labels)),
    )
    plot.level(0, "rule", "thin")
    below, above = crowd.sides
    for k, score in enumerate(scores):
        crowd.seat(plot, k, (score + (column - (across - 1) / 2) * pitch, row + 0.6), 0, (pitch, 1))
        count = each(str, crowd.counts[..., k])
        plot.text(score, 0, count, dy=0.8, light=k not in below and k not in above)
    for k, score in enumerate(scores[1:], 1):
        is_chosen = k == crowd.boundary
        plot.upright(score - 0.5, "ink" if is_chosen else "rule", "main dashed" if is_chosen else "guide")
        plot.badge(score - 0.5, rows, "", chosen=is_chosen, does=setting(boundary=k))
    return plot
