"""Find booklets in the pattern of missing answers, and the sets of items that nobody links.

The persons are split again and again by a block of items that some took and the others never saw.
"""

import numpy as np

from ..arrays import Array, some_rows
from ..limits import MOST_GROUPS
from ..scoring.responses import NO_ANSWER
from ..ties import first_largest

FEWEST_PERSONS = 20
"""In a booklet or a group with a population of its own."""
_FEWEST_ITEMS, _SAMPLE = 3, 4000
_ROUTED = 0.8
"""Earlier answers chose a block if this much of its takers' scores lies apart from the others'."""


class _Adaptive(Exception):
    """Answers decided who got which items, so one population is right."""


def _blocks(given: Array, totals: Array) -> list[Array]:
    """Sets of items that tend to be missing together, from a table of ones and zeros and its column sums."""
    rates = totals.astype(float) / len(given)
    mixed = np.flatnonzero((rates > 0) & (rates < 1))
    if len(mixed) < _FEWEST_ITEMS:
        return []
    given, rates = given if len(mixed) == len(rates) else given.take(mixed, axis=1), rates[mixed]
    spreads, seen, blocks = np.sqrt(rates * (1 - rates)), np.zeros(len(mixed), bool), []
    both = (given.T @ given).astype(float) / len(given)
    correlations = (both - np.outer(rates, rates)) / np.outer(spreads, spreads)
    np.fill_diagonal(correlations, 0)
    close = correlations > np.maximum(0.3, 0.8 * correlations.max(axis=1, keepdims=True))
    np.fill_diagonal(close, True)
    for i in np.flatnonzero(close.sum(axis=1) >= _FEWEST_ITEMS).tolist():
        if not seen[i]:
            seen |= close[i]
            blocks.append(mixed[close[i]])
    return blocks


def _separation(scores: Array, takers: Array) -> float:
    """The share of the takers' distribution of scores that the others' does not overlap."""
    bins = np.rint(19 * scores / max(scores.max(), 1e-9)).astype(int)
    first, second = (np.bincount(bins[side], minlength=20) / side.sum() for side in (takers, ~takers))
    return float(np.abs(first - second).sum() / 2)


def _is_routed(common: Array, takers: Array) -> bool:
    """Whether the answers to the items that both sides took, or to one of them, tell the sides apart."""
    scores, answered = common.clip(0), common > NO_ANSWER
    means = scores.sum(axis=1) / answered.sum(axis=1).clip(1)
    first, second = (
        (scores[side] > 0).sum(axis=0) / answered[side].sum(axis=0) for side in (takers, ~takers)
    )
    return np.abs(first - second).max() > 0.95 or _separation(means, takers) > _ROUTED


def _takers(categories: Array) -> Array | None:
    """Who took the block that best splits these persons, if any block was planned."""
    sample = categories[some_rows(len(categories), _SAMPLE)]
    # Products count much faster than sums of booleans do, and as exactly.
    given, best, found = (sample > NO_ANSWER).astype(np.float32), 0, None
    if not (blocks := _blocks(given, totals := np.ones(len(given), np.float32) @ given)):
        return None
    belongs = np.zeros((len(blocks), len(totals)), np.float32)
    for row, block in zip(belongs, blocks, strict=True):
        row[block] = 1
    answered = belongs @ given.T
    sides = 3 * answered > np.array([[len(block)] for block in blocks])
    by_takers = sides.astype(np.float32) @ given
    by_others = totals - by_takers
    for block, counts, takers, own, others in zip(blocks, answered, sides, by_takers, by_others, strict=True):
        many = int(np.count_nonzero(takers))
        fewer = min(many, rest := len(sample) - many)
        if fewer * len(categories) < FEWEST_PERSONS * len(sample) or fewer < FEWEST_PERSONS / 4:
            continue
        common = (10 * own > 7 * many) & (10 * others > 7 * rest)
        if fewer >= FEWEST_PERSONS and common.any() and _is_routed(sample[:, common], takers):
            raise _Adaptive
        strays = np.count_nonzero(counts) - many
        is_clean = strays < 0.15 * fewer and 10 * int(own[block].sum()) > 7 * many * len(block)
        if is_clean and fewer * len(block) > best:
            best, found = fewer * len(block), block
    return None if found is None else (categories[:, found] > NO_ANSWER).mean(axis=1) > 1 / 3


def _split(categories: Array) -> list[Array]:
    waiting = [np.arange(len(categories))]
    done: list[Array] = []
    while waiting:
        own = categories[persons := waiting.pop()]
        own = own.compress(own.max(axis=0) > NO_ANSWER, axis=1)
        takers = _takers(own) if len(waiting) + len(done) + 1 < MOST_GROUPS else None
        if takers is None or takers.all() or not takers.any():
            done.append(persons)
        else:
            waiting += [persons[takers], persons[~takers]]
    return done


def _score_alike(first: Array, second: Array) -> bool:
    """Whether the mean answers of two sets of persons to the same items differ by no more than chance."""
    means = [
        own.clip(0).sum(axis=1) / (own > NO_ANSWER).sum(axis=1).clip(1)
        for own in (x[(x > NO_ANSWER).any(axis=1)] for x in (first, second))
    ]
    if min(map(len, means)) < FEWEST_PERSONS:
        return True
    return bool((means[0].mean() - means[1].mean()) ** 2 <= 9 * sum(x.var() / len(x) for x in means))


def _joined_tails(categories: Array, parts: list[Array]) -> list[Array]:
    """Persons whose items are the first ones of a longer booklet merely stopped early, if they do as well."""
    booklets: dict[int, list[Array]] = {}
    rates = answering_rates(categories, parts)
    taken = rates > 0.5
    for i in np.argsort(-taken.sum(axis=1), kind="stable").tolist():
        end = np.flatnonzero(taken[i]).max(initial=-1) + 1
        longer = (j for j in booklets if (np.abs(rates[i] - rates[j])[:end] > 0.6).sum() < _FEWEST_ITEMS - 1)
        # A few who took two forms are a link between them, not the only ones to finish.
        longer = (j for j in longer if len(parts[i]) <= 3 * len(parts[j]))
        own = categories[parts[i]][:, taken[i]]
        longer = (j for j in longer if _score_alike(own, categories[parts[j]][:, taken[i]]))
        booklets.setdefault(next(longer, i), []).append(parts[i])
    return [np.concatenate(own) for own in booklets.values()]


def _likeliest(categories: Array, rates: Array) -> Array:
    """Each person's booklet. An omission says little against one, and an answer to another item much."""
    rates = np.where(rates > 0.2, rates.clip(max=0.95), 1e-4)
    for_answers, for_none = np.log(rates / (1 - rates)).T, np.log(1 - rates).sum(axis=1)
    pieces = np.array_split(categories, 1 + len(categories) // _SAMPLE)
    best = [first_largest((piece > NO_ANSWER) @ for_answers + for_none) for piece in pieces]
    return np.unique(np.concatenate(best), return_inverse=True)[1]


def find_booklets(categories: Array) -> Array:
    """Each person's booklet, numbered from 0 in the order of their items. All have 0 if there are none."""
    members = np.zeros(len(categories), int)
    if categories.min() > NO_ANSWER:
        return members
    try:
        parts = _split(categories)
    except _Adaptive:
        return members
    if len(parts) == 1:
        return members
    parts = _joined_tails(categories, parts)
    rates, sizes = answering_rates(categories, parts), np.array(list(map(len, parts)))
    # In a booklet, the items that anybody answered were answered about equally often.
    if sizes @ ((rates**2).sum(axis=1) / rates.max(axis=1)) > 0.8 * sizes @ rates.sum(axis=1):
        return _likeliest(categories, rates[np.lexsort(rates.T[::-1] < 0.5)])
    return members


def answering_rates(categories: Array, parts: list[Array]) -> Array:
    """For each part of the persons (rows), the share who answered each item."""
    return np.array([(categories[x] > NO_ANSWER).sum(axis=0, dtype=np.int32) / len(x) for x in parts])


def linked_sets(taken: Array) -> Array:
    """Number the columns so that two have the same number if a chain of rows joins them."""
    sets, count = np.full(taken.shape[1], -1), 0
    while (sets < 0).any():
        new = np.array([sets.argmin()])
        while len(new):
            sets[new] = count
            reached = taken[:, new].any(axis=1) if (sets < 0).any() else np.zeros(len(taken), bool)
            new = np.flatnonzero(taken[reached].any(axis=0) & (sets < 0))
        count += 1
    return sets
