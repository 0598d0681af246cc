"""The distribution of sums in few enough rows to read, with no row for the one best or weakest person."""

import numpy as np

from ..arrays import Array
from ..numerals import write_number
from ..scoring.rare_answers import FEWEST_TO_SHOW

_MOST_BANDS = 25


def _written(value: float) -> str:
    return write_number(round(value, 2)).replace("-", "−")


def sum_bands(sums: Array, persons: Array) -> dict[str, int]:
    """The persons in each band, by its label, from how many `persons` have each of some ascending `sums`."""
    first = int(np.searchsorted(persons.cumsum(), FEWEST_TO_SHOW))
    last = len(sums) - 1 - int(np.searchsorted(persons[::-1].cumsum(), FEWEST_TO_SHOW))
    if first >= last:
        return {}
    size = max(1, -(-(last - first - 1) // (_MOST_BANDS - 2)))
    bands = {_written(sums[first]) + " or less" * (first > 0): int(persons[: first + 1].sum())}
    for start in range(first + 1, last, size):
        end = min(start + size, last)
        ends = dict.fromkeys(map(_written, sums[[start, end - 1]]))
        label = " to ".join(ends)
        bands[label] = bands.get(label, 0) + int(persons[start:end].sum())
    label = _written(sums[last]) + " or more" * (last < len(sums) - 1)
    return bands | {label: bands.get(label, 0) + int(persons[last:].sum())}
