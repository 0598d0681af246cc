"""The real marks of a question, beside the codes that a fit takes for them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..columns import Column, Marking
from ..numerals import some, write_number
from ..reading import Reading


def is_a_mark(value: float, full: float | None) -> bool:
    """A 9 may mean no answer elsewhere, but not on a question that is worth 10."""
    return full is not None and 0 < value <= full


def holding(column: Column, values: Array, noughts: Array | None = None) -> Column:
    """The column with these numbers at its places, and with 0 for the persons in `noughts`."""
    cells = column.cells
    if noughts is not None:
        cells = np.where(noughts, len(values), cells.astype(np.min_scalar_type(len(values))))
        values = np.append(values, 0)
    texts = ["" if np.isnan(x) else write_number(x) for x in values.tolist()]
    marking = column.marking and Marking(column.marking.full)
    return replace(column, cells=cells, texts=texts, values=values, labels={}, marking=marking)


def turning_sum(marks: Column) -> float:
    """What a mark and its reverse add up to."""
    full = marks.marking.full if marks.marking else None
    return full or min(marks.tally, default=0) + max(marks.tally, default=0)


def turned_marks(marks: Column) -> Column:
    return holding(marks, turning_sum(marks) - marks.values)


def as_right_or_wrong(column: Column, points: Array) -> Column:
    """Scores of 1 for full marks and 0 for less. There are `points` for each place."""
    points = np.where(np.isfinite(points), points, np.nan)
    full = (column.marking and column.marking.full) or np.fmax.reduce(points, initial=0) or 1
    return holding(column, np.where(np.isnan(points), np.nan, points >= full))


def keyed_points(column: Column, right: Mapping[int, float], was_right: Collection[int]) -> Array:
    """For each place in a column of options, its marks; NaN for no answer.

    `right` has 1 or 0 for each answer by the present key, and `was_right` the places of the file's key.
    The file's points may have been given by hand, so they stand unless the key has changed for that option.
    """
    marking = column.marking or Marking(1)
    full, points = marking.full or 1, np.full(len(column.texts), np.nan)
    given = points if marking.points is None else marking.points
    wrong = [given[x] for x in right if x not in was_right and given[x] <= 0]
    penalty = max(wrong, default=0)
    for place, is_right in right.items():
        stands = marking.points is not None and bool(is_right) == (place in was_right)
        points[place] = given[place] if stands else full if is_right else penalty
    return points


def full_marks_of(items: Sequence[Column], marked: Collection[str], reading: Reading) -> dict[str, float]:
    """What the file states. Any other item that is `marked` is worth the best mark that anyone got."""
    stated = {x.title: x.marking.full for x in items if x.marking and x.marking.full}
    best = {x.title: max([*x.tally, 0]) or 1 for x in items if x.title in marked and x.title not in stated}
    if guessed := [name for name, mark in best.items() if mark != 1]:
        reading.caution(
            f"The file does not give the full marks of {some(guessed)}, so the best that anyone got"
            " are taken. To give them, add a row labelled Max points."
        )
    return stated | best
