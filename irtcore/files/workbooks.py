"""The sheets of xlsx, xls and ods files. Their library is slow to import."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from ..columns import check_size
from ..errors import InputError
from ..frames import text_of
from .merged_cells import Merge, filled_down, merges_of_ods

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_MOST_SHEETS = 50
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]{1,3})(\d+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<>]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_FILLED_COLUMN = re.compile(rb'<c r="([A-Z]{1,3})\d{1,9}"[^<>/]*><(?!/)')
_LAST_FILLED = re.compile(rb'.*<c r="([A-Z]{1,3}(\d{1,9}))"[^<>/]*><(?!/)', re.DOTALL)
_GAP_IN_ODS = re.compile(
    rb'rows-repeated="\d{5,9}"[^<>]*>(?:<table:table-cell[^<>]*/>)+</table:table-row>'
    rb'|columns-repeated="\d{4,9}"/><table:table-cell [^<>]*value-type'
)
_MOST_EMPTY = 3_000_000
"""The library holds every empty cell on the way to a stray one in memory."""
_MERGED_ROWS_IN_ODS = re.compile(rb'number-rows-spanned="(?!1")')


class Worksheet(NamedTuple):
    title: str
    rows: Callable[[], Iterator[list[str]]]
    length: int
    uncalculated: Mapping[int, str]
    """By column, counted from 0, the first cell that has a formula and no value."""


def never_calculated(cell: str) -> str:
    return (
        f"Cell {cell} holds a formula that was never calculated. Open the file in a spreadsheet, and save it."
    )


def too_large(megabytes: int) -> str:
    return f"This file is larger than the limit of {megabytes} MB, unpacked size included."


@contextmanager
def opening(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BaseException as error:  # A damaged file can fail anywhere, and Rust's panics are no Exceptions.
        if isinstance(error, InputError | KeyboardInterrupt | SystemExit):
            raise
        raise InputError(
            f"This file is damaged or protected by a password, or is no {kind}. Save it again as xlsx or CSV."
        ) from None


def _rows(tab: "CalamineSheet", merges: list[Merge]) -> Iterator[list[str]]:
    """An error such as #DIV/0! must not pass for an empty cell."""
    margin = [""] * (tab.start or (0, 0))[1]
    rows = (margin + list(map(text_of, row)) for row in tab.iter_rows(preserve_errors=True))
    return filled_down(rows, merges) if merges else rows


def _column_number(letters: bytes) -> int:
    return int(sum((x - 64) * 26**i for i, x in enumerate(letters[::-1])))


def _stray_cell(xml: bytes) -> str:
    """The name of a cell of an xlsx sheet that lies far from the others, if any does."""
    if not (last := _LAST_FILLED.match(xml)):
        return ""
    filled, height = _FILLED_COLUMN.findall(xml), int(last[2])
    places = {_column_number(name): name for name in set(filled)}
    if (max(places) - len(places)) * max(height, 1500) > _MOST_EMPTY:
        return str(re.findall(rb'<c r="(%b\d+)"[^<>/]*><(?!/)' % places[max(places)], xml)[0].decode())
    if height * len(places) > _MOST_EMPTY + 100 * len(filled):
        return last[1].decode()
    check_size(height - 1, len(places))
    return ""


def _check_ods(xml: bytes) -> None:
    for table in xml.split(b"</table:table>"):
        if _GAP_IN_ODS.search(table, 0, table.rfind(b"value-type") + 10):
            raise InputError("A cell is filled far from the rest of its sheet. Empty it, and save the file.")


def _check_xlsx(xml: bytes) -> None:
    if stray := _stray_cell(xml):
        raise InputError(
            f"Cell {stray} is filled, far from the rest of its sheet. Empty it, and save the file."
        )


def _uncalculated(xml: bytes) -> dict[int, str]:
    first = dict(reversed(_UNCALCULATED.findall(xml))) if b"><f" in xml else {}
    return dict(sorted((_column_number(name) - 1, (name + row).decode()) for name, row in first.items()))


def _sheet_titles(archive: zipfile.ZipFile) -> dict[str, str]:
    """The title of each sheet of an xlsx file, by the name of the part that holds it."""
    from xml.etree.ElementTree import fromstring  # The static site loads it only for tasks.

    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.attrib["Id"]: PurePosixPath(link.attrib["Target"]).name for link in links}
    return {
        parts[link]: sheet.attrib["name"]
        for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and link in parts
    }


class _Survey(NamedTuple):
    """What a look at a workbook's XML tells before its library reads it. Sheets go by their titles."""

    uncalculated: dict[str, dict[int, str]]
    merges: dict[str, list[Merge]]
    asks_for_merges: bool
    """The library knows of some. It reads a whole sheet again to find them."""


def _survey(content: bytes, megabytes: int) -> _Survey:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(entry.file_size for entry in archive.infolist()) > megabytes * 2**20:
        raise InputError(too_large(megabytes))
    by_part, merges, has_merges = {}, {}, False
    for name in archive.namelist():
        if name.startswith("xl/worksheets/sheet"):
            _check_xlsx(xml := archive.read(name))
            has_merges |= b"mergeCell " in xml
            if cells := _uncalculated(xml):
                by_part[PurePosixPath(name).name] = cells
        elif name == "content.xml":
            _check_ods(xml := archive.read(name))
            merges = merges_of_ods(xml) if _MERGED_ROWS_IN_ODS.search(xml) else {}
    titles = _sheet_titles(archive) if by_part else {}
    return _Survey({titles.get(part, ""): cells for part, cells in by_part.items()}, merges, has_merges)


def _worksheet(tab: "CalamineSheet", survey: _Survey) -> Worksheet:
    ranges = tab.merged_cell_ranges if survey.asks_for_merges else []
    merges = [Merge(column, top, bottom) for (top, column), (bottom, _) in ranges if bottom > top]
    rows = partial(_rows, tab, survey.merges.get(tab.name, merges))
    return Worksheet(tab.name, rows, tab.height, survey.uncalculated.get(tab.name, {}))


def worksheets(content: bytes, megabytes: int) -> list[Worksheet] | None:
    """The visible sheets of an xlsx, xls or ods file. None if it is no workbook."""
    if not content.startswith((_ZIP, _XLS)):
        return None
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with opening("workbook"):
        survey = _survey(content, megabytes) if content.startswith(_ZIP) else _Survey({}, {}, True)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible]
        return [
            _worksheet(book.get_sheet_by_name(name, load_merged_cells=survey.asks_for_merges), survey)
            for name in shown[:_MOST_SHEETS]
        ]
