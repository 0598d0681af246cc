"""The search for DIF: which groups can be compared, and on which items they differ by enough to matter."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..arrays import Array
from ..fitting.booklets import FEWEST_PERSONS as FEWEST_TO_NAME
from ..fitting.booklets import linked_sets
from ..fitting.design import rows_of_each
from ..fitting.fit import Fit
from ..fitting.observed import Z95
from ..items.item import Item
from ..numerals import as_number
from ..progress import Progress, stage
from ..scoring.posteriors import with_score_added
from ..scoring.responses import NO_ANSWER, Groups
from ..stats.dif_curves import OwnCurves, own_curves
from ..stats.dif_gaps import GroupCurves, dif_gaps
from ..stats.dif_score_test import Cohort, DifTests
from ..stats.normal_mixture import normal_mixture
from . import fits
from .dif_anchor import purified
from .evidence import Evidence, Stage, once
from .findings import critical_z
from .group_comparison import TOO_FEW_TO_NAME, UNEVEN, Differences, Group, GroupComparison, Shifts

FEWEST_PERSONS, FEWEST_ITEMS = 50, 4
FALSE_ALARMS = 0.08
"""The rate in a whole fair test. It is more than other checks allow, since a missed item wrongs persons."""
MATTERS = 0.13
"""The gap that counts, in standard deviations of the item: about 0.06 in the chance of a right answer."""
LARGE_SHIFT = 0.35
"""From this shift, in SD of θ, half of `MATTERS` will do: few of a group work at a hard item's level."""
OPEN_SHIFT = 0.5
"""An item is cleared only if its answers rule out such a shift."""
_SOME_EVIDENCE = 0.01
_TOO_MANY, _TOO_MANY_EITHER_WAY = 0.4, 2 / 3
"""If larger shares of the items differ, the rest may as well be the unfair ones."""
_CAMPS_APART = 0.25
"""The least distance between two camps of items, in standard deviations of θ."""
NO_ANCHOR = "so many items differ that the fair ones cannot be told from the unfair"
TOO_MANY_DIFFER = (
    "So many items work differently between the groups that the data cannot tell which of them are fair."
    " If half of the items seem to favour one group, it may as well be the other half that favours the other."
    " So no item is called unfair."
)
_NOT_LINKED = (
    f"The groups are not linked. With fewer than {FEWEST_ITEMS} items in common, an abler group cannot be"
    " told from easier items."
)
_TOO_LITTLE = (
    f"There is too little to compare. It takes two groups, each with {FEWEST_PERSONS} or more answers to each"
    f" of at least {FEWEST_ITEMS} items."
)


def titled(title: str, group: str) -> str:
    """A group's name. A bare code says little, so it gets the title of its column."""
    return group if as_number(group) is None else f"{title} {group}".strip()


def group_names(groups: Groups) -> list[str]:
    names = [titled(groups.title, x) for x in groups.names]
    return names if len(set(names)) == len(names) else list(groups.names)


def _comparable(answers: Array) -> Array:
    """Where there is enough to compare on one scale, from how often each group answered each item."""
    compared = answers >= FEWEST_PERSONS
    while True:
        kept = compared & (compared.sum(axis=0) > 1)
        kept &= kept.sum(axis=1, keepdims=True) >= FEWEST_ITEMS
        if np.array_equal(kept, compared):
            links = linked_sets(compared)
            return compared & (links == np.bincount(links, (answers * compared).sum(axis=0)).argmax())
        compared = kept


def _why_not(persons: int, answers: Array) -> str:
    if persons < FEWEST_TO_NAME:
        return TOO_FEW_TO_NAME
    if persons < FEWEST_PERSONS:
        return f"too small, with fewer than {FEWEST_PERSONS} persons"
    if (answers >= FEWEST_PERSONS).sum() < FEWEST_ITEMS:
        return f"fewer than {FEWEST_ITEMS} items got {FEWEST_PERSONS} answers"
    return f"not linked, with fewer than {FEWEST_ITEMS} items in common with the others"


def _by_item(
    fit: Fit, own: Sequence[OwnCurves], answers: Array, anchor: Array, sd: float
) -> list[GroupCurves]:
    """Each item's curves, on the scale on which all persons have the standard deviation `sd`."""
    found = []
    for i, item in enumerate(fit.scored_bank.values()):
        assert isinstance(item, Item)
        lines, observed = np.array([x.lines[i] for x in own]), np.array([x.observed[i] for x in own])
        lines[:, 0] /= sd
        observed = np.where(answers[:, i, None] > 0, observed + item.lowest_score, np.nan)
        shape = item.dichotomization, item.lowest_score, float(item.c), float(item.d)
        found.append(GroupCurves(*shape, lines, answers[:, i], anchor[:, i], observed))
    return found


def _deviant_boundary(found: DifTests) -> Array:
    """The one that differs, from 1; 0 if no boundary stands out, and `UNEVEN` if several do."""
    is_uneven = found.uneven < _SOME_EVIDENCE
    is_one = is_uneven & (found.boundary > 0) & (found.beyond_a_boundary > _SOME_EVIDENCE)
    return np.where(is_one, found.boundary, UNEVEN * is_uneven)


def _differences(
    curves: Sequence[GroupCurves], theta: Array, populations: Array, found: DifTests, tested: Array
) -> tuple[Differences, Array]:
    """The differences, and where they probably matter, which takes less than to be named."""
    signed, unsigned, size, at_a_boundary, turn, gains_above = np.stack(
        [dif_gaps(x, theta, populations) for x in curves], axis=-1
    )
    deviant = _deviant_boundary(found)
    # One boundary adds little to a long scale. If it stands out, it counts as an item with an SD of ½.
    size = np.maximum(size, 2 * at_a_boundary * (deviant != 0))
    matters = size >= np.where(np.abs(found.shift) >= LARGE_SHIFT, MATTERS / 2, MATTERS)
    is_named = tested & (found.p < FALSE_ALARMS / tested.sum()) & matters
    is_open = tested & ~is_named & (np.abs(found.shift) + Z95 * found.error >= OPEN_SHIFT)
    crosses = is_named & (found.beyond_a_shift < _SOME_EVIDENCE) & (unsigned - np.abs(signed) > unsigned / 4)
    crosses &= deviant <= 0
    signed, unsigned, p = (np.where(tested, x, np.nan) for x in (signed, unsigned, found.p))
    boundary = (deviant * (is_named & ~crosses)).astype(int)
    crossing = np.where(crosses, turn, np.nan)
    return (
        Differences(signed, unsigned, p, is_named, is_open, crossing, gains_above > 0, boundary),
        tested & (found.p < _SOME_EVIDENCE) & matters,
    )


def _lacks_an_anchor(found: Differences, is_off: Array, items: Array) -> Array:
    up, down = ((is_off & (way * found.signed > found.unsigned / 2)).sum(axis=1) for way in (1, -1))
    return (np.maximum(up, down) / items > _TOO_MANY) | (is_off.sum(axis=1) / items > _TOO_MANY_EITHER_WAY)


def _is_split(found: DifTests, compared: Array, tested: Array) -> Array:
    """For each group, whether its items form two camps, of which either may be the fair one.

    Counting the marked items cannot tell. The anchor then settles between the camps, or on either of them,
    and only a few items lie far enough from it to be marked.
    """
    is_split, z = np.zeros(len(tested), bool), critical_z(int(tested.any(axis=1).sum()))
    for g in np.flatnonzero(tested.any(axis=1)):
        chi_square, distance, share = normal_mixture(found.shift[g, compared[g]], found.error[g, compared[g]])
        is_split[g] = chi_square >= z**2 and distance >= _CAMPS_APART and share > _TOO_MANY
    return is_split


def _reaching(fit: Fit, comparison: GroupComparison, group: int, theta: Array, population: Array) -> Array:
    is_named = comparison.differences.is_named[group]
    if not is_named.any():
        return np.empty((2, 0))
    sums, common = np.ones((1, len(theta))), np.split(np.exp(fit.grid.log_p), fit.grid.data.starts[1:-1])
    for i in np.flatnonzero(~is_named):
        sums = with_score_added(sums, common[i])
    both = [sums, sums]
    for curves in compress(comparison.curves, is_named):
        own = curves.items.categories(theta)
        pairs = zip(both, (own, curves.of_the_others(own)), strict=True)
        both = [with_score_added(x, p[group].T) for x, p in pairs]
    return (np.array(both) @ population)[:, ::-1].cumsum(axis=1)[:, ::-1].clip(0, 1)


def _compared(
    empty: GroupComparison,
    fit: Fit,
    names: Sequence[str],
    cohorts: Sequence[Cohort],
    answers: Array,
    progress: Progress,
) -> GroupComparison:
    compared, sizes, sd = answers > 0, np.array([len(x.rows) for x in cohorts]), empty.bank.population.sd
    # Two groups make one comparison, which is told from the side of the smaller.
    largest = (compared * sizes[:, None]).argmax(axis=0)
    tested = compared & ((compared.sum(axis=0) > 2) | (np.arange(len(sizes))[:, None] != largest))
    fit, freed, tests = purified(fit, cohorts, compared, tested, stage(progress, 0, 0.7))
    grid, theta, own = fit.grid, fit.estimate.nodes * sd, []
    members = np.array([np.bincount(grid.members[x.rows], minlength=len(grid.priors)) for x in cohorts])
    populations = members @ grid.priors / sizes[:, None]
    for g, cohort in enumerate(cohorts):
        progress(0.7 + 0.3 * g / len(cohorts), "Drawing each group's curves")
        own.append(own_curves(fit, cohort, freed[g], populations[g]))
    curves = _by_item(fit, own, answers, compared & ~freed, sd)
    differences, is_off = _differences(curves, theta, populations, tests, tested)
    is_lost = _lacks_an_anchor(differences, is_off, compared.sum(axis=1))
    is_lost |= _is_split(tests, compared, tested)
    if is_lost.any():
        lost = compress(names, is_lost | (len(names) == 2))
        shifts = {
            names[g]: Shifts.ranked(
                list(compress(fit.bank, compared[g])),
                tests.shift[g, compared[g]],
                tests.error[g, compared[g]],
            )
            for g in np.flatnonzero(is_lost).tolist()
        }
        left_out = {**empty.left_out, **dict.fromkeys(lost, NO_ANCHOR)}
        return replace(empty, left_out=left_out, shifts={**empty.shifts, **shifts})
    means = populations @ theta
    rows = zip(
        names,
        sizes.tolist(),
        means.tolist(),
        np.sqrt(populations @ theta**2 - means**2).tolist(),
        strict=True,
    )
    found = replace(
        empty,
        groups=list(map(Group._make, rows)),
        curves=curves,
        band_theta=np.array([x.theta * sd for x in own]),
        differences=differences,
    )
    return replace(found, reaching=[_reaching(fit, found, g, theta, x) for g, x in enumerate(populations)])


@once
def group_comparison(evidence: Evidence) -> GroupComparison | None:
    """The comparison, on the scale of the reported fit; None without a column of groups."""
    if not (groups := evidence.responses.groups):
        return None
    fit, progress = fits.for_dif(evidence), stage(evidence.progress, 0.88, 0.94)
    found, names = GroupComparison(groups.title, fits.reported(evidence).bank), group_names(groups)
    if not evidence.reaches(Stage.GROUPS):
        return replace(found, problem="The groups cannot be compared until the items make one scale.")
    if not fit.converged:
        return replace(found, problem="The groups cannot be compared, since the fit did not converge.")
    members, categories = groups.members[fit.responses.answered], fit.estimator.data.categories
    cohorts = [Cohort(rows, categories[rows]) for rows in rows_of_each(members + 1, len(names) + 1)[1:]]
    answers = np.array([(x.answers > NO_ANSWER).sum(axis=0) for x in cohorts])
    # Groups without an anchor would blur what the others are held against, so those get a second turn.
    for turn in (stage(progress, 0, 0.8), stage(progress, 0.8, 1)):
        compared = _comparable(answers * ~np.isin(names, list(found.left_out))[:, None])
        kept = np.flatnonzero(compared.any(axis=1)).tolist()
        if not kept:
            break
        own = [names[g] for g in kept], [cohorts[g] for g in kept], (answers * compared)[kept]
        if (found := _compared(found, fit, *own, turn)).groups:
            break
    is_lost, is_enough = bool(found.left_out), (answers >= FEWEST_PERSONS).sum(axis=1) >= FEWEST_ITEMS
    left_out = {
        name: _why_not(len(cohorts[g].rows), answers[g])
        for g, name in enumerate(names)
        if name not in found.names
        and (found.groups or not is_enough[g] or (is_enough.sum() > 1 and not is_lost))
    }
    problem = TOO_MANY_DIFFER if is_lost else _NOT_LINKED if is_enough.sum() > 1 else _TOO_LITTLE
    return replace(found, left_out=left_out | dict(found.left_out), problem="" if found.groups else problem)
