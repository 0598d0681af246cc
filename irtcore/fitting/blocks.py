"""What the estimator knows of a model: blocks of coefficients, and how to raise their likelihood."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..items.newton import gradient_and_information, log_likelihood

_LONGEST_STEP, _MOST_HALVINGS = 2.0, 25


class Curves(NamedTuple):
    log_p: Array
    """Of shape (categories, rows, nodes)."""
    derivatives: Callable[[], Array]
    """Of `log_p` in each of the p coefficients, of shape (categories, p, rows, nodes)."""


class Ties(NamedTuple):
    """The constraint map. A row's p coefficients move only by `own` @ u + `shared` @ v.

    Each row has a u of its own, and one v serves all the rows of all the blocks.
    """

    own: Array
    shared: Array


class Block(ABC):
    """Rows of p coefficients, each row for one item or one population."""

    ties: Ties
    precision: Array | None = None
    """Of the normal prior on each row, of shape (p, p), if there is one."""

    @abstractmethod
    def curves(self, coefficients: Array, nodes: Array) -> Curves: ...

    def off_centre(self, coefficients: Array) -> Array:
        """How far the coefficients lie from the centre of their prior."""
        return coefficients

    def log_prior(self, coefficients: Array) -> Array | float:
        if self.precision is None:
            return 0.0
        off = self.off_centre(coefficients)
        return -(off @ self.precision * off).sum(axis=1) / 2

    def slope_and_information(
        self, coefficients: Array, curves: Curves, counts: Array
    ) -> tuple[Array, Array]:
        """The gradient and Fisher's information of each row's log-likelihood plus log prior."""
        gradient, information = gradient_and_information(counts, curves.log_p, curves.derivatives())
        if self.precision is None:
            return gradient, information
        return gradient - self.off_centre(coefficients) @ self.precision, information + self.precision


class Counted(NamedTuple):
    """A block as it stands, and the counts that it should fit, in the shape of its `log_p`."""

    block: Block
    coefficients: Array
    curves: Curves
    counts: Array

    def height(self) -> Array:
        return log_likelihood(self.counts, self.curves.log_p) + self.block.log_prior(self.coefficients)


def shared_directions(ties: Ties, information: Array) -> Array:
    """How each row moves with each shared parameter when its own ones follow, of shape (rows, p, shared)."""
    own, shared = ties
    return shared - own @ np.linalg.solve(own.T @ information @ own, own.T @ information @ shared)


def _steps(parts: Sequence[Counted]) -> tuple[list[Array], list[Array]]:
    """Newton's step for each block, as the part that the rows take alone and the part that they share."""
    alone, directions, pull, stiffness = [], [], 0.0, 0.0
    for block, coefficients, curves, counts in parts:
        gradient, information = block.slope_and_information(coefficients, curves, counts)
        own = block.ties.own
        step = np.linalg.solve(own.T @ information @ own, (gradient @ own)[..., None])[..., 0] @ own.T
        alone.append(step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP))
        if block.ties.shared.size:
            directions.append(moves := shared_directions(block.ties, information))
            pull += np.einsum("ip,ips->s", gradient, moves)
            stiffness += (moves.transpose(0, 2, 1) @ information @ moves).sum(axis=0)
    if not directions:
        return alone, [np.zeros(())] * len(alone)
    together = np.linalg.solve(np.asarray(stiffness), np.asarray(pull))
    together /= max(1, np.abs(together).max() / _LONGEST_STEP)
    return alone, [moves @ together for moves in directions]


def climb(parts: Sequence[Counted], nodes: Array) -> list[Counted]:
    """One step of Fisher scoring within the ties, halved until it does not go down."""
    before, (alone, together) = [part.height() for part in parts], _steps(parts)
    lowest = (total := sum(own.sum() for own in before)) - 1e-12 * abs(total)
    for _ in range(_MOST_HALVINGS):
        moved = []
        for part, own, shared in zip(parts, alone, together, strict=True):
            to = part.coefficients + own + shared
            moved.append(Counted(part.block, to, part.block.curves(to, nodes), part.counts))
        after = [part.height() for part in moved]
        if sum(own.sum() for own in after) >= lowest:
            return moved
        for step, old, new in zip(alone, before, after, strict=True):
            step[~(new >= old)] /= 2
        together = [step / 2 for step in together]
    return list(parts)
