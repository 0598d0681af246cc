"""Write rows as CSV or xlsx so that text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

from ..numerals import write_number

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
GUARDED = re.compile(r"'[-=+@\t\r']")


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
    """The rows as a CSV file. With `semicolons` go decimal commas, as a European Excel expects."""
    content, (separator, point) = io.BytesIO(), (";", ",") if semicolons else (",", ".")
    # Excel needs the byte-order mark to see UTF-8.
    text = io.TextIOWrapper(content, "utf-8-sig", newline="")
    csv.writer(text, delimiter=separator).writerows(
        [_csv_cell(value, point) for value in row] for row in rows
    )
    text.flush()
    return content.getvalue()


class _Exact(float):
    """XlsxWriter asks for 16 digits, and a float may need 17 to read back as it was."""

    def __format__(self, _: str) -> str:
        return write_number(self)


def workbook_bytes(sheets: Mapping[str, Iterable[Sequence[object]]]) -> bytes:
    """An xlsx file with the rows of each sheet, whose first row stays in view."""
    from xlsxwriter import Workbook  # Slow to import, and seldom needed.

    # Otherwise the cells go through temporary files, which stay if the work is cancelled.
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.set_column("A:AZ", 14)
            for i, row in enumerate(rows):
                for k, value in enumerate(row):
                    if isinstance(value, str):
                        sheet.write_string(i, k, value)
                    elif isinstance(value, Real) and math.isfinite(value):
                        sheet.write_number(i, k, _Exact(value))
    return content.getvalue()


def xlsx_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    return workbook_bytes({"Sheet": rows})
