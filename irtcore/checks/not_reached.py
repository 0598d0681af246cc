"""The items at the end of a test that many persons did not reach."""

from collections.abc import Iterator

import numpy as np

from ..numerals import quoted
from ..scoring.responses import NO_ANSWER, Responses
from ..stats.stopping_points import stopping_points
from .evidence import Evidence, Stage
from .findings import Case, Finding
from .rule import Rule
from .time_limit import unreached

_MANY, _FEWEST_PERSONS = 0.1, 5
_AT_ONE_PLACE = 0.6
"""If more of those who stopped did so at one item, they had a shorter form."""


def _left_blank(responses: Responses) -> tuple[list[str], str]:
    """The items that many left blank along with all later ones, and the evidence."""
    items, answered = responses.items, responses.answers > NO_ANSWER
    for i, name in enumerate(items):
        if name in responses.skipped:
            answered[:, i] &= ~responses.skipped[name]
    # Someone who left only the last two blank may have skipped them.
    stops, persons = stopping_points(answered)[: len(items) - 2], responses.answered.sum()
    is_many = stops.cumsum() >= max(_MANY * persons, _FEWEST_PERSONS)
    if not is_many.any() or stops.max() > _AT_ONE_PLACE * stops.sum():
        return [], ""
    names = list(items[int(np.argmax(is_many)) :])
    return names, f"{stops.sum() / persons:.0%} of the persons left the last three or more blank"


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    names, seen = _left_blank(evidence.responses)
    if names:
        title, cause = "Many seem not to have reached the end", "Time may have run out."
        seen = f"From {quoted(names[0])} on, many had stopped: {seen}"
    elif names := [evidence.responses.items[i] for i in unreached(evidence)]:
        # Without blanks, the answers cannot tell the two causes apart.
        title = "The last items are missed together"
        cause = "They may build on each other, or time may have run out; only you can tell."
        seen = f"These come late, are missed together, and follow the rest less and less: {', '.join(names)}"
    else:
        return
    yield Finding(
        "unreached",
        title,
        f"{cause} Where unreached items count as wrong, they look harder than they are, and the scores"
        " reward speed too. That is no second trait. If speed is not meant to count, allow more time or"
        " shorten the test.",
        [Case("", seen)],
        f"{_MANY:.0%} of the persons stop early, or the last items form a cluster that drifts from the rest.",
        "note",
        sets=[names],
    )


RULE = Rule("not-reached", Stage.STRUCTURE, _on_responses)
