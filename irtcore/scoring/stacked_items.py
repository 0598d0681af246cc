"""Items that are kept in stacks, and looked up by name."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..items.models import ModelItem
from .stacks import Stack, cut_to_size


class StackedItems(Mapping[str, ModelItem]):
    """The part of a `Bank` that gives its items, one at a time or in batches."""

    names: list[str]
    stacks: list[Stack]
    labels: dict[str, tuple[str, ...]]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self)), strict=True))

    @cached_property
    def _places(self) -> Array:
        """For each position, its stack and its row there."""
        places = np.empty((len(self), 2), int)
        for stack, (positions, _) in enumerate(self.stacks):
            places[positions, 0], places[positions, 1] = stack, np.arange(len(positions))
        return places

    def __getitem__(self, name: str) -> ModelItem:
        stack, row = self._places[self._positions[name]].tolist()
        return self.stacks[stack].items.take(row, labels=self.labels.get(name, ()))

    def __contains__(self, name: object) -> bool:
        return name in self._positions

    def position(self, name: str) -> int:
        """Where the item with this `name` is, from 0.

        >>> bank.position("q2")
        1
        """
        return self._positions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def batches(self, points: int = 1) -> Iterator[Stack]:
        """The stacks, cut to a size at which evaluating each item at so many `points` takes little memory.

        >>> [items.shape for positions, items in bank.batches(100)]
        [(2,)]
        """
        return cut_to_size(self.stacks, points)

    def column(self, of: Callable[[ModelItem], ArrayLike], dtype: type = float) -> Array:
        """One value of type `dtype` for each item, from the function `of` a batch of items.

        >>> bank.column(lambda items: items.b)
        array([-1.,  1.])
        """
        values: Array = np.empty(len(self), dtype)
        for positions, items in self.stacks:
            values[positions] = of(items)
        return values
