"""Put a question's many marks into a few bands, which a fit can take as categories."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ..numerals import as_number, write_number
from .answer_scales import as_code

_MOST_UNBANDED, _MOST_BANDS, _FEWEST_BANDS = 11, 8, 5
_PERSONS_IN_A_BAND = 5
_LABEL = re.compile(r"(\S+)(?: to (\S+))? points")


def bands_of(tally: Mapping[float, int]) -> tuple[dict[float, float], dict[float, str]]:
    """The code of each mark's band, and each code's label. Both are empty if the marks are few enough.

    The bands hold about equally many persons, and each goes by its median mark.
    """
    marks, persons = sorted(tally), sum(tally.values())
    room = max(_FEWEST_BANDS, persons // _PERSONS_IN_A_BAND)
    if len(marks) <= min(room, _MOST_UNBANDED):
        return {}, {}
    bands, left, size = [list[float]()], persons, 0
    for mark in marks:
        share = left / (min(room, _MOST_BANDS) - len(bands) + 1)
        if size and 2 * size + tally[mark] > 2 * share:
            bands.append([])
            left, size = left - size, 0
        bands[-1].append(mark)
        size += tally[mark]
    codes, labels = dict[float, float](), dict[float, str]()
    for band in bands:
        reached = np.cumsum([tally[mark] for mark in band])
        code = as_code(band[int(np.argmax(2 * reached >= reached[-1]))])
        codes |= dict.fromkeys(band, code)
        labels[code] = " to ".join(write_number(as_code(x)) for x in sorted({band[0], band[-1]})) + " points"
    return codes, labels


def limits_of(labels: Sequence[str]) -> list[tuple[float, float]]:
    """The lowest and the highest mark of each band, if these are the labels of bands. Joined ones count."""
    limits = []
    for label in labels:
        ends = [as_number(x) for found in _LABEL.findall(label) for x in found if x]
        if not (marks := [x for x in ends if x is not None]):
            return []
        limits.append((min(marks), max(marks)))
    return limits
