"""The anchor: the items that are taken to work alike in all groups, and so put the groups on one scale.

Tables here have a row for each group and a column for each item. An item can leave the anchor for one group.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..fitting.em import Estimator
from ..fitting.fit import Fit
from ..progress import Progress, quietly
from ..scoring.likelihood import Likelihoods
from ..scoring.responses import NO_ANSWER
from ..stats.dif_score_test import Cohort, DifTests, dif_tests
from ..ties import falling_order, first_smallest

_SUSPECT_P, _SUSPECT_DISTANCE = 0.02, 0.075
"""It takes less to leave the anchor than to be named. The distance is in standard deviations of θ."""
_NEARLY_WORST, _MOST_ROUNDS, _STEPS = 0.75, 12, 20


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


def _next_freed(found: DifTests, compared: Array, tested: Array, freed: Array) -> Array:
    """The answers to free next. Only the worst go at once, since they make fair items look unfair."""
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
) -> tuple[Fit, Array, DifTests]:
    """The fit to the anchor, the answers that were `freed` from it, and the evidence under that fit.

    `compared` says which groups have enough answers to an item, and `tested` which of those may leave.
    """
    freed, current, rounds = np.zeros_like(compared), fit, 0
    while True:
        progress(rounds / _MOST_ROUNDS, "Comparing the groups")
        found = dif_tests(current, cohorts, compared & ~freed, freed)
        wanted, rounds = _next_freed(found, compared, tested, freed), rounds + 1
        if np.array_equal(wanted, freed) or rounds == _MOST_ROUNDS:
            return current, freed, found
        # An item that was cleared stays, or it might go in and out for ever.
        tested = tested & (wanted | ~freed)
        freed, current = wanted, _without(fit, current, cohorts, wanted)
