"""What the browser keeps of a comparison of groups: curves, and means of ten persons or more."""

import numpy as np

from irtcore import Bank
from irtcore.arrays import Array
from irtcore.checks.group_comparison import Differences, Group, GroupComparison, Shifts
from irtcore.stats.dif_gaps import GroupCurves

from ...live.documents import Stored


def _written(values: Array, digits: int = 4) -> object:
    return (values.round(digits) if values.dtype == float else values).tolist()


def _read(values: list[object]) -> Array:
    """JSON has null for NaN."""
    array = np.array(values)
    return array.astype(float) if array.dtype == object else array


def dump(found: GroupComparison) -> Stored:
    return {
        "title": found.title,
        "problem": found.problem,
        "left_out": list(found.left_out.items()),
        "unnamed": found.unnamed,
        "groups": list(map(list, found.groups)),
        "curves": [
            [
                *x[:4],
                _written(x.lines, 5),
                _written(x.answers),
                _written(x.in_anchor),
                _written(x.observed, 3),
            ]
            for x in found.curves
        ],
        "band_theta": _written(found.band_theta),
        "differences": list(map(_written, found.differences)),
        "reaching": list(map(_written, found.reaching)),
        "shifts": [[name, items, *map(_written, rest)] for name, (items, *rest) in found.shifts.items()],
    }


def load(stored: Stored, bank: Bank) -> GroupComparison:
    return GroupComparison(
        stored["title"],
        bank,
        stored["problem"],
        dict(stored["left_out"]),
        list(map(Group._make, stored["groups"])),
        [GroupCurves._make([*x[:4], *map(_read, x[4:])]) for x in stored["curves"]],
        _read(stored["band_theta"]),
        Differences._make(map(_read, stored["differences"])),
        list(map(_read, stored["reaching"])),
        {name: Shifts(items, *map(_read, rest)) for name, items, *rest in stored.get("shifts", ())},
        stored.get("unnamed", 0),
    )
