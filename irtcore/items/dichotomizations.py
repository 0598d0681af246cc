"""The three rules that turn boundary curves into category curves, and back.

Boundaries and categories lie on the first axis of every array here.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import accumulate

import numpy as np

from ..arrays import Array, log_sum, running_total
from ..errors import InputError
from .ogives import Logs


class Dichotomization(ABC):
    """The category curves that go with the boundary curves c + (d − c) G(z)."""

    def __init__(self, ogive: Logs, c: Array | float = 0.0, d: Array | float = 1.0) -> None:
        self.ogive, self.c, self.d = ogive, c, d
        self.curve = ogive.between(c, d)

    @cached_property
    def log_categories(self) -> Array:
        return self._log_categories()

    @abstractmethod
    def _log_categories(self) -> Array: ...

    @abstractmethod
    def scores(self, dz: Array | float) -> Array:
        """The derivative of each log P_k when each boundary's z moves at the rate `dz`."""

    @staticmethod
    @abstractmethod
    def sides(boundary: int, n_categories: int) -> tuple[range, range]:
        """The categories below and above boundary 1..m that it compares."""

    @staticmethod
    @abstractmethod
    def logits(log_p: Array) -> Array:
        """The log odds of this kind of boundary, from any item's log P_k."""

    def _rates(self, dz: Array | float) -> tuple[Array, Array]:
        """The derivatives of log q and of −log (1 − q)."""
        above, below, slope = self.curve
        return np.exp(slope - above) * dz, np.exp(slope - below) * dz


def log_softmax(weights: Array) -> Array:
    shifted = weights - weights.max(axis=0)
    return shifted - np.log(np.exp(shifted).sum(axis=0))


def softmax_scores(log_p: Array, rates: Array) -> Array:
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

    def _log_categories(self) -> Array:
        return log_softmax(running_total(self.curve.above - self.curve.below))

    def scores(self, dz: Array | float) -> Array:
        rise, fall = self._rates(dz)
        return softmax_scores(self.log_categories, running_total(rise + fall))

    @staticmethod
    def sides(boundary: int, n_categories: int) -> tuple[range, range]:
        return range(boundary - 1, boundary), range(boundary, boundary + 1)

    @staticmethod
    def logits(log_p: Array) -> Array:
        return log_p[1:] - log_p[:-1]


class Cumulative(Dichotomization):
    """Samejima: q_k = P(X ≥ k), so P_k = q_k − q_{k+1}."""

    def _log_categories(self) -> Array:
        above, below, _ = self.ogive
        # Subtract in whichever tail is the smaller, where the logs keep their digits.
        upper_tail = above[1:] > below[:-1]
        larger = np.where(upper_tail, below[1:], above[:-1])
        smaller = np.where(upper_tail, below[:-1], above[1:])
        with np.errstate(divide="ignore"):
            middle = np.log(self.d - self.c) + larger + np.log(-np.expm1(np.minimum(smaller - larger, 0)))
        return np.concatenate([self.curve.below[:1], middle, self.curve.above[-1:]])

    def scores(self, dz: Array | float) -> Array:
        # A category between two equal boundaries is empty and adds nothing.
        log_p = np.where(self.log_categories > -np.inf, self.log_categories, np.inf)
        scores = _with_zero_last(-np.exp(self.curve.slope - log_p[:-1]) * dz)
        scores[1:] += np.exp(self.curve.slope - log_p[1:]) * dz
        return scores

    @staticmethod
    def sides(boundary: int, n_categories: int) -> tuple[range, range]:
        return range(boundary), range(boundary, n_categories)

    @staticmethod
    def logits(log_p: Array) -> Array:
        return _log_at_least(log_p) - _log_at_least(log_p[::-1])[::-1]


class Sequential(Dichotomization):
    """Tutz: q_k = P(X ≥ k given X ≥ k − 1), so P_k = (1 − q_{k+1}) Π_{j≤k} q_j."""

    def _log_categories(self) -> Array:
        return running_total(self.curve.above) + _with_zero_last(self.curve.below)

    def scores(self, dz: Array | float) -> Array:
        rise, fall = self._rates(dz)
        return running_total(rise) - _with_zero_last(fall)

    @staticmethod
    def sides(boundary: int, n_categories: int) -> tuple[range, range]:
        return range(boundary - 1, boundary), range(boundary, n_categories)

    @staticmethod
    def logits(log_p: Array) -> Array:
        return _log_at_least(log_p) - log_p[:-1]


DICHOTOMIZATIONS: dict[str, type[Dichotomization]] = {
    "adjacent": Adjacent,
    "cumulative": Cumulative,
    "sequential": Sequential,
}


def dichotomization_named(name: str) -> type[Dichotomization]:
    if name not in DICHOTOMIZATIONS:
        raise InputError(f"There is no dichotomization {name!r}. Choose from {', '.join(DICHOTOMIZATIONS)}.")
    return DICHOTOMIZATIONS[name]
