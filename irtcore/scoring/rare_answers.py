"""The answers that so few persons gave that they could tell who it was."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..columns import Column, meaning

FEWEST_TO_SHOW = 5
"""Neither the words nor the mean score of fewer persons are passed on."""


def rare_answers(items: Sequence[Column]) -> frozenset[str]:
    """The meanings of the rare answers. A person counts once, however many items got the same words.

    What the file's own value labels name was offered to everyone, and so is never among them.
    """
    common = {meaning(str(x)) for column in items for pair in column.labels.items() for x in pair}
    persons: dict[str, set[int]] = defaultdict(set)
    for column in items:
        said = {place: meaning(column.answer(place)) for place in column.used}
        common.update(said[place] for place, times in column.used.items() if times >= FEWEST_TO_SHOW)
        if few := [place for place, text in said.items() if text and text not in common]:
            for row in np.flatnonzero(np.isin(column.cells, few)).tolist():
                persons[said[column.cells[row]]].add(row)
    return frozenset(x for x, rows in persons.items() if len(rows) < FEWEST_TO_SHOW and x not in common)
