"""Know a row of the items' means, sums or other statistics by its values, whatever it is called."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...columns import Column, Table
from ...numerals import as_number

_MOST_PLACES = 200
_TIMES_FOR_A_CODE = 3
_FEW_PERSONS = 10
"""So few leave some of their scale's codes rare, so only a sum, a mean or an SD is known among them."""
_NO_ANSWER = [*(digit * ones for digit in range(6, 10) for ones in (11, 111, 1111)), 97, 98, 997, 998]


class _Numbers(NamedTuple):
    """A column that may be an item, with the number at each of its places or else NaN."""

    column: Column
    values: Array
    counts: Array


def _likely_items(table: Table) -> list[_Numbers]:
    found = []
    for column in table.columns:
        is_answer = ~np.isnan(column.values)
        if len(column.texts) <= _MOST_PLACES and column.counts[is_answer].max(initial=0) >= _TIMES_FOR_A_CODE:
            values = np.array([as_number(text.removesuffix("%")) for text in column.texts], float)
            found.append(_Numbers(column, values, column.counts))
    return found


def _off_the_scale(items: Sequence[_Numbers]) -> list[Array]:
    """For each item, which places hold a fraction or a large number that is no code of any item."""
    codes = [x.values[(x.counts >= _TIMES_FOR_A_CODE) & ~np.isnan(x.values)] for x in items]
    top, pooled = np.median([own.max(initial=0) for own in codes]), np.unique(np.concatenate(codes))
    return [((x.values % 1 > 0) | (x.values > 1.5 * top + 1)) & ~np.isin(x.values, pooled) for x in items]


def _statistics(item: _Numbers, without: Array) -> Array:
    """The item's number of rows, number of answers, sum, mean, percentage and SD, without some rows."""
    counts = item.counts - np.bincount(item.column.cells[without], minlength=len(item.counts))
    numbers = counts * ~np.isnan(item.values)
    values, times = np.nan_to_num(item.values).clip(-1e9, 1e9), max(numbers.sum(), 2)
    mean = numbers @ values / times
    sd = np.sqrt(numbers @ (values - mean) ** 2 / (times - 1))
    answered = counts[~np.isnan(item.column.values)].sum()
    return np.array([counts.sum(), answered, numbers @ values, mean, 100 * mean, sd])


def rows_of_statistics(table: Table, doubtful: Collection[int]) -> list[int]:
    """The rows with many numbers off everyone's scale, which match a statistic or vary as one does.

    A person whose cells all hold 99 is off the scale too, but does neither. The `doubtful` rows may
    be no persons either, so the statistics are those without them.
    """
    if len(items := _likely_items(table)) < 2:
        return []
    strange, times = _off_the_scale(items), np.zeros(len(table.index), np.int16)
    for item, places in zip(items, strange, strict=True):
        if places.any():
            times += places[item.column.cells]
    rows = np.flatnonzero(times > 1)
    filled = sum(~np.isnan(x.column.values)[x.column.cells[rows]] for x in items)
    rows = rows[4 * times[rows] > filled]
    if not 0 < len(rows) < len(table.index) / 2:
        return []
    values = np.column_stack([x.values[x.column.cells[rows]] for x in items])
    is_strange = np.column_stack([own[x.column.cells[rows]] for x, own in zip(items, strange, strict=True)])
    elsewhere = np.array([x.counts[own].sum() for x, own in zip(items, strange, strict=True)])
    if np.median(elsewhere - is_strange.sum(axis=0)) > len(table.index) / 20:
        return []  # The persons' own marks are so fine or so spread that they seldom recur.
    statistics = np.array([_statistics(item, np.union1d(rows, [*doubtful]).astype(int)) for item in items])
    has_many = len(table.index) > _FEW_PERSONS
    # A count may leave out a row that holds the key. That of a few persons could be anybody's answer.
    rounding = [*[1.01 if has_many else -1] * 2, 0.051, 0.051, 0.51, 0.051]

    def is_statistic(own: Array, off: Array) -> bool:
        most = 0.75 * np.count_nonzero(~np.isnan(own))
        matches = (np.abs(own[:, None] - statistics) <= rounding).sum(axis=0).max()
        varied = np.setdiff1d(own[off], _NO_ANSWER)
        return bool(matches >= most or (off.sum() >= most and len(varied) > 2 and has_many))

    return [row for row, *own in zip(rows.tolist(), values, is_strange, strict=True) if is_statistic(*own)]
