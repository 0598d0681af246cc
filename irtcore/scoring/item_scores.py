"""What the answers to one item come to: by a key, as marks, in an order of words, or as they stand."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..columns import Column, meaning
from ..numerals import quoted, some, write_number
from ..reading import Reading
from .answer_scales import as_code
from .banding import bands_of
from .column_roles import Roles
from .options import respelled, tell_of_non_options
from .real_marks import as_right_or_wrong, holding, is_a_mark, keyed_points
from .responses import NO_ANSWER, Chosen


def _answers(column: Column, missing: set[str]) -> dict[int, str]:
    """The meaning of each place that holds an answer."""
    meanings = {place: meaning(column.answer(place)) for place in column.used}
    return {place: said for place, said in meanings.items() if said and said not in missing}


def right_options(key: str, answers: Collection[str]) -> list[str]:
    """A bar stands between several, unless it is part of an option, as in |x|."""
    return [key] if key in answers else key.split("|")


def with_options_respelled(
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
    """Whether letter case parts three common options, as it does AA, Aa and aa."""
    right = set(map(meaning, key))
    common = (column.answer(place) for place, times in column.used.items() if 10 * times > len(column.cells))
    spellings = {text for text in common if meaning(text) in right and len(text) > 1}
    if tells := len(spellings) > len(right) + 1 and spellings >= set(key):
        reading.caution(
            f"In {quoted(column.title)} letter case tells the options apart: {some(sorted(spellings))}."
        )
    return tells


def picks_of(column: Column, said: Mapping[int, str]) -> tuple[list[int], Array]:
    """A place for each thing `said`, numbers first and in order; and which of them each person said."""
    first = {text: place for place, text in reversed(list(said.items()))}
    order = sorted(
        first, key=lambda x: (np.nan_to_num(column.values[first[x]], nan=np.inf, posinf=np.inf), x)
    )
    picks = column.recoded({x: order.index(said[x]) if x in said else NO_ANSWER for x in column.used})
    return [first[text] for text in order], picks


def _by_options(
    column: Column, answers: Mapping[int, str], key: str, reading: Reading
) -> tuple[Chosen, dict[int, float]]:
    """What was chosen, and 1 or 0 for each place."""
    in_file = column.marking.key if column.marking else ()
    options = (
        [*in_file] if key == "|".join(in_file) else right_options(key, list(map(column.answer, answers)))
    )
    if column.marking and column.marking.versions:  # A version for which the key names nothing keeps its own.
        named = {option.rpartition(" (")[2] for option in options}
        options += [option for option in in_file if option.rpartition(" (")[2] not in named]
    spelling: Callable[[str], str] = str if _case_tells(column, options, reading) else meaning
    said = {place: spelling(column.answer(place)) for place in answers}
    places, picks = picks_of(column, said)
    shown = {said[place]: column.answer(place) for place in places}
    right = {spelling(option): shown.get(spelling(option), option) for option in options}
    return Chosen([*shown.values()], [*right.values()], picks), {x: int(said[x] in right) for x in said}


def _keeps_labels(column: Column, codes: set[float]) -> bool:
    """A bank counts labelled categories on from the lowest, and so would misread codes that skip one."""
    if not column.labels or not codes:
        return False
    return max(codes) - min(codes) + 1 == len(codes) or not set(column.texts).isdisjoint(
        column.labels.values()
    )


@dataclass
class Scored:
    """What the answers to one item come to."""

    column: Column
    codes: Mapping[int, float]
    """For each place in the column that holds an answer."""
    labels: Mapping[float, str] = field(default_factory=dict)
    chosen: Chosen | None = None
    marks: Column | None = None
    """The real ones, if they are not the codes."""


def _by_key(
    column: Column, answers: Mapping[int, str], key: str, noughts: Array | None, reading: Reading
) -> Scored:
    chosen, right = _by_options(column, answers, key, reading)
    if not (marking := column.marking):
        return Scored(column, right, chosen=chosen)
    in_file = set(map(meaning, marking.key))
    points = keyed_points(column, right, [x for x, said in answers.items() if said in in_file])
    if marking.versions:
        version_of = dict(zip(column.texts, marking.versions, strict=True))
        chosen = chosen._replace(versions=[version_of.get(option, "") for option in chosen.options])
    if noughts is not None and marking.points is not None:
        # The file has marked these blanks itself, perhaps by giving everyone the points.
        blanks = np.unique(column.cells[noughts])
        points[blanks] = marking.points[blanks]
        noughts = noughts & np.isnan(points)[column.cells]
    marks, scores = holding(column, points, noughts), as_right_or_wrong(column, points).values
    codes = {place: int(scores[place]) for place in column.used if not np.isnan(scores[place])}
    return Scored(
        column,
        codes,
        chosen=chosen,
        marks=None if marks.tally.keys() <= {0, 1} and marking.full == 1 else marks,
    )


def _by_marks(column: Column, missing: Collection[str], noughts: Array | None) -> Scored:
    full = column.marking.full if column.marking else None
    is_mark = [
        np.isfinite(x) and (is_a_mark(x, full) or write_number(x) not in missing)
        for x in column.values.tolist()
    ]
    marks = holding(column, np.where(is_mark, column.values.round(9), np.nan), noughts)
    bands, labels = bands_of(marks.tally)
    given = {place: float(marks.values[place]) for place in marks.used}
    codes = {place: bands.get(x, as_code(x)) for place, x in given.items() if not np.isnan(x)}
    return Scored(marks, codes, labels, marks=marks if bands else None)


def scores_of(column: Column, roles: Roles, noughts: Array | None, reading: Reading) -> Scored:
    """The persons in `noughts` left a blank that counts as wrong."""
    name, key = column.title, roles.key or {}
    missing = set(map(meaning, roles.missing)) - {*roles.marks.get(name, ())}
    if name in roles.marked:
        return _by_marks(column, missing, noughts)
    answers = _answers(column, missing)
    if name in key:
        return _by_key(column, answers, key[name], noughts, reading)
    if name in roles.worded:
        words = dict(enumerate(roles.order, int(len(roles.order) > 2 and not key)))
        ranks = {meaning(word): code for code, word in words.items()}
        return Scored(column, {place: ranks[said] for place, said in answers.items()}, dict(words.items()))
    codes = {place: as_code(column.values[place]) for place in answers}
    kept = {x for x in codes.values() if roles.recode.get(name, {}).get(x, x) is not None}
    return Scored(column, codes, column.labels if _keeps_labels(column, kept) else {})
