"""Estimates of θ from answers to known items: EAP, ML and WLE."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..items.models import ModelItem
from ..progress import Progress, quietly
from ..threads import in_threads
from .patterns import ManyTests, Patterns
from .peaks import Estimate, highest_peaks, search_grid
from .population import Population

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("eap", "ml", "wle")
_REACH, _MOST_NODES, _MOST_RETRIES = 6.0, 6001, 8


def _nodes(low: float, high: float, spacing: float) -> Array:
    return np.linspace(low, high, int(min((high - low) / spacing + 2, _MOST_NODES)))


def _moments(patterns: Patterns, grid: Array, mean: float, sd: float, retries: int = 0) -> Array:
    """Posterior means and standard deviations, of shape (2, rows). A row that the grid fails gets another."""
    low, high, spacing = grid[0], grid[-1], grid[1] - grid[0]
    centre, log_prior = (low + high) / 2, -(((grid - mean) / sd) ** 2) / 2
    powers = (grid - centre)[:, None] ** np.arange(3)
    found, cut_off = np.empty((2, patterns.count)), np.empty(patterns.count, bool)
    for rows, weights, *_ in patterns.blocks(grid, order="F"):
        weights += log_prior
        weights -= weights.max(axis=1, keepdims=True)
        # Subnormal numbers would slow the product a hundredfold.
        np.exp(np.maximum(weights, -200, out=weights), out=weights)
        total, first, second = (weights @ powers).T
        found[:, rows] = centre + first / total, np.sqrt(np.maximum(second / total - (first / total) ** 2, 0))
        cut_off[rows] = weights[:, 0] + weights[:, -1] > 1e-6
    if retries < _MOST_RETRIES:
        if len(wide := np.flatnonzero(cut_off)):
            wider = _nodes(2 * low - high, 2 * high - low, spacing)
            found[:, wide] = _moments(patterns.only(wide), wider, mean, sd, retries=retries + 1)
        if len(narrow := np.flatnonzero(~cut_off & (found[1] < 0.7 * spacing))):
            means = found[0, narrow]
            finer = _nodes(means.min() - 12 * spacing, means.max() + 12 * spacing, spacing / 4)
            if finer[1] - finer[0] < 0.8 * spacing:
                found[:, narrow] = _moments(patterns.only(narrow), finer, mean, sd, retries=retries + 1)
    return found


def expected_a_posteriori(
    patterns: Patterns, mean: float = 0.0, sd: float = 1.0, progress: Progress = quietly
) -> Estimate:
    """The posterior mean and standard deviation, for θ ~ N(mean, sd²)."""
    # Sums over even nodes are all but exact once they resolve the steepest curve and the narrowest posterior.
    low, high = mean - _REACH * sd, mean + _REACH * sd
    spacing = min(sd / 2, 1.3 / patterns.slopes.max(initial=1 / sd))
    information = patterns.most_information(_nodes(low, high, spacing))
    grid = _nodes(low, high, min(spacing, 1.15 / np.sqrt(information + sd**-2)))
    parts, found = patterns.parts, []
    for moments in in_threads(lambda part: _moments(part, grid, mean, sd), parts):
        found.append(moments)
        progress(len(found) / len(parts), "Scoring by EAP")
    theta, se = np.hstack(found)
    return Estimate(theta, se, np.full((patterns.count, 2), np.nan))


def at_peaks(patterns: Patterns, methods: Sequence[str], progress: Progress = quietly) -> dict[str, Estimate]:
    """The peak of the likelihood ("ml"), or of the likelihood times Warm's weight ("wle").

    Standard errors are from the curvature.
    """
    grid = search_grid(patterns.places, patterns.slopes)
    parts, found = patterns.parts, list[list[Estimate]]()

    def of_part(part: Patterns) -> list[list[Estimate]]:
        blocks = part.blocks(grid, informed="wle" in methods)
        return [[highest_peaks(part, grid, block, weighted=x == "wle") for x in methods] for block in blocks]

    for done, own in enumerate(in_threads(of_part, parts), 1):
        found += own
        progress(done / len(parts), f"Scoring by {methods[-1].upper()}")
    return {
        method: Estimate(*map(np.concatenate, zip(*own, strict=True)))
        for method, own in zip(methods, zip(*found, strict=True), strict=True)
    }


class Scores(NamedTuple):
    """Some persons' θ and standard errors. Both are NaN where there is no estimate."""

    theta: Array
    se: Array

    def to_frame(self, index: "pd.Index") -> "pd.DataFrame":
        import pandas as pd  # Slow to import, and only tables need it.

        return pd.DataFrame(self._asdict(), index=index)


def person_scores(
    patterns: Patterns, answered: Array, method: str, population: Population, progress: Progress
) -> Scores:
    """Everyone's scores, from the `patterns` of those who `answered`."""
    if (name := str(method).lower()) not in METHODS:
        raise InputError(f"There is no scoring method {method!r}. Choose from {', '.join(METHODS)}.")
    found = np.full((len(answered), 2), np.nan)
    if patterns.count and name == "eap":
        found[answered] = np.column_stack(
            expected_a_posteriori(patterns, population.mean, population.sd, progress)[:2]
        )
    elif patterns.count:
        found[answered] = np.column_stack(at_peaks(patterns, [name], progress)[name][:2])
    return Scores(*found.T)


def pattern_estimates(items: Iterable[ModelItem], pattern: Sequence[int]) -> dict[str, Estimate]:
    """All three estimates for one pattern of categories 0..m, with θ ~ N(0, 1) for EAP.

    Items may be batches of shape (..., 1). Then `theta` and `se` have shape (...), and `tied` (..., 2).
    `theta` is NaN where there is no peak, and where several tie.
    """
    tests = ManyTests(list(items), pattern)
    found = {"eap": expected_a_posteriori(tests)} | at_peaks(tests, ["ml", "wle"])
    return {
        method: Estimate(*(values.reshape(tests.shape + values.shape[1:])[()] for values in estimate))
        for method, estimate in found.items()
    }
