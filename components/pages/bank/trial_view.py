"""The adaptive test over the whole population: beside a fixed test, and the items that it leaves unused."""

import numpy as np

from irtcore.arrays import Array
from irtcore.numerals import number
from irtcore.scoring.adaptive import AdaptiveTest
from irtcore.scoring.adaptive_trial import PERSONS, Trial, overall, trial

from ...live.nodes import Node, each, el, held
from ...live.page import Fact
from ...live.scene import Scene
from ...plots.axes import PROBABILITY, Axis, from_zero
from ...plots.plot import Plot
from ...widgets.parts import part
from ...widgets.tables import scrolling
from ...widgets.words import counted, listed

_MOST_RANKS = 100
_MOST_NAMED = 30


def _precision_plot(found: Trial, axis: Axis) -> Plot:
    y = from_zero(found.adaptive, found.fixed, headroom=1.3)
    plot = Plot("precision", "Standard error at each true level", axis, y)
    plot.curve("Adaptive test", found.theta, found.adaptive, "apart-0")
    plot.curve("Fixed test", found.theta, found.fixed, "apart-1", "main dashed")
    # Each is named on the side that the other leaves free. Where they all but coincide, "fixed" stays above.
    at = 2 * len(found.theta) // 3
    fixed, adaptive = found.fixed[:, at], found.adaptive[:, at]
    is_fixed_above = fixed >= 0.98 * adaptive
    plot.text(
        found.theta[at], np.maximum(fixed, adaptive), np.where(is_fixed_above, "fixed", "adaptive"), dy=-1.2
    )
    plot.text(
        found.theta[at], np.minimum(fixed, adaptive), np.where(is_fixed_above, "adaptive", "fixed"), dy=1.2
    )
    return plot


def _exposure_plot(exposure: Array, used: Array) -> Plot:
    count = exposure.shape[1]
    shown = count if count <= _MOST_RANKS else min(count, int(from_zero(used[:1], at_least=20).high))
    axis = Axis(0.5, shown + 0.5, (1, shown), "items, most used first")
    plot = Plot("exposure", "Share of persons who get each item", axis, PROBABILITY, classes="short")
    ranks = 1 + np.unique(np.arange(_MOST_RANKS) * shown // _MOST_RANKS)
    plot.ranked_bars("Share of persons", ranks, shown, np.sort(exposure)[:, -ranks], "apart-0")
    plot.line(np.where(used < shown, used + 0.5, np.nan), 0, axis.high, 0, "alarm", "thick")
    never = each(lambda x: f"{count - x:,} never used" if x < count else "", used)
    plot.text(axis.high, 0, never, dy=-1.3, anchor="end")
    return plot


def _compared(mean_length: float, adaptive: float, fixed: float) -> str:
    whole = int(mean_length)
    length, rival = counted(whole, "item"), f"A fixed test of {whole}, the same for everyone, has"
    if mean_length % 1:
        length = f"{number(mean_length, 1)} items on average"
        rival = f"Fixed tests of {whole} and {whole + 1}, mixed to the same average, have"
    return (
        f"Over all persons, the adaptive test has a standard error of {number(adaptive)} with {length}."
        f" {rival} {number(fixed)}."
    )


def trial_parts(scene: Scene, test: AdaptiveTest, axis: Axis) -> tuple[Node, Node, dict[str, Fact]]:
    """A column of panels, a sentence for the readout, and facts."""
    found, names = trial(test, scene.live("length"), scene.live("target")), np.array(test.bank.names, object)
    used, errors = np.count_nonzero(found.exposure, axis=1), list(map(overall, (found.adaptive, found.fixed)))

    def never(row: int) -> str:
        idle = names[found.exposure[row] == 0]
        if not len(idle):
            return f"Each item was given to at least one of {PERSONS} simulated persons."
        return f"Given to none of {PERSONS} simulated persons: {listed(idle, most=_MOST_NAMED)}."

    idle = el("p.note", each(never, np.arange(len(used))), id="never-used")
    panels = el(
        "div.column",
        el("div.side-title", el("h2", "All persons")),
        _precision_plot(found, axis),
        _exposure_plot(found.exposure, used),
        scrolling("Items that are never used", idle, classes="under-plot"),
    )
    facts = {
        "adaptive-error": Fact(
            "The adaptive test's standard error over the population", held(errors[0]), told_by=["compared"]
        ),
        "fixed-error": Fact(
            "The fixed test's standard error over the population", held(errors[1]), told_by=["compared"]
        ),
        "mean-length": Fact(
            "The adaptive test's mean number of items", held(found.mean_length), told_by=["compared"]
        ),
        "never-used": Fact(
            "The number of items that are never used",
            len(names) - int(held(used)),
            told_by=["exposure", "items-that-*"],
        ),
        "top-exposure": Fact(
            "The share of persons who get the most used item",
            round(found.exposure[0].max(), 9),
            bounds=(0, 1),
            told_by=["exposure"],
        ),
    }
    compared = el("p", each(_compared, found.mean_length, *errors), id="compared")
    return panels, part("compared", "The comparison with a fixed test", compared), facts
