"""How closely each two items agree, and what that does to the reliability. Several rules start from it."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Array
from ..progress import stage
from ..scoring.responses import Responses
from ..stats.overstated_reliability import overstated_reliability
from ..stats.residual_correlations import ResidualCorrelations, residual_correlations
from . import fits
from .evidence import Evidence, once

NOTICEABLE = 0.01
"""The smallest change in a reliability that two decimals show."""


@once
def correlations(evidence: Evidence) -> ResidualCorrelations:
    progress = stage(evidence.progress, 0.74, 0.78, "Looking for several traits")
    return residual_correlations(fits.for_dimensionality(evidence).grid, progress)


def is_a_test(responses: Responses) -> bool:
    """Whether the answers are marked, as against the ratings of a questionnaire."""
    return responses.has_marks or 2 * sum(len(x) == 2 for x in responses.used_codes) >= len(responses.items)


def pairs_within(sets: Iterable[Array], items: int) -> Array:
    """For each two of so many items, whether they are in one of the sets."""
    together = np.zeros((items, items), bool)
    for own in sets:
        together[np.ix_(own, own)] = True
    return together & ~np.eye(items, dtype=bool)


def excess_reliability(evidence: Evidence, sets: Iterable[Array]) -> float:
    """What the agreement within these sets of items adds to the reliability."""
    structure = correlations(evidence)
    return overstated_reliability(structure, pairs_within(sets, len(structure.loadings)))


def on_the_reliability(evidence: Evidence, sets: Iterable[Array]) -> str:
    """The same in a sentence."""
    excess = excess_reliability(evidence, sets)
    size = f"about {excess:.2f}" if excess >= NOTICEABLE else "less than 0.01"
    return f"This makes the reliability look higher than it is, by {size}."
