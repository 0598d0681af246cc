"""Differential item functioning (DIF): items that work differently between groups."""

from collections.abc import Iterator

import numpy as np

from ..numerals import number, quoted, some
from ..ties import falling_order
from .dif_comparison import FALSE_ALARMS, LARGE_SHIFT, MATTERS, group_comparison
from .evidence import Evidence, Stage
from .findings import Case, Finding, Tag, dropping, noting_reversal
from .group_comparison import UNEVEN, Differences, GroupComparison
from .rule import Rule


def _called(found: GroupComparison, name: str) -> str:
    return quoted(name) if name in found.names else name


def difference_in_words(found: GroupComparison, group: int, item: int) -> str:
    """How an item that was named differs for a group, in words that go on from the item's name."""
    own = Differences._make(x[group, item] for x in found.differences)
    name, others = quoted(found.names[group]), _called(found, found.others_of(group, item))
    labels, k = found.bank[found.bank.names[item]].labels, int(own.boundary)
    # A high rating is no advantage, so it favours nobody.
    is_rated = len(labels) > 2
    if not np.isnan(own.crossing):
        above, below = (name, others) if own.gains_above else (others, name)
        verb, again = ("scores higher for", "for ") if is_rated else ("favours", "")
        return (
            f"{verb} {below} below θ = {number(float(own.crossing), 1)}, and {again}{above} above that:"
            f" the curves cross, and lie {own.unsigned:.2f} points apart on average"
        )
    better, worse = (name, others) if own.signed > 0 else (others, name)
    if not is_rated:
        return f"favours {better} over {worse} by {abs(own.signed):.2f} points on average, at equal θ"
    text = f"scores {abs(own.signed):.2f} points higher for {better} than for {worse} on average, at equal θ"
    if k > 0:
        return f"{text}; the gap is at the boundary between {quoted(labels[k - 1])} and {quoted(labels[k])}"
    return text + "; the gap is wider between some answers than between others" * (k == UNEVEN)


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if not (found := group_comparison(evidence)):
        return
    is_named, names, cases = found.differences.is_named, found.bank.names, []
    places = np.flatnonzero(is_named.any(axis=0))
    sizes = [found.differences.unsigned[found.worst[i], i] for i in places]
    for i in places[falling_order(sizes)].tolist():
        more = [found.names[g] for g in np.flatnonzero(is_named[:, i]) if g != found.worst[i]]
        also = f"; it also differs for {some(more)}" if more else ""
        cases.append(Case(names[i], difference_in_words(found, found.worst[i], i) + also))
    yield Finding(
        "dif",
        "Works differently between groups",
        "Persons with the same θ score differently here, depending on their group (DIF). That is evidence"
        " to read the item, not proof of bias. Ask whether it needs something that the test is not meant to"
        " measure, and rewrite it if so. Dropping it is the last resort.",
        noting_reversal(cases, evidence.responses.turned),
        f"the groups' curves lie {MATTERS} SD of the item's scores apart, and p is under {FALSE_ALARMS}"
        " divided by the number of comparisons. Half that distance will do at a boundary that stands out, or"
        f" if the item is shifted by {LARGE_SHIFT} SD of θ."
        " θ comes from the anchor: the items that work alike.",
        remedies=dropping([case.name for case in cases]),
    )


RULE = Rule("dif", Stage.GROUPS, _on_responses, tags=[Tag.GROUPS])
