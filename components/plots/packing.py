"""Places on a plot as short texts, which are quick to make, compress and read. assets/draw.js unpacks them.

A place is a whole number of units. Row after row, these become second differences, which are small along a
smooth curve. Each is one letter; the few that are too large for that are listed apart.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import TypedDict

import numpy as np

from irtcore.arrays import Array

UNITS = 4800
PEN_UP = -9999
ZERO, REACH, ESCAPE = 80, 45, 126
"""The letter for 0, how far from 0 letters go, and the letter that stands for the next of the large ones."""
_AT_REST = np.full(2, np.nan)


class Packed(TypedDict):
    points: int
    """How many points each row has."""
    letters: str
    large: list[int]


def _without_repeats(rows: Array) -> Array:
    first = rows[0].tobytes()
    is_still = rows[len(rows) // 2].tobytes() == first and rows.tobytes() == first * len(rows)
    return rows[:1] if is_still else rows


def packed(arrays: Sequence[Array], start: float, end: float) -> list[Packed]:
    """Each of `arrays` (rows, points), on an axis from `start` to `end`. One pass serves them all."""
    distinct = {id(each): each for each in arrays}
    parts = [_without_repeats(each) if len(each) > 1 else each for each in distinct.values()]
    if not parts:
        return []
    # With the pen up before each part, its differences owe nothing to the part before.
    places = np.concatenate([piece for part in parts for piece in (_AT_REST, part)], axis=None, dtype=float)
    places -= start
    places *= UNITS / (end - start)
    np.rint(places.clip(-2 * UNITS, 3 * UNITS, out=places), out=places)
    places[np.isnan(places)] = PEN_UP
    units = places.astype(np.int32)
    steps = units[1:] - units[:-1]
    bends = steps[1:] - steps[:-1]
    large = (np.abs(bends) > REACH).nonzero()[0]
    codes = bends.astype(np.uint8)
    codes += ZERO
    codes[large] = ESCAPE
    letters, numbers = codes.tobytes().decode(), bends[large].tolist()
    starts = [0, *accumulate(part.size + 2 for part in parts)]
    firsts, lasts = large.searchsorted([starts[:-1], [each - 2 for each in starts[1:]]]).tolist()
    found: dict[int, Packed] = {
        key: {"points": part.shape[1], "letters": letters[at : at + part.size], "large": numbers[first:last]}
        for key, part, at, first, last in zip(distinct, parts, starts, firsts, lasts, strict=False)
    }
    return [found[id(each)] for each in arrays]
