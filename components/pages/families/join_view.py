"""Joining neighbouring categories: which boundaries stay put, and what information is lost."""

import numpy as np

from irtcore import JoinedItem
from irtcore.arrays import Array

from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import Axis, information_axis
from ...plots.plot import Plot, column
from ...widgets.controls import button, setting
from ...widgets.tables import note, sentence
from ...widgets.words import listed, number, span
from ..item_parts import plots, readout
from ..item_parts.shown_item import ShownItem
from .sides import Side, side_title
from .strip import strip


def removed_boundaries(scene: Scene) -> set[int]:
    """At least one boundary always stays."""
    count = len(scene["steps"])
    return set(sorted({k for k in scene["joined"] if k <= count})[: count - 1])


def _strip(scene: Scene, scores: range, removed: set[int]) -> Node:
    def cut(k: int) -> Node:
        label = f"{'Separate' if k in removed else 'Join'} {scores[k - 1]} and {scores[k]}"
        last = k not in removed and len(removed) == len(scores) - 2
        does = setting(joined=",".join(map(str, sorted(removed ^ {k}))))
        return button(
            el("span"),
            does,
            aria_label=label,
            title=label,
            disabled=last,
            classes="cut joined" if k in removed else "cut kept",
        )

    return strip(
        [el("span.chip.below", score) for score in scores],
        cut,
        "Click a gap to join" if len(scores) > 2 else "",
    )


def _boundary_plot(side: Side, joined: ShownItem) -> tuple[Plot, Array]:
    """The plot, and the furthest that a remaining boundary curve has moved."""
    kind, kept = side.family.dichotomization, joined.item.kept
    plot = plots.new_plot(
        f"{side.place}-joined-boundaries", "CBRFs, dashed before joining", joined, x_ticks=False
    )
    before = joined.masked(side.reading.curves.boundaries(kind))[..., [k - 1 for k in kept]]
    after = joined.masked(joined.curves.boundaries(kind))
    for k, curve in zip(kept, np.moveaxis(before, -1, 0), strict=True):
        plot.curve(f"Boundary {k} before", plot.x.grid, curve, "faint", "dashed")
    plots.draw_boundaries(plot, after, names=kept)
    plot.label_curves(kept, plot.x.grid, after, ["ink"] * len(kept), joined.item.thresholds())
    plot.cover(joined.impossible, el("p", "There is nothing to join while the boundaries are out of order."))
    return plot, np.fmax.reduce(np.abs(after - before), axis=(1, 2))


def _information_plot(side: Side, joined: ShownItem, y: Axis) -> tuple[Plot, Array]:
    before = joined.masked(side.reading.curves.information)
    plot = plots.summary_plot(
        f"{side.place}-joined-information",
        "Information",
        joined,
        "information",
        y,
        "After joining",
        classes="short",
    )
    plot.area(plot.x.grid, joined.masked(joined.curves.information), before, "alarm")
    plot.curve("Before joining", plot.x.grid, before, "faint", "dashed", behind=True)
    lost = joined.masked(side.reading.here.information - joined.here.information)
    plot.text(
        plot.x.low,
        y.at(1),
        each(lambda x: f"{number(x)} lost at θ", lost),
        dx=0.2,
        dy=0.75,
        anchor="start",
        light=True,
    )
    return plot, lost


def frame(scene: Scene, sides: list[Side]) -> Frame:
    removed, scores = removed_boundaries(scene), sides[0].reading.scores
    readings = [
        ShownItem(JoinedItem(s.reading.item, removed), s.reading.axis, s.reading.theta, s.reading.crossing)
        for s in sides
    ]
    names = [span(scores[group.start : group.stop]).replace(", ", "–") for group in readings[0].item.groups]
    colours = palette.ordered(len(names))
    y = information_axis(*(side.reading.masked(side.reading.curves.information) for side in sides))
    columns, moves, facts = [], [], {}
    for side, joined in zip(sides, readings, strict=True):
        categories = plots.new_plot(
            f"{side.place}-joined-categories", "Categories (ICRFs) after joining", joined, classes="tall"
        )
        plots.draw_reading(categories, joined, names, colours)
        plots.explain_crossing(categories, side.reading, side.way_out)
        (boundaries, moved), (information, lost) = (
            _boundary_plot(side, joined),
            _information_plot(side, joined, y),
        )
        columns.append(
            column(
                side.name,
                side_title(scene, side),
                _strip(scene, scores, removed),
                boundaries,
                categories,
                information,
            )
        )
        moves.append(moved)
        facts[f"{side.place}-moves"] = Fact(
            f"The other boundaries under {side.name}",
            "They move" if held(moved) > 1e-9 else "They stay put",
            ["They move", "They stay put"],
        )
        facts[f"{side.place}-lost"] = Fact(f"The information lost under {side.name}", held(lost))

    def say(*moved: float) -> str:
        if not removed:
            return "Nothing is joined." + (
                " Click a gap between two categories." if len(scores) > 2 else " Add a category first."
            )
        clauses = (
            f"{'stay put' if x < 1e-9 else f'move by up to {number(x)}'} under {side.name}"
            for side, x in zip(sides, moved, strict=True)
            if x == x
        )
        return f"The other boundaries {listed(clauses) or 'do not exist'}."

    table = {side.name: joined.probabilities for side, joined in zip(sides, readings, strict=True)}
    return Frame(
        [],
        [el("div.columns", *columns)],
        [
            readout.at_theta(scene),
            readout.probabilities([[el("b", name)] for name in names], colours, table, 3),
            sentence(each(say, *moves)),
            note("Joining categories never adds information."),
        ],
        facts,
        caption=f"Categories after joining: {', '.join(names)}",
    )
