"""Everything that follows from an item's category probabilities and their derivatives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from ..arrays import Array, common_shape, finite_array, first_axis_last, last_axis_first, log_total
from ..errors import InputError
from ..markup import html_table
from ..numerals import label_numbers
from .dichotomizations import DICHOTOMIZATIONS, HALF_POINT, dichotomization_named
from .roots import crossing_near

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Curves:
    """An item evaluated at some θ. Each curve is computed once, when first asked for."""

    log_p: Array
    """log P_k, categories first."""
    differentiate: Callable[[], Array]
    """Gives d log P_k / dθ, categories first."""
    lowest_score: int

    @cached_property
    def _p(self) -> Array:
        return np.exp(self.log_p)

    @cached_property
    def log_derivatives(self) -> Array:
        """d log P_k / dθ, categories first."""
        return self.differentiate()

    @property
    def categories(self) -> Array:
        return first_axis_last(self._p)

    @property
    def weights(self) -> Array:
        """Each category's chance over the lowest's, which under Rasch is a product of boundaries' odds."""
        with np.errstate(over="ignore"):
            return first_axis_last(np.exp(self.log_p - self.log_p[0]))

    @property
    def derivatives(self) -> Array:
        return first_axis_last(self._p * self.log_derivatives)

    @cached_property
    def category_information(self) -> Array:
        return first_axis_last(self._p * self.log_derivatives**2)

    @cached_property
    def information(self) -> Array:
        return self.category_information.sum(axis=-1)

    @property
    def log_information(self) -> Array:
        """The information's log, which stays finite far from a steep item, where a float is too coarse."""
        if self.information.min() > 1e-290:
            return np.log(self.information)
        with np.errstate(divide="ignore"):
            return log_total(self.log_p + 2 * np.log(np.abs(self.log_derivatives)), 0)

    @property
    def standard_error(self) -> Array:
        return standard_error(self.information)

    @cached_property
    def expected(self) -> Array:
        total = np.arange(len(self._p), dtype=float) @ self._p.reshape(len(self._p), -1)
        return self.lowest_score + total.reshape(self._p.shape[1:])[()]

    @property
    def cumulants(self) -> Array:
        """The score's mean, variance and third cumulant, on the last axis."""
        powers = np.arange(len(self._p), dtype=float) ** np.arange(1, 4)[:, None]
        first, second, third = np.tensordot(powers, self._p, 1)
        found = [self.lowest_score + first, second - first**2, third - first * (3 * second - 2 * first**2)]
        return first_axis_last(np.array(found))

    def logits(self, kind: str) -> Array:
        """Log odds at each boundary; NaN where both of its sides are empty."""
        with np.errstate(invalid="ignore"):
            return first_axis_last(dichotomization_named(kind).logits(self.log_p))

    def boundaries(self, kind: str) -> Array:
        return expit(self.logits(kind))

    def picked(self, rows: Array) -> "Curves":
        """The curves of some rows of a batch, which may repeat. Each is worked out before it is repeated."""
        return _Picked(
            self.log_p.take(rows, axis=1),
            lambda: self.log_derivatives[:, rows],
            self.lowest_score,
            self,
            rows,
        )


@dataclass(frozen=True)
class _Picked(Curves):
    source: Curves
    rows: Array

    @cached_property
    def _p(self) -> Array:
        return self.source._p.take(self.rows, axis=1)

    @cached_property
    def information(self) -> Array:
        return self.source.information[self.rows]


def standard_error(information: Array) -> Array:
    """1 / √information; infinite where there is none."""
    with np.errstate(divide="ignore"):
        return 1 / np.sqrt(information)


class BaseItem(ABC):
    """The verbs of every item.

    Parameters may be arrays, which makes a batch of items of shape `shape`. They broadcast
    against θ by NumPy's rules; categories or boundaries are the last axis of a result.
    """

    dichotomization: str
    """The kind of boundary that `boundaries` and `thresholds` give by default."""
    shape: tuple[int, ...]
    labels: tuple[str, ...]
    lowest_score: int

    @property
    @abstractmethod
    def n_categories(self) -> int:
        """m + 1, for an item with m boundaries."""

    @abstractmethod
    def _evaluate(self, theta: Array) -> tuple[Array, Callable[[], Array]]:
        """Return log P_k, categories first, and a function that gives its derivative in θ."""

    @abstractmethod
    def _landmarks(self) -> tuple[Array, Array]:
        """Roughly where each boundary lies (last axis), and the slope that sets the scale of θ."""

    @abstractmethod
    def bends(self) -> tuple[Array, Array]:
        """Where on θ the log probabilities bend (last axis), and about how sharply, as logistic slopes.

        >>> Item(a=2, b=1).bends()
        (array([1.]), array([2.]))
        """

    def _set_scoring(self, labels: Sequence[object], lowest_score: int | None) -> None:
        texts = tuple(map(str, labels))
        if isinstance(labels, str) or len(texts) not in (0, self.n_categories):
            raise InputError(f"This item has {self.n_categories} categories and needs a label for each.")
        if lowest_score is None:
            lowest_score = score_of_first_label(texts)
        if not isinstance(lowest_score, int | np.integer):
            raise InputError(f"lowest_score must be a whole number, not {lowest_score!r}.")
        vars(self).update(labels=texts, lowest_score=int(lowest_score))

    @property
    def codes(self) -> tuple[int, ...]:
        """The number that stands for each category in data: its label if that is one, or else its score."""
        return codes_of(self.labels, self.lowest_score, self.n_categories)

    def _repr_html_(self) -> str | None:
        if self.shape:
            return None  # A notebook then shows the plain repr.
        rows = zip(
            self.codes,
            self.labels or repeat(None),
            self.categories(0).tolist(),
            [None, *self.thresholds().tolist()],
            strict=False,
        )
        header = ["code", "label", "P at θ = 0", f"{self.dichotomization} threshold"]
        return html_table(repr(self), header, list(rows), self.n_categories)

    def _points(self, theta: ArrayLike) -> Array:
        """θ, checked, with as many dimensions as the result has before its categories."""
        points = finite_array("theta", theta)
        ndim = len(common_shape(theta=points.shape, parameters=self.shape))
        return points.reshape((1,) * (ndim - points.ndim) + points.shape)

    def at(self, theta: ArrayLike) -> Curves:
        """Evaluate once at `theta`, a number or an array, for several kinds of curve.

        >>> curves = make_item("rasch").at(0)
        >>> float(curves.expected), float(curves.information)
        (0.5, 0.25)
        """
        return Curves(*self._evaluate(self._points(theta)), self.lowest_score)

    def categories(self, theta: ArrayLike) -> Array:
        """The category curves (ICRFs) P_k at `theta`, of shape (*theta.shape, m + 1).

        >>> make_item("pcm", steps=[-1, 1]).categories([0, 1]).round(2)
        array([[0.21, 0.58, 0.21],
               [0.06, 0.47, 0.47]])
        """
        return self.at(theta).categories

    def derivatives(self, theta: ArrayLike) -> Array:
        """The exact dP_k / dθ at `theta`, of shape (*theta.shape, m + 1).

        >>> make_item("2pl", a=2).derivatives(0)
        array([-0.5,  0.5])
        """
        return self.at(theta).derivatives

    def boundaries(self, theta: ArrayLike, kind: str | None = None) -> Array:
        """The boundary curves (CBRFs) at `theta`, of shape (*theta.shape, m).

        `kind` names a dichotomization: "adjacent", "cumulative", "sequential", or by default the item's own.

        >>> make_item("pcm", steps=[-1, 1]).boundaries(0, kind="cumulative").round(2)
        array([0.79, 0.21])
        """
        return self.at(theta).boundaries(kind or self.dichotomization)

    def expected(self, theta: ArrayLike) -> Array:
        """The expected score (IRF), lowest_score + Σ k P_k, in the shape of `theta`.

        >>> make_item("pcm", steps=[-1, 1], lowest_score=1).expected([0, 1]).round(2)
        array([2. , 2.4])
        """
        return self.at(theta).expected

    def information(self, theta: ArrayLike) -> Array:
        """Fisher information, Σ P_k′² / P_k, in the shape of `theta`.

        >>> make_item("2pl", a=2).information([0, 1]).round(2)
        array([1.  , 0.42])
        """
        return self.at(theta).information

    def category_information(self, theta: ArrayLike) -> Array:
        """Each category's term P_k′² / P_k of the information, of shape (*theta.shape, m + 1).

        >>> make_item("2pl", a=2).category_information(0)
        array([0.5, 0.5])
        """
        return self.at(theta).category_information

    def standard_error(self, theta: ArrayLike) -> Array:
        """1 / √information, in the shape of `theta`; infinite where there is none.

        >>> float(make_item("rasch").standard_error(0))
        2.0
        """
        return self.at(theta).standard_error

    def thresholds(self, kind: str | None = None) -> Array:
        """Where each boundary curve reaches 0.5, of shape (*shape, m); NaN for one that never does.

        `kind` is a dichotomization, by default the item's own: "adjacent" gives the Andrich thresholds and
        "cumulative" the Thurstone thresholds. "half-point" gives the θ at which the expected score is half
        a point below each category.

        >>> make_item("pcm", steps=[-1.37, 0.14, 1.23]).thresholds("half-point").round(2)
        array([-1.76,  0.04,  1.73])
        """
        kind = kind or self.dichotomization
        if kind != HALF_POINT and kind not in DICHOTOMIZATIONS:
            raise InputError(
                f"There are no {kind!r} thresholds. Choose {', '.join(DICHOTOMIZATIONS)} or {HALF_POINT}."
            )
        halves = self.lowest_score + np.arange(1, self.n_categories) - 0.5

        def excess(theta: Array) -> Array:
            curves = self.at(theta)
            return curves.expected[..., None] - halves if kind == HALF_POINT else curves.logits(kind)

        landmarks, slope = self._landmarks()
        starts = np.broadcast_to(landmarks, (*self.shape, len(halves)))
        return crossing_near(excess, last_axis_first(starts, len(self.shape)), slope)

    def simulate(self, theta: ArrayLike, seed: int | np.random.Generator | None = None) -> Array:
        """Draw one category, 0..m, for each of `theta`. `seed` is a number or a NumPy generator.

        >>> make_item("pcm", steps=[-1, 1]).simulate([-30, 30], seed=1)
        array([0, 2])
        """
        below = self.categories(theta).cumsum(axis=-1)[..., :-1]
        return (np.random.default_rng(seed).random((*below.shape[:-1], 1)) >= below).sum(axis=-1)

    def curves(self, theta: ArrayLike | None = None) -> "pd.DataFrame":
        """A table of one item's curves, with a row for each of `theta` (by default −4 to 4).

        >>> list(make_item("rasch").curves().columns)
        ['P0', 'P1', 'boundary1', 'expected', 'information', 'se']
        """
        import pandas as pd  # Slow to import, and only tables need it.

        if self.shape:
            raise InputError("A table of curves is for one item, not for a batch.")
        points = np.linspace(-4, 4, 81) if theta is None else finite_array("theta", theta).ravel()
        at = self.at(points)
        columns = {f"P{k}": p for k, p in enumerate(at.categories.T, self.lowest_score)}
        columns |= {f"boundary{k}": q for k, q in enumerate(self.boundaries(points).T, 1)}
        columns |= {"expected": at.expected, "information": at.information, "se": at.standard_error}
        return pd.DataFrame(columns, index=pd.Index(points, name="theta"))


def score_of_first_label(labels: Sequence[str]) -> int:
    """Labels that count upwards, such as 1 to 5, are the scores. Otherwise scores start at 0."""
    try:
        codes = [int(label) for label in labels]
    except ValueError:
        return 0
    return codes[0] if codes and codes == list(range(codes[0], codes[0] + len(codes))) else 0


def codes_of(labels: Sequence[str], lowest_score: int, n_categories: int) -> tuple[int, ...]:
    """See `BaseItem.codes`. Among labels such as 1, 2 and "3 or more", the numbers tell the rest."""
    numbered = list(map(label_numbers, labels))
    # A joined category, such as "2 + 3", goes by its first code that no other category has.
    own = (sorted(numbers, key=lambda x: [x] in numbered) for numbers in numbered)
    known = {k: int(numbers[0]) for k, numbers in enumerate(own) if numbers and numbers[0].is_integer()}
    if len(set(known.values())) == n_categories:
        return tuple(known.values())
    starts = {code - k for k, code in known.items()}
    start = starts.pop() if len(starts) == 1 else lowest_score
    return tuple(range(start, start + n_categories))
