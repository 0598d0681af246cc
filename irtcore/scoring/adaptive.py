"""An adaptive test: ask next the item with most information at the EAP estimate so far."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .bank import Bank
from .stacks import moved

LONGEST = 40
RIVALS = 4
"""For each choice, so many of the best items are kept, the chosen one first."""
NO_ITEM = -1
_POINTS_PER_SD, _MOST_POINTS = 16, 1001
_VALUES_AT_ONCE = 1_000_000
_RANKED = LONGEST + RIVALS
_FEW_ITEMS = 500
"""So many take less time to evaluate than to sift."""
_GENTLE, _MARGIN = 0.5, 0.9
"""Over so few logits, an item's information strays only a few percent beyond what it is at the two ends."""

Answering = Callable[[int, Array], Array | None]
"""The persons' categories, given the number of answers so far and each one's next item, or None to stop."""


class Sittings(NamedTuple):
    """Adaptive tests, with persons on the first axis and the number of answers so far on the second."""

    best: Array
    """Positions in the bank of the best items not yet asked (last axis), or `NO_ITEM`. The first is next."""
    answers: Array
    estimate: Array
    error: Array
    """The standard deviation of the posterior."""

    @property
    def items(self) -> Array:
        return self.best[:, :-1, 0]

    def stop(self, length: Array, target: Array) -> Array:
        """How many items each test takes: `length`, or fewer once the error is down to `target`.

        The rules broadcast against the persons. It may be more than have been answered so far.
        """
        counts = np.arange(self.error.shape[1])
        is_precise = (self.error <= target[..., None]) & (counts > 0)
        return np.where(is_precise, counts, LONGEST).min(axis=-1).clip(max=length).astype(int)


def _grid_for(bank: Bank) -> Array:
    """A grid as wide as answers can pull the posterior, and as fine as they can make it narrow."""
    mean, sd = bank.population.mean, bank.population.sd
    bends = [np.broadcast_arrays(*items.bends()) for _, items in bank.stacks]
    farthest = max(np.abs(places - mean).max(initial=0, where=slopes > 0.01) for places, slopes in bends)
    steepest = max(1e-9, *(slopes.max() for _, slopes in bends))
    reach = 6 * sd + np.clip(farthest - 2 * sd, 0, min(12, sd**2 * steepest * LONGEST))
    step = max(min(sd / _POINTS_PER_SD, 0.4 / steepest), 2 * reach / (_MOST_POINTS - 1))
    return mean + step * np.arange(-(reach // step), reach // step + 1)


class AdaptiveTest:
    """The prior is the bank's population. Of equally informative items, an earlier one is asked first.

    >>> test = AdaptiveTest(Bank({f"b={b}": make_item("rasch", b=b) for b in (-1, 0, 0.5)}))
    >>> test.replay([1]).best[0, :, 0]
    array([1, 2])
    """

    def __init__(self, bank: Bank) -> None:
        self.bank, self.grid = bank, _grid_for(bank)
        self.longest = min(LONGEST, len(bank))
        self._log_prior = -(((self.grid - bank.population.mean) / bank.population.sd) ** 2) / 2
        self._rankings: dict[float, Array] = {}
        self.item = cache(lambda position: bank[bank.names[position]])
        self.curves = cache(lambda position: self.item(position).at(self.grid))
        self._at_point = cache(lambda point: bank.item_information(self.grid[point]).astype(np.float32))
        self._contenders = cache(self._contenders_in)

    def _contenders_in(self, cell: int) -> Array:
        """Positions of the items that may be among the best anywhere between two points of the grid."""
        ends = np.array([self._at_point(cell), self._at_point(cell + 1)])
        least = np.partition(np.where(self._is_steep, 0, ends.min(axis=0)), -_RANKED)[-_RANKED]
        return np.flatnonzero(self._is_steep | (ends.max(axis=0) >= _MARGIN * least))

    @cached_property
    def _is_steep(self) -> Array:
        steepness = self.bank.column(lambda items: np.broadcast_arrays(*items.bends())[1].max(axis=-1))
        return steepness * (self.grid[1] - self.grid[0]) > _GENTLE

    def _sifted(self, estimates: list[float]) -> tuple[Array, Bank]:
        """The positions and the bank of all items that may be among the best at any of these."""
        if len(self.bank) <= _FEW_ITEMS:
            return np.arange(len(self.bank)), self.bank
        cells = np.unique(np.searchsorted(self.grid, estimates).clip(1, len(self.grid) - 1) - 1)
        positions = np.unique(np.concatenate([self._contenders(cell) for cell in cells.tolist()]))
        places = np.full(len(self.bank), -1)
        places[positions] = range(len(positions))
        names = [self.bank.names[position] for position in positions.tolist()]
        return positions, Bank.from_stacks(names, moved(self.bank.stacks, places), {})

    def _ranked(self, estimates: Array) -> Array:
        """For each estimate, as many of the most informative items as a test can need, the best first."""
        new = sorted(set(estimates.tolist()) - self._rankings.keys())
        count, at_once = min(len(self.bank), _RANKED), max(1, _VALUES_AT_ONCE // len(self.bank))
        for start in range(0, len(new), at_once):
            part = new[start : start + at_once]
            positions, contenders = self._sifted(part)
            # Single precision makes ties of what only rounding tells apart.
            for theta, row in zip(part, contenders.item_information(part).astype(np.float32), strict=True):
                top = np.flatnonzero(row >= np.partition(row, -count)[-count])
                self._rankings[theta] = positions[top[np.argsort(-row[top], kind="stable")[:count]]]
        return np.array([self._rankings[theta] for theta in estimates.tolist()])

    def _best(self, estimates: Array, asked: Array) -> Array:
        ranked = self._ranked(estimates)[:, : asked.shape[1] + RIVALS]
        left = np.where((ranked[..., None] == asked[:, None]).any(axis=-1), NO_ITEM, ranked)
        left = np.pad(left, ((0, 0), (0, RIVALS)), constant_values=NO_ITEM)
        return np.take_along_axis(left, np.argsort(left == NO_ITEM, kind="stable")[:, :RIVALS], 1)

    def _log_chances(self, items: Array, answers: Array) -> Array:
        pairs, which = np.unique(answers * len(self.bank) + items, return_inverse=True)
        return np.array([self.curves(x % len(self.bank)).log_p[x // len(self.bank)] for x in pairs.tolist()])[
            which
        ]

    @staticmethod
    def _weights(log_joint: Array) -> Array:
        weights = np.exp(np.maximum(log_joint - log_joint.max(axis=-1, keepdims=True), -50))
        return weights / weights.sum(axis=-1, keepdims=True)

    def sit(
        self,
        answering: Answering,
        persons: int,
        length: int,
        *,
        order: Sequence[int] = (),
        rounding: float = 0,
    ) -> Sittings:
        """Give so many `persons` up to `length` items, whatever their errors come to.

        With `order` they all get those items. `rounding` makes choices at the nearest multiple of it.
        """
        log_joint = np.tile(self._log_prior, (persons, 1))
        asked, answers = np.zeros((2, persons, 0), int)
        stages, mean = [], self.bank.population.mean
        for count in range(min(length, self.longest) + 1):
            weights = self._weights(log_joint)
            above = (weights @ (self.grid - mean)).round(12)
            error = np.sqrt(np.maximum(weights @ (self.grid - mean) ** 2 - above**2, 0))
            if order:
                best = np.full((persons, 1), order[count] if count < len(order) else NO_ITEM)
            else:
                best = self._best(mean + (np.rint(above / rounding) * rounding if rounding else above), asked)
            stages.append((best, mean + above, error))
            if count == min(length, self.longest) or (given := answering(count, best[:, 0])) is None:
                break
            log_joint += self._log_chances(best[:, 0], given)
            asked, answers = np.column_stack([asked, best[:, 0]]), np.column_stack([answers, given])
        best, estimate, error = (np.stack(column, axis=1) for column in zip(*stages, strict=True))
        return Sittings(best, answers, estimate, error)

    def can_answer(self, position: int, category: int) -> bool:
        log_p = self.curves(position).log_p
        return 0 <= category < len(log_p) and bool(np.isfinite(log_p[category]).all())

    def replay(self, answers: Sequence[int]) -> Sittings:
        """One person who gives these categories in turn, up to the first that its item does not allow."""

        def answering(count: int, items: Array) -> Array | None:
            return np.array([answers[count]]) if self.can_answer(items[0], answers[count]) else None

        return self.sit(answering, 1, len(answers))

    def persons_at(self, theta: Array, seed: int, copies: int = 1) -> Answering:
        """The answers of so many `copies` of a person at each of `theta` in turn, drawn as the model says.

        A copy's luck belongs to the item: it is the same at every θ, and wherever in a test the item comes.
        """

        @cache
        def answers_to(position: int) -> Array:
            random = np.random.default_rng([seed, position])
            luck = (random.permutation(copies) + random.random(copies)) / copies
            below = self.item(position).categories(theta).cumsum(axis=-1)[:, None, :-1]
            return (luck[:, None] >= below).sum(axis=-1).ravel()

        def answering(_: int, items: Array) -> Array:
            distinct, which = np.unique(items, return_inverse=True)
            return np.array([answers_to(x) for x in distinct.tolist()])[which, np.arange(len(items))]

        return answering

    def density(self, sittings: Sittings, counts: Array) -> Array:
        """The posterior on `grid` after so many answers: a count for each person, or many for one person."""
        log_joint = self._log_prior[None]
        for k in range(counts.max()):
            chances = self._log_chances(sittings.items[:, k], sittings.answers[:, k])
            log_joint = log_joint + np.where(counts[:, None] > k, chances, 0)
        return self._weights(log_joint) / (self.grid[1] - self.grid[0])
