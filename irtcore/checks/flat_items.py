"""Which items are too flat to tell high θ from low. Several rules start from that."""

import numpy as np

from ..arrays import Array
from ..numerals import number
from ..scoring.responses import Responses
from ..stats.item_rest import Rests
from . import fits
from .bank_evidence import BankEvidence, FitEvidence
from .evidence import Evidence
from .findings import Case, critical_z
from .item_evidence import estimates

WEAK_SLOPE, SOUND_SLOPE = 0.5, 0.9
"""Both are for a population whose SD is 1. Nobody would query the second."""
LOW_CORRELATION, NO_CORRELATION = 0.2, 0.1
"""Both are with the rest score. An item below the second adds next to nothing to a sum."""
_LOPSIDED = 0.9
"""An item on which such a share give one answer correlates little, whatever its slope."""


def is_flat(evidence: BankEvidence) -> Array:
    """Whether each item's slope is weak or negative. Such a curve has no place or floor to speak of."""
    return evidence.slope * evidence.bank.population.sd < WEAK_SLOPE


def slope_cases(evidence: BankEvidence, is_found: Array) -> list[Case]:
    return evidence.cases(is_found, -evidence.slope, lambda i: f"a = {number(evidence.a[i])}")


def _is_significant(fitted: FitEvidence, i: int) -> bool:
    # Among persons who are much alike, every slope is low, and that is no one item's fault.
    sound = min(SOUND_SLOPE / fitted.bank.population.sd, np.median(fitted.slope))
    return bool(sound * fitted.a[i] / fitted.slope[i] - fitted.a[i] > fitted.z * fitted.errors["se_a"][i])


def correlates_less(responses: Responses) -> tuple[Array, Array]:
    """Each item's correlation with the rest, and whether that is low and clearly below the median item's."""
    rests = Rests(responses)
    r, persons = np.transpose([rests.correlation(i) for i in range(len(responses.items))])
    fisher = np.arctanh(r.clip(-0.999, 0.999))
    z = (np.median(fisher) - fisher) * np.sqrt(np.maximum(persons - 3, 0))
    return r, (r < LOW_CORRELATION) & (z > critical_z(len(r)))


def flat_cases(evidence: Evidence) -> list[Case]:
    """The unexplained items whose fitted slope is flat, and below a sound one by more than chance."""
    fitted, chosen = estimates(evidence)[fits.for_slopes(evidence)], fits.reported(evidence)
    r, is_less = correlates_less(fitted.fit.responses)
    # Among few persons a slope's error is wide, while a correlation of nothing may be beyond doubt.
    counts = fitted.fit.responses.counts
    is_nothing = is_less & (r < NO_CORRELATION) & (counts.max(axis=1) < _LOPSIDED * counts.sum(axis=1))
    is_sure = fitted.confirmed(
        is_flat(fitted), evidence.unexplained, lambda i: is_nothing[i] or _is_significant(fitted, i)
    )
    source = " if guessing is ignored" if chosen.model.has_asymptotes else " if slopes are free"
    return [Case(x, text + source * (fitted.fit is not chosen)) for x, text in slope_cases(fitted, is_sure)]


def has_slopes(evidence: Evidence) -> bool:
    """Whether slopes could be fitted. One very steep item can prevent that in a small sample."""
    return fits.for_slopes(evidence).converged and fits.for_slopes(evidence).model.free_slopes


def marked_items(responses: Responses) -> set[str]:
    """The items that were marked right or wrong."""
    return {name for name, used in zip(responses.items, responses.used_codes, strict=True) if used == [0, 1]}
