"""Each person's sum of the codes that they gave."""

import numpy as np

from ..arrays import Array
from ..scoring.responses import Responses
from .pairwise import blocks_of


def sum_scores(responses: Responses) -> Array:
    """A missing answer adds nothing. Sums are rounded, so that 0.1 + 0.2 is the same sum as 0.3."""
    codes, answers = np.append(responses.codes, 0.0), responses.answers
    return np.concatenate([codes[answers[rows]].sum(axis=1) for rows in blocks_of(answers)]).round(9)
