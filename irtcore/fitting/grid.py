"""A fit as tables over a grid of θ."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, some_rows
from ..progress import Progress
from ..scoring.likelihood import Likelihoods
from ..threads import in_threads

Sums = dict[Any, Array]


def total_of(parts: Iterable[Sums]) -> Sums:
    """The sums of all the `parts`, added by name."""
    total: Sums = {}
    for part in parts:
        total |= {name: total.get(name, 0) + value for name, value in part.items()}
    return total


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
        """The category of each row of `log_p`."""
        return np.arange(len(self.log_p)) - self.data.starts[self.data.item_of_row]

    def sampled(self, most: int) -> "Grid":
        """The same tables, with a fixed random choice of at `most` so many persons."""
        if isinstance(rows := some_rows(len(self.members), most), slice):
            return self
        return self._replace(members=self.members[rows], data=self.data.only(rows))

    def posteriors(self) -> Iterator[tuple[slice, Array]]:
        """For each block of persons in turn: which they are, and their weights on the nodes."""
        for persons, _, weights, _ in self.data.posteriors(self.log_p, self.priors, self.members):
            yield persons, weights

    def total(self, sums: Callable[["Grid"], Iterable[Sums]], progress: Progress, label: str) -> Sums:
        """The total of the named `sums` of each block of persons, worked out on several cores."""
        parts = [self._replace(members=self.members[persons], data=data) for persons, data in self.data.parts]
        total: Sums = {}
        progress(0, label)
        for done, found in enumerate(in_threads(lambda part: total_of(sums(part)), parts), 1):
            total = total_of([total, found])
            progress(done / len(parts), label)
        return total
