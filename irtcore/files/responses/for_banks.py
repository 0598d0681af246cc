"""Read responses that are to be scored on a bank, whose items tell which columns count."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ...columns import Column, Table, meaning
from ...numerals import quoted
from ...progress import Progress, quietly
from ...reading import Reading
from ...scoring.absences import ABSENT, without_the_absent
from ...scoring.bank import Bank
from ...scoring.categorising import categories_of
from ...scoring.coding import Coding, codings_of
from ...scoring.column_roles import Roles
from ...scoring.new_persons import match_names
from ...scoring.real_marks import as_right_or_wrong, holding
from ...scoring.responses import Responses
from ...scoring.roles import of_persons, with_persons
from ...texts import clean
from ..cells import Sheet, Source, sheets_of
from .characters import by_characters
from .columns import titles_for
from .guesses import likely_id
from .header import names_in
from .opening import RESPONSE_MEGABYTES, outlined
from .outline import Outline
from .persons import with_identity
from .table import table_of


def _sheet_naming(items: Collection[str], sheets: list[Sheet], reading: Reading) -> Sheet:
    if len(sheets) == 1:
        return sheets[0]
    named = [max(names_in(sheet, items), default=0) for sheet in sheets]
    titles = {
        x.title: f"the sheet {quoted(x.title)}" for x, n in zip(sheets, named, strict=True) if x.title and n
    }
    if len(titles) > 1:
        likely = next(iter(titles))
        likely = reading.assume("sheet", titles, "Several sheets have items of the bank.", likely)
        return next(sheet for sheet in sheets if sheet.title == likely)
    return sheets[named.index(max(named))]


def open_table_for(
    bank: Bank, source: Source, reading: Reading, progress: Progress = quietly
) -> tuple[Table, Outline, list[str]]:
    """The table, its outline, and the titles of the columns that are named after the bank's items."""
    names = {clean(str(name)) for name in bank}
    sheets = sheets_of(source, RESPONSE_MEGABYTES, reading)
    sheet = _sheet_naming(names, sheets, reading)
    sheet = sheet if any(names_in(sheet, names)) else by_characters(sheets, sheet, reading)
    words = {word.casefold() for coding in codings_of(bank) for word in (*coding.by_word, *coding.rule.key)}
    table, outline = outlined(table_of(source, sheet, reading, progress, names, words), reading, names)
    if outline.key_row is not None:
        reading.caution("The row that is labelled as a key is no person, and was left out.")
    matched = match_names([x.written_title for x in outline.columns], bank.names, Reading({}))
    return table, outline, [outline.columns[i].title for i in matched]


def roles_for(outline: Outline, known: Sequence[str], reading: Reading) -> Roles:
    """The `known` columns are the items, unless the keywords say otherwise. Every row is scored unasked."""
    given, columns = reading.answers, outline.columns
    ids = titles_for(reading, "id", columns)
    named = known if given.get("items") is None else titles_for(reading, "items", columns)
    if given.get("id") is None and not outline.has_ids:
        others = [x for x in columns if x.filled and x.title not in known]
        # One person, or one who was tested twice, has an ID too. But a school is none.
        first = (x for x in others if x is columns[0] and not x.numbers and 2 * x.different >= x.filled)
        ids = [*filter(None, [likely_id(others, outline.rows), *(x.title for x in first)])][:1]
    items = tuple(title for title in known if title in named and title not in ids)
    if not items:
        reading.object_to("Say which columns are the items.")
    roles = Roles(items, tuple(ids), key_row=outline.key_row, missing=tuple(reading.texts("missing")))
    return with_identity(outline, roles, reading, asks=False)


def _as_the_bank_takes(column: Column, coding: Coding) -> tuple[Column, Coding]:
    """Labelled codes go by their labels. The file's own marks count where the bank has no key for them."""
    marking, key = column.marking, set(map(meaning, coding.rule.key))
    if marking and marking.points is not None and coding.is_ordered:
        versions = {f"(version {version})".casefold() for version in marking.versions if version}
        if not key or not all(any(x.endswith(version) for x in key) for version in versions):
            is_scored = len(coding.codes) == 2 and not coding.bands and coding.numbers[-1] == 1
            column = (as_right_or_wrong if is_scored else holding)(column, marking.points)
            return column, replace(coding, rule=coding.rule._replace(key=()))
    elif marking and key and not marking.key and np.inf not in column.values:
        return as_right_or_wrong(column, column.values), replace(coding, rule=coding.rule._replace(key=()))
    texts = [column.labels.get(value, text) for value, text in zip(column.values, column.texts, strict=True)]
    return replace(column, texts=texts), coding


def responses_for(bank: Bank, table: Table, roles: Roles, reading: Reading) -> Responses:
    table, codings = of_persons(table, roles, reading), codings_of(bank)
    columns = [x for x in table.columns if x.title in roles.items]
    others = [x for x in table.columns if x.title not in roles.items]
    known = {word for coding in codings for word in (*coding.by_word, *map(meaning, coding.options))}
    words = {x for column in columns for x in column.texts if ABSENT.fullmatch(x) and meaning(x) not in known}
    columns = without_the_absent(columns, others, words, reading)
    left_out = [x.title for x in others if x.title not in (*roles.ids, *roles.identity)]
    titles = [x.title for x in columns] + [x for x in left_out if not x.startswith("Column ")]
    items = {}
    for i, position in match_names(titles, bank.names, reading, len(columns)).items():
        items[position], codings[position] = _as_the_bank_takes(columns[i], codings[position])
    categories = categories_of(items, bank, codings, reading)
    reading.raise_doubts()
    responses = replace(
        Responses.from_categories(categories, {x.title: codings[i].numbers for i, x in items.items()}),
        labels={x.title: codings[i].words for i, x in items.items()},
    )
    if silent := int((~responses.answered).sum()):
        reading.note(f"Persons without any answer ({silent:,}) get no score.")
    return with_persons(responses, table, roles, reading)
