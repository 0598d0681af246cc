"""Ordinal sufficiency: does every pattern with a higher sum point to a higher θ? (Zwitser & Maris, 2013)"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeGuard

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..items.curves import BaseItem
from ..items.item import Item
from ..items.models import ModelItem
from ..ties import falling_order, first_smallest
from .bank import Bank, as_bank
from .posteriors import POSTERIOR_GRID, TOLERANCE, Posterior

MAX_PATTERNS = 1024
_LISTED = 20
_SIMULATED_RESPONSES = 2_000_000


class Reversal(NamedTuple):
    """Two patterns whose posteriors are not in the order of their sums."""

    higher: tuple[int, ...]
    lower: tuple[int, ...]
    probability: float | None
    """That two random persons give these two patterns; None for a test too long to enumerate."""


@dataclass(frozen=True)
class Sufficiency:
    verdict: str
    """One of "holds", "tied" (a higher sum sometimes says no more than a lower one) or "fails"."""
    pairs: tuple[Reversal, ...]
    """The commonest pairs that reverse or, if none does, that tie."""
    share: float
    """How often two persons with different sums are such a pair."""
    share_is_simulated: bool = False


class PatternPairs(NamedTuple):
    """Every pair of patterns with different sums. Pairs are on the first axis, a batch on the rest."""

    patterns: Array
    higher: Array
    lower: Array
    reversed: Array
    tied: Array
    probability: Array

    @property
    def verdict(self) -> Array:
        return _verdict(self.reversed.any(axis=0), self.tied.any(axis=0))

    @property
    def faulty(self) -> Array:
        return np.where(self.reversed.any(axis=0), self.reversed, self.tied)

    @property
    def share(self) -> Array:
        return (self.probability * self.faulty).sum(axis=0) / self.probability.sum(axis=0)


def _verdict(fails: Array | np.bool, tied: Array | np.bool) -> Array:
    return np.select([fails, tied], ["fails", "tied"], "holds")


def count_patterns(items: Iterable[BaseItem]) -> int:
    return math.prod(item.n_categories for item in items)


def has_weighted_score(item: BaseItem) -> TypeGuard[Item]:
    """Whether the item is a 2PL or GPCM, whose posteriors are ordered exactly as Σ a_i x_i is."""
    if not isinstance(item, Item) or item.ogive != "logistic" or np.any(item.c) or np.any(item.d != 1):
        return False
    return item.n_categories == 2 or item.rule.adds_logits


def _largest_excess(curves: Array, higher: Array, lower: Array) -> Array:
    """The `posteriors.excess` of each pair of curves (first axis), over a batch."""
    from scipy.spatial.distance import cdist  # Slow to import, and only enumeration needs it.

    # Lifted above the others, a curve's largest distance from them is its largest excess.
    batch = np.nan_to_num(curves).reshape(len(curves), -1, curves.shape[-1]).swapaxes(0, 1)
    excesses = np.stack([cdist(own + 2, own, "chebyshev")[higher, lower] - 2 for own in batch], axis=-1)
    return excesses.reshape(len(higher), *curves.shape[1:-1])


def compare_patterns(items: Sequence[BaseItem], *, by_posterior: bool = False) -> PatternPairs:
    """Enumerate the patterns. Weighted scores decide where they can, unless `by_posterior` is set."""
    if count_patterns(items) > MAX_PATTERNS:
        raise InputError(
            f"This test has more than {MAX_PATTERNS:,} response patterns, too many to compare one by one."
            " Use fewer items. Only 2PL and partial credit tests can be judged at any length."
        )
    patterns = np.array(list(np.ndindex(*(item.n_categories for item in items))))
    ndim = max(1, *(len(item.shape) for item in items))
    terms = (
        item.at(np.array(POSTERIOR_GRID, ndmin=ndim)).log_p[x]
        for item, x in zip(items, patterns.T, strict=True)
    )
    posterior = Posterior(sum(terms, np.zeros(1)))
    sums, probability = patterns.sum(axis=1), posterior.probability
    higher, lower = np.nonzero(sums[:, None] > sums)
    weighable = list(filter(has_weighted_score, items))
    if len(weighable) == len(items) and not by_posterior:
        slopes = np.stack(
            [np.broadcast_to(item.slope, (*probability.shape[1:], 1))[..., 0] for item in weighable]
        )
        weighted = np.tensordot(patterns, slopes, 1)
        rise = weighted[higher] - weighted[lower]
        fall = -rise
    else:
        fall = _largest_excess(posterior.distribution, higher, lower)
        # Distribution functions that do not cross are equal exactly when their means are.
        rise = posterior.mean[higher] - posterior.mean[lower]
    possible = ~np.isnan(posterior.mean)
    both = possible[higher] & possible[lower]
    falls, tied = both & (fall > TOLERANCE), both & (np.maximum(rise, fall) <= TOLERANCE)
    return PatternPairs(patterns, higher, lower, falls, tied, 2 * probability[higher] * probability[lower])


def ordinal_sufficiency(bank: Mapping[str, ModelItem]) -> Sufficiency:
    """Judge whether the sum score on `bank` orders persons as their whole patterns do, for θ ~ N(0, 1).

    The verdict on 2PL and (generalized) partial credit tests is exact at any length. Other tests
    are enumerated, up to `MAX_PATTERNS` patterns.

    >>> ordinal_sufficiency({f"q{a}": make_item("2pl", a=a) for a in (2, 3, 4)}).verdict
    'holds'
    """
    bank = as_bank(bank)
    items = list(bank.values())
    if not items:
        raise InputError("Ordinal sufficiency is judged for a test of one or more items.")
    if count_patterns(items) > MAX_PATTERNS and all(map(has_weighted_score, items)):
        return _long_weighted_test(bank)
    found = compare_patterns(items)
    faulty = np.flatnonzero(found.faulty)
    commonest = faulty[falling_order(found.probability[faulty], scale=0)[:_LISTED]]
    patterns = list(map(tuple, found.patterns.tolist()))
    pairs = (
        Reversal(patterns[found.higher[i]], patterns[found.lower[i]], float(found.probability[i]))
        for i in commonest
    )
    return Sufficiency(str(found.verdict), tuple(pairs), float(found.share))


def _long_weighted_test(bank: Bank) -> Sufficiency:
    """The verdict on a test that is too long to enumerate.

    Each point scored adds its item's slope, so set the k + 1 lightest against the k heaviest.
    """
    slopes = np.array([item.slope for item in bank.values() if has_weighted_score(item)])
    owners = np.repeat(np.arange(len(bank)), [item.n_categories - 1 for item in bank.values()])
    owners = owners[np.argsort(slopes[owners], kind="stable")]
    margins = slopes[owners].cumsum() - np.append(0, slopes[owners[:0:-1]].cumsum())
    k = int(first_smallest(margins))
    verdict = str(_verdict(margins[k] < -TOLERANCE, margins[k] <= TOLERANCE))
    if verdict == "holds":
        return Sufficiency(verdict, (), 0.0)
    higher, lower = (np.bincount(part, minlength=len(bank)) for part in (owners[: k + 1], owners[::-1][:k]))

    random = np.random.default_rng(0)
    theta = random.standard_normal(max(2000, _SIMULATED_RESPONSES // len(bank)))
    sums, weighted = np.zeros((2, len(theta)))
    for slope, item in zip(slopes, bank.values(), strict=True):
        scores = item.simulate(theta, random)
        sums, weighted = sums + scores, weighted + slope * scores
    order = np.sign(np.diff(sums))
    margin = (order * np.diff(weighted))[order != 0]
    share = np.mean(margin < -TOLERANCE if verdict == "fails" else margin <= TOLERANCE)
    return Sufficiency(
        verdict, (Reversal(tuple(higher.tolist()), tuple(lower.tolist()), None),), float(share), True
    )
