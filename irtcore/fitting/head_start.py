"""Nearly the estimates for very many persons, from a few passes over them all and many over a sample.

A pass over all shows by how much the sample's expected counts are off. That error hardly changes between
nearby estimates, so the EM can go on with the sample and the correction, as in the variance-reduced EM of
Chen, Zhu, Teh and Zhang (2018). The result is only a start: the EM on all persons still has to converge.
"""

import numpy as np

from ..arrays import Array
from ..progress import Progress, quietly
from ..scoring.likelihood import PERSONS_IN_A_PART, Expectation
from .blocks import Point
from .em import Estimate, Estimator

FEWEST_PERSONS = 300_000
_SAMPLE = 2 * PERSONS_IN_A_PART
_FIRST_STEPS, _LATER_STEPS, _MOST_PASSES = 4, 12, 6
_ROUNDING = 1e-6
_NEAR = 3e-3
"""A pass that moves the estimates less than this leaves them within the EM's tolerance, as a rule."""


class _OnASample(Estimator):
    def __init__(self, whole: Estimator) -> None:
        super().__init__(whole.answers, whole.items, whole.skewed)
        self._sample, self._members = whole.sampled(_SAMPLE)
        self._weight = len(whole.design.members) / _SAMPLE
        self._errors: tuple[Array, Array] | None = None

    def _scaled(self, point: Point) -> Expectation:
        found = self._sample.expectation(point.log_p, point.priors, self._members)
        return Expectation(*(self._weight * each for each in found))

    def correct(self, point: Point, of_all: Expectation) -> None:
        own = self._scaled(point)
        self._errors = of_all.counts - own.counts, of_all.populations - own.populations

    def refined(self, point: Point) -> Point:
        """A correction holds for its own nodes only."""
        return point if self._errors else super().refined(point)

    def expectation(self, point: Point) -> Expectation:
        own = self._scaled(point)
        if not self._errors:
            return own
        counts, populations = self._errors
        # As if persons of known θ were added, so that the steps still climb a likelihood.
        own.log_likelihoods[0] += np.vdot(counts, point.log_p) + np.vdot(populations, np.log(point.priors))
        return Expectation(
            (own.counts + counts).clip(0), (own.populations + populations).clip(0), own.log_likelihoods
        )


def head_start(estimator: Estimator, start: Estimate, progress: Progress) -> Estimate:
    """`start` itself, unless there are very many different rows, for which a sample can stand."""
    answers = estimator.answers
    if estimator.by_sum:
        return start
    if len((answers.patterns or answers.design).members) < FEWEST_PERSONS or answers.has_rare_ones:
        return start
    sample, best, highest = _OnASample(estimator), start, -np.inf
    found = sample.run(start, _FIRST_STEPS, quietly)
    for passes in range(1, _MOST_PASSES + 1):
        progress(0, f"pass {passes}")
        if not (point := estimator.if_possible(found.coefficients, found.nodes)):
            return best
        point = estimator.rounded(estimator.refined(point), 0)
        of_all = estimator.expectation(point)
        if (height := of_all.log_likelihoods.sum()) < highest * (1 + _ROUNDING):
            return best
        best, highest = Estimate(point.coefficients, point.nodes), height
        sample.correct(point, of_all)
        found = sample.run(best, _LATER_STEPS, quietly)
        if np.abs(found.coefficients - best.coefficients).max() < _NEAR:
            break
    return found
