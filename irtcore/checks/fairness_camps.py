"""Do a group's items fall into two camps of about one size? Then either camp may be the fair one.

Counting the marked items cannot tell. The anchor then settles between the camps, or on either of them,
and only a few items lie far enough from it to be marked.
"""

from itertools import combinations_with_replacement

import numpy as np

from ..arrays import Array
from ..ties import first_largest

APART = 0.25
_WITHIN = 0.07
"""In standard deviations of θ: the least distance between two camps, and the spread within one."""
_STRAYS = 0.01
"""The density of the items in neither camp."""
_STARTS, _STEPS = (0.1, 0.3, 0.5, 0.7, 0.9), 40


def smaller_camp(shifts: Array, errors: Array, z: float) -> float:
    """The share of the items that it may hold, one standard error up; 0 unless two camps beat one by `z`.

    The camps are a mixture of two normals, fitted by EM from several starts.
    """
    starts = np.array(list(combinations_with_replacement(np.quantile(shifts, _STARTS), 2)))
    centres, shares, variances = starts[..., None], np.full((len(starts), 2, 1), 0.5), errors**2 + _WITHIN**2
    for _ in range(_STEPS):
        densities = shares * np.exp(-((shifts - centres) ** 2) / variances / 2) / np.sqrt(variances)
        totals = densities.sum(axis=1, keepdims=True) + _STRAYS * np.sqrt(2 * np.pi)
        members = densities / totals + 1e-100
        centres = (members @ (shifts / variances) / (members @ (1 / variances)))[..., None]
        shares = members.sum(axis=2, keepdims=True) / members.sum(axis=(1, 2), keepdims=True)
    # Camps that start together stay together, and so stand for one.
    heights, is_one = np.log(totals).sum(axis=(1, 2)), starts[:, 0] == starts[:, 1]
    best = first_largest(heights)
    if 2 * (heights[best] - heights[is_one].max()) < z**2 or np.ptp(centres[best]) < APART:
        return 0.0
    own = min(members[best], key=np.sum)
    return float(own.sum() + np.sqrt(own @ (1 - own))) / len(shifts)
