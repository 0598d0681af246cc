"""Undo the rounding of marks that were scaled to a total, as Moodle's 0.71 for one mark of 14 out of 10."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...columns import Column, Marking, Table
from ...numerals import write_number
from ...reading import Reading

_MOST_UNITS = 400
_ROUNDING = 0.005 + 1e-9


def _exact(worths: Array, total: float) -> Array | None:
    """The smallest whole numbers of units that add up to the total, and are written as these worths."""
    if not 1e-6 < abs(worths.sum() - total) <= _ROUNDING * len(worths):
        return None
    for count in range(len(worths), _MOST_UNITS):
        # Marks are kept to nine places. Multiples of one such unit keep their ratios, and so a pass mark.
        unit = round(total / count, 9)
        units = np.rint(worths / unit)
        if units.sum() == count and (abs(units * unit - worths) <= _ROUNDING).all():
            return (units * unit).round(9)
    return None


def _worths(columns: Sequence[Column]) -> dict[Column, float]:
    return {x: x.marking.full for x in columns if x.marking and x.marking.full and not x.marking.key}


def _scaled(column: Column, written: float, worth: float) -> Column:
    values = (column.values / written * worth).round(9)
    texts = [write_number(x) if np.isfinite(x) else own for x, own in zip(values, column.texts, strict=True)]
    return replace(column, texts=texts, values=values, marking=Marking(worth))


def with_exact_marks(table: Table, reading: Reading) -> Table:
    """The table with marks that add up to the total that it states, if only rounding kept them from that."""
    if len(stated := _worths(table.columns)) < 3:
        return table
    total = stated.pop(max(stated, key=stated.__getitem__))
    if (exact := _exact(np.array([*stated.values()]), total)) is None:
        return table
    reading.note(f"The file rounds its marks. They were unrounded, to add up to {write_number(total)}.")
    scaled = {x: _scaled(x, stated[x], worth) for x, worth in zip(stated, exact.tolist(), strict=True)}
    return replace(table, columns=[scaled.get(x, x) for x in table.columns])
