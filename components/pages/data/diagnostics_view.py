"""Linacre's first approximations of a, c and d after a Rasch fit."""

from collections.abc import Mapping
from typing import Any

from irtcore import MODELS
from irtcore.checks.diagnostics import FLAG_RATE, implied_item
from irtcore.fitting.observed import category_proportions, mean_category

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...plots.axes import PROBABILITY, scores_axis
from ...plots.plot import Plot
from ...widgets.tables import figure, note, scrolling, sentence, table
from ...widgets.words import counted, number
from ..bank.lists import name_button
from .state import ANALYSIS, chosen_item, fitted
from .summary import FitSummary

_FLAGS = {
    "steep": "is steeper than the other items",
    "flat": "is flatter than the other items",
    "guessing": "is passed too often by weak persons, as if by guessing",
    "careless": "is failed too often by strong persons, as if from carelessness",
}
_NAMES = {"a": "a, discrimination", "c": "c, lower asymptote", "d": "d, upper asymptote"}


def _with_error(row: Mapping[str, Any], key: str, digits: int = 2) -> str:
    return f"{number(row[key], digits)} ± {number(row[f'se_{key}'], digits)}" if key in row else ""


def _plot(name: str, fit: FitSummary, index: int, row: Mapping[str, Any]) -> Plot:
    item, axis, theta, counts = fitted(fit, index)
    two, low = item.n_categories == 2, item.lowest_score
    y = PROBABILITY if two and not low else scores_axis(low, low + item.n_categories - 1)
    plot = Plot("implied", "Expected score on ", axis, y, value=name)
    rasch, implied = item.expected(axis.grid[None]), implied_item(item, row).expected(axis.grid[None])
    names = ["Rasch", "Implied 4PL" if two else "Implied slope"]
    plot.curve(names[0], axis.grid, rasch, "apart-0")
    plot.curve(names[1], axis.grid, implied, "apart-1", "main dashed")
    interval = [low + ends[:, 1] for ends in category_proportions(counts)[1:]] if two else []
    plot.observed("Score", theta, low + mean_category(counts), "ink", interval)
    for text, curve, colour, point, shift in [
        (names[0], rasch, "apart-0", 10, -1),
        (names[1], implied, "apart-1", -15, 1),
    ]:
        plot.badge(
            axis.grid[point],
            (curve[0, point] - shift * (y.high - y.low) / 10).clip(y.low, y.high),
            text,
            colour,
        )
    return plot


def frame(scene: Scene) -> Frame:
    analysis, index = scene.document(ANALYSIS), chosen_item(scene)
    model = analysis.models[0]
    fit = analysis.fits[model]
    names, rows = analysis.items, analysis.diagnostics
    row, keys = rows[index], [key for key in _NAMES if any(key in each for each in rows)]
    rated = any("a1" in each for each in rows)

    def cells(i: int) -> list[Node]:
        thresholds = [", ".join(number(rows[i][f"a{k}"]) for k in range(1, 31) if f"a{k}" in rows[i])] * rated
        fit_statistics = (number(rows[i][key]) for key in ("infit", "outfit"))
        return [
            name_button(names[i], names[index]),
            *(_with_error(rows[i], key) for key in keys),
            *thresholds,
            *fit_statistics,
            el("b", rows[i]["flags"].partition(",")[0]),
        ]

    worst_first = sorted(
        range(len(rows)), key=lambda i: (not rows[i]["flags"], -abs(rows[i]["z_a"]) * bool(rows[i]["flags"]))
    )
    header = ["Item", *keys, *["a at each threshold"] * rated, "Infit", "Outfit", "Flagged as"]
    first, _, others = row["flags"].partition(", ")
    found = _FLAGS.get(first, "shows no sign of departing from the Rasch model")
    doubt = (
        " A weak slope, guessing and carelessness look much alike, so this is the likeliest, not the"
        " only, reading." * bool(others)
    )
    if names[index] in analysis.reverse_keyed:
        found, doubt = (
            "runs backwards: higher θ gives a lower answer",
            " Until that is mended, these checks mislead.",
        )
    return Frame(
        [],
        [
            el("p.warning", fit.problem) if fit.problem else None,
            _plot(names[index], fit, index, row),
            scrolling("Diagnostics of every item", table(header, map(cells, worst_first)), classes="fills"),
        ],
        [
            el("h2", f"{counted(sum(bool(each['flags']) for each in rows), 'item')} of {len(rows)} flagged"),
            sentence(f"{names[index]} {found}.{doubt}"),
            *(figure(_NAMES[key], _with_error(row, key)) for key in keys if key in row),
            note(
                f"{MODELS[model].title} fitted; it expects a = 1, c = 0, d = 1."
                " These are first approximations by Linacre's method,"
                " ± one standard error: they point the right way and understate."
                f" Each check flags {FLAG_RATE:.0%} of sound items."
            ),
        ],
    )
