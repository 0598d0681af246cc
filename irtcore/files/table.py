"""A header with one item in each row below it, however the table was saved or printed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..numerals import as_number, quoted
from ..reading import Reading
from ..texts import is_missing
from .cells import Row, Sheet
from .entries import cell_number, check_count
from .sheets import unguarded

NAME = "name"
_STARTS_AS_NUMBER = re.compile(r"[\[(]?[-−+]?[.,]?\d[\d.,]*($|[\s;|eE\])-])")
STATISTICS = re.compile(
    r"^se([a-z]|\w*\d)?$|^se(step|tau|slope|diff|discr)|error|fit|mn?sq|zstd|pvalue|^p$|ptbis|biserial|^n$|count$"
)
"""The keys of columns that describe an estimate, and are no parameter."""
_SUMMARIES = {"", "total", "sum", "mean", "average", "mittelwert", "sd", "min", "max", "minimum", "maximum"}
_NAME_TITLES = ("item", "name", "itemname", "itemid", "id", "question", "label", "itemlabel", "")


def key_of(title: str) -> str:
    """A column's title, without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", title.lower())


def titles_of(row: Row, sheet: Sheet) -> list[str]:
    """On a console, the number in a title such as "Threshold 1" is a word of its own."""
    return re.findall(r"\S+(?: \d+\b(?!\S))?", " ".join(row.cells)) if sheet.is_console else row.cells


class Record(NamedTuple):
    name: str
    where: str
    cells: dict[str, str]
    """By column key, without the empty ones."""
    titles: dict[str, str]

    def number(self, key: str, default: float | None = None) -> float:
        if default is not None and key not in self.cells:
            return default
        return cell_number(self.cells.get(key, ""), self.where, self.titles.get(key, key))

    def series(self, prefix: str, first: int = 1) -> list[float]:
        """The numbers in the columns prefix1, prefix2 and so on, which may end early but have no holes."""
        size = len(prefix)
        used = [
            int(key[size:])
            for key in self.cells
            if key.startswith(prefix) and key[size:].isdecimal() and len(key) < size + 4
        ]
        return [self.number(f"{prefix}{k}") for k in range(first, max(used, default=first - 1) + 1)]


@dataclass
class Table:
    titles: dict[str, str]
    """By column key."""
    records: list[Record]

    def rename(self, old: str, new: str) -> None:
        if new in self.titles and new != old:
            raise InputError(
                f"The columns {quoted(self.titles[old])} and {quoted(self.titles[new])} mean the"
                " same. Keep one."
            )
        for cells in (self.titles, *(record.cells for record in self.records)):
            if old in cells:
                cells[new] = cells.pop(old)


def find_header(sheet: Sheet, accepts: Callable[[set[str]], object]) -> Row | None:
    """An item may be called A1, and a title "Form B": a header has no numbers, and the row below it does."""
    without = [not any(map(_STARTS_AS_NUMBER.match, titles_of(row, sheet))) for row in sheet.head]
    found = [
        i
        for i, row in enumerate(sheet.head)
        if without[i] and accepts(set(map(key_of, titles_of(row, sheet))))
    ]
    return sheet.head[min(found, key=lambda i: all(without[i + 1 : i + 2]))] if found else None


def _keys(titles: list[str]) -> list[str]:
    keys = list(map(key_of, titles))
    # Only a first column is a name by having no title.
    named = next((keys.index(key) for key in _NAME_TITLES if key in (keys if key else keys[:1])), None)
    for index, key in enumerate(keys):
        if index == named:
            keys[index] = NAME
        elif not key or key == NAME:
            keys[index] = f"untitled{index + 1}x"
        elif key in keys[:index] and STATISTICS.search(key):
            keys[index] = f"se{index}"
        elif key in keys[:index]:
            if key != "d" or "otherd" in keys:  # d and D are both in use, and their values tell them apart.
                raise InputError(f"Two columns are called {quoted(titles[index])}. Rename or remove one.")
            keys[index] = "otherd"
    return keys


def _blocks(sheet: Sheet, header: Row) -> Iterator[tuple[list[str], list[Row]]]:
    """A console prints a wide table in blocks, each with a header of its own."""
    titles, rows = titles_of(header, sheet), list[Row]()
    ended = False
    for row in sheet.clean_rows(header.number):
        again = titles_of(row, sheet)
        if sheet.is_console and " ".join(row.cells).startswith(("$", ">", "Design Matrix")):
            ended = True
        elif again == titles_of(header, sheet):
            if ended and any(rows):
                raise InputError("This output has several groups or tables. Bring the items of one.")
        elif ended:
            continue
        elif (
            sheet.is_console
            and rows
            and all(re.fullmatch(r"[A-Za-z][A-Za-z.]* ?\d*", x) and not is_missing(x) for x in again)
            and re.search(r"\d|^[cgu]$", again[0])
        ):
            yield titles, rows
            titles, rows = again, []
        else:
            rows.append(row)
            check_count(len(rows) - 3)
    yield titles, rows


def _fitted(row: Row, keys: list[str], sheet: Sheet) -> list[str]:
    extra, where = len(row.cells) - len(keys), f"Row {row.number}"
    if sheet.is_console and extra > 0 and NAME in keys:
        start = keys.index(NAME)
        words = row.cells[start : start + extra + 1]
        if not any(as_number(word) is not None and not word.isdecimal() for word in words[1:]):
            return [*row.cells[:start], " ".join(words), *row.cells[start + extra + 1 :]]
    if extra > 0:
        raise InputError(
            f"{where} has more cells than the header."
            " If its numbers have decimal commas, separate the cells with semicolons or tabs."
        )
    if sheet.is_console and extra < 0:
        raise InputError(
            f"{where} has fewer values than the header, and with spaces between them it is not clear"
            " which is missing. Write NA there."
        )
    return row.cells


def _summarises(row: Row, body: list[Row]) -> bool:
    """Whether each number in a row is a sum, mean, spread or extreme of its column."""
    for index, value in enumerate(map(as_number, row.cells)):
        above = np.array(
            [x for other in body for x in map(as_number, other.cells[index : index + 1]) if x is not None]
        )
        if value is not None and len(above) > 1:
            known = [above.sum(), above.mean(), above.std(), above.std(ddof=1), above.min(), above.max()]
            if not np.isclose(value, known, atol=0.051).any():
                return False
    return len(body) > 1


def _without_footer(titles: list[str], rows: list[Row], sheet: Sheet, reading: Reading) -> list[Row]:
    def is_remark(row: Row) -> bool:
        return (sheet.is_console or len(row.cells) == 1) and all(
            as_number(cell) is None for cell in row.cells
        )

    end = len(rows)
    while end > 1 and is_remark(rows[end - 1]):
        end -= 1
    # An item may be called Mean. Exports, which have the column "categories", never have a footer.
    start = end
    while (
        start > max(0, end - 6)
        and key_of(rows[start - 1].cells[0]) in _SUMMARIES
        and "categories" not in titles
    ):
        start -= 1
    if start < end and all(_summarises(row, rows[:start]) for row in rows[start:end]):
        end = start
    for number, cells in rows[end:]:
        reading.leave_out(f"Row {number}, {quoted(' '.join(cells))}, is no item and was left out.")
    return rows[:end]


def _columns(titles: list[str], rows: list[Row]) -> dict[str, str]:
    """Titles by key, with the column of names found even where it has no title, or an unknown one."""
    keys = _keys(titles)
    # R leaves its row names out of the header. Beside a column of names they are the row numbers.
    if rows and titles[0] and all(len(row.cells) > len(titles) for row in rows):
        numbered = all(row.cells[0].isdecimal() for row in rows) and any(
            as_number(row.cells[1]) is None for row in rows
        )
        if NAME not in keys and all(
            as_number(row.cells[-1]) is None and as_number(row.cells[0]) is not None for row in rows
        ):
            titles, keys = [*titles, ""], [*keys, NAME]
        elif NAME not in keys or (numbered and keys[0] == NAME):
            titles = ["", *titles]
            keys = _keys(titles)
    could_name = len(keys[0]) > 1 and keys[0] not in ("model", "steps", "boundaries", "labels")
    if NAME not in keys and could_name and all(as_number(row.cells[0]) is None for row in rows):
        keys[0] = NAME
    return dict(zip(keys, titles, strict=True))


def read_table(sheet: Sheet, header: Row, reading: Reading) -> Table:
    table = Table({}, [])
    for titles, block in _blocks(sheet, header):
        rows = _without_footer(titles, block, sheet, reading)
        columns, is_first = _columns(titles, rows), not table.records
        table.titles |= {key: title for key, title in columns.items() if key != NAME}
        keys = list(columns)
        for index, row in enumerate(rows):
            cells = dict(zip(keys, _fitted(row, keys, sheet), strict=False))
            name = unguarded(cells.pop(NAME, ""))
            cells = {key: cell for key, cell in cells.items() if not is_missing(cell)}
            if is_first:
                table.records.append(Record(name, f"Row {row.number}", cells, table.titles))
            elif len(rows) == len(table.records) and name in (table.records[index].name, str(index + 1)):
                table.records[index].cells.update(cells)
            else:
                raise InputError(
                    f"Row {row.number} does not continue the table above it. Copy the whole output."
                )
    return table
