"""Write rows as CSV or xlsx so that text stays text, and find formulas that would be read as empty."""

import csv
import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence

from ..numerals import write_number

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
GUARDED = re.compile(rb"'[-=+@\t\r']")
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<>]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def uncalculated_cell(workbook: io.BytesIO | str) -> str:
    """The first cell of an xlsx file that has a formula and no value, as scripts write them, or else ""."""
    try:
        with zipfile.ZipFile(workbook) as archive:
            sheets = (
                archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/sheet")
            )
            return next((found[1].decode() for xml in sheets if (found := _UNCALCULATED.search(xml))), "")
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError):
        return ""  # Reading its cells says what is wrong with it.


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
