"""People: a crowd stands in piles by its answers, and each family divides it at a boundary."""

import numpy as np

from irtcore.arrays import Array
from irtcore.items.people import CROWD
from irtcore.numerals import NOTHING, number

from ...live.nodes import LiveText, Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.plot import Plot, column
from ...widgets.controls import button, setting, tabs
from ...widgets.parts import part
from ...widgets.tables import sentence
from ...widgets.words import listed, numbers
from ..item_parts import plots
from ..item_parts.labels import labels_of
from ..item_parts.shown_item import disorder
from . import wording
from .crowd import Crowd, piles_plot
from .sides import Side, on_one_grid
from .strip import chosen_boundary


def _share(crowd: Crowd) -> Node:
    def rest(impossible: bool, counted: int, left_out: int) -> str:
        if impossible:
            return ""
        if not counted:
            return f"since all {CROWD} gave other answers"
        return f"above the line; {left_out or 'none'} left out"

    impossible, division = crowd.source.impossible, crowd.division
    count = each(lambda none, some, of: NOTHING if none else f"{some} of {of}", impossible, *division[:2])
    line = el("p.share", el("b.number", count), " ", el("span", each(rest, impossible, *division[1:])))
    return part(f"{crowd.side.place}-share", f"How many are above the boundary under {crowd.side.name}", line)


def _rounding(crowd: Crowd, text: Array) -> LiveText:
    """A remark where whole people give another second decimal than the curve does."""

    def remark(on_the_curve: str, above: int, counted: int) -> str:
        whole = number(above / counted) if counted else on_the_curve
        return "" if whole == on_the_curve else f" (whole people give {whole})"

    return each(remark, text, *crowd.division[:2])


def _curve_plot(crowd: Crowd) -> tuple[Plot, Array]:
    """The plot, and the curve's height at θ."""
    source, kind, k = crowd.source, crowd.side.family.dichotomization, crowd.boundary - 1
    curve, share = (source.masked(at.boundaries(kind)[..., k]) for at in (source.curves, source.here))
    title, text = "That share traces the boundary curve", numbers(share)
    plot = plots.new_plot(
        f"{crowd.side.place}-traced", title, source, value=_rounding(crowd, text), classes="traced"
    )
    plot.curve(f"Boundary {crowd.boundary}", source.grid, curve, "faint")
    is_traced = source.grid < source.theta
    plot.curve("", np.where(is_traced, source.grid, source.theta), np.where(is_traced, curve, share))
    plot.dot(source.theta, share, source.colours[crowd.boundary])
    # The number stands on the side of the dot that the curve leaves free.
    rises, across = curve[:, -1:] >= curve[:, :1], plot.x.fraction(source.theta)
    is_left = np.where(np.abs(across - 0.5) > 0.25, across > 0.5, rises == (share < 0.8))
    height = (share + np.where(is_left == rises, 0.12, -0.12)).clip(0.12, 0.88)
    plot.text(np.where(is_left, source.theta, np.nan), height, text, dx=-0.4, anchor="end")
    plot.text(np.where(is_left, np.nan, source.theta), height, text, dx=0.4, anchor="start")
    plot.cover(source.impossible, el("p", plots.NO_CURVE))
    return plot, share


def _sentence(scene: Scene, left: Crowd, right: Crowd) -> Array:
    same_people = scene["same"] == "people"

    def say(a: float, impossible: bool, ours: list[int], theirs: list[int]) -> str:
        if impossible:
            return f"{disorder(a)}. Samejima does not allow that."
        if len(ours) == 2:
            return "With two answers there is only one way to divide people, so both sides agree."
        if same_people:
            return f"The same {CROWD} people answer on both sides. Drag θ, or choose another boundary."
        if ours == theirs:
            return "Both sides have the same boundary curves, and at this θ the same crowd too."
        gaps = np.abs(np.subtract(ours, theirs))
        k = int(gaps.argmax())
        piles = listed([f"{ours[k]} on the left", f"{theirs[k]} on the right"])
        return f"The same curves need different crowds: pile {left.source.scores[k]} has {piles}."

    impossible = left.source.impossible | right.source.impossible
    return each(say, scene.live("a"), impossible, left.counts, right.counts)


def _way_out(side: Side, sides: list[Side]) -> Node:
    if side.way_out:
        return side.way_out
    if sides[0].family.rule.needs_order:
        return button("Put Rasch on the left", setting(left="rasch", right="samejima"))
    return button("Show the same people", setting(same="people"))


def frame(scene: Scene, sides: list[Side]) -> Frame:
    labels = labels_of(scene, len(scene["steps"]) + 1)
    if not scene["boundary"]:
        piles = piles_plot(Crowd(sides[0], sides[0].reading, 0, labels))
        plots.explain_crossing(piles, sides[0].reading, _way_out(sides[0], sides))
        return Frame([], [wording.heading(scene), piles])
    sides = on_one_grid(sides, [side.family.dichotomization for side in sides])
    sources = [sides[0] if scene["same"] == "people" else side for side in sides]
    crowds = [
        Crowd(side, source.reading, chosen_boundary(scene), labels)
        for side, source in zip(sides, sources, strict=True)
    ]
    columns, facts = [], dict[str, Fact]()
    for crowd, source in zip(crowds, sources, strict=True):
        side, piles, (curve, share) = crowd.side, piles_plot(crowd), _curve_plot(crowd)
        plots.explain_crossing(piles, crowd.source, _way_out(source, sides))
        columns.append(column(side.name, piles, _share(crowd), curve))
        facts |= crowd.facts([f"{side.place}-share", f"{side.place}-traced"])
        if not crowd.source.impossible[0, 0]:
            facts[f"{side.place}-share"] = Fact(
                f"The share above the boundary under {side.name}",
                held(share),
                bounds=(0, 1),
                told_by=[f"{side.place}-share", f"{side.place}-traced"],
            )
    switch = part(
        "same",
        "The switch between the same people and the same curves",
        el("div.not-pictured", tabs(scene, "same")),
        is_given=True,
    )
    alike = (
        f"The same people, who answer by {sides[0].family.name}'s model" if scene["same"] == "people" else ""
    )
    return Frame(
        [],
        [
            wording.heading(scene),
            el("div.lead", sentence(_sentence(scene, *crowds)), switch),
            el("div.columns.people", *columns),
        ],
        facts=facts,
        caption=alike or "The same boundary curves on both sides",
    )
