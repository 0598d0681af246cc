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
from .anchor_blocks import Anchored
from .answers import Answers
from .blocks import Block, Counted, Point, climb
from .item_blocks import ItemBlock
from .populations import Populations
from .sway import Sway, can_sway

STEEPEST = 25.0
_TOLERANCE, _SHARPEST = 1e-4, 100.0
_SLACK = 0.01
"""How far a leap may go down. Rescaling moves the priors, so the steps do not climb exactly."""
_MANY_PERSONS, _FULL_STEPS = 5000, 100
_VERY_MANY_PERSONS, _SINGLE_STEPS = 20_000, 40
_REACH, _WIDEST_SPACING, _MOST_NODES = 6.0, 0.4, 301


class Estimate(NamedTuple):
    coefficients: Array
    """The coefficients of all the blocks, in one vector."""
    nodes: Array
    steps: int = 0
    converged: bool = False


class Estimator:
    def __init__(self, answers: Answers, items: Sequence[ItemBlock], skewed: bool) -> None:
        self.answers, self.data, self.design, self.items = answers, answers.data, answers.design, items
        self.free_slopes, self.skewed = items[0].free_slopes, skewed
        self.anchor = items[0] if isinstance(items[0], Anchored) else None
        """Anchors come first, so the first two coefficients then carry this θ to their bank's."""
        self.by_sum = answers.by_sum if all(block.is_sum_sufficient for block in items) else None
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

    def scale(self, coefficients: Array) -> tuple[float, float]:
        """The mean and the SD over all persons of the θ that is reported."""
        if self.anchor:
            mean, above = self.anchor.ruler.theta(coefficients[:2], np.arange(2.0)).tolist()
            return mean, max(above - mean, 1e-6)
        return 0.0, 1.0 if self.free_slopes else max(abs(float(coefficients[0])), 1e-6)

    def reported(self, block: ItemBlock, own: Array, coefficients: Array) -> Array:
        """A block's `own` coefficients as its `items` take them, which with anchors is on their scale."""
        mean, sd = self.scale(coefficients)
        return block.rescaled(own, -mean / sd, 1 / sd) if self.anchor else own

    def scale_moves(self, block: ItemBlock, own: Array, coefficients: Array) -> Array:
        """How a block moves against the anchors with each shared parameter, of shape (items, p, shared)."""
        if not self.anchor or isinstance(block, Anchored):
            return np.zeros((*own.shape, block.ties.shared.shape[1]))
        return (
            block.scale_directions(own).transpose(1, 2, 0) @ self.anchor.ties.shared[::-1] / -coefficients[0]
        )

    def of_populations(self, coefficients: Array) -> Array:
        return coefficients[self.places[-1]]

    def steepness(self, coefficients: Array) -> Array:
        """The steepness of each item."""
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
        """The E-step. Where the sum is sufficient, its log-likelihoods may be totals of several persons."""
        if self.by_sum:
            return self.by_sum.expectation(point.log_p, point.priors)
        if not (alike := self.answers.patterns):
            return self.data.expectation(point.log_p, point.priors, self.design.members)
        found = alike.data.expectation(point.log_p, point.priors, alike.members, alike.times)
        return found._replace(log_likelihoods=found.log_likelihoods[alike.places])

    def counted(self, point: Point, counts: Array) -> list[Counted]:
        pairs = zip(self.of_items(point.coefficients), point.curves, strict=True)
        return [Counted(block, own, curves, counts[block.rows]) for (block, own), curves in pairs]

    def all_counted(self, point: Point, expected: Expectation) -> list[Counted]:
        """The blocks of items, and then that of the populations."""
        own = self.of_populations(point.coefficients)
        curves, counts = self.populations.curves(own, point.nodes), expected.populations.T[..., None]
        return [
            *self.counted(point, expected.counts),
            Counted(self.populations.about(own), own, curves, counts),
        ]

    def cold_start(self) -> Estimate:
        slopes = self.answers.rough_slopes if self.free_slopes else np.ones(len(self.answers.codes))
        parts = [*(block.start(slopes[block.positions]) for block in self.items), self.populations.start()]
        return Estimate(_joined(parts), np.linspace(-_REACH, _REACH, round(2 * _REACH / _WIDEST_SPACING) + 1))

    def start_from(self, normal: "Estimator", estimate: Estimate) -> Estimate:
        """The estimates of the same model for a normal θ. Those of another could lead to a lower peak."""
        cold = self.cold_start()
        if not estimate.converged or normal.anchor:
            return cold
        populations, theirs = self.populations.start(), normal.of_populations(estimate.coefficients)
        populations[:, : theirs.shape[1]] = theirs
        items = (own for _, own in normal.of_items(estimate.coefficients))
        return Estimate(_joined([*items, populations]), cold.nodes)

    def _noise(self, steps: int) -> float:
        """The noise in the log-likelihood of a step in single precision, or 0 if it is taken in double.

        Single is twice as fast. The later steps do without, in case its noise keeps a fit from settling.
        """
        is_single = len(self.design.members) > _VERY_MANY_PERSONS and steps < _SINGLE_STEPS
        # A very rare answer would be lost in the rounding of the common ones.
        is_single = is_single and not self.by_sum and not self.answers.has_rare_ones
        return 2e-7 * self.data.categories.size * is_single

    def rounded(self, point: Point, steps: int) -> Point:
        """The point in the precision that will do after so many `steps`."""
        return point._replace(log_p=point.log_p.astype(np.float32)) if self._noise(steps) else point

    def _em_step(self, point: Point, steps: int, sway: Sway | None) -> tuple[Array, float]:
        """The next coefficients, and the log posterior of these, after so many `steps`."""
        expected = self.expectation(self.rounded(point, steps))
        own = self.of_populations(point.coefficients)
        height = expected.log_likelihoods.sum() + np.sum(self.populations.about(own).log_prior(own))
        # Parameter expansion (Liu, Rubin & Wu, 1998): estimate the mean and spread of θ too, and fold
        # them into the items. Without it a long test creeps towards its scale for hundreds of steps.
        # The items' priors have no say in this, or many of them would stretch a small sample's scale.
        own, means, sds = self.populations.improved(own, point.nodes, expected.populations)
        before = after = self.counted(point, expected.counts)
        # With many persons a second step costs little beside the E-step that it saves.
        for _ in range(1 + (len(expected.log_likelihoods) > _MANY_PERSONS)):
            after = climb(after, point.nodes)
        moved = []
        for block, old, new in zip(self.items, before, after, strict=True):
            scales = self.design.item_scales[block.positions, None]
            moved.append(block.rescaled(new.coefficients, means[scales], sds[scales]))
            height += np.sum(block.log_prior(block.rescaled(old.coefficients, means[scales], sds[scales])))
        updated = _joined([*moved, own])
        if sway and self.if_possible(further := sway.lengthened(point, updated), point.nodes[[0, -1]]):
            updated = further
        # In a small sample, full steps can swing to and fro for ever on an item that the data hardly fix.
        return updated if steps < _FULL_STEPS else (updated + point.coefficients) / 2, float(height)

    def refined(self, point: Point) -> Point:
        """The point with the nodes about as close as the narrowest posterior is wide."""
        nodes, log_p = point.nodes, point.log_p
        by_row = np.exp(log_p) * np.gradient(log_p, nodes[1] - nodes[0], axis=1) ** 2
        information = self.data.fullest[:, self.data.item_of_row] @ by_row
        # Of a normal population this is 1 / variance. It also grows with a sharp edge.
        sharpest = ((np.diff(np.log(point.priors), 2) ** 2 * point.priors[:, 1:-1]).sum(axis=1)).max() ** 0.5
        sharpest = min(sharpest / (nodes[1] - nodes[0]) ** 2, _SHARPEST)
        steepest = max(self.steepness(point.coefficients).max(), 1)
        spacing = min(1.25 / np.sqrt(sharpest + information.max()), 1.3 / steepest)
        needed = min(_MOST_NODES, int(2 * _REACH / spacing) + 1)
        if needed <= len(nodes):
            return point
        return self.at(point.coefficients, np.linspace(-_REACH, _REACH, min(_MOST_NODES, int(needed * 1.1))))

    def if_possible(self, coefficients: Array, nodes: Array) -> Point | None:
        if not (
            self.steepness(coefficients).max() < STEEPEST
            and np.abs(self.of_populations(coefficients)).max() < 50
        ):
            return None
        point = self.at(coefficients, nodes)
        return point if np.isfinite(point.log_p).all() else None

    def _upright(self, point: Point) -> Array:
        """The coefficients or their mirror image, whichever makes θ rise with the bank's or with the sum."""
        persons = self.populations.sizes @ point.priors
        rise = self.answers.ranks @ np.exp(point.log_p) @ (persons * point.nodes)
        if (point.coefficients[0] if self.anchor else rise) >= 0:
            return point.coefficients
        items = (block.rescaled(own, 0, -1) for block, own in self.of_items(point.coefficients))
        return _joined([*items, self.populations.mirrored(self.of_populations(point.coefficients))])

    def run(self, start: Estimate, max_iterations: int, progress: Progress) -> Estimate:
        """EM, accelerated by SQUAREM (Varadhan & Roland, 2008)."""
        current, nodes, steps, longest, shown = start.coefficients, start.nodes, 0, 4.0, 0.0
        sway = Sway(self.items, self.populations, self.places) if can_sway(self.answers) else None
        while steps < max_iterations and (point := self.if_possible(current, nodes)):
            nodes = (point := self.refined(point)).nodes
            if sway:
                sway.prepare(point)
            first, began = self._em_step(point, steps, sway)
            second, reached = self._em_step(self.at(first, nodes), steps, sway)
            if sway:
                sway.heed(began, reached, _SLACK + self._noise(steps))
            steps += 2
            step, bend = first - current, second - 2 * first + current
            stretch = max(1.0, float(np.linalg.norm(step) / (np.linalg.norm(bend) + 1e-300)))
            # Steps that shrink at a steady rate add up to `stretch` times the next one.
            remaining = np.abs(second - first).max() * min(max(stretch, longest / 4), 1000)
            if remaining < _TOLERANCE and (point := self.refined(self.at(second, nodes))).nodes is nodes:
                return Estimate(self._upright(point), nodes, steps, True)
            shown = max(shown, float(np.log(max(remaining, _TOLERANCE)) / np.log(_TOLERANCE)))
            progress(shown, f"step {steps}")
            stretch, longest = min(stretch, longest), longest * (4 if stretch >= longest else 1)
            leap, current = current + 2 * stretch * step + stretch**2 * bend, second
            if stretch > 1.1 and (point := self.if_possible(leap, nodes)):
                (settled, at_leap), steps = self._em_step(point, steps, sway), steps + 1
                holds = at_leap >= reached - _SLACK - self._noise(steps - 3)
                current, longest = (settled, longest) if holds else (second, max(4.0, longest / 4))
        return Estimate(current, nodes, steps)


def _joined(parts: Sequence[Array]) -> Array:
    return np.concatenate([part.ravel() for part in parts])
