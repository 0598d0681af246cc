"""The late items that are missed together because time ran out, where no blanks show that."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..scoring.responses import Responses
from ..stats.item_clusters import partition, principal_axes
from ..stats.item_rest import Rests
from ..stats.pairwise import pair_sums
from ..stats.partial_correlations import partial_correlations_within
from ..stats.residual_correlations import ResidualCorrelations
from .clustering import dimensions_of
from .evidence import Evidence, once
from .item_pairs import correlations, is_a_test
from .stems import named_runs

_FEWEST_ITEMS, _LONGEST_TESTLET = 4, 8
_FEWEST_FINISHERS, _LEFT = 100, 0.35
"""Among so many who got to the end, the items keep at most this share of what they have in common."""
_SECTION = 0.4
"""An ending with more than this share of the items is a section of its own."""
_IN_RUNS = 0.75
"""At least this share of the unreached items stand in unbroken runs."""
_SHARED = 0.08
"""An unreached item correlates more than this with the later ones at equal θ."""
_HARDER = 0.05
"""Unreached items lose at least this share of their marks, compared with the others."""
_TIED, _FADES = 0.3, 0.75
"""They have at least such a tie to the rest, and the last keep at most this share of that of the first."""


def _spares_finishers(evidence: Evidence, last: Array) -> bool:
    """Whether these items stop going together among those who scored on the last two, and so got there."""
    responses, loadings = evidence.responses, correlations(evidence).loadings
    finished = (responses.categories[:, -2:] > 0).any(axis=1)
    if len(last) < _FEWEST_ITEMS + 1 or finished.sum() < _FEWEST_FINISHERS:
        return False

    def shared(persons: Responses) -> float:
        between = np.nan_to_num(pair_sums(persons).correlations)
        partial = partial_correlations_within(between, loadings, last)[:-2, :-2]
        return float(partial[np.triu_indices(len(partial), 1)].mean())

    finishers = replace(responses, answers=responses.answers[finished])
    return (among_all := shared(responses)) > _SHARED and shared(finishers) < _LEFT * among_all


def _looks_timed(evidence: Evidence, own: Array) -> bool:
    """Whether these items, which end the test, look as if ever more persons ran out of time.

    A second topic at the end has one tie to the rest throughout, and holds together among finishers too.
    """
    responses, items = evidence.responses, len(evidence.responses.items)
    runs = np.split(own, np.flatnonzero(np.diff(own) > 1) + 1)
    last, in_runs = runs[-1], sum(len(run) for run in runs if len(run) >= _FEWEST_ITEMS)
    if not _FEWEST_ITEMS <= len(last) <= _SECTION * items:
        return False
    if 2 * len(own) > items or in_runs < _IN_RUNS * len(own):
        return False
    low, high = (np.array([used[k] for used in responses.used_codes]) for k in (0, -1))
    shares, is_own = (Rests(responses).means - low) / (high - low), np.isin(np.arange(items), own)
    between = correlations(evidence).correlations * (1 - np.eye(items))
    early, late = (
        between[np.ix_(half, ~is_own)].mean() / max(between[np.ix_(half, own)].mean(), 1e-9)
        for half in (last[: len(last) // 2], last[len(last) // 2 :])
    )
    is_harder = shares[last].mean() < shares[~is_own].mean() - _HARDER
    drifts = late < _FADES * early or _spares_finishers(evidence, last)
    return bool(is_harder and (early + late) / 2 > _TIED and drifts)


def _tail(structure: ResidualCorrelations) -> Array:
    """The last items, back to where two in a row have nothing but θ in common with those after them."""
    later = np.arange((len(structure.loadings) + 1) // 2, len(structure.loadings))
    partial = partial_correlations_within(structure.correlations, structure.loadings, later)
    is_tied = [partial[k, k + 1 :].mean() > _SHARED for k in range(len(later) - 1)]
    gaps = [k for k in range(1, len(is_tied)) if not (is_tied[k] or is_tied[k - 1])]
    return later[max(gaps, default=-1) + 1 :]


@once
def unreached(evidence: Evidence) -> Array:
    """The positions of the unreached items. A test that is timed in parts has some at the end of each."""
    responses, structure, none = evidence.responses, correlations(evidence), np.zeros(0, int)
    end = len(responses.items) - 1
    if not is_a_test(responses) or any(end in run for run in named_runs(responses.items, _LONGEST_TESTLET)):
        return none
    if dimensions_of(structure, int(responses.answered.sum())) < 2:
        return none
    apart = next(x for x in partition(principal_axes(structure.correlations, 2), 2) if end in x)
    return next((own for own in (apart, _tail(structure)) if len(own) and _looks_timed(evidence, own)), none)
