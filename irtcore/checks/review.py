"""What a reviewer should know about a bank: which items need work, and what a sum score means."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..items.features import crossings, never_likeliest
from ..items.item import Item, crossed_boundaries
from ..items.models import ModelItem
from ..items.ogives import OGIVES
from ..scoring.bank import Bank
from ..scoring.steep_items import points_for

WEAK_SLOPE = 0.5
HEAVY_GUESSING = 0.35
OFF_TARGET = 2.5
WIDEST_GAP = 0.75
COVERED = (-2.0, 2.0)


class Finding(NamedTuple):
    title: str
    meaning: str
    rule: str
    cases: list[tuple[str, str]]
    """Item names, each with what was found, worst first. A finding about the whole bank has the name ""."""


def locations(items: ModelItem) -> Array:
    """Where on θ each item of a batch works: the mean of its boundaries, or else its peak of information."""
    if isinstance(items, Item):
        return items.locations.mean(axis=-1)
    grid = np.linspace(-6, 6, 61)
    return grid[items.information(grid[:, None]).argmax(axis=0)]


def _signed(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def _slope(items: Item) -> Array:
    """In the metric of a right-or-wrong logistic item."""
    steps = items.n_categories - 1 if items.rule.adds_logits else 1
    return items.slope * np.sqrt(steps) * OGIVES[items.ogive].in_logits


def _disorder(items: Item) -> Array:
    reversals = np.abs(np.diff(items.steps)) * crossed_boundaries(items.a, items.steps)
    return reversals.max(axis=-1, initial=0) * items.rule.adds_logits


def _hidden_categories(bank: Bank) -> dict[int, str]:
    hidden = {}
    for positions, items in bank.batches(48):
        if isinstance(items, Item) and items.n_categories > 2:
            never = never_likeliest(items)
            for row in np.flatnonzero(never.any(axis=-1)).tolist():
                scores = [str(items.lowest_score + k) for k, on in enumerate(never[row].tolist()) if on]
                hidden[int(positions[row])] = (
                    f"{'categories' if scores[1:] else 'category'} {', '.join(scores)}"
                )
    return hidden


def _gaps(bank: Bank) -> list[tuple[str, str]]:
    places = [
        items.locations.ravel() if isinstance(items, Item) else locations(items) for _, items in bank.stacks
    ]
    edges = np.unique(np.concatenate([COVERED, *places]).clip(*COVERED))
    widths = np.diff(edges)
    return [
        ("", f"from {_signed(edges[i])} to {_signed(edges[i + 1])}")
        for i in np.argsort(-widths)
        if widths[i] > WIDEST_GAP
    ]


def findings(bank: Bank) -> list[Finding]:
    """What is wrong with a bank, worst first, for a population of θ ~ N(0, 1)."""

    def ordered_only(of: Callable[[Item], ArrayLike]) -> Array:
        return bank.column(lambda items: of(items) if isinstance(items, Item) else np.nan)

    def cases(found: Array, badness: Array, detail: Callable[[int], str]) -> list[tuple[str, str]]:
        return [
            (bank.names[i], detail(i))
            for i in sorted(np.flatnonzero(found).tolist(), key=lambda i: -badness[i])
        ]

    a, slope, c, disorder = map(
        ordered_only, (lambda items: items.a, _slope, lambda items: items.c, _disorder)
    )
    place, hidden = bank.column(locations), _hidden_categories(bank)
    found = [
        Finding(
            "Negative slope",
            "Higher θ gives a lower score. The item is perhaps reverse-keyed, or its key is wrong."
            " Whatever information it shows, it spoils a sum score.",
            "a is below 0.",
            cases(slope < 0, -slope, lambda i: f"a = {_signed(a[i])}"),
        ),
        Finding(
            "Weak slope",
            "The item hardly tells high θ from low.",
            f"the logistic slope D·a is below {WEAK_SLOPE} (for partial credit, {WEAK_SLOPE} / √steps).",
            cases((slope >= 0) & (slope < WEAK_SLOPE), -slope, lambda i: f"a = {_signed(a[i])}"),
        ),
        Finding(
            "Disordered steps",
            "A category is used less than its place suggests. Check its wording, or join it to a neighbour.",
            "a partial credit step lies below the step before it.",
            cases(disorder > 0, disorder, lambda i: hidden.get(i, f"by {_signed(disorder[i])}")),
        ),
        Finding(
            "A category that is never the most likely",
            "At every θ, some other answer is more likely.",
            "its curve is nowhere the highest, and disordered steps are not the cause.",
            [(bank.names[i], text) for i, text in sorted(hidden.items()) if not disorder[i] > 0],
        ),
        Finding(
            "Heavy guessing",
            "Even the weakest persons often succeed. Look for wrong options that nobody believes.",
            f"c is above {HEAVY_GUESSING}.",
            cases(c > HEAVY_GUESSING, c, lambda i: f"c = {_signed(c[i])}"),
        ),
        Finding(
            "Off target",
            "The item is too easy or too hard to say much about most persons.",
            f"its location is more than {OFF_TARGET} from the population's mean of 0.",
            cases(np.abs(place) > OFF_TARGET, np.abs(place), lambda i: f"at {_signed(place[i])}"),
        ),
        Finding(
            "Gaps in coverage",
            "No item is aimed at persons here.",
            f"more than {WIDEST_GAP} of θ, between −2 and 2, holds no boundary of any item.",
            _gaps(bank),
        ),
    ]
    return [finding for finding in found if finding.cases]


def score_table(bank: Bank, scores: Array) -> tuple[Array, Array]:
    """The θ at which each sum score is the expected one, and the standard error there.

    Both are NaN for a score that no θ from −6 to 6 gives, or that more than one does.
    """
    grid = np.linspace(-6, 6, 241)
    grid = points_for(grid, [bank])
    expected, information = bank.totals(grid, "expected", "information")
    first, last = crossings(grid, expected, np.asarray(scores, dtype=float)[:, None]).T
    theta = np.where(first == last, first, np.nan)
    return theta, np.interp(theta, grid, information) ** -0.5
