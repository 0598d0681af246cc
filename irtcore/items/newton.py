"""Fit logistic items to category counts at known θ, many items at once."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .dichotomizations import Dichotomization, dichotomization_named
from .ogives import OGIVES

_LONGEST_STEP, _MOST_STEPS = 10.0, 60


def log_likelihood(counts: Array, log_p: Array) -> Array:
    """Each item's log-likelihood, from tables of shape (categories, items, nodes)."""
    return (counts * np.where(counts != 0, log_p, 0)).sum(axis=(0, 2))


def gradient_and_information(counts: Array, log_p: Array, derivatives: Array) -> tuple[Array, Array]:
    """The gradient and information of each item's log-likelihood, with shapes (items, p) and (items, p, p).

    `derivatives` are those of `log_p` in p coefficients, of shape (categories, p, items, nodes).
    """
    fitted = counts.sum(axis=0) * np.exp(log_p)
    gradient = np.einsum("kpin,kin->ip", derivatives, counts)
    information = ((derivatives * fitted[:, None]).swapaxes(1, 2) @ derivatives.transpose(0, 2, 3, 1)).sum(
        axis=0
    )
    # A hair more on the diagonal keeps a nearly empty category from making it singular.
    return gradient, information + np.eye(gradient.shape[1]) * (information * 1e-12 + 1e-14)


def boundary_rule(dichotomization: str, coefficients: Array, nodes: Array) -> Dichotomization:
    """The boundaries G(slope · node + intercept_k), from rows of a slope and its intercepts."""
    z = coefficients[:, :1] * nodes + coefficients.T[1:, :, None]
    return dichotomization_named(dichotomization)(OGIVES["logistic"].logs(z[:, None]))


def log_derivatives(rule: Dichotomization, nodes: Array) -> Array:
    """d log P_k / d coefficient of a `boundary_rule`, of shape (m + 1, 1 + m, items, nodes)."""
    by_intercept = rule.differentiate(np.eye(len(rule.ogive.above))[:, :, None, None])
    return np.concatenate([by_intercept.sum(axis=1, keepdims=True) * nodes, by_intercept], axis=1)


class CountModel(NamedTuple):
    """Counts of shape (m + 1, items, nodes) under boundaries G(slope · node + intercept_k).

    The nodes have shape (items, nodes), and coefficients (items, 1 + m): the slope, then the intercepts. In
    these terms the log-likelihood is concave under the built-in dichotomizations.
    """

    dichotomization: str
    nodes: Array
    counts: Array

    def only(self, items: Array) -> "CountModel":
        return CountModel(self.dichotomization, self.nodes[items], self.counts[:, items])

    def rule(self, coefficients: Array) -> Dichotomization:
        return boundary_rule(self.dichotomization, coefficients, self.nodes)

    def log_likelihood(self, rule: Dichotomization) -> Array:
        return log_likelihood(self.counts, rule.log_categories[:, 0])

    def start(self, slope: Array | float = 0.0) -> Array:
        """Coefficients that reproduce each item's overall category shares at θ = 0."""
        shares = self.counts.sum(axis=-1)
        shares = shares / shares.sum(axis=0)
        intercepts = dichotomization_named(self.dichotomization).logits(np.log(shares)).T
        return np.column_stack([np.broadcast_to(slope, len(intercepts)), intercepts])

    def maximise(self, coefficients: Array, *, free_slope: bool = True) -> Array:
        """Damped Fisher scoring, halving any step that lowers an item's likelihood."""
        free = slice(0 if free_slope else 1, None)
        coefficients, model, active = coefficients.copy(), self, np.arange(len(coefficients))
        rule = model.rule(coefficients)
        for _ in range(_MOST_STEPS):
            gradient, information = gradient_and_information(
                model.counts, rule.log_categories[:, 0], log_derivatives(rule, model.nodes)
            )
            # A boundary that hardly anybody reaches has no information. Its step would dwarf all others.
            longest = np.maximum(_LONGEST_STEP, np.abs(coefficients[active]).max(axis=1, keepdims=True) / 2)
            information += np.eye(gradient.shape[1]) * (np.abs(gradient) / longest)[:, None]
            step = np.zeros_like(gradient)
            step[:, free] = np.linalg.solve(information[:, free, free], gradient[:, free, None])[..., 0]
            unsettled = (step * gradient).sum(axis=1) > 1e-13 * model.counts.sum(axis=(0, 2))
            if not unsettled.any():
                break
            before = model.log_likelihood(rule)[unsettled]
            active, step, longest = active[unsettled], step[unsettled], longest[unsettled]
            step /= np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / longest)
            model = self.only(active)
            for _ in range(30):
                rule = model.rule(coefficients[active] + step)
                worse = model.log_likelihood(rule) < before - 1e-12 * np.abs(before)
                if not worse.any():
                    break
                step[worse] /= 2
            coefficients[active] += step
        return coefficients
