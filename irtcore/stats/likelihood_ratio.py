"""The likelihood-ratio test of a fit against a wider one."""

from typing import NamedTuple

from scipy.special import chdtrc

from ..fitting.fit import Fit


class LikelihoodRatio(NamedTuple):
    chi_square: float
    df: int
    p: float


def likelihood_ratio(narrow: Fit, wide: Fit) -> LikelihoodRatio:
    """The test of the hypothesis that the `narrow` model holds, which must be a case of the `wide` one."""
    chi_square, df = max(2 * (wide.loglik - narrow.loglik), 0), wide.n_parameters - narrow.n_parameters
    return LikelihoodRatio(chi_square, df, float(chdtrc(max(df, 1), chi_square)))
