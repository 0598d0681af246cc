"""The best forms for many lengths or ranges at once, one in each row, and how well they measure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from .assembly import Blueprint, ranking_by
from .bank import Bank
from .mean_information import mean_information


@dataclass(frozen=True)
class Forms:
    bank: Bank
    positions: Array
    """Of shape (rows, items), in the order in which the items are taken. Past a form's end it holds −1."""
    means: Array
    """The mean information of each of those in the row's range, and 0 past the end."""

    @property
    def mean_information(self) -> Array:
        """Each form's mean information in its range, of shape (rows, 1), or NaN where there is none."""
        return np.where(self.positions[:, :1] < 0, np.nan, self.means.sum(axis=1, keepdims=True))

    @cached_property
    def _used(self) -> Array:
        return np.unique(self.positions[self.positions >= 0])

    @cached_property
    def items(self) -> Bank:
        """The items that are in any row's form."""
        return self.bank.taken(self._used)

    def information(self, theta: Array) -> Array:
        """Each form's information, of shape (rows, points), or NaN where there is none."""
        is_in = np.array([np.isin(self._used, row) for row in self.positions], float)
        return np.where(self.positions[:, :1] < 0, np.nan, is_in @ self.items.item_information(theta).T)


class Candidates:
    """A bank's items, ranked for each range from a `low` to a `high`."""

    def __init__(self, bank: Bank, low: Array, high: Array) -> None:
        self.bank, self.means = bank, mean_information(bank, low, high)
        self._rankings = list(map(ranking_by, self.means))

    def best(self, lengths: Array, blueprint: Blueprint) -> Forms:
        """The best form for each row. There is one length, or one range, or as many of both."""
        width = min(int(lengths.max()), len(self.bank))
        choices = np.full((len(self.means), width), -1)
        for row, ranking in zip(choices, self._rankings, strict=True):
            choice = blueprint.choice(ranking)[:width]
            row[: len(choice)] = choice
        can_be = np.array([[not blueprint.obstacle(length)] for length in lengths.ravel().tolist()])
        positions = np.where(can_be & (np.arange(width) < lengths.reshape(-1, 1)), choices, -1)
        return Forms(self.bank, positions, np.take_along_axis(self.means, choices, 1) * (positions >= 0))
