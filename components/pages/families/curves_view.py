"""The opening view: the same item under two dichotomizations."""

import numpy as np

from irtcore.arrays import Array
from irtcore.items.item import crossed_boundaries
from irtcore.items.matching import largest_gap
from irtcore.numerals import subscript

from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import information_axis, scores_axis
from ...plots.labels import stagger
from ...plots.plot import Plot, column
from ...widgets.controls import button, setting
from ...widgets.tables import note, sentence
from ...widgets.words import number
from ..item_parts import plots, readout
from ..item_parts.equations import equations
from ..item_parts.shown_item import never_clause
from .sides import Side, side_title
from .strip import chosen_boundary, comparison_strip, where_counted


def _boundary_plot(scene: Scene, side: Side, curves: Array) -> Plot:
    reading, chosen = side.reading, chosen_boundary(scene)
    title = f"Boundaries (CBRFs): {plots.QUESTIONS[side.family.dichotomization]}"
    plot = plots.new_plot(f"{side.place}-boundaries", title, reading, x_ticks=False)
    item, shown = reading.asked or reading.item, reading.masked if side.matched else np.asarray
    plots.draw_boundaries(plot, shown(curves), chosen)
    plots.draw_asymptotes(plot, item, "cd")
    if side.matched:
        plot.cover(
            reading.impossible, el("p", "There is nothing to match while the other side has no model.")
        )
    else:
        plots.shade_crossings(plot, reading, curves)
    shifts = stagger(plot.x.fraction(item.locations))
    for k, location in enumerate(np.moveaxis(item.locations, -1, 0), 1):
        drag = "" if side.matched else f"f{k}"
        plot.badge(
            location,
            item.middle + shifts[..., k - 1],
            k,
            chosen=k == chosen,
            drag=drag,
            does=setting(boundary=k),
        )
    return plot


def _lower(scene: Scene, side: Side, other: Side) -> Node:
    reading, verb = side.reading, scene["lower"]
    if verb == "counted":
        return where_counted(scene, side)
    if verb == "equations":
        return equations(reading, f"Equations, {side.place}")
    own, others = (
        each_side.reading.masked(getattr(each_side.reading.curves, verb)) for each_side in (side, other)
    )
    title, y = f"{side.name}: information", information_axis(own, others)
    if verb == "expected":
        title, y = f"{side.name}: expected score (IRF)", scores_axis(reading.scores[0], reading.scores[-1])
    plot = plots.summary_plot(f"{side.place}-{verb}", title, reading, verb, y, side.name, classes="short")
    plot.curve(other.name, plot.x.grid, others, "faint", "dashed", behind=True)
    plot.name_curve(other.name, plot.x.grid, others, own)
    return plot


def _sentence(scene: Scene, left: Side, right: Side) -> Array:
    steps, a = scene.live("steps"), scene.live("a")
    disordered = crossed_boundaries(a, steps).any(axis=-1)
    lenient = next(
        (side for side in (left, right) if side.family.dichotomization != "cumulative" and not side.matched),
        None,
    )
    never = lenient.reading.never_likeliest if lenient and disordered.any() else ""

    def say(disordered: bool, never: str, impossible: bool, ours: str, theirs: str) -> str:
        if disordered and lenient:
            return f"The steps are out of order. {lenient.family.name} allows that" + (
                f": {never_clause(never)}." if never else "."
            )
        if impossible:
            return "The steps are out of order, which Samejima's boundaries cannot be."
        if len(left.reading.scores) == 2 and scene["match"] == "none":
            return "With two categories there is only one way to divide them, so the two sides are one model."
        if ours == theirs:
            return f"The most likely answer is {ours} on both sides."
        return f"The most likely answer is {ours} under {left.name} and {theirs} under {right.name}."

    impossible = left.reading.impossible | right.reading.impossible
    return each(say, disordered, never, impossible, left.reading.likeliest, right.reading.likeliest)


def _match(side: Side, other: Side) -> tuple[Node, dict[str, Fact]]:
    reading = side.reading
    gap, point, category = largest_gap(reading.curves.categories, other.reading.curves.categories)

    def say(impossible: bool, a: float, locations: list[float], gap: float, theta: float, k: int) -> str:
        found = f"a = {number(a)}, boundaries at {', '.join(map(number, locations))}"
        return (
            ""
            if impossible
            else f"The match has {found}. Largest gap left:"
            f" {number(gap, 3)}, in P({reading.scores[k]}) at θ = {number(theta, 1)}."
        )

    text = each(
        say,
        reading.impossible,
        reading.item.a,
        reading.item.locations,
        gap,
        reading.axis.grid[point],
        category,
    )
    facts = {
        "gap": Fact("The largest gap left by the match", held(gap)),
        "match-a": Fact("The slope of the match", held(reading.item.a)),
    }
    return el("p.note", text, id="match"), {} if held(reading.impossible) else facts


def frame(scene: Scene, sides: list[Side]) -> Frame:
    left, right = sides
    scores = left.reading.scores
    colours, columns, facts = palette.ordered(len(scores)), [], dict[str, Fact]()
    remark = None
    if scene["left"] != scene["right"] and len(scores) > 2:
        remark = note(
            "The same numbers mean different things on each side, so neither family is the more informative."
        )
    asked = next(side.reading.asked for side in sides if not side.matched).boundaries(
        left.reading.axis.grid[None]
    )
    for side, other in [(left, right), (right, left)]:
        reading = side.reading
        boundaries = reading.curves.boundaries(side.family.dichotomization) if side.matched else asked
        categories = plots.category_plot(
            f"{side.place}-categories", reading, colours, side.way_out, classes="tall"
        )
        chosen = reading.masked(reading.item.locations[..., chosen_boundary(scene) - 1])
        categories.upright(chosen)
        categories.text(
            chosen, 0.93, f"b + F{subscript(chosen_boundary(scene))}", dx=0.3, anchor="start", light=True
        )
        parts = [
            side_title(scene, side),
            comparison_strip(scene, side),
            _boundary_plot(scene, side, boundaries),
            categories,
        ]
        columns.append(column(side.name, *parts, _lower(scene, side, other)))
        facts |= readout.facts_of(reading, f"{side.place}-", f" under {side.name}")
        if side.matched:
            remark, found = _match(side, other)
            facts |= found
    showing = scene["lower"] == "equations"
    return Frame(
        [],
        [el("div.columns", *columns)],
        [
            readout.at_theta(scene),
            readout.probabilities(
                readout.editable_names(scene, scores),
                colours,
                {side.name: side.reading.probabilities for side in sides},
                3,
            ),
            sentence(_sentence(scene, left, right)),
            remark,
            button(
                "Hide the equations" if showing else "Show the equations",
                setting(lower="information" if showing else "equations"),
            ),
        ],
        facts,
    )
