"""A workbook stores the value of a merged cell once, though it holds for all of that cell's rows."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Merge(NamedTuple):
    """The first column of a merged cell, and its rows. All are counted from 0."""

    column: int
    top: int
    bottom: int


def filled_down(rows: Iterator[list[str]], merges: Iterable[Merge]) -> Iterator[list[str]]:
    """Each merged cell's value in all its rows. It is not repeated sideways, where it is mostly a title."""
    starting, running = defaultdict[int, list[Merge]](list), dict[Merge, str]()
    for merge in merges:
        starting[merge.top].append(merge)
    for number, cells in enumerate(rows):
        running = {merge: text for merge, text in running.items() if merge.bottom >= number}
        for merge, text in running.items():
            cells[merge.column] = text
        running |= {x: cells[x.column] for x in starting.get(number, ()) if x.column < len(cells)}
        yield cells


def merges_of_ods(xml: bytes) -> dict[str, list[Merge]]:
    """The merged cells of each sheet, which the library tells for the other formats only."""
    from xml.etree.ElementTree import iterparse  # The static site loads it only for tasks.

    found, merges, row, column = {}, list[Merge](), 0, 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag in (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
            if (height := int(element.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                merges.append(Merge(column, row, row + height - 1))
            column += int(element.get(f"{_TABLE}number-columns-repeated", 1))
        elif element.tag == f"{_TABLE}table-row":
            row, column = row + int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
            element.clear()
        elif element.tag == f"{_TABLE}table":
            found[element.get(f"{_TABLE}name", "")], merges, row = merges, [], 0
    return found
