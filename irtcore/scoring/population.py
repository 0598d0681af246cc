"""The normal population of θ that averages and posteriors refer to."""

import numpy as np
from scipy.special import ndtr

from ..arrays import Array


def shares_between(edges: Array) -> Array:
    """The share of θ ~ N(0, 1) between each edge and the next."""
    return np.diff(ndtr(edges))
