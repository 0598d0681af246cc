"""Item parameter drift: how far each anchor has moved from its bank's values, beside the other anchors."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..arrays import Array
from ..errors import InputError
from ..fitting.anchor_blocks import Anchored
from ..fitting.anchoring import anchored_blocks
from ..fitting.em import Estimator
from ..fitting.fit import Fit
from ..fitting.long_test_uncertainty import information_alone, posterior_variances
from ..items.item import Item
from ..progress import quietly
from .item_scores import check_is_fit
from .tables import frame_of

if TYPE_CHECKING:
    import pandas as pd

FEWEST_ANCHORS = 4
"""With fewer, no majority can tell which of them has moved."""
_MEDIAN_CHI2, _OUTLYING_CHI2 = {1: 0.4549, 2: 1.3863}, {1: 5.024, 2: 7.378}
"""The 50% and the 97.5% points, by degrees of freedom."""
_LEAST_SCATTER = 2.0
"""A bank's values are taken to be no more exact than these responses would make them."""
_STEPS, _ROUNDS = 200, 20


class Drift(NamedTuple):
    """A value for each anchor, in the order of `Fit.anchors`."""

    expected: Array
    found: Array
    shift: Array
    rmsd: Array
    chi2: Array
    p: Array


def _squares(gaps: Array, information: Array) -> Array:
    return np.einsum("ip,ipq,iq->i", gaps, information, gaps)


def _mean(links: Array, information: Array, weights: Array) -> Array:
    weighted = information * weights[:, None, None]
    return np.linalg.solve(weighted.sum(axis=0), np.einsum("ipq,iq->p", weighted, links))


def _beside_the_others(links: Array, information: Array, agrees: Array) -> tuple[Array, Array]:
    """For each anchor, the link of the others that agree, and the Wald statistic of its own against that."""
    weighted = information * agrees[:, None, None]
    pulls, covariances = weighted @ links[..., None], np.linalg.inv(weighted.sum(axis=0) - weighted)
    others = (covariances @ (pulls.sum(axis=0) - pulls))[..., 0]
    return others, _squares(links - others, np.linalg.inv(np.linalg.inv(information) + covariances))


def _consensus(links: Array, information: Array) -> tuple[Array, Array]:
    """The result of `_beside_the_others` for the majority, with the statistic divided by its scatter."""
    df, weights = links.shape[1], np.ones(len(links))
    for _ in range(_ROUNDS):  # The spatial median, which a minority cannot drag far.
        squares = _squares(links - _mean(links, information, weights), information)
        weights = 1 / np.sqrt(squares + 0.1)
    agrees = np.ones(len(links), bool)
    for _ in range(_ROUNDS):
        scatter = max(_LEAST_SCATTER, np.median(squares[agrees]) / _MEDIAN_CHI2[df])
        agrees = squares <= max(scatter * _OUTLYING_CHI2[df], np.sort(squares)[len(links) // 2])
        others, squares = _beside_the_others(links, information, agrees)
    return others, squares / scatter


def _compared(block: Anchored, own: Array, others: Array, nodes: Array, counts: Array) -> list[Array]:
    """The mean scores on the `others`' link and on the items' `own`, and the distance between the curves."""
    persons = counts.sum(axis=0) / counts.sum(axis=(0, 2))[:, None]
    expected, found = (np.exp(block.curves(link, nodes).log_p) for link in (others, own))
    scores = np.arange(block.size)
    gaps = np.tensordot(scores, found - expected, 1) / (block.size - 1)
    if not isinstance(block.items(own), Item):
        gaps = np.abs(found - expected).sum(axis=0) / 2
    means = [(np.tensordot(scores, p, 1) * persons).sum(axis=1) / (block.size - 1) for p in (expected, found)]
    return [*means, np.sqrt((gaps**2 * persons).sum(axis=1))]


def drift_of(fit: Fit) -> Drift:
    """The columns of `drift`, as arrays."""
    if not (common := fit.common):
        raise InputError("drift takes a fit with anchors, such as calibrate(responses, model, anchors=bank).")
    if len(common.bank) < FEWEST_ANCHORS:
        return Drift(*np.full((len(Drift._fields), len(common.bank)), np.nan))
    answers = fit.estimator.answers
    loose = Estimator(
        answers, anchored_blocks(answers, fit.model, fit.common_c, common, loose=True), fit.skewed
    )
    coefficients, nodes, *_ = loose.run(loose.cold_start(), _STEPS, quietly)
    point = loose.at(coefficients, nodes)
    parts = loose.all_counted(point, loose.expectation(point))
    variances = posterior_variances(loose, point, parts)
    anchors = [(part.block, part) for part in parts if isinstance(part.block, Anchored)]
    links, own = np.vstack([part.coefficients for _, part in anchors]), anchors[0][0].ties.own
    information = np.vstack(
        [
            information_alone(part, part.curves.derivatives(), nodes, variances, expected=True)
            for _, part in anchors
        ]
    )
    agreed, chi2 = _consensus(links @ own, own.T @ information @ own)
    others = links + (agreed - links @ own) @ own.T
    ends = np.cumsum([len(block.positions) for block, _ in anchors])[:-1]
    compared = [
        _compared(block, part.coefficients, link, nodes, part.counts)
        for (block, part), link in zip(anchors, np.split(others, ends), strict=True)
    ]
    expected, found, rmsd = np.hstack(compared)
    shift = (others - links)[:, 1] / anchors[0][0].ruler.slope
    order = np.argsort(np.concatenate([block.positions for block, _ in anchors]))
    return Drift(*np.array([expected, found, shift, rmsd, chi2, chdtrc(own.shape[1], chi2)])[:, order])


def drift(fit: Fit) -> "pd.DataFrame":
    """A row for each anchor of a `fit`: `expected`, `found`, `shift`, `rmsd`, `chi2` and `p`.

    Each anchor is refitted with a link to the bank's θ of its own: a shift, and a stretch unless the bank has
    one slope. That is compared with the link on which most of the others agree. `expected` and `found` are
    its mean score on the two, as a share of its range, and `rmsd` is the root mean square gap between those
    curves among the persons who took it. `shift` is how much harder it has become for a person at the mean.

    `chi2` is Wald's statistic. A bank's values are estimates too, so it is divided by how much more than
    chance the agreeing anchors scatter, and by at least 2. All is NaN with fewer than four anchors.

    Raju, N. S., van der Linden, W. J., & Fleer, P. F. (1995). IRT-based internal measures of differential
    functioning of items and tests. Applied Psychological Measurement, 19, 353–368.

    >>> bank = Bank({f"q{b}": make_item("rasch", b=b / 2) for b in range(-3, 4)})
    >>> later = simulate_responses(bank.edited({"q0": make_item("rasch", b=1)}), 5000, seed=1)
    >>> stats.drift(calibrate(later, "rasch", anchors=bank))["shift"].round().abs().tolist()
    [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]
    """
    check_is_fit(fit, "drift")
    return frame_of(drift_of(fit)._asdict(), fit.anchors)
