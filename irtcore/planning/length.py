"""How many items a plan needs for a reliability, and at which difficulty they do most."""

import numpy as np

from ..arrays import Array, Parameter
from ..scoring.population import STANDARD
from ..ties import first_largest
from .plan import COARSE, FINE, MOST_ITEMS, Plan

DIFFICULTIES = np.arange(-20, 21) / 10
"""Those among which the best is sought."""
_KNOTS = 2 * np.polynomial.chebyshev.chebpts2(9)
_FROM_KNOTS = np.linalg.solve(np.vander(_KNOTS).T, np.vander(DIFFICULTIES, len(_KNOTS)).T)


def reliability_by_difficulty(plan: Plan) -> Array:
    """The reliability at the `DIFFICULTIES`, for drawing, from a polynomial through a few of them."""
    return plan.replace(difficulty=_KNOTS).reliability(COARSE) @ _FROM_KNOTS


def items_for_reliability(plan: Plan, wanted: Parameter) -> Array:
    """The fewest that reach it once it is written with two decimals, or NaN if `MOST_ITEMS` do not."""
    by_level, too_few, enough = plan.at(FINE).information, np.zeros(()), np.array(MOST_ITEMS + 1.0)
    while (enough - too_few > 1).any():
        middle = np.ceil((too_few + enough) / 2)
        reached = STANDARD.eap_reliability(FINE, plan.replace(items=middle).total(by_level)) >= wanted - 0.005
        too_few, enough = np.where(reached, too_few, middle), np.where(reached, middle, enough)
    return np.where(enough > MOST_ITEMS, np.nan, enough)


def best_difficulty(merits: Array) -> Array:
    """The best of the `DIFFICULTIES`, from their merits on the last axis, which is kept."""
    return DIFFICULTIES[first_largest(merits, scale=1e3)][..., None]
