"""A code at an end of the scale that does not go with extreme answers, such as a "don't know"."""

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..arrays import some_rows
from ..numerals import quoted
from ..scoring.responses import NO_ANSWER, Responses
from ..stats.end_codes import extreme_responding, setbacks
from ..stats.related_rests import ENOUGH_PERSONS
from .evidence import Evidence, Stage, once
from .findings import Case, Finding, Remedy, Tag, critical_z
from .rule import Rule

_OUT_OF_LINE, _FAR_OUT_OF_LINE = 0.2, 0.5
"""Both are in standard deviations of the rest score."""
_LIKE_EXTREMES = 0.15
"""This is the log of an odds ratio."""


class _Stray(NamedTuple):
    code: float
    """The code as the file writes it."""
    ends: Mapping[str, float]
    """The items on which it is out of line, each with the code that it has there."""
    is_general: bool


@once
def _strays(evidence: Evidence) -> list[_Stray]:
    if evidence.whole:
        # What a code means is a matter of the file. One scale's few items mistake a habit for it too easily.
        return _strays(evidence.whole)
    responses = evidence.responses
    answers = responses.answers[some_rows(len(responses.answers), ENOUGH_PERSONS)]
    found = []
    by_code: dict[float, dict[int, tuple[int, int]]] = {}
    far_ends: dict[float, dict[int, list[int]]] = {}
    for i, name in enumerate(responses.items):
        if len(used := np.flatnonzero(responses.counts[i]).tolist()) > 2:
            for (end, inner), far in [(used[:2], used[:-3:-1]), (used[:-3:-1], used[:2])]:
                code = responses.written(name, responses.codes[end])
                by_code.setdefault(code, {})[i], far_ends.setdefault(code, {})[i] = (end, inner), far
    given, z = answers > NO_ANSWER, critical_z(2 * len(responses.items))
    for code, ends in by_code.items():
        # Some persons say "don't know" again and again, so their rest scores must leave that code out.
        # That alone would wrong those who truly give extreme answers again and again.
        is_end = answers == [ends.get(i, (NO_ANSWER,))[0] for i in range(answers.shape[1])]
        (gaps, errors), (seeming, own_errors) = (setbacks(answers, x, ends) for x in (given & ~is_end, given))
        pooled, at_face_value = np.average([gaps, seeming], axis=1, weights=errors**-2)
        # Persons who also prefer the opposite end like extremes. A "don't know" has no such tie.
        tie, error = extreme_responding(answers, is_end, far_ends[code])
        plain = _FAR_OUT_OF_LINE if tie > max(_LIKE_EXTREMES, 2 * error) else _OUT_OF_LINE
        # A habit's evidence comes from a few persons, whose answers are not so many separate witnesses.
        times = is_end.sum(axis=1)
        own_error = np.sqrt(times @ times / max(times.sum(), 1) / (errors**-2).sum())
        is_habit = (
            plain == _OUT_OF_LINE and at_face_value > 0 and pooled > max(_FAR_OUT_OF_LINE, z * own_error)
        )
        is_sure = len(ends) > 2 and pooled > max(plain, z * (errors**-2).sum() ** -0.5)
        is_general = is_sure and (at_face_value > plain or is_habit)
        is_stray = gaps > -2 * errors if is_general else seeming > np.maximum(plain, z * own_errors)
        own = compress(ends.items(), is_stray)
        if codes := {responses.items[i]: responses.codes[end] for i, (end, _) in own}:
            found.append(_Stray(code, codes, bool(is_general)))
    return found


def _of_these_items(evidence: Evidence) -> list[_Stray]:
    items = evidence.responses.items
    own = (
        x._replace(ends={name: x.ends[name] for name in items if name in x.ends}) for x in _strays(evidence)
    )
    return [stray for stray in own if stray.ends]


def _finding(responses: Responses, stray: _Stray) -> Finding:
    (code, ends, is_general), names = stray, list(stray.ends)
    label = quoted(responses.labels_of(names[0], [ends[names[0]]])[0])
    label = label if names[0] in responses.labels else str(code)
    cells = sum(int(responses.counts[responses.items.index(x), responses.codes.index(ends[x])]) for x in ends)
    where = f"{len(names):,} items" if names[1:] else quoted(names[0])
    return Finding(
        "categories",
        f"The answer {label} is out of line",
        f"It stands at an end of the scale, yet those who gave {label} are less extreme on the other items"
        " than those who gave the answer next to it. If it means “don't know” or “no answer”, treat it as"
        " missing.",
        [Case("", f"It was given {cells:,} times, on {where}")],
        f"its mean rest score falls {_OUT_OF_LINE} SD or more behind its neighbour's.",
        "blocks" if is_general and names[1:] else "fault",
        [Remedy(f"Treat {label} as missing", {"recode": {name: {str(code): None} for name in names}})],
        [names],
    )


@once
def without_stray_codes(evidence: Evidence) -> Responses:
    responses = evidence.responses
    for stray in _of_these_items(evidence):
        responses = responses.recoded({name: {code: None} for name, code in stray.ends.items()})
    return responses


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    return (_finding(evidence.responses, stray) for stray in _of_these_items(evidence))


RULE = Rule(
    "stray-code",
    Stage.STRUCTURE,
    _on_responses,
    tags=[Tag.EXPLAINS_ITEMS, Tag.QUOTES_ANSWERS],
    obstacle="an answer may not belong in the scale",
)
