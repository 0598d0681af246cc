"""The test of ordinal sufficiency on data (Zwitser & Maris, 2013).

If the sum score is ordinally sufficient, persons with the higher sum on a few items also score
higher on the rest. Only persons who answered every item have a rest score.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..progress import Progress, quietly
from ..scoring.responses import NO_ANSWER, Responses

MOST_SCANNED = 150
FEWEST_IN_A_GROUP = 10


class Contrast(NamedTuple):
    items: tuple[str, ...]
    higher: tuple[int, ...]
    """Categories 0..m. It has the higher sum."""
    lower: tuple[int, ...]
    counts: Array
    """Persons by rest score (columns), for the higher pattern and the lower (rows)."""

    @property
    def distributions(self) -> Array:
        return self.counts.cumsum(axis=1) / self.counts.sum(axis=1, keepdims=True)

    @property
    def d_minus(self) -> float:
        higher, lower = self.distributions
        return float((higher - lower).max())

    @property
    def p(self) -> float:
        """One-sided two-sample Kolmogorov-Smirnov, asymptotic. It is conservative for discrete scores."""
        return float(np.exp(-_evidence(self.d_minus, *self.counts.sum(axis=1))))


class Scan(NamedTuple):
    tested: int
    worst: list[Contrast]

    def corrected(self, contrast: Contrast) -> float:
        """Bonferroni's correction for all the pairs that were tested."""
        return min(1.0, contrast.p * self.tested)


def _evidence(d_minus: Array | float, first: Array, second: Array) -> Array:
    """−log p."""
    return 2 * d_minus**2 * first * second / np.maximum(first + second, 1)


def _complete(responses: Responses) -> Array:
    return responses.categories[responses.categories.min(axis=1) > NO_ANSWER]


def _contrast(
    responses: Responses,
    answers: Array,
    totals: Array,
    columns: Sequence[int],
    higher: Sequence[int],
    lower: Sequence[int],
) -> Contrast:
    top = sum(len(codes) - 1 for i, codes in enumerate(responses.used_codes) if i not in columns)
    subset = answers[:, columns]
    counts = [
        np.bincount(totals[(subset == x).all(axis=1)] - sum(x), minlength=top + 1) for x in (higher, lower)
    ]
    return Contrast(tuple(responses.items[i] for i in columns), tuple(higher), tuple(lower), np.array(counts))


def compare_rest_scores(
    responses: Responses, items: Sequence[str], first: Sequence[int], second: Sequence[int]
) -> Contrast:
    """Compare the rest scores of the persons who gave the patterns `first` and `second` on some `items`.

    A pattern has one category, 0..m, for each of those items. The result has the test's `d_minus` and `p`.

    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> responses = simulate_responses(bank, 2000, seed=1)
    >>> compare_rest_scores(responses, ["q0", "q1"], [1, 1], [0, 0]).p > 0.05
    True
    """
    if strangers := [name for name in items if name not in responses.items]:
        raise InputError(f"There is no item “{strangers[0]}”.")
    if not len(set(items)) == len(items) == len(first) == len(second) or not 0 < len(items) < len(
        responses.items
    ):
        raise InputError(
            "Choose different items, leave at least one over, and give each pattern one answer for each."
        )
    if sum(first) == sum(second):
        raise InputError(
            "The two patterns have the same sum. Ordinal sufficiency is about patterns whose sums differ."
        )
    answers = _complete(responses)
    higher, lower = sorted([first, second], key=sum, reverse=True)
    found = _contrast(
        responses,
        answers,
        answers.sum(axis=1),
        [responses.items.index(name) for name in items],
        higher,
        lower,
    )
    if not found.counts.sum(axis=1).all():
        raise InputError("One of these patterns was given by nobody who answered every item. Choose another.")
    return found


def _pairs_by_total(marks: Array, totals: Array, levels: int) -> Array:
    """For each total, how many persons up to it have both of two marks. `totals` is sorted."""
    edges = np.searchsorted(totals, np.arange(levels + 1))
    pairs = np.zeros((levels, marks.shape[1], marks.shape[1]), np.float32)
    for total in range(levels):
        block = marks[edges[total] : edges[total + 1]].astype(np.float32)
        pairs[total] = block.T @ block + pairs[total - 1]
    return pairs


def _strongest(evidence: Array, count: int) -> list[int]:
    """The places of so many values, if they are not negative. Of those that tie, it takes the last."""
    places = np.flatnonzero(evidence >= max(np.sort(evidence)[::-1][:count].min(initial=np.inf), 0))
    return places[np.argsort(evidence[places], kind="stable")[::-1][:count]].tolist()


def scan_triples(responses: Responses, listed: int = 8, progress: Progress = quietly) -> Scan:
    """Test (1, 1, 0) against (0, 0, 1) on every triple of items, and keep the `listed` worst.

    Other pairs of patterns on three items are in order whenever the curves rise. For a rating
    item, 0 and 1 stand for its two most used neighbouring categories.

    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> scan = scan_triples(simulate_responses(bank, 2000, seed=1))
    >>> scan.corrected(scan.worst[0]) > 0.05
    True
    """
    count = len(responses.items)
    if not 4 <= count <= MOST_SCANNED:
        raise InputError(f"The scan is for tests of 4 to {MOST_SCANNED} items.")
    answers = _complete(responses)
    answers = answers[np.argsort(answers.sum(axis=1), kind="stable")]
    totals = answers.sum(axis=1)
    lows = np.array([np.convolve(row[row > 0], [1, 1], "valid").argmax() for row in responses.counts])
    low, high = answers == lows.astype(np.int8), answers == (lows + 1).astype(np.int8)
    levels, candidates, tested = int(totals.max(initial=0)) + 2, [], 0
    for single in range(count):
        # The lower pattern's sum is one less, so equal rest scores mean totals one apart.
        two = _pairs_by_total(high[low[:, single]], totals[low[:, single]], levels)
        one = _pairs_by_total(low[high[:, single]], totals[high[:, single]] + 1, levels)
        sizes = two[-1].copy(), one[-1].copy()
        two /= np.maximum(sizes[0], 1)
        one /= np.maximum(sizes[1], 1)
        two -= one
        large_enough = np.triu(np.minimum(*sizes) >= FEWEST_IN_A_GROUP, 1)
        evidence = np.where(large_enough, _evidence(two.max(axis=0), *sizes), -1).ravel()
        tested += int(large_enough.sum())
        candidates += [
            (evidence[cell], *divmod(cell, count), single) for cell in _strongest(evidence, listed)
        ]
        progress((single + 1) / count, "Scanning the triples of items")
    worst = [
        _contrast(
            responses,
            answers,
            totals,
            columns,
            (lows[columns] + [1, 1, 0]).tolist(),
            (lows[columns] + [0, 0, 1]).tolist(),
        )
        for _, *columns in sorted(candidates, reverse=True)[:listed]
    ]
    return Scan(tested, worst)
