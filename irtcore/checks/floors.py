"""Which items only look flat, or off their curve, because a model gives them no floor."""

from collections.abc import Collection
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..fitting.fit import Fit
from ..stats.likelihood_ratio import likelihood_ratio
from . import fits
from .evidence import Evidence, once
from .findings import FALSE_ALARMS, critical_z
from .flat_items import SOUND_SLOPE, WEAK_SLOPE
from .item_evidence import gains_over, item_fits
from .misfit import is_off_its_curve

_SOME_GUESSING = 0.1


class Floors(NamedTuple):
    guessed: Collection[str] = ()
    """The items that rise well from a floor."""
    shown: Collection[str] = ()
    """Of those, the ones whose answers are for it, and not merely not against it."""
    beyond_doubt: Collection[str] = ()
    """The ones among those that the chosen model clearly wrongs."""
    possible: Collection[str] = ()
    """The items whose answers do not speak against a floor."""


def _guessable(flexible: Fit, is_supported: Array) -> set[str]:
    """Items whose curve rises from a floor, if their answers bear that curve out."""
    a, b, c = itemgetter("a", "b", "c")(flexible.columns())
    rises = (a > WEAK_SLOPE) & (b < np.where(a > 0.8 * SOUND_SLOPE, 3.5, 2))
    is_guessable = rises & (c >= _SOME_GUESSING) & is_supported
    return set(compress(flexible.bank, is_guessable))


@once
def floors(evidence: Evidence) -> Floors:
    chosen, flexible, sloped = (
        fits.reported(evidence),
        fits.for_own_curves(evidence),
        fits.for_slopes(evidence),
    )
    if flexible is sloped:
        return Floors()
    gains, a = gains_over(evidence, sloped), sloped.columns()["a"]
    is_likely, rises = chosen.model.has_asymptotes or bool(chosen.responses.chosen), a > 0.15
    guessed = _guessable(flexible, (a > 0) & (gains > np.where(rises, -1 if is_likely else 1.5, 2)))
    # A few guessed items do not carry the whole test over to the 3PL, yet each may be beyond doubt.
    z = critical_z(1 if likelihood_ratio(sloped, flexible).p < FALSE_ALARMS else len(a))
    is_wronged = is_off_its_curve(item_fits(evidence)[chosen])
    is_wronged |= (2 * gains > z**2) & (not chosen.model.has_asymptotes)
    shown, wronged = (guessed.intersection(compress(chosen.bank, x)) for x in (gains > 1, is_wronged))
    return Floors(guessed, shown, wronged, _guessable(flexible, rises & (gains > -1)))
