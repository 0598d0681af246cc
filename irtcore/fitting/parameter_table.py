"""A fit's item parameters as a table, with standard errors by the delta method."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..arrays import Array
from ..progress import Progress
from ..scoring.likelihood import Expectation
from .anchor_blocks import Anchored
from .blocks import Point
from .em import Estimator
from .item_blocks import ItemBlock
from .long_test_uncertainty import long_test_covariances
from .uncertainty import cross_product_covariances, exact_covariances

_NUDGE = 1e-6
_MOST_EXACT_WORK = 6e9
"""About three seconds."""
_MOST_CROSSED = 500
"""Coefficients. With so few, the exact way is too slow only if the persons are many."""


def covariances(estimator: Estimator, point: Point, expected: Expectation, progress: Progress) -> list[Array]:
    """The estimates' covariances, by the most exact way that takes only a few seconds."""
    persons, size = len(estimator.design.members), len(point.coefficients)
    way = cross_product_covariances if size <= _MOST_CROSSED else long_test_covariances
    if (persons + size) * (size + 100) ** 2 <= _MOST_EXACT_WORK:
        way = exact_covariances
    return way(estimator, point, estimator.all_counted(point, expected), progress)


def _parameters(estimator: Estimator, coefficients: Array, block: ItemBlock, own: Array) -> dict[str, Array]:
    return block.parameters(estimator.reported(block, own, coefficients))


def _errors(
    parameters: Callable[[Array], dict[str, Array]], coefficients: Array, covariance: Array
) -> dict[str, Array]:
    def values(at: Array) -> Array:
        return np.array(list(parameters(at).values()))

    nudges = _NUDGE * np.eye(coefficients.shape[1])
    jacobian = np.array([values(coefficients + nudge) - values(coefficients - nudge) for nudge in nudges]).T
    variances = (jacobian @ covariance * jacobian).sum(axis=2).T / (2 * _NUDGE) ** 2
    errors = np.sqrt(np.where(variances >= 0, variances, np.nan))
    return {f"se_{name}": own for name, own in zip(parameters(coefficients), errors, strict=True)}


def parameter_table(
    estimator: Estimator, coefficients: Array, covariances: list[Array] | None
) -> dict[str, Array]:
    """The columns of the estimates, each with a cell for each item."""
    blocks, table = list(estimator.of_items(coefficients)), dict[str, Array]()
    count = sum(len(block.positions) for block, _ in blocks)
    # The widest block first, so that its columns set the order.
    for i, (block, own) in sorted(enumerate(blocks), key=lambda each: (-each[1][0].size, -each[0])):
        parameters = partial(_parameters, estimator, coefficients, block)
        errors = _errors(parameters, own, covariances[i]) if covariances else {}
        if isinstance(block, Anchored):
            errors = {name: np.nan * values for name, values in errors.items()}
        for name, values in (parameters(own) | errors).items():
            table.setdefault(name, np.full(count, np.nan))[block.positions] = values
    return {name: table[name] for name in sorted(table, key=lambda name: name.startswith("se_"))}
