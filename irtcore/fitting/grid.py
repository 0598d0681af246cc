"""A fit as tables over a grid of θ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..scoring.likelihood import Likelihoods


class Grid(NamedTuple):
    theta: Array
    """Evenly spaced nodes, on the scale of the fitted bank."""
    log_p: Array
    """A row for each category of each item, as `data` has them, and a column for each node."""
    priors: Array
    """A row for each population, which sums to 1."""
    members: Array
    """For each person who gave an answer, a row of `priors`."""
    data: Likelihoods

    @property
    def category_of_row(self) -> Array:
        """For each row of `log_p`."""
        return np.arange(len(self.log_p)) - self.data.starts[self.data.item_of_row]

    def posteriors(self) -> Iterator[tuple[slice, Array]]:
        """For each block of persons in turn: which they are, and their weights on the nodes."""
        for persons, _, weights, _ in self.data.posteriors(self.log_p, self.priors, self.members):
            yield persons, weights
