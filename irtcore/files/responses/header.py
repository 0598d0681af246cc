"""Find the sheet that holds the persons, and the rows above them that name the columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from ...columns import cell_value
from ...reading import Reading
from ...scoring.absences import ABSENT
from ..cells import Row, Sheet
from ..table import key_of

_PERSON = "person|subject|respondent|response|participant|stud(ent)?|pupil|candidate|case|user"
ID_TITLE = re.compile(f"({_PERSON}|record)?(id|nr|no|number|name)?(?<!^record)|id({_PERSON})|sid")
PERSONAL_TITLE = re.compile(
    f"({_PERSON})?((first|last|given|family|full|sur|fore|user|vor|nach)name|e?mail(add?ress|adresse)?|login)"
    "|(sis|sisuser|sislogin|custom|external|zipgrade|orgdefined|study|school|exam)(id|ref)|idnumber|label[a-z]"
    "|(whatis|enter)?your(first|last|full)?name|nickname|player(name)?|schüler(in)?"
    "|matrikel(nummer|nr)|nom|prénom|nombre|apellidos?|naam|voornaam|achternaam"
)
"""Of other columns that say who a person is."""
OCCASION_TITLE = re.compile("(redcap)?(event(name)?|repeatinstrument)|visit|wave|occasion|timepoint|session")
KEY_LABEL = re.compile(
    "(answer|scoring)?keys?|(correct|right)(answers?|responses?)?|answers|ключ|solutions?|lösung(en)?"
)
KEY_OF_A_VERSION = re.compile(
    rf"(?:{KEY_LABEL.pattern})(?:version|form|v)?(?P<after>[a-z]?|\d+)"
    r"|(?:version|form|v)(?P<before>[a-z]|\d+)(?:answer)?key"
)
FIRST_ROW = {"names": "it holds the items' names", "answers": "it holds a person's answers"}


class Header(NamedTuple):
    titles: list[str]
    """Empty if the file has none."""
    last_row: int
    """The persons start after it."""


def _answers_in(rows: Sequence[Row]) -> list[set[str]]:
    """For each column, the cells that could be answers: numbers, and words that recur."""
    columns = map(Counter, zip_longest(*(row.cells for row in rows), fillvalue=""))
    return [
        {cell for cell, times in own.items() if cell and (times > 1 or np.isfinite(cell_value(cell)))}
        for own in columns
    ]


def sheet_of(sheets: Sequence[Sheet]) -> Sheet:
    """The first that is no cover sheet."""
    with_answers = (
        x for x in sheets if x.frame is not None or sum(len(own) > 1 for own in _answers_in(x.head)) > 1
    )
    return next(with_answers, sheets[0])


def names_in(sheet: Sheet, items: Collection[str]) -> list[int]:
    """How many of these items each of the first rows names, in any letter case."""
    names = set(map(str.casefold, items))
    return [sum(cell.casefold() in names for cell in set(row.cells)) for row in sheet.head]


def _holds_titles(row: Row, below: Sequence[Row]) -> bool:
    """Whether most answers have a text above them that nobody gave as an answer."""
    given = {cell.casefold() for other in below for cell in other.cells}
    above = [cell for cell, answers in zip(row.cells, _answers_in(below), strict=False) if cell and answers]
    new = sum(cell_value(cell) == np.inf and cell.casefold() not in given for cell in above)
    return 2 * new >= len(above) > 0


def _is_header(first: Row, below: list[Row], reading: Reading) -> bool:
    codes = [value for value in map(cell_value, first.cells) if np.isfinite(value)]
    if not reading.answers.get("first_row"):
        later = [x for row in below for x in map(cell_value, row.cells[1:]) if np.isfinite(x)]
        beyond = [code > max(later, default=0) + 2 for code in codes]
        names_ids = any(key_of(cell) and ID_TITLE.fullmatch(key_of(cell)) for cell in first.cells)
        if names_ids or 2 * sum(beyond) > len(codes) or _holds_titles(first, below):
            return True
        # Items may be titled 1, 2, 3, … or A, B, C, … and a person may answer so too.
        steps = codes or [ord(cell) for cell in first.cells if len(cell) == 1]
        if len(steps) < 3 or any(high <= low for low, high in pairwise(steps)):
            return not codes and len(below) < 3
        if any(beyond):
            return True
    return reading.assume("first_row", FIRST_ROW, f"Row {first.number} counts upwards.", "names") == "names"


def _is_subtitle(row: Row, below: list[Row]) -> bool:
    """Survey tools put the questions' wording, or the parts of a question, under their names."""
    if any(map(ABSENT.fullmatch, row.cells[1:])):
        return False
    if (
        KEY_OF_A_VERSION.fullmatch(key_of(row.cells[0]))
        or np.isfinite(list(map(cell_value, row.cells))).any()
    ):
        return False
    is_varied = not row.cells[0] or 2 * len(set(row.cells)) > len(row.cells) + 1
    return is_varied and _holds_titles(row, below)


def header_of(
    sheet: Sheet, reading: Reading, items: Collection[str] = (), words: Collection[str] = ()
) -> Header:
    """A bank knows its `items`, and so their row; and a row with one of its `words` is a person."""
    if sheet.titles:
        return Header(list(sheet.titles), 0)
    head, named = sheet.head, names_in(sheet, items)
    width = max(len(row.cells) for row in head)
    has_names = any([*map(cell_value, row.cells)] == [np.inf] * width for row in head[:5])
    is_heading = (
        (has_names or np.inf in map(cell_value, row.cells)) and 2 * sum(map(bool, row.cells)) <= width
        for row in head
    )
    start = int(np.argmax(named if any(named) else np.logical_not(list(is_heading))))
    last, *below = head[start:]
    if not any(named) and not _is_header(last, below, reading):
        persons = (row for row in head[:start] if np.isfinite(list(map(cell_value, row.cells))).any())
        reading.note("The file has no header, so the items are named by their columns.")
        reading.choices["first_row"] = "answers", FIRST_ROW
        return Header([], next(persons, last).number - 1)
    reading.choices["first_row"] = "names", FIRST_ROW
    titles, above = last.cells, head[start - 1].cells if start else []
    if sum(map(bool, above)) > 1:
        titles = [own or upper for own, upper in zip_longest(titles, above, fillvalue="")]
    for _ in range(2):
        if (
            len(below) < 2
            or any(x.casefold() in words for x in below[0].cells)
            or not _is_subtitle(below[0], below[1:])
        ):
            break
        last = below.pop(0)
        upper = titles + [""] * (len(last.cells) - len(titles))
        # A title with an empty cell beside it spans the parts below it.
        titles = [
            part if part and not (title and beside) else title
            for title, beside, part in zip_longest(upper, [*upper[1:], "end"], last.cells, fillvalue="")
        ]
        reading.caution(f"Row {last.number} holds titles, and is no person.")
    # Columns at the end may lack a title. But a row of text that is longer than the header is a fault.
    written = next(len(row.cells) for row in sheet.rows(head[start].number - 1))
    one_longer = sum(len(row.cells) == len(titles) + 1 for row in below)
    if written < width and 2 * one_longer > len(below) == len({row.cells[0] for row in below}):
        titles = ["", *titles]  # R leaves the column of row names out of the header.
    room = width if sheet.title else min(width, written)
    return Header(titles + [""] * (room - len(titles)), last.number)
