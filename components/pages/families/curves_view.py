"""The opening view: the same item under two dichotomizations."""

import numpy as np

from irtcore.arrays import Array
from irtcore.items.differences import largest_difference
from irtcore.items.item import crossed_boundaries
from irtcore.numerals import number, subscript
from irtcore.ties import exceeds

from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import scores_axis
from ...plots.labels import stagger
from ...plots.plot import Plot, column
from ...widgets.controls import button, setting, switching
from ...widgets.folds import more
from ...widgets.parts import part
from ...widgets.tables import note, sentence
from ...widgets.words import significant
from ..item_parts import plots, readout
from ..item_parts.equations import equations
from ..item_parts.labels import labels_of
from ..item_parts.shown_item import disorder, never_clause
from .crowd import Crowd, slim_plot
from .sides import Side, asked_of, on_one_grid, side_title
from .strip import chosen_boundary, comparison_strip, where_counted

_SOURCE = (
    "This item is from Houran and others (2019). At θ = −0.9 their text gives about 0.31, 0.45, 0.21 and"
    " 0.03. Their own equation gives 0.31, 0.49, 0.17 and 0.02, and we follow the equation."
)


def _boundary_plot(scene: Scene, side: Side, curves: Array) -> Plot:
    reading, chosen = side.reading, chosen_boundary(scene)
    title = "Share above each boundary (CBRFs)"
    plot = plots.new_plot(f"{side.place}-boundaries", title, reading, x_ticks=False)
    item, shown = reading.asked or reading.item, reading.masked(curves) if side.matched else curves
    plots.draw_boundaries(plot, reading.grid, shown, chosen)
    plots.draw_asymptotes(plot, item, "cd")
    if side.matched:
        plot.cover(
            reading.impossible, el("p", "There is nothing to match while the other side has no model.")
        )
    else:
        plots.shade_crossings(plot, reading, curves)
    locations = side.located(item.locations) if side.matched else item.locations
    shifts = stagger(plot.x.fraction(locations))
    for k, location in enumerate(np.moveaxis(locations, -1, 0), 1):
        drag = "" if side.matched else f"f{k}"
        plot.badge(
            location,
            item.middle + shifts[..., k - 1],
            k,
            chosen=k == chosen,
            drag=drag,
            does=setting(boundary=k),
            of=shown[..., k - 1],
        )
    return plot


def _mark_boundary(plot: Plot, side: Side, k: int) -> None:
    """Draw a boundary's location, named on its right unless the line at θ would cross the name."""
    place, text = side.located(side.reading.item.locations[..., k - 1]), f"b + F{subscript(k)}"
    ahead = plot.x.fraction(side.reading.theta) - plot.x.fraction(place)
    crowded = exceeds(ahead, 0) & (ahead < 0.17)
    plot.upright(place)
    plot.text(np.where(crowded, np.nan, place), 0.93, text, dx=0.3, anchor="start", light=True)
    plot.text(np.where(crowded, place, np.nan), 0.93, text, dx=-0.3, anchor="end", light=True)


def _lower(scene: Scene, side: Side, other: Side) -> Node:
    reading, verb = side.reading, scene["lower"]
    if verb == "counted":
        return where_counted(scene, side)
    if verb == "equations":
        return equations(reading, f"Equations, {side.place}")
    own, others = (
        each_side.reading.masked(getattr(each_side.reading.curves, verb)) for each_side in (side, other)
    )
    if verb == "expected":
        title, y = f"{side.name}: expected score (IRF)", scores_axis(reading.scores[0], reading.scores[-1])
    else:
        title, y = f"{side.name}: information", plots.information_scale(reading, other.reading)
    plot = plots.summary_plot(f"{side.place}-{verb}", title, reading, verb, y, side.name, classes="short")
    plot.curve(other.name, reading.grid, others, "faint", "dashed", behind=True)
    plot.name_curve(other.name, reading.grid, others, own, key="- -")
    return plot


def _sentence(scene: Scene, left: Side, right: Side) -> Array:
    steps, a = scene.live("steps"), scene.live("a")
    disordered = crossed_boundaries(a, steps).any(axis=-1)
    lenient = next(
        (side for side in (left, right) if not side.family.rule.needs_order and not side.matched),
        None,
    )
    never = lenient.reading.never_likeliest if lenient and disordered.any() else ""

    def say(a: float, disordered: bool, never: str, impossible: bool, ours: str, theirs: str) -> str:
        if disordered and lenient:
            return f"{disorder(a)}. {lenient.family.name} allows that" + (
                f": {never_clause(never)}." if never else "."
            )
        if impossible:
            return f"{disorder(a)}. Samejima does not allow that."
        if len(left.reading.scores) == 2 and scene["match"] == "none":
            return "With two answers there is only one way to divide them, so the two sides are one model."
        if ours == theirs:
            return f"The most likely answer is {ours} on both sides."
        return f"The most likely answer is {ours} under {left.name} and {theirs} under {right.name}."

    impossible = left.reading.impossible | right.reading.impossible
    return each(say, a, disordered, never, impossible, left.reading.likeliest, right.reading.likeliest)


def _match(side: Side, other: Side) -> tuple[Node, dict[str, Fact]]:
    reading = side.reading
    gap, theta, category = largest_difference(
        reading.grid, reading.curves.categories, other.reading.curves.categories
    )

    def say(
        impossible: bool, flat: bool, a: float, locations: list[float], gap: float, theta: float, k: int
    ) -> str:
        if impossible:
            return ""
        found = (
            "is flat, so its boundaries have no locations"
            if flat
            else f"has a = {significant(a)}, boundaries at {', '.join(map(number, locations))}"
        )
        left = (
            f"Largest gap in the plot: {number(gap, 3)}, in P({reading.scores[k]}) at θ = {number(theta, 1)}."
            if gap >= 0.0005
            else "No gap can be seen in the plot."
        )
        return f"The match {found}. {left}"

    text = each(
        say, reading.impossible, reading.flat, reading.item.a, reading.item.locations, gap, theta, category
    )
    facts = {
        "gap": Fact("The largest gap left by the match", held(gap), told_by=["match"]),
        "match-a": Fact("The slope of the match", held(reading.item.a), told_by=["match"]),
    }
    remark = part("match", "What the match found", el("p.note", text, id="match"))
    return remark, {} if held(reading.impossible) else facts


def _why(scene: Scene) -> Node:
    if scene["left"] == scene["right"] or len(scene["steps"]) == 1 or scene["match"] != "none":
        return None
    is_the_example = scene["left"] == "rasch" and all(
        scene[name] == scene.form.all_fields[name].default for name in ("b", "a", "c", "d", "D", "steps")
    )
    return more(
        note(
            "The sliders give both sides the same boundary curves. But those count different people, so these"
            " are two different items. That one has more information says nothing about its family."
        ),
        button("Describe one item both ways", setting(match="right"), classes="long"),
        note(_SOURCE, id="source") if is_the_example else None,
        title="Why do they differ?",
    )


def frame(scene: Scene, sides: list[Side]) -> Frame:
    left, right = sides = on_one_grid(sides)
    scores = left.reading.scores
    colours, columns, facts = palette.ordered(len(scores)), [], dict[str, Fact]()
    remark = None
    asked = asked_of(sides).boundaries(left.reading.grid)
    for side, other in [(left, right), (right, left)]:
        reading = side.reading
        boundaries = reading.curves.boundaries(side.family.dichotomization) if side.matched else asked
        categories = plots.category_plot(
            f"{side.place}-categories", reading, colours, side.way_out, classes="tall"
        )
        _mark_boundary(categories, side, chosen_boundary(scene))
        crowd = Crowd(side, reading, chosen_boundary(scene), labels_of(scene, len(scores)))
        parts = [
            side_title(side),
            comparison_strip(scene, side),
            None if scene["lower"] in ("counted", "equations") else slim_plot(crowd),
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
                scene, scores, colours, {side.name: side.reading.probabilities for side in sides}
            ),
            sentence(_sentence(scene, left, right)),
            remark,
            _why(scene),
            button(
                "Hide the equations" if showing else "Show the equations",
                switching("lower", "equations", "information"),
            ),
        ],
        facts,
    )
