"""The normal population of θ that a bank is meant for."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from ..arrays import Array, finite_array
from ..errors import InputError
from ..quadrature import normal_weights

_ERRORS, _ERROR_WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
_ERROR_WEIGHTS /= _ERROR_WEIGHTS.sum()
_PERSONS_APART = 4
"""The distance in points of the grid. The posterior variance changes slowly from person to person."""


@dataclass(frozen=True)
class Population:
    """Persons whose θ is normal, with this `mean` and the standard deviation `sd`.

    >>> print(Population(0.5, 2))
    mean 0.5, SD 2
    """

    mean: float = 0.0
    sd: float = 1.0

    def __post_init__(self) -> None:
        mean, sd = finite_array("mean", self.mean), finite_array("sd", self.sd)
        if mean.ndim or sd.ndim or not (abs(mean) <= 1e6 and 1e-6 <= sd <= 1e6):
            raise InputError(
                "The population has one mean, within ±1,000,000, and one sd, from 0.000001 to that."
            )
        vars(self).update(mean=float(mean), sd=float(sd))

    def __str__(self) -> str:
        return f"mean {round(self.mean, 2):zg}, SD {self.sd:.3g}".replace("mean -", "mean −")

    def at(self, z: Array) -> Array:
        """The θ that lie `z` standard deviations from the mean.

        >>> Population(1, 2).at(np.array([-1, 1]))
        array([-1.,  3.])
        """
        return self.mean + self.sd * z

    def shares_between(self, edges: Array) -> Array:
        """The share of persons between each of the `edges` and the next.

        >>> Population(1, 2).shares_between(np.array([-1, 1, 3])).round(3)
        array([0.341, 0.341])
        """
        return np.diff(ndtr((edges - self.mean) / self.sd))

    def marginal_reliability(self, z: Array, information: Array) -> Array:
        """The mean of I / (I + 1 / sd²), from the `information` (last axis) `at` an even grid of `z`.

        >>> z = np.linspace(-6, 6, 121)
        >>> float(Population(0, 2).marginal_reliability(z, np.ones(121)).round(2))
        0.8
        """
        return (information / (information + self.sd**-2)) @ normal_weights(z)

    def eap_reliability(self, z: Array, information: Array) -> Array:
        """The share of the variance of θ that EAP scores recover, from the same as `marginal_reliability`.

        On the scale τ = ∫ √I dθ, a test measures with a nearly normal error of variance 1. That gives the
        posterior variance without enumerating answers, and allows for a short test's floor and ceiling.

        >>> z = np.linspace(-6, 6, 121)
        >>> float(Population(0, 2).eap_reliability(z, np.ones(121)).round(2))
        0.8
        """
        precision, persons = information * self.sd**2, slice(None, None, _PERSONS_APART)
        root = np.sqrt(precision)
        tau = ((root.cumsum(axis=-1) - root / 2) * (z[1] - z[0])).astype(np.float32)
        measured = tau[..., persons, None] + _ERRORS.astype(np.float32)
        likelihood = np.exp(-np.minimum((measured[..., None] - tau[..., None, None, :]) ** 2 / 2, 50))
        moments = likelihood @ (normal_weights(z) * z ** np.arange(3)[:, None]).T
        variance = moments[..., 2] / moments[..., 0] - (moments[..., 1] / moments[..., 0]) ** 2
        # A posterior that is narrower than the grid is as good as normal.
        is_narrow = precision[..., persons] * (z[1] - z[0]) ** 2 > 1
        left = np.where(is_narrow, 1 / (1 + precision[..., persons]), variance @ _ERROR_WEIGHTS)
        return np.maximum(1 - left @ normal_weights(z[persons]), 0)


STANDARD = Population()
