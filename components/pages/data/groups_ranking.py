"""Where no anchor was found: the items in the order of what a group gains on them."""

from collections.abc import Callable

import numpy as np

from irtcore.checks.group_comparison import GroupComparison, Shifts
from irtcore.checks.no_anchor import ends_in_words
from irtcore.fitting.observed import Z95
from irtcore.numerals import number, quoted

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...plots.axes import Axis, around_zero
from ...plots.plot import Plot
from ...widgets.controls import choice
from ...widgets.tables import note, scrolling, sentence, table
from ..advising import name_button
from .groups_plots import short

_MOST_IN_A_REPORT = 3


def _table(shifts: Shifts, show: Callable[[str], Node]) -> Node:
    rows = (
        [show(name), str(rank), number(size), f"± {number(Z95 * error)}"]
        for rank, (name, size, error) in enumerate(zip(*shifts, strict=True), 1)
    )
    return table(["Item", "Rank", "Easier by", "95%"], rows, "tight group-items")


def _on_the_columns(group: str) -> Node:
    return note(
        f"How much easier each item is for {quoted(group)}, in SD of θ, counted from the middle item."
        " The gaps between items hold whichever of them are fair. The fair ones need not lie at 0."
    )


def _plot(group: str, shifts: Shifts, chosen: str) -> Plot:
    count, margins = len(shifts.items), Z95 * shifts.errors
    ranks, interval = np.arange(1, count + 1), (shifts.sizes - margins, shifts.sizes + margins)
    x, y = Axis(0, count + 1, (1, (count + 1) // 2, count), "rank"), around_zero(shifts.sizes, at_least=1)
    plot = Plot("group-ranking", f"How much easier each item is for {short(group)}", x, y)
    plot.level(0)
    plot.observed("Easier by", ranks, shifts.sizes, "ink", interval)
    if chosen in shifts.items:
        place = shifts.items.index(chosen)
        # The dots fall from left to right, which leaves this corner free.
        corner = x.at(0.75), y.at(0.92)
        plot.line(*corner, ranks[place], shifts.sizes[place])
        plot.badge(*corner, short(chosen))
    return plot


def frame(scene: Scene, found: GroupComparison, chosen: str, cautions: list[str]) -> Frame:
    group = scene["group"] if scene["group"] in found.shifts else next(iter(found.shifts))
    shifts, options = found.shifts[group], {name: name for name in found.shifts}
    listing = scrolling("Items by group", _table(shifts, lambda x: name_button(x, chosen)), classes="fills")
    return Frame(
        [choice(scene.replace(group=group), "group", options) if len(options) > 1 else None],
        [
            el(
                "div.columns",
                el("div.column", listing, _on_the_columns(group)),
                el("div.column", _plot(group, shifts, chosen)),
            )
        ],
        [
            sentence(found.problem),
            el("p", ends_in_words(group, shifts)),
            el("p", "Read the items at the two ends, and ask what sets them apart."),
            *map(note, cautions),
        ],
    )


def in_the_report(found: GroupComparison) -> list[Node]:
    shown = list(found.shifts.items())[:_MOST_IN_A_REPORT]
    return [node for group, shifts in shown for node in (_on_the_columns(group), _table(shifts, str))]
