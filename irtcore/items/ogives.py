"""The S-shaped functions G that a boundary curve is made of, in logs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_ndtr, logit, ndtr, ndtri

from ..arrays import Array, log_sum


class Logs(NamedTuple):
    """log q, log (1 − q) and log dq/dz of a curve q(z)."""

    above: Array
    below: Array
    slope: Array

    def between(self, c: Array | float, d: Array | float) -> "Logs":
        """The curve c + (d − c) q."""
        if not np.count_nonzero(c) and not np.count_nonzero(d != 1):
            return self
        with np.errstate(divide="ignore"):
            height, floor, ceiling = np.log(d - c), np.log(c), np.log1p(-d)
        return Logs(
            log_sum(floor, height + self.above), log_sum(ceiling, height + self.below), height + self.slope
        )


class Ogive(NamedTuple):
    curve: Callable[[Array], Array]
    logs: Callable[[Array], Logs]
    inverse: Callable[[Array], Array]
    in_logits: float
    """The slope of the logistic curve that is most like it."""


def _logistic(z: Array) -> Logs:
    left = np.minimum(z, 0)
    right = np.minimum(-z, 0)
    shared = np.log1p(np.exp(left + right))
    above, below = left - shared, right - shared
    return Logs(above, below, above + below)


def _normal(z: Array) -> Logs:
    tail = log_ndtr(-np.abs(z))
    body = np.log1p(-np.exp(tail))
    return Logs(np.where(z < 0, tail, body), np.where(z < 0, body, tail), -(z * z + np.log(2 * np.pi)) / 2)


OGIVES = {"logistic": Ogive(expit, _logistic, logit, 1.0), "normal": Ogive(ndtr, _normal, ndtri, 1.702)}
