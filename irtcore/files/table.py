"""A header with one item in each row below it, however the table was saved or printed."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..numerals import as_number, quoted
from ..reading import Reading
from ..texts import is_missing
from .cells import Row, Sheet
from .entries import MOST_ITEMS, cell_number, check_count

NAME = "name"
# A year may be the title of a column, such as one that says which items were used in it.
_STARTS_AS_NUMBER = re.compile(r"(?!20\d\d$)[\[(]?[-−+]?[.,]?\d[\d.,]*($|[\s;|eE\])-])")
STATISTICS = re.compile(
    r"^se([a-z]|\w*\d)?$|^se(step|tau|slope|diff|discr)|error|fit|mn?sq|zstd|pvalue|^p$|ptbis|biserial|^n$|count$"
)
"""The keys of columns that describe an estimate, and are no parameter."""
_SUMMARIES = {"", "total", "sum", "mean", "average", "mittelwert", "sd", "min", "max", "minimum", "maximum"}
_LIST_PREFIX = re.compile(r"^([A-Za-z]+\.)?X?\d+\.(?=[A-Za-z])")
_NOT_APPLICABLE = ("†", "—")
_NAME_TITLES = ("naepid", "item", "name", "itemname", "itemid", "id", "question", "label", "itemlabel", "")


def key_of(title: str) -> str:
    """A column's title, without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", title.lower())


def is_export(titles: Iterable[str]) -> bool:
    return {"item", "model", "categories", "lowest_score", "population_sd"}.issubset(titles)


def titles_of(row: Row, sheet: Sheet) -> list[str]:
    """A row's titles. On a console, the number in a title such as "Threshold 1" is a word of its own."""
    return (
        re.findall(r"\S+(?: \d+\b(?!\S))?", " ".join(row.cells))
        if sheet.is_console and any(row.cells)
        else row.cells
    )


class Record(NamedTuple):
    name: str
    where: str
    cells: dict[str, str]
    """The cells by column key, without the empty ones."""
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

    def paired_series(self, one: str, other: str, first: int = 1) -> list[list[float]]:
        """Two that have a number for each category."""
        count = max(2, len(self.series(one, first)), len(self.series(other, first)))
        return [[self.number(f"{prefix}{first + k}") for k in range(count)] for prefix in (one, other)]


@dataclass
class Table:
    titles: dict[str, str]
    """The titles by column key."""
    records: list[Record]
    written: list[dict[str, str]] = field(default_factory=list)
    """Each record's cells with the marks for nothing still in them, since a topic may be called NA."""

    def as_written(self, key: str) -> list[str]:
        if self.written:
            return [cells.get(key, "") for cells in self.written]
        return [record.name if key == NAME else record.cells.get(key, "") for record in self.records]

    def filled(self, key: str) -> list[str]:
        return [record.cells[key] for record in self.records if key in record.cells]


def bare_keys(titles: Iterable[str]) -> list[str]:
    """The keys of titles, without the number of a list that R has put before them, as in X1.Location."""
    return [key_of(_LIST_PREFIX.sub("", title)) for title in titles]


def find_header(sheet: Sheet, accepts: Callable[[set[str]], object]) -> Row | None:
    """An item may be called A1, and a title "Form B": a header has no numbers, and the row below it does."""
    without = [not any(map(_STARTS_AS_NUMBER.match, titles_of(row, sheet))) for row in sheet.head]
    found = [
        i for i, row in enumerate(sheet.head) if without[i] and accepts(set(bare_keys(titles_of(row, sheet))))
    ]
    return sheet.head[min(found, key=lambda i: all(without[i + 1 : i + 2]))] if found else None


def any_header(sheet: Sheet) -> Row | None:
    """What stands above the first row of several cells that has a number: a header, or else empty titles."""
    for above, row in zip([None, *sheet.head], sheet.head, strict=False):
        if len(row.cells) > 1 and any(as_number(cell) is not None for cell in row.cells):
            width = max(len(other.cells) for other in sheet.head if other.number >= row.number)
            if above and len(above.cells) >= max(2, len(row.cells) - 1):
                return above
            return Row(row.number - 1, [""] * width)
    return None


def _keys(titles: list[str]) -> list[str]:
    keys = bare_keys(titles)
    # Only a first column is a name by having no title.
    named = next((keys.index(key) for key in _NAME_TITLES if key in (keys if key else keys[:1])), None)
    if is_export(titles):
        named = titles.index("item")
    for index, key in enumerate(keys):
        if index == named:
            keys[index] = NAME
        elif not key or key == NAME:
            keys[index] = f"untitled{index + 1}x"
        elif key in keys[:index]:
            keys[index] = f"{key}_{index + 1}"
    return keys


def _starts_again(row: Row, first: Row, titles: list[str]) -> bool:
    """Whether `row` has the name of the `first`, which may be of several words."""
    words = max(1, len(first.cells) - len(titles))
    return row.cells[:words] == first.cells[:words] or row.cells[0] == first.cells[0] == "1"


def _is_words(row: Row, sheet: Sheet) -> bool:
    return all(as_number(title) is None and not is_missing(title) for title in titles_of(row, sheet))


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
            and len(rows) > 1
            and _starts_again(row, rows[0], titles)
            and _is_words(rows[-1], sheet)
        ):
            yield titles, rows[:-1]
            titles, rows = titles_of(rows[-1], sheet), [row]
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
        raise InputError(f"{where} has more cells than the header. Give each column a title.")
    if (
        keys[0] == "block"
        and NAME in keys
        and "." in "".join(row.cells[keys.index(NAME) :][:1])
        and extra < 0
    ):
        return ["", *row.cells]  # Copied from NAEP's pages, where a block's name spans its rows.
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
        return (
            (sheet.is_console or len(row.cells) == 1)
            and all(as_number(cell) is None for cell in row.cells)
            and "NA" not in row.cells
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
        reading.caution(f"Row {number}, {quoted(' '.join(cells))}, is no item and was left out.")
    return rows[:end]


def _columns(titles: list[str], rows: list[Row]) -> dict[str, str]:
    """Titles by key, with the column of names found even where it has no title, or an unknown one."""
    keys = _keys(titles)
    if not any(titles) and not all(as_number(row.cells[0]) is None for row in rows):
        keys[0] = "untitled1x"  # With no header at all, numbers in the first column need not be names.
    # R leaves its row names out of the header. Beside a column of names they are the row numbers,
    # or the same names.
    if rows and titles[0] and all(len(row.cells) > len(titles) for row in rows):
        numbered = all(row.cells[0].isdecimal() for row in rows) and any(
            as_number(row.cells[1]) is None for row in rows
        )
        if NAME not in keys and all(
            as_number(row.cells[-1]) is None and as_number(row.cells[0]) is not None for row in rows
        ):
            titles, keys = [*titles, ""], [*keys, NAME]
        elif NAME not in keys or (
            keys[0] == NAME and (numbered or all(row.cells[0] == row.cells[1] for row in rows))
        ):
            titles = ["", *titles]
            keys = _keys(titles)
    could_name = keys[0] not in (*"abcdgu", "model", "block", "steps", "boundaries", "labels")
    if NAME not in keys and could_name and rows and all(as_number(row.cells[0]) is None for row in rows):
        keys[0] = NAME
    return dict(zip(keys, titles, strict=True))


def _refuse_decimal_commas(sheet: Sheet, header: Row, reading: Reading) -> None:
    """Refuse a table whose commas both part the cells and stand in numbers.

    Between commas, 1,4 is two cells. Empty cells at the end of a row count, since they were pushed out.
    """
    titles, *rows = islice(sheet.rows(header.number - 1), MOST_ITEMS)
    split = [
        (row, found[0])
        for row in rows
        if not re.search(r"\.\d+(,|$)", text := ",".join(row.cells[1:]))
        and (found := re.search(r"(?<![^,])[-−]?\d+,\d+(?![^,])", f"{row.cells[0]},{text}"))
    ]
    # One more cell in every row is R's row name, or a comma that ends each line.
    is_even = {len(row.cells) for row in rows} == {len(titles.cells) + 1} and (
        not any(row.cells[-1] for row in rows)
        or key_of(titles.cells[0]) not in _NAME_TITLES
        or all(row.cells[0].isdecimal() for row in rows)
    )
    for row, pair in split:
        if len(row.cells) > len(titles.cells) and not is_even:
            raise InputError(
                f"Row {row.number} has more cells than the header, probably because of decimal commas:"
                f" {quoted(pair)} is two cells in a file that commas separate. Write decimal points, or save"
                " the table as xlsx or with semicolons."
            )
    if split and len(split) == len(rows) and any(len(row.cells) < len(titles.cells) for row in rows):
        question = (
            f"Every number is whole. If {quoted(split[0][1])} in row {split[0][0].number} is one number"
            " with a decimal comma, the columns have slipped. Then write decimal points."
        )
        reading.choose("commas", {"separators": "the numbers are whole, as read"}, question)


def listed(sheet: Sheet, after: int = 0, label: str = "") -> Table:
    """R's list: for each item a $name, and then titles and values by turns. Those may have a `label`."""
    records, titles = list[Record](), list[str]()
    for number, cells in sheet.clean_rows(after):
        if cells[0].startswith("$"):
            records.append(Record(" ".join(cells)[1:].strip("`"), f"Row {number}", {}, {}))
            check_count(len(records) - 2)
        elif records and (cells[0].lower() == label if label else as_number(cells[0]) is not None):
            if len(values := cells[bool(label) :]) != len(titles):
                raise InputError(f"Row {number} does not have one value for each name above it.")
            records[-1].titles.update((key_of(title), title) for title in titles)
            records[-1].cells.update(
                (key_of(t), x) for t, x in zip(titles, values, strict=True) if not is_missing(x)
            )
        else:
            titles = cells
    return Table({NAME: ""} | {key: x for own in records for key, x in own.titles.items()}, records)


def read_table(sheet: Sheet, header: Row, reading: Reading) -> Table:
    if sheet.is_console and header in sheet.head[1:-1]:
        above, _, below = sheet.head[sheet.head.index(header) - 1 :][:3]
        if (
            above.cells[0].startswith("$")
            and len(below.cells) == len(header.cells)
            and as_number(below.cells[0]) is not None
        ):
            return listed(sheet, above.number - 1)
    table = Table({}, [])
    if sheet.separator == "," and any(header.cells):
        _refuse_decimal_commas(sheet, header, reading)
    for titles, block in _blocks(sheet, header):
        rows = _without_footer(titles, block, sheet, reading)
        columns, is_first = _columns(titles, rows), not table.records
        table.titles |= {key: title for key, title in columns.items() if is_first or key != NAME}
        keys = list(columns)
        for index, row in enumerate(rows):
            written = dict(zip(keys, _fitted(row, keys, sheet), strict=False))
            name = written.get(NAME, "")
            cells = {
                key: cell
                for key, cell in written.items()
                if not is_missing(cell) and cell not in _NOT_APPLICABLE
            }
            if is_first:
                table.records.append(Record(name, f"Row {row.number}", cells, table.titles))
                table.written.append(written)
            elif len(rows) == len(table.records) and name in (table.records[index].name, str(index + 1)):
                cells.pop(NAME, None)
                table.records[index].cells.update(cells)
                table.written[index] = written | table.written[index]
            else:
                raise InputError(
                    f"Row {row.number} does not continue the table above it. Copy the whole output."
                )
    return table
