"""Things to point at on curves: crossings and categories that never lead."""

import numpy as np

from ..arrays import Array, last_axis_first, running_total
from .item import Item

_TIE = 1e-9
"""Log probabilities closer than this count as equal."""
_AROUND = np.array([-6, -3.5, -2, -1, -0.35, 0.35, 1, 2, 3.5, 6])
_FAR = np.array([15, 40, 1000])


def crossings(theta: Array, first: Array, second: Array) -> Array:
    """The first and last θ at which two curves over `theta` change order; NaN if they never do.

    Between grid points the curves are taken as straight, which 2PL log odds are. Shape (..., 2).
    """
    gap = first - second
    side = np.sign(gap) * (np.abs(gap) > 1e-12)
    # A point where they touch belongs to the side before it.
    side[..., 1:] = np.where(side[..., 1:] == 0, side[..., :-1], side[..., 1:])
    changes = side[..., 1:] * side[..., :-1] < 0
    index = np.stack([changes.argmax(-1), changes.shape[-1] - 1 - changes[..., ::-1].argmax(-1)], axis=-1)
    before, after = np.take_along_axis(gap, index, -1), np.take_along_axis(gap, index + 1, -1)
    found = changes.any(axis=-1, keepdims=True)
    share = before / np.where(found, before - after, 1)
    return np.where(found, theta[index] + share * (theta[index + 1] - theta[index]), np.nan)


def is_flat(item: Item) -> Array:
    """Whether the slope is too small to tell from zero. Such an item has no locations or thresholds."""
    return np.abs(item.slope) < 1e-5


def never_likeliest(item: Item) -> Array:
    """Whether each category (last axis) is the most likely at no θ at all. A tie for the lead counts."""
    count = item.n_categories
    # In logits every item has the slope 1, or 0 if it is a coin.
    edges = np.broadcast_to(-item.intercepts, (*item.shape, count - 1)).reshape(-1, count - 1)
    if item.rule.adds_logits and _is_plain(item):
        never = _never_overtakes(last_axis_first(edges, 1))
    else:
        moves, c, d = (np.broadcast_to(x, item.shape).ravel() for x in (item.slope != 0, item.c, item.d))
        never = _never_leads(item.replace(a=moves, b=0, c=c, d=d, D=1, steps=edges))
    return never.T.reshape(*item.shape, count)


def _is_plain(item: Item) -> bool:
    return item.ogive == "logistic" and not np.any(item.c) and bool(np.all(item.d == 1))


def _never_overtakes(edges: Array) -> Array:
    """Whether each category never is the most likely.

    In a partial credit item, a category overtakes another at the mean of the boundaries between them.
    """
    totals = running_total(edges)
    never = np.zeros(totals.shape, bool)
    for k in range(1, len(edges)):
        leads_from = np.max([(totals[k] - totals[i]) / (k - i) for i in range(k)], axis=0)
        leads_until = np.min([(totals[j] - totals[k]) / (j - k) for j in range(k + 1, len(totals))], axis=0)
        never[k] = leads_from > leads_until + _TIE
    return never


def _margins(items: Item, theta: Array) -> Array:
    """How far each category (first axis) is behind the likeliest, in logs."""
    log_p = items.at(theta).log_p
    return np.maximum(log_p - log_p.max(axis=0), -1e300)


def _never_leads(items: Item) -> Array:
    """Search a flat batch with slopes of 1. A lead can be narrower than any grid, so close in on each top."""
    edges = np.sort(items.steps.T, axis=0)
    far = _FAR[:, None]
    obvious = np.vstack([edges[0] - far, (edges[1:] + edges[:-1]) / 2, edges[-1] + far])
    never = np.asarray((_margins(items, obvious) < -_TIE).all(axis=1))
    doubtful = np.flatnonzero(never.any(axis=0))
    if not len(doubtful):
        return never
    # Without asymptotes a logistic item's categories take the lead in order, so each margin has one top.
    offsets = np.array([-2, 0, 2]) if _is_plain(items) else _AROUND
    near = (edges[:, None, doubtful] + offsets[:, None]).reshape(-1, len(doubtful))
    theta = np.sort(np.vstack([obvious[:, doubtful], near]), axis=0)
    # Equal points would make a bracket with one side missing.
    theta += 1e-6 * np.arange(len(theta))[:, None]
    margins = _margins(items.take(doubtful), theta)
    never[:, doubtful] &= (margins < -_TIE).all(axis=1)
    tops = (margins[:, 1:-1] > margins[:, :-2]) & (margins[:, 1:-1] >= margins[:, 2:])
    category, point, column = np.nonzero(tops & never[:, None, doubtful])
    low, high, owner = theta[point, column], theta[point + 2, column], doubtful[column]
    for _ in range(30):
        if not len(owner):
            break
        theta, each = np.linspace(low, high, 7), np.arange(len(owner))
        margin = _margins(items.take(owner), theta)[category, :, each].T
        best, top = margin.argmax(axis=0), margin.max(axis=0)
        never[category[top >= -_TIE], owner[top >= -_TIE]] = False
        before, after = (best - 1).clip(0), (best + 1).clip(max=len(theta) - 1)
        drop = top - np.minimum(margin[before, each], margin[after, each])
        # Over a short stretch, a margin rises between two points by no more than it falls beside them.
        hopeful = never[category, owner] & ((top + 2 * drop >= -_TIE) | (high - low > 6))
        low, high = theta[before, each][hopeful], theta[after, each][hopeful]
        category, owner = category[hopeful], owner[hopeful]
    return never
