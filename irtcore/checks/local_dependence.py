"""Local dependence: pairs of items that agree more than the trait explains."""

from collections.abc import Iterator

import numpy as np

from ..numerals import number, quoted
from ..stats.partial_correlations import partial_correlations
from ..ties import falling_order
from .dimensionality import correlations, traits
from .evidence import Evidence, Stage
from .findings import Case, Finding, critical_z, dropping
from .rule import Rule

REPEATS = 0.2
"""The correlation at equal θ from which a pair counts."""
_BENDS_A_FIT = 0.55
_FEWEST_ITEMS = 5


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    items, structure, scales = evidence.responses.items, correlations(evidence), traits(evidence).clusters
    found, z = [], critical_z(len(items) * (len(items) - 1) // 2)
    for scale in (own for own in scales if len(own) >= _FEWEST_ITEMS):
        cells, signs = np.ix_(scale, scale), np.where(structure.loadings[scale] < 0, -1, 1)
        aligned = structure.correlations[cells] * np.outer(signs, signs)
        partial, errors = partial_correlations(aligned, structure.errors[cells])
        is_close = (partial > REPEATS) & (partial > z * errors) & ~structure.is_thin[cells]
        for j, k in np.argwhere(np.triu(is_close, 1)).tolist():
            found.append((float(partial[j, k]), items[scale[j]], items[scale[k]]))
    found = [found[i] for i in falling_order([r for r, _, _ in found])]
    yield Finding(
        "dependent",
        "Items that repeat each other",
        "Their answers agree more than the trait explains: they may ask the same thing, or one may give"
        " the other away. Their slopes and the reliability are then overstated. Reword one of each pair.",
        [Case(x, f"correlates {number(r)} with {quoted(y)} at equal θ") for r, x, y in found],
        f"two items correlate above {REPEATS} at equal θ.",
        remedies=dropping(list(dict.fromkeys(x for _, x, _ in found))),
        sets=[[x, y] for _, x, y in found],
        leaves_out=list(dict.fromkeys(x for r, x, _ in found if r > _BENDS_A_FIT)),
    )


RULE = Rule("local-dependence", Stage.WITHIN_SCALE, _on_responses)
