"""The equations in words and symbols, with irtcore's numbers put in."""

from collections.abc import Callable
from functools import partial

import numpy as np

from irtcore import NominalItem
from irtcore.numerals import subscript

from ...live.nodes import Node, each, el
from ...widgets.tables import scrolling
from ...widgets.words import number
from .shown_item import ShownItem

_OGIVES = {"logistic": "G(z) = 1 / (1 + exp(−z))", "normal": "G = the normal distribution function"}


def _term(value: float) -> str:
    text = number(value, 2 if round(value, 2) == value else 3)
    return f"({text})" if value < 0 else text


def _boundary(
    k: int, theta: float, a: float, b: float, c: float, d: float, scale: float, step: float, q: float
) -> str:
    slope = _term(a) if scale == 1 else f"{scale:g} × {_term(a)}"
    curve = f"G({slope} × ({_term(theta).strip('()')} − {_term(b)} − {_term(step)}))"
    stretched = "" if (c, d) == (0, 1) else f"{_term(c)} + ({_term(d)} − {_term(c)}) × "
    return f"q{subscript(k)} = {stretched}{curve} = {number(q, 3)}"


def _adjacent(k: int, q: list[str], p: list[str]) -> str:
    return f"{p[k - 1]} × {q[k - 1]} / (1 − {q[k - 1]})" if k else "whatever makes the sum 1"


def _cumulative(k: int, q: list[str], _: list[str]) -> str:
    return " − ".join(["1", *q, "0"][k : k + 2])


def _sequential(k: int, q: list[str], _: list[str]) -> str:
    return " × ".join([*q[:k], *(f"(1 − {stop})" for stop in q[k : k + 1])])


_RULES: dict[str, tuple[str, Callable[[int, list[str], list[str]], str]]] = {
    "adjacent": ("P(k) = P(k−1) × qₖ / (1 − qₖ)", _adjacent),
    "cumulative": ("P(k) = qₖ − qₖ₊₁", _cumulative),
    "sequential": ("P(k) = q₁ × … × qₖ × (1 − qₖ₊₁)", _sequential),
}


def _ordered(reading: ShownItem) -> list[Node]:
    item = reading.asked or reading.item
    q = item.boundaries(reading.theta)
    given = (reading.theta, item.a, item.b, item.c, item.d, item.D)
    rule, written = _RULES[reading.item.dichotomization]
    texts = [each(lambda values: [number(x, 3) for x in values], v) for v in (q, reading.probabilities)]

    def category(k: int, impossible: bool, q: list[str], p: list[str]) -> str:
        return f"P({reading.scores[k]}) " + (
            "does not exist" if impossible else f"= {written(k, q, p)} = {p[k]}"
        )

    return [
        el("p.rule", "qₖ = c + (d − c) G(D a (θ − b − Fₖ))"),
        *(
            el("p", each(partial(_boundary, k + 1), *given, item.steps[..., k], q[..., k]))
            for k in range(q.shape[-1])
        ),
        el("p.rule", rule),
        *(el("p", each(partial(category, k), reading.impossible, *texts)) for k in range(item.n_categories)),
        el("p.note", _OGIVES[item.ogive]),
    ]


def _nominal(reading: ShownItem) -> list[Node]:
    def option(score: int, slope: float, theta: float, intercept: float, p: float) -> str:
        return f"P({score}) = exp({_term(slope)} × {_term(theta)} + {_term(intercept)}) / S = {number(p, 3)}"

    columns = (
        np.moveaxis(x, -1, 0) for x in (reading.item.slopes, reading.item.intercepts, reading.probabilities)
    )
    return [
        el("p.rule", "P(k) = exp(aₖ θ + cₖ) / S"),
        *(
            el("p", each(partial(option, score), a, reading.theta, c, p))
            for score, a, c, p in zip(reading.scores, *columns, strict=True)
        ),
        el("p.note", "S is the sum of all the numerators."),
    ]


def equations(reading: ShownItem, label: str) -> Node:
    lines = _nominal(reading) if isinstance(reading.item, NominalItem) else _ordered(reading)
    return scrolling(label, *lines, classes="equations below-plots telling")
