"""What a bank's items come to at each θ, each alone and as a test."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, finite_array
from ..errors import InputError
from ..items.curves import standard_error
from .population import Population
from .stacked_items import StackedItems


class BankCurves(StackedItems):
    """The part of a `Bank` that evaluates its items."""

    population: Population

    def by_item(self, theta: ArrayLike, *verbs: str) -> list[Array]:
        """For each of `verbs`, that curve of each item, of shape (*theta.shape, items), in one pass.

        >>> bank.by_item(1, "expected")[0].round(2)
        array([0.88, 0.5 ])
        """
        points = finite_array("theta", theta)
        values = np.empty((len(verbs), *points.shape, len(self)))
        for positions, items in self.batches(points.size):
            curves = items.at(points[..., None])
            values[..., positions] = [getattr(curves, verb) for verb in verbs]
        return list(values)

    def item_information(self, theta: ArrayLike) -> Array:
        """Each item's information at `theta`, of shape (*theta.shape, items).

        >>> bank.item_information(1).round(2)
        array([0.1, 1. ])
        """
        return self.by_item(theta, "information")[0]

    def totals(self, theta: ArrayLike, *verbs: str) -> list[Array]:
        """For each of `verbs`, that curve summed over the items, in the shape of `theta`, in one pass.

        >>> np.round(bank.totals(1, "expected", "information"), 2)
        array([1.38, 1.1 ])
        """
        points = finite_array("theta", theta)
        totals = np.zeros((len(verbs), *points.shape))
        for _, items in self.batches(points.size):
            curves = items.at(points[..., None])
            totals += [getattr(curves, verb).sum(axis=-1) for verb in verbs]
        return list(totals)

    def cumulants(self, theta: ArrayLike) -> Array:
        """The mean, variance and third cumulant of the sum score, of shape (*theta.shape, 3).

        >>> bank.cumulants(1).round(2)
        array([ 1.38,  0.35, -0.08])
        """
        points = finite_array("theta", theta)
        each = (items.at(points[..., None]).cumulants.sum(axis=-2) for _, items in self.batches(points.size))
        return sum(each, np.zeros((*points.shape, 3)))

    def survey(self, theta: ArrayLike) -> tuple[Array, Array]:
        """Both `item_information` and `cumulants` at `theta`, in one pass.

        >>> [part.round(2) for part in bank.survey(1)]
        [array([0.1, 1. ]), array([ 1.38,  0.35, -0.08])]
        """
        points = finite_array("theta", theta)
        information, cumulants = np.empty((*points.shape, len(self))), np.zeros((*points.shape, 3))
        for positions, items in self.batches(points.size):
            curves = items.at(points[..., None])
            information[..., positions] = curves.information
            cumulants += curves.cumulants.sum(axis=-2)
        return information, cumulants

    def expected(self, theta: ArrayLike) -> Array:
        """The expected sum score (the test characteristic curve), in the shape of `theta`.

        >>> bank.expected([-1, 1]).round(2)
        array([0.52, 1.38])
        """
        return self.totals(theta, "expected")[0]

    def information(self, theta: ArrayLike) -> Array:
        """Test information, in the shape of `theta`.

        >>> bank.information([-1, 1]).round(2)
        array([0.32, 1.1 ])
        """
        return self.totals(theta, "information")[0]

    def standard_error(self, theta: ArrayLike) -> Array:
        """1 / √(test information), in the shape of `theta`.

        >>> bank.standard_error([-1, 1]).round(2)
        array([1.77, 0.95])
        """
        return standard_error(self.information(theta))

    def reliability(self, kind: Literal["marginal", "eap"] = "marginal") -> float:
        """The test's reliability in the bank's population.

        The `kind` "marginal" is the mean of I / (I + 1 / sd²). "eap", which the pages show, is the share of
        the variance of θ that EAP scores recover; the two part for a short test in a wide population.

        >>> round(bank.reliability(), 2)
        0.37
        """
        ways = {"marginal": self.population.marginal_reliability, "eap": self.population.eap_reliability}
        if kind not in ways:
            raise InputError(f"There is no reliability {kind!r}. Choose from {', '.join(ways)}.")
        z = np.linspace(-6, 6, 121)
        return float(ways[kind](z, self.information(self.population.at(z))))

    @property
    def score_range(self) -> tuple[int, int]:
        """The lowest and the highest sum score."""
        lowest = sum(items.lowest_score * len(positions) for positions, items in self.stacks)
        return lowest, lowest + sum(
            (items.n_categories - 1) * len(positions) for positions, items in self.stacks
        )
