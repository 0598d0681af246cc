"""Items that keep a bank's values, as blocks for the estimator.

The EM works on a θ of mean 0 and variance 1. So an anchor's two coefficients are the stretch and the shift
that carry that θ to the bank's, and all anchors share them. Any kind of item can then be an anchor, and the
grid follows the persons however far they are from the bank's.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..items.item import Item
from ..items.models import Model, ModelItem
from ..scoring.stacks import Stack
from .answers import Answers
from .blocks import Curves, Ties
from .item_blocks import ItemBlock

_STEEPEST = 8.0
"""A steeper anchor does not count as a slope that runs away."""


class Ruler(NamedTuple):
    """Where the bank's items lie and how steep they are, so that any bank's coefficients are near 1 and 0."""

    origin: float
    slope: float

    def theta(self, coefficients: Array, nodes: Array | float) -> Array:
        """The bank's θ at the EM's nodes, for each row of an anchor's coefficients."""
        return self.origin + (coefficients[..., :1] * nodes + coefficients[..., 1:]) / self.slope


def slopes_of(items: ModelItem) -> Array:
    """How steep each item of a batch is, in logits."""
    slopes = np.abs(items.slope) if isinstance(items, Item) else np.ptp(items.slopes, axis=-1)
    return np.broadcast_to(slopes, items.shape)


class Anchored(ItemBlock):
    """A stack of a bank's items. Its ties are set by whoever knows all the blocks."""

    intercepts = slice(1, 2)

    def __init__(self, answers: Answers, stack: Stack, model: Model, ruler: Ruler) -> None:
        super().__init__(answers, stack.positions, model)
        self.ruler, self._items = ruler, stack.items
        self._column = stack.items.take((slice(None), None))
        self.ties = Ties(np.empty((2, 0)), np.empty((2, 0)))

    def curves(self, coefficients: Array, nodes: Array) -> Curves:
        curves = self._column.at(self.ruler.theta(coefficients, nodes))

        def derivatives() -> Array:
            rates = np.nan_to_num(curves.log_derivatives, posinf=0, neginf=0) / self.ruler.slope
            return np.stack([rates * nodes, rates], axis=1)

        return Curves(curves.log_p.clip(-700), derivatives)

    def start(self, slopes: Array) -> Array:
        return np.tile([1.0, 0.0], (len(slopes), 1))

    def steepness(self, coefficients: Array) -> Array:
        return np.abs(coefficients[:, 0]) * (slopes_of(self._items) / self.ruler.slope).clip(max=_STEEPEST)

    def items(self, coefficients: Array) -> ModelItem:
        return self._items

    def parameters(self, coefficients: Array) -> dict[str, Array]:
        items = self._items
        if not isinstance(items, Item):
            lines = {"slope": items.slopes, "intercept": items.intercepts}
            return {f"{name}{k}": own for name, line in lines.items() for k, own in enumerate(line.T)}
        named = {"a": items.a, "b": items.centred().b}
        named |= {f"boundary{k}": own for k, own in enumerate(items.locations.T, 1)}
        if np.any(items.c) or np.any(items.d != 1):
            named |= {"c": items.c} | ({"d": items.d} if np.any(items.d != 1) else {})
        return {name: np.broadcast_to(values, items.shape) for name, values in named.items()}
