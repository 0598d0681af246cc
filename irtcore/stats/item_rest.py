"""An item's answers against the persons' scores on the other items. It needs no model."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..scoring.responses import NO_ANSWER, Responses


class Rests:
    """Rest scores. Someone who skipped items is taken to do as well on them as on those answered."""

    def __init__(self, responses: Responses, weights: Array | None = None) -> None:
        """`weights` has 1 for an item that counts, −1 for one that counts backwards, and otherwise 0."""
        codes, counts = np.array(responses.codes, float), responses.counts
        self._answers, self._codes = responses.answers, np.append(codes, np.nan)
        self._weights = np.ones(len(counts)) if weights is None else weights
        self.means = counts @ codes / np.maximum(counts.sum(axis=1), 1)
        self._total, self._answered = np.zeros((2, len(self._answers)))
        for i in np.flatnonzero(self._weights).tolist():
            deviations, given = self._share(i)
            self._total += deviations
            self._answered += given

    def scores(self, item: int) -> Array:
        return self._codes[self._answers[:, item]]

    def _share(self, item: int) -> tuple[Array, Array]:
        deviations = np.nan_to_num(self._codes - self.means[item]) * self._weights[item]
        own = self._answers[:, item]
        return deviations[own], (own > NO_ANSWER) & bool(self._weights[item])

    def without(self, item: int | None) -> Array:
        """Each person's sum on the other items; NaN if they answered none."""
        deviations, given = (0.0, 0.0) if item is None else self._share(item)
        others, answered = self._weights * (np.arange(len(self.means)) != item), self._answered - given
        mean = (self._total - deviations) / np.where(answered > 0, answered, np.nan)
        return mean * np.count_nonzero(others) + others @ self.means

    def correlation(self, item: int, undefined: float = 0.0) -> tuple[float, int]:
        """Of the item with its rest score, or else `undefined`; and on how many persons."""
        by_code = ByLevel.of(self._answers[:, item], len(self._codes) - 1, self.without(item))
        return by_code.correlation(self._codes[:-1], undefined), int(by_code.counts.sum())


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
        levels, scores = levels[used], scores[used]
        counts = np.bincount(levels, minlength=count)
        means = np.bincount(levels, scores, count) / np.where(counts, counts, np.nan)
        return cls(counts, means, float(scores.std()) if len(scores) else 0.0)

    def correlation(self, values: Array, undefined: float = 0.0) -> float:
        """With the answers, if they are given these values. It is `undefined` if either does not vary."""
        shares = self.counts / max(self.counts.sum(), 1)
        centred = values - shares @ values
        spread = self.sd * np.sqrt(shares @ centred**2)
        return float(shares * centred @ np.nan_to_num(self.means) / spread) if spread > 1e-9 else undefined

    @property
    def point_biserials(self) -> Array:
        """The correlation with giving each answer."""
        return np.array([self.correlation(one) for one in np.eye(len(self.counts))])


def item_rest_correlations(responses: Responses) -> Array:
    """Each item's correlation with the sum of the others. It is NaN if either does not vary."""
    rests = Rests(responses)
    return np.array([rests.correlation(i, np.nan)[0] for i in range(len(responses.items))])
