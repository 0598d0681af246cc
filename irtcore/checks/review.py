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
COVERED = 2.0
"""Like the slopes and distances above, it is in standard deviations of the population."""
STEEPEST_SLOPE = 15
FARTHEST = 15
USUAL_D = (0.5, 2)
EMPTY_BELOW = 12
"""So many logits between the first two steps leave fewer than 1 in 100,000 in the lowest category."""
EMPTY_CATEGORY = "An empty lowest category"


class Finding(NamedTuple):
    title: str
    meaning: str
    rule: str
    cases: list[tuple[str, str]]
    """Item names, each with what was found, worst first. A finding about the whole bank has the name ""."""


def has_empty_bottom(items: ModelItem) -> Array:
    """Whether each item's first step lies so far out that it only stands for a category nobody chose."""
    if not isinstance(items, Item) or items.n_categories < 3:
        return np.zeros(items.shape, bool)
    logits = -items.intercepts
    first, others = logits[..., 0], logits[..., 1:]
    is_apart = (others.min(axis=-1) - first > EMPTY_BELOW) & (np.abs(others).max(axis=-1) < -first / 2)
    return is_apart & items.rule.adds_logits


def without_bottom(item: Item) -> Item:
    """The same item without its lowest category. The others keep their scores."""
    return item.replace(
        steps=item.steps[1:], labels=item.labels[1:], lowest_score=item.lowest_score + 1
    ).centred()


def locations(items: ModelItem) -> Array:
    """Where on θ each item of a batch works: the mean of its boundaries, or else its peak of information."""
    if isinstance(items, Item):
        places, empty = items.locations, has_empty_bottom(items)
        return (places.sum(axis=-1) - empty * places[..., 0]) / (places.shape[-1] - empty)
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
    covered = bank.population.at(np.array([-COVERED, COVERED]))
    edges = np.unique(np.concatenate([covered, *places]).clip(*covered))
    widths = np.diff(edges)
    return [
        ("", f"from {_signed(edges[i])} to {_signed(edges[i + 1])}")
        for i in np.argsort(-widths)
        if widths[i] > WIDEST_GAP * bank.population.sd
    ]


def _ordered_only(bank: Bank, of: Callable[[Item], ArrayLike]) -> Array:
    return bank.column(lambda items: of(items) if isinstance(items, Item) else np.nan)


def implausible(bank: Bank) -> dict[str, str]:
    """The items that have a value which no calibration gives, each with that value."""
    mean, sd = bank.population.mean, bank.population.sd
    D, a, place = (_ordered_only(bank, of) for of in (lambda x: x.D, lambda x: x.a, locations))
    found: dict[str, str] = {}
    for symbol, values, is_odd in [
        ("D", D, (USUAL_D[0] > D) | (USUAL_D[1] < D)),
        ("a", a, np.abs(D * a) * min(sd, 1) > STEEPEST_SLOPE),
        ("b", place, np.abs(place - mean) > FARTHEST * max(sd, 1)),
    ]:
        for i in np.flatnonzero(is_odd).tolist():
            found.setdefault(bank.names[i], f"{symbol} = {values[i]:.4g}".replace("= -", "= −"))
    return found


def findings(bank: Bank) -> list[Finding]:
    """What is wrong with a bank for its population, worst first."""
    mean, sd = bank.population.mean, bank.population.sd

    def cases(found: Array, badness: Array, detail: Callable[[int], str]) -> list[tuple[str, str]]:
        return [
            (bank.names[i], detail(i))
            for i in sorted(np.flatnonzero(found).tolist(), key=lambda i: -badness[i])
        ]

    a, slope, c, disorder = (
        _ordered_only(bank, of) for of in (lambda items: items.a, _slope, lambda items: items.c, _disorder)
    )
    place, hidden, odd = bank.column(locations), _hidden_categories(bank), implausible(bank)
    distance = np.abs(place - mean) / sd
    found = [
        Finding(
            "Implausible values",
            "Calibrations do not give such numbers. Look for a lost decimal point, a column that was taken"
            " for another, or parameters on a reporting scale.",
            f"D is not between {USUAL_D[0]} and {USUAL_D[1]}, D·a is beyond ±{STEEPEST_SLOPE},"
            f" or b is more than {FARTHEST} from the population's mean.",
            list(odd.items()),
        ),
        Finding(
            EMPTY_CATEGORY,
            "Nobody chose it. This happens when answers coded from 1 go to a program that counts from 0,"
            " such as TAM. Its step is left out of the item's location here.",
            f"the first step lies more than {EMPTY_BELOW} logits below all the others.",
            cases(
                bank.column(has_empty_bottom, bool),
                np.zeros(len(bank)),
                lambda i: f"the rest at {_signed(place[i])}",
            ),
        ),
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
            f"the logistic slope D·a is below {WEAK_SLOPE / sd:.2g}"
            f" (for partial credit, {WEAK_SLOPE / sd:.2g} / √steps).",
            cases((slope >= 0) & (slope * sd < WEAK_SLOPE), -slope, lambda i: f"a = {_signed(a[i])}"),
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
            f"its location is more than {OFF_TARGET} SD from the population's mean of {_signed(mean)}.",
            cases(distance > OFF_TARGET, distance, lambda i: f"at {_signed(place[i])}"),
        ),
        Finding(
            "Gaps in coverage",
            "No item is aimed at persons here.",
            f"more than {WIDEST_GAP} SD, within {COVERED:g} SD of the population's mean, holds no boundary.",
            _gaps(bank),
        ),
    ]
    return [finding for finding in found if finding.cases]


def score_table(bank: Bank, scores: Array) -> tuple[Array, Array]:
    """The θ at which each sum score is the expected one, and the standard error there.

    Both are NaN for a score that more than one θ gives, or none within 6 of the population's mean
    (6 standard deviations, if that is more).
    """
    grid = bank.population.mean + max(bank.population.sd, 1) * np.linspace(-6, 6, 241)
    grid = points_for(grid, [bank])
    expected, information = bank.totals(grid, "expected", "information")
    first, last = crossings(grid, expected, np.asarray(scores, dtype=float)[:, None]).T
    theta = np.where(first == last, first, np.nan)
    return theta, np.interp(theta, grid, information) ** -0.5
