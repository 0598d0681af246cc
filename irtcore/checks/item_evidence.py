"""The estimates and the item fit under each of the fits by which single items are judged."""

from ..arrays import Array
from ..fitting.fit import Fit
from ..progress import stage
from ..stats.banded_item_fit import BandedItemFit, banded_item_fit
from . import fits
from .bank_evidence import FitEvidence
from .evidence import Evidence, once

_ENOUGH_ANSWERS = 50_000
"""More answers to each item would only make sure of gaps that are far too small to be reported."""


def _distinct_fits(evidence: Evidence) -> list[Fit]:
    roles = fits.reported, fits.for_own_curves, fits.for_slopes
    return list(dict.fromkeys(role(evidence) for role in roles))


@once
def estimates(evidence: Evidence) -> dict[Fit, FitEvidence]:
    return {fit: FitEvidence(fit) for fit in _distinct_fits(evidence)}


@once
def item_fits(evidence: Evidence) -> dict[Fit, BandedItemFit]:
    distinct, progress = _distinct_fits(evidence), stage(evidence.progress, 0.78, 0.88, "Checking each item")
    fewest = int(evidence.responses.counts.sum(axis=1).min())
    most = distinct[0].n_persons * _ENOUGH_ANSWERS // max(fewest, 1)
    return {
        fit: banded_item_fit(
            fit.grid.sampled(most), stage(progress, k / len(distinct), (k + 1) / len(distinct))
        )
        for k, fit in enumerate(distinct)
    }


def gains_over(evidence: Evidence, fit: Fit) -> Array:
    """What each item's log-likelihood gains over that `fit` from parameters of its own."""
    under = item_fits(evidence)
    return under[fits.for_own_curves(evidence)].log_likelihood - under[fit].log_likelihood
