"""Pearson's X² of a table by sum and category, after the cells that expect too few persons are joined."""

from itertools import accumulate

import numpy as np

from ..arrays import Array

FEWEST_EXPECTED = 1.0


def _can_be_cut(expected: list[float]) -> bool:
    """Whether a row's categories can be joined into two cells that both expect enough."""
    total = sum(expected)
    return any(FEWEST_EXPECTED <= below <= total - FEWEST_EXPECTED for below in accumulate(expected))


def _with_rows_joined(table: Array) -> Array:
    """The table in which, from the lowest sum up, rows that cannot be cut join the smaller neighbour."""
    rows, persons, place = list(table), table[..., 0].sum(axis=1).tolist(), 0
    while place < len(rows) and len(rows) > 1:
        if _can_be_cut(rows[place][:, 1].tolist()):
            place += 1
            continue
        if place == len(rows) - 1 or (place > 0 and persons[place - 1] <= persons[place + 1]):
            place -= 1
        rows[place : place + 2] = [rows[place] + rows[place + 1]]
        persons[place : place + 2] = [persons[place] + persons[place + 1]]
    return np.array(rows)


def _with_smallest_joined(table: Array) -> Array:
    """The table in which each row's cell that expects the fewest has joined its smaller neighbour."""
    rows, expected = np.arange(len(table)), np.full((len(table), table.shape[1] + 2), np.inf)
    expected[:, 1:-1] = table[..., 1]
    smallest = table[..., 1].argmin(axis=1)
    neighbour = smallest + np.where(expected[rows, smallest] <= expected[rows, smallest + 2], -1, 1)
    table[rows, neighbour] += table[rows, smallest]
    return table[np.arange(table.shape[1]) != smallest[:, None]].reshape(len(table), -1, 2)


def pearson(observed: Array, expected: Array) -> tuple[float, int]:
    """X² and the number of free cells, for tables whose rows have the same totals, all above 0."""
    table, statistic, free = _with_rows_joined(np.stack([observed, expected], axis=-1)), 0.0, 0
    while len(table) and table.shape[1] > 1:
        is_full = table[..., 1].min(axis=1) >= FEWEST_EXPECTED
        seen, wanted = table[is_full].T
        statistic += float(((seen - wanted) ** 2 / wanted).sum())
        free += seen.size - int(is_full.sum())
        table = table[:0] if is_full.all() else _with_smallest_joined(table[~is_full])
    return statistic, free
