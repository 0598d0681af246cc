"""The anchors of a fit that no longer behave as their bank says."""

import numpy as np

from ..errors import InputError
from ..fitting.fit import Fit
from ..stats.drift import FEWEST_ANCHORS, Drift, drift_of
from ..stats.item_scores import check_is_fit
from ..ties import exceeds, falling_order

LEVEL = 0.01
SMALLEST_GAP = 0.05
"""A share of the range. In a large sample any gap is significant, and less hardly moves the scale."""
_LINK_ERROR = 0.01
"""Likewise, for what is left of the anchors' gaps in their mean."""


def drifted_places(drift: Drift) -> list[int]:
    """The places among the anchors of those that have drifted, the worst first."""
    has_drifted = exceeds(LEVEL, drift.p) & exceeds(drift.rmsd, SMALLEST_GAP)
    return [i for i in falling_order(drift.rmsd).tolist() if has_drifted[i]]


def is_rough(drift: Drift) -> bool:
    """Whether most anchors lie far from their values, and are too few for that to even out."""
    return bool(exceeds(np.median(drift.rmsd), max(SMALLEST_GAP, _LINK_ERROR * len(drift.rmsd) ** 0.5)))


def drifted(fit: Fit) -> list[str]:
    """The anchors of a `fit` that have drifted, the worst first.

    In `stats.drift` they have a `p` below 0.01 and an `rmsd` above 0.05. To free them, fit again with
    `anchors=bank.edited(dict.fromkeys(names))`.

    >>> bank = Bank({f"q{b}": make_item("rasch", b=b / 2) for b in range(-3, 4)})
    >>> later = simulate_responses(bank.edited({"q0": make_item("rasch", b=1)}), 1000, seed=1)
    >>> drifted(calibrate(later, "rasch", anchors=bank))
    ['q0']
    """
    check_is_fit(fit, "drifted")
    if len(fit.anchors) < FEWEST_ANCHORS:
        raise InputError(
            f"It takes {FEWEST_ANCHORS} anchors to tell which has drifted. This fit has {len(fit.anchors)}."
        )
    return [fit.anchors[i] for i in drifted_places(drift_of(fit))]
