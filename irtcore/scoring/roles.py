"""The responses that follow from the roles of a table's columns. Nothing is guessed here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..columns import Column, Table, meaning
from ..errors import InputError
from ..limits import MOST_CATEGORIES, MOST_GROUPS
from ..numerals import every, quoted, some
from ..reading import Reading
from ..texts import folded, is_missing, resembles
from .absences import without_the_absent
from .attempts import for_all_her_rows, rows_that_count
from .blanks import skipped_items
from .column_roles import Roles
from .history import History
from .item_scores import Scored, picks_of, scores_of, with_options_respelled
from .layouts import repeated, widened
from .rare_answers import rare_answers
from .real_marks import full_marks_of
from .responses import NO_ANSWER, Groups, Responses
from .restoring import restored
from .summing import with_sums
from .usable import usable

_MOST_MARKS = 127
"""Different marks in a whole test, once those of each question are banded."""


def _groups(column: Column, reading: Reading) -> Groups:
    """The groups, whose names are texts, so 7.1 is not 7.10.

    NA is one of them if it looks like the others.
    """
    if column.n_used > MOST_GROUPS:
        raise InputError(f"{quoted(column.title)} holds over {MOST_GROUPS} groups. Choose another column.")
    texts = {place: column.texts[place] for place in column.used if column.texts[place]}
    words = [text for place, text in texts.items() if column.values[place] == np.inf]
    if none := sorted({x for x in texts.values() if is_missing(x) and not resembles(x, words)}):
        reading.caution(f"Persons with {some(none)} in {quoted(column.title)} are in no group.")
    places, members = picks_of(column, {place: folded(x) for place, x in texts.items() if x not in none})
    return Groups(column.title, [column.labels.get(column.values[x], texts[x]) for x in places], members)


def of_persons(table: Table, roles: Roles, reading: Reading) -> Table:
    """The table with one row for each person."""
    table = table.without([] if roles.key_row is None else [roles.key_row])
    if roles.long:
        kept = (*roles.ids, *roles.identity, roles.group, roles.version)
        table = widened(table, roles.long, kept, set().union(*roles.marks.values()))
    titled = {column.title: column for column in table.columns}
    if roles.counts:
        needed = {*roles.items, *roles.ids, *roles.identity, roles.group, roles.counts}
        table = replace(table, columns=[column for column in table.columns if column.title in needed])
        return repeated(table, titled[roles.counts])
    if not roles.person:
        return table
    if roles.group and roles.group != roles.person[0]:
        group = for_all_her_rows(titled[roles.group], titled[roles.person[0]])
        table = replace(table, columns=[group if x.title == roles.group else x for x in table.columns])
    ids, items = ([titled[title] for title in own] for own in (roles.person, roles.items))
    rows = rows_that_count(ids, items, titled.get(roles.attempts_by), roles.repeats, reading)
    return table if rows is None else table.take(rows)


def _gathered(scored: Sequence[Scored], roles: Roles) -> Responses:
    codes = sorted({*(code for own in scored for code in own.codes.values()), *[0] * bool(roles.key)})
    codes = [0, 1] if roles.blanks != "missing" and codes == [1] else codes
    most = _MOST_MARKS if roles.marked else MOST_CATEGORIES
    if not 2 <= len(codes) <= most:
        raise InputError(f"The answers use {len(codes):,} different codes. A test here uses 2 to {most}.")
    if huge := [code for code in codes if abs(code) > 1e9]:
        raise InputError(f"{huge[0]:g} is too large for a code. Correct it, or say that it means no answer.")
    matrix = np.column_stack(
        [
            own.column.recoded(
                {x: codes.index(own.codes[x]) if x in own.codes else NO_ANSWER for x in own.column.used}
            )
            for own in scored
        ]
    )
    return Responses(
        matrix,
        codes,
        list(roles.items),
        labels={x.column.title: x.labels for x in scored if x.labels},
        chosen={x.column.title: x.chosen for x in scored if x.chosen},
        missing=roles.missing,
        marks={x.column.title: x.marks for x in scored if x.marks},
        items_as_read=roles.items,
    )


def responses_of(
    table: Table, roles: Roles, reading: Reading, histories: Mapping[str, History] | None = None
) -> Responses:
    table = of_persons(table, roles, reading)
    titled, key = {column.title: column for column in table.columns}, roles.key or {}
    items = [titled[name].with_answers(roles.marks.get(name, ())) for name in roles.items]
    others = [column for column in table.columns if column.title not in roles.items]
    items = without_the_absent(items, others, roles.absences, reading)
    missing = set(map(meaning, roles.missing))
    items = with_options_respelled(items, key, missing, reading)
    skipped, were_all_given = skipped_items(items, missing, roles.blanks, titled.get(roles.version), reading)
    scored = [scores_of(column, roles, skipped.get(column.title), reading) for column in items]
    responses = replace(
        _gathered(scored, roles),
        rare=rare_answers(items),
        full_marks=full_marks_of(
            [x.marks or x.column for x in scored], roles.marked * roles.is_a_test, reading
        ),
    )
    if banded := [name for name in roles.marked if name in responses.marks]:
        reading.caution(
            f"For the fit only, the marks of {some(banded)} were put into a few bands."
            " Each person's points keep their real values."
        )
    if histories:
        responses = restored(responses, histories, reading)
    if roles.recode:
        responses = responses.recoded(roles.recode)
        reading.notes += responses.notes
        if not responses.answered.any():
            raise InputError("Every answer was taken for no answer, so there is nothing to fit.")
    if roles.reverse:
        reading.note(f"Reversed on request: {some(sorted(roles.reverse))}.")
        responses = responses.reversed(roles.reverse)
    if roles.blanks != "missing":
        responses = replace(_blanks_as_wrong(responses, skipped), blanks_are_wrong=were_all_given)
    if roles.group:
        responses = replace(responses, groups=_groups(titled[roles.group], reading))
    responses = with_persons(responses, table, roles, reading)
    return usable(with_sums(responses, reading, roles.recode), reading.cautions.append)


def _blanks_as_wrong(responses: Responses, skipped: Mapping[str, Array]) -> Responses:
    """A blank that has no marks yet gets the lowest code."""
    answers = responses.answers.T.copy()
    for i, name in enumerate(responses.items):
        recoding, is_keyed = responses.recoding_of(name), name in responses.chosen
        left = (x for code in responses.codes if (x := recoding.get(code, code)) is not None)
        lowest = 0 if is_keyed and 0 in responses.codes else next(left, responses.codes[0])
        answers[i, skipped[name] & (answers[i] == NO_ANSWER)] = responses.codes.index(lowest)
    return replace(responses, answers=answers.T.copy(), skipped=skipped)


def with_persons(responses: Responses, table: Table, roles: Roles, reading: Reading) -> Responses:
    """The responses with their IDs as written, the index that results get, and the notes so far."""
    titled = {column.title: column for column in table.columns}
    named = [titled[title] for title in roles.ids] or ([table.names] if table.names else [])
    if len(roles.ids) > 1:
        reading.note(f"The columns {every(roles.ids)} hold the persons' IDs.")
    elif roles.ids:
        reading.note(f"The column {quoted(roles.ids[0])} holds the persons' IDs.")
    elif named:
        reading.note("The index holds the persons' IDs.")
    cells = [np.array(column.texts, object)[column.cells].tolist() for column in named]
    persons = (
        [" ".join(filter(None, own)) for own in zip(*cells, strict=True)]
        if named[1:]
        else next(iter(cells), None)
    )
    identity = [x for x in table.columns if x.title in (*roles.ids, *roles.identity)]
    return replace(
        responses,
        persons=persons,
        row_labels=None if roles.ids else table.index,
        identity=[replace(table.names, title="person"), *identity]
        if table.names and not roles.ids
        else identity,
        ids=roles.ids,
        notes=reading.notes,
    )
