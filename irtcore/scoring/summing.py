"""Several items added up into one, which is how a model allows for a testlet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..columns import Column
from ..errors import InputError
from ..limits import MOST_CATEGORIES
from ..numerals import quoted, some, write_number
from ..reading import Reading
from .answer_scales import Recoding, as_code
from .mark_sheet import mark_sheet
from .responses import NO_ANSWER, Responses


def _asked_for(responses: Responses, reading: Reading) -> dict[str, list[str]]:
    """Each sum's parts. An item that is not read, or a sum that is to be ignored, has no part in it."""
    sums, known = reading.answers.get("sums") or {}, set(responses.items)
    if not isinstance(sums, Mapping) or not all(isinstance(own, list | tuple) for own in sums.values()):
        raise InputError('sums takes each new item with its parts, as in {"Text 1": ["q1", "q2"]}.')
    parts = [str(name) for own in sums.values() for name in own]
    if twice := sorted({name for name in parts if parts.count(name) > 1}):
        raise InputError(f"An item can be part of only one sum: {some(twice)}.")
    is_a_choice = reading.answers.get("items") or reading.answers.get("ignore")
    if not is_a_choice and (strangers := sorted(set(parts) - known)):
        raise InputError(f"These are to be summed, but are not among the items: {some(strangers)}.")
    if taken := [title for title in sums if title in known and title not in parts]:
        raise InputError(f"A sum cannot have the name of another item: {some(taken)}.")
    found = {str(title): [x for x in map(str, own) if x in responses.items] for title, own in sums.items()}
    return {title: own for title, own in found.items() if len(own) > 1}


def _marks(title: str, points: Array, row_names: Array) -> Column:
    values, cells = np.unique(np.append(points, np.nan).round(9), return_inverse=True)
    texts = [*map(write_number, values[:-1]), ""]
    return Column(title, cells[:-1], texts, values, row_names)


def _with_sum(responses: Responses, title: str, parts: Sequence[str]) -> Responses:
    places = sorted(map(responses.items.index, parts))
    values = np.append(responses.codes, np.nan)
    totals = values[responses.answers[:, places]].sum(axis=1).round(9)
    used = [as_code(x) for x in np.unique(totals[~np.isnan(totals)])]
    others = [name for name in responses.items if name not in parts]
    kept = {x for i, own in enumerate(responses.used_codes) if i not in places for x in own}
    codes = sorted({*kept, *used})
    if len(used) < 2:
        raise InputError(f"The sum {quoted(title)} is the same for all who answered its parts.")
    if len(codes) > MOST_CATEGORIES:
        raise InputError(
            f"With the sum {quoted(title)}, the test would use more than {MOST_CATEGORIES} codes."
        )
    answers = np.append(np.searchsorted(codes, responses.codes), NO_ANSWER).astype(np.int8)[responses.answers]
    answers[:, places[0]] = np.where(np.isnan(totals), NO_ANSWER, np.searchsorted(codes, totals))
    first, rest = responses.items[places[0]], responses.only(others)

    def renamed(names: Sequence[str]) -> list[str]:
        return [title if name == first else name for name in names if name == first or name not in parts]

    marks, full_marks, skipped = dict(rest.marks), dict(rest.full_marks), dict(rest.skipped)
    if responses.has_marks:
        sheet = mark_sheet(responses)
        own = [sheet.items.index(name) for name in parts]
        full_marks[title] = float(sheet.full_marks[own].sum())
        if not responses.marks.keys().isdisjoint(parts):
            marks[title] = _marks(title, sheet.points[:, own].sum(axis=1), responses.columns[0].row_names)
    if responses.skipped.keys() >= set(parts):
        skipped[title] = np.all([responses.skipped[name] for name in parts], axis=0)
    return replace(
        rest,
        answers=np.delete(answers, places[1:], axis=1),
        codes=codes,
        items=renamed(responses.items),
        items_as_read=renamed(responses.items_as_read),
        marks=marks,
        full_marks=full_marks,
        skipped=skipped,
    )


def with_sums(responses: Responses, reading: Reading, recode: Mapping[str, Recoding]) -> Responses:
    """The responses with the `sums` of the reading in the place of their parts.

    One missing part leaves a sum missing.
    """
    for title, parts in _asked_for(responses, reading).items():
        given = responses.answers[:, [responses.items.index(name) for name in parts]] > NO_ANSWER
        note = f"{quoted(title)} is the sum of {some(parts)}."
        if partly := int((given.any(axis=1) & ~given.all(axis=1)).sum()):
            note += f" It is missing for those who answered only some of them ({partly:,})."
        reading.note(note)
        responses = _with_sum(responses, title, parts)
        responses = replace(responses, notes=list(dict.fromkeys([*responses.notes, note])))
        if title in recode:
            responses = responses.recoded({title: recode[title]})
    return responses
