"""The one ordered item type: a boundary curve, and a rule that combines boundaries."""

from collections.abc import Callable, Sequence
from typing import Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Parameter, common_shape, finite_array, first_axis_last, last_axis_first, parameter
from ..errors import InputError
from .dichotomizations import Adjacent, Dichotomization, dichotomization_named
from .forms import boundaries_from, mean_and_steps
from .ogives import OGIVES
from .parametric import ParametricItem


def crossed_boundaries(a: ArrayLike, steps: ArrayLike) -> Array:
    """For each middle category 1..m − 1, whether the boundaries around it are out of order."""
    steps = np.asarray(steps)
    return np.asarray(a)[..., None] * (steps[..., 1:] - steps[..., :-1]) < 0


def _pooled(values: Array) -> Array:
    """Isotonic regression on the last axis: each run that is out of order becomes its mean."""
    pooled = np.full(values.shape, -np.inf)
    for start in range(values.shape[-1]):
        means = values[..., start:].cumsum(axis=-1) / np.arange(1, values.shape[-1] - start + 1)
        least = np.minimum.accumulate(means[..., ::-1], axis=-1)[..., ::-1]
        pooled[..., start:] = np.maximum(pooled[..., start:], least)
    return pooled


def _crossing_reason(category: int, rule: str) -> str:
    return (
        f"Boundary {category + 1} would lie above boundary {category}, so the category between them would"
        f" have a negative probability. {rule.capitalize()} boundaries must stay in order."
    )


class BesideSlope(TypedDict, total=False):
    """The arguments of `Item` that the slope-intercept form leaves open."""

    c: ArrayLike
    d: ArrayLike
    D: ArrayLike
    dichotomization: str
    ogive: str
    labels: Sequence[object]
    lowest_score: int | None


class Item(ParametricItem):
    """An ordered item with the boundary curves q_k = c + (d − c) G(D a (θ − b − F_k)).

    `steps` holds F_1..F_m on its last axis; one step makes a dichotomous item. `dichotomization`
    says which question q_k answers: "adjacent" (Masters, 1982), "cumulative" (Samejima, 1969) or
    "sequential" (Tutz, 1990). `ogive` is G, "logistic" or "normal". `labels` names the m + 1 categories,
    and `lowest_score` is the first one's score. Arrays for a, b, c, d or D make a batch.

    >>> Item(a=1.5, c=0.1, d=0.95, steps=[-1.37, 0.14, 1.23]).categories(-0.9).round(3)
    array([0.264, 0.533, 0.176, 0.027])
    """

    SINGLES = ("a", "b", "c", "d", "D")
    LISTS = ("steps",)
    SETTINGS = ("dichotomization", "ogive", "labels", "lowest_score")

    a: Parameter
    b: Parameter
    c: Parameter
    d: Parameter
    D: Parameter
    steps: Array
    ogive: str

    def __init__(
        self,
        a: ArrayLike = 1.0,
        b: ArrayLike = 0.0,
        c: ArrayLike = 0.0,
        d: ArrayLike = 1.0,
        steps: ArrayLike = (0.0,),
        dichotomization: str = "adjacent",
        *,
        D: ArrayLike = 1.0,
        ogive: str = "logistic",
        labels: Sequence[object] = (),
        lowest_score: int | None = None,
    ) -> None:
        singles = {name: parameter(name, x) for name, x in zip(self.SINGLES, (a, b, c, d, D), strict=True)}
        steps = finite_array("steps", steps)
        if not steps.ndim or not steps.shape[-1]:
            raise InputError("steps must be a list with one number for each boundary between categories.")
        shape = common_shape(steps=steps.shape[:-1], **{name: np.shape(x) for name, x in singles.items()})
        vars(self).update(singles, steps=steps, dichotomization=dichotomization, ogive=ogive, shape=shape)
        self._set_scoring(labels, lowest_score)
        self._check()

    def _check(self) -> None:
        dichotomization_named(self.dichotomization)
        if self.ogive not in OGIVES:
            raise InputError(f"There is no ogive {self.ogive!r}. Choose from {', '.join(OGIVES)}.")
        if np.count_nonzero((self.c < 0) | (self.d > 1)):
            raise InputError("The asymptotes c and d are probabilities, so they must lie between 0 and 1.")
        if np.count_nonzero(self.c >= self.d):
            raise InputError("The lower asymptote c must be below the upper asymptote d.")
        if np.count_nonzero(self.D <= 0):
            raise InputError("The scaling constant D must be positive. It is usually 1 or 1.702.")
        if self.rule.needs_order and (crossed := crossed_boundaries(self.a, self.steps)).any():
            raise InputError(_crossing_reason(int(np.nonzero(crossed)[-1][0]) + 1, self.rule.name))

    @classmethod
    def from_slope_intercept(
        cls, slope: ArrayLike, intercepts: ArrayLike, **others: Unpack[BesideSlope]
    ) -> Self:
        """The item whose boundary k is G(slope · θ + intercepts[k]), with centred steps.

        `intercepts` has m numbers on its last axis. `others` are further arguments of `Item`.

        >>> Item.from_slope_intercept(2, [1, -3], dichotomization="cumulative")
        Item(a=2, b=0.5, steps=[-1, 1], dichotomization='cumulative')
        """
        slope, intercepts = (
            finite_array("slope", slope),
            np.atleast_1d(finite_array("intercepts", intercepts)),
        )
        if np.any((slope[..., None] == 0) & (intercepts != 0)):
            raise InputError("With a slope of exactly 0 the curve is flat and has no location b.")
        locations = np.stack(boundaries_from(slope, list(np.moveaxis(intercepts, -1, 0))), axis=-1)
        return cls(a=slope / finite_array("D", others.get("D", 1)), steps=locations, **others).centred()

    @property
    def rule(self) -> type[Dichotomization]:
        """The class that `dichotomization` names."""
        return dichotomization_named(self.dichotomization)

    @property
    def n_categories(self) -> int:
        return self.steps.shape[-1] + 1

    @property
    def locations(self) -> Array:
        """b + F_k, the middle of each boundary curve."""
        return np.asarray(self.b)[..., None] + self.steps

    @property
    def slope(self) -> Array:
        """D a, the slope of the slope-intercept form."""
        return np.multiply(self.D, self.a)

    @property
    def intercepts(self) -> Array:
        """−D a (b + F_k), the intercepts of the slope-intercept form."""
        return 0.0 - self.slope[..., None] * self.locations

    @property
    def middle(self) -> Parameter:
        """(c + d) / 2, the height of each boundary curve at its location."""
        return (self.c + self.d) / 2

    @property
    def steepness(self) -> Parameter:
        """The slope of each boundary curve at its location."""
        return (self.d - self.c) * self.slope * np.exp(OGIVES[self.ogive].logs(np.zeros(())).slope)

    def centred(self) -> Self:
        """The same curves, with the mean of the steps moved into b.

        >>> Item(steps=[0, 2]).centred()
        Item(a=1, b=1, steps=[-1, 1], dichotomization='adjacent')
        """
        mean, steps = mean_and_steps(list(np.moveaxis(self.steps, -1, 0)))
        return self.replace(b=self.b + mean, steps=np.stack(steps, axis=-1))

    def _z(self, theta: Array) -> Array:
        z = self.slope * (theta - last_axis_first(self.locations, theta.ndim))
        # Asymptotes that are all 0 and 1 change no value, but they still count in the shape.
        shape = (len(z), *common_shape(theta=theta.shape, parameters=self.shape))
        return z if z.shape == shape else np.broadcast_to(z, shape)

    def _evaluate(self, theta: Array) -> tuple[Array, Callable[[], Array]]:
        rule = self.rule(OGIVES[self.ogive].logs(self._z(theta)), self.c, self.d)
        return rule.log_categories, lambda: rule.differentiate(self.slope)

    def boundaries(self, theta: ArrayLike, kind: str | None = None) -> Array:
        if kind not in (None, self.dichotomization):
            return super().boundaries(theta, kind)
        ogive = OGIVES[self.ogive].curve(self._z(self._points(theta)))
        return first_axis_last(self.c + (self.d - self.c) * ogive)

    def _landmarks(self) -> tuple[Array, Array]:
        return self.locations, self.slope

    def bends(self) -> tuple[Array, Array]:
        places, slope = self.locations, np.abs(self.slope * OGIVES[self.ogive].in_logits)[..., None]
        if not self.rule.adds_logits:
            return places, slope
        # Steps that add their log odds are steeper together, and disordered ones act as one at their mean.
        together = np.sqrt(self.n_categories - 1)
        if not crossed_boundaries(self.a, self.steps).any():
            return places, slope * together
        sign = np.where(self.slope < 0, -1, 1)[..., None]
        pooled = sign * _pooled(sign * places)
        sizes = (pooled[..., None] == pooled[..., None, :]).sum(axis=-1)
        both = np.concatenate(np.broadcast_arrays(places, pooled), axis=-1)
        return both, slope * np.maximum(together, np.concatenate([np.ones_like(sizes), sizes], axis=-1))

    def thresholds(self, kind: str | None = None) -> Array:
        if kind not in (None, self.dichotomization):
            return super().thresholds(kind)
        with np.errstate(all="ignore"):
            shift = OGIVES[self.ogive].inverse(np.divide(0.5 - self.c, self.d - self.c)) / self.slope
        return self.locations + np.where(np.isfinite(shift), shift, np.nan)[..., None]

    def __repr__(self) -> str:
        defaults = {
            "c": 0,
            "d": 1,
            "D": 1,
            "steps": [0],
            "ogive": "logistic",
            "labels": (),
            "lowest_score": 0,
        }
        return self._show(defaults | ({"dichotomization": Adjacent.name} if self.n_categories == 2 else {}))
