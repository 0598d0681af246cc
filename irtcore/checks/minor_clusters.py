"""Clusters of items that stand apart from the rest, and yet measure no trait of their own."""

import numpy as np

from ..arrays import Array
from ..scoring.responses import Responses
from ..stats.item_rest import Rests
from .clustering import Clusters

_ROUGH = 0.65
"""A score whose reliability is below this is not worth a scale that small."""
_LOOSER = 0.75
"""Its items also correlate less than this share of what the other clusters' items do."""
_HARDER = 0.1
"""Unreached items lose at least this share of their marks, compared with the others."""
_TIED, _FADES = 0.2, 0.75
"""The first of them have at least such a tie to the rest, and the last keep at most this share of it."""


def is_weak(clusters: Clusters, own: Array) -> bool:
    """Whether these are a few items that go together more loosely than those of any scale beside them."""
    sizes = clusters.sizes
    if 4 * len(own) > sizes.sum() or 2 * len(own) > sizes.max():
        return False
    others = [x for x in clusters.members if x is not own]
    usual = np.average([clusters.judge.within(x)[0] for x in others], weights=list(map(len, others)))
    within = clusters.judge.within(own)[0]
    return bool(within < _LOOSER * usual and len(own) * within < _ROUGH * (1 + (len(own) - 1) * within))


def is_unreached(responses: Responses, clusters: Clusters, own: Array) -> bool:
    """Whether these end the test, or each of its parts, and look as if ever more persons ran out of time.

    A second topic at the end has one tie to the rest throughout. That of unreached items fades, item by item.
    """
    items = len(responses.items)
    last = np.split(own, np.flatnonzero(np.diff(own) > 1) + 1)[-1]
    if last[-1] < items - 1 or len(last) < 3 or 2 * len(own) > items:
        return False
    low, high = (np.array([used[k] for used in responses.used_codes]) for k in (0, -1))
    shares, is_own = (Rests(responses).means - low) / (high - low), np.isin(np.arange(items), own)
    between = clusters.judge.correlations * (1 - np.eye(items))
    early, late = (
        between[np.ix_(half, ~is_own)].mean() / max(between[np.ix_(half, own)].mean(), 1e-9)
        for half in (last[: len(last) // 2], last[len(last) // 2 :])
    )
    is_harder = shares[last].mean() < shares[~is_own].mean() - _HARDER
    return bool(is_harder and early > _TIED and late < _FADES * early)
