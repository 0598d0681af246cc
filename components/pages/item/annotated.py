"""The plots that have each parameter drawn on its curve."""

import numpy as np

from irtcore import Item, NominalItem
from irtcore.items.models import Model
from irtcore.numerals import subscript

from ...live.scene import Scene
from ...plots.labels import stagger
from ...plots.plot import Plot
from ..item_parts import plots
from ..item_parts.shown_item import ShownItem


def _draw_parameters(plot: Plot, item: Item, model: Model) -> None:
    locations = np.moveaxis(item.locations, -1, 0)
    if "a" in model.parameters:
        run = np.minimum(1.3, 0.33 / np.maximum(np.abs(item.steepness), 1e-9))
        x, rise = locations[0], run * item.steepness
        plot.line(x - run, item.middle - rise, x + run, item.middle + rise, "alarm", "thin")
        plot.text(x + run, item.middle + rise, "a", dx=-0.6, dy=-0.5)
    plots.draw_asymptotes(plot, item, model.parameters, always=True)
    if "steps" in model.parameters:
        plot.upright(item.b, "accent")
        plot.badge(item.b, 0.08, "b", "accent", drag="b")
        shifts = stagger(plot.x.fraction(item.locations))
        for k, location in enumerate(locations, 1):
            plot.badge(
                location,
                item.middle + shifts[..., k - 1],
                f"F{subscript(k)}" if len(locations) < 6 else k,
                "accent",
                drag=f"f{k}",
            )
    else:
        plot.line(item.b, 0, item.b, item.middle, "accent")
        plot.badge(item.b, item.middle, "b", "accent", drag="b")


def kind_shown(scene: Scene, reading: ShownItem[Item | NominalItem]) -> str:
    is_own = scene["kind"] == "own" or len(reading.scores) == 2
    return reading.item.dichotomization if is_own else scene["kind"]


def boundary_plot(scene: Scene, model: Model, reading: ShownItem[Item | NominalItem]) -> Plot:
    kind, scores = kind_shown(scene, reading), reading.scores
    title = plots.boundaries_title(kind)
    if len(scores) == 2:
        # The IRF is the expected score, which is this chance only if the scores are 0 and 1.
        title = f"The chance of scoring {scores[1]}" if scores[0] else "The chance of scoring 1 (IRF)"
    plot = plots.new_plot("boundaries", title, reading)
    if kind == reading.item.dichotomization and reading.asked:
        curves = reading.asked.boundaries(reading.grid)
        plots.draw_boundaries(plot, reading.grid, curves)
        plots.shade_crossings(plot, reading, curves)
        _draw_parameters(plot, reading.asked, model)
    else:
        curves = reading.masked(reading.curves.boundaries(kind))
        plots.draw_boundaries(plot, reading.grid, curves)
        plot.label_curves(
            range(1, len(reading.scores)),
            reading.grid,
            curves,
            ["ink"] * curves.shape[-1],
            reading.item.thresholds(kind),
        )
        plots.explain_crossing(plot, reading, None)
    return plot


def line_plot(reading: ShownItem[Item | NominalItem], item: NominalItem, colours: list[str]) -> Plot:
    lines, intercepts = item.tendencies(reading.grid), item.intercepts
    plot = plots.new_plot("lines", "The pull of each option, aₖθ + cₖ", reading, plots.logit_axis(intercepts))
    for k, colour in enumerate(colours):
        plot.curve(f"Option {reading.scores[k]}", reading.grid, lines[..., k], colour)
        plot.dot(0, intercepts[..., k], colour)
    plot.label_curves(
        [f"a{subscript(k)}" for k in range(len(colours))],
        reading.grid,
        lines,
        colours,
        np.array([(3.4 - k // 2 * 0.9) * (-1) ** (k + 1) for k in range(len(colours))]),
    )
    return plot
