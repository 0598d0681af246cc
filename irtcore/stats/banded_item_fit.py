"""Each item's fit to its curve, in bands of θ, with any missing answers and groups."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..arrays import Array
from ..fitting.grid import Grid, Sums
from ..progress import Progress, quietly
from ..scoring.responses import NO_ANSWER
from .item_moments import item_moments

_BANDS = 10
_FEWEST_EXPECTED = 3
"""A band counts in the test of fit once the variance of its summed scores reaches this."""


class BandedItemFit(NamedTuple):
    """The fit of the items, with one value for each item in each array."""

    p: Array
    """The p of the hypothesis that the item's mean scores lie on its curve."""
    gap: Array
    """The root mean square distance between the two, beyond chance, in the item's standard deviations."""
    log_likelihood: Array
    """The log-likelihood of its answers, given the persons' other answers."""


def predictions(grid: Grid, *tables: Array) -> Iterator[tuple[Array, Array, list[Array]]]:
    """For each block of persons: their answers, the chance of each, and the mean of each table's row for the
    item; all as each person's *other* answers predict them.
    """
    data = grid.data
    undoing = np.exp(np.minimum(-grid.log_p, 300))
    factors = [undoing.T, *((undoing * table[data.item_of_row]).T for table in tables)]
    for persons, weights in grid.posteriors():
        answers = data.categories[persons]
        cells = data.starts[:-1] + answers.clip(0) + len(undoing) * np.arange(len(answers))[:, None]
        total, *sums = ((weights @ factor).take(cells) for factor in factors)
        yield answers, 1 / total, [each / total for each in sums]


def _band_sums(grid: Grid, ranks: Array, mean: Array, variance: Array) -> Iterator[Sums]:
    """Sums by item and band, and each item's log-likelihood."""
    count = len(mean)
    for answers, chance, (rank, expected, square) in predictions(grid, ranks, mean, variance + mean**2):
        given = answers > NO_ANSWER
        cells = ((rank * _BANDS).astype(int).clip(0, _BANDS - 1) + _BANDS * np.arange(count))[given]
        terms = {"persons": given, "residual": answers - expected, "spread": square - expected**2}
        yield {
            name: np.bincount(cells, values[given], count * _BANDS).reshape(count, _BANDS)
            for name, values in terms.items()
        } | {"log_likelihood": (np.log(chance) * given).sum(axis=0)}


def banded_item_fit(grid: Grid, progress: Progress = quietly) -> BandedItemFit:
    """Observed against predicted scores, in bands of the θ that the other items give.

    It is not S-X², which compares counts of each category at each sum score, and needs complete answers.
    """
    mean, variance = item_moments(grid)
    shares = np.bincount(grid.members, minlength=len(grid.priors)) @ grid.priors
    # Bands are of equal size in the population, and close enough to that among shrunken estimates.
    ranks = np.broadcast_to((shares.cumsum() - shares / 2) / shares.sum(), mean.shape)
    sums = grid.total(lambda part: _band_sums(part, ranks, mean, variance), progress, "")
    persons, residual, spread = sums["persons"], sums["residual"], sums["spread"]
    counts = spread >= _FEWEST_EXPECTED
    z = counts * residual / np.sqrt(np.maximum(spread, 1e-12))
    # The fitted intercept uses up one degree of freedom. A slope uses up less than one more.
    anywhere = chdtrc(np.maximum(counts.sum(axis=1) - 1, 1), (z**2).sum(axis=1))
    # A single bend or wave, which is the usual misfit, shows sooner in its own two components.
    powers = np.linspace(-1, 1, _BANDS)[:, None] ** np.arange(4)
    shapes = np.linalg.qr((counts * np.sqrt(spread.clip(0)))[..., None] * powers)[0][..., 2:]
    p = np.minimum(1, 2 * np.minimum(anywhere, chdtrc(2, ((z[:, None] @ shapes) ** 2).sum(axis=(1, 2)))))
    excess = ((residual**2 - spread) / np.maximum(persons, 1)).sum(axis=1).clip(0)
    total = (variance + mean**2) @ shares / shares.sum() - (mean @ shares / shares.sum()) ** 2
    return BandedItemFit(
        p, np.sqrt(excess / np.maximum(persons.sum(axis=1), 1) / total), sums["log_likelihood"]
    )
