"""Joining neighbouring categories: which boundaries stay put, and what information is lost."""

from typing import NamedTuple

import numpy as np

from irtcore import InputError, Item, JoinedItem
from irtcore.arrays import Array
from irtcore.items.differences import largest_difference, share_lost
from irtcore.numerals import NOTHING, number

from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import Axis
from ...plots.plot import Plot, column
from ...widgets.controls import action, button
from ...widgets.parts import part
from ...widgets.tables import note, sentence
from ...widgets.words import listed, significant, span
from ..item_parts import plots, readout
from ..item_parts.shown_item import ShownItem
from .sides import Side, on_one_grid, side_title
from .strip import strip

_NO_CHANGE = 1e-9


class Loss(NamedTuple):
    here: Array
    share: Array
    largest: Array


def removed_boundaries(scene: Scene) -> set[int]:
    """The boundaries between joined answers. At least one boundary always stays."""
    count = len(scene["steps"])
    return set(sorted({k for k in scene["joined"] if k <= count})[: count - 1])


def toggle(scene: Scene, boundary: int) -> Scene:
    removed = removed_boundaries(scene) ^ {boundary}
    if len(removed) >= len(scene["steps"]):
        raise InputError("At least one boundary must stay, or every answer would score the same.")
    return scene.set("joined", ",".join(map(str, sorted(removed))))


def _joined(reading: ShownItem[Item], removed: set[int]) -> ShownItem[JoinedItem]:
    item = JoinedItem(reading.item, removed)
    return ShownItem(item, reading.axis, reading.theta, reading.crossing, points=reading.points)


def _strip(scores: range, removed: set[int]) -> Node:
    def cut(k: int) -> Node:
        label = f"{'Separate' if k in removed else 'Join'} {scores[k - 1]} and {scores[k]}"
        return button(
            el("span"),
            action("join", k),
            repeats=True,
            aria_label=label,
            title=label,
            disabled=k not in removed and len(removed) == len(scores) - 2,
            classes=f"cut content {'joined' if k in removed else 'kept'}",
        )

    return strip(
        [el("span.chip.below", score) for score in scores],
        cut,
        "Click a gap to join" if len(scores) > 2 else "",
    )


def _boundary_plot(side: Side, joined: ShownItem[JoinedItem], any_joined: bool) -> tuple[Plot, Array]:
    """The plot, and the furthest that a remaining boundary curve has moved in it."""
    kind, kept = side.family.dichotomization, joined.item.kept
    title = "Boundary curves, dashed before joining" if any_joined else "Boundary curves (CBRFs)"
    plot = plots.new_plot(f"{side.place}-joined-boundaries", title, joined, x_ticks=False)
    before = joined.masked(side.reading.curves.boundaries(kind))[..., [k - 1 for k in kept]]
    after = joined.masked(joined.curves.boundaries(kind))
    for k, curve in zip(kept, np.moveaxis(before, -1, 0), strict=True):
        if any_joined:
            plot.curve(f"Boundary {k} before", joined.grid, curve, "faint", "dashed")
    plots.draw_boundaries(plot, joined.grid, after, names=kept)
    plot.label_curves(kept, joined.grid, after, ["ink"] * len(kept), joined.item.thresholds())
    plot.cover(joined.impossible, el("p", "There is nothing to join while the boundaries are out of order."))
    return plot, largest_difference(joined.grid, before, after).size


def _information_plot(
    side: Side, joined: ShownItem[JoinedItem], y: Axis, any_joined: bool
) -> tuple[Plot, Loss]:
    before, after = (joined.masked(x.curves.information) for x in (side.reading, joined))
    plot = plots.summary_plot(
        f"{side.place}-joined-information",
        "Information",
        joined,
        "information",
        y,
        "After joining" if any_joined else "",
        classes="short",
    )
    if any_joined:
        plot.area(joined.grid, after, before, "alarm")
        plot.curve("Before joining", joined.grid, before, "faint", "dashed", behind=True)
    here = joined.masked(side.reading.here.information - joined.here.information)
    largest = largest_difference(joined.grid, before[..., None], after[..., None]).size
    # What is left of two equal numbers after rounding is no loss.
    here = np.where(here <= _NO_CHANGE * side.reading.here.information, 0, here)
    largest = np.where(largest <= _NO_CHANGE * before.max(axis=1, keepdims=True), 0, largest)
    return plot, Loss(
        here, share_lost(joined.grid, before, after), np.fmax(largest, plots.on_axis(joined, here))
    )


def _losses(losses: list[Loss]) -> list[Node]:
    def share(x: float) -> str:
        # The areas come from the points that are drawn, which do not support a decimal.
        return NOTHING if np.isnan(x) else "<1%" if 0 < x < 0.005 else f"{number(100 * x, 0)}%"

    return [
        readout.side_by_side("Information lost at θ", (each(significant, x.here) for x in losses)),
        readout.side_by_side("Largest loss in the plot", (each(significant, x.largest) for x in losses)),
        readout.side_by_side("Share lost over the plot", (each(share, x.share) for x in losses)),
    ]


def _sentence(sides: list[Side], moves: list[Array], any_joined: bool) -> Node:
    if not any_joined:
        can_join = len(sides[0].reading.scores) > 2
        advice = "Click a gap between two answers" if can_join else "Add an answer first"
        return sentence(f"Nothing is joined. {advice}.")

    def say(*moved: float) -> str:
        clauses = listed(
            f"{'stay put' if x < _NO_CHANGE else f'move by up to {significant(x)}'} under {side.name}"
            for side, x in zip(sides, moved, strict=True)
            if x == x
        )
        return f"In the plot, the other boundaries {clauses}." if clauses else "There is no item to join."

    return sentence(each(say, *moves))


def frame(scene: Scene, sides: list[Side]) -> Frame:
    removed, scores = removed_boundaries(scene), sides[0].reading.scores
    sides, any_joined = on_one_grid(sides, removed=removed), bool(removed)
    readings = [_joined(side.reading, removed) for side in sides]
    groups = readings[0].item.groups
    names = [span(scores[group.start : group.stop]).replace(", ", "–") for group in groups]
    colours = palette.ordered(len(names))
    y = plots.information_scale(*(side.reading for side in sides))
    columns, moves, losses, facts = [], [], [], {}
    for side, joined in zip(sides, readings, strict=True):
        categories = plots.new_plot(
            f"{side.place}-joined-categories",
            "Chance of each answer after joining" if any_joined else plots.CATEGORIES_TITLE,
            joined,
            classes="tall",
        )
        plots.draw_reading(categories, joined, names, colours)
        plots.explain_crossing(categories, side.reading, side.way_out)
        boundaries, moved = _boundary_plot(side, joined, any_joined)
        information, loss = _information_plot(side, joined, y, any_joined)
        parts = [side_title(side), _strip(scores, removed), boundaries, categories, information]
        columns.append(column(side.name, *parts))
        moves.append(moved)
        losses.append(loss)
        if not held(joined.impossible):
            facts[f"{side.place}-moves"] = Fact(
                f"The other boundaries under {side.name}",
                "They stay put" if held(moved) < _NO_CHANGE else "They move",
                ["They move", "They stay put"],
                told_by=[f"{side.place}-joined-boundaries"],
            )
            facts[f"{side.place}-lost"] = Fact(
                f"The information lost under {side.name}",
                held(loss.here),
                told_by=[f"{side.place}-joined-information", "losses"],
            )

    table = {side.name: joined.probabilities for side, joined in zip(sides, readings, strict=True)}
    lost = el("div.losses", readout.column_names(table), *_losses(losses))
    return Frame(
        [],
        [el("div.columns", *columns)],
        [
            readout.at_theta(scene),
            readout.probabilities(scene, scores, colours, table, groups),
            _sentence(sides, moves, any_joined),
            part("losses", "The information lost", lost) if any_joined else None,
            note("Joining answers never tells more about θ than keeping them apart."),
        ],
        facts,
        caption=f"Categories after joining: {', '.join(names)}" if any_joined else "",
    )
