"""How much the items' true slopes vary, once chance is allowed for."""

from typing import NamedTuple

import numpy as np
from scipy.special import chndtrinc

from ..fitting.fit import Fit, runaway_slopes
from .likelihood_ratio import likelihood_ratio


class SlopeSpread(NamedTuple):
    """The standard deviation of the true slopes, as a share of their mean."""

    estimate: float
    upper_limit: float
    """The spread is below this with 95% confidence."""
    p: float
    """The p of the likelihood-ratio test of equal slopes."""


def slope_spread(equal_slopes: Fit, free_slopes: Fit) -> SlopeSpread:
    a = free_slopes.bank.column(lambda items: getattr(items, "a", 1))[~runaway_slopes(free_slopes)]
    chi_square, df, p = likelihood_ratio(equal_slopes, free_slopes)
    ratio, seen = max(chi_square, 1e-9), a.std() / max(abs(a.mean()), 1e-9)
    # The test's noncentrality is the part of `ratio` that true differences, not chance, account for.
    most = 0.0 if p > 0.95 else float(chndtrinc(ratio, df, 0.05))
    likely, largest = (seen * np.sqrt(max(part, 0) / ratio) for part in (ratio - df, most))
    # One slope more than nothing in a short test leaves room for much, however closely the estimates agree.
    return SlopeSpread(likely, max(largest, seen * np.sqrt(df**0.5 / ratio)), p)
