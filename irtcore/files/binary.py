"""Workbooks and the files of SPSS and Stata, each through its library. These are slow to import."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from ..columns import check_size
from ..errors import InputError
from ..frames import text_of
from ..limits import MOST_CELLS, MOST_PERSONS
from ..numerals import some

if TYPE_CHECKING:
    import pandas as pd

_MOST_SHEETS = 50
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<>]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)
Worksheet = tuple[str, Callable[[], Iterator[list[str]]], int]
"""Its title, its rows and their number."""


def too_large(megabytes: int) -> str:
    return f"This file is larger than the limit of {megabytes} MB, unpacked size included."


@contextmanager
def _opening(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BaseException as error:  # A damaged file can fail anywhere, and Rust's panics are no Exceptions.
        if isinstance(error, InputError | KeyboardInterrupt | SystemExit):
            raise
        raise InputError(
            f"This file is damaged or protected by a password, or is no {kind}. Save it again as xlsx or CSV."
        ) from None


def _rows(start: Callable[[], Iterable[Sequence[object]]]) -> Iterator[list[str]]:
    with _opening("workbook"):
        values = iter(start())
    while True:
        with _opening("workbook"):
            chunk = list(islice(values, 200))
        if not chunk:
            return
        yield from (["" if value is None else text_of(value) for value in row] for row in chunk)


def worksheets(content: bytes, megabytes: int, needs_values: bool) -> list[Worksheet] | None:
    """The visible sheets of an xlsx, xls or ods file. None if it is no workbook."""
    with _opening("workbook"):
        if content.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            if sum(entry.file_size for entry in archive.infolist()) > megabytes * 2**20:
                raise InputError(too_large(megabytes))
            for name in archive.namelist() if needs_values else ():
                if name.startswith("xl/worksheets/sheet") and (
                    cell := _UNCALCULATED.search(archive.read(name))
                ):
                    raise InputError(
                        f"Cell {cell[1].decode()} holds a formula that was never calculated."
                        " Open the file in a spreadsheet, and save it."
                    )
            return _whole(content) if "content.xml" in archive.namelist() else _streamed(content)
        return _whole(content) if content.startswith(b"\xd0\xcf\x11\xe0") else None


def _streamed(content: bytes) -> list[Worksheet]:
    """Row by row, so that one stray cell in the far corner of an xlsx file costs no memory."""
    from openpyxl import load_workbook

    tabs = load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
    shown = [tab for tab in tabs if tab.sheet_state == "visible"][:_MOST_SHEETS]
    found: list[Worksheet] = [
        (tab.title, partial(_rows, partial(tab.iter_rows, values_only=True)), tab.max_row or 0)
        for tab in shown
    ]
    for tab in shown:
        tab.reset_dimensions()
    return found


def _whole(content: bytes) -> list[Worksheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    shown = [tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible]
    return [
        (tab.name, partial(_rows, partial(tab.to_python, skip_empty_area=False)), tab.height)
        for tab in map(book.get_sheet_by_name, shown[:_MOST_SHEETS])
    ]


def labelled_table(
    content: bytes, encoding: str | None
) -> "tuple[pd.DataFrame, dict[str, dict[float, str]], str] | None":
    """The table of an SPSS or Stata file, its value labels, and a remark. None if it is neither."""
    is_spss = content.startswith((b"$FL2", b"$FL3"))
    if not is_spss and not _STATA.match(content):
        return None
    import pyreadstat

    read = partial(pyreadstat.read_sav if is_spss else pyreadstat.read_dta, encoding=encoding or None)
    with _opening("SPSS or Stata file in this encoding"):
        about = read(io.BytesIO(content), metadataonly=True, user_missing=True)[1]
        width = about.number_columns or 1
        check_size(about.number_rows or 0, width)
        # Not every file states its length.
        frame = read(io.BytesIO(content), row_limit=min(MOST_PERSONS, MOST_CELLS // width) + 1)[0]
    labels = {
        title: {float(code): str(label) for code, label in own.items() if not isinstance(code, str)}
        for title, own in about.variable_value_labels.items()
    }
    declared = list(about.missing_ranges)
    remark = f"The codes that the file declares as missing were read as no answer, in {some(declared)}."
    return frame, labels, remark * bool(declared)
