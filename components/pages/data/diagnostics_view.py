"""Linacre's first approximations of a, c and d after a Rasch fit."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import numpy as np

from irtcore import MODELS
from irtcore.arrays import Array
from irtcore.checks.diagnostics import FLAG_RATE
from irtcore.checks.findings import Tag
from irtcore.limits import MOST_CATEGORIES
from irtcore.numerals import in_a_sentence, number
from irtcore.results.estimates import Estimates
from irtcore.results.scale import Scale
from irtcore.stats.linacre import implied_item
from irtcore.ties import falling_order

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...plots.plot import Plot
from ...widgets.tables import figure, note, scrolling, sentence, table
from ..advising import name_button
from ..bank.state import short_model
from .document import OpenAnalysis
from .plots import observed_score
from .state import fitted_item

_FLAGS = {
    "steep": "is steeper than the other items",
    "flat": "is flatter than the other items",
    "guessing": "is passed too often by weak persons, as if by guessing",
    "careless": "is failed too often by strong persons, as if from carelessness",
}
_NAMES = {"a": "Slope a", "c": "Floor c", "d": "Ceiling d"}
_MEAN_SQUARES = {
    "infit": "Infit",
    "outfit": "Outfit",
    # A fit that an earlier release stored has these in their place.
    "predicted_infit": "Infit, from predictions",
    "predicted_outfit": "Outfit, from predictions",
}


def _with_error(row: Mapping[str, Any], key: str, digits: int = 2) -> str:
    return f"{number(row[key], digits)} ± {number(row[f'se_{key}'], digits)}" if key in row else ""


def _plot(name: str, fit: Estimates, row: Mapping[str, Any]) -> Plot:
    item, theta, counts = fit.observed(name)
    plot = observed_score(
        item, theta, counts, "", range(item.lowest_score, item.lowest_score + item.n_categories), "implied"
    )
    plot.value, axis, y = name, plot.x, plot.y
    rasch, implied = item.expected(axis.grid[None]), implied_item(item, row).expected(axis.grid[None])
    names = ["Rasch", "Implied 4PL" if item.n_categories == 2 else "Implied slope"]
    plot.curve(names[1], axis.grid, implied, "apart-1", "main dashed", behind=True)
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


def _estimates(scale: Scale) -> dict[str, tuple[str, Array]]:
    """For each of a, c and d, the narrowest model that was fitted with it, and the items' values.

    Slopes are put on the scale of the Rasch fit, where the approximations are.
    """
    found, rasch_sd = {}, scale.compared[scale.models[0]].latent_variance ** 0.5
    for key in _NAMES:
        models = (x for x in scale.models if key in MODELS[x].parameters and not scale.compared[x].problem)
        if model := next(models, None):
            values = scale.compared[model].bank.column(attrgetter(key))
            title = short_model(model)
            if key == "c" and scale.floors:
                values, title = (
                    np.array(scale.floors),
                    title + " with its own c" * scale.compared[model].common_c,
                )
            found[key] = title, values / (rasch_sd if key == "a" else 1)
    return found


def explanation(scale: Scale) -> Node:
    return note(
        f"The {in_a_sentence(MODELS[scale.models[0]].title)} expects a = 1, c = 0, d = 1. Linacre's"
        " one-step values, ± one standard error, are no estimates: they point the right way and understate."
        f" Fitted slopes are on the same scale. Each check marks {FLAG_RATE:.0%} of Rasch items by chance,"
        " and a mark is no fault: Questions shows what needs work."
    )


def every_item(scale: Scale, show: Callable[[str], Node]) -> Node:
    rows, estimates = scale.rasch_rows, _estimates(scale)
    columns: dict[str, list[Node]] = {"Item": list(map(show, scale.fitted))}
    for key in (key for key in _NAMES if any(key in row for row in rows)):
        columns[f"{key}, one step"] = [_with_error(row, key) for row in rows]
        if key in estimates:
            columns[f"{key}, fitted"] = list(map(number, estimates[key][1].tolist()))
    if any("a1" in row for row in rows):
        slopes = ([row[f"a{k}"] for k in range(1, MOST_CATEGORIES) if f"a{k}" in row] for row in rows)
        columns["a at each threshold"] = [", ".join(map(number, own)) for own in slopes]
    for key, title in _MEAN_SQUARES.items():
        if any(key in row for row in rows):
            columns[title] = [number(row.get(key, np.nan)) for row in rows]
    columns["Likely departure"] = [el("b", row["flags"].partition(",")[0]) for row in rows]
    worst_first = falling_order([abs(row["z_a"]) if row["flags"] else -1 for row in rows])
    return table(list(columns), ([own[i] for own in columns.values()] for i in worst_first), "diagnostics")


def frame(scene: Scene, opened: OpenAnalysis, scale: Scale) -> Frame:
    index = scale.fitted.index(fitted_item(scene))
    fit, name, row = scale.compared[scale.models[0]], scale.fitted[index], scale.rasch_rows[index]
    findings, estimates = scale.findings, _estimates(scale)
    first, _, others = row["flags"].partition(", ")
    if "guessing" in others and any(Tag.GUESSING in x.tags and name in x.items for x in findings):
        first = "guessing"  # The fitted 3PL tells it from a weak slope better than one step can.
    text = f"{name} {_FLAGS.get(first, 'shows no sign of departing from the Rasch model')}."
    if others:
        text += (
            " A weak slope, guessing and carelessness look much alike, so this is only the likeliest reading."
        )
    if grave := [x for x in findings if x.severity == "blocks" or (Tag.KEY in x.tags and name in x.items)]:
        text = f"These checks mislead until this finding is dealt with: {grave[0].title}."

    def beside_the_fit(key: str) -> Node:
        own = (
            f"Fitted by the {estimates[key][0]}: {number(estimates[key][1][index])}"
            if key in estimates
            else ""
        )
        return el(
            "div", figure(f"{_NAMES[key]}, one step", _with_error(row, key)), el("p", own) if own else None
        )

    return Frame(
        [],
        [
            el("p.warning", fit.problem) if fit.problem else None,
            _plot(name, fit, row),
            scrolling(
                "Diagnostics of every item",
                every_item(scale, lambda x: name_button(x, name)),
                classes="fills",
            ),
        ],
        [sentence(text), *(beside_the_fit(key) for key in _NAMES if key in row), explanation(scale)],
    )
