"""Bock's nominal model, for options that have no order."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, common_shape, finite_array, last_axis_first
from ..errors import InputError
from .dichotomizations import log_softmax, softmax_derivatives
from .parametric import ParametricItem


class NominalItem(ParametricItem):
    """P_k ∝ exp(slopes[k] · θ + intercepts[k]) (Bock, 1972).

    `slopes` and `intercepts` have one number for each option on their last axis. `labels` and `lowest_score`
    are as for `Item`. Scores and boundaries take the options in the order in which they are listed.

    >>> item = NominalItem([0, 1, 2], np.log([1, 2, 1]))
    >>> item.categories(0)
    array([0.25, 0.5 , 0.25])
    """

    SINGLES = ()
    LISTS = ("slopes", "intercepts")
    SETTINGS = ("labels", "lowest_score")
    dichotomization = "adjacent"

    slopes: Array
    intercepts: Array

    def __init__(
        self,
        slopes: ArrayLike,
        intercepts: ArrayLike,
        *,
        labels: Sequence[object] = (),
        lowest_score: int | None = None,
    ) -> None:
        slopes, intercepts = finite_array("slopes", slopes), finite_array("intercepts", intercepts)
        if not slopes.ndim or slopes.shape[-1] < 2 or slopes.shape[-1:] != intercepts.shape[-1:]:
            raise InputError(
                "A nominal item needs one slope and one intercept for each of 2 or more options."
            )
        shape = common_shape(slopes=slopes.shape[:-1], intercepts=intercepts.shape[:-1])
        vars(self).update(slopes=slopes, intercepts=intercepts, shape=shape)
        self._set_scoring(labels, lowest_score)

    @property
    def n_categories(self) -> int:
        return self.slopes.shape[-1]

    def tendencies(self, theta: ArrayLike) -> Array:
        """The lines slope · θ + intercept, of shape (*theta.shape, options). The highest is the likeliest.

        >>> item.tendencies(1).round(2)
        array([0.  , 1.69, 2.  ])
        """
        return self.slopes * finite_array("theta", theta)[..., None] + self.intercepts

    def _evaluate(self, theta: Array) -> tuple[Array, Callable[[], Array]]:
        log_p = log_softmax(last_axis_first(self.tendencies(theta), theta.ndim))
        return log_p, lambda: softmax_derivatives(log_p, last_axis_first(self.slopes, theta.ndim))

    def _crossings(self, first: Array, second: Array) -> tuple[Array, Array]:
        """Where pairs of options are equally likely, and the slope of their log odds."""
        rises, gaps = (values[..., second] - values[..., first] for values in (self.slopes, self.intercepts))
        return -gaps / np.where(np.abs(rises) < 1e-100, np.inf, rises), np.abs(rises)

    def _landmarks(self) -> tuple[Array, Array]:
        options = np.arange(self.n_categories)
        places, slopes = self._crossings(options[:-1], options[1:])
        return places, slopes.max(axis=-1)

    def bends(self) -> tuple[Array, Array]:
        return self._crossings(*np.triu_indices(self.n_categories, 1))

    def __repr__(self) -> str:
        return self._show({"labels": (), "lowest_score": 0})
