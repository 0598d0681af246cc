"""What a reviewer should know about a bank: which items need work, and what a sum score means."""

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..items.features import crossings, never_likeliest
from ..items.item import Item, crossed_boundaries
from ..items.models import ModelItem
from ..items.ogives import OGIVES
from ..numerals import number
from ..scoring.bank import Bank
from ..scoring.steep_items import points_for
from ..ties import falling_order, first_largest
from .findings import Case, Finding, Weight

WEAK_SLOPE = 0.5
_BACKWARDS = -0.2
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
WEAK = (
    "The item hardly tells high θ from low. It may be unclear, or about something else. Rewrite it, and drop"
    " it only if that fails."
)
_MAY_BE_GUESSED = " A hard item that can be guessed also looks flat in a model that has no c."
EMPTY_CATEGORY = "An empty lowest category"

_FAR = (("very easy", "very hard"), ("most score high on it", "most score low on it"))


class Evidence(NamedTuple):
    """For fitted items, whether the responses rule out that each is sound. A bank's are taken as given."""

    is_flat: Callable[[int], bool] = lambda item: True
    is_guessed: Callable[[int], bool] = lambda item: True
    is_far: Callable[[int], bool] = lambda item: True
    hides_a_category: Callable[[int], bool] = lambda item: True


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
    return grid[first_largest(items.information(grid[:, None]), 0, scale=0)]


def logistic_slope(items: Item) -> Array:
    """In the metric of a right-or-wrong logistic item."""
    steps = items.n_categories - 1 if items.rule.adds_logits else 1
    return items.slope * np.sqrt(steps) * OGIVES[items.ogive].in_logits


def _disorder(items: Item) -> Array:
    reversals = np.abs(np.diff(items.steps)) * crossed_boundaries(items.a, items.steps)
    return reversals.max(axis=-1, initial=0) * items.rule.adds_logits


def _hidden_in(items: ModelItem) -> Array | str:
    if not isinstance(items, Item) or items.n_categories < 3:
        return ""
    never = never_likeliest(items)
    hidden = np.full(len(never), "", object)
    for row in np.flatnonzero(never.any(axis=-1)).tolist():
        scores = [str(items.lowest_score + k) for k, on in enumerate(never[row].tolist()) if on]
        hidden[row] = sys.intern(f"{'categories' if scores[1:] else 'category'} {', '.join(scores)}")
    return hidden


def _hidden_categories(bank: Bank) -> dict[int, str]:
    return {place: text for place, text in enumerate(bank.slow_column(_hidden_in, object).tolist()) if text}


def _gaps(bank: Bank) -> list[Case]:
    places = [
        items.locations.ravel() if isinstance(items, Item) else locations(items) for _, items in bank.stacks
    ]
    covered = bank.population.at(np.array([-COVERED, COVERED]))
    edges = np.unique(np.concatenate([covered, *places]).clip(*covered))
    widths = np.diff(edges)
    wide = np.flatnonzero(widths > WIDEST_GAP * bank.population.sd)
    return [
        Case("", f"θ from {number(edges[i])} to {number(edges[i + 1])}")
        for i in wide[falling_order(widths[wide])]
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


def usual_floor(bank: Bank) -> float:
    """The median c of the right-or-wrong items. It is near a half in a true-or-false test."""
    floors = _ordered_only(bank, lambda x: x.c if x.n_categories == 2 else np.nan)
    return float(np.nanmedian(floors)) if (~np.isnan(floors)).sum() > 4 else 0.0


def findings(bank: Bank, evidence: Evidence | None = None) -> list[Finding]:
    """What is wrong with a bank for its population, worst first."""
    mean, sd, evidence = bank.population.mean, bank.population.sd, evidence or Evidence()

    def cases(
        found: Array,
        badness: Array,
        detail: Callable[[int], str],
        is_sure: Callable[[int], bool] = lambda item: True,
    ) -> list[Case]:
        places = np.array(list(filter(is_sure, np.flatnonzero(found).tolist())), int)
        return [Case(bank.names[i], detail(i)) for i in places[falling_order(badness[places])].tolist()]

    a, slope, c, disorder = (
        _ordered_only(bank, of) for of in (lambda x: x.a, logistic_slope, lambda x: x.c, _disorder)
    )
    place, hidden, odd = bank.slow_column(locations), _hidden_categories(bank), implausible(bank)
    is_rated = bank.column(lambda x: x.n_categories > 2, int)
    distance, none = np.abs(place - mean) / sd, np.zeros(len(bank))
    # A flat curve has no place or floor to speak of, so its slope is the one thing to report.
    is_backwards, rises = slope * sd < _BACKWARDS, ~(slope * sd < WEAK_SLOPE)
    rises[~rises] = [not evidence.is_flat(i) for i in np.flatnonzero(~rises).tolist()]
    is_weak = ~is_backwards & ~rises
    may_be_guessed = bool((is_weak & (is_rated == 0) & (c == 0) & (place > mean)).any())
    heavy = max(HEAVY_GUESSING, usual_floor(bank) + 0.15)
    is_hidden = np.isin(np.arange(len(bank)), list(hidden))
    found = [
        Finding(
            "implausible",
            "Implausible values",
            "Calibrations do not give such numbers. Look for a lost decimal point, a column that was taken"
            " for another, or parameters on a reporting scale.",
            list(map(Case._make, odd.items())),
            f"D is not between {USUAL_D[0]} and {USUAL_D[1]}, D·a is beyond ±{STEEPEST_SLOPE},"
            f" or b is more than {FARTHEST} from the population's mean.",
        ),
        Finding(
            "categories",
            EMPTY_CATEGORY,
            "Nobody chose it. This happens when answers coded from 1 go to a program that counts from 0,"
            " such as TAM. Its step is left out of the item's location here.",
            cases(
                bank.slow_column(has_empty_bottom, bool), none, lambda i: f"the rest at {number(place[i])}"
            ),
            f"the first step lies more than {EMPTY_BELOW} logits below all the others.",
        ),
        Finding(
            "reversed",
            "Negative slope",
            "Higher θ gives a lower score, which spoils a sum score. If the item is reverse-keyed, reverse"
            " it. If it has a right answer, check its key.",
            cases(is_backwards & ~rises, -slope, lambda i: f"a = {number(a[i])}"),
            f"the logistic slope D·a is below {number(_BACKWARDS / sd)}.",
        ),
        Finding(
            "weak",
            "Weak slope",
            WEAK + _MAY_BE_GUESSED * may_be_guessed,
            cases(is_weak, -slope, lambda i: f"a = {number(a[i])}"),
            f"the logistic slope D·a is below {WEAK_SLOPE / sd:.2g}"
            f" (for partial credit, {WEAK_SLOPE / sd:.2g} / √steps).",
        ),
        Finding(
            "guessing",
            "Heavy guessing",
            "Even the weakest persons often succeed. Look for wrong options that nobody believes.",
            cases(rises & (c > heavy), c, lambda i: f"c = {number(c[i])}", evidence.is_guessed),
            f"c is above {heavy:.2f}.",
        ),
        Finding(
            "categories",
            "Disordered steps",
            "A category is used less than its place suggests. Check its wording, or join it to a neighbour.",
            cases(
                rises & (disorder > 0),
                disorder,
                lambda i: hidden.get(i, f"by {number(disorder[i])}"),
                evidence.hides_a_category,
            ),
            "a partial credit step lies below the step before it.",
            Weight.NOTE,
        ),
        Finding(
            "categories",
            "A category that is never the most likely",
            "At every θ, some other answer is more likely. That does no harm to the scores, but check its"
            " wording.",
            cases(rises & is_hidden & ~(disorder > 0), none, hidden.__getitem__, evidence.hides_a_category),
            "its curve is nowhere the highest, and disordered steps are not the cause.",
            Weight.NOTE,
        ),
        Finding(
            "off-target",
            "Off target",
            "The item lies too far from most persons to say much about them.",
            cases(
                rises & (distance > OFF_TARGET),
                distance,
                lambda i: f"{_FAR[is_rated[i]][int(place[i] > mean)]}, at θ = {number(place[i])}",
                evidence.is_far,
            ),
            f"its location is more than {OFF_TARGET} SD from the population's mean of {number(mean)}.",
            Weight.NOTE,
        ),
        Finding(
            "coverage",
            "Gaps in coverage",
            "No item has a boundary here, so these persons are measured by items that are aimed at others.",
            _gaps(bank),
            f"more than {WIDEST_GAP} SD, within {COVERED:g} SD of the population's mean, holds no boundary.",
            Weight.NOTE,
        ),
    ]
    return [finding for finding in found if finding.cases]


def _read_off(bank: Bank, grid: Array, scores: Array) -> tuple[Array, Array]:
    expected, information = bank.totals(grid, "expected", "information")
    first, last = crossings(grid, expected, np.asarray(scores, dtype=float)[:, None]).T
    theta = np.where(first == last, first, np.nan)
    return theta, np.interp(theta, grid, information) ** -0.5


def score_table(bank: Bank, scores: Array) -> tuple[Array, Array]:
    """The θ at which each sum score is the expected one, and the standard error there.

    Both are NaN for a score that more than one θ gives, or none within 6 of the population's mean
    (6 standard deviations, if that is more).
    """
    even = bank.population.mean + max(bank.population.sd, 1) * np.linspace(-6, 6, 241)
    theta, errors = _read_off(bank, grid := points_for(even, [bank]), scores)
    if len(grid) == len(even):
        return theta, errors
    # In the tail of a steep item, a straight line between two points misses. So look closely at each result.
    return _read_off(
        bank, np.union1d(grid, theta[~np.isnan(theta), None] + np.linspace(-0.02, 0.02, 9)), scores
    )


def can_be_reversed(item: ModelItem) -> bool:
    """A sequential item that is read from the top is no longer one."""
    if not isinstance(item, Item):
        return False
    count, sides = item.n_categories, item.rule.sides
    mirrored = (
        [sorted(count - 1 - x for x in side) for side in sides(count - k, count)] for k in range(1, count)
    )
    return all(own[::-1] == list(map(list, sides(k, count))) for k, own in enumerate(mirrored, 1))


def reversed_item(item: Item) -> Item:
    """The same answers, scored the other way round. Its labels are the codes that people still write."""
    return item.replace(
        a=-item.a, c=1 - item.d, d=1 - item.c, steps=item.steps[::-1], labels=item.codes[::-1]
    )
