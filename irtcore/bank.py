"""A set of named items, with the same verbs as one item."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, numbers
from .curves import standard_error
from .errors import InputError
from .parametric import ParametricItem


class Stack(NamedTuple):
    """Items of one kind as a batch, and their positions in the bank."""

    positions: Array
    items: Any


class Bank(Mapping[str, Any]):
    """A mapping of names to items."""

    def __init__(self, items: Mapping[str, ParametricItem]) -> None:
        self._items = dict(items)
        for name, item in self._items.items():
            if not isinstance(item, ParametricItem):
                raise InputError(f"{name!r} is not an item. Make one with make_item.")

    def __getitem__(self, name: str) -> Any:
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"<Bank of {len(self)} items>"

    @cached_property
    def stacks(self) -> list[Stack]:
        items = list(self._items.values())
        groups = defaultdict(list)
        for position, item in enumerate(items):
            groups[item.stack_key].append(position)
        return [
            Stack(np.array(group), items[group[0]].stack([items[position] for position in group]))
            for group in groups.values()
        ]

    def _by_item(self, verb: str, theta: ArrayLike) -> Array:
        points = numbers("theta", theta)[..., None]
        values = np.empty((*points.shape[:-1], len(self)))
        for positions, items in self.stacks:
            values[..., positions] = getattr(items, verb)(points)
        return values

    def item_information(self, theta: ArrayLike) -> Array:
        """Each item's information, of shape (*theta.shape, items)."""
        return self._by_item("information", theta)

    def expected(self, theta: ArrayLike) -> Array:
        """The expected sum score: the test characteristic curve."""
        return self._by_item("expected", theta).sum(axis=-1)

    def information(self, theta: ArrayLike) -> Array:
        """Test information."""
        return self.item_information(theta).sum(axis=-1)

    def standard_error(self, theta: ArrayLike) -> Array:
        return standard_error(self.information(theta))
