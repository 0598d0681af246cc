"""Changes of scale, θ* = A θ + B, and the one that puts two forms of a test on the same scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Parameter
from ..errors import InputError
from ..items.item import Item
from ..quadrature import normal_weights

_THETA = np.linspace(-4, 4, 41)
_WEIGHTS = normal_weights(_THETA)[:, None]
_MOST_STEPS, _LONGEST_STEP, _SETTLED = 200, 0.5, 1e-8


class Link(NamedTuple):
    """A change of scale, θ* = stretch · θ + shift. Both may be arrays that broadcast against the items.

    >>> Link(2, 1).item(make_item("2pl", a=3, b=0.5))
    Item(a=1.5, b=2)
    """

    stretch: Parameter
    shift: Parameter

    def theta(self, theta: Parameter) -> Array:
        return np.multiply(self.stretch, theta) + self.shift

    def item(self, item: Item) -> Item:
        """The item that has at θ* the chances that this one has at θ."""
        steps = np.asarray(self.stretch)[..., None] * item.steps
        return item.replace(a=item.a / self.stretch, b=self.theta(item.b), steps=steps)

    @property
    def inverse(self) -> "Link":
        return Link(1 / self.stretch, -self.shift / self.stretch)


def expected_sum(items: Sequence[Item], theta: Array) -> Array:
    return sum((item.expected(theta) for item in items), np.zeros(1))


def distance(old: Sequence[Item], new: Sequence[Item]) -> Array:
    """The root mean square gap between two expected sums, for θ ~ N(0, 1). Its shape is (..., 1)."""
    return np.sqrt((expected_sum(old, _THETA) - expected_sum(new, _THETA)) ** 2 @ _WEIGHTS)


def stocking_lord(old: Sequence[Item], new: Sequence[Item]) -> Link:
    """The link from the scale of the anchors `new` to that of the same ones `old`, at the least `distance`.

    Items may be batches of shape (..., 1), and the link has that shape (Stocking & Lord, 1983).

    >>> old = [make_item("2pl", b=-1), make_item("2pl", a=2, b=1)]
    >>> np.round(stocking_lord(old, [Link(0.5, -1).item(item) for item in old]), 4).ravel()
    array([2., 2.])
    """
    if not old or len(old) != len(new):
        raise InputError("Linking needs the same one or more anchor items on both forms.")
    target = expected_sum(old, _THETA)
    # Gauss-Newton steps on the inverse link, in which the new form's θ is linear. Its stretch is in logs.
    back = np.zeros((2, *np.broadcast_shapes((1,), *(item.shape for item in (*old, *new)))))
    for _ in range(_MOST_STEPS):
        stretched = np.exp(back[0]) * _THETA
        curves = [item.at(stretched + back[1]) for item in new]
        miss = target - sum(each.expected for each in curves)
        slope = sum(each.derivatives @ np.arange(len(each.log_p)) for each in curves)
        rates = np.stack([slope * stretched, slope], axis=-1)
        weighted = (rates * _WEIGHTS).swapaxes(-1, -2)
        step = np.moveaxis(
            np.linalg.solve(weighted @ rates + 1e-12 * np.eye(2), weighted @ miss[..., None]), -2, 0
        )
        size = np.abs(step).max(axis=0)
        back += step / np.maximum(1, size / _LONGEST_STEP)
        if size.max() < _SETTLED and np.abs(slope).max(axis=-1).min() > _SETTLED:
            return Link(np.exp(back[0]), back[1]).inverse
    raise InputError("These anchors settle on no link: their expected sum must change with θ on both forms.")
