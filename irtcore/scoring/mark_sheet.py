"""Each person's real marks on each question, with who she is. None of it may be stored."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .responses import Responses


@dataclass(frozen=True, eq=False)
class MarkSheet:
    """The marks of persons on items, both in the order of the file."""

    items: list[str]
    """Those that all answered alike are among them."""
    points: Array
    """Persons × items. It is NaN for a question that was not given, or a blank that is not wrong."""
    full_marks: Array
    answered: Array
    """Persons × items. A blank is no answer, even where it counts as wrong."""
    absent: Array
    """Whether each person is marked as absent, or gave no answer at all."""
    identity: dict[str, list[str]]
    """The columns that say who each person is, by title, with their cells as they were written."""


def _full_marks(responses: Responses, item: str, points: Array) -> float:
    """What the file says, or else the top of the scale that the items share, or else the best mark."""
    if item in responses.full_marks:
        return responses.full_marks[item]
    if item in responses.chosen:
        return 1
    top, best = responses.codes[-1], float(np.fmax.reduce(points, initial=0))
    share_a_top = 2 * np.count_nonzero(responses.counts[:, -1]) > len(responses.items)
    return top if share_a_top and (best != 1 or top == 1) else best or 1


def identity_of(responses: Responses) -> dict[str, list[str]]:
    if not responses.identity:
        title, names = responses.first_column
        return {title: list(map(str, names))}
    return {x.title: [x.texts[cell] for cell in x.cells.tolist()] for x in responses.identity}


def mark_sheet(responses: Responses) -> MarkSheet:
    real = responses.unbanded
    columns = {column.title: column for column in real.columns}
    items = [name for name in real.items_as_read if name in columns]
    items += [name for name in columns if name not in items]
    points = np.column_stack([columns[name].values[columns[name].cells] for name in items])
    answered = ~np.isnan(points)
    for i, name in enumerate(items):
        if name in real.skipped:
            answered[:, i] &= ~real.skipped[name]
    full_marks = np.array([_full_marks(real, *own) for own in zip(items, points.T, strict=True)], float)
    return MarkSheet(items, points, full_marks, answered, np.isnan(points).all(axis=1), identity_of(real))
