"""Find booklets in the pattern of missing answers, and the sets of items that nobody links.

The persons are split again and again by a block of items that some took and the others never saw.
"""

import numpy as np

from ..arrays import Array, some_rows
from ..limits import MOST_GROUPS
from ..scoring.responses import NO_ANSWER
from ..ties import first_largest
from .given_items import GivenItems

FEWEST_PERSONS = 20
"""A booklet or a group needs so many for a population of its own."""
_FEWEST_ITEMS, _SAMPLE = 3, 4000
_ROUTED = 0.8
"""Earlier answers chose a block if this much of its takers' scores lies apart from the others'."""


class _Adaptive(Exception):
    """Answers decided who got which items, so one population is right."""


def _blocks(given: Array, times: Array) -> list[Array]:
    """Sets of items that tend to be missing together, from rows of 0 and 1 that occur so many `times`."""
    rates = (times @ given).astype(float) / (count := int(times.sum()))
    mixed = np.flatnonzero((rates > 0) & (rates < 1))
    if len(mixed) < _FEWEST_ITEMS:
        return []
    given, rates = given if len(mixed) == len(rates) else given.take(mixed, axis=1), rates[mixed]
    spreads, seen, blocks = np.sqrt(rates * (1 - rates)), np.zeros(len(mixed), bool), []
    weighted = given * np.sqrt(times)[:, None]  # A matrix times itself takes half the time.
    both = np.rint(weighted.T @ weighted).astype(float) / count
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
    first, second = (
        np.bincount(bins[side], minlength=20) / np.count_nonzero(side) for side in (takers, ~takers)
    )
    return float(np.abs(first - second).sum() / 2)


def _is_routed(common: Array, takers: Array) -> bool:
    """Whether the answers to the items that both sides took, or to one of them, tell the sides apart."""
    scores, answered = common.clip(0).astype(np.float32), (common > NO_ANSWER).astype(np.float32)
    each, sides = np.ones(common.shape[1], np.float32), np.array([takers, ~takers], np.float32)
    means = (scores @ each).astype(float) / (answered @ each).clip(1)
    first, second = (sides @ np.sign(scores)).astype(float) / (sides @ answered)
    return np.abs(first - second).max() > 0.95 or _separation(means, takers) > _ROUTED


def _takers(categories: Array, given: GivenItems, persons: Array) -> Array | None:
    """Who took the block that best splits these `persons`, if any block was planned."""
    rows, times = given.among(sample := persons[some_rows(len(persons), _SAMPLE)])
    if len(rows) == 1:
        return None
    items = np.flatnonzero((sets := given.sets[rows]).any(axis=0))
    # Products count much faster than sums of booleans do, and as exactly.
    sets, times = sets[:, items].astype(np.float32), times.astype(np.float32)
    if not (blocks := _blocks(sets, times)):
        return None
    belongs = np.zeros((len(blocks), len(items)), np.float32)
    for row, block in zip(belongs, blocks, strict=True):
        row[block] = 1
    answered, lengths = belongs @ sets.T, np.array(list(map(len, blocks)))
    sides = 3 * answered > lengths[:, None]
    many, by_takers = (sides @ times).astype(int), (sides * times) @ sets
    fewer = np.minimum(many, rest := len(sample) - many)
    is_large = (fewer / len(sample) >= FEWEST_PERSONS / len(persons)) & (fewer >= FEWEST_PERSONS / 4)
    common = (10 * by_takers > 7 * many[:, None]) & (10 * (times @ sets - by_takers) > 7 * rest[:, None])
    for k in np.flatnonzero((fewer >= FEWEST_PERSONS) & common.any(axis=1)).tolist():
        takers = sides[k, rows.searchsorted(given.places[sample])]
        if _is_routed(categories.take(sample, axis=0)[:, items[common[k]]], takers):
            raise _Adaptive
    strays, inside = (answered > 0) @ times - many, (by_takers * belongs).sum(axis=1, dtype=float)
    is_clean = is_large & (strays < 0.15 * fewer) & (10 * inside > 7 * many * lengths)
    if not is_clean.any():
        return None
    best = items[blocks[(is_clean * fewer * lengths).argmax()]]
    rows, _ = given.among(persons)
    is_taker = np.zeros(len(given.sets), bool)
    is_taker[rows] = 3 * given.sets[rows][:, best].sum(axis=1) > len(best)
    return is_taker[given.places[persons]]


def _split(categories: Array, given: GivenItems) -> list[Array]:
    waiting = [np.arange(len(categories))]
    done: list[Array] = []
    while waiting:
        persons = waiting.pop()
        takers = _takers(categories, given, persons) if len(waiting) + len(done) + 1 < MOST_GROUPS else None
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


def _joined_tails(categories: Array, given: GivenItems, parts: list[Array]) -> list[Array]:
    """Persons whose items are the first ones of a longer booklet merely stopped early, if they do as well."""
    booklets: dict[int, list[Array]] = {}
    rates = given.rates(parts)
    taken = rates > 0.5
    for i in np.argsort(-taken.sum(axis=1), kind="stable").tolist():
        end = np.flatnonzero(taken[i]).max(initial=-1) + 1
        differences = (np.abs(rates[i, :end] - rates[:, :end]) > 0.6).sum(axis=1).tolist()
        longer = (j for j in booklets if differences[j] < _FEWEST_ITEMS - 1)
        # A few who took two forms are a link between them, not the only ones to finish.
        longer = (j for j in longer if len(parts[i]) <= 3 * len(parts[j]))
        longer = (j for j in longer if _score_alike(*(categories[parts[k]][:, taken[i]] for k in (i, j))))
        booklets.setdefault(next(longer, i), []).append(parts[i])
    return [np.concatenate(own) for own in booklets.values()]


def _likeliest(given: GivenItems, rates: Array) -> Array:
    """Each person's booklet. An omission says little against one, and an answer to another item much."""
    rates = np.where(rates > 0.2, rates.clip(max=0.95), 1e-4)
    for_answers, for_none = np.log(rates / (1 - rates)).T, np.log(1 - rates).sum(axis=1)
    pieces = np.array_split(given.sets, 1 + len(given.sets) // _SAMPLE)
    best = [first_largest(piece @ for_answers + for_none) for piece in pieces]
    return np.unique(np.concatenate(best), return_inverse=True)[1][given.places]


def find_booklets(categories: Array, given: GivenItems | None = None) -> Array:
    """Each person's booklet, numbered from 0 in the order of their items. All have 0 if there are none."""
    members = np.zeros(len(categories), int)
    given = given or GivenItems.of(categories)
    if len(given.sets) == 1:
        return members
    try:
        parts = _split(categories, given)
    except _Adaptive:
        return members
    if len(parts) == 1:
        return members
    parts = _joined_tails(categories, given, parts)
    rates, sizes = given.rates(parts), np.array(list(map(len, parts)))
    # In a booklet, the items that anybody answered were answered about equally often.
    if sizes @ ((rates**2).sum(axis=1) / rates.max(axis=1)) > 0.8 * sizes @ rates.sum(axis=1):
        return _likeliest(given, rates[np.lexsort(rates.T[::-1] < 0.5)])
    return members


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
