"""How much better an item's answers fit if another option is the right one: a Bayes factor for each option.

The right option is chosen with a chance that rises with the rest score, from a floor for guessing. The
wrong ones share what is left, in Dirichlet proportions. The slope, the difficulty and the proportions are
integrated out. The test's other items tell how hard its items tend to be, and how evenly their wrong options
draw, so a key that few chose counts for more in an easy test than in a hard one.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.special import expit

from ..arrays import Array
from ..scoring.responses import NO_ANSWER

_LOGITS, _SPREAD = (x.ravel() for x in np.meshgrid(np.linspace(-3.5, 3.5, 15), np.linspace(-2, 2, 5)))
_SLOPES = 0.9 * np.exp(0.45 * _SPREAD)
"""The slopes for each standard deviation of the rest score."""
_KINDS_OF_TEST = np.array(list(product((-0.5, 0, 0.5, 1, 1.5), (0.7, 1.1, 1.6))))
"""The mean and the standard deviation of the items' logits."""
_PRIORS = np.exp(-(((_LOGITS - _KINDS_OF_TEST[:, :1]) / _KINDS_OF_TEST[:, 1:]) ** 2 + _SPREAD**2) / 2)
_EVENNESS = np.array([1.0, 3.0, 12.0])
"""The Dirichlet parameters."""
_BLIND_GUESSES = 0.4
"""The floor, as a share of one over the number of options."""
_WRONG_KEYS = 0.01
"""The share of the other items whose keys may be wrong too."""


def _log_rising(start: Array, counts: Array) -> Array:
    """log Γ(start + count) − log Γ(start), with a row for each count and a column for each start."""
    steps = np.log(start + np.arange(counts.max())[:, None])
    return np.vstack([0 * start, steps.cumsum(axis=0)])[counts]


def _log_likelihoods(picks: Array, rests: Array, options: int) -> Array:
    """One item's answers, with each option (rows) as the right one, in each kind of test (columns)."""
    used = (picks > NO_ANSWER) & ~np.isnan(rests)
    chose, rests = picks[used] == np.arange(options)[:, None], rests[used]
    z = (rests - rests.mean()) / max(rests.std(), 1e-6) if used.any() else rests
    floor = _BLIND_GUESSES / options
    right = floor + (1 - floor) * expit(z[:, None] * _SLOPES + _LOGITS).clip(max=1 - 1e-9)
    on_grid = chose @ np.log(right) + ~chose @ np.log1p(-right)
    top = on_grid.max(axis=1, keepdims=True)
    of_right = top + np.log(np.exp(on_grid - top) @ _PRIORS.T / _PRIORS.sum(axis=1))
    counts = chose.sum(axis=1)
    own = _log_rising(_EVENNESS, counts)
    of_wrong = own.sum(axis=0) - own - _log_rising(_EVENNESS * (options - 1), counts.sum() - counts)
    return (of_right[:, :, None] + of_wrong[:, None]).reshape(options, -1)


def key_log_odds(items: Sequence[tuple[Array, Array, int]]) -> list[Array]:
    """For each item, the log Bayes factor of each option against option 0, which is the key.

    An item is each person's pick, her rest score, and its number of options, which is at least two.
    """
    tables = [_log_likelihoods(*item) for item in items]
    of_items = [
        np.logaddexp(own[0], np.logaddexp.reduce(own[1:]) + np.log(_WRONG_KEYS / (len(own) - 1)))
        for own in tables
    ]
    of_all = sum(of_items)
    marginal = (
        np.logaddexp.reduce(x + of_all - own, axis=1) for x, own in zip(tables, of_items, strict=True)
    )
    return [own - own[0] for own in marginal]
