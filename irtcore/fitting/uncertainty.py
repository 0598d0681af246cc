"""Standard errors of item parameters, from the observed information by Louis's (1982) identity."""

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..progress import Progress
from ..quadrature import normal_weights
from ..scoring.responses import NO_ANSWER
from .em import Estimator

MOST_COEFFICIENTS = 3000
_NEGLIGIBLE_WEIGHT = 1e-7


def _complete_data_information(estimator: Estimator, coefficients: Array) -> Array:
    """What the information would be if θ were seen: by central differences of the exact gradient."""
    counts, information = estimator.expectation(coefficients).counts, np.zeros((len(coefficients),) * 2)
    for group in estimator.groups:
        counted, own = estimator.counted(group, counts), coefficients[group.places]
        for j, nudge in enumerate(1e-5 * np.eye(own.shape[1])):
            below, above = (
                counted.gradient_and_information(counted.rule(own + shift))[0] for shift in (-nudge, nudge)
            )
            information[group.places, group.places[:, j : j + 1]] = (below - above) / 2e-5
    return information


def _missing_information(estimator: Estimator, coefficients: Array, progress: Progress) -> Array:
    """The posterior variance of each person's score, summed."""
    data, nodes, size = estimator.data, estimator.nodes, len(coefficients)
    # scores[q, k, j] is the derivative, in coefficient j, of log P_k of the item that owns j. The last k
    # is no answer.
    scores = np.zeros((len(nodes), max(len(group.rows) for group in estimator.groups) + 1, size))
    for group in estimator.groups:
        counted = estimator.counted(group, np.zeros((size, len(nodes))))
        own = counted.log_derivatives(counted.rule(coefficients[group.places]))
        scores[:, : len(group.rows), group.places] = own.transpose(3, 0, 2, 1)
    variance = np.zeros((size, size))
    for persons, _, weights, _ in data.posteriors(estimator.log_p(coefficients), normal_weights(nodes)):
        answers = data.categories[persons].take(data.item_of_row, axis=1).astype(np.intp)
        cells = np.where(answers == NO_ANSWER, scores.shape[1] - 1, answers) * size + np.arange(size)
        means = np.zeros(cells.shape)
        for q in range(len(nodes)):
            who = np.flatnonzero(weights[:, q] > _NEGLIGIBLE_WEIGHT)
            root = np.sqrt(weights[who, q : q + 1])
            scaled = scores[q].take(cells[who]) * root
            variance += scaled.T @ scaled
            means[who] += scaled * root
        variance -= means.T @ means
        progress(min(1, persons.stop / len(data.categories)), "Working out standard errors")
    return variance


def covariance(estimator: Estimator, coefficients: Array, progress: Progress) -> Array:
    """Of all the coefficients; NaN where the information does not determine them."""
    if len(coefficients) > MOST_COEFFICIENTS:
        raise InputError(
            f"Standard errors are computed for tests of up to {MOST_COEFFICIENTS:,} categories in all."
        )
    information = _complete_data_information(estimator, coefficients) - _missing_information(
        estimator, coefficients, progress
    )
    design = np.eye(len(coefficients)) if estimator.design is None else estimator.design.astype(float)
    information = design.T @ information @ design
    if np.linalg.eigvalsh(information)[0] <= 0:
        return np.full((len(coefficients),) * 2, np.nan)
    return design @ np.linalg.solve(information, design.T)
