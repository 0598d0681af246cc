"""The eigenvalues of the items' correlations beside those of chance, and the items' loadings."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..scoring.responses import NO_ANSWER, Responses
from ..ties import exceeds
from .one_factor import completed, one_factor_loadings, pointing_up
from .pairwise import pair_sums
from .parallel_analysis import chance_eigenvalues
from .tables import Columns, frame_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Dimensionality:
    """What `dimensionality` gives: the `eigenvalues`, largest first, and beside each its value `by_chance`.

    >>> bank = {f"q{b}": make_item("2pl", a=2, b=b / 2) for b in range(-3, 4)}
    >>> list(stats.dimensionality(simulate_responses(bank, 500, seed=1)).loadings)
    ['factor', 'component1', 'component2']
    """

    eigenvalues: Array
    by_chance: Array
    names: list[str] = field(repr=False)
    loading_columns: Columns = field(repr=False)

    @cached_property
    def loadings(self) -> "pd.DataFrame":
        """Each item's loading on one common `factor`, and on the first principal components, unrotated.

        Those are the ones above chance, and at least two. `loading_columns` has them as arrays.
        """
        return frame_of(self.loading_columns, self.names)


def dimensionality(responses: Responses) -> Dimensionality:
    """Horn's parallel analysis of the items' Pearson correlations, with the items' loadings.

    The eigenvalues e solve R v = e v, and a component's loadings are v √e. `by_chance` is the 95th
    percentile of each eigenvalue in 40 seeded sets of unrelated answers by as many persons.
    Items that differ much in difficulty can raise the second eigenvalue above that without a second trait.
    An item that has no correlation with any other is left out, and has NaN for its loadings.

    Horn, J. L. (1965). A rationale and test for the number of factors in factor analysis.
    Psychometrika, 30, 179–185.

    >>> bank = {f"q{b}": make_item("2pl", a=2, b=b / 2) for b in range(-3, 4)}
    >>> found = stats.dimensionality(simulate_responses(bank, 500, seed=1))
    >>> (found.eigenvalues > found.by_chance)[:3].tolist()
    [True, False, False]
    """
    pairs = pair_sums(responses)
    correlations = pairs.correlations
    is_known = ~np.isnan(correlations)
    if not (used := is_known.sum(axis=1) > 1).any():
        raise InputError("No two items have a correlation. That takes three persons who answered both.")
    cells, factor = np.ix_(used, used), one_factor_loadings(correlations, pairs.persons)
    values, vectors = (each[..., ::-1] for each in np.linalg.eigh(completed(correlations, factor)[cells]))
    given = (responses.answers if used.all() else responses.answers[:, used]) > NO_ANSWER
    by_chance = chance_eigenvalues(
        given.compress(given.any(axis=1), axis=0), pairs.persons[cells], is_known[cells]
    )
    count = max(2, int(exceeds(values, by_chance).cumprod().sum()))
    components = np.full((len(used), count), np.nan)
    components[used] = pointing_up(vectors[:, :count] * np.sqrt(values[:count].clip(0)))
    columns = {"factor": factor} | {f"component{k}": own for k, own in enumerate(components.T, 1)}
    return Dimensionality(values, by_chance, list(responses.items), columns)
