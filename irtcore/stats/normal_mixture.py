"""A mixture of two normals for the items' shifts between groups, fitted by EM from several starts."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..ties import first_largest

_WITHIN = 0.07
"""The spread of the true shifts within a component, in standard deviations of θ."""
_STRAYS = 0.01
"""The density of the items in neither component."""
_STARTS, _STEPS = (0.1, 0.3, 0.5, 0.7, 0.9), 40


class Mixture(NamedTuple):
    chi_square: float
    """Twice the log-likelihood that two components gain over one."""
    distance: float
    """How far their centres lie apart."""
    smaller_share: float
    """The share of the items that the smaller one may hold, one standard error up."""


def normal_mixture(shifts: Array, errors: Array) -> Mixture:
    starts = np.array(list(combinations_with_replacement(np.quantile(shifts, _STARTS), 2)))
    centres, shares, variances = starts[..., None], np.full((len(starts), 2, 1), 0.5), errors**2 + _WITHIN**2
    for _ in range(_STEPS):
        densities = shares * np.exp(-((shifts - centres) ** 2) / variances / 2) / np.sqrt(variances)
        totals = densities.sum(axis=1, keepdims=True) + _STRAYS * np.sqrt(2 * np.pi)
        members = densities / totals + 1e-100
        centres = (members @ (shifts / variances) / (members @ (1 / variances)))[..., None]
        shares = members.sum(axis=2, keepdims=True) / members.sum(axis=(1, 2), keepdims=True)
    # Components that start together stay together, and so stand for one.
    heights, is_one = np.log(totals).sum(axis=(1, 2)), starts[:, 0] == starts[:, 1]
    best = first_largest(heights)
    own = min(members[best], key=np.sum)
    share = float(own.sum() + np.sqrt(max(own @ (1 - own), 0))) / len(shifts)
    return Mixture(2 * (heights[best] - heights[is_one].max()), np.ptp(centres[best]), share)
