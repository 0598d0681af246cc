"""Read responses: from a file to a table, to the roles of its columns, to `Responses`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...columns import Table
from ...frames import is_frame
from ...progress import Progress, quietly
from ...reading import Keywords, Reading
from ...scoring.history import histories_of
from ...scoring.responses import Responses
from ...scoring.roles import responses_of
from ..cells import Source, sheets_of
from ..unread_output import refuse_unread_output
from .answer_lists import lists_answers, with_a_row_each
from .characters import by_characters
from .excerpt import excerpt_of
from .header import sheet_of
from .outline import Outline, outline_of
from .questions import with_one_column_each
from .roles import roles_of
from .rounded_marks import with_exact_marks
from .rows import persons_of, rows_to_leave_out
from .table import table_of, with_short_titles
from .versions import with_keys_of_versions

RESPONSE_MEGABYTES = 100


def read_responses(
    source: Source,
    *,
    items: Sequence[str | int] | None = None,
    id: str | int | Sequence[str | int] | None = None,
    repeats: str | None = None,
    characters: Sequence[int] | str | None = None,
    group: str | int | None = None,
    counts: str | int | None = None,
    long: Sequence[str | int] | None = None,
    key: Sequence[str | int] | Mapping[str, str | int] | None = None,
    order: Sequence[str] | None = None,
    missing: float | str | Collection[float | str] = (),
    blanks: str | None = None,
    ignore: str | Collection[str | int] = (),
    reverse: str | Collection[str | int] = (),
    recode: Mapping[str, Mapping[Any, float | None]] | None = None,
    sums: Mapping[str, Sequence[str]] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    odd_columns: str | None = None,
    stray_codes: str | None = None,
    first_row: str | None = None,
    question_columns: str | None = None,
    drop_rows: str | int | Collection[str | int] = (),
    keep_rows: str | int | Collection[str | int] = (),
) -> Responses:
    """Read persons' answers from a DataFrame, or from a text, Excel, OpenDocument, SPSS or Stata file.

    `items`, `id`, `group` and `counts` name columns; `ignore` names those to leave out, and `reverse` those
    to turn round. `long` names the columns of the person, the item and the answer, if each row holds one.
    `key` gives the right options, as a list, by item, or as "row" if the table has them. `order` lists
    worded answers, the lowest first. `missing` lists codes that mean no answer, and `blanks` is "missing",
    "wrong", or "if_given" for wrong unless the question was not given, as in a test with a key or marks.
    `id` may name several columns. `repeats` is "first", "last" or "all", for the attempts of one person.
    `characters=(6, 17)` reads a text file with one character for each item, at those positions.
    `recode={"q1": {3: 2, 6: None}}` joins 3 into 2 on that item, and takes its 6 for no answer.
    `sums={"Text 1": ["q1", "q2"]}` adds those items up into one, as for a testlet.
    `sheet` names a worksheet, and `encoding` that of the text. `drop_rows` names rows that are no persons,
    and `keep_rows` those that are, however they look: by their numbers in the file, or a DataFrame's index.

    A doubt raises `ChoiceNeeded`, naming the keyword that settles it: one of those, or `odd_columns`
    ("drop" or "keep"), `stray_codes` ("missing" or "answers") or `first_row` ("names" or "answers").
    `question_columns="apart"` keeps a question's answer, key and points from being read together.
    A row or column that is left out unasked is named in a warning.

    >>> read_responses(pd.DataFrame({"id": ["x", "y", "z"], "q1": [1, 2, 9], "q2": [3, 1, 2]}), missing=9)
    <Responses: 3 persons, 2 items, codes [1, 2, 3]>
    >>> read_responses(pd.DataFrame({"q1": ["B", "A"], "q2": ["C", "D"]}), key=["B", "D"]).answers.tolist()
    [[1, 0], [0, 1]]
    """
    keywords = {name: value for name, value in locals().items() if name != "source"}
    responses, reading = open_responses(source, keywords)
    reading.warn()
    return responses


def open_responses(
    source: "Source | Table", answers: Keywords, progress: Progress = quietly
) -> tuple[Responses, Reading]:
    """The responses, and an account of how they were read. `answers` has the keywords of `read_responses`."""
    reading = Reading(answers)
    table, outline = open_table(source, reading, progress)
    roles = roles_of(outline, reading)
    reading.raise_doubts()
    return responses_of(table, roles, reading, histories_of(source) if is_frame(source) else {}), reading


def open_table(
    source: "Source | Table", reading: Reading, progress: Progress = quietly
) -> tuple[Table, Outline]:
    """The table before its columns have roles. `reading` tells of its sheets and its first row."""
    if isinstance(source, Table):
        return outline_of(source)
    sheets = sheets_of(source, RESPONSE_MEGABYTES, reading)
    refuse_unread_output(sheets[0], lines=40)
    lists = [x for x in sheets if x.title and x.head and lists_answers(x.head[0].cells)]
    sheet = by_characters(sheets, sheet_of(lists or sheets), reading)
    return outlined(table_of(source, sheet, reading, progress), reading)


def outlined(whole: Table, reading: Reading, items: Collection[str] = ()) -> tuple[Table, Outline]:
    """A file's table without the rows that are no persons, and with one column for each question.

    The `items` are those of a bank that the responses are for.
    """
    whole = with_a_row_each(whole, reading)
    left_out = rows_to_leave_out(whole, reading)
    table = with_one_column_each(persons_of(whole, left_out), reading, items)
    table = with_short_titles(with_keys_of_versions(with_exact_marks(table, reading), reading))
    table, outline = outline_of(table, reading.texts("id"))
    return table, replace(outline, excerpt=excerpt_of(whole, table, left_out, outline.key_row, reading))
