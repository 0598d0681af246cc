"""What a fit leaves unexplained: between items, and along θ. Missing answers and groups need no care here."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..arrays import Array
from ..fitting.grid import Grid, Sums
from ..progress import Progress, quietly
from ..scoring.responses import NO_ANSWER

_BANDS = 10
_FEWEST_EXPECTED = 3
"""A band counts in the test of fit once the variance of its summed scores reaches this."""


def _by_item(grid: Grid, table: Array) -> Array:
    return np.add.reduceat(table, grid.data.starts[:-1])


def _moments(grid: Grid) -> tuple[Array, Array]:
    """Each item's mean category and its variance (rows), at each node."""
    k = grid.category_of_row[:, None]
    p = np.exp(grid.log_p)
    mean = _by_item(grid, k * p)
    return mean, np.maximum(_by_item(grid, k**2 * p) - mean**2, 1e-12)


class Structure(NamedTuple):
    """The items' correlations, without what comes merely from their differing in difficulty."""

    loadings: Array
    """Each item's correlation with θ."""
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

    @property
    def correlations(self) -> Array:
        """Its diagonal holds what θ explains."""
        return np.outer(self.loadings, self.loadings) + self.residuals


def _pair_sums(grid: Grid, mean: Array, variance: Array) -> Iterator[Sums]:
    theta = grid.theta
    for persons, weights in grid.posteriors():
        answers = grid.data.categories[persons]
        given, centre = (answers > NO_ANSWER).astype(float), weights @ theta
        spread = np.sqrt(np.maximum(weights @ theta**2 - centre**2, 1e-12))
        left = (answers - weights @ mean.T) * given
        # Within one posterior, each expected score is as good as a straight line.
        along = (weights * (theta - centre[:, None])) @ mean.T / spread[:, None] * given
        own = weights @ variance.T * given
        yield {
            "covariance": left.T @ left + along.T @ along,
            "noise": own.T @ own,
            "pairs": given.T @ given,
            "nodes": weights.sum(axis=0),
        }


def _usable_pairs(persons: Array) -> tuple[Array, Array]:
    """From the `persons` who answered each two items: the pairs that count, and the thin ones among them.

    The few who took two forms would give their pairs of items wild correlations. But if most answers
    are in pairs that have few persons, those pairs are all that there is to go by.
    """
    each = persons[np.triu_indices(len(persons), 1)]
    enough, usual = np.clip(each.max() / 5, 20, 100), each @ each / max(each.sum(), 1)
    enough = np.clip(each.max(), 1, enough)
    is_thin = (persons < enough) & (persons >= max(usual / 2, 1)) & (usual < 1.5 * enough)
    return (persons >= enough) | is_thin, is_thin


def structure_of(grid: Grid, progress: Progress = quietly) -> Structure:
    """Residuals are averaged over each person's posterior, unlike those of Yen's Q3, which are biased."""
    (mean, variance), theta = _moments(grid), grid.theta
    sums = grid.total(lambda part: _pair_sums(part, mean, variance), progress, "Looking for several traits")
    covariance, noise, pairs = sums["covariance"], sums["noise"], sums["pairs"]
    nodes = sums["nodes"] / sums["nodes"].sum()
    z = (theta - nodes @ theta) / np.sqrt(nodes @ (theta - nodes @ theta) ** 2 + 1e-300)
    sd = np.sqrt((variance + mean**2) @ nodes - (mean @ nodes) ** 2)
    scale = np.maximum(pairs, 1) * np.outer(sd, sd)
    is_seen, is_thin = _usable_pairs(pairs)
    residuals, errors = is_seen * covariance / scale, np.where(is_seen, np.sqrt(noise) / scale, np.inf)
    # A fit to so few answers takes chance for a trait, so these get the errors of random answers.
    errors[is_thin] = pairs[is_thin] ** -0.5
    np.fill_diagonal(residuals, 0)
    persons, answered = float(np.median(pairs[is_seen])), float(np.trace(pairs)) / len(grid.members)
    return Structure(mean @ (nodes * z) / sd, residuals, errors, persons, is_thin, answered)


class ItemFit(NamedTuple):
    """Each has one value for each item."""

    p: Array
    """Of the hypothesis that the item's mean scores lie on its curve."""
    gap: Array
    """The root mean square distance between the two, beyond chance, in the item's standard deviations."""
    log_likelihood: Array
    """Of its answers, given the persons' other answers."""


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
    """By item and band, but for each item's log-likelihood."""
    count = len(mean)
    for answers, chance, (rank, expected, square) in predictions(grid, ranks, mean, variance + mean**2):
        given = answers > NO_ANSWER
        cells = ((rank * _BANDS).astype(int).clip(0, _BANDS - 1) + _BANDS * np.arange(count))[given]
        terms = {"persons": given, "residual": answers - expected, "spread": square - expected**2}
        yield {
            name: np.bincount(cells, values[given], count * _BANDS).reshape(count, _BANDS)
            for name, values in terms.items()
        } | {"log_likelihood": (np.log(chance) * given).sum(axis=0)}


def item_fit(grid: Grid, progress: Progress = quietly) -> ItemFit:
    """Observed against predicted scores, in bands of the θ that the other items give.

    It is not S-X², which compares counts of each category at each sum score, and needs complete answers.
    """
    mean, variance = _moments(grid)
    shares = np.bincount(grid.members, minlength=len(grid.priors)) @ grid.priors
    # Bands are of equal size in the population, and close enough to that among shrunken estimates.
    ranks = np.broadcast_to((shares.cumsum() - shares / 2) / shares.sum(), mean.shape)
    sums = grid.total(lambda part: _band_sums(part, ranks, mean, variance), progress, "Checking each item")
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
    return ItemFit(p, np.sqrt(excess / np.maximum(persons.sum(axis=1), 1) / total), sums["log_likelihood"])
