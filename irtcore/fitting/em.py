"""Marginal maximum likelihood by EM (Bock & Aitkin, 1981), for any blocks of items.

Over all persons, θ has mean 0 and variance 1 throughout. A model with slope 1 has one slope for all items
instead, which is the standard deviation of its θ. Where a block has a prior, the peak is the posterior's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..progress import Progress
from ..scoring.likelihood import Expectation
from .answers import Answers
from .blocks import Block, Counted, Curves, climb
from .item_blocks import ItemBlock
from .populations import Populations

STEEPEST = 25.0
_TOLERANCE, _SHARPEST = 1e-4, 100.0
_REACH, _WIDEST_SPACING, _MOST_NODES = 6.0, 0.4, 301


class Estimate(NamedTuple):
    coefficients: Array
    """Those of all the blocks, in one vector."""
    nodes: Array
    steps: int = 0
    converged: bool = False


class Point(NamedTuple):
    """Coefficients, with what they give on some nodes."""

    coefficients: Array
    nodes: Array
    curves: list[Curves]
    log_p: Array
    priors: Array


class Estimator:
    def __init__(self, answers: Answers, items: Sequence[ItemBlock], skewed: bool) -> None:
        self.answers, self.data, self.design, self.items = answers, answers.data, answers.design, items
        self.free_slopes = items[0].free_slopes
        self.populations = Populations(self.design, skewed, self.free_slopes)
        self.blocks: list[Block] = [*items, self.populations]
        heights = [*(len(block.positions) for block in items), len(self.populations.sizes)]
        shapes = [(rows, len(block.ties.own)) for rows, block in zip(heights, self.blocks, strict=True)]
        ends = np.cumsum([rows * p for rows, p in shapes])
        self.places = [
            np.arange(end - r * p, end).reshape(r, p) for end, (r, p) in zip(ends, shapes, strict=True)
        ]

    @property
    def n_parameters(self) -> int:
        own = sum(len(block.positions) * block.ties.own.shape[1] for block in self.items)
        shared = self.items[0].ties.shared.shape[1] - max(block.levels for block in self.items)
        return own + shared + self.populations.n_parameters

    def of_items(self, coefficients: Array) -> list[tuple[ItemBlock, Array]]:
        """Each block of items, with its own coefficients."""
        return [(block, coefficients[places]) for block, places in zip(self.items, self.places, strict=False)]

    def of_populations(self, coefficients: Array) -> Array:
        return coefficients[self.places[-1]]

    def steepness(self, coefficients: Array) -> Array:
        """Of each item."""
        slopes = np.empty(len(self.answers.codes))
        for block, own in self.of_items(coefficients):
            slopes[block.positions] = block.steepness(own)
        return slopes

    def at(self, coefficients: Array, nodes: Array) -> Point:
        curves = [block.curves(own, nodes) for block, own in self.of_items(coefficients)]
        log_p = np.empty((self.data.starts[-1], len(nodes)))
        for block, own in zip(self.items, curves, strict=True):
            log_p[block.rows] = own.log_p
        priors = self.populations.weights(self.of_populations(coefficients), nodes)
        return Point(coefficients, nodes, curves, log_p, priors)

    def expectation(self, point: Point) -> Expectation:
        return self.data.expectation(point.log_p, point.priors, self.design.members)

    def counted(self, point: Point, counts: Array) -> list[Counted]:
        pairs = zip(self.of_items(point.coefficients), point.curves, strict=True)
        return [Counted(block, own, curves, counts[block.rows]) for (block, own), curves in pairs]

    def cold_start(self) -> Estimate:
        slopes = self.answers.rough_slopes
        parts = [*(block.start(slopes[block.positions]) for block in self.items), self.populations.start()]
        return Estimate(_joined(parts), np.linspace(-_REACH, _REACH, round(2 * _REACH / _WIDEST_SPACING) + 1))

    def warm_start(self, other: "Estimator", estimate: Estimate, expected: Expectation) -> Estimate:
        """Fit the items to the counts that another model expects, and take over its populations."""
        cold = self.cold_start()
        if other.data is not self.data or not estimate.converged:
            return cold
        parts = self.counted(self.at(cold.coefficients, estimate.nodes), expected.counts)
        for _ in range(4):
            parts = climb(parts, estimate.nodes)
        populations, theirs = self.populations.start(), other.of_populations(estimate.coefficients)
        if theirs.shape[1] <= populations.shape[1]:
            populations[:, : theirs.shape[1]] = theirs
        return Estimate(_joined([*(part.coefficients for part in parts), populations]), cold.nodes)

    def _with_pull_of_priors(self, point: Point, counts: Array) -> Array:
        """The populations' counts, leaning the way in which the items' priors would move the scale."""
        if all(block.precision is None for block in self.items):
            return counts
        populations, scales = self.populations, self.design.item_scales
        pulls, stiffness = np.zeros((2, len(populations.shares))), 0.0
        for block, own in self.of_items(point.coefficients):
            if block.precision is not None:
                moves = block.scale_directions(own)
                slopes = -(moves * (block.off_centre(own) @ block.precision)).sum(axis=2)
                np.add.at(pulls.T, scales[block.positions], slopes.T)
                stiffness += (moves @ block.precision * moves).sum() / 2
        moments = np.array([point.nodes, (point.nodes**2 - 1) / 2])
        tilt = populations.shares.T @ pulls.T @ moments
        tilt -= (tilt * point.priors).sum(axis=1, keepdims=True)
        # Many priors on few persons would overshoot, so go only part of the way.
        held = point.priors * populations.sizes[:, None]
        return held + (counts + point.priors * tilt - held) / (1 + stiffness / populations.sizes.sum())

    def _em_step(self, point: Point) -> tuple[Array, float]:
        """The next coefficients, and the log posterior of these."""
        expected = self.expectation(point)
        parts, own = self.counted(point, expected.counts), self.of_populations(point.coefficients)
        priors = [
            *(part.block.log_prior(part.coefficients) for part in parts),
            self.populations.log_prior(own),
        ]
        # Parameter expansion (Liu, Rubin & Wu, 1998): estimate the mean and spread of θ too, and fold
        # them into the items. Without it a long test creeps towards its scale for hundreds of steps.
        counts = self._with_pull_of_priors(point, expected.populations)
        own, means, sds = self.populations.improved(own, point.nodes, counts)
        moved = []
        for block, part in zip(self.items, climb(parts, point.nodes), strict=True):
            scales = self.design.item_scales[block.positions, None]
            moved.append(block.rescaled(part.coefficients, means[scales], sds[scales]))
        return _joined([*moved, own]), float(expected.log_likelihoods.sum() + sum(map(np.sum, priors)))

    def _refined(self, point: Point) -> Point:
        """With the nodes about as close as the narrowest posterior is wide."""
        nodes, log_p = point.nodes, point.log_p
        information = (np.exp(log_p) * np.gradient(log_p, nodes[1] - nodes[0], axis=1) ** 2).sum(axis=0)
        # Of a normal population this is 1 / variance. It also grows with a sharp edge.
        sharpest = ((np.diff(np.log(point.priors), 2) ** 2 * point.priors[:, 1:-1]).sum(axis=1)).max() ** 0.5
        sharpest = min(sharpest / (nodes[1] - nodes[0]) ** 2, _SHARPEST)
        steepest = max(self.steepness(point.coefficients).max(), 1)
        spacing = min(1.25 / np.sqrt(sharpest + information.max()), 1.3 / steepest)
        needed = min(_MOST_NODES, int(2 * _REACH / spacing) + 1)
        if needed <= len(nodes):
            return point
        return self.at(point.coefficients, np.linspace(-_REACH, _REACH, min(_MOST_NODES, int(needed * 1.1))))

    def _if_possible(self, coefficients: Array, nodes: Array) -> Point | None:
        if not (
            self.steepness(coefficients).max() < STEEPEST
            and np.abs(self.of_populations(coefficients)).max() < 50
        ):
            return None
        point = self.at(coefficients, nodes)
        return point if np.isfinite(point.log_p).all() else None

    def run(self, start: Estimate, max_iterations: int, progress: Progress) -> Estimate:
        """EM, accelerated by SQUAREM (Varadhan & Roland, 2008)."""
        current, nodes, steps, longest, shown = start.coefficients, start.nodes, 0, 4.0, 0.0
        while steps < max_iterations and (point := self._if_possible(current, nodes)):
            nodes = (point := self._refined(point)).nodes
            first, _ = self._em_step(point)
            second, reached = self._em_step(self.at(first, nodes))
            steps += 2
            step, bend = first - current, second - 2 * first + current
            stretch = max(1.0, float(np.linalg.norm(step) / (np.linalg.norm(bend) + 1e-300)))
            # Steps that shrink at a steady rate add up to `stretch` times the next one.
            remaining = np.abs(second - first).max() * min(max(stretch, longest / 4), 1000)
            if remaining < _TOLERANCE and self._refined(self.at(second, nodes)).nodes is nodes:
                return Estimate(second, nodes, steps, True)
            shown = max(shown, float(np.log(max(remaining, _TOLERANCE)) / np.log(_TOLERANCE)))
            progress(shown, f"step {steps}")
            stretch, longest = min(stretch, longest), longest * (4 if stretch >= longest else 1)
            leap, current = current + 2 * stretch * step + stretch**2 * bend, second
            if stretch > 1.1 and (point := self._if_possible(leap, nodes)):
                (settled, at_leap), steps = self._em_step(point), steps + 1
                current, longest = (
                    (settled, longest) if at_leap >= reached - 1e-2 else (second, max(4.0, longest / 4))
                )
        return Estimate(current, nodes, steps)


def _joined(parts: Sequence[Array]) -> Array:
    return np.concatenate([part.ravel() for part in parts])
