"""Who was absent. She keeps her row, and gets no score."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..columns import Column
from ..reading import Reading

ABSENT = re.compile(
    r"abs\.?|absente?|excused|ill|sick|no.?show|not present|did not (attend|sit|take)|missing|dna|dns|krank"
    r"|abwesend|fehlt|gefehlt|entschuldigt|ausente|assente|afwezig|ziek",
    re.IGNORECASE,
)
_MOST_REMARKS = 200


def _says_so(column: Column) -> Array:
    return np.array([bool(ABSENT.fullmatch(text)) for text in column.texts])[column.cells]


def _emptied(column: Column, persons: Array) -> Column:
    marking = column.marking
    if marking and marking.points is not None:
        versions = [*marking.versions, ""] * bool(marking.versions)
        marking = marking._replace(points=np.append(marking.points, np.nan), versions=versions)
    cells = np.where(persons, len(column.texts), column.cells.astype(np.min_scalar_type(len(column.texts))))
    values = np.append(column.values, np.nan)
    return replace(column, cells=cells, texts=[*column.texts, ""], values=values, marking=marking)


def without_the_absent(
    items: list[Column], others: Sequence[Column], words: Collection[str], reading: Reading
) -> list[Column]:
    """The items with empty cells for each person who is called absent, and has no answer but noughts.

    The `words` say so in place of an answer. In the `others`, such as a status, any such word does.
    """
    is_absent = np.zeros(len(items[0].cells), bool)
    for column in items * bool(words) + [x for x in others if len(x.texts) <= _MOST_REMARKS]:
        if any(map(ABSENT.fullmatch, column.texts)):
            is_absent |= _says_so(column)
    for column in items if is_absent.any() else ():
        is_nothing = np.isnan(column.values) | (column.values == 0) | [text in words for text in column.texts]
        is_absent &= is_nothing[column.cells]
    # So many are rather patients in whom a sign is absent.
    if not is_absent.any() or not (words or 3 * is_absent.sum() < len(is_absent)):
        return items
    reading.note(f"Persons who are marked as absent ({is_absent.sum():,}) keep their rows, and get no score.")
    return [_emptied(column, is_absent) for column in items]
