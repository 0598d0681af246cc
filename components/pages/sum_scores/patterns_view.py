"""Two response patterns: their likelihoods, posteriors and estimates."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.numerals import number
from irtcore.scoring.persons import METHODS, Estimate, pattern_estimates
from irtcore.scoring.posterior_curves import PosteriorCurves, pattern_curves

from ...live.nodes import Node, each, el, held, held_text
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, Axis, from_zero
from ...plots.plot import Plot
from ...widgets.controls import action, button
from ...widgets.parts import part
from ...widgets.tables import note, sentence, table
from ...widgets.teaching import opening_question
from ...widgets.terms import explained
from ...widgets.words import counted
from .verdict import verdict_of
from .window import axis_for, within

_NAMES = {"x": "A", "y": "B"}
_CURVES = ("likelihood", "density", "distribution")
_PULLS = ["Nearer to 0", "As far from 0", "Further from 0"]
_GUESSES = {"eap": "Cautious (EAP)", "ml": "Best fit (ML)", "wle": "Corrected (WLE)"}
_ORDERS = ["A", "B", "Both the same", "Neither: they cross"]


def _picker(scene: Scene, field: str, categories: int, colour: str) -> Node:
    pattern = scene[field]

    def chip(i: int) -> Node:
        label = f"Person {_NAMES[field]}, item {i + 1}: {pattern[i]}"
        role = "above" if pattern[i] == categories - 1 else "below" if pattern[i] else ""
        return button(
            pattern[i],
            action("cycle", field, i),
            repeats=True,
            aria_label=label,
            title="Click to change",
            classes=f"chip content {role}",
        )

    name = el("b.pattern-name", el("span.swatch", classes=colour), f" Person {_NAMES[field]}")
    return el(
        "div.row.wrapping",
        name,
        *map(chip, range(len(pattern))),
        el("span.note", counted(sum(pattern), "mark")),
    )


def _estimate(found: Estimate) -> Node:
    def write(theta: float, tied: list[float]) -> str:
        return (
            number(theta)
            if theta == theta
            else " or ".join(map(number, tied))
            if tied[0] == tied[0]
            else "none"
        )

    tied = np.reshape(found.tied, (-1, 1, 2))
    return el(
        "b.number", each(write, found.theta, tied), classes=np.where(np.isnan(tied[..., 0]), "", "tied")
    )


def _order(a_higher: float, b_higher: float) -> str:
    """Who is higher, from how far each pattern's distribution function dips below the other's."""
    return _ORDERS[(3 if b_higher else 0) if a_higher else (1 if b_higher else 2)]


def _say(sums: list[int], order: str, means: list[float]) -> str:
    if never := [name for name, mean in zip(_NAMES.values(), means, strict=True) if mean != mean]:
        return f"Nobody answers as {' or '.join(never)} does: a graded item with a slope of 0 never scores 1."
    higher = "" if sums[0] == sums[1] else "A" if sums[0] > sums[1] else "B"
    if order == _ORDERS[2]:
        return (
            f"{higher} has more marks, yet" if higher else "Their marks are equal, and"
        ) + " their answers say exactly the same about their level."
    if order == _ORDERS[3]:
        return "Neither comes out higher throughout: their curves for “below θ” cross."
    if not higher:
        return f"Their marks are equal, yet {order}'s answers point to the higher level."
    joiner = "and" if order == higher else "yet"
    return f"{higher} has more marks, {joiner} {order}'s answers point to the higher level."


def _on_the_estimates(found: list[Estimate]) -> Node:
    """Notes on the table of estimates, each shown only while the table has an entry that needs it."""
    is_single = np.hstack(np.broadcast_arrays(*(np.isfinite(x.theta).reshape(-1, 1) for x in found)))
    is_tied = np.hstack(
        np.broadcast_arrays(*(np.isfinite(np.reshape(x.tied, (-1, 2))[:, :1]) for x in found))
    )
    return el(
        "div",
        note("The further right a person's curve lies, the higher that person's level."),
        note(
            "“none”: no level fits best. With full marks, say, a higher level always fits better.",
            hidden=np.asarray((is_single | is_tied).all(axis=1)),
        ),
        note("“or”: two levels fit equally well.", hidden=np.asarray(~is_tied.any(axis=1))),
    )


def _likelihood_axis(curves: Array) -> Axis:
    """An axis that is sized to the likelihoods, and never passes 1."""
    axis = from_zero(curves)
    if axis.high >= 1 or axis.growth is None:
        return PROBABILITY
    return axis._replace(growth=np.minimum(axis.growth, 1 / axis.high))


def _plots(posteriors: PosteriorCurves, colours: list[str]) -> list[Plot]:
    x = axis_for(posteriors)
    theta, likelihood, density, distribution = within(
        x, posteriors, posteriors.log_likelihood, posteriors.density, posteriors.distribution
    )
    title, likelihood = "Chance of the answers (likelihood)", np.exp(likelihood)
    tops = likelihood[0].max(axis=0)
    if tops.min() < max(tops.max() / 30, 1e-4):
        title = "Chance of the answers, each rescaled"
        _, likelihood = within(x, posteriors, posteriors.relative_likelihood)
    plots = [
        Plot("likelihood", title, x, _likelihood_axis(likelihood)),
        Plot("density", "Probable levels (posterior)", x, from_zero(density)),
        Plot("distribution", "Chance that the level is below θ", x, PROBABILITY),
    ]
    for plot, curves, at in zip(
        plots, (likelihood, density, distribution), (None, None, posteriors.mean.T), strict=True
    ):
        for k, name in enumerate(_NAMES.values()):
            plot.curve(f"Person {name}", theta, curves[..., k], colours[k], "main dashed" if k else "main")
        plot.label_curves(list(_NAMES.values()), theta, curves, colours, at)
    return plots


def _facts_of(name: str, found: Mapping[str, Estimate]) -> dict[str, Fact]:
    facts = {
        f"{method}-{name}": Fact(
            f"The {method.upper()} estimate for {name.upper()}",
            held(found[method].theta),
            told_by=[f"{method}-{name}"],
        )
        for method in METHODS
    }
    eap, ml = (abs(held(found[method].theta)) for method in ("eap", "ml"))
    if np.isfinite([eap, ml]).all():
        facts[f"pull-{name}"] = Fact(
            f"The EAP estimate for {name.upper()}, compared with ML",
            _PULLS[1 if abs(eap - ml) < 0.005 else 0 if eap < ml else 2],
            _PULLS,
            told_by=["density", "distribution", "eap-*"],
        )
    facts[f"peak-{name}"] = Fact(
        f"Whether the likelihood of {name.upper()} has a peak",
        "yes" if np.isfinite([held(found["ml"].theta), held(found["ml"].tied)]).any() else "no",
        ["yes", "no"],
        told_by=["likelihood", f"ml-{name}"],
    )
    return facts


def frame(scene: Scene, items: list[Item]) -> Frame:
    colours = palette.unordered(2)
    posteriors = pattern_curves(items, [scene[field] for field in _NAMES])
    estimates = [pattern_estimates(items, scene[field]) for field in _NAMES]
    plots = _plots(posteriors, colours)
    order = each(_order, *(breach[0] for breach in posteriors.breaches()))
    sums = [sum(scene[field]) for field in _NAMES]
    rows = (
        [
            el("span", *explained(_GUESSES[method])),
            *(
                part(f"{method}-{name.lower()}", f"{method.upper()} for {name}", _estimate(found[method]))
                for name, found in zip(_NAMES.values(), estimates, strict=True)
            ),
        ]
        for method in METHODS
    )
    verdict, facts = verdict_of(items, not posteriors.is_plain)
    if np.isfinite(posteriors.mean[:, 0]).all():
        facts["higher"] = Fact(
            "Whose answers point to the higher level",
            held_text(order),
            _ORDERS,
            told_by=[*_CURVES, "*-a", "*-b", "verdict", "pairs"],
        )
    for name, found in zip("ab", estimates, strict=True):
        facts |= _facts_of(name, found)
    how_to_read = _on_the_estimates([found[method] for found in estimates for method in METHODS])
    summary = el(
        "div.stack.beside-plots",
        part("estimates", "The estimates of θ", table(["Estimated level", "A", "B"], rows)),
        part("notes", "Further notes", how_to_read),
    )
    pickers = (
        _picker(scene, field, items[0].n_categories, colour)
        for field, colour in zip(_NAMES, colours, strict=True)
    )
    return Frame(
        [],
        [
            opening_question("Two persons take the same test. Do more marks always mean a higher level?"),
            part(
                "patterns", "The two persons' answers", el("div.stack.beside-plots", *pickers), is_given=True
            ),
            el("div.columns", *(el("div.column", plot) for plot in plots[:2])),
            el("div.columns", el("div.column", plots[2]), el("div.column", summary)),
        ],
        [sentence(each(partial(_say, sums), order, posteriors.mean.T)), *verdict],
        facts,
        caption="; ".join(
            f"Person {name}: {' '.join(map(str, scene[field]))}" for field, name in _NAMES.items()
        ),
    )
