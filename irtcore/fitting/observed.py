"""What the data say beside a fit: observed proportions along θ, and which of two fits is the better."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from ..arrays import Array
from ..items.dichotomizations import dichotomization_named
from .fit import Fit

_BAND_EDGES = np.linspace(-2.75, 2.75, 12)
FEWEST_IN_A_BAND = 5
Z95 = 1.959964


class Bands(NamedTuple):
    theta: Array
    """The mean θ of the persons in each band."""
    counts: list[Array]
    """For each item, persons by band (rows) and category (columns)."""


class Proportions(NamedTuple):
    """Proportions with a 95% Wilson interval. They are NaN where too few persons bear on them."""

    share: Array
    low: Array
    high: Array

    def by_column(self) -> Array:
        """For each category or boundary in turn, its share, low and high."""
        return np.moveaxis(np.array(self), -1, 0)


def band_cover(edges: Array, nodes: Array) -> Array:
    """How much each band (rows) covers of the stretch around each node."""
    return np.diff(((edges[:, None] - nodes) / (nodes[1] - nodes[0]) + 0.5).clip(0, 1), axis=0)


def bands(fit: Fit) -> Bands:
    """Spread each person over bands of θ by their posterior.

    Unlike grouping by a point estimate, this puts the proportions on the curves whenever the
    model is true, however short the test.
    """
    nodes, expected = fit.estimate.nodes, fit.expectation
    covered = band_cover(_BAND_EDGES, nodes)
    persons = covered * expected.nodes
    theta = persons @ fit.grid.theta / np.maximum(persons.sum(axis=1), 1e-300)
    return Bands(theta, np.split(covered @ expected.counts.T, fit.estimator.data.starts[1:-1], axis=1))


def _proportions(hits: Array, totals: Array) -> Proportions:
    n = np.where(totals >= FEWEST_IN_A_BAND, totals, np.nan)
    share, pull = (hits / n).clip(0, 1), Z95**2 / n
    centre, half = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return Proportions(share, (centre - half) / (1 + pull), (centre + half) / (1 + pull))


def category_proportions(counts: Array) -> Proportions:
    return _proportions(counts, counts.sum(axis=-1, keepdims=True))


def boundary_counts(counts: Array, kind: str) -> tuple[Array, Array]:
    """The responses above each boundary, and all those that it uses."""
    size = counts.shape[-1]
    sides = [dichotomization_named(kind).sides(k, size) for k in range(1, size)]
    below, above = (np.stack([counts[..., side[i]].sum(axis=-1) for side in sides], axis=-1) for i in (0, 1))
    return above, above + below


def boundary_proportions(counts: Array, kind: str) -> Proportions:
    return _proportions(*boundary_counts(counts, kind))


def vuong_p(first: Fit, second: Fit) -> float:
    """Vuong's (1989) two-sided p for two models with equally many parameters fitting equally well.

    Both must have free slopes, since a Rasch fit does not keep each person's log-likelihood.
    """
    differences = first.expectation.log_likelihoods - second.expectation.log_likelihoods
    spread = differences.std() * np.sqrt(len(differences))
    return float(2 * ndtr(-abs(differences.sum()) / spread)) if spread > 1e-6 else 1.0


def category_means(fit: Fit) -> list[Array]:
    """For each item, the mean θ of the persons in each category; NaN if it has none."""
    counts = fit.expectation.counts
    totals = counts.sum(axis=1)
    return np.split(
        counts @ fit.grid.theta / np.where(totals > 0.5, totals, np.nan), fit.grid.data.starts[1:-1]
    )
