"""One group's own curve for each item, and its observed scores, on the θ that the anchor gives."""

from copy import copy
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..fitting.blocks import Counted, Ties, climb
from ..fitting.fit import Fit
from ..fitting.item_blocks import ItemBlock
from ..fitting.observed import band_cover
from .dif_score_test import Cohort

FEWEST_IN_A_BAND = 10
_BAND_EDGES = np.linspace(-2.8, 2.8, 9)
_STEPS = 12
_LENT_PERSONS = 3
"""They answer by the common curve, so that a category that nobody in the group chose has an estimate."""


class OwnCurves(NamedTuple):
    lines: list[Array]
    """For each item, its slope and then its intercepts, on the fit's nodes."""
    theta: Array
    """The mean node of the persons in each band."""
    observed: Array
    """Each item's mean category (rows) in each band; NaN where it has few persons."""


def _loosened(block: ItemBlock) -> ItemBlock:
    """The block with free slopes and intercepts. A group is too small to tell asymptotes, so they stay."""
    free, each = copy(block), np.eye(len(block.ties.own))
    free.ties, free.precision = Ties(each[:, : block.size], each[:, :0]), None
    return free


def _counts(fit: Fit, cohort: Cohort, log_ratios: Array) -> Array:
    """The E-step for each item alone, when it multiplies the anchor's posterior by its row of the ratios."""
    data, ratios = fit.grid.data, np.exp(log_ratios.clip(-200, 200))
    categories = fit.grid.category_of_row.astype(np.int8)
    counts = np.zeros_like(ratios)
    for answers, weights in cohort.posteriors(fit.grid):
        is_chosen = answers.take(data.item_of_row, axis=1) == categories
        counts += (is_chosen / (weights @ ratios.T)).T @ weights
    return counts * ratios


def own_curves(fit: Fit, cohort: Cohort, freed: Array, population: Array) -> OwnCurves:
    """The group's curves under a `fit` to the anchor, which lacks its answers to the `freed` items."""
    grid, nodes, data = fit.grid, fit.estimate.nodes, fit.grid.data
    held = grid.log_p * ~freed[data.item_of_row, None]
    lent, log_p = _LENT_PERSONS * population * np.exp(grid.log_p), grid.log_p.copy()
    blocks = [(_loosened(block), own) for block, own in fit.estimator.of_items(fit.estimate.coefficients)]
    for _ in range(_STEPS):
        counts = _counts(fit, cohort, log_p - held)
        parts = [Counted(x, own, x.curves(own, nodes), (counts + lent)[x.rows]) for x, own in blocks]
        for k, part in enumerate(climb(parts, nodes)):
            block = blocks[k][0]
            blocks[k], log_p[block.rows] = (block, part.coefficients), part.curves.log_p
    lines = {i: row[: x.size] for x, own in blocks for i, row in zip(x.positions.tolist(), own, strict=True)}

    covered = band_cover(_BAND_EDGES, nodes)
    in_bands, categories = counts @ covered.T, grid.category_of_row
    persons, sums = (np.add.reduceat(x, data.starts[:-1]) for x in (in_bands, in_bands * categories[:, None]))
    weights = covered * (counts.sum(axis=0) + 1e-300)
    return OwnCurves(
        [lines[i] for i in range(len(lines))],
        weights @ nodes / weights.sum(axis=1),
        sums / np.where(persons >= FEWEST_IN_A_BAND, persons, np.nan),
    )
