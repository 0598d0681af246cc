"""Groups between which so many items differ that the fair ones cannot be told from the unfair."""

from collections.abc import Iterator

from ..numerals import number, quoted, some
from .dif_comparison import NO_ANCHOR, TOO_MANY_DIFFER, group_comparison
from .evidence import Evidence, Stage
from .findings import Case, Finding, Tag
from .group_comparison import Shifts
from .rule import Rule


def ends_in_words(group: str, shifts: Shifts) -> str:
    """The items on which a group gains most and least, which holds whichever of them are fair."""
    count = min(3, len(shifts.items) // 2)
    high, low = shifts.items[:count], shifts.items[: -count - 1 : -1]
    apart = shifts.sizes[:count].mean() - shifts.sizes[-count:].mean()
    return (
        f"Compared with the others, {quoted(group)} gains most on {some(high)}, and least on {some(low)}."
        f" These two sets lie {number(apart)} SD of θ apart."
    )


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if not (found := group_comparison(evidence)):
        return
    lost = [name for name, reason in found.left_out.items() if reason == NO_ANCHOR]
    if not lost:
        return
    yield Finding(
        "dif",
        "Too many items differ between groups",
        f"{TOO_MANY_DIFFER} The gap between the groups depends on which items you trust, so do not rest a"
        " comparison on these scores. Ask what sets the items below apart.",
        [
            Case("", f"The fair items cannot be told from the unfair for {some(lost)}."),
            *(Case("", ends_in_words(group, shifts)) for group, shifts in found.shifts.items()),
        ],
        "the items form two camps, of which the smaller may hold over two in five; or over two in five differ"
        " clearly in one direction, or over two in three in either.",
    )


RULE = Rule("no-anchor", Stage.GROUPS, _on_responses, tags=[Tag.GROUPS])
