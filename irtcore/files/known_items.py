"""Find the header of a file that is to be scored. The bank tells which columns are items."""

from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from ..columns import cell_value
from ..reading import Reading
from ..scoring.bank import Bank
from ..texts import clean
from .cells import Row, Sheet
from .response_header import Header, header_of, with_row_names
from .sheets import unguarded


def _naming_row(sheet: Sheet, names: Collection[str]) -> tuple[int, Row | None]:
    """The first of the rows that name the most items, and how many they name."""
    counted = ((sum(cell in names for cell in set(map(unguarded, row.cells))), row) for row in sheet.head)
    return max(counted, key=lambda pair: pair[0], default=(0, None))


def header_naming(bank: Bank, sheets: Sequence[Sheet], reading: Reading) -> tuple[Sheet, Header]:
    """The sheet and the row that name the bank's items, or else whatever header the file has."""
    names = {clean(str(name)) for name in bank}
    (count, row), sheet = max(((_naming_row(each, names), each) for each in sheets), key=lambda x: x[0][0])
    if not count or row is None:
        return sheet, header_of(sheet, reading)
    below, last = [other for other in sheet.head if other.number > row.number], row
    labels = {clean(label).casefold() for own in bank.labels.values() for label in own}
    # Survey tools put the questions' wording under their names.
    for other in islice(below[:-1], 2):
        cells = {
            cell for title, cell in zip(row.cells, other.cells, strict=False) if unguarded(title) in names
        }
        if len(cells) < max(count, 2) or any(
            cell_value(x) != np.inf or x.casefold() in labels for x in cells
        ):
            break
        reading.leave_out(f"Row {other.number} holds text under every item, and was left out.")
        last = below.pop(0)
    return sheet, Header(with_row_names(row.cells, below), last.number)
