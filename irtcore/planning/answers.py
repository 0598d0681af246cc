"""What more categories add to a rating item, and more options to a multiple-choice item."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Parameter
from ..quadrature import normal_weights
from ..scoring.population import STANDARD
from ..ties import first_largest, rounded
from .plan import COARSE, Plan


class Comparison(NamedTuple):
    """Plans that differ in their number of answers, which runs along the last axis. It is for drawing."""

    information: Array
    """Over `COARSE`, on one more axis."""

    def reliability(self, times: Parameter = 1.0) -> Array:
        """The reliability with so many `times` the items."""
        return STANDARD.eap_reliability(COARSE, self.information * np.asarray(times)[..., None])

    @property
    def gains(self) -> Array:
        """The share by which each plan after the first raises the persons' mean information."""
        means = self.information @ normal_weights(COARSE)
        return means[..., 1:] / means[..., :-1] - 1


def _compared(plans: Iterable[Plan]) -> Comparison:
    return Comparison(np.stack([plan.information(COARSE) for plan in plans], axis=-2))


def by_categories(plan: Plan, counts: Iterable[int]) -> Comparison:
    return _compared(plan.replace(categories=count) for count in counts)


def by_options(plan: Plan, counts: Iterable[float]) -> Comparison:
    return _compared(plan.replace(options=count) for count in counts)


def reliability_with(plan: Plan, categories: Array) -> Array:
    """The reliability with each row's own number of `categories`, which one batch cannot hold."""
    distinct = np.unique(categories).astype(int).tolist()
    return np.sum([plan.replace(categories=k).reliability() * (categories == k) for k in distinct], axis=0)


def uncut_reliability(plan: Plan) -> Array:
    """What no number of categories can pass: a hidden response that is seen has the information a² / 3."""
    information = np.multiply(plan.items, np.square(plan.slope)) / 3
    return information / (1 + information)


def items_in_the_same_time(options: Parameter, other: Parameter, question: Parameter) -> Array:
    """How many items with the `other` number of options take as long as one with `options`.

    The `question` itself takes as long as so many options.
    """
    return np.add(question, options) / np.add(question, other)


def best_count(reliability: Array, counts: range, chosen: Array) -> Array:
    """The count with the highest reliability (last axis). The `chosen` one stays if two decimals tie."""
    written = rounded(reliability, 2)
    is_as_good = (written == written.max(axis=-1, keepdims=True)) & (np.array(counts) == chosen)
    best = np.array(counts)[first_largest(reliability)][..., None]
    return np.where(is_as_good.any(axis=-1, keepdims=True), chosen, best)
