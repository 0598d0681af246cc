"""The equations in words and symbols, with irtcore's numbers put in."""

from functools import partial

import numpy as np

from irtcore import DICHOTOMIZATIONS, Item, NominalItem
from irtcore.arrays import Array
from irtcore.numerals import number, subscript

from ...live.nodes import Node, each, el
from ...widgets.tables import scrolling
from ...widgets.words import exact, significant
from .shown_item import ShownItem

_OGIVES = {"logistic": "G(z) = 1 / (1 + exp(−z))", "normal": "G = the normal distribution function"}


def _term(value: float) -> str:
    text = exact(value)
    return f"({text})" if value < 0 or "×" in text else text


def _boundary(
    k: int, theta: float, a: float, b: float, c: float, d: float, scale: float, step: float, q: float
) -> str:
    slope = _term(a) if scale == 1 else f"{scale:g} × {_term(a)}"
    curve = f"G({slope} × ({_term(theta).strip('()')} − {_term(b)} − {_term(step)}))"
    stretched = "" if (c, d) == (0, 1) else f"{_term(c)} + ({_term(d)} − {_term(c)}) × "
    return f"q{subscript(k)} = {stretched}{curve} = {number(q, 3)}"


def _weights(reading: ShownItem[Item | NominalItem], unknown: Array) -> list[Node]:
    weights = reading.here.weights
    names = [f"w{subscript(k)}" for k in range(weights.shape[-1])]
    lines = {name: weights[..., k] for k, name in enumerate(names) if k}
    lines[f"total = {names[0]} + {'… + ' * (len(names) > 2)}{names[-1]}"] = weights.sum(axis=-1)
    return [
        el("p.rule", "Weights: w₀ = 1, and wₖ = wₖ₋₁ × qₖ / (1 − qₖ)"),
        *(
            el("p", f"{name} = ", each(partial(significant, digits=3), x), hidden=unknown)
            for name, x in lines.items()
        ),
    ]


def _ordered(reading: ShownItem[Item | NominalItem], item: Item) -> list[Node]:
    q = item.boundaries(reading.theta)
    given = (reading.theta, item.a, item.b, item.c, item.d, item.D)
    rule = DICHOTOMIZATIONS[reading.item.dichotomization]
    texts = [each(lambda values: [number(x, 3) for x in values], v) for v in (q, reading.probabilities)]

    def category(k: int, impossible: bool, q: list[str], p: list[str]) -> str:
        return f"P({reading.scores[k]}) " + (
            "does not exist" if impossible else f"= {rule.worked(k, q, p)} = {p[k]}"
        )

    # A match to an impossible item has no numbers of its own.
    unknown = reading.impossible & (reading.item is item)
    return [
        el("p.rule", "qₖ = c + (d − c) G(D a (θ − b − Fₖ))"),
        *(
            el("p", each(partial(_boundary, k + 1), *given, item.steps[..., k], q[..., k]), hidden=unknown)
            for k in range(q.shape[-1])
        ),
        *(_weights(reading, unknown) if rule.adds_logits else ()),
        el("p.rule", rule.formula),
        *(el("p", each(partial(category, k), reading.impossible, *texts)) for k in range(item.n_categories)),
        el("p.note", _OGIVES[item.ogive]),
    ]


def _nominal(reading: ShownItem[Item | NominalItem], item: NominalItem) -> list[Node]:
    def option(score: int, slope: float, theta: float, intercept: float, p: float) -> str:
        return f"P({score}) = exp({_term(slope)} × {_term(theta)} + {_term(intercept)}) / S = {number(p, 3)}"

    columns = (np.moveaxis(x, -1, 0) for x in (item.slopes, item.intercepts, reading.probabilities))
    return [
        el("p.rule", "P(k) = exp(aₖ θ + cₖ) / S"),
        *(
            el("p", each(partial(option, score), a, reading.theta, c, p))
            for score, a, c, p in zip(reading.scores, *columns, strict=True)
        ),
        el("p.note", "S is the sum of all the numerators."),
    ]


def equations(reading: ShownItem[Item | NominalItem], label: str) -> Node:
    item = reading.asked or reading.item
    lines = _nominal(reading, item) if isinstance(item, NominalItem) else _ordered(reading, item)
    if first := reading.scores[0]:
        lines.append(el("p.note", f"k counts the categories from 0, so k = 0 is the score {first}."))
    return scrolling(label, *lines, classes="equations below-plots")
