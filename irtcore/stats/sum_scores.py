"""Each person's sum of the codes that they gave."""

import numpy as np

from ..arrays import Array
from ..scoring.responses import Responses
from ..threads import by_block


def sum_scores(responses: Responses) -> Array:
    """Each person's sum, to which a missing answer adds nothing. It is rounded, so 0.1 + 0.2 is 0.3."""
    codes, answers = np.append(responses.codes, 0.0), responses.answers
    each = np.ones(answers.shape[1])
    return np.concatenate([*by_block(lambda rows: codes.take(answers[rows]) @ each, answers)]).round(9)
