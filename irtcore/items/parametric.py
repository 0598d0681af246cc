"""What items defined by parameters share: they are immutable values, and they stack into batches."""

from collections.abc import Sequence
from typing import ClassVar, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .curves import BaseItem

Index = int | slice | Sequence[int] | Array | tuple[int | slice | Array | None, ...]


class ParametricItem(BaseItem):
    SINGLES: ClassVar[tuple[str, ...]]
    """Parameters with one number for each item."""
    LISTS: ClassVar[tuple[str, ...]]
    """Parameters with a list of numbers for each item, on their last axis."""
    SETTINGS: ClassVar[tuple[str, ...]]
    """Arguments that all the items of a batch share."""

    @property
    def arguments(self) -> dict[str, ArrayLike]:
        """The keywords that make this item again."""
        return {name: getattr(self, name) for name in self.SINGLES + self.LISTS + self.SETTINGS}

    def replace(self, **changes: object) -> Self:
        """A copy with some of the constructor's arguments changed.

        >>> make_item("2pl", b=1).replace(a=2)
        Item(a=2, b=1)
        """
        return type(self)(**self.arguments | changes)

    @property
    def stack_key(self) -> tuple[object, ...]:
        """Items with equal keys can be stacked."""
        settings = (getattr(self, name) for name in self.SETTINGS if name != "labels")
        return (type(self), self.n_categories, *settings)

    def stack(self, items: Sequence["ParametricItem"]) -> Self:
        """One unlabelled batch of shape (len(items),), from single `items` with this one's `stack_key`.

        >>> Item().stack([Item(b=-1), Item(b=2)]).b
        array([-1.,  2.])
        """
        columns = {name: [getattr(item, name) for item in items] for name in self.SINGLES + self.LISTS}
        return self.replace(**columns, labels=())

    def take(self, index: Index, **changes: object) -> Self:
        """Index a batch as one would an array of its shape, and make `changes` as `replace` does.

        >>> Item(b=[-1, 0, 1]).take(2)
        Item(a=1, b=1)
        """
        changes |= {name: np.broadcast_to(getattr(self, name), self.shape)[index] for name in self.SINGLES}
        for name in self.LISTS:
            values = getattr(self, name)
            changes[name] = np.broadcast_to(values, (*self.shape, values.shape[-1]))[index]
        return self.replace(**changes)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"Items do not change. Use item.replace({name}=...).")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(value, getattr(other, name)) for name, value in self.arguments.items()
        )

    def __hash__(self) -> int:
        return hash(self.stack_key)

    def _show(self, defaults: dict[str, object]) -> str:
        def written(value: object) -> str:
            if isinstance(value, np.ndarray):
                return f"[{', '.join(f'{x:.6g}' for x in value)}]"
            return f"{value:.6g}" if isinstance(value, float) else repr(value)

        if self.shape:
            return f"<batch of {type(self).__name__}s: shape {self.shape}, {self.n_categories} categories>"
        shown = (
            f"{name}={written(value)}"
            for name, value in self.arguments.items()
            if name not in defaults or not np.array_equal(value, np.asarray(defaults[name]))
        )
        return f"{type(self).__name__}({', '.join(shown)})"
