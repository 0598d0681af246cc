"""Write rows as CSV or xlsx so that text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

from ..numerals import write_number

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
GUARDED = re.compile(rb"'[-=+@\t\r']")


def _csv_cell(value: object, point: str) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    if isinstance(value, float):
        return write_number(value).replace(".", point) if math.isfinite(value) else None
    return value


def unguarded(text: str) -> str:
    """Remove the apostrophe that `csv_bytes` puts before text that a spreadsheet would run."""
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_STARTS) else text


def csv_bytes(rows: Iterable[Sequence[object]], semicolons: bool = False) -> bytes:
    """With `semicolons` go decimal commas, as a European Excel expects."""
    text, (separator, point) = io.StringIO(), (";", ",") if semicolons else (",", ".")
    csv.writer(text, delimiter=separator).writerows(
        [_csv_cell(value, point) for value in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark to see UTF-8.


def xlsx_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    from openpyxl import Workbook  # Slow to import, and seldom needed.
    from openpyxl.cell import WriteOnlyCell

    book = Workbook()
    sheet = book.worksheets[0]

    def cell(value: object) -> object:
        if value is None:
            return None
        # openpyxl would round a float to 16 digits, and take a text that starts with = for a formula.
        written = WriteOnlyCell(sheet, write_number(value) if isinstance(value, float) else str(value))
        written.data_type = "s" if isinstance(value, str) else "n"
        return written

    for row in rows:
        sheet.append([cell(value) for value in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
