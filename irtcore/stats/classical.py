"""The classical analysis of a test, which needs no model."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, ratio
from ..scoring.responses import NO_ANSWER, Responses
from .alpha import alpha_of, spearman_brown
from .item_rest import Rests
from .pairwise import pair_sums
from .sum_scores import sum_scores
from .tables import Columns, frame_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Classical:
    """What `classical` gives. `alpha`, `sem`, `mean` and `sd` are those of the sum of all the items.

    `alpha_as_answered` is for a test of as many items as a person answered on average.

    >>> found = stats.classical(pd.DataFrame({"q1": [0, 1, 1, 1], "q2": [0, 0, 1, 1], "q3": [0, 0, 0, 1]}))
    >>> found.mean, found.sums["persons"].tolist()
    (1.5, [1, 1, 1, 1])
    """

    alpha: float
    alpha_as_answered: float
    sem: float
    mean: float
    sd: float
    names: list[str] = field(repr=False)
    item_columns: Columns = field(repr=False)
    sum_values: Array = field(repr=False)
    sum_columns: Columns = field(repr=False)

    @cached_property
    def items(self) -> "pd.DataFrame":
        """Each item's `n`, `mean`, `item_rest` and `alpha_if_dropped`. `item_columns` has them as arrays."""
        return frame_of(self.item_columns, self.names)

    @cached_property
    def sums(self) -> "pd.DataFrame":
        """Each sum of the answers given, with how many `persons` have it and how many are `complete`."""
        return frame_of(self.sum_columns, self.sum_values, "sum")


def _distribution(responses: Responses) -> tuple[Array, Columns]:
    sums = sum_scores(responses)
    for column in responses.constant:
        sums += np.nan_to_num(column.values)[column.cells]
    values, persons = np.unique_counts(sums[responses.answered])
    of_complete, times = np.unique_counts(sums[responses.answers.min(axis=1) > NO_ANSWER])
    complete = np.zeros_like(persons)
    complete[values.searchsorted(of_complete)] = times
    return values, {"persons": persons, "complete": complete}


def classical(responses: Responses) -> Classical:
    """Cronbach's alpha, the standard error of measurement, the sums' distribution and a table of the items.

    For k items, alpha = k / (k − 1) × (1 − Σ var(item) / var(sum)), and SEM = sd(sum) × √(1 − alpha).
    Each covariance is from the persons who answered both items. An item that all answered alike counts in
    the sums, but not in alpha.

    Cronbach, L. J. (1951). Coefficient alpha and the internal structure of tests. Psychometrika, 16, 297–334.

    >>> found = stats.classical(pd.DataFrame({"q1": [0, 1, 1, 1], "q2": [0, 0, 1, 1], "q3": [0, 0, 0, 1]}))
    >>> round(found.alpha, 2), found.items["item_rest"].round(2).tolist()
    (0.75, [0.52, 0.71, 0.52])
    """
    responses = responses.unbanded
    counts = responses.counts
    answers, varies = counts.sum(axis=1), (counts > 0).sum(axis=1) > 1
    alpha = alpha_of(pair_sums(responses).covariances[np.ix_(varies, varies)])
    if_dropped = np.full(len(counts), alpha.whole)
    if_dropped[varies] = alpha.if_dropped
    means = ratio(counts @ np.array(responses.codes, float), answers)
    share_answered = float(ratio(answers[varies].sum(), varies.sum() * responses.answered.sum()))
    # Covariances from different persons may contradict each other, and then give a variance below 0.
    sd = alpha.sum_variance**0.5 if alpha.sum_variance >= 0 else np.nan
    return Classical(
        alpha.whole,
        spearman_brown(alpha.whole, share_answered),
        sd * (1 - alpha.whole) ** 0.5 if alpha.whole <= 1 else np.nan,
        float(np.nansum(means) + sum(code for column in responses.constant for code in column.tally)),
        sd,
        list(responses.items),
        {
            "n": answers,
            "mean": means,
            "item_rest": Rests(responses).correlations[0].copy(),
            "alpha_if_dropped": if_dropped,
        },
        *_distribution(responses),
    )
