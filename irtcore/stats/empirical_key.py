"""The option of each item that goes best with the answers to the other items."""

import numpy as np

from ..arrays import Array
from ..scoring.responses import NO_ANSWER
from ..ties import first_largest
from .item_rest import ByLevel
from .related_rests import deviations_of


def empirical_key(answers: Array, codes: int) -> tuple[Array, list[ByLevel]]:
    """The key, and each item's rest scores by option. The search starts from the commonest options."""
    given, columns = answers > NO_ANSWER, range(answers.shape[1])
    key = np.array([np.bincount(answers[given[:, i], i], minlength=codes).argmax() for i in columns])
    for _ in range(5):
        right = deviations_of(answers == key, given)
        total = right.sum(axis=1)
        tables = [ByLevel.of(answers[:, i], codes, total - right[:, i]) for i in columns]
        key, before = first_largest([table.point_biserials for table in tables]), key
        if (key == before).all():
            break
    return key, tables
