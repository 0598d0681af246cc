"""Stands in for scipy.special. As there, no argument raises an error or a warning."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from irtcore.arrays import Array

_ROOT_TWO_PI = math.sqrt(2 * math.pi)
_SQUEEZE, _TERMS = 5.0, 22


@np.errstate(all="ignore")
def expit(x: ArrayLike) -> Array:
    return 1 / (1 + np.exp(-np.asarray(x, dtype=float)))


@np.errstate(all="ignore")
def logit(p: ArrayLike) -> Array:
    p = np.asarray(p, float)
    return np.where(p < 0.25, np.log(p / (1 - p)), np.log1p((2 * p - 1) / (1 - p)))[()]


def _exact_scaled_tail(x: float) -> float:
    if x < 2:
        return math.erfc(x / math.sqrt(2)) * math.exp(x * x / 2) / 2
    fraction = x  # Laplace's continued fraction for Mills's ratio.
    for k in range(300, 0, -1):
        fraction = x + k / fraction
    return 1 / (fraction * _ROOT_TWO_PI)


@cache
def _coefficients() -> list[float]:
    nodes = np.cos(np.pi * (np.arange(_TERMS) + 0.5) / _TERMS)
    values = [_exact_scaled_tail(_SQUEEZE / t - _SQUEEZE) / t for t in ((nodes + 1) / 2).tolist()]
    return np.linalg.solve(np.vander(nodes), values).tolist()


def _scaled_tail(x: Array) -> Array:
    """Φ(−x) exp(x²/2) for x ≥ 0. With that half line squeezed into (0, 1], one polynomial fits all of it."""
    t = _SQUEEZE / (_SQUEEZE + x)
    centred, total = 2 * t - 1, np.zeros_like(t)
    for coefficient in _coefficients():
        total *= centred
        total += coefficient
    return total * t


@np.errstate(all="ignore")
def ndtr(x: ArrayLike) -> Array:
    x = np.asarray(x, float)
    tail = _scaled_tail(np.abs(x)) * np.exp(x * x / -2)
    return np.where(x < 0, tail, np.where(x == 0, 0.5, 1 - tail))[()]


@np.errstate(all="ignore")
def log_ndtr(x: ArrayLike) -> Array:
    x = np.asarray(x, float)
    tail = np.where(x == 0, -math.log(2), np.log(_scaled_tail(np.abs(x))) - x * x / 2)
    return (np.where(x > 0, np.log1p(-np.exp(tail)), tail) if (x > 0).any() else tail)[()]


@np.errstate(all="ignore")
def ndtri(p: ArrayLike) -> Array:
    p = np.asarray(p, float)
    wanted = np.log(np.minimum(p, 1 - p))
    x = np.sqrt(-2 * wanted)
    for _ in range(6):  # Newton's method on log Φ(−x), which is concave, so no step goes past the root.
        scaled = _scaled_tail(x)
        x = x + (np.log(scaled) - x * x / 2 - wanted) * scaled * _ROOT_TWO_PI
    return (np.sign(p - 0.5) * np.where(wanted == -np.inf, np.inf, np.abs(x)))[()]


def _gamma_tails(a: float, x: float) -> tuple[float, float]:
    """The regularised incomplete gamma functions, lower and upper. The smaller is never a difference."""
    if not (a >= 0 and x >= 0) or a == x == 0:
        return math.nan, math.nan
    if x in (0, math.inf) or a == 0:
        return (0.0, 1.0) if x == 0 else (1.0, 0.0)
    front, terms = math.exp(a * math.log(x) - x - math.lgamma(a)), int(100 + 10 * math.sqrt(a))
    if x < a + 1:
        lower = front / a * float(1 + np.cumprod(x / (a + np.arange(1, terms))).sum())
        return lower, 1 - lower
    fraction = x + 2 * terms + 1 - a  # Legendre's continued fraction, from its far end.
    for k in range(terms, 0, -1):
        fraction = x + 2 * k - 1 - a - k * (k - a) / fraction
    return 1 - front / fraction, front / fraction


@np.errstate(all="ignore")
def chdtrc(freedom: ArrayLike, x: ArrayLike) -> Array:
    return np.vectorize(lambda own, at: _gamma_tails(own / 2, at / 2)[1], [float])(freedom, x)[()]


def _noncentral(x: float, freedom: float, shift: float) -> float:
    """P(X ≤ x) for a noncentral χ²: a Poisson mixture of central ones."""
    mean, reach = shift / 2, 40 + 14 * math.sqrt(shift / 2)
    ks = np.arange(max(0, int(mean - reach)), int(mean + reach), dtype=float)
    log_weights = np.cumsum(np.log(mean / ks.clip(1)))
    weights, shapes = np.exp(log_weights - log_weights.max()), freedom / 2 + ks
    # Each central one exceeds the next by one term of the gamma function's series.
    first = shapes[0] * math.log(x / 2) - x / 2 - math.lgamma(shapes[0] + 1)
    steps = np.exp(first + np.append(0, np.cumsum(np.log(x / 2 / shapes[1:]))))
    central = _gamma_tails(shapes[-1] + 1, x / 2)[0] + np.cumsum(steps[::-1])[::-1]
    return float(weights @ central / weights.sum())


@np.errstate(all="ignore")
def chndtrinc(x: float, freedom: float, p: float) -> float:
    """The noncentrality at which P(X ≤ x) is p; 0 if it is less than that already."""
    if not (0 < x < math.inf and freedom > 0 and 0 < p < 1):
        return math.nan
    low, high = 0.0, (math.sqrt(x) + 40) ** 2
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _noncentral(x, freedom, middle) > p else (low, middle)
    return low
