"""Lengthen the EM's steps in the directions in which booklets sway against each other.

If one booklet's items and population shift or stretch together, only the items that it shares with others
resist. The EM holds the persons' posteriors still, so it creeps along such a direction for dozens of steps.
Here each population's posteriors may shift and stretch as well, and Newton's method finds how far they and
the coefficients go together. What that adds is linear in the EM's step, so the EM ends where it would have.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .answers import Answers
from .blocks import Block, Curves, Point
from .item_blocks import ItemBlock
from .populations import Populations

_MOST_GAIN, _LONGEST = 300, 0.5
_FIRST_TRUST, _TRUST_AFTER_A_FALL = 0.85, 0.7
"""Fisher's information is only near the observed, so part of Newton's step is safer than all of it."""
_NEARBY = 0.2
"""How far the coefficients may move before the information is worked out again."""
_HELD = 1e3
"""How much more a move of a whole scale is resisted. The EM's own rescaling settles that."""


class _Information(NamedTuple):
    """Fisher's information in a block, about its coefficients and about moves of the posteriors."""

    block: Block
    own: Array
    """The items' information with that of the prior, of shape (rows, p, p)."""
    crossed: Array
    """The information that items and populations share, of shape (rows, p, populations, 2)."""
    moves: Array
    """The shape is (populations, 2, 2)."""


def can_sway(answers: Answers) -> bool:
    """Whether the populations differ in many of the items that they took."""
    if not answers.design.members.any() or answers.data.fullest.all():
        return False
    return bool((np.ptp(answers.rates, axis=0) > 0.5).mean() > 1 / 3)


def _of_items(
    block: ItemBlock, coefficients: Array, curves: Curves, nodes: Array, persons: Array
) -> _Information:
    """The information of a block of items.

    `persons` has the number at each node (columns) in each population.
    """
    derivatives, p = curves.derivatives(), np.exp(curves.log_p)
    rates, ways = block.answers.rates[:, block.positions].T, block.scale_directions(coefficients)
    known = curves._replace(derivatives=lambda: derivatives)
    _, own = block.slope_and_information(coefficients, known, p * (rates @ persons))
    with_theta = np.einsum("kpin,kin->ipn", derivatives, p * np.einsum("kpin,ip->kin", derivatives, ways[0]))
    crossed = np.tensordot(with_theta, [persons.T, (persons * nodes).T], (2, 1)).mT * rates[:, None, :, None]
    return _Information(block, own, crossed, np.tensordot(crossed, ways, ([0, 1], [1, 2])))


def _of_populations(block: Populations, coefficients: Array, nodes: Array, persons: Array) -> _Information:
    derivatives = block.curves(coefficients, nodes).derivatives()[..., 0].T
    own = derivatives * persons[:, None] @ derivatives.mT
    # To the density, posteriors that move one way are a population that moves the other.
    ways = np.zeros((*coefficients.shape, 2))
    ways[:, 0, 0], ways[:, 0, 1], ways[:, 1, 1] = -1, -coefficients[:, 0], -1
    crossed = (own @ ways)[:, :, None] * np.eye(len(own))[:, None, :, None]
    return _Information(block, own + block.precision, crossed, ways.mT @ own @ ways)


def _pulls_and_moves(
    items: Sequence[ItemBlock], populations: Populations, places: Sequence[Array], point: Point
) -> tuple[Array, Array]:
    """How hard a step in the coefficients pulls at the posteriors, and how far each pull moves them in turn.

    Both have a row for each coefficient, and a column for the shift and the stretch of each population.
    """
    nodes, (*of_items, of_populations) = point.nodes, (point.coefficients[own] for own in places)
    persons = populations.sizes[:, None] * point.priors
    parts = [_of_items(*each, nodes, persons) for each in zip(items, of_items, point.curves, strict=True)]
    parts.append(_of_populations(populations, of_populations, nodes, persons))
    size, pulls, follows = 2 * len(persons), [], []
    for block, information, crossed, _ in parts:
        own, crossed = block.ties.own, crossed.reshape(*crossed.shape[:2], size)
        pulls.append(crossed.reshape(-1, size))
        follows.append((own @ np.linalg.inv(own.T @ information @ own) @ own.T @ crossed).reshape(-1, size))
    pull, follow, moves = np.vstack(pulls), np.vstack(follows), sum(part.moves for part in parts)
    alone = np.einsum("gvw,gh->gvhw", moves, np.eye(len(persons))).reshape(size, size)
    scales = np.kron(populations.shares.T > 0, np.eye(2))
    whole = alone @ scales
    stiffness = alone * (1 + 1 / _MOST_GAIN) - pull.T @ follow
    stiffness += _HELD * whole @ np.linalg.solve(scales.T @ whole, whole.T)
    return pull, follow @ np.linalg.inv(stiffness)


class Sway:
    """What one run of the EM knows of its booklets' sway."""

    def __init__(self, items: Sequence[ItemBlock], populations: Populations, places: Sequence[Array]) -> None:
        self._blocks, self._trust, self._height = (items, populations, places), _FIRST_TRUST, -np.inf
        self._known_at: Array | None = None

    def prepare(self, point: Point) -> None:
        """Prepare for steps from near this point."""
        if self._known_at is None or np.abs(point.coefficients - self._known_at).max() > _NEARBY:
            self._known_at = point.coefficients
            self._pulls, self._moves = _pulls_and_moves(*self._blocks, point)

    def lengthened(self, point: Point, updated: Array) -> Array:
        """The end of the EM's step from `point` to `updated`, with the sway that would follow it."""
        further = self._moves @ (self._trust * (updated - point.coefficients) @ self._pulls)
        return updated + further / max(1, np.abs(further).max() / _LONGEST)

    def heed(self, before: float, after: float, slack: float) -> None:
        """The log posterior around a step. If it fell in that step or since the last, they were too long."""
        if min(after - before, before - self._height) < -slack:
            self._trust, self._known_at = self._trust * _TRUST_AFTER_A_FALL, None
        self._height = after
