"""What each column of a table is for, and the responses that follow from it. Nothing is guessed here."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array
from ..columns import Column, Table, check_size, in_order_of_appearance, meaning
from ..errors import InputError
from ..limits import MOST_CATEGORIES, MOST_GROUPS
from ..numerals import quoted, some
from ..reading import Reading
from ..texts import folded, is_missing, resembles
from .answer_scales import Recoding, as_code
from .history import History
from .options import respelled, tell_of_non_options
from .rare_answers import rare_answers
from .responses import NO_ANSWER, Chosen, Groups, Responses
from .restoring import restored
from .summing import with_sums
from .usable import usable


@dataclass(frozen=True)
class Roles:
    """Columns go by their titles. Every column that is not named is left out."""

    items: tuple[str, ...]
    id: str = ""
    group: str = ""
    counts: str = ""
    long: tuple[str, ...] = ()
    """The columns of the person, the item and the answer, if each row holds one answer."""
    key: Mapping[str, str] | None = None
    """The right options of the multiple-choice items. A bar stands between several."""
    key_row: int | None = None
    """The place of the row that holds a key, and so is no person."""
    order: tuple[str, ...] = ()
    worded: tuple[str, ...] = ()
    """The items whose answers are the words of `order`."""
    missing: tuple[str, ...] = ()
    marks: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For some items, the cells such as Na or - that are answers there, whatever is `missing` elsewhere."""
    blanks_are_wrong: bool = False
    reverse: tuple[str, ...] = ()
    recode: Mapping[str, Recoding] = field(default_factory=dict)


def _distinct(column: Column, texts: Sequence[str]) -> tuple[Array, list[str]]:
    """Each row's place among the `texts` that the column uses, or `NO_ANSWER`; and those texts."""
    rows, used = in_order_of_appearance(column.cells)
    known: dict[str, int] = {}
    places = [known.setdefault(texts[x], len(known)) if texts[x] else NO_ANSWER for x in used.tolist()]
    return np.array(places)[rows], list(known)


def _widened(table: Table, roles: Roles) -> Table:
    """One row for each person, from one row for each answer."""
    titled = {column.title: column for column in table.columns}
    person, item, answer = (titled[title] for title in roles.long)
    who, ids = _distinct(person, person.texts)
    what, names = _distinct(item, item.texts)
    is_answer = ~np.isnan(answer.with_answers(set().union(*roles.marks.values())).values[answer.cells])
    if (unplaced := is_answer & ((who < 0) | (what < 0))).any():
        raise InputError(f"{answer.cell_of(int(unplaced.argmax()))}, but the row names no person or no item.")
    check_size(len(ids), len(names))
    given, rows = np.flatnonzero(is_answer), np.full((len(names), len(ids)), -1, np.int32)
    if answer.declared_missing is not None:
        declared = np.flatnonzero((answer.cells == answer.declared_missing) & (who >= 0) & (what >= 0))
        rows[what[declared], who[declared]] = declared
    rows[what[given], who[given]] = given
    if (twice := given[rows[what[given], who[given]] != given]).size:
        first, second = answer.row_names[[twice[0], rows[what[twice[0]], who[twice[0]]]]]
        raise InputError(
            f"Rows {first} and {second} both hold one person's answer to {quoted(names[what[twice[0]]])}."
            " Keep one of them, or give each occasion its own ID."
        )
    persons = table.take(np.flatnonzero(who >= 0)[np.unique(who[who >= 0], return_index=True)[1]])
    texts, values = [*answer.texts, ""], np.append(answer.values, np.nan)
    cells = np.append(answer.cells, len(answer.texts)).astype(np.min_scalar_type(len(texts)))
    row_names = persons.columns[0].row_names
    items = [
        replace(answer, title=title, cells=cells[own], texts=texts, values=values, row_names=row_names)
        for title, own in zip(names, rows, strict=True)
    ]
    return Table([*(x for x in persons.columns if x.title in (roles.id, roles.group)), *items], persons.index)


def _repeated(table: Table, counts: Column) -> Table:
    times = counts.values[counts.cells]
    is_blank = np.logical_and.reduce([np.isnan(x.values)[x.cells] for x in table.columns])
    times[is_blank] = 0
    if (bad := ~np.isfinite(times) | (times < 0) | (times != np.round(times))).any():
        raise InputError(f"{counts.cell_of(int(bad.argmax()))}. A count of persons is a whole number from 0.")
    check_size(int(times.clip(0, 1e9).sum()), len(table.columns))
    if not times.any():
        raise InputError(f"The counts in {quoted(counts.title)} are all 0, so there are no persons.")
    return table.take(np.repeat(np.arange(len(times)), times.astype(int)))


def _answers(column: Column, missing: set[str]) -> dict[int, str]:
    """The meaning of each place that holds an answer."""
    meanings = {place: meaning(column.answer(place)) for place in column.used}
    return {place: said for place, said in meanings.items() if said and said not in missing}


def right_options(key: str, answers: Collection[str]) -> list[str]:
    """A bar stands between several, unless it is part of an option, as in |x|."""
    return [key] if key in answers else key.split("|")


def _with_options_respelled(
    items: list[Column], key: Mapping[str, str], missing: Collection[str], reading: Reading
) -> list[Column]:
    keyed = [column for column in items if column.title in key]
    right = [right_options(key[column.title], column.texts) for column in keyed]
    spelt = {
        column.title: column for column in respelled(keyed, [[*missing, *own] for own in right], reading)
    }
    tell_of_non_options(list(spelt.values()), (x for own in right for x in own), missing, reading)
    return [spelt.get(column.title, column) for column in items]


def _case_tells(column: Column, key: Sequence[str], reading: Reading) -> bool:
    """Case counts only where it parts three common options, as AA, Aa and aa."""
    right = set(map(meaning, key))
    common = (column.answer(place) for place, times in column.used.items() if 10 * times > len(column.cells))
    spellings = {text for text in common if meaning(text) in right and len(text) > 1}
    if tells := len(spellings) > len(right) + 1 and spellings >= set(key):
        reading.caution(
            f"In {quoted(column.title)} letter case tells the options apart: {some(sorted(spellings))}."
        )
    return tells


def _picks(column: Column, said: Mapping[int, str]) -> tuple[list[int], Array]:
    """A place for each thing `said`, numbers first and in order; and which of them each person said."""
    first = {text: place for place, text in reversed(list(said.items()))}
    order = sorted(
        first, key=lambda x: (np.nan_to_num(column.values[first[x]], nan=np.inf, posinf=np.inf), x)
    )
    picks = column.recoded({x: order.index(said[x]) if x in said else NO_ANSWER for x in column.used})
    return [first[text] for text in order], picks


def _marked(
    column: Column, answers: Mapping[int, str], key: str, reading: Reading
) -> tuple[Chosen, dict[int, float]]:
    """What was chosen, and 1 or 0 for each place."""
    options = right_options(key, list(map(column.answer, answers)))
    spelling: Callable[[str], str] = str if _case_tells(column, options, reading) else meaning
    said = {place: spelling(column.answer(place)) for place in answers}
    places, picks = _picks(column, said)
    shown = {said[place]: column.answer(place) for place in places}
    right = {spelling(option): shown.get(spelling(option), option) for option in options}
    return Chosen([*shown.values()], [*right.values()], picks), {x: int(said[x] in right) for x in said}


def _groups(column: Column, reading: Reading) -> Groups:
    """Their names are texts, so 7.1 is not 7.10. NA is one of them if it looks like the others."""
    if len(column.used) > MOST_GROUPS:
        raise InputError(f"{quoted(column.title)} holds over {MOST_GROUPS} groups. Choose another column.")
    texts = {place: column.texts[place] for place in column.used if column.texts[place]}
    words = [text for place, text in texts.items() if column.values[place] == np.inf]
    if none := sorted({x for x in texts.values() if is_missing(x) and not resembles(x, words)}):
        reading.caution(f"Persons with {some(none)} in {quoted(column.title)} are in no group.")
    places, members = _picks(column, {place: folded(x) for place, x in texts.items() if x not in none})
    return Groups(column.title, [column.labels.get(column.values[x], texts[x]) for x in places], members)


def _keeps_labels(column: Column, codes: set[float]) -> bool:
    """A bank counts labelled categories on from the lowest, and so would misread codes that skip one."""
    if not column.labels or not codes:
        return False
    return max(codes) - min(codes) + 1 == len(codes) or not set(column.texts).isdisjoint(
        column.labels.values()
    )


def responses_of(
    table: Table, roles: Roles, reading: Reading, histories: Mapping[str, History] | None = None
) -> Responses:
    table = table.without([] if roles.key_row is None else [roles.key_row])
    if roles.long:
        table = _widened(table, roles)
    else:
        needed = {*roles.items, roles.id, roles.group, roles.counts}
        table = replace(table, columns=[column for column in table.columns if column.title in needed])
    if roles.counts:
        table = _repeated(table, next(x for x in table.columns if x.title == roles.counts))
    titled = {column.title: column for column in table.columns}
    items, missing, key = (
        [titled[name].with_answers(roles.marks.get(name, ())) for name in roles.items],
        set(map(meaning, roles.missing)),
        roles.key or {},
    )
    items = _with_options_respelled(items, key, missing, reading)
    words = dict(enumerate(roles.order, int(len(roles.order) > 2 and not key)))
    ranks = {meaning(word): code for code, word in words.items()}
    scores: list[dict[int, float]] = []
    chosen, labels = {}, dict[str, Mapping[float, str]]()
    for column in items:
        name, answers = column.title, _answers(column, missing - {*roles.marks.get(column.title, ())})
        if name in key:
            chosen[name], marks = _marked(column, answers, key[name], reading)
            scores.append(marks)
        elif name in roles.worded:
            labels[name] = dict(words.items())
            scores.append({place: ranks[said] for place, said in answers.items()})
        else:
            scores.append({place: as_code(column.values[place]) for place in answers})
            kept = {x for x in scores[-1].values() if roles.recode.get(name, {}).get(x, x) is not None}
            labels |= {name: column.labels} if _keeps_labels(column, kept) else {}
    codes = sorted({*(code for own in scores for code in own.values()), *[0] * bool(key)})
    codes = [0, 1] if roles.blanks_are_wrong and codes == [1] else codes
    if not 2 <= len(codes) <= MOST_CATEGORIES:
        raise InputError(
            f"The answers use {len(codes):,} different codes. A test here uses 2 to {MOST_CATEGORIES}."
        )
    if huge := [code for code in codes if abs(code) > 1e9]:
        raise InputError(f"{huge[0]:g} is too large for a code. Correct it, or say that it means no answer.")
    matrix = np.column_stack(
        [
            column.recoded({x: codes.index(own[x]) if x in own else NO_ANSWER for x in column.used})
            for column, own in zip(items, scores, strict=True)
        ]
    )
    responses = Responses(
        matrix,
        codes,
        list(roles.items),
        labels=labels,
        chosen=chosen,
        missing=roles.missing,
        rare=rare_answers(items),
        identity=[titled[roles.id]] if roles.id else [],
        items_as_read=roles.items,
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
    if roles.blanks_are_wrong:
        responses = _blanks_as_wrong(responses, items, reading)
    if roles.group:
        responses = replace(responses, groups=_groups(titled[roles.group], reading))
    responses = with_persons(responses, table, titled.get(roles.id), reading)
    return usable(with_sums(responses, reading, roles.recode), reading.cautions.append)


def _blanks_as_wrong(responses: Responses, items: list[Column], reading: Reading) -> Responses:
    """Someone who answered nothing was absent, rather than wrong throughout."""
    answers, skipped = responses.answers.copy(), {}
    for i, column in enumerate(items):
        is_blank = column.is_empty & responses.answered
        recoding = responses.recoding_of(column.title)
        left = (x for code in responses.codes if (x := recoding.get(code, code)) is not None)
        answers[is_blank, i] = responses.codes.index(next(left, responses.codes[0]))
        skipped[column.title] = is_blank
    count = sum(map(np.count_nonzero, skipped.values()))
    reading.note(f"{count:,} empty cells count as wrong." * bool(count))
    return replace(responses, answers=answers, blanks_are_wrong=True, skipped=skipped)


def with_persons(responses: Responses, table: Table, ids: Column | None, reading: Reading) -> Responses:
    """With their IDs as written, the index that results get, and the notes so far."""
    if ids:
        reading.note(f"The column {quoted(ids.title)} holds the persons' IDs.")
    elif table.names:
        reading.note("The index holds the persons' IDs.")
    named = ids or table.names
    persons = [named.texts[cell] for cell in named.cells.tolist()] if named else None
    return replace(responses, persons=persons, row_labels=None if ids else table.index, notes=reading.notes)
