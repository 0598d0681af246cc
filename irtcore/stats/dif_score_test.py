"""Score tests of differential item functioning (DIF).

Tables here have a row for each group and a column for each item.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..arrays import Array
from ..fitting.fit import Fit
from ..fitting.grid import Grid
from ..fitting.item_blocks import ItemBlock
from ..scoring.likelihood import Likelihoods
from ..scoring.responses import NO_ANSWER
from ..ties import first_largest

_FOR_A_SHIFT = 0.85
"""The share of the p that goes to a shift. That is the usual DIF, so it gets the most power."""
_FLATTEST = 0.5
"""A flatter item counts as this steep, or a shift that changes no answer would look large."""
_VALUES_AT_ONCE = 2_000_000


class Cohort(NamedTuple):
    """The persons of one group."""

    rows: Array
    """Their places among the persons who gave an answer."""
    answers: Array

    def posteriors(self, grid: Grid) -> Iterator[tuple[Array, Array]]:
        """For each block of persons: all their answers, and their weights on the nodes by the anchor."""
        data = Likelihoods(grid.data.categories[self.rows], np.diff(grid.data.starts).tolist())
        for persons, _, weights, _ in data.posteriors(grid.log_p, grid.priors, grid.members[self.rows]):
            yield self.answers[persons], weights


class DifTests(NamedTuple):
    """Tests of each item in each group, against the other groups that have it in their anchor."""

    p: Array
    z: Array
    shift: Array
    error: Array
    """By how much the item is easier for the group, in standard deviations of θ, and the error of that."""
    beyond_a_shift: Array
    """The p of the hypothesis that the item is only harder or easier."""
    uneven: Array
    """The p of the hypothesis that all its boundaries are shifted alike."""
    boundary: Array
    """The boundary, from 1, that explains more than a shift does; 0 if none does."""
    beyond_a_boundary: Array
    """The p of the hypothesis that the item differs at its most deviant boundary alone."""

    @property
    def distance(self) -> Array:
        """How far apart the curves lie along θ, were every difference a shift."""
        return self.z * self.error


def _scores(fit: Fit, block: ItemBlock, own: Array, cohort: Cohort, anchor: Array) -> tuple[Array, Array]:
    """The gradient and the information of each item in one group, given the persons' other answers."""
    curves = block.curves(own, fit.estimate.nodes)
    p, derivatives = np.exp(curves.log_p), curves.derivatives()
    (size, width, count, nodes), items = derivatives.shape, np.arange(len(own))
    # The posterior already holds the answer to an item of the anchor.
    lacking = np.where(anchor[:, None], 1, p)
    tables = [
        np.concatenate([x[:, None], x[:, None] * derivatives], axis=1)
        .transpose(3, 2, 0, 1)
        .reshape(nodes, -1)
        for x in (lacking, p)
    ]
    gradient, information = np.zeros((count, width)), np.zeros((count, width, width))
    for every, posterior in cohort.posteriors(fit.grid):
        pieces = -(-len(every) * tables[0].shape[1] // _VALUES_AT_ONCE)
        for rows in np.array_split(np.arange(len(every)), pieces):
            answers = every[rows][:, block.positions]
            seen, possible = (
                (posterior[rows] @ x).reshape(len(rows), count, size, width + 1) for x in tables
            )
            given, seen = (
                (answers > NO_ANSWER)[..., None],
                seen[np.arange(len(rows))[:, None], items, answers],
            )
            gradient += (given * seen[..., 1:] / (seen[..., :1] + 1e-300)).sum(axis=0)
            scaled = possible[..., 1:] * (given[..., None] / np.sqrt(possible[..., :1] + 1e-300))
            scaled = scaled.swapaxes(0, 1).reshape(count, -1, width)
            information += scaled.mT @ scaled
    return gradient, information


def _contrasts(
    block: ItemBlock, own: Array, gradients: Array, informations: Array, anchor: Array
) -> tuple[Array, Array]:
    """Each group's score in the slope and the intercepts, and its covariance.

    They are Neyman's C(α): free of what one curve for this group and the others could take up.
    """
    pull, stiffness = (
        (x * kept).sum(axis=0) + x * ~kept
        for x, kept in [(gradients, anchor[..., None]), (informations, anchor[..., None, None])]
    )
    if block.precision is not None:
        pull, stiffness = pull - (own - block.centre) @ block.precision, stiffness + block.precision
    moves, tested = block.ties.own, slice(block.size)
    shared = moves @ np.linalg.solve(moves.T @ stiffness @ moves + 1e-6 * np.eye(moves.shape[1]), moves.T)
    taken = informations @ shared
    score = gradients - (taken @ pull[..., None])[..., 0]
    # One more on the diagonal keeps a few answers in a rare category from counting for much.
    return score[..., tested], (informations - taken @ informations)[..., tested, tested] + np.eye(block.size)


def _tested(score: Array, covariance: Array, slopes: Array) -> DifTests:
    def chi_square(own: slice) -> Array:
        return np.vecdot(
            score[..., own], np.linalg.solve(covariance[..., own, own], score[..., own, None])[..., 0]
        )

    size, spread = score.shape[-1], covariance[..., 1:, 1:].sum(axis=(-1, -2))
    whole, intercepts = chi_square(slice(None)), chi_square(slice(1, None))
    shift = score[..., 1:].sum(axis=-1) ** 2 / spread
    single = (score**2 / np.diagonal(covariance, axis1=-1, axis2=-2))[..., 1:]
    p = np.minimum(chdtrc(1, shift) / _FOR_A_SHIFT, chdtrc(size, whole) / (1 - _FOR_A_SHIFT)).clip(max=1)
    best = single.max(axis=-1)
    return DifTests(
        p,
        np.sqrt(np.maximum(shift, whole - 2 * size)),
        score[..., 1:].sum(axis=-1) / spread / slopes,
        1 / np.sqrt(spread) / slopes,
        chdtrc(size - 1, (whole - shift).clip(0)),
        chdtrc(max(size - 2, 1), (intercepts - shift).clip(0)),
        (1 + first_largest(single)) * (best > shift),
        chdtrc(size - 1, (whole - best).clip(0)),
    )


def dif_tests(fit: Fit, cohorts: Sequence[Cohort], anchor: Array, freed: Array) -> DifTests:
    """The tests under a `fit` to the `anchor`, which lacks the answers that were `freed` from it."""
    found = np.empty((len(DifTests._fields), *anchor.shape))
    for block, own in fit.estimator.of_items(fit.estimate.coefficients):
        kept, is_in_the_fit = anchor[:, block.positions], ~freed[:, block.positions]
        each = (_scores(fit, block, own, *pair) for pair in zip(cohorts, is_in_the_fit, strict=True))
        gradients, informations = map(np.array, zip(*each, strict=True))
        score, covariance = _contrasts(block, own, gradients, informations, kept)
        found[..., block.positions] = _tested(score, covariance, block.steepness(own).clip(_FLATTEST))
    return DifTests(*found)
