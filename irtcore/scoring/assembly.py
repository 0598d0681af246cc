"""Choose the form with the most information, within bounds on the number of items of each topic.

Information adds over items, and the bounds make a matroid, so the greedy choice is the optimum: first what
each topic needs, and then the best of the rest. A longer form therefore holds every shorter one.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from ..arrays import Array, finite_array
from ..errors import InputError
from ..numerals import quoted, some
from ..ties import falling_order
from .details import details_of, groups_in
from .mean_information import mean_information
from .stacks import Stacked


def _items(count: int) -> str:
    return f"{count:,} item{'s' if count != 1 else ''}"


@dataclass(frozen=True)
class Blueprint:
    """What a form must meet, apart from its length. An item without a topic is under no bound."""

    topics: Sequence[str]
    topic_of: Array
    """For each item, its place in `topics`, or −1."""
    least: int
    most: int | None
    kept: Array
    avoided: Array
    """These two say of each item whether it is so."""

    def counts(self, chosen: Array) -> Array:
        """How many of the `chosen` items each topic has, and last how many have none."""
        return np.bincount(self.topic_of[chosen] % (size := len(self.topics) + 1), minlength=size)

    @cached_property
    def _floors(self) -> Array:
        return np.maximum(self.counts(self.kept), [*[self.least] * len(self.topics), 0])

    @cached_property
    def _ceilings(self) -> Array:
        ceilings = self.counts(~self.avoided)
        if self.most is not None:
            ceilings[:-1] = np.minimum(ceilings[:-1], min(self.most, len(self.kept)))
        return ceilings

    @cached_property
    def _conflict(self) -> str:
        """Why no form of any length meets it; or else ""."""
        if self.topics and self.most is not None and self.least > self.most:
            return f"No topic can have at least {self.least} items and at most {self.most}."
        kept, usable = self.counts(self.kept), self.counts(~self.avoided)
        if short := np.flatnonzero(usable[:-1] < self.least).tolist():
            names = [self.topics[topic] for topic in short]
            has = "have fewer" if names[1:] else f"has {'only ' * bool(usable[short[0]])}{usable[short[0]]}"
            left_out = ", without those that are left out" * bool(self.counts(self.avoided)[short].any())
            return f"Each topic needs {_items(self.least)}, but {some(names)} {has}{left_out}."
        for topic in np.flatnonzero(kept > self._ceilings).tolist():
            return (
                f"{_items(kept[topic])} of {quoted(self.topics[topic])} must be in the form,"
                f" but a topic may have at most {self.most}."
            )
        return ""

    def obstacle(self, length: int) -> str:
        """Why no form of this length meets it; or else ""."""
        shortest, longest, kept = self._floors.sum(), self._ceilings.sum(), self.kept.sum()
        if self._conflict or shortest <= length <= longest:
            return self._conflict
        if length < kept:
            return f"{_items(kept)} must be in the form, which is more than its length of {length:,}."
        if length < shortest:
            also = ", with the items that must be in," * bool(shortest > self.least * len(self.topics))
            return (
                f"At least {self.least} of each of {len(self.topics):,} topics{also} makes"
                f" {_items(shortest)}, which is more than {length:,}. Lengthen the form, or lower that bound."
            )
        if length > (usable := (~self.avoided).sum()):
            return f"The bank has only {_items(usable)} to choose from, which is fewer than {length:,}."
        return (
            f"At most {self.most} of each topic allows only {_items(longest)}, which is fewer than"
            f" {length:,}. Shorten the form, or raise that bound."
        )

    def choice(self, ranking: Array) -> Array:
        """The positions of the items in the order in which forms take them, from a `ranking` of all."""
        ranking = ranking[~self.avoided[ranking]]
        ranking = ranking[(~self.kept[ranking]).argsort(kind="stable")]
        topics, usable = self.topic_of[ranking] % (len(self.topics) + 1), self.counts(ranking)
        within = np.empty(len(ranking), int)
        starts = np.repeat(usable.cumsum() - usable, usable)
        within[topics.astype(np.int16 if len(usable) < 2**15 else int).argsort(kind="stable")] = (
            np.arange(len(ranking)) - starts
        )
        is_allowed, is_needed = within < self._ceilings[topics], within < self._floors[topics]
        return np.append(ranking[is_allowed & is_needed], ranking[is_allowed & ~is_needed])


def _count(name: str, value: Any, lowest: int) -> int:
    if not isinstance(value, Integral) or int(value) < lowest:
        raise InputError(f"{name} must be a whole number of {lowest} or more.")
    return int(value)


def _among(bank: Stacked, names: str | Collection[str]) -> Array:
    """Whether each item has one of these names. A numeric code may be given as a number."""
    wanted = set(map(str, [names] if isinstance(names, str | Integral) else names))
    if not wanted:
        return np.zeros(len(bank.names), bool)
    if strangers := sorted(wanted.difference(bank.names)):
        raise InputError(f"The bank has no item {some(strangers)}.")
    return np.fromiter(map(wanted.__contains__, bank.names), bool)


def blueprint_for(
    bank: Stacked,
    per: str | None = None,
    least: int = 0,
    most: int | None = None,
    keep: str | Collection[str] = (),
    avoid: str | Collection[str] = (),
) -> Blueprint:
    if per is None and (least or most is not None):
        raise InputError('Say which column holds the topics that least and most bound, as in per="Topic".')
    topics, topic_of = groups_in([""] * len(bank.names) if per is None else details_of(bank.details, per))
    kept, avoided = _among(bank, keep), _among(bank, avoid)
    if both := [bank.names[position] for position in np.flatnonzero(kept & avoided).tolist()]:
        raise InputError(f"{some(both)} cannot be both kept and avoided.")
    most = None if most is None else _count("most", most, 0)
    return Blueprint(topics, topic_of, _count("least", least, 0), most, kept, avoided)


def ranking_by(information: Array) -> Array:
    """The positions from the most informative item down. Of equals, the earlier comes first."""
    return falling_order(information, scale=0)


def best_form(bank: Stacked, length: int, theta: float | Sequence[float], blueprint: Blueprint) -> Array:
    """The positions of its items, in the bank's order."""
    ends = finite_array("theta", theta).ravel()
    if len(ends) not in (1, 2) or ends[0] > ends[-1]:
        raise InputError("theta is one level, or a range from the lower to the higher, such as (0, 2).")
    if obstacle := blueprint.obstacle(_count("The length", length, 1)):
        raise InputError(obstacle)
    (information,) = mean_information(bank, ends[0], ends[-1])
    return np.sort(blueprint.choice(ranking_by(information))[:length])
