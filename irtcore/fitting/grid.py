"""A fit as tables over a grid of θ."""

from collections.abc import Iterator
from typing import NamedTuple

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

    def posteriors(self) -> Iterator[tuple[slice, Array]]:
        """For each block of persons in turn: which they are, and their weights on the nodes."""
        for persons, _, weights, _ in self.data.posteriors(self.log_p, self.priors, self.members):
            yield persons, weights
