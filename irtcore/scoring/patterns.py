"""Rows of answers, each with a likelihood of its own: many persons on one test, or one on many tests."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array, log_sum, log_total
from ..items.models import ModelItem
from .likelihood import Likelihoods
from .posteriors import check_pattern
from .responses import NO_ANSWER
from .stacks import Stack, cut_to_size, moved
from .warm import Departures, departs, departure_of_tests

_FLATTEST = 1e-8
"""A curve with less slope is taken as level: the search does not go out to where it bends."""


class Block(NamedTuple):
    """Some rows' curves over a grid, of shape (rows, points)."""

    rows: slice
    log_likelihood: Array
    """NaN for answers that cannot occur."""
    log_information: Array | float
    departure: Array | float
    """What the log of Warm's weight adds to half of that."""
    magnitude: Array | float
    """For each point, the size of the terms that were summed, which tells how large rounding can be."""


class Answered(NamedTuple):
    """Items that broadcast to (rows, 1, items), and the categories chosen, of that shape."""

    items: ModelItem
    categories: Array


class Patterns(ABC):
    def __init__(self, count: int, batches: Iterable[ModelItem]) -> None:
        bends = [np.broadcast_arrays(*items.bends()) for items in batches]
        places, slopes = (np.concatenate([own[i].ravel() for own in bends]) for i in (0, 1))
        self.count, self.places, self.slopes = count, places[slopes > _FLATTEST], slopes[slopes > _FLATTEST]

    @property
    def parts(self) -> Sequence["Patterns"]:
        """Runs of its rows that are each worth a thread."""
        return [self]

    @abstractmethod
    def blocks(
        self, grid: Array, *, informed: bool = False, order: Literal["C", "F"] = "C"
    ) -> Iterator[Block]:
        """The information and the departure are only worked out if `informed`. `order` is NumPy's."""

    @abstractmethod
    def answered(self, rows: Array) -> list[Answered]:
        """What is needed to evaluate each of some rows at a θ of its own."""

    @abstractmethod
    def only(self, rows: Array) -> "Patterns": ...

    @abstractmethod
    def most_information(self, grid: Array) -> float:
        """About the most that any row has on a grid."""


class ManyPersons(Patterns):
    """Persons who share their items, so that their likelihoods are one matrix product."""

    def __init__(self, stacks: Sequence[Stack], data: Likelihoods) -> None:
        super().__init__(len(data.categories), (items for _, items in stacks))
        self.stacks, self.data = stacks, data

    @property
    def parts(self) -> list["ManyPersons"]:
        return [ManyPersons(self.stacks, data) for _, data in self.data.parts]

    def blocks(
        self, grid: Array, *, informed: bool = False, order: Literal["C", "F"] = "C"
    ) -> Iterator[Block]:
        data, starts = self.data, self.data.starts[:-1]
        table, log_information = np.empty((data.starts[-1], len(grid))), np.zeros((len(starts), len(grid)))
        for positions, items in cut_to_size(self.stacks, len(grid)):
            curves = items.at(grid[:, None])
            table[data.rows_of(positions, items.n_categories)] = np.moveaxis(curves.log_p, 1, 2)
            if informed:
                log_information[positions] = curves.log_information.T
        # In a matrix product, one infinity would spoil every person's sum.
        empty = np.flatnonzero(~np.isfinite(table).all(axis=1))
        table[empty], owners = 0, data.item_of_row[empty]
        magnitude, whole = -np.minimum.reduceat(table, starts).sum(axis=0), log_total(log_information, 0)
        shares = np.exp(log_information - np.where(whole > -np.inf, whole, 0))
        any_departs = informed and any(departs(items) for _, items in self.stacks)
        departures = Departures(self.stacks, len(starts), grid) if any_departs else None
        for rows, categories, log_likelihood in data.blocks(table, order):
            own = whole
            log_likelihood[(categories[:, owners] == empty - starts[owners]).any(axis=1)] = np.nan
            if informed and not (given := categories > NO_ANSWER).all():
                with np.errstate(divide="ignore"):
                    own = whole + np.log(given @ shares)
            yield Block(
                rows,
                log_likelihood,
                own,
                departures.of(categories > NO_ANSWER) if departures else 0.0,
                magnitude,
            )

    def answered(self, rows: Array) -> list[Answered]:
        categories = self.data.categories[rows]
        stacks = self._answered_stacks(categories)
        return [Answered(items, categories[:, None, positions]) for positions, items in stacks]

    def _answered_stacks(self, categories: Array) -> list[Stack]:
        used = categories.max(axis=0) > NO_ANSWER
        return moved(self.stacks, np.where(used, np.arange(len(used)), -1))

    def only(self, rows: Array) -> "ManyPersons":
        return ManyPersons(self.stacks, self.data.only(rows))

    def most_information(self, grid: Array) -> float:
        parts = cut_to_size(self.stacks, len(grid))
        taken = self.data.fullest.T
        return float(np.max(sum(items.information(grid[:, None]) @ taken[own] for own, items in parts)))


class ManyTests(Patterns):
    """One pattern on items that may be batches of shape (..., 1). Each test of the batch is a row."""

    def __init__(self, items: Sequence[ModelItem], pattern: Sequence[int]) -> None:
        check_pattern(items, pattern)
        self.shape = np.broadcast_shapes((1,), *(item.shape for item in items))[:-1]
        super().__init__(int(np.prod(self.shape)), items)
        # Batches last: they cost the most.
        self.pairs = sorted(zip(items, pattern, strict=True), key=lambda pair: np.prod(pair[0].shape))

    def blocks(
        self, grid: Array, *, informed: bool = False, order: Literal["C", "F"] = "C"
    ) -> Iterator[Block]:
        def flat(values: Array) -> Array:
            return np.broadcast_to(values, (*self.shape, len(grid))).reshape(self.count, len(grid))

        curves = [(item.at(grid), category) for item, category in self.pairs]
        total = flat(reduce(np.add, (own.log_p[category] for own, category in curves)))
        total = np.where(total > -np.inf, total, np.nan)
        information = flat(reduce(log_sum, (own.log_information for own, _ in curves))) if informed else 0.0
        departure = flat(departure_of_tests([item for item, _ in self.pairs], grid)) if informed else 0.0
        yield Block(slice(0, self.count), total, information, departure, -total)

    def _taken(self, item: ModelItem, rows: Array) -> ModelItem:
        if not item.shape:
            return item
        places = np.arange(np.prod(item.shape)).reshape(item.shape)
        own = np.broadcast_to(places, (*self.shape, 1)).ravel()[rows]
        return item.take(np.unravel_index(own, item.shape))

    def answered(self, rows: Array) -> list[Answered]:
        rows = rows[:, None, None]
        return [Answered(self._taken(item, rows), np.full(rows.shape, x)) for item, x in self.pairs]

    def only(self, rows: Array) -> "ManyTests":
        items = [self._taken(item, rows[:, None]) for item, _ in self.pairs]
        return ManyTests(items, [category for _, category in self.pairs])

    def most_information(self, grid: Array) -> float:
        # A bound costs less than evaluating the batch once more.
        return sum(float(item.bends()[1].max()) ** 2 * item.n_categories / 8 for item, _ in self.pairs)
