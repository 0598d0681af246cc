"""Orlando and Thissen's S-X², which holds an item's answers against the model at each sum score."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..arrays import Array, distinct, rows_of_each
from ..fitting.fit import Fit
from ..scoring.posteriors import with_score_added
from ..threads import by_block
from .item_scores import scores_by_item, scores_in
from .sparse_cells import pearson

_NEGLIGIBLE = 1e-100
"""Smaller chances are taken for 0, before they become subnormal numbers, which are slow."""


class SX2(NamedTuple):
    """The S-X² of each item. The first three parts are NaN if no degree of freedom is left."""

    s_x2: Array
    df: Array
    p: Array
    persons: Array


def _forms(fit: Fit) -> dict[tuple[int, ...], dict[int, Array]]:
    """For each set of items that most of some population answered: who answered them all, by population."""
    forms: dict[tuple[int, ...], dict[int, Array]] = defaultdict(dict)
    populations = zip(rows_of_each(fit.grid.members), fit.estimator.answers.rates, strict=True)
    for population, (persons, rates) in enumerate(populations):
        items, (sets, places) = np.flatnonzero(rates > 0.5), fit.estimator.design.given
        used, own = distinct(places[persons])
        if len(items) > 1 and len(complete := persons[np.take(sets[used][:, items].all(axis=1), own)]):
            forms[tuple(items.tolist())][population] = complete
    return forms


def _rest_chances(totals: Array, items: Sequence[Array]) -> Iterator[Array]:
    """For each of the `items` in turn, the chance of each sum (rows) of all the others, at each node.

    Each half shares the recursion over the other half, so k items take k log k steps in place of k².
    """
    if len(items) == 1:
        yield totals
        return
    first, second = items[: len(items) // 2], items[len(items) // 2 :]
    for own, others in ((first, second), (second, first)):
        grown = totals
        for chances in others:
            grown = with_score_added(grown, chances)
        yield from _rest_chances(grown * (grown > _NEGLIGIBLE), own)


def _tables(fit: Fit, items: list[int], persons: dict[int, Array]) -> Iterator[tuple[Array, Array]]:
    """For each item of a form, the observed and the expected persons by sum (rows) and category."""
    grid, every = fit.grid, scores_by_item(fit)
    scores = [every[i] for i in items]
    chances = [np.exp(grid.log_p[slice(*grid.data.starts[i : i + 2])]) for i in items]
    by_score = [
        (np.arange(own.max() + 1)[:, None] == own) @ p for own, p in zip(scores, chances, strict=True)
    ]
    count, takers = 1 + sum(own.max() for own in scores), np.hstack([*persons.values()])
    categories, in_form = grid.data.categories.take(takers, axis=0), np.isin(range(len(every)), items) * 1.0
    sums = np.hstack([*by_block(lambda rows: scores_in(fit, categories[rows]) @ in_form, categories)])
    sums = sums.astype(np.intp)

    def observed(item: int) -> Array:
        size, answers = len(every[item]), fit.estimator.answers.by_item[item].take(takers)
        return np.bincount(sums * size + answers, minlength=count * size).reshape(count, size)

    ends = np.cumsum(list(map(len, persons.values())))
    at_sums = np.array([np.bincount(own, minlength=count) for own in np.split(sums, ends[:-1])])
    priors, rests = grid.priors[list(persons)], _rest_chances(np.ones((1, len(grid.theta))), by_score)
    for seen, own, p, rest in zip(map(observed, items), scores, chances, rests, strict=True):
        joint = np.zeros((len(priors), count, len(own)))
        for k, score in enumerate(own.tolist()):
            joint[:, score : score + len(rest), k] = priors * p[k] @ rest.T
        shares = joint / joint.sum(axis=2, keepdims=True).clip(1e-300)
        yield seen, np.einsum("gs,gsk->sk", at_sums, shares)


def _inner_rows(table: Array, top: int) -> Array:
    """The table without the two extreme sums. Those that rule out a score up to `top` join the next."""
    last = len(table) - 1
    rows = np.arange(1, last).clip(min(top, last // 2), max(last - top, last // 2))
    return np.add.reduceat(table[1:-1], np.unique(rows, return_index=True)[1])


def s_x2(fit: Fit) -> SX2:
    """The S-X² of each item.

    Each booklet has a table of its own, and an item's X² and free cells are added over them.
    """
    statistic, free, counted = np.zeros((3, len(fit.bank)))
    scores = scores_by_item(fit)
    for items, persons in _forms(fit).items():
        for i, tables in zip(items, _tables(fit, list(items), persons), strict=True):
            counted[i] += tables[0].sum()
            observed, expected = (_inner_rows(table, int(scores[i].max())) for table in tables)
            if (used := expected.any(axis=1)).any():
                own, cells = pearson(observed[used], expected[used])
                statistic[i] += own
                free[i] += cells
    for block in fit.estimator.items:
        free[block.positions] -= block.ties.own.shape[1]
    statistic, df = (np.where(free > 0, values, np.nan) for values in (statistic, free))
    return SX2(statistic, df, chdtrc(df, statistic), counted.astype(int))
