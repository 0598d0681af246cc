"""Random tests of all ten models, and their person estimates by brute force, without irtcore's formulas."""

import numpy as np
from scipy.integrate import cumulative_simpson, simpson
from scipy.optimize import brentq, minimize_scalar
from scipy.special import log_expit, log_softmax

from irtcore import MODELS, make_item

_GRID = np.sinh(np.linspace(-8.5, 8.5, 17_001))


def log_categories(model, theta, a=1, b=0, c=0, d=1, steps=(0,), slopes=None, intercepts=None):
    theta = np.atleast_1d(theta)[:, None]
    if model == "nominal":
        return log_softmax(theta * slopes + intercepts, axis=1)
    z = a * (theta - b - np.array(steps))
    up, down = np.pad(log_expit(z), [(0, 0), (1, 0)]), np.pad(log_expit(-z), [(0, 0), (0, 1)])
    if model == "grm":
        return up + down + np.pad(np.log(-np.expm1(-a * np.diff(steps))), 1)
    if model == "sequential":
        return up.cumsum(axis=1) + down
    log_p = log_softmax(np.pad(z, [(0, 0), (1, 0)]).cumsum(axis=1), axis=1)
    if model in ("3pl", "4pl"):
        with np.errstate(divide="ignore"):
            return np.logaddexp(np.log([1 - d, c]), np.log(d - c) + log_p)
    return log_p


def random_item(model, random, slopes=(0.05, 100)):
    a, m = np.exp(random.uniform(*np.log(slopes))), random.integers(2, 5)
    steps = random.normal(0, 1, m)
    values = {
        "a": a,
        "b": random.uniform(-3, 3),
        "c": random.uniform(0.05, 0.3),
        "d": random.uniform(0.8, 0.99),
        "steps": np.sort(steps) if model == "grm" else steps,
        "slopes": a * random.normal(0, 0.5, m + 1),
        "intercepts": a * random.normal(0, 0.5, m + 1),
    }
    own = {name: values[name] for name in MODELS[model].parameters}
    return make_item(model, **own), lambda theta: log_categories(model, theta, **own)


def random_test(seed):
    random = np.random.default_rng(seed)
    slopes = [(0.05, 100), (0.05, 0.2), (0.5, 3), (20, 100)][seed % 4]
    models = random.choice(list(MODELS), random.integers(2, 7))
    items, formulas = zip(*(random_item(model, random, slopes) for model in models), strict=True)
    return items, formulas, [int(random.integers(item.n_categories)) for item in items]


def height(formulas, pattern, theta):
    return sum(formula(theta)[:, x] for formula, x in zip(formulas, pattern, strict=True))


@np.errstate(all="ignore")
def warms_equation(formulas, pattern, theta, h=1e-4):
    """The left side of (log L)′ + J / 2I = 0, with J = Σ P′ P″ / P and I = Σ P′² / P, by differences.

    It is NaN where the curves are too level for those.
    """
    before, log_p, after = (np.hstack([f(theta + step) for f in formulas]) for step in (-h, 0, h))
    first = (after - before) / (2 * h)  # P′ / P
    second = (after - 2 * log_p + before) / h**2 + first**2  # P″ / P
    slopes = np.exp(log_p) * first
    information = (slopes * first).sum(axis=1)
    rise = (height(formulas, pattern, theta + h) - height(formulas, pattern, theta - h)) / (2 * h)
    return rise + (slopes * second).sum(axis=1) / np.where(information > 1e-12, 2 * information, np.nan)


def warms_estimate(formulas, pattern):
    """The root at which the integral of the equation is highest. None where differences cannot tell."""
    theta = np.sinh(np.linspace(-5.5, 5.5, 22_001))
    sides = warms_equation(formulas, pattern, theta)
    known = np.flatnonzero(np.isfinite(sides))
    theta, sides = theta[known], sides[known]
    top = cumulative_simpson(sides, x=theta, initial=0).argmax()
    if np.ptp(known) >= len(known) or not 0 < top < len(known) - 1:
        return None
    return brentq(lambda x: warms_equation(formulas, pattern, x)[0], theta[top - 1], theta[top + 1])


def posterior_moments(formulas, pattern, mean=0, sd=1):
    theta = mean + sd * np.linspace(-14, 14, 28_001)
    log_weights = height(formulas, pattern, theta) - ((theta - mean) / sd) ** 2 / 2
    total, first, second = (simpson(np.exp(log_weights - log_weights.max()) * theta**k) for k in range(3))
    return first / total, np.sqrt(second / total - (first / total) ** 2)


def top_of(formulas, pattern, method):
    """NaN if the curve is highest at an end, and None if it is too level for its values to tell."""
    if method == "wle":
        return warms_estimate(formulas, pattern)
    heights = height(formulas, pattern, _GRID)
    top = heights.argmax()
    if heights[top] < heights[[0, -1]].max() + 1e-10:
        return np.nan
    found = minimize_scalar(
        lambda theta: -height(formulas, pattern, theta)[0],
        bounds=_GRID[[top - 1, top + 1]],
        options={"xatol": 1e-7},
    )
    beside = height(formulas, pattern, found.x + np.array([-1e-3, 1e-3]))
    return found.x if (-found.fun - beside).min() > 1e-12 else None
