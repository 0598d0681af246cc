"""The correlations between items that a fit leaves unexplained, with any missing answers and groups."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..fitting.grid import Grid, Sums
from ..progress import Progress, quietly
from ..scoring.responses import NO_ANSWER
from .item_moments import item_moments


class ResidualCorrelations(NamedTuple):
    """The items' correlations, without what comes merely from their differing in difficulty."""

    loadings: Array
    """Each item's correlation with the score that θ predicts for it. It is negative if that score falls."""
    residuals: Array
    """What θ does not explain of the correlation of each pair. It is 0 on the diagonal."""
    errors: Array
    """The standard error of each residual; infinite if too few answered both items."""
    persons: float
    """How many answered a typical pair."""
    is_thin: Array
    """The pairs that count only together with others, since a random draw of items gave each few persons."""
    answered: float
    """How many items a person answered, on average."""
    pairs: Array
    """How many answered each two items."""

    @property
    def correlations(self) -> Array:
        """The whole correlation of each pair. The diagonal holds what θ explains."""
        return np.outer(self.loadings, self.loadings) + self.residuals


def _pair_sums(grid: Grid, mean: Array, variance: Array) -> Iterator[Sums]:
    theta = grid.theta
    for persons, weights in grid.posteriors():
        answers = grid.data.categories[persons]
        given, centre = answers > NO_ANSWER, weights @ theta
        spread = np.sqrt(np.maximum(weights @ theta**2 - centre**2, 1e-12))
        # Within one posterior, each expected score is as good as a straight line.
        along = (weights * (theta - centre[:, None])) @ mean.T / spread[:, None]
        left, own, pairs = answers - weights @ mean.T, weights @ variance.T, np.array(float(len(answers)))
        if not given.all():
            counted = given.astype(float)
            left, along, own, pairs = left * counted, along * counted, own * counted, counted.T @ counted
        yield {
            "covariance": left.T @ left + along.T @ along,
            "noise": own.T @ own,
            "pairs": np.broadcast_to(pairs, (len(mean), len(mean))),
            "nodes": weights.sum(axis=0),
        }


def _usable_pairs(persons: Array) -> tuple[Array, Array]:
    """The pairs that count and the thin ones among them, from the `persons` who answered each two items.

    The few who took two forms would give their pairs of items wild correlations. But if most answers
    are in pairs that have few persons, those pairs are all that there is to go by.
    """
    each = persons[np.triu_indices(len(persons), 1)]
    enough, usual = np.clip(each.max() / 5, 20, 100), each @ each / max(each.sum(), 1)
    enough = np.clip(each.max(), 1, enough)
    is_thin = (persons < enough) & (persons >= max(usual / 2, 1)) & (usual < 1.5 * enough)
    return (persons >= enough) | is_thin, is_thin


def residual_correlations(grid: Grid, progress: Progress = quietly) -> ResidualCorrelations:
    """The residuals averaged over each person's posterior, unlike those of Yen's Q3, which are biased."""
    (mean, variance), theta = item_moments(grid), grid.theta
    sums = grid.total(lambda part: _pair_sums(part, mean, variance), progress, "")
    covariance, noise, pairs = sums["covariance"], sums["noise"], sums["pairs"]
    nodes = sums["nodes"] / sums["nodes"].sum()
    sd = np.sqrt((variance + mean**2) @ nodes - (mean @ nodes) ** 2)
    scale = np.maximum(pairs, 1) * np.outer(sd, sd)
    is_seen, is_thin = _usable_pairs(pairs)
    residuals, errors = is_seen * covariance / scale, np.where(is_seen, np.sqrt(noise) / scale, np.inf)
    # A fit to so few answers takes chance for a trait, so these get the errors of random answers.
    errors[is_thin] = pairs[is_thin] ** -0.5
    np.fill_diagonal(residuals, 0)
    persons, answered = float(np.median(pairs[is_seen])), float(np.trace(pairs)) / len(grid.members)
    # A skewed θ bends every curve, and a straight line through it would miss much of what θ explains.
    explained = np.sqrt((mean - (mean @ nodes)[:, None]) ** 2 @ nodes) / sd
    loadings = np.copysign(explained, mean @ (nodes * theta) - (mean @ nodes) * (nodes @ theta))
    return ResidualCorrelations(loadings, residuals, errors, persons, is_thin, answered, pairs)
