"""The limited-information statistic M2, which for ratings is C2."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Array, rows_of_each
from ..errors import InputError
from ..fitting.blocks import Point
from ..fitting.fit import Fit
from ..fitting.uncertainty import free_moves
from ..limits import MOST_MARGIN_PRODUCTS, MOST_MARGINS
from .margins import Margins

_NO_DIRECTION = 1e-11
"""A singular value below this share of the largest is one of 0."""


def _check_length(margins: Iterable[int]) -> None:
    """Refuse too many `margins`. Time grows with the cube of their number in each population."""
    if sum(count**3 for count in margins) > MOST_MARGINS**3:
        raise InputError(
            f"This test is too long for M2, whose limit is {MOST_MARGINS:,} categories and pairs of items:"
            " about 100 items, or fewer with several groups. srmsr and item_fit have no such limit."
        )


def margins_of(fit: Fit) -> list[Margins]:
    """The margins of each population, unless they are past the limits."""
    # The pairs that one person answered refuse a long test before anything is added up.
    most = int(fit.grid.data.fullest.sum(axis=1).max())
    _check_length([most * (most + 1) // 2])
    populations = [Margins(fit, g, persons) for g, persons in enumerate(rows_of_each(fit.grid.members))]
    _check_length(map(len, populations))
    if sum(len(own.patterns[1]) * len(own) ** 2 for own in populations) > MOST_MARGIN_PRODUCTS:
        raise InputError(
            "These persons left out too many different sets of items for M2 on a test of this length."
            " Fit a sample of them. srmsr and item_fit have no such limit."
        )
    return populations


def _item_derivatives(fit: Fit, point: Point) -> dict[int, tuple[Array, Array]]:
    """For each item: the places of its coefficients, and dP of shape (categories, coefficients, nodes)."""
    found: dict[int, tuple[Array, Array]] = {}
    for block, curves, places in zip(fit.estimator.items, point.curves, fit.estimator.places, strict=False):
        derivatives = curves.derivatives() * np.exp(curves.log_p)[:, None]
        found |= {item: (places[i], derivatives[:, :, i]) for i, item in enumerate(block.positions.tolist())}
    return found


def _jacobian(margins: Margins, items: dict[int, tuple[Array, Array]], size: int) -> Array:
    """How each margin (rows) moves with the items' coefficients, among `size` in all."""
    found, fit = np.zeros((len(margins), size)), margins.fit
    for item in np.unique(margins.owners).tolist():
        (own, pairs, partners), (places, derivatives) = margins.of_item(item), items[item]
        scores = fit.estimator.answers.ranks[slice(*fit.grid.data.starts[item : item + 2])]
        found[own[:, None], places] = derivatives[1:] @ margins.weights
        found[pairs[:, None], places] = partners * margins.weights @ np.tensordot(scores, derivatives, 1).T
    return found


def _whitened(columns: Array, covariances: Array) -> Array:
    """A short matrix W for which WᵀW = columnsᵀ covariances⁻¹ columns. It overwrites the `covariances`.

    Going through an orthonormal basis keeps the directions that the margins hardly determine, as with a 3PL.
    """
    sd, used = np.sqrt(covariances.diagonal().clip(1e-300)), columns.any(axis=0)
    covariances /= sd
    covariances /= sd[:, None]
    basis, coordinates = np.linalg.qr(columns[:, used] / sd[:, None])
    values, vectors = np.linalg.eigh(basis.T @ np.linalg.solve(covariances, basis))
    found = np.zeros((len(values), columns.shape[1]))
    found[:, used] = (vectors * np.sqrt(values.clip(0))).T @ coordinates
    return found


def m2(fit: Fit, populations: Sequence[Margins]) -> tuple[float, int]:
    """The statistic and its degrees of freedom. It is NaN if there are none.

    It is what is left of the whitened residuals once they are regressed on the parameters' directions.
    """
    estimator, point, (coefficients, nodes, *_) = fit.estimator, fit.point, fit.estimate
    items, parts = _item_derivatives(fit, point), []
    of_weights = estimator.populations.curves(estimator.of_populations(coefficients), nodes).derivatives()
    for g, margins in enumerate(populations):
        jacobian = _jacobian(margins, items, len(coefficients))
        jacobian[:, estimator.places[-1][g]] = margins.curves * margins.weights @ of_weights[:, :, g, 0]
        parts.append(_whitened(np.column_stack([jacobian, margins.residuals()]), margins.covariances()))
    whitened = np.vstack(parts)
    directions, residuals = whitened[:, :-1] @ free_moves(estimator, point), whitened[:, -1]
    directions /= np.linalg.norm(directions, axis=0).clip(1e-300)
    basis, sizes, _ = np.linalg.svd(directions, full_matrices=False)
    basis = basis[:, : min(fit.n_parameters, int((sizes > _NO_DIRECTION * sizes[0]).sum()))]
    left, df = residuals - basis @ (residuals @ basis), sum(map(len, populations)) - basis.shape[1]
    return float(left @ left) if df > 0 else np.nan, df
