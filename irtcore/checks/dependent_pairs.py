"""Local dependence: the pairs of items that agree more than the trait explains."""

from typing import NamedTuple

import numpy as np

from ..numerals import number, quoted
from ..stats.partial_correlations import partial_correlations
from ..ties import falling_order
from .dimensionality import accounted_for, traits
from .evidence import Evidence, once
from .findings import Case, critical_z
from .item_pairs import correlations

DEPENDENT, STANDS_OUT, REPEATS = 0.2, 0.35, 0.75
"""A pair counts from the first correlation at equal θ. It is a fault from the last, or from the middle one
if it stands out: a questionnaire that is full of close pairs only has topics."""
_AHEAD, _MOST_RIVALS = 0.6, 2
"""A pair stands out if all others have less than this share of its correlation, but for a few like itself."""
_FEWEST_ITEMS = 5


class Pair(NamedTuple):
    correlation: float
    first: int
    second: int

    def names(self, evidence: Evidence) -> list[str]:
        return [evidence.responses.items[i] for i in (self.first, self.second)]

    def case(self, evidence: Evidence) -> Case:
        first, second = self.names(evidence)
        return Case(first, f"correlates {number(self.correlation)} with {quoted(second)} at equal θ")


class DependentPairs(NamedTuple):
    """The closest come first. The pairs that are accounted for are in neither list."""

    repeats: list[Pair]
    mild: list[Pair]


def _all_pairs(evidence: Evidence) -> list[Pair]:
    structure, found = correlations(evidence), []
    z = critical_z(len(structure.loadings) * (len(structure.loadings) - 1) // 2)
    for own in (x for x in traits(evidence).clusters.members if len(x) >= _FEWEST_ITEMS):
        cells, signs = np.ix_(own, own), np.where(structure.loadings[own] < 0, -1, 1)
        aligned = structure.correlations[cells] * np.outer(signs, signs)
        partial, errors = partial_correlations(aligned, structure.errors[cells])
        is_close = (partial > DEPENDENT) & (partial > z * errors) & ~structure.is_thin[cells]
        found += [
            Pair(float(partial[j, k]), int(own[j]), int(own[k])) for j, k in np.argwhere(np.triu(is_close, 1))
        ]
    return [found[i] for i in falling_order([pair.correlation for pair in found])]


def _repeats(pair: Pair, pairs: list[Pair]) -> bool:
    if not STANDS_OUT <= pair.correlation < REPEATS:
        return pair.correlation >= REPEATS
    rivals = [x for x in pairs if x is not pair and _AHEAD * pair.correlation < x.correlation < REPEATS]
    are_a_group = any({x.first, x.second} & {pair.first, pair.second} for x in rivals)
    return (
        not are_a_group and all(x.correlation >= STANDS_OUT for x in rivals) and len(rivals) <= _MOST_RIVALS
    )


@once
def dependent_pairs(evidence: Evidence) -> DependentPairs:
    is_known = accounted_for(evidence)
    pairs = [pair for pair in _all_pairs(evidence) if not is_known[pair.first, pair.second]]
    found = DependentPairs([], [])
    for pair in pairs:
        (found.repeats if _repeats(pair, pairs) else found.mild).append(pair)
    return found
