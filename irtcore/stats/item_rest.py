"""An item's answers against the persons' scores on the other items. It needs no model."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array, ratio
from ..remembering import remembered
from ..scoring.responses import NO_ANSWER, Responses
from ..threads import by_block
from .pairwise import pair_sums

_ROUNDING = 1e-10
"""A rest score whose variance is no larger a share of the items' does not vary."""


def _means(responses: Responses) -> Array:
    return responses.counts @ np.array(responses.codes, float) / responses.counts.sum(axis=1).clip(1)


def _deviations(responses: Responses, means: Array, rows: slice) -> tuple[Array, Array]:
    """Some persons' answers less the items' `means`, or else 0; and 1 where they gave an answer."""
    answers = responses.answers[rows]
    deviations, given = np.array(responses.codes, float).take(answers), (answers > NO_ANSWER).astype(float)
    deviations -= means
    deviations *= given
    return deviations, given


def _rest_sums(responses: Responses, weights: Array) -> Array:
    """For each item x with its rest r: the persons who have both, and their Σx, Σx², Σr, Σr² and Σxr."""
    means, counts = _means(responses), np.abs(weights)

    def of_block(rows: slice) -> Array:
        x, given = _deviations(responses, means, rows)
        total, answered, squares, found = x @ weights, given @ counts, x**2, np.zeros((6, len(weights)))
        for own in np.unique(counts).tolist():
            # r = u (total − weight × x), where u is 1 over the number of the other answers.
            u = (has_rest := answered > own) / (answered - own).clip(1)
            factors = np.array([has_rest, u, u**2, mean := u * total, u * mean, mean**2])
            by_one, by_x, by_square = factors @ given, factors @ x, factors @ squares
            rests = by_one[3] - weights * by_x[1]
            rest_squares = by_one[5] - 2 * weights * by_x[4] + weights**2 * by_square[2]
            products = by_x[3] - weights * by_square[1]
            found += np.array([by_one[0], by_x[0], by_square[0], rests, rest_squares, products]) * (
                counts == own
            )
        return found

    return np.sum([*by_block(of_block, responses.answers)], axis=0)


@remembered
def _correlations(responses: Responses, listed_weights: tuple[float, ...]) -> tuple[Array, Array]:
    """Each item's correlation with its rest, or NaN if either does not vary; and on how many persons."""
    weights, persons = np.array(listed_weights, float), responses.counts.sum(axis=1)
    if (persons == responses.answered.sum()).all():
        between, others = pair_sums(responses).covariances, weights * (1 - np.eye(len(weights)))
        own, of_rest = between.diagonal(), (others @ between * others).sum(axis=1)
        crossed, persons = (others * between).sum(axis=1), persons * others.any(axis=1)
    else:
        persons, *sums = _rest_sums(responses, weights)
        x, squares, rest, rest_squares, products = ratio(sums, persons)
        own, of_rest, crossed = squares - x**2, rest_squares - rest**2, products - x * rest
    least = _ROUNDING * np.fmax.reduce(own, initial=1e-8)
    spreads = np.sqrt(np.where((own > least) & (of_rest > least), own * of_rest, np.nan))
    return (crossed / spreads).clip(-1, 1), persons.astype(int)


class Rests:
    """Rest scores. Someone who skipped items is taken to do as well on them as on those answered."""

    def __init__(self, responses: Responses, weights: Array | None = None) -> None:
        """`weights` has 1 for an item that counts, −1 for one that counts backwards, and otherwise 0."""
        self._responses, self.means = responses, _means(responses)
        self._weights = np.ones(len(self.means)) if weights is None else weights

    @cached_property
    def _totals(self) -> Array:
        """Each person's weighted sum of deviations, and how many of her answers count."""

        def of_block(rows: slice) -> Array:
            deviations, given = _deviations(self._responses, self.means, rows)
            return np.array([deviations @ self._weights, given @ np.abs(self._weights)])

        return np.hstack([*by_block(of_block, self._responses.answers)])

    def without(self, item: int | None) -> Array:
        """Each person's sum on the other items; NaN if they answered none."""
        (total, answered), others = self._totals, self._weights * (np.arange(len(self.means)) != item)
        if item is not None and self._weights[item]:
            own = self._responses.answers[:, item].astype(np.intp)
            deviations = np.append(np.subtract(self._responses.codes, self.means[item]), 0)
            total, answered = (
                total - (deviations * self._weights[item]).take(own),
                answered - (own > NO_ANSWER),
            )
        return ratio(total, answered) * np.count_nonzero(others) + others @ self.means

    @cached_property
    def correlations(self) -> tuple[Array, Array]:
        """Each item's correlation with its rest, or NaN if either does not vary; and on how many persons."""
        return _correlations(self._responses, tuple(self._weights.tolist()))

    def correlation(self, item: int) -> tuple[float, int]:
        """One item's `correlations`, with 0 for NaN."""
        r, persons = self.correlations
        return 0.0 if np.isnan(r[item]) else float(r[item]), int(persons[item])


class ByLevel(NamedTuple):
    """Some score of the persons who gave each answer."""

    counts: Array
    means: Array
    """NaN for an answer that nobody gave."""
    sd: float
    """Among all who answered."""

    @classmethod
    def of(cls, levels: Array, count: int, scores: Array) -> "ByLevel":
        used = (levels > NO_ANSWER) & ~np.isnan(scores)
        levels, scores = (x if used.all() else x[used] for x in (levels.astype(np.intp), scores))
        counts = np.bincount(levels, minlength=count)
        means = np.bincount(levels, scores, count) / np.where(counts, counts, np.nan)
        return cls(counts, means, float(scores.std()) if len(scores) else 0.0)

    def correlation(self, values: Array) -> float:
        """Its correlation with the answers if they have these values, or 0 if either does not vary."""
        shares = self.counts / max(self.counts.sum(), 1)
        centred = values - shares @ values
        spread = self.sd * np.sqrt(shares @ centred**2)
        return float(shares * centred @ np.nan_to_num(self.means) / spread) if spread > 1e-9 else 0.0

    @property
    def point_biserials(self) -> Array:
        """The correlation with giving each answer."""
        return np.array([self.correlation(one) for one in np.eye(len(self.counts))])
