"""What a comparison of groups found, in words."""

import numpy as np

from ..numerals import number, quoted, some
from .fairness import FALSE_ALARMS, MATTERS, NO_ANCHOR
from .fairness_anchor import UNEVEN
from .findings import Case, Finding, Weight, dropping
from .group_comparison import GroupComparison


def _called(found: GroupComparison, name: str) -> str:
    return quoted(name) if name in found.names else name


def difference_in_words(found: GroupComparison, group: int, item: int) -> str:
    """For an item that was named. It goes on from "At equal θ, it"."""
    gap, apart, _, _, crossing, gains_above, boundary = (x[group, item] for x in found.differences)
    own, others = quoted(found.names[group]), _called(found, found.others_of(group, item))
    if np.isnan(crossing):
        better, worse = (own, others) if gap > 0 else (others, own)
        text = f"favours {better} over {worse} by {abs(gap):.2f} points"
    else:
        above, below = (own, others) if gains_above else (others, own)
        text = (
            f"favours {below} below θ = {number(crossing, 1)} and {above} above:"
            f" the curves cross, and lie {apart:.2f} points apart"
        )
    labels = found.bank[found.bank.names[item]].labels
    if boundary > 0:
        return (
            f"{text}, at the boundary between {quoted(labels[boundary - 1])} and {quoted(labels[boundary])}"
        )
    if len(labels) == 2 or not np.isnan(crossing):
        return text
    where = "spread unevenly" if boundary == UNEVEN else "spread"
    return f"{text}, {where} over its boundaries"


def _named(found: GroupComparison) -> list[Finding]:
    is_named, names, cases = found.differences.is_named, found.bank.names, []
    places = np.flatnonzero(is_named.any(axis=0)).tolist()
    for i in sorted(places, key=lambda i: -found.differences.unsigned[found.worst[i], i]):
        more = [found.names[g] for g in np.flatnonzero(is_named[:, i]) if g != found.worst[i]]
        text = difference_in_words(found, found.worst[i], i) + f"; it also differs for {some(more)}" * bool(
            more
        )
        cases.append(Case(names[i], text))
    finding = Finding(
        "dif",
        "Works differently between groups",
        "Persons with the same θ score differently here, depending on their group (DIF). That is evidence"
        " to read the item, not proof of bias. Ask whether it needs something that the test is not meant to"
        " measure, and rewrite it if so. Dropping it is the last resort.",
        cases,
        f"the groups' curves lie {MATTERS} SD of the item's scores apart, or {MATTERS / 2} at a boundary"
        f" that stands out, and p is under {FALSE_ALARMS} divided by the number of comparisons."
        " θ comes from the anchor: the items that work alike.",
        remedies=dropping([case.name for case in cases]),
    )
    return [finding] * bool(cases)


def dif_findings(found: GroupComparison) -> list[Finding]:
    lost = [name for name, reason in found.left_out.items() if reason == NO_ANCHOR]
    without_anchor = Finding(
        "dif",
        "Too many items differ between groups",
        "No set of items can be trusted to work alike, so a difference in θ cannot be told from DIF, and no"
        " item is singled out. The test may measure something else in each group. Read it with that in mind,"
        " and do not compare these groups by their scores.",
        [Case("", f"There is no trustworthy anchor for {some(lost)}")],
        "over two items in five differ clearly in one direction, or over two in three in either.",
        Weight.FAULT,
    )
    return [without_anchor] * bool(lost) + _named(found)
