"""What one class can support: hard questions, the standing of the keys, and a rough reliability."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..arrays import ratio
from ..checks.key_standing import key_standings
from ..scoring.mark_sheet import mark_sheet
from ..scoring.marks import Marks
from ..scoring.responses import NO_ANSWER, Chosen, Responses
from ..stats.alpha import alpha_interval
from ..stats.classical import classical
from ..ties import exceeds, rising_order

FEWEST_FOR_CURVES = 100
"""Fewer persons are a class. They fill too few bands of θ to check a curve against."""
_Z = 1.96
_BACKWARD = -0.15
"""An item-rest correlation that a sound question seldom falls below, even in one class."""
_ABOVE_GUESSING = 0.05
_BY_GUESSING = 0.2


class Question(NamedTuple):
    name: str
    full_marks: float
    mean: float
    blanks: int
    standing: str
    """That of its key. Without one it is "backward" if it runs against the other questions, and else ""."""

    @property
    def share(self) -> float:
        """The mean share of its full marks. For a right-or-wrong question it is the share who were right."""
        return float(ratio(self.mean, self.full_marks))

    @property
    def is_unchecked_and_hard(self) -> bool:
        """Whether it has no key to check, and fewer got its marks than would by guessing among five."""
        return not self.standing and bool(exceeds(_BY_GUESSING, self.share))


@dataclass(frozen=True)
class ClassResults:
    """What a class's answers show, as sums over the class and with no person's row."""

    persons: int
    is_marked: bool
    """Whether it is a test, and not a questionnaire."""
    questions: Sequence[Question]
    """The questions in the order of the file, with those that all answered alike."""
    mean: float
    possible: float
    """The points that a person could get, on average."""
    alpha: float
    alpha_range: Sequence[float]
    """Its 95% interval."""
    margin: float
    """A person's points lie within this of her true score 19 times in 20."""
    is_like_guessing: bool
    """Whether the keys were chosen hardly more often than any option, as when the whole key is shifted."""

    @property
    def hardest_first(self) -> list[Question]:
        return [self.questions[i] for i in rising_order([x.share for x in self.questions])]

    @property
    def share_margin(self) -> float:
        """How far the share right of a middling question may lie from that among all such persons."""
        return _Z * 0.5 / self.persons**0.5


def is_marked(responses: Responses) -> bool:
    """Whether the answers are marks, which a table of 0 and 1 is taken for."""
    return responses.has_marks or list(responses.codes) == [0, 1]


def _is_like_guessing(keyed: Sequence[Chosen]) -> bool:
    right = sum(np.isin(x.picks, np.flatnonzero(np.isin(x.options, x.key))).sum() for x in keyed)
    answers = [(x.picks > NO_ANSWER).sum() for x in keyed]
    by_chance = sum(n * len(x.key) / len({*x.options, *x.key}) for n, x in zip(answers, keyed, strict=True))
    return len(keyed) > 4 and bool(exceeds(by_chance + _ABOVE_GUESSING * sum(answers), right))


def class_results(responses: Responses) -> ClassResults | None:
    """What the responses of one class show, or None if there are enough persons for the models to lead."""
    if (persons := int(responses.answered.sum())) >= FEWEST_FOR_CURVES:
        return None
    sheet, found = mark_sheet(responses), classical(responses.unbanded)
    marks, given = Marks.of(sheet), ~np.isnan(sheet.points)
    # The worst version of a question stands for it.
    by_gravity = sorted(
        key_standings(responses), key=lambda x: ("holds", "open", "doubtful").index(x.standing)
    )
    is_backward = exceeds(_BACKWARD, found.item_columns["item_rest"])
    standings = dict.fromkeys(compress(found.names, is_backward), "backward")
    standings |= {x.item: x.standing for x in by_gravity}
    means = ratio(np.nansum(sheet.points, axis=0), given.sum(axis=0))
    blanks = (given & ~sheet.answered).sum(axis=0)
    columns = zip(sheet.items, sheet.full_marks.tolist(), means.tolist(), blanks.tolist(), strict=True)
    alpha = found.alpha_as_answered
    return ClassResults(
        persons,
        is_marked(responses),
        [Question(*own, standings.get(own[0], "")) for own in columns],
        float(np.nanmean(marks.points)),
        float(np.nanmean(marks.possible)),
        alpha,
        alpha_interval(alpha, len(responses.items), persons),
        # The error of a sum grows with the root of the number of answers.
        _Z * found.sem * float(given[~sheet.absent].mean()) ** 0.5,
        _is_like_guessing(list(responses.chosen.values())),
    )
