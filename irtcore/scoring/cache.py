"""A cache of what a large bank comes to at each θ, across requests and edits."""

import hashlib
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, finite_array
from ..items.models import ModelItem
from .bank import Bank
from .stacks import moved

T = TypeVar("T")
_MOST_POINTS = 400
"""More would only push all else out of the cache."""


class Cache(Protocol):
    """A place for results, which may forget any of them at any time."""

    def get(self, key: Hashable) -> Any: ...

    def put(self, key: Hashable, value: Any, size: int) -> None: ...


def _digest(bank: Bank) -> bytes:
    """A digest of the items and their order, whatever they are called."""
    digest = hashlib.sha256()
    for positions, items in bank.stacks:
        digest.update(repr((items.stack_key, len(positions))).encode() + positions.tobytes())
        for name in items.SINGLES + items.LISTS:
            values = np.asarray(getattr(items, name))
            digest.update(repr(values.shape).encode() + values.tobytes())
    return digest.digest()


def _part(bank: Bank, chosen: Array) -> Bank:
    names = [bank.names[position] for position in np.flatnonzero(chosen).tolist()]
    return Bank.from_stacks(names, moved(bank.stacks, np.where(chosen, chosen.cumsum() - 1, -1)), {})


class CachedBank(Bank):
    """A bank that keeps what it works out in a cache. Its edited copies evaluate only the items that differ.

    Banks with the same items share their entries, and an entry depends on nothing but its key.
    """

    def __init__(self, bank: Bank, cache: Cache) -> None:
        self.names, self.stacks, self.labels = bank.names, bank.stacks, bank.labels
        self.population, self.rules, self.details = bank.population, bank.rules, bank.details
        self._cache = cache
        self._edited_from: CachedBank | None = None
        self._now_at = np.arange(len(bank))
        """Where each item of the base now is, or −1."""

    def edited(self, changes: Mapping[str, ModelItem | None]) -> Bank:
        if not changes:
            return self
        plain, moves = self._edit(changes)
        bank = CachedBank(plain, self._cache)
        bank._edited_from, bank._now_at = self._base, np.append(moves, -1)[self._now_at]
        return bank

    @property
    def _base(self) -> "CachedBank":
        """The bank before all edits."""
        return self if self._edited_from is None else self._edited_from

    @cached_property
    def _key(self) -> bytes:
        return _digest(self)

    @cached_property
    def _sources(self) -> Array:
        """For each item, its position in the base, or −1."""
        sources = np.full(len(self) + 1, -1)
        sources[self._now_at] = np.arange(len(self._now_at))
        return sources[:-1]

    @cached_property
    def _added(self) -> Bank:
        return _part(self, self._sources < 0)

    @cached_property
    def _gone(self) -> Bank:
        return _part(self._base, self._now_at < 0)

    def _of_base(self, theta: Array) -> list[tuple[Array, Array]]:
        """The base's survey at each point. Points that differ only by rounding are one."""
        points, base = (theta.ravel().round(12) + 0.0).tolist(), self._base
        found = {point: self._cache.get((base._key, point)) for point in points}
        if new := [point for point, entry in found.items() if entry is None]:
            for point, *parts in zip(new, *Bank.survey(base, new), strict=True):
                found[point] = information, _ = parts[0].copy(), parts[1]
                self._cache.put((base._key, point), found[point], information.nbytes)
        return [found[point] for point in points]

    def _cumulants(self, entries: list[tuple[Array, Array]], theta: Array) -> Array:
        of_base = np.reshape([cumulants for _, cumulants in entries], (*theta.shape, 3))
        return of_base - self._gone.cumulants(theta) + self._added.cumulants(theta)

    def _information(self, entries: list[tuple[Array, Array]], theta: Array) -> Array:
        information = np.empty((theta.size, len(self)))
        for row, (of_base, _) in zip(information, entries, strict=True):
            of_base.take(self._sources, out=row, mode="wrap")
        if self._added:
            information[:, self._sources < 0] = self._added.item_information(theta.ravel())
        return information.reshape(*theta.shape, len(self))

    def survey(self, theta: ArrayLike) -> tuple[Array, Array]:
        if (theta := finite_array("theta", theta)).size > _MOST_POINTS:
            return super().survey(theta)
        entries = self._of_base(theta)
        return self._information(entries, theta), self._cumulants(entries, theta)

    def item_information(self, theta: ArrayLike) -> Array:
        if (theta := finite_array("theta", theta)).size > _MOST_POINTS:
            return super().item_information(theta)
        return self._information(self._of_base(theta), theta)

    def cumulants(self, theta: ArrayLike) -> Array:
        if (theta := finite_array("theta", theta)).size > _MOST_POINTS:
            return super().cumulants(theta)
        return self._cumulants(self._of_base(theta), theta)

    def totals(self, theta: ArrayLike, *verbs: str) -> list[Array]:
        theta = finite_array("theta", theta)
        if theta.size > _MOST_POINTS or not {"expected", "information"}.issuperset(verbs):
            return super().totals(theta, *verbs)
        entries, stays = self._of_base(theta), (self._now_at >= 0).astype(float)
        # Added up afresh: far out, one item that is gone may have had nearly all of the information.
        information = np.reshape([each @ stays for each, _ in entries], theta.shape)
        totals = {
            "information": information + self._added.information(theta),
            "expected": self._cumulants(entries, theta)[..., 0],
        }
        return [totals[verb] for verb in verbs]


def cached(bank: Bank, question: Hashable, work: Callable[[], T]) -> T:
    """The arrays that `work` gives, from the bank's cache if it has one.

    They must follow from the bank's items, its population and the `question` alone.
    """
    if not isinstance(bank, CachedBank):
        return work()
    key = (bank._key, bank.population, question)
    if (answer := bank._cache.get(key)) is None:
        answer = work()
        parts: Any = answer if isinstance(answer, tuple) else [answer]
        bank._cache.put(key, answer, sum(part.nbytes for part in parts))
    return answer


def _in_batches(bank: Bank, of: Callable[[ModelItem], ArrayLike], dtype: type) -> Array:
    values: Array = np.empty(len(bank), dtype)
    for positions, items in bank.batches(48):
        values[positions] = of(items)
    return values


def cached_column(bank: Bank, of: Callable[[ModelItem], ArrayLike], dtype: type = float) -> Array:
    """What `bank.column` gives for a slow function. A bank with a cache evaluates only its edited items."""
    if not isinstance(bank, CachedBank):
        return _in_batches(bank, of, dtype)
    values = cached(bank._base, of, lambda: _in_batches(bank._base, of, dtype))[bank._sources]
    values[bank._sources < 0] = _in_batches(bank._added, of, dtype)
    return values
