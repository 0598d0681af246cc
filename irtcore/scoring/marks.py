"""Each person's total, who passes, and whose marks a change has moved. None of it may be stored."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, ratio
from ..ties import exceeds, rounded
from .mark_sheet import MarkSheet


class Marks(NamedTuple):
    """The persons' marks. Someone who was absent has NaN for her points and her percent."""

    points: Array
    possible: Array
    """The full marks of the questions that she was given."""
    answered: Array

    @classmethod
    def of(cls, sheet: MarkSheet, items: Sequence[str] | None = None) -> "Marks":
        """The marks on some `items`, or on all."""
        own = slice(None) if items is None else np.isin(sheet.items, items)
        points = sheet.points[:, own]
        is_absent = np.where(np.isnan(points).all(axis=1), np.nan, 0)
        return cls(
            rounded(np.nansum(points, axis=1), 9) + is_absent,
            rounded(~np.isnan(points) @ sheet.full_marks[own], 9) + is_absent,
            sheet.answered[:, own].sum(axis=1),
        )

    @property
    def percent(self) -> Array:
        return 100 * ratio(self.points, self.possible)

    def passes(self, pass_mark: float) -> Array:
        """Whether each person reaches a `pass_mark`, which is in percent."""
        return ~np.isnan(self.percent) & ~exceeds(pass_mark, self.percent)


class Changes(NamedTuple):
    """Each says of each person whether it is true of her."""

    rises: Array
    falls: Array
    now_passes: Array
    now_fails: Array


def changes(before: Marks, after: Marks, pass_mark: float | None) -> Changes:
    """Whose result changes. Marks are compared in percent, since a dropped question lowers the most."""
    passed, passes = (x.passes(np.inf if pass_mark is None else pass_mark) for x in (before, after))
    return Changes(
        exceeds(after.percent, before.percent),
        exceeds(before.percent, after.percent),
        passes & ~passed,
        passed & ~passes,
    )
