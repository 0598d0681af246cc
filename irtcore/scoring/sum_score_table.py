"""The table from sum to θ: the posterior given the sum alone, by Lord and Wingersky's recursion."""

from collections.abc import Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..items.curves import codes_of
from ..items.item import Item
from ..numerals import JOINER, label_numbers
from ..quadrature import normal_weights
from .answer_scales import as_code
from .posteriors import with_score_added
from .stacks import Stack, Stacked, cut_to_size

MOST_SUMS = 2000
_REACH = 8
"""The reach in SDs of the population. The highest sum of a hard test lies far out."""
_FEWEST_POINTS, _MOST_POINTS = 161, 1201
_FINEST = 1000
"""Marks count in thousandths."""


class Counting(NamedTuple):
    """What each answer adds to a sum."""

    points: list[tuple[float, ...]]
    """For each item, those of its categories."""
    reversed: list[str]
    """The items whose answers are turned round before they are added."""
    joined: list[str]
    """The items in which several answers count as one."""

    @property
    def unit(self) -> float:
        """The step between sums."""
        gains = {round((x - min(own)) * _FINEST) for own in set(self.points) for x in own}
        return int(np.gcd.reduce(np.array([*gains], np.int64))) / _FINEST

    @property
    def steps(self) -> int:
        """How many units lie between the lowest sum and the highest."""
        return round(sum(max(own) - min(own) for own in self.points) / self.unit)


class SumScoreTable(NamedTuple):
    sums: list[float]
    theta: Array
    se: Array

    @property
    def t_score(self) -> Array:
        return 50 + 10 * self.theta

    @property
    def t_se(self) -> Array:
        return 10 * self.se


def _written(labels: Sequence[str], lowest_score: int, n_categories: int) -> tuple[float, ...]:
    numbers = list(map(label_numbers, labels))
    if all(numbers) and any(own[0] % 1 for own in numbers) and len({x[0] for x in numbers}) == n_categories:
        return tuple(own[0] for own in numbers)  # Marks such as 0, 0.5 and 1.
    return codes_of(labels, lowest_score, n_categories)


def counting_of(bank: Stacked, lowest_code: int | None = None) -> Counting:
    """How a bank's answers count: as their codes, of which people write the lowest as `lowest_code`.

    Beside ratings, it leaves the items that are right or wrong as they are.
    """
    if not isinstance(lowest_code, Integral | None):
        raise InputError("lowest_code must be a whole number, such as 1 for answers from 1 to 5.")
    points: list[tuple[float, ...]] = [()] * len(bank.names)
    turned, joined = set(), set()
    for positions, items in bank.stacks:
        for position in positions.tolist():
            labels, rule = bank.labels.get(name := bank.names[position], ()), bank.rules.get(name)
            own = _written(() if rule and rule.key else labels, items.lowest_score, items.n_categories)
            if isinstance(items, Item) and own[0] > own[-1]:
                own = tuple(own[0] + own[-1] - x for x in own)
                turned.add(name)
            if rule and rule.subtract_from:
                turned.add(name)
            if any(JOINER in label and label_numbers(label) for label in labels):
                joined.add(name)
            points[position] = own
    if lowest_code is not None:
        fewest = min(3, max(map(len, points)))
        shift = int(lowest_code) - min(min(own) for own in points if len(own) >= fewest)
        points = [tuple(x + shift * (len(own) >= fewest) for x in own) for own in points]
    return Counting(points, [x for x in bank.names if x in turned], [x for x in bank.names if x in joined])


def _grid(bank: Stacked) -> Array:
    """A grid in standard deviations that is as fine as the narrowest posterior needs."""
    theta = bank.population.at(np.linspace(-_REACH, _REACH, _FEWEST_POINTS))[:, None]
    each = (items.at(theta).information.sum(axis=1) for _, items in cut_to_size(bank.stacks, len(theta)))
    precision = 1 + np.max(sum(each)) * bank.population.sd**2
    return np.linspace(
        -_REACH, _REACH, int(np.clip(4 * _REACH * precision**0.5, _FEWEST_POINTS, _MOST_POINTS))
    )


def sum_score_table(bank: Stacked, counting: Counting) -> SumScoreTable:
    """A row for every sum that answers to all the items can make."""
    if (steps := counting.steps) > MOST_SUMS:
        raise InputError(
            f"This test has {steps + 1:,} possible sums, and a table may have {MOST_SUMS + 1:,}."
            " Make the table for a form that people take."
        )
    z, unit = _grid(bank), counting.unit
    theta = bank.population.at(z)
    joint, can_occur = normal_weights(z)[None], np.ones(1, int)
    for positions, items in cut_to_size(bank.stacks, len(z)):
        chances = np.exp(items.at(theta[:, None]).log_p)
        for row, position in enumerate(positions.tolist()):
            gains = np.rint((np.array(own := counting.points[position]) - min(own)) / unit).astype(int)
            by_gain = np.zeros((gains.max() + 1, len(z)))
            by_gain[gains] = chances[..., row]
            joint = with_score_added(joint, by_gain)
            can_occur = np.convolve(can_occur, np.bincount(gains)).clip(max=1)
    joint, lowest = joint[can_occur > 0], sum(map(min, counting.points))
    with np.errstate(invalid="ignore"):  # A sum that the model rules out has no θ.
        posterior = joint / joint.sum(axis=1, keepdims=True)
    mean = posterior @ theta
    error = np.sqrt((posterior * (theta - mean[:, None]) ** 2).sum(axis=1))
    return SumScoreTable(
        [as_code(lowest + unit * k) for k in np.flatnonzero(can_occur).tolist()], mean, error
    )


def open_lowest_score(bank: Stacked) -> int | None:
    """The lowest score that the rating items share, if neither labels nor a fit say what people write."""
    rated = [stack for stack in bank.stacks if stack.items.n_categories > 2]
    names = [bank.names[position] for positions, _ in rated for position in positions.tolist()]
    labels = {label for own in set(map(bank.labels.get, names)) for label in own or ()}
    lowest = {items.lowest_score for _, items in rated}
    is_told = any(map(label_numbers, labels)) or any(rule.subtract_from for rule in bank.rules.values())
    return lowest.pop() if len(lowest) == 1 and not is_told else None


def counted_from(stacks: Sequence[Stack], lowest_score: int) -> list[Stack]:
    """The stacks with that lowest score for every rating item."""
    return [
        Stack(positions, items.replace(lowest_score=lowest_score) if items.n_categories > 2 else items)
        for positions, items in stacks
    ]
