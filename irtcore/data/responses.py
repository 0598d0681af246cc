"""Persons' answers to items."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array

NO_ANSWER = -1
Progress = Callable[[float, str], None]
"""Hears the share of the work that is done, and what is being done."""


def quietly(share: float, text: str) -> None:
    """The progress listener that says nothing."""


@dataclass(frozen=True, eq=False)
class Responses:
    answers: Array
    """Persons × items: each answer's place in `codes`, or `NO_ANSWER`."""
    codes: Sequence[int]
    """The codes in use, in ascending order."""
    items: Sequence[str]
    persons: Sequence[str] | None = None
    """IDs, if the file had them."""
    notes: Sequence[str] = ()
    """What was done to the data in reading it."""

    def __repr__(self) -> str:
        return (
            f"<Responses: {len(self.answers):,} persons, {len(self.items)} items, codes {list(self.codes)}>"
        )

    @cached_property
    def counts(self) -> Array:
        """How often each item (rows) got each code (columns)."""
        return np.column_stack([(self.answers == k).sum(axis=0) for k in range(len(self.codes))])

    @cached_property
    def used_codes(self) -> list[list[int]]:
        return [[code for code, count in zip(self.codes, row, strict=True) if count] for row in self.counts]

    @cached_property
    def categories(self) -> Array:
        """The answers as categories 0..m of each item, skipping the codes that it never got."""
        categories = self.answers.copy()
        for i in np.flatnonzero(~self.counts.all(axis=1)):
            renumbered = np.append(np.cumsum(self.counts[i] > 0) - 1, NO_ANSWER)
            categories[:, i] = renumbered[self.answers[:, i]]
        return categories

    @cached_property
    def answered(self) -> Array:
        """Whether each person gave any answer."""
        return self.answers.max(axis=1) > NO_ANSWER

    def reversed(self, names: Collection[str]) -> "Responses":
        """With the scale of some items turned round, so that the lowest code becomes the highest."""
        share_a_scale = 2 * self.counts[:, [0, -1]].all(axis=1).sum() > len(self.items)
        recoded = []
        for name, used in zip(self.items, self.used_codes, strict=True):
            ends = self.codes if (share_a_scale and len(used) > 2) or not used else used
            recoded.append(
                [ends[0] + ends[-1] - code if name in names and code in used else code for code in self.codes]
            )
        codes, answers = sorted(set().union(*recoded)), self.answers.copy()
        for i, own in enumerate(recoded):
            answers[:, i] = np.append(np.searchsorted(codes, own), NO_ANSWER)[self.answers[:, i]]
        return replace(self, answers=answers, codes=codes)
