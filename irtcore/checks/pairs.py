"""Pairs of items that repeat each other."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..numerals import number, quoted
from ..ties import falling_order
from .findings import Case, Finding, critical_z, dropping
from .residuals import Structure

REPEATS = 0.2
"""The correlation at equal θ from which a pair counts."""
_BENDS_A_FIT = 0.55
_FEWEST_ITEMS = 5


def _partial_correlations(correlations: Array, errors: Array) -> tuple[Array, Array]:
    """At equal θ, and their standard errors.

    A close pair pulls a fit towards itself, so the pair's loadings come from the other items alone.
    """
    c = correlations - np.diag(np.diag(correlations))
    values, vectors = np.linalg.eigh(c)
    w = vectors[:, -1] * np.sqrt(max(values[-1], 1e-9) * len(c) / (len(c) - 1))
    sums = c @ w
    # With one factor, own[i, j] = loading_i × Σ w_k loading_k, over the k that are neither i nor j.
    own = sums[:, None] - c * w
    among_others = w @ sums - 2 * ((w * sums)[:, None] + w * sums) + 2 * c * np.outer(w, w)
    second, fourth = ((w**n).sum() - (w**n)[:, None] - w**n for n in (2, 4))
    norm = np.maximum(among_others * second**2 / np.maximum(second**2 - fourth, 1e-12), 1e-12)
    explained = np.minimum(own**2 / norm, 0.9)
    odds = explained / (1 - explained)
    information = w**2 / np.maximum(1 - w**2, 0.1)
    others = np.maximum(information.sum() - information[:, None] - information, 1e-9)
    unique = np.sqrt((1 - explained) * (1 - explained.T))
    partial = (c - own * own.T / norm) / unique
    return partial.clip(-1, 1), errors / unique * (1 + (odds + odds.T) / others)


def dependent_pairs(
    items: Sequence[str], structure: Structure, scales: Sequence[Array]
) -> tuple[list[Finding], list[str]]:
    """And one item of each pair that is so close that it would bend a fit of all the items."""
    found, z = [], critical_z(len(items) * (len(items) - 1) // 2)
    for scale in (own for own in scales if len(own) >= _FEWEST_ITEMS):
        cells, signs = np.ix_(scale, scale), np.where(structure.loadings[scale] < 0, -1, 1)
        correlations = structure.correlations[cells] * np.outer(signs, signs)
        partial, errors = _partial_correlations(correlations, structure.errors[cells])
        is_close = (partial > REPEATS) & (partial > z * errors) & ~structure.is_thin[cells]
        for j, k in np.argwhere(np.triu(is_close, 1)).tolist():
            found.append((float(partial[j, k]), items[scale[j]], items[scale[k]]))
    found = [found[i] for i in falling_order([r for r, _, _ in found])]
    if not found:
        return [], []
    return [
        Finding(
            "dependent",
            "Items that repeat each other",
            "Their answers agree more than the trait explains: they may ask the same thing, or one may give"
            " the other away. Their slopes and the reliability are then overstated. Reword one of each pair.",
            [Case(x, f"correlates {number(r)} with {quoted(y)} at equal θ") for r, x, y in found],
            f"two items correlate above {REPEATS} at equal θ.",
            remedies=dropping(list(dict.fromkeys(x for _, x, _ in found))),
            sets=[[x, y] for _, x, y in found],
        )
    ], list(dict.fromkeys(x for r, x, _ in found if r > _BENDS_A_FIT))
