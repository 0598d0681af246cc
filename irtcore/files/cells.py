"""The one path from bytes to cells, for text, workbooks, SPSS and Stata files and DataFrames."""

import codecs
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ..arrays import Array
from ..errors import InputError
from ..frames import is_frame, rows_of_frame
from ..numerals import quoted, some
from ..reading import Reading
from ..texts import clean
from .labelled import labelled_table
from .separated import SeparatedText
from .workbooks import never_calculated, too_large, worksheets

if TYPE_CHECKING:
    import pandas as pd

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
    "macintosh": "Western European, Mac",
}
"""The encodings to offer in a menu. `sheets_of` takes any that Python knows."""
HEAD_ROWS = 80
"""A header is looked for in this many rows that are not empty."""
_SEPARATORS = "\t;,|"
_WIDEST_ROW = 2000
_BYTES_SAMPLED = 2**20
_WORDS = re.compile(r'"([^"]*)"|(\S+)')


class File(NamedTuple):
    name: str
    content: bytes


Source: TypeAlias = "str | os.PathLike[str] | File | pd.DataFrame"


class Row(NamedTuple):
    number: int
    """The row's number, as a spreadsheet or an editor counts it."""
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """One way of seeing a file as cells."""

    file: str
    raw_rows: Callable[[], Iterator[list[str]]]
    is_console: bool = False
    """Spaces separate the cells, so a name may be split and no cell is empty."""
    separator: str = ""
    length: int = 0
    """Roughly how many rows there are, for showing progress."""
    title: str = ""
    """A worksheet's name."""
    frame: "pd.DataFrame | None" = None
    """The table itself, if it came with its columns named."""
    labels: Mapping[str, Mapping[float, str]] = field(default_factory=dict)
    """What the codes of each column mean, if the file says so."""
    declared_missing: Mapping[str, Array] = field(default_factory=dict)
    """By column, which rows held a code that the file declares as missing."""
    uncalculated: Mapping[int, str] = field(default_factory=dict)
    """By column, counted from 0, the first cell that has a formula and no value."""
    lines: Callable[[], Iterator[str]] | None = None
    """The lines of a text file, as they were written."""
    titles: Sequence[str] = ()
    """The columns' titles, if no row holds them."""

    def rows(self, after: int = 0) -> Iterator[Row]:
        """The rows that are not empty, with their cells as they were written."""
        for number, cells in enumerate(islice(self.raw_rows(), after, None), after + 1):
            if len(cells) > _WIDEST_ROW and any(cells[_WIDEST_ROW:]):
                raise InputError(
                    f"Row {number} has more than {_WIDEST_ROW:,} cells, which is past the limit."
                )
            if any(cells) and not "".join(cells).isspace():
                yield Row(number, cells)

    def clean_rows(self, after: int = 0) -> Iterator[Row]:
        """The same, without stray spaces or empty cells at the end."""
        for number, cells in self.rows(after):
            cleaned = list(map(clean, cells[:_WIDEST_ROW]))
            while cleaned and not cleaned[-1]:
                cleaned.pop()
            if cleaned:
                yield Row(number, cleaned)

    def tell(self, reading: Reading) -> None:
        """Tell the reading that this sheet is the one that is read."""
        reading.sheet, reading.separator = self.title, self.separator
        if len(reading.sheets) > 1 and not reading.answers.get("sheet"):
            reading.caution(f"Only the sheet {quoted(self.title)} was read.")
        if self.declared_missing:
            reading.caution(
                "The codes that the file declares as missing were read as no answer,"
                f" in {some(list(self.declared_missing))}."
            )

    @cached_property
    def head(self) -> list[Row]:
        return list(islice(self.clean_rows(), HEAD_ROWS))


def sheets_of(source: Source, megabytes: int, reading: Reading, *, needs_values: bool = False) -> list[Sheet]:
    """The likeliest way of seeing a file first: its worksheets, or its text cut at each separator.

    There is only one if the keyword `sheet` names it.
    """
    wanted, encoding = reading.answers.get("sheet"), reading.answers.get("encoding")
    sheets = _sheets(source, megabytes, encoding)
    if needs_values and (cells := [cell for sheet in sheets for cell in sheet.uncalculated.values()]):
        raise InputError(never_calculated(cells[0]))
    sheets = [sheet for sheet in sheets if sheet.frame is not None or sheet.is_console or sheet.head]
    if not any(sheet.frame is not None or sheet.head for sheet in sheets):
        raise InputError("The file is empty.")
    reading.sheets = [sheet.title for sheet in sheets if sheet.title]
    if wanted and wanted not in reading.sheets:
        named = some(reading.sheets) or "none"
        raise InputError(f"There is no sheet {quoted(str(wanted))} with cells in it. The file has {named}.")
    return [sheet for sheet in sheets if not wanted or sheet.title == wanted]


def _sheets(source: Source, megabytes: int, encoding: str | None) -> list[Sheet]:
    if is_frame(source):
        return [_of_frame("", source)]
    if not isinstance(source, File | str | os.PathLike):
        raise InputError(f"Give the path of a file or a pandas DataFrame, not a {type(source).__name__}.")
    name, content = source if isinstance(source, File) else _load(Path(source), megabytes)
    if len(content) > megabytes * 2**20:
        raise InputError(too_large(megabytes))
    if (tabs := worksheets(content, megabytes)) is not None:
        return [
            Sheet(name, x.rows, length=x.length, title=x.title, uncalculated=x.uncalculated) for x in tabs
        ]
    if labelled := labelled_table(content, encoding):
        frame, labels, declared = labelled
        return [replace(_of_frame(name, frame), labels=labels, declared_missing=declared)]
    encoded = _in_utf8(content, encoding)
    start = encoded[:_BYTES_SAMPLED]
    length = max(start.count(b"\n"), start.count(b"\r")) * len(encoded) // max(len(start), 1)
    lines = partial(_lines, encoded)
    sheets = [
        Sheet(name, SeparatedText(encoded, separator), separator=separator, length=length, lines=lines)
        for separator in _SEPARATORS
    ]
    ranked = sorted(((*_regularity(sheet), sheet) for sheet in sheets), key=lambda found: -found[0])
    # If the likeliest separator meets a fault, reading says so. Any other is simply the wrong one.
    likely = [sheet for rank, (score, sound, sheet) in enumerate(ranked) if score and (sound or not rank)]
    return [*likely, Sheet(name, partial(_spaced, encoded), is_console=True, length=length, lines=lines)]


def _of_frame(name: str, frame: "pd.DataFrame") -> Sheet:
    return Sheet(name, partial(rows_of_frame, frame), length=len(frame), frame=frame)


def _in_utf8(content: bytes, encoding: str | None) -> bytes:
    if not encoding and content.isascii() and b"\0" not in content:
        return content
    from bs4.dammit import UnicodeDammit  # Slow to import, and most files do not need it.

    try:
        text = (
            content.decode(encoding)
            if encoding
            else UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
        )
    except LookupError:
        raise InputError(
            f"There is no encoding {quoted(str(encoding))}. Try utf-8 or windows-1251."
        ) from None
    except ValueError:
        named = ENCODINGS.get(str(encoding), encoding)
        raise InputError(f"The text of this file is not {named}. Choose another encoding.") from None
    if text is None or "\0" in text:
        raise InputError(
            "This is not a text or xlsx file, nor xls, ods, SPSS or Stata. Save it as CSV (UTF-8) or xlsx."
        )
    return text.encode(errors="replace").removeprefix(codecs.BOM_UTF8)


def _load(path: Path, megabytes: int) -> File:
    try:
        with path.open("rb") as file:
            return File(path.name, file.read(megabytes * 2**20 + 1))
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None


def _lines(encoded: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(encoded), encoding="utf-8", newline="")


def _spaced(encoded: bytes) -> Iterator[list[str]]:
    for line in _lines(encoded):
        yield [match[1] or match[2] or "" for match in islice(_WORDS.finditer(line), _WIDEST_ROW + 1)]


def _regularity(sheet: Sheet) -> tuple[int, bool]:
    """How many of the first rows have the commonest number of cells, and whether they could all be read."""
    widths, sound = list[int](), True
    try:
        widths.extend(len(row.cells) for row in islice(sheet.rows(), HEAD_ROWS))
    except InputError:
        sound = False
    cut = Counter(width for width in widths if width > 1)
    is_table = cut and (3 * cut.total() >= len(widths) or widths[-1] > 1)
    return max(cut.values()) if is_table else int(not sound), sound
