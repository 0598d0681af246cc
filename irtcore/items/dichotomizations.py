"""The rules that turn boundary curves into category curves, and back.

Boundaries and categories lie on the first axis of every array here.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import accumulate
from typing import ClassVar

import numpy as np

from ..arrays import Array, log_sum, running_total
from ..errors import InputError
from ..numerals import subscript
from .ogives import Logs

HALF_POINT = "half-point"
"""The one kind of threshold that belongs to no rule."""
DICHOTOMIZATIONS: dict[str, type["Dichotomization"]] = {}
"""Every rule, by its name."""


class Dichotomization(ABC):
    """A rule that makes category curves from the boundary curves q = c + (d − c) G(z).

    A subclass that sets `name` is registered under it, and then works wherever a dichotomization is
    named. It defines `combine`, `differentiate` and `sides`. With one boundary, P_1 must be q_1.
    `self.curve.above` is log q and `self.curve.below` is log (1 − q), both of shape (m, ...).

    >>> from irtcore.items.ogives import OGIVES
    >>> rule = DICHOTOMIZATIONS["sequential"](OGIVES["logistic"].logs(np.zeros(2)))
    >>> rule.author, rule.question
    ('Tutz', 'P(k or higher | reached k−1)')
    """

    name: ClassVar[str]
    author: ClassVar[str]
    """Whom the family is called after. By default it is the name, capitalised."""
    question: ClassVar[str] = "qₖ"
    """What q_k is the chance of."""
    formula: ClassVar[str] = "P(k) = f(q₁, …, qₘ)"
    needs_order: ClassVar[bool] = False
    """Whether boundary curves that cross would give a negative probability."""
    adds_logits: ClassVar[bool] = False
    """Whether log P_k is, up to a constant, the sum of the log odds of boundaries 1..k."""

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            return
        # A notebook cell that is run again defines its class again.
        if cls.name == HALF_POINT or DICHOTOMIZATIONS.get(cls.name, cls).__qualname__ != cls.__qualname__:
            raise InputError(f"The name {cls.name!r} is taken. Give {cls.__name__} another.")
        cls.author = vars(cls).get("author", cls.name.capitalize())
        DICHOTOMIZATIONS[cls.name] = cls

    def __init__(self, ogive: Logs, c: Array | float = 0.0, d: Array | float = 1.0) -> None:
        self.ogive, self.c, self.d = ogive, c, d
        self.curve = ogive.between(c, d)

    @cached_property
    def log_categories(self) -> Array:
        """What `combine` gives, computed once."""
        return self.combine()

    @abstractmethod
    def combine(self) -> Array:
        """log P_k, of shape (m + 1, ...).

        >>> np.exp(rule.combine())
        array([0.5 , 0.25, 0.25])
        """

    @abstractmethod
    def differentiate(self, dz: Array | float) -> Array:
        """The derivative of each log P_k, of shape (m + 1, ...), when each z moves at the rate `dz`.

        >>> rule.differentiate(1.0)
        array([-0.5,  0. ,  1. ])
        """

    @staticmethod
    @abstractmethod
    def sides(boundary: int, n_categories: int) -> tuple[range, range]:
        """The categories below and above boundary 1..m that it compares.

        >>> rule.sides(2, 4)
        (range(1, 2), range(2, 4))
        """

    @classmethod
    def logits(cls, log_p: Array) -> Array:
        """The log odds of this kind of boundary, of shape (m, ...), from any item's log P_k.

        >>> np.exp(rule.logits(np.log([0.2, 0.2, 0.6])))
        array([4., 3.])
        """
        sides = (cls.sides(k, len(log_p)) for k in range(1, len(log_p)))
        return np.stack([reduce(log_sum, log_p[high]) - reduce(log_sum, log_p[low]) for low, high in sides])

    @staticmethod
    def worked(k: int, q: Sequence[str], p: Sequence[str]) -> str:
        """The right side of `formula` for category k, from the texts of q_1..q_m and P_0..P_m.

        >>> rule.worked(1, ["0.8", "0.4"], ["0.20", "0.48", "0.32"])
        '0.8 × (1 − 0.4)'
        """
        return f"f({', '.join(q)})"

    def rates(self, dz: Array | float) -> tuple[Array, Array]:
        """The derivatives of log q and of −log (1 − q), each of shape (m, ...), when z moves at `dz`.

        >>> rule.rates(1.0)
        (array([0.5, 0.5]), array([0.5, 0.5]))
        """
        above, below, slope = self.curve
        return np.exp(slope - above) * dz, np.exp(slope - below) * dz


def log_softmax(weights: Array) -> Array:
    shifted = weights - weights.max(axis=0)
    return shifted - np.log(np.exp(shifted).sum(axis=0))


def softmax_derivatives(log_p: Array, rates: Array) -> Array:
    """The derivative of `log_softmax`, given the derivatives of its weights."""
    # Measuring from the likeliest category avoids cancellation in the tails.
    likeliest = log_p == log_p.max(axis=0)
    rates = rates - (rates * likeliest).sum(axis=0) / likeliest.sum(axis=0)
    return rates - (np.exp(log_p) * rates).sum(axis=0)


def _log_at_least(log_p: Array) -> Array:
    return np.stack(list(accumulate(log_p[:0:-1], log_sum))[::-1])


def _with_zero_last(values: Array) -> Array:
    return np.concatenate([values, np.zeros_like(values[:1])])


class Adjacent(Dichotomization):
    """Rasch: q_k = P(X = k given X is k − 1 or k), so P_k ∝ Π_{j≤k} q_j / (1 − q_j)."""

    name = "adjacent"
    author = "Rasch"
    question = "P(k | k−1 or k)"
    formula = "P(k) = wₖ / total"
    adds_logits = True

    def combine(self) -> Array:
        return log_softmax(running_total(self.curve.above - self.curve.below))

    def differentiate(self, dz: Array | float) -> Array:
        rise, fall = self.rates(dz)
        return softmax_derivatives(self.log_categories, running_total(rise + fall))

    @staticmethod
    def sides(boundary: int, n_categories: int) -> tuple[range, range]:
        return range(boundary - 1, boundary), range(boundary, boundary + 1)

    @classmethod
    def logits(cls, log_p: Array) -> Array:
        return log_p[1:] - log_p[:-1]

    @staticmethod
    def worked(k: int, q: Sequence[str], p: Sequence[str]) -> str:
        return f"w{subscript(k)} / total"


class Cumulative(Dichotomization):
    """Samejima: q_k = P(X ≥ k), so P_k = q_k − q_{k+1}."""

    name = "cumulative"
    author = "Samejima"
    question = "P(k or higher)"
    formula = "P(k) = qₖ − qₖ₊₁"
    needs_order = True

    def combine(self) -> Array:
        above, below, _ = self.ogive
        # Subtract in whichever tail is the smaller, where the logs keep their digits.
        larger, smaller = np.minimum(below[1:], above[:-1]), np.minimum(below[:-1], above[1:])
        # Equal boundaries leave their category empty, however their last digits were rounded.
        gap = np.where(smaller < larger * (1 + 1e-14), smaller - larger, 0)
        with np.errstate(divide="ignore"):
            middle = np.log(self.d - self.c) + larger + np.log(-np.expm1(gap))
        return np.concatenate([self.curve.below[:1], middle, self.curve.above[-1:]])

    def differentiate(self, dz: Array | float) -> Array:
        # A category between two equal boundaries is empty and adds nothing.
        log_p = np.where(self.log_categories > -np.inf, self.log_categories, np.inf)
        rates = _with_zero_last(-np.exp(self.curve.slope - log_p[:-1]) * dz)
        rates[1:] += np.exp(self.curve.slope - log_p[1:]) * dz
        return rates

    @staticmethod
    def sides(boundary: int, n_categories: int) -> tuple[range, range]:
        return range(boundary), range(boundary, n_categories)

    @classmethod
    def logits(cls, log_p: Array) -> Array:
        return _log_at_least(log_p) - _log_at_least(log_p[::-1])[::-1]

    @staticmethod
    def worked(k: int, q: Sequence[str], p: Sequence[str]) -> str:
        return " − ".join(["1", *q, "0"][k : k + 2])


class Sequential(Dichotomization):
    """Tutz: q_k = P(X ≥ k given X ≥ k − 1), so P_k = (1 − q_{k+1}) Π_{j≤k} q_j."""

    name = "sequential"
    author = "Tutz"
    question = "P(k or higher | reached k−1)"
    formula = "P(k) = q₁ × … × qₖ × (1 − qₖ₊₁)"

    def combine(self) -> Array:
        return running_total(self.curve.above) + _with_zero_last(self.curve.below)

    def differentiate(self, dz: Array | float) -> Array:
        rise, fall = self.rates(dz)
        return running_total(rise) - _with_zero_last(fall)

    @staticmethod
    def sides(boundary: int, n_categories: int) -> tuple[range, range]:
        return range(boundary - 1, boundary), range(boundary, n_categories)

    @classmethod
    def logits(cls, log_p: Array) -> Array:
        return _log_at_least(log_p) - log_p[:-1]

    @staticmethod
    def worked(k: int, q: Sequence[str], p: Sequence[str]) -> str:
        return " × ".join([*q[:k], *(f"(1 − {stop})" for stop in q[k : k + 1])])


def dichotomization_named(name: str) -> type[Dichotomization]:
    if name not in DICHOTOMIZATIONS:
        raise InputError(f"There is no dichotomization {name!r}. Choose from {', '.join(DICHOTOMIZATIONS)}.")
    return DICHOTOMIZATIONS[name]
