"""What the estimator knows of a model: blocks of coefficients, and how to raise their likelihood."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..items.newton import gradient_and_information, log_likelihood

_LONGEST_STEP, _MOST_HALVINGS, _MOST_SHARED_HALVINGS = 2.0, 25, 6
_OF_THE_PROMISE = 0.2
"""A step that gains less of what its gradient promised has overshot, and the next would swing back."""


class Curves(NamedTuple):
    log_p: Array
    """The log probabilities, of shape (categories, rows, nodes)."""
    derivatives: Callable[[], Array]
    """The derivatives of `log_p` in each of the p coefficients, of shape (categories, p, rows, nodes)."""


class Point(NamedTuple):
    """Coefficients, with what they give on some nodes."""

    coefficients: Array
    nodes: Array
    curves: list[Curves]
    log_p: Array
    priors: Array


class Ties(NamedTuple):
    """The constraint map. A row's p coefficients move only by `own` @ u + `shared` @ v.

    Each row has a u of its own, and one v serves all the rows of all the blocks.
    """

    own: Array
    shared: Array


class Block(ABC):
    """Rows of p coefficients, each row for one item or one population."""

    ties: Ties
    centre: Array | float = 0.0
    precision: Array | None = None
    """Of the normal prior on each row, of shape (p, p), if there is one."""

    @abstractmethod
    def curves(self, coefficients: Array, nodes: Array) -> Curves: ...

    def log_prior(self, coefficients: Array) -> Array | float:
        if self.precision is None:
            return 0.0
        off = coefficients - self.centre
        return -(off @ self.precision * off).sum(axis=1) / 2

    def slope_and_information(
        self, coefficients: Array, curves: Curves, counts: Array
    ) -> tuple[Array, Array]:
        """The gradient and Fisher's information of each row's log-likelihood plus log prior."""
        gradient, information = gradient_and_information(counts, curves.log_p, curves.derivatives())
        if self.precision is None:
            return gradient, information
        return gradient - (coefficients - self.centre) @ self.precision, information + self.precision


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


def _moved(part: Counted, step: Array, nodes: Array) -> Counted:
    to = part.coefficients + step
    return Counted(part.block, to, part.block.curves(to, nodes), part.counts)


def _own_step(part: Counted, gradient: Array, information: Array, nodes: Array) -> tuple[Counted, Array]:
    """Each row moved by its own parameters, and its new height."""
    own, before = part.block.ties.own, part.height()
    step = np.linalg.solve(own.T @ information @ own, (gradient @ own)[..., None])[..., 0] @ own.T
    step /= np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP)
    for _ in range(_MOST_HALVINGS):
        after = (moved := _moved(part, step, nodes)).height()
        enough = _OF_THE_PROMISE * (step * gradient).sum(axis=1)
        short = ~(after >= before + enough - 1e-11 * np.abs(before) - 1e-11)
        if not short.any():
            return moved, after
        step[short] /= 2
    step[short] = 0
    return (moved := _moved(part, step, nodes)), moved.height()


def climb(parts: Sequence[Counted], nodes: Array) -> list[Counted]:
    """One step of Fisher scoring within the ties: the rows' own parameters, and then the shared ones."""
    moved, directions, heights, pull, stiffness = [], [], [], 0.0, 0.0
    for part in parts:
        gradient, information = part.block.slope_and_information(part.coefficients, part.curves, part.counts)
        own, height = _own_step(part, gradient, information, nodes)
        moved.append(own)
        if part.block.ties.shared.size:
            directions.append(moves := shared_directions(part.block.ties, information))
            heights.append(height)
            pull += np.einsum("ip,ips->s", gradient, moves)
            stiffness += (moves.mT @ information @ moves).sum(axis=0)
    if not directions:
        return moved
    step, before = np.linalg.solve(np.asarray(stiffness), np.asarray(pull)), np.concatenate(heights)
    step /= max(1, np.abs(step).max() / _LONGEST_STEP)
    for _ in range(_MOST_SHARED_HALVINGS):
        further = [_moved(part, moves @ step, nodes) for part, moves in zip(moved, directions, strict=True)]
        gain = (np.concatenate([part.height() for part in further]) - before).sum()
        # Any slack beyond rounding would let the level of a vanishing asymptote swing to and fro for ever.
        if gain >= _OF_THE_PROMISE * step @ np.asarray(pull) - 1e-16 * np.abs(before).sum():
            return further
        step /= 2
    return moved
