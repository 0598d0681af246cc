"""The anchor: the items that are taken to work alike in all groups, and so put the groups on one scale.

Tables here have a row for each group and a column for each item. An item can leave the anchor for one group.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..arrays import Array
from ..fitting.calibration import Fit
from ..fitting.em import Estimator
from ..fitting.grid import Grid
from ..fitting.item_blocks import ItemBlock
from ..progress import Progress, quietly
from ..scoring.likelihood import Likelihoods
from ..scoring.responses import NO_ANSWER
from ..ties import falling_order, first_largest, first_smallest

_SUSPECT_P, _SUSPECT_DISTANCE = 0.02, 0.075
"""It takes less to leave the anchor than to be named. The distance is in standard deviations of θ."""
_NEARLY_WORST, _MOST_ROUNDS, _STEPS = 0.75, 12, 20
_FOR_A_SHIFT = 0.85
"""Of the false alarms. An item that is harder throughout is the usual case, so it gets the most power."""
_FLATTEST = 0.5
"""A flatter item counts as this steep, or a shift that changes no answer would look large."""
_VALUES_AT_ONCE = 2_000_000
UNEVEN = -1


class Cohort(NamedTuple):
    """The persons of one group."""

    rows: Array
    """Among the persons who gave an answer."""
    answers: Array

    def posteriors(self, grid: Grid) -> Iterator[tuple[Array, Array]]:
        """For each block of persons: all their answers, and their weights on the nodes by the anchor."""
        data = Likelihoods(grid.data.categories[self.rows], np.diff(grid.data.starts).tolist())
        for persons, _, weights, _ in data.posteriors(grid.log_p, grid.priors, grid.members[self.rows]):
            yield self.answers[persons], weights


class Evidence(NamedTuple):
    """That an item works differently in a group than in the other groups that have it in their anchor."""

    p: Array
    z: Array
    shift: Array
    error: Array
    """By how much the item is easier for the group, in standard deviations of θ, and the error of that."""
    beyond_a_shift: Array
    """The p of the hypothesis that the item is only harder or easier."""
    boundary: Array
    """The one that differs, from 1; 0 if no boundary stands out, and `UNEVEN` if several do."""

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


def _judged(score: Array, covariance: Array, slopes: Array) -> Evidence:
    def chi_square(own: slice) -> Array:
        return np.vecdot(
            score[..., own], np.linalg.solve(covariance[..., own, own], score[..., own, None])[..., 0]
        )

    size, spread = score.shape[-1], covariance[..., 1:, 1:].sum(axis=(-1, -2))
    whole, intercepts = chi_square(slice(None)), chi_square(slice(1, None))
    shift = score[..., 1:].sum(axis=-1) ** 2 / spread
    single = (score**2 / np.diagonal(covariance, axis1=-1, axis2=-2))[..., 1:]
    p = np.minimum(chdtrc(1, shift) / _FOR_A_SHIFT, chdtrc(size, whole) / (1 - _FOR_A_SHIFT)).clip(max=1)
    is_uneven = chdtrc(max(size - 2, 1), (intercepts - shift).clip(0)) < 0.01
    best = single.max(axis=-1)
    is_one = is_uneven & (best > shift) & (chdtrc(size - 1, (whole - best).clip(0)) > 0.01)
    return Evidence(
        p,
        np.sqrt(np.maximum(shift, whole - 2 * size)),
        score[..., 1:].sum(axis=-1) / spread / slopes,
        1 / np.sqrt(spread) / slopes,
        chdtrc(size - 1, (whole - shift).clip(0)),
        np.where(is_one, 1 + first_largest(single), UNEVEN * is_uneven),
    )


def _evidence(fit: Fit, cohorts: Sequence[Cohort], anchor: Array, freed: Array) -> Evidence:
    found = np.empty((len(Evidence._fields), *anchor.shape))
    for block, own in fit.estimator.of_items(fit.estimate.coefficients):
        kept, is_in_the_fit = anchor[:, block.positions], ~freed[:, block.positions]
        each = (_scores(fit, block, own, *pair) for pair in zip(cohorts, is_in_the_fit, strict=True))
        gradients, informations = map(np.array, zip(*each, strict=True))
        score, covariance = _contrasts(block, own, gradients, informations, kept)
        found[..., block.positions] = _judged(score, covariance, block.steepness(own).clip(_FLATTEST))
    return Evidence(*found)


def _without(fit: Fit, start: Fit, cohorts: Sequence[Cohort], freed: Array) -> Fit:
    """The `fit` again, as if each group had not answered the items that are `freed` for it."""
    answers, every = fit.estimator.answers, fit.estimator.data.categories
    categories = every.copy()
    for cohort, own in zip(cohorts, freed, strict=True):
        categories[np.ix_(cohort.rows, own)] = NO_ANSWER
    for i in np.flatnonzero(freed.any(axis=0)):
        # A category that lost all its answers would have no estimate, so it keeps one.
        lost = np.setdiff1d(every[:, i], categories[:, i])
        categories[(every[:, i, None] == lost).argmax(axis=0), i] = lost
    data = Likelihoods(categories, list(map(len, answers.codes)))
    estimator = Estimator(replace(answers, data=data), fit.estimator.items, fit.skewed)
    return replace(fit, estimator=estimator, estimate=estimator.run(start.estimate, _STEPS, quietly))


def _next_freed(found: Evidence, compared: Array, tested: Array, freed: Array) -> Array:
    """Only the worst go at once, since they make fair items look unfair the other way."""
    is_suspect = tested & (found.p < _SUSPECT_P) & (found.distance > _SUSPECT_DISTANCE)
    z = found.z * (is_suspect & ~freed)
    worst = np.maximum(z.max(axis=0), z.max(axis=1, keepdims=True))
    wanted = is_suspect & (freed | (z >= _NEARLY_WORST * worst))
    # Each group keeps half of its items, and each item the group that is closest to the others.
    ranks = np.argsort(falling_order(found.z * wanted))
    wanted &= ranks < compared.sum(axis=1, keepdims=True) // 2
    closest = first_smallest(np.where(compared & ~freed, found.distance, np.inf), 0)
    emptied = np.flatnonzero(~(compared & ~wanted).any(axis=0))
    wanted[closest[emptied], emptied] = False
    return wanted


def purified(
    fit: Fit, cohorts: Sequence[Cohort], compared: Array, tested: Array, progress: Progress
) -> tuple[Fit, Array, Evidence]:
    """The fit to the anchor, the answers that were `freed` from it, and the evidence under that fit.

    `compared` says which groups have enough answers to an item, and `tested` which of those may leave.
    """
    freed, current, rounds = np.zeros_like(compared), fit, 0
    while True:
        progress(rounds / _MOST_ROUNDS, "Comparing the groups")
        found = _evidence(current, cohorts, compared & ~freed, freed)
        wanted, rounds = _next_freed(found, compared, tested, freed), rounds + 1
        if np.array_equal(wanted, freed) or rounds == _MOST_ROUNDS:
            return current, freed, found
        # An item that was cleared stays, or it might go in and out for ever.
        tested = tested & (wanted | ~freed)
        freed, current = wanted, _without(fit, current, cohorts, wanted)
