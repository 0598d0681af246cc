"""Cross-reading: each side's item seen through both dichotomizations, and its three kinds of threshold."""

import numpy as np

from irtcore.arrays import Array
from irtcore.items.dichotomizations import HALF_POINT
from irtcore.numerals import number

from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import PROBABILITY, Axis, centred
from ...plots.labels import stagger
from ...plots.plot import Plot, column
from ...widgets.controls import choose, setting
from ...widgets.parts import part
from ...widgets.tables import sentence
from ...widgets.words import listed
from ..item_parts import plots, readout
from ..item_parts.shown_item import disorder
from .sides import Side, asked_of, on_one_grid, side_title
from .strip import chosen_boundary

THRESHOLDS = {"adjacent": "Andrich", "cumulative": "Thurstone", HALF_POINT: "Half-point"}


def _reading_plot(scene: Scene, side: Side, kind: str, thresholds: Array) -> Plot:
    reading, in_logits, own = side.reading, scene["scale"] == "logit", kind == side.family.dichotomization
    title = f"Shares {plots.COUNTED.get(kind, kind)}{', in logits' * in_logits}{' (its own way)' * own}"
    plot = plots.new_plot(
        f"{side.place}-{kind}-{scene['scale']}",
        title,
        reading,
        centred(4) if in_logits else PROBABILITY,
        x_ticks=False,
        classes="tall",
    )
    curves = reading.curves.logits(kind) if in_logits else reading.curves.boundaries(kind)
    chosen = chosen_boundary(scene)
    plots.draw_boundaries(plot, reading.grid, reading.masked(curves), chosen)
    plot.label_curves(
        range(1, len(reading.scores)),
        reading.grid,
        reading.masked(curves),
        ["ink"] * curves.shape[-1],
        thresholds,
    )
    if own:
        plots.explain_crossing(plot, reading, side.way_out)
    plot.cover(
        reading.impossible & (not own),
        el("p", "There is no item to read while the boundaries are out of order."),
    )
    return plot


def _ruler(scene: Scene, side: Side, thresholds: dict[str, Array]) -> Plot:
    plot = plots.new_plot(
        f"{side.place}-thresholds",
        "Three kinds of threshold",
        side.reading,
        Axis(-0.45, 2.45, ()),
    )
    for height, (kind, name) in enumerate(reversed(THRESHOLDS.items())):
        plot.line(plot.x.low * 0.55, height, plot.x.high, height, style="thin")
        plot.text(plot.x.low, height, name, dx=-2, anchor="start", light=True)
        # Any further, and a badge would seem to stand on the next ruler.
        shifts = (3 * stagger(plot.x.fraction(thresholds[kind]))).clip(-0.36, 0.36)
        for k, threshold in enumerate(np.moveaxis(thresholds[kind], -1, 0), 1):
            drag = f"f{k}" if kind == side.family.dichotomization and not side.matched else ""
            plot.badge(
                threshold,
                height + shifts[..., k - 1],
                k,
                chosen=k == chosen_boundary(scene),
                name=f"{name} threshold {k}",
                drag=drag,
                does=setting(boundary=k),
            )
    plot.cover(side.reading.impossible, el("p", "It has no thresholds either."))
    return plot


def _missing(side: Side, thresholds: dict[str, Array]) -> Node:
    def say(impossible: bool, flat: bool, *rows: list[float]) -> str:
        if flat:
            return f"{side.name} is flat, so it has no thresholds."
        kinds = zip(THRESHOLDS.values(), rows, strict=True)
        gone = [
            f"{name} threshold {listed(ks, 'or')}"
            for name, row in kinds
            if (ks := [k for k, x in enumerate(row, 1) if x != x])
        ]
        return (
            f"{side.name} has no {listed(gone, 'and no')}: the curve never crosses that level."
            if gone and not impossible
            else ""
        )

    return el(
        "p.note",
        each(say, side.reading.impossible, side.reading.flat, *(thresholds[kind] for kind in THRESHOLDS)),
    )


def _sentence(scene: Scene, sides: list[Side], kinds: list[str]) -> Array:
    asked = asked_of(sides)
    graded = any(side.family.rule.needs_order and not side.matched for side in sides)
    shape = "parallel straight lines" if scene["scale"] == "logit" else "one curve, shifted"
    unit = "" if scene["scale"] == "logit" else " in logits"

    def say(a: float, c: float, d: float, steps: list[float], impossible: bool, flat: bool) -> str:
        if impossible:
            return f"{disorder(a)}, so there is no graded item to read."
        if flat:
            return "A flat item's boundaries are level, however it is read."
        if (c, d) != (0, 1):
            return "With guessing or slips, even an item's own boundaries bend in logits."
        if len(steps) == 1:
            return "With two answers, every way of dividing gives the same single boundary."
        own = f"Each item's own boundaries are {shape}."
        tied = len(set(steps)) < len(steps)
        if graded and tied:
            return f"{own} Between equal steps, a graded item has a category that nobody uses."
        # Read sequentially, an end boundary stays straight. Equal steps can straighten a middle one.
        bend = "not all are straight" if tied or "sequential" in kinds else "the same item's boundaries bend"
        return f"{own} Divided the other way, {bend}{unit}."

    impossible, flat = (
        (sides[0].reading.impossible | sides[1].reading.impossible),
        sides[0].reading.flat | sides[1].reading.flat,
    )
    return each(say, asked.a, asked.c, asked.d, asked.steps, impossible, flat)


def frame(scene: Scene, sides: list[Side]) -> Frame:
    kinds = list(dict.fromkeys([side.family.dichotomization for side in sides] + ["adjacent", "cumulative"]))[
        :2
    ]
    sides = on_one_grid(sides, kinds)
    chosen, columns, values, missing, facts = chosen_boundary(scene), [], {}, [], {}
    for side in sides:
        thresholds = {
            kind: np.where(
                side.reading.flat[..., None], np.nan, side.reading.masked(side.reading.item.thresholds(kind))
            )
            for kind in {*kinds, *THRESHOLDS}
        }
        readings = (_reading_plot(scene, side, kind, thresholds[kind]) for kind in kinds)
        columns.append(column(side.name, side_title(side), *readings, _ruler(scene, side, thresholds)))
        missing.append(_missing(side, thresholds))
        for kind, name in THRESHOLDS.items():
            value = values[side.place, kind] = thresholds[kind][..., chosen - 1]
            facts[f"{side.place}-{name.lower()}"] = Fact(
                f"{name} threshold {chosen} under {side.name}",
                held(value),
                told_by=[f"{side.place}-*", "thresholds"],
            )

    def pair(kind: str) -> Node:
        texts = (each(lambda x: "none" if x != x else number(x), values[side.place, kind]) for side in sides)
        return readout.side_by_side(THRESHOLDS[kind], texts)

    table = el("div.stack", readout.column_names(side.name for side in sides), *map(pair, THRESHOLDS))
    return Frame(
        [],
        [el("div.columns", *columns)],
        [
            el("h2", "Thresholds"),
            choose(
                scene.replace(boundary=chosen),
                "boundary",
                {k: f"Of boundary {k}" for k in range(1, len(scene["steps"]) + 1)},
            ),
            part("thresholds", f"The thresholds of boundary {chosen}", table),
            sentence(_sentence(scene, sides, kinds)),
            *missing,
        ],
        facts,
    )
