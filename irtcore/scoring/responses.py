"""Persons' answers to items."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..limits import MOST_CATEGORIES
from ..numerals import some

NO_ANSWER = -1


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


def usable(responses: Responses) -> Responses:
    """Leave out the items that tell nothing, and note all that a fit will do with the rest."""
    notes, varied = list(responses.notes), (responses.counts > 0).sum(axis=1) > 1
    if not varied.all():
        notes.append(
            f"Everyone gave the same answer to {some(np.array(responses.items)[~varied].tolist())},"
            " so they were left out."
        )
        responses = replace(
            responses, answers=responses.answers[:, varied], items=np.array(responses.items)[varied].tolist()
        )
    if len(responses.items) < 2:
        raise InputError("Fewer than two items got differing answers, so there is nothing to fit.")
    notes.append(
        f"The codes run from {responses.codes[0]} to {responses.codes[-1]}; a higher code is a higher answer."
    )
    skipped: dict[str, list[str]] = {}
    for name, used in zip(responses.items, responses.used_codes, strict=True):
        nearby = range(
            max(responses.codes[0], used[0] - MOST_CATEGORIES), min(used[-1], used[0] + MOST_CATEGORIES)
        )
        if unused := [str(code) for code in nearby if code not in used][:8]:
            skipped.setdefault(", ".join(unused), []).append(name)
    for codes, names in list(skipped.items())[:6]:
        where = "any item" if len(names) == len(responses.items) else some(names)
        notes.append(
            f"Nobody chose {codes} on {where}. That category was left out; the others keep their labels."
        )
    if gaps := responses.answers.size - int(responses.counts.sum()):
        notes.append(f"{gaps:,} answers are missing. They are skipped, not scored as wrong.")
    if silent := int((~responses.answered).sum()):
        notes.append(f"Persons without any answer ({silent:,}) are not fitted and get no score.")
    return replace(responses, notes=notes)
