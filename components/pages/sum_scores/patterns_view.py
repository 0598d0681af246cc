"""Two response patterns: their likelihoods, posteriors and estimates."""

import numpy as np

from irtcore import Item
from irtcore.scoring.persons import METHODS, pattern_estimates
from irtcore.scoring.posteriors import TOLERANCE, excess, pattern_posterior

from ...live.nodes import Node, each, el, held, held_text
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, from_zero
from ...plots.plot import Plot
from ...widgets.controls import button, setting
from ...widgets.tables import note, sentence, table
from ...widgets.terms import explained
from ...widgets.words import number
from .models import AXIS, SHOWN, THETAS
from .verdict import verdict_of

_NAMES = {"x": "A", "y": "B"}
_ORDERS = ["A", "B", "Both the same", "Neither: they cross"]


def _picker(scene: Scene, field: str, categories: int, colour: str) -> Node:
    pattern = scene[field]

    def chip(i: int) -> Node:
        changed = (*pattern[:i], (pattern[i] + 1) % categories, *pattern[i + 1 :])
        label = f"Pattern {_NAMES[field]}, item {i + 1}: {pattern[i]}"
        role = "above" if pattern[i] == categories - 1 else "below" if pattern[i] else ""
        return button(
            pattern[i],
            setting(**{field: ",".join(map(str, changed))}),
            aria_label=label,
            title="Click to change",
            classes=f"chip {role}",
        )

    name = el("b.pattern-name", el("span.swatch", classes=colour), f" Pattern {_NAMES[field]}")
    return el(
        "div.row.wrapping", name, *map(chip, range(len(pattern))), el("span.note", f"sum {sum(pattern)}")
    )


def _order(a_above: float, b_above: float) -> str:
    return _ORDERS[
        (3 if b_above > TOLERANCE else 1) if a_above > TOLERANCE else (0 if b_above > TOLERANCE else 2)
    ]


def _say(order: str, sums: list[int]) -> str:
    higher = "" if sums[0] == sums[1] else "A" if sums[0] > sums[1] else "B"
    if order == _ORDERS[2]:
        return (
            f"{higher} has the higher sum, yet both say exactly the same about θ."
            if higher
            else "The sums are equal, and both say exactly the same about θ."
        )
    if order == _ORDERS[3]:
        return "The distribution functions cross, so neither pattern points wholly to a higher θ."
    if not higher:
        return f"The sums are equal, yet {order} points to a higher θ."
    return f"{higher} has the higher sum, " + (
        "and points to the higher θ." if order == higher else f"yet {order} points to the higher θ."
    )


def frame(scene: Scene, items: list[Item]) -> Frame:
    colours = palette.unordered(2)
    posteriors = [pattern_posterior(items, scene[field]) for field in _NAMES]
    estimates = [pattern_estimates(items, scene[field]) for field in _NAMES]
    plots = []
    for verb, title in [
        ("likelihood", "Likelihood"),
        ("density", "Posterior density"),
        ("distribution", "Posterior distribution function"),
    ]:
        curves = np.stack(
            np.broadcast_arrays(*(getattr(each_one, verb)[:, SHOWN] for each_one in posteriors)), axis=-1
        )
        peaks = curves.max(axis=1, keepdims=True)
        if verb == "likelihood" and peaks[0].min() < peaks[0].max() / 30:
            title, curves = "Likelihood, each scaled to its peak", curves / np.maximum(peaks, 1e-300)
        plot = Plot(
            verb,
            title,
            AXIS,
            PROBABILITY
            if (verb != "density" and curves[0].max() > 0.8) or verb == "distribution"
            else from_zero(curves),
        )
        for k, name in enumerate(_NAMES.values()):
            plot.curve(f"Pattern {name}", THETAS, curves[..., k], colours[k], "main dashed" if k else "main")
        at = (
            np.stack([posterior.mean for posterior in posteriors], axis=-1)
            if verb == "distribution"
            else None
        )
        plot.label_curves(list(_NAMES.values()), THETAS, curves, colours, at)
        plots.append(plot)

    first, second = (posterior.distribution for posterior in posteriors)
    order = each(_order, excess(first, second), excess(second, first))
    sums = [sum(scene[field]) for field in _NAMES]
    rows = (
        [
            el("span", *explained(method.upper())),
            *(
                el("b.number", each(lambda x: number(x) if x == x else "none", found[method].theta))
                for found in estimates
            ),
        ]
        for method in METHODS
    )
    verdict, facts = verdict_of(items)
    facts["higher"] = Fact("The pattern that points to the higher θ", held_text(order), _ORDERS)
    for name, found in zip("ab", estimates, strict=True):
        facts |= {
            f"{method}-{name}": Fact(
                f"The {method.upper()} estimate for {name.upper()}", held(found[method].theta)
            )
            for method in METHODS
        }
    summary = el(
        "div.stack.beside-plots.telling",
        table(["Estimate of θ", "A", "B"], rows),
        note(
            "A distribution function further to the right means a higher θ."
            " The population is N(0, 1). ML is none when the likelihood has no peak."
        ),
    )
    return Frame(
        [],
        [
            el(
                "div.stack.beside-plots",
                *(
                    _picker(scene, field, items[0].n_categories, colour)
                    for field, colour in zip(_NAMES, colours, strict=True)
                ),
            ),
            el("div.columns", *(el("div.column", plot) for plot in plots[:2])),
            el("div.columns", el("div.column", plots[2]), el("div.column", summary)),
        ],
        [sentence(each(lambda row: _say(row, sums), order)), *verdict],
        facts,
        caption="; ".join(
            f"Pattern {name}: {' '.join(map(str, scene[field]))}" for field, name in _NAMES.items()
        ),
    )
