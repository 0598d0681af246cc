"""How the persons who gave a code at an end of the scale answered the other items."""

import numpy as np

from ..arrays import Array
from .item_rest import ByLevel
from .related_rests import deviations_of, related_rests


def setbacks(answers: Array, given: Array, ends: dict[int, tuple[int, int]]) -> Array:
    """How far each item's end code falls behind its neighbour, and the standard error of that.

    The rest scores are made of the answers that are `given`.
    """
    rests, found = related_rests(deviations_of(answers, given), given), []
    for i, (end, inner) in ends.items():
        counts, means, sd = ByLevel.of(answers[:, i], max(end, inner) + 1, rests[:, i])
        if counts[end] and counts[inner] and sd:
            gap = (means[inner] - means[end]) * np.sign(end - inner) / sd
            found.append((gap, np.sqrt((1 / counts[[end, inner]]).sum())))
        else:
            found.append((0.0, 1e9))
    return np.array(found).T


def extreme_responding(answers: Array, is_end: Array, far_ends: dict[int, list[int]]) -> tuple[float, float]:
    """The log odds ratio by which those who gave an end code also prefer the opposite end, and its error.

    `far_ends` has each item's code at that opposite end, and then the code next to it.
    """
    far, near = (
        (answers == [far_ends.get(i, [-2, -2])[k] for i in range(answers.shape[1])]).sum(axis=1)
        for k in (0, 1)
    )
    gave = is_end.any(axis=1)
    counts = np.array([[far[own].sum(), near[own].sum()] for own in (gave, ~gave)]) + 0.5
    return np.diff(np.log(counts[::-1, 0] / counts[::-1, 1]))[0], np.sqrt((1 / counts).sum())
