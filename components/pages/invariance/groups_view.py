"""One right-or-wrong item in two groups: a gap in shares right is impact, DIF or both."""

import numpy as np

from irtcore.items.swaps import dichotomous_swaps
from irtcore.quadrature import normal_density
from irtcore.scoring.impact import mean_scores

from ...live.nodes import each, el
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import PROBABILITY, Axis, theta_axis
from ...plots.plot import Plot
from ...widgets.tables import figure, note, sentence
from ...widgets.teaching import in_technical_terms, opening_question
from ...widgets.words import numbers
from . import groups
from .groups import COLOURS
from .persons import at_places

_AXIS = theta_axis()


def _on_the_gap(gap: float, impact: float, dif: float) -> str:
    """What DIF does to the gap, in words that agree with the rounded numbers on the page."""
    if not gap:
        return "Yet the shares right show no gap."
    if not dif:
        return "Over all of B that comes to almost nothing, so the gap comes from the persons."
    if not impact:
        return "That is what makes the gap."
    if impact * dif > 0:
        return "That widens the gap that comes from the persons."
    return f"That {'hides part of' if gap * impact > 0 else 'outweighs'} the gap that comes from the persons."


def _say(mean: float, shift: float, slope: float, crossing: float, *gaps: float) -> str:
    if (shift, slope) == (0, 1):
        if not mean:
            return "The groups are alike and share one curve, so the item is fair and there is no gap."
        return (
            "The groups share one curve, so the item is fair. Any gap comes from the persons:"
            f" levels are {'higher' if mean > 0 else 'lower'} in B."
        )
    if slope == 1:
        how = f"at every level it is {'harder' if shift > 0 else 'easier'} for B"
    else:
        below, above = ("harder", "easier") if slope > 1 else ("easier", "harder")
        where = at_places([crossing], _AXIS.high) or "far beyond the plot"
        how = f"the curves cross {where}, and for B it is {below} below that and {above} above"
    return f"The item is unfair: {how}. {_on_the_gap(*gaps)}"


def frame(scene: Scene) -> Frame:
    items, mean, grid = groups.items_of(scene), scene.live("mean"), _AXIS.grid
    scores = mean_scores(*items, mean).rounded(2)  # Impact and DIF then add up to the gap as it is shown.
    curves = [item.expected(grid) for item in items]

    chances = Plot("curves", "Chance of a right answer at each level", _AXIS, PROBABILITY, classes="tall")
    chances.area(grid, curves[0], curves[1], "faint")
    chances.curve("Group A", grid, curves[0], COLOURS[0])
    chances.curve("Group B", grid, curves[1], COLOURS[1], "main dashed")
    # A's label is kept above the middle and B's below, so that they are apart when the curves are one.
    chances.badge(items[0].b + 1, items[0].expected(items[0].b + 1), "A", COLOURS[0])
    spot = np.clip(items[1].b, -3.7, 3.7)
    chances.badge(spot, items[1].expected(spot), "B", COLOURS[1], drag="shift")

    persons = Plot("groups", "Persons, shaded if they answer right", _AXIS, Axis(0, 0.5, ()))
    means = [np.zeros((1, 1)), mean]
    for name, centre, curve, colour in zip("AB", means, curves, COLOURS, strict=True):
        density = normal_density(grid, centre)
        persons.area(grid, np.zeros(1), density * curve, colour)
        persons.curve(f"Group {name}", grid, density, colour, "main" if name == "A" else "main dashed")
    top = normal_density(np.zeros(1), 0)
    persons.badge(0, np.where(np.abs(mean) < 0.5, top + 0.07, top), "A", COLOURS[0])
    persons.badge(mean, top, "B", COLOURS[1], drag="mean")

    shares = groups.bars("shares", "Share right", PROBABILITY, scores)
    crossing = dichotomous_swaps(*items)[..., 0]
    live = (mean, scene.live("shift"), scene.live("slope"), crossing, scores.gap, scores.impact, scores.dif)
    is_fair = (scene["shift"], scene["slope"]) == (0, 1)
    return Frame(
        groups.controls(scene),
        [
            opening_question("When one group does worse, is it the persons, or is the item unfair?"),
            el("div.columns", el("div.column.wide", chances, persons), el("div.column", shares)),
        ],
        [
            figure("B's share right minus A's", numbers(scores.gap), id="gap"),
            el(
                "div.pair",
                figure("From persons", numbers(scores.impact), id="impact"),
                figure("From the item", numbers(scores.dif), id="dif"),
            ),
            figure("Curves apart, on average", numbers(scores.apart), id="apart"),
            sentence(each(_say, *live)),
            note("“B if fair” is the share that B would get right if it had A's curve."),
            in_technical_terms(
                "The part of the gap that comes from the persons is called impact. The part from the item is"
                " differential item functioning (DIF): different chances at the same level.",
                "The distance between the curves is averaged over the persons of B.",
            ),
        ],
        groups.gap_facts(scores, 1)
        | {
            "fair": Fact(
                "Whether the item is fair",
                "yes" if is_fair else "no",
                ["yes", "no"],
                told_by=groups.GAP_PARTS,
            )
        },
        caption="In group A θ has mean 0 and the item has a = 1. Both groups have an SD of 1",
    )
