"""The distribution of θ in each population, as one more block for the estimator."""

from copy import copy

import numpy as np

from ..arrays import Array
from ..items.dichotomizations import log_softmax
from .blocks import Block, Counted, Curves, Ties, climb
from .design import Design

_MEAN_SD, _LOG_SPREAD_SD = 3.0, 0.5
"""The SDs of the priors that keep a small population near the others."""
_SHAPE_SDS = (1.0, 0.5)
_NUDGE = 1e-5


def _log_density(u: Array, shape: Array) -> Array:
    """Jones and Pewsey's (2009) sinh-arcsinh, up to a constant. It is normal if `shape` is empty or 0."""
    if not len(shape):
        return -(u**2) / 2
    skew, tails = shape
    inner = (np.exp(tails) * np.arcsinh(u) - skew).clip(-20, 20)
    return np.log(np.cosh(inner)) - np.log1p(u**2) / 2 - np.sinh(inner) ** 2 / 2


class Populations(Block):
    """A row for each: its centre, the log of its spread, and then the shape that all share.

    The nodes are this block's categories, so its tables have the shape (nodes, populations, 1).
    """

    def __init__(self, design: Design, skewed: bool, free_slopes: bool) -> None:
        self.sizes, self.scales = np.bincount(design.members), design.population_scales
        self.free_slopes, count = free_slopes, len(self.sizes)
        shape = [sd * count**0.5 for sd in _SHAPE_SDS] if skewed else []
        each = np.eye(2 + len(shape))
        self.ties = Ties(each[:, :2], each[:, 2:])
        self.is_standard = count == 1 and not skewed
        self.precision = (
            None if self.is_standard else np.diag(np.array([_MEAN_SD, _LOG_SPREAD_SD, *shape]) ** -2)
        )
        on_scale = (self.scales == np.arange(self.scales.max() + 1)[:, None]) * self.sizes
        self.shares = on_scale / on_scale.sum(axis=1, keepdims=True)
        """Of each scale's persons (rows), how many are in each population."""

    @property
    def n_parameters(self) -> int:
        """The number of free parameters.

        Each scale fixes a mean. It fixes a spread too, unless one slope ties the scales together.
        """
        fixed = len(self.shares) + (len(self.shares) if self.free_slopes else 1)
        return 2 * len(self.sizes) - fixed + self.ties.shared.shape[1]

    def start(self) -> Array:
        return np.zeros((len(self.sizes), len(self.ties.own)))

    def mirrored(self, coefficients: Array) -> Array:
        """The same populations on −θ."""
        return coefficients * [-1, 1, -1, 1][: coefficients.shape[1]]

    def about(self, coefficients: Array) -> "Populations":
        """The populations with the prior on the centres and spreads placed at their mean."""
        placed = copy(self)
        placed.centre = coefficients.mean(axis=0) * self.ties.own.sum(axis=1)
        return placed

    def _log_weights(self, coefficients: Array, nodes: Array) -> Array:
        centre, log_spread, *_ = columns = coefficients.transpose(-1, *range(coefficients.ndim - 1))
        u = (nodes.reshape(-1, *[1] * centre.ndim) - centre) / np.exp(log_spread)
        return log_softmax(_log_density(u, columns[2:])).clip(-200)

    def curves(self, coefficients: Array, nodes: Array) -> Curves:
        def derivatives() -> Array:
            nudges = _NUDGE * np.eye(coefficients.shape[1])[:, None]
            both = self._log_weights(coefficients + np.array([nudges, -nudges]), nodes)
            return (both[:, 0] - both[:, 1])[..., None] / (2 * _NUDGE)

        return Curves(self._log_weights(coefficients, nodes)[..., None], derivatives)

    def weights(self, coefficients: Array, nodes: Array) -> Array:
        """A row for each population, which sums to 1."""
        return np.exp(self._log_weights(coefficients, nodes)).T

    def scale_moments(self, weights: Array, nodes: Array) -> tuple[Array, Array]:
        """The mean and the standard deviation of all the persons on each scale."""
        means, squares = (self.shares @ weights @ nodes**power for power in (1, 2))
        variances = squares - means**2
        if not self.free_slopes:
            variances[:] = variances[self.scales] @ self.sizes / self.sizes.sum()
        return means, np.sqrt(variances)

    def improved(self, coefficients: Array, nodes: Array, counts: Array) -> tuple[Array, Array, Array]:
        """Coefficients that suit the `counts` better, standardised by the means and SDs that follow them."""
        if self.is_standard:
            return coefficients, *self.scale_moments(counts / counts.sum(), nodes)
        (part,) = climb(
            [
                Counted(
                    self.about(coefficients),
                    coefficients,
                    self.curves(coefficients, nodes),
                    counts.T[..., None],
                )
            ],
            nodes,
        )
        means, sds = self.scale_moments(np.exp(part.curves.log_p[..., 0].T), nodes)
        moved = part.coefficients.copy()
        moved[:, 0] = (moved[:, 0] - means[self.scales]) / sds[self.scales]
        moved[:, 1] -= np.log(sds[self.scales])
        return moved, means, sds
