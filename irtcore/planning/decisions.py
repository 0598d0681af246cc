"""How many persons a planned test passes or fails wrongly. The rule is that of `scoring/decisions.py`."""

import numpy as np
from scipy.special import ndtri

from ..arrays import Array, Parameter
from ..quadrature import normal_density
from ..scoring.decisions import WrongDecisions, pass_mark, reaching_by_cumulants
from ..scoring.posteriors import with_score_added
from ..ties import exceeds
from .plan import LEVELS, MOST_ITEMS, Plan

LENGTHS = np.arange(1, MOST_ITEMS + 1)
_MOST_COUNTED = 24
"""The limit in score points. A whole batch of plans is worked out at once, so it is lower than a bank's."""
_ROOTS, _ROOT_WEIGHTS = np.polynomial.legendre.leggauss(12)
_AWAY, _WIDTHS = 5 * ((_ROOTS + 1) / 2) ** 2, 5 * (_ROOTS + 1) / 2 * _ROOT_WEIGHTS
"""Nodes and weights for one side of the cut. They crowd near it, where a long test makes its errors."""


def cut_for(able: Parameter) -> Array:
    """The θ that this share of the persons reach."""
    return -ndtri(able)


def _counted(plan: Plan, categories: Array, marks: Array, passes: Array) -> Array:
    """The chances of passing, with exact ones in place of those of the short tests."""
    items, sums = np.asarray(plan.items)[..., None], np.ones([1] * (categories.ndim - 1))
    is_short = plan.highest_score <= _MOST_COUNTED
    for count in range(1, int(np.max(plan.items * is_short)) + 1):
        sums = with_score_added(sums, categories[..., (count - 1) % len(LEVELS), :])
        if (items == count).any():
            passes = np.where(items == count, sum(p * (k >= marks) for k, p in enumerate(sums)), passes)
    return passes


def wrong_decisions(plan: Plan, cut: Parameter) -> WrongDecisions:
    """What happens if those pass who reach the sum score that is expected at the θ `cut`."""
    cut = np.array(cut, ndmin=np.ndim(plan.items))[..., None]
    theta = cut + np.concatenate([-_AWAY, _AWAY])
    curves, marks = plan.at(theta), pass_mark(plan.total(plan.at(cut).expected))
    mean, variance, third = map(plan.total, np.moveaxis(curves.cumulants, -1, 0))
    # Sheppard's correction, since the sum is a whole number.
    passes = reaching_by_cumulants(marks, mean, np.maximum(variance - 1 / 12, variance / 2), third)
    passes = _counted(plan, np.moveaxis(curves.categories, -1, 0), marks, passes)
    below, above = np.split(normal_density(theta, 0) * np.tile(_WIDTHS, 2), 2, axis=-1)
    passed, failed = (
        np.vecdot(passes[..., : len(_AWAY)], below),
        np.vecdot(1 - passes[..., len(_AWAY) :], above),
    )
    return WrongDecisions(passed, failed, above.sum(axis=-1) + passed - failed, marks[..., 0])


def items_for_decisions(wrong: Array, allowed: Parameter) -> Array:
    """The length from which the share of `wrong` decisions, given at all `LENGTHS`, stays `allowed`.

    A shorter test may get there too, by a lucky rounding of its pass mark. It is NaN if the longest fails.
    """
    too_few = (LENGTHS * exceeds(wrong, allowed)).max(axis=-1, keepdims=True)
    return np.where(too_few < MOST_ITEMS, too_few + 1, np.nan)
