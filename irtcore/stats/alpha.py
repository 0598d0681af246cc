"""Cronbach's alpha, from the items' covariances."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ..arrays import Array, ratio

_ROUNDING = 1e-12


class Alpha(NamedTuple):
    whole: float
    if_dropped: Array
    sum_variance: float


def _alpha(items: int, of_items: Array | float, of_sum: Array | float) -> Array:
    """Alpha from the variances. Answers that cancel exactly leave a sum that varies only by rounding."""
    return ratio(items, items - 1) * (1 - ratio(of_items, of_sum * (of_sum > _ROUNDING * of_items)))


def alpha_of(covariances: Array) -> Alpha:
    """Alpha of items that all vary. A pair without a covariance is given the mean of the others'."""
    count, is_known = len(covariances), ~np.isnan(covariances)
    others = covariances[is_known & ~np.eye(count, dtype=bool)]
    filled = np.where(is_known, covariances, ratio(others.sum(), len(others)))
    variances, total = filled.diagonal(), float(filled.sum())
    dropped = _alpha(count - 1, variances.sum() - variances, total - 2 * filled.sum(axis=1) + variances)
    return Alpha(float(_alpha(count, variances.sum(), total)), dropped, total)


def spearman_brown(reliability: float, factor: float) -> float:
    """The reliability of a test that is `factor` times as long."""
    return float(ratio(factor * reliability, 1 + (factor - 1) * reliability))


def alpha_interval(alpha: float, items: int, persons: int) -> tuple[float, float]:
    """The 95% confidence interval of alpha, in which log(1 − alpha) is taken to be normal.

    Bonett, D. G. (2002). Sample size requirements for testing and estimating coefficient alpha. Journal of
    Educational and Behavioral Statistics, 27, 335–340.
    """
    if items < 2 or persons < 3:
        return np.nan, np.nan
    factor = float(np.exp(ndtri(0.975) * (2 * items / (items - 1) / (persons - 2)) ** 0.5))
    return 1 - (1 - alpha) * factor, 1 - (1 - alpha) / factor
