"""The estimates for very many persons, from a few passes over them all and many over a sample.

A pass over all shows by how much the sample's expected counts are off. That error hardly changes between
nearby estimates, so the EM can go on with the sample and the correction, as in the variance-reduced EM of
Chen, Zhu, Teh and Zhang (2018). Where the estimates no longer move, they are at the peak for all persons.
"""

import numpy as np

from ..arrays import Array
from ..progress import Progress, quietly
from ..remembering import remembered
from ..scoring.likelihood import PERSONS_IN_A_PART, Expectation
from .blocks import Point
from .em import Estimate, Estimator
from .fit import Fit
from .sample import sample_of

FEWEST_PERSONS = 100_000
_SHARE_SAMPLED, _LARGEST_SAMPLE = 0.1, 1.9 * PERSONS_IN_A_PART
_FIRST_STEPS, _LATER_STEPS, _MOST_PASSES = 8, 24, 6
_ROUNDING = 1e-6
_LAST_GAIN, _LAST_MOVE = 0.1, 0.01
"""A pass is the last if it raises the log posterior and moves every coefficient by less than these. It leaves
a small share of what it gains, so the estimates are then within a tenth of a standard error of the peak.
"""

_shared_sample = remembered(sample_of)


class _OnASample(Estimator):
    def __init__(self, whole: Estimator) -> None:
        super().__init__(whole.answers, whole.items, whole.skewed)
        size = min(_SHARE_SAMPLED * len(whole.design.members), _LARGEST_SAMPLE)
        self.sample = _shared_sample(whole.answers, round(size))
        self._errors: tuple[Array, Array] | None = None

    def _weighted(self, point: Point) -> Expectation:
        data, members, times = self.sample
        found = data.expectation(point.log_p, point.priors, members, times)
        return found._replace(log_likelihoods=found.log_likelihoods * times)

    def correct(self, point: Point, of_all: Expectation) -> None:
        own = self._weighted(point)
        self._errors = of_all.counts - own.counts, of_all.populations - own.populations

    def refined(self, point: Point) -> Point:
        """The point with finer nodes, unless there is a correction, which holds for its own nodes only."""
        return point if self._errors else super().refined(point)

    def expectation(self, point: Point) -> Expectation:
        own = self._weighted(point)
        if not self._errors:
            return own
        counts, populations = self._errors
        # As if persons of known θ were added, so that the steps still climb a likelihood.
        own.log_likelihoods[0] += np.vdot(counts, point.log_p) + np.vdot(populations, np.log(point.priors))
        return Expectation(
            (own.counts + counts).clip(0), (own.populations + populations).clip(0), own.log_likelihoods
        )

    def log_posterior(self, estimate: Estimate) -> float:
        point = self.at(estimate.coefficients, estimate.nodes)
        expected = self.expectation(point)
        priors = (part.block.log_prior(part.coefficients) for part in self.all_counted(point, expected))
        return float(expected.log_likelihoods.sum() + sum(map(np.sum, priors)))


def head_start(estimator: Estimator, start: Estimate, near: Fit | None, progress: Progress) -> Estimate:
    """The peak or a start close to it, if there are very many different rows; and otherwise `start` itself.

    A `near` fit of the same answers has made a pass already, which gives the first correction.
    """
    answers = estimator.answers
    if estimator.by_sum or len(answers.design.members) < FEWEST_PERSONS:
        return start
    on_sample, best, highest = _OnASample(estimator), start, -np.inf
    if len((answers.patterns or answers.design).members) < 3 * len(on_sample.sample.members):
        return start
    if near and near.converged and near.estimator.answers is answers:
        on_sample.correct(near.point, near.expectation)
        found = on_sample.run(start._replace(nodes=near.estimate.nodes), _LATER_STEPS, quietly)
        found = found._replace(nodes=start.nodes)
    else:
        found = on_sample.run(start, _FIRST_STEPS, quietly)
    for passes in range(1, _MOST_PASSES + 1):
        progress(0, f"pass {passes}")
        if not (point := estimator.if_possible(found.coefficients, found.nodes)):
            break
        point = estimator.rounded(estimator.refined(point), 0)
        of_all = estimator.expectation(point)
        if (height := of_all.log_likelihoods.sum()) < highest * (1 + _ROUNDING):
            break
        best, highest = Estimate(point.coefficients, point.nodes), height
        on_sample.correct(point, of_all)
        found = on_sample.run(best, _LATER_STEPS, quietly)
        gain = on_sample.log_posterior(found) - on_sample.log_posterior(best)
        move = np.abs(found.coefficients - best.coefficients).max()
        if found.converged and abs(gain) < _LAST_GAIN and move < _LAST_MOVE:
            return found._replace(steps=passes)
    return best
