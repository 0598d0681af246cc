"""Every θ at which two items change order, however far out it lies.

The difference of their expected scores has the sign of a short sum of exponentials, whose zeros can all be
found. Results have them on the last axis, from low to high and then NaN.
"""

from itertools import combinations

import numpy as np

from ..arrays import Array, last_axis_first, running_total
from .item import Item
from .roots import Term, exponential_zeros


def dichotomous_swaps(first: Item, second: Item) -> Array:
    """Where two logistic items with d = 1 change order, which they do at most twice."""
    # The chance of a wrong answer is (1 − c) / (1 + exp z).
    return exponential_zeros(
        [
            Term(second.c - first.c, 0, 0),
            Term(1 - first.c, second.intercepts[..., 0], second.slope),
            Term(second.c - 1, first.intercepts[..., 0], first.slope),
        ]
    )


def partial_credit_swaps(first: Item, second: Item) -> Array:
    """Where two partial credit items with equally many categories change order."""
    ndim = max(len(first.shape), len(second.shape))
    ours, theirs = (running_total(last_axis_first(item.intercepts, ndim)) for item in (first, second))
    terms = []
    for low, high in combinations(range(first.n_categories), 2):
        # The answers (high, low) against (low, high), subtracted here so that equal items cancel exactly.
        ahead, behind = ours[high] + theirs[low], ours[low] + theirs[high]
        lead = np.where(np.abs(ahead - behind) < 1e-10, 0, ahead - behind)
        weight = (high - low) * np.sign(lead) * -np.expm1(-np.abs(lead))
        terms.append(Term(weight, np.maximum(ahead, behind), low + high))
    return exponential_zeros(terms)
