"""The textbook formulas, written plainly and apart from irtcore, as a yardstick for it and for the pages."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_ndtr, logsumexp, ndtr, softmax

OGIVES = {"logistic": (expit, log_expit), "normal": (ndtr, log_ndtr)}


class Ordered(NamedTuple):
    slope: float
    locations: tuple[float, ...]
    rule: str = "adjacent"
    c: float = 0.0
    d: float = 1.0
    ogive: str = "logistic"

    @property
    def exists(self):
        return self.rule != "cumulative" or not (self.slope * np.diff(self.locations) < 0).any()

    def z(self, theta):
        return self.slope * (np.atleast_1d(theta)[:, None] - np.array(self.locations))

    def q(self, theta):
        return self.c + (self.d - self.c) * OGIVES[self.ogive][0](self.z(theta))

    def log_q(self, theta):
        """Of q and of 1 − q."""
        z, log_g = self.z(theta), OGIVES[self.ogive][1]
        with np.errstate(divide="ignore"):
            return [
                np.logaddexp(np.log(floor), np.log(self.d - self.c) + log_g(sign * z))
                for floor, sign in [(self.c, 1), (1 - self.d, -1)]
            ]

    def log_p(self, theta):
        up, down = self.log_q(theta)
        zero = np.zeros((len(up), 1))
        if self.rule == "adjacent":
            weights = np.hstack([zero, np.cumsum(up - down, axis=1)])
            return weights - logsumexp(weights, axis=1, keepdims=True)
        if self.rule == "sequential":
            return np.hstack([zero, np.cumsum(up, axis=1)]) + np.hstack([down, zero])
        z, (g, log_g) = self.z(theta), OGIVES[self.ogive]
        with np.errstate(divide="ignore"):
            if self.ogive == "logistic":  # G(x) − G(y) = G(x) G(−y) (1 − exp(y − x))
                width = np.log(-np.expm1(-self.slope * np.diff(self.locations)) + 0.0)
                middle = log_g(z[:, :-1]) + log_g(-z[:, 1:]) + width
            else:
                middle = np.log(np.maximum(g(z[:, :-1]) - g(z[:, 1:]), g(-z[:, 1:]) - g(-z[:, :-1])).clip(0))
        return np.hstack([down[:, :1], np.log(self.d - self.c) + middle, up[:, -1:]])

    def p(self, theta):
        return np.exp(self.log_p(theta))

    @property
    def unit(self):
        return 1 / max(abs(self.slope), 1e-12)

    def dense(self, low=-np.inf, high=np.inf):
        """Points close together around each boundary and the mean of each run of them, and ever further."""
        count = len(self.locations)
        means = {np.mean(self.locations[i:j]) for j in range(count + 1) for i in range(j)}
        offsets = np.sinh(np.linspace(-4.8, 4.8, 601 if count < 6 else 201)) * self.unit
        even = np.linspace(low, high, 2001) if np.isfinite(low) else []
        return np.unique(np.concatenate([even, *(mean + offsets for mean in means)]).clip(low, high))


class Nominal(NamedTuple):
    slopes: tuple[float, ...]
    intercepts: tuple[float, ...]

    exists, rule = True, "adjacent"

    def p(self, theta):
        return softmax(np.atleast_1d(theta)[:, None] * self.slopes + self.intercepts, axis=1)

    @property
    def unit(self):
        return 1 / max(np.ptp(self.slopes), 1e-12)

    def dense(self, low, high):
        return np.linspace(low, high, 40_001)


def information(p, theta, unit):
    """4 Σ (d√P / dθ)², by central differences."""
    theta, h = np.atleast_1d(theta), 1e-4 * min(unit, 1e3)
    return (((np.sqrt(p(theta + h)) - np.sqrt(p(theta - h))) / h) ** 2).sum(axis=1)


def logits(log_p, kind):
    """The log odds at each boundary of a kind, from log probabilities of shape (points, categories)."""

    def total(part):
        return np.logaddexp.reduce(log_p[:, part], axis=1)

    columns = []
    for k in range(1, log_p.shape[1]):
        above = slice(k, k + 1) if kind == "adjacent" else slice(k, None)
        below = slice(k) if kind == "cumulative" else slice(k - 1, k)
        with np.errstate(invalid="ignore"):
            columns.append(total(above) - total(below))
    return np.column_stack(columns)


def joined(log_p, removed):
    starts = [k for k in range(log_p.shape[1]) if k not in removed]
    return np.logaddexp.reduceat(log_p, starts, axis=1)


def best_margins(item):
    """For each category, the most by which its log probability ever exceeds all the others'."""

    def margin(theta, k):
        log_p = item.log_p(theta)
        return log_p[:, k] - np.delete(log_p, k, axis=1).max(axis=1)

    best = []
    for k in range(len(item.locations) + 1):
        theta = item.dense()
        theta = theta[np.diff(theta, prepend=-np.inf) > 1e-6 * item.unit]
        for _ in range(5):
            top = (values := margin(theta, k)).argmax()
            theta = np.linspace(theta[max(top - 1, 0)], theta[min(top + 1, len(theta) - 1)], 101)
        best.append(values[top])
    return np.array(best)


def sign_changes(theta, values, noise):
    """The stretches (from, to) over which the values pass from clearly one side of zero to the other."""
    clear = np.abs(values) > noise
    theta, sides = theta[clear], values[clear] > 0
    return [(theta[i], theta[i + 1]) for i in np.flatnonzero(sides[1:] != sides[:-1])]


def expected_score(item, theta):
    p = item.p(theta)
    return p @ np.arange(p.shape[1])


def sums_apart(old, new, stretch, shift):
    """The root of Stocking and Lord's criterion."""
    theta = np.linspace(-4, 4, 41)
    moved = [
        x._replace(slope=x.slope / stretch, locations=tuple(stretch * np.array(x.locations) + shift))
        for x in new
    ]
    gap = sum(expected_score(x, theta) for x in old) - sum(expected_score(x, theta) for x in moved)
    return np.sqrt(np.average(gap**2, weights=np.exp(-(theta**2) / 2)))


def closest_link(old, new):
    """A and B, and the distance that is left."""
    found = minimize(
        lambda link: sums_apart(old, new, *link) ** 2,
        [1, 0.1],
        method="Nelder-Mead",
        bounds=[(0.05, 20), (-20, 20)],
        options={"xatol": 1e-7, "fatol": 1e-14},
    )
    return found.x, np.sqrt(found.fun)


def posterior_after(answered, mean, sd):
    """Points of θ, the density there, and its mean and SD, from pairs of an item and a category."""
    theta = mean + np.linspace(-1, 1, 8001) * (8 * sd + 10 * min(sd, 1))
    density = np.exp(-(((theta - mean) / sd) ** 2) / 2)
    for item, category in answered:
        density = density * item.p(theta)[:, category]
    centre = np.average(theta, weights=density)
    spread = np.average((theta - centre) ** 2, weights=density) ** 0.5
    return theta, density / np.trapezoid(density, theta), centre, spread
