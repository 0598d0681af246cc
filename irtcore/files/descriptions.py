"""Read a table that has no parameters, but describes a bank's items: their topics, their wording."""

from collections import Counter
from collections.abc import Collection, Mapping

from ..errors import InputError
from ..numerals import some
from ..reading import Reading
from .banks import BANK_MEGABYTES
from .cells import Row, Sheet, Source, sheets_of
from .own_columns import kept_columns
from .table import NAME, Table, read_table

Descriptions = Mapping[str, Mapping[str, str]]
"""Texts by item, and by the title of their column."""


def _header(sheet: Sheet, names: Collection[str]) -> Row | None:
    """The first full row above the first one that holds any of the `names`."""
    for place, row in enumerate(sheet.head):
        if any(cell.casefold() in names for cell in row.cells):
            wide = [above for above in sheet.head[:place] if len(above.cells) >= max(2, len(row.cells))]
            return wide[0] if wide else None
    return None


def _described(table: Table, names: set[str], has_decimal_commas: bool) -> Descriptions:
    called = {name.casefold(): name for name in names}

    def named_in(key: str) -> list[str]:
        return [
            cell if cell in names else called.get(cell.casefold(), cell) for cell in table.as_written(key)
        ]

    key = max(table.titles, key=lambda key: (len(names.intersection(named_in(key))), key == NAME))
    rows = named_in(key)
    if repeated := [name for name, count in Counter(filter(None, rows)).items() if count > 1]:
        raise InputError(f"The table has several rows for {some(repeated)}. Give each item one.")
    columns = kept_columns(table, {x: "Untitled" for x in table.titles if x != key}, has_decimal_commas)
    texts = ({title: cells[i] for title, cells in columns.items() if cells[i]} for i in range(len(rows)))
    return {name: own for name, own in zip(rows, texts, strict=True) if name and own}


def read_descriptions(source: Source, names: Collection[str]) -> Descriptions:
    """The rows of a table that has some of the `names` in one column, in any letter case."""
    reading, folded = Reading({}), {name.casefold() for name in names}
    for sheet in sheets_of(source, BANK_MEGABYTES, reading, needs_values=True):
        if not sheet.is_console and (header := _header(sheet, folded)):
            found = _described(read_table(sheet, header, reading), set(names), sheet.separator == ";")
            if any(name in names for name in found):
                return found
    raise InputError(
        "No table was found that describes the open bank's items. It needs a row of titles, such as Item,"
        f" Topic and Wording, and a column with the items' names: {some([*names])}."
    )
