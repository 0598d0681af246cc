"""Read responses: from a file to a table, to the roles of its columns, to `Responses`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..columns import Column, Table
from ..errors import ChoiceNeeded
from ..frames import is_frame
from ..numerals import quoted
from ..progress import Progress, quietly
from ..reading import Keywords, Reading
from ..scoring.bank import Bank
from ..scoring.categorising import categories_of
from ..scoring.coding import codings_of
from ..scoring.history import histories_of
from ..scoring.new_persons import match_names
from ..scoring.responses import Responses
from ..scoring.roles import responses_of, with_persons
from ..texts import clean
from .cells import Sheet, Source, sheets_of
from .response_excerpt import excerpt_of
from .response_guesses import likely_id
from .response_header import names_in, sheet_of
from .response_outline import Outline, outline_of
from .response_roles import roles_of
from .response_rows import persons_of, rows_to_leave_out
from .response_table import table_of

RESPONSE_MEGABYTES = 100


def read_responses(
    source: Source,
    *,
    items: Sequence[str | int] | None = None,
    id: str | int | None = None,
    group: str | int | None = None,
    counts: str | int | None = None,
    long: Sequence[str | int] | None = None,
    key: Sequence[str | int] | Mapping[str, str | int] | None = None,
    order: Sequence[str] | None = None,
    missing: float | str | Collection[float | str] = (),
    blanks: str = "missing",
    ignore: str | Collection[str | int] = (),
    reverse: str | Collection[str | int] = (),
    recode: Mapping[str, Mapping[Any, float | None]] | None = None,
    sums: Mapping[str, Sequence[str]] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    odd_columns: str | None = None,
    stray_codes: str | None = None,
    first_row: str | None = None,
    drop_rows: str | int | Collection[str | int] = (),
    keep_rows: str | int | Collection[str | int] = (),
) -> Responses:
    """Read persons' answers from a DataFrame, or from a text, Excel, OpenDocument, SPSS or Stata file.

    `items`, `id`, `group` and `counts` name columns; `ignore` names those to leave out, and `reverse` those
    to turn round. `long` names the columns of the person, the item and the answer, if each row holds one.
    `key` gives the right options, as a list, by item, or as "row" if the table has them. `order` lists
    worded answers, the lowest first. `missing` lists codes that mean no answer, and `blanks` is "missing"
    or "wrong". `recode={"q1": {3: 2, 6: None}}` joins 3 into 2 on that item, and takes its 6 for no answer.
    `sums={"Text 1": ["q1", "q2"]}` adds those items up into one, as for a testlet.
    `sheet` names a worksheet, and `encoding` that of the text. `drop_rows` names rows that are no persons,
    and `keep_rows` those that are, however they look: by their numbers in the file, or a DataFrame's index.

    A doubt raises `ChoiceNeeded`, naming the keyword that settles it: one of those, or `odd_columns`
    ("drop" or "keep"), `stray_codes` ("missing" or "answers") or `first_row` ("names" or "answers").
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
    sheet = sheet_of(sheets_of(source, RESPONSE_MEGABYTES, reading))
    whole = table_of(source, sheet, reading, progress)
    left_out = rows_to_leave_out(whole, reading)
    table, outline = outline_of(persons_of(whole, left_out))
    key_name = "" if outline.key_row is None else str(table.columns[0].row_names[outline.key_row])
    return table, replace(outline, excerpt=excerpt_of(whole, left_out, key_name, reading))


def open_responses_for(
    bank: Bank, source: Source, answers: Keywords, progress: Progress = quietly
) -> tuple[Responses, Reading]:
    """Responses in the bank's own codes, for `bank.scores`, and an account of how they were read.

    The columns that are named after the bank's items are read, and none is dropped or renumbered.
    `answers` may hold `sheet`, `encoding` and the keywords by which `Bank.scores` reads. Any key is applied.
    """
    reading = Reading(answers)
    codings, names = codings_of(bank), {clean(str(name)) for name in bank}
    sheet = _sheet_naming(names, sheets_of(source, RESPONSE_MEGABYTES, reading), reading)
    words = {word.casefold() for coding in codings for word in (*coding.by_word, *coding.rule.key)}
    table = table_of(source, sheet, reading, progress, names, words)
    table = persons_of(table, rows_to_leave_out(table, reading))
    reading.raise_doubts()
    titled, outline = outline_of(table)
    if outline.key_row is not None:
        reading.caution("The row that is labelled as a key is no person, and was left out.")
        table, titled = table.without([outline.key_row]), titled.without([outline.key_row])
    spelt = set(map(str.casefold, names))
    others = [x for x in outline.columns if x.filled and x.written_title.casefold() not in spelt]
    # One person, or one who was tested twice, has an ID too.
    first = "".join(x.title for x in others if x is outline.columns[0] and not x.numbers)
    title = "" if outline.has_ids else likely_id(others, outline.rows) or first
    ids = next((x for x in titled.columns if x.title == title), None)
    columns = [own for own, x in zip(table.columns, titled.columns, strict=True) if x is not ids]
    matched = match_names([column.title for column in columns], bank.names, reading)
    items = {position: _labelled(columns[i]) for i, position in matched.items()}
    categories = categories_of(items, bank, codings, reading)
    reading.raise_doubts()
    responses = replace(
        Responses.from_categories(categories, {x.title: codings[i].numbers for i, x in items.items()}),
        labels={x.title: codings[i].words for i, x in items.items()},
    )
    if silent := int((~responses.answered).sum()):
        reading.note(f"Persons without any answer ({silent:,}) get no score.")
    return with_persons(responses, table, ids, reading), reading


def _labelled(column: Column) -> Column:
    """A bank that was fitted to labelled codes knows its categories by those labels."""
    texts = [column.labels.get(value, text) for value, text in zip(column.values, column.texts, strict=True)]
    return replace(column, texts=texts)


def _sheet_naming(items: Collection[str], sheets: list[Sheet], reading: Reading) -> Sheet:
    if len(sheets) == 1:
        return sheets[0]
    named = [max(names_in(sheet, items)) for sheet in sheets]
    titles = {
        x.title: f"the sheet {quoted(x.title)}" for x, n in zip(sheets, named, strict=True) if x.title and n
    }
    if len(titles) > 1:
        raise ChoiceNeeded("Several sheets have items of the bank.", "sheet", titles)
    return sheets[named.index(max(named))]
