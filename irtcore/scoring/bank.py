"""A set of named items, with the same verbs as one item."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, finite_array
from ..errors import InputError
from ..items.curves import standard_error
from ..items.models import MODELS
from ..items.parametric import ParametricItem
from ..quadrature import normal_weights
from .stacks import Stack, cut_to_size, moved

_ITEM_TYPES = {model.item_type.__name__: model.item_type for model in MODELS.values()}


class Bank(Mapping[str, Any]):
    """An ordered mapping of names to items. It holds them in stacks, so that its verbs are fast at any
    size.
    """

    def __init__(self, items: Mapping[str, ParametricItem]) -> None:
        if not isinstance(items, Mapping):
            raise InputError('A bank is made from names and items, such as Bank({"q1": item}).')
        listed, groups = list(items.values()), defaultdict(list)
        for position, (name, item) in enumerate(items.items()):
            if not isinstance(item, ParametricItem) or item.shape:
                raise InputError(f"{name!r} is not a single item. Make one with make_item.")
            groups[item.stack_key].append(position)
        self.names = list(items)
        self.stacks = [
            Stack(np.array(group), listed[group[0]].stack([listed[i] for i in group]))
            for group in groups.values()
        ]
        self.labels = {name: item.labels for name, item in items.items() if item.labels}

    @classmethod
    def from_stacks(
        cls, names: Sequence[str], stacks: Sequence[Stack], labels: Mapping[str, Sequence[str]]
    ) -> "Bank":
        bank = cls({})
        bank.names, bank.stacks = list(names), list(stacks)
        bank.labels = {name: tuple(texts) for name, texts in labels.items() if texts}
        return bank

    @cached_property
    def _places(self) -> dict[str, tuple[Any, int]]:
        return {
            self.names[p]: (items, row)
            for positions, items in self.stacks
            for row, p in enumerate(positions.tolist())
        }

    def __getitem__(self, name: str) -> Any:
        items, row = self._places[name]
        return items.take(row, labels=self.labels.get(name, ()))

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return (
            f"<Bank of {len(self):,} items: {', '.join(map(str, self.names[:4]))}{', …' * (len(self) > 4)}>"
        )

    def edited(self, changes: Mapping[str, ParametricItem | None]) -> "Bank":
        """A copy in which some items are replaced or added, or dropped by giving None."""
        if not changes:
            return self
        new = Bank({name: item for name, item in changes.items() if item is not None})
        names = [name for name in self if name in new or name not in changes] + [
            name for name in new if name not in self
        ]
        position_of = {name: position for position, name in enumerate(names)}
        kept = np.array([-1 if name in changes else position_of[name] for name in self])
        stacks = moved(new.stacks, np.array([position_of[name] for name in new])) + moved(self.stacks, kept)
        return Bank.from_stacks(
            names,
            stacks,
            {name: texts for name, texts in self.labels.items() if name not in changes} | new.labels,
        )

    def renamed(self, old: str, new: str) -> "Bank":
        labels = {new if name == old else name: texts for name, texts in self.labels.items()}
        return Bank.from_stacks([new if name == old else name for name in self], self.stacks, labels)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and texts, fit for JSON."""
        stacks = [
            {"type": type(items).__name__, "positions": positions.tolist()}
            | {name: np.asarray(value).tolist() for name, value in items.arguments.items()}
            for positions, items in self.stacks
        ]
        return {"names": self.names, "labels": self.labels, "stacks": stacks}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Bank":
        stacks = [
            Stack(np.array(each.pop("positions")), _ITEM_TYPES[each.pop("type")](**each))
            for each in map(dict, stored["stacks"])
        ]
        return cls.from_stacks(stored["names"], stacks, stored["labels"])

    def batches(self, points: int = 1) -> Iterator[Stack]:
        """The stacks, cut to a size at which evaluating each item at so many points takes little memory."""
        return cut_to_size(self.stacks, points)

    def column(self, of: Callable[[Any], Any], dtype: type = float) -> Array:
        """One value for each item, from a function of a batch of items."""
        values: Array = np.empty(len(self), dtype)
        for positions, items in self.stacks:
            values[positions] = of(items)
        return values

    def by_item(self, theta: ArrayLike, *verbs: str) -> list[Array]:
        """Some kinds of curve for each item, in one pass. Each has shape (*theta.shape, items)."""
        points = finite_array("theta", theta)
        values = np.empty((len(verbs), *points.shape, len(self)))
        for positions, items in self.batches(points.size):
            curves = items.at(points[..., None])
            values[..., positions] = [getattr(curves, verb) for verb in verbs]
        return list(values)

    def item_information(self, theta: ArrayLike) -> Array:
        return self.by_item(theta, "information")[0]

    def totals(self, theta: ArrayLike, *verbs: str) -> list[Array]:
        """Sum some kinds of curve over the items, in one pass."""
        points = finite_array("theta", theta)
        totals = np.zeros((len(verbs), *points.shape))
        for _, items in self.batches(points.size):
            curves = items.at(points[..., None])
            totals += [getattr(curves, verb).sum(axis=-1) for verb in verbs]
        return list(totals)

    def expected(self, theta: ArrayLike) -> Array:
        """The expected sum score: the test characteristic curve."""
        return self.totals(theta, "expected")[0]

    def information(self, theta: ArrayLike) -> Array:
        """Test information."""
        return self.totals(theta, "information")[0]

    def standard_error(self, theta: ArrayLike) -> Array:
        return standard_error(self.information(theta))

    def reliability(self) -> float:
        """Marginal reliability for θ ~ N(0, 1)."""
        grid = np.linspace(-6, 6, 121)
        return float(marginal_reliability(grid, self.information(grid)))

    @property
    def score_range(self) -> tuple[int, int]:
        lowest = sum(items.lowest_score * len(positions) for positions, items in self.stacks)
        return lowest, lowest + sum(
            (items.n_categories - 1) * len(positions) for positions, items in self.stacks
        )


def marginal_reliability(grid: Array, information: Array) -> Array:
    """The mean of I / (I + 1) over θ ~ N(0, 1), from test information over an even grid (last axis)."""
    return (information / (information + 1)) @ normal_weights(grid)
