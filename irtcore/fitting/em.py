"""Marginal maximum likelihood by EM (Bock & Aitkin, 1981), for any ordered model without asymptotes.

θ is standard normal throughout. A model with slope 1 has one slope for all items instead,
which is the standard deviation of its θ.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..items.models import Model
from ..items.newton import CountModel
from ..progress import Progress
from ..quadrature import normal_weights
from ..scoring.likelihood import Expectation, Likelihoods
from ..scoring.responses import NO_ANSWER

STEEPEST = 25.0
_TOLERANCE = 1e-4
_REACH, _WIDEST_SPACING, _MOST_NODES = 6.0, 0.4, 301


class Group(NamedTuple):
    """The items with one number of categories."""

    positions: Array
    rows: Array
    """In a table, of shape (categories, items)."""
    places: Array
    """In the vector of coefficients, of shape (items, 1 + m): the slope, then the intercepts."""


class Estimator:
    def __init__(self, categories: Array, n_categories: Sequence[int], model: Model) -> None:
        self.model, self.data = model, Likelihoods(categories, n_categories)
        self.free_slopes = "a" in model.parameters
        sizes = np.array(n_categories)
        groups = ((np.flatnonzero(sizes == size), size) for size in np.unique(sizes).tolist())
        # An item has as many coefficients as categories, so they share one numbering.
        self.groups = [Group(own, rows := self.data.rows_of(own, size), rows.T) for own, size in groups]
        self.slopes = self.data.starts[:-1]
        self.nodes = np.linspace(-_REACH, _REACH, round(2 * _REACH / _WIDEST_SPACING) + 1)
        self.iterations = 0

    @cached_property
    def design(self) -> Array | None:
        """The matrix that makes all coefficients from the free parameters, if some are tied."""
        if self.free_slopes:
            return None
        total = self.data.starts[-1]
        is_slope = np.isin(np.arange(total), self.slopes)
        if not self.model.shared_steps:
            return np.column_stack([is_slope, np.eye(total, dtype=bool)[:, ~is_slope]])
        item, step = self.data.item_of_row, np.arange(total) - self.slopes[self.data.item_of_row]
        by_item = (item[:, None] == np.arange(len(self.slopes))) & ~is_slope[:, None]
        return np.column_stack([is_slope, by_item, step[:, None] == np.arange(2, step.max() + 1)])

    @property
    def n_parameters(self) -> int:
        items, total = len(self.slopes), int(self.data.starts[-1])
        return (
            total
            if self.free_slopes
            else items + total // items - 1
            if self.model.shared_steps
            else total - items + 1
        )

    def counted(self, group: Group, counts: Array) -> CountModel:
        return CountModel(self.model.dichotomization, self.nodes, counts[group.rows])

    def log_p(self, coefficients: Array) -> Array:
        table = np.empty((len(coefficients), len(self.nodes)))
        for group in self.groups:
            table[group.rows] = (
                self.counted(group, table).rule(coefficients[group.places]).log_categories[:, 0]
            )
        return table

    def expectation(self, coefficients: Array) -> Expectation:
        return self.data.expectation(self.log_p(coefficients), normal_weights(self.nodes))

    def _start(self) -> Array:
        """Slopes from item-rest correlations, so that a reverse-keyed item starts on its own side."""
        sample = self.data.categories[:: 1 + len(self.data.categories) // 5000]
        given = sample > NO_ANSWER
        deviations = (sample - (sample * given).sum(axis=0) / given.sum(axis=0).clip(1)) * given
        rest = deviations.sum(axis=1, keepdims=True) - deviations
        r = (deviations * rest).sum(axis=0) / np.sqrt(
            (deviations**2).sum(axis=0) * (rest**2).sum(axis=0) + 1e-9
        )
        slopes = (
            np.where(r < 0, -1, 1) * (2.5 * np.abs(r)).clip(0.3, 2) if self.free_slopes else np.ones(len(r))
        )
        coefficients = np.empty(self.data.starts[-1])
        for group in self.groups:
            own = self.data.categories[:, group.positions]
            counts = np.stack([(own == k).sum(axis=0) for k in range(len(group.rows))])[..., None] + 0.5
            if self.model.shared_steps:
                counts = np.broadcast_to(counts.sum(axis=1, keepdims=True), counts.shape)
            steps = len(group.rows) - 1 if self.model.rule.adds_logits and self.free_slopes else 1
            coefficients[group.places] = CountModel(self.model.dichotomization, self.nodes, counts).start(
                slopes[group.positions] / steps**0.5
            )
        return coefficients

    def _tied_step(self, counted: CountModel, coefficients: Array) -> Array:
        """One Newton step for items that share their steps."""
        assert self.design is not None
        design = self.design[:, 1:].reshape(*coefficients.shape, -1).astype(float)
        gradient, information = counted.gradient_and_information(counted.rule(coefficients))
        flat = design.reshape(coefficients.size, -1)
        step = design @ np.linalg.solve(
            flat.T @ (information @ design).reshape(flat.shape), flat.T @ gradient.ravel()
        )
        return coefficients + step / max(1, np.abs(step).max())

    def _em_step(self, coefficients: Array) -> tuple[Array, float]:
        """The next coefficients, and the log-likelihood of these."""
        self.iterations += 1
        expected, updated = self.expectation(coefficients), coefficients.copy()
        # Parameter expansion (Liu, Rubin & Wu, 1998): estimate the mean and spread of θ too, and fold
        # them into the items. Without it a long test creeps towards its scale for hundreds of steps.
        mean = np.average(self.nodes, weights=expected.nodes)
        spread = np.sqrt(np.average((self.nodes - mean) ** 2, weights=expected.nodes))
        for group in self.groups:
            counted, own = self.counted(group, expected.counts), coefficients[group.places]
            if self.model.shared_steps:
                own = self._tied_step(counted, own)
            else:
                own = counted.maximise(own, free_slope=self.free_slopes, max_steps=2)
            own[:, 1:] += own[:, :1] * mean
            own[:, 0] *= spread
            updated[group.places] = own
        return updated, float(expected.log_likelihoods.sum())

    def _refine_nodes(self, coefficients: Array) -> bool:
        """Keep the nodes about as close as the narrowest posterior is wide. Say whether they changed."""
        log_p = self.log_p(coefficients)
        information = (np.exp(log_p) * np.gradient(log_p, self.nodes, axis=1) ** 2).sum(axis=0)
        spacing = min(
            1.25 / np.sqrt(1 + information.max()), 1.3 / max(np.abs(coefficients[self.slopes]).max(), 1)
        )
        needed = min(_MOST_NODES, int(2 * _REACH / spacing) + 1)
        if needed <= len(self.nodes):
            return False
        self.nodes = np.linspace(-_REACH, _REACH, min(_MOST_NODES, int(needed * 1.1)))
        return True

    def _is_possible(self, coefficients: Array) -> bool:
        return np.abs(coefficients[self.slopes]).max() < STEEPEST and bool(
            np.isfinite(self.log_p(coefficients)).all()
        )

    def run(self, max_iterations: int, progress: Progress) -> tuple[Array, bool]:
        """EM, accelerated by SQUAREM (Varadhan & Roland, 2008). Returns the coefficients and whether they
        converged.
        """
        current, longest, shown = self._start(), 4.0, 0.0
        while self.iterations < max_iterations and self._is_possible(current):
            self._refine_nodes(current)
            first, _ = self._em_step(current)
            second, reached = self._em_step(first)
            step, bend = first - current, second - 2 * first + current
            stretch = max(1.0, float(np.linalg.norm(step) / (np.linalg.norm(bend) + 1e-300)))
            # Steps that shrink at a steady rate add up to `stretch` times the next one.
            remaining = np.abs(second - first).max() * min(max(stretch, longest / 4), 1000)
            if remaining < _TOLERANCE and not self._refine_nodes(second):
                return second, True
            shown = max(shown, float(np.log(max(remaining, _TOLERANCE)) / np.log(_TOLERANCE)))
            progress(shown, f"step {self.iterations}")
            stretch, longest = min(stretch, longest), longest * (4 if stretch >= longest else 1)
            leap, current = current + 2 * stretch * step + stretch**2 * bend, second
            if stretch > 1.1 and self._is_possible(leap):
                settled, at_leap = self._em_step(leap)
                current, longest = (
                    (settled, longest) if at_leap >= reached - 1e-6 else (second, max(4.0, longest / 4))
                )
        return current, False
