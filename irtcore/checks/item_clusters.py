"""Clusters of items within one strong trait."""

from collections.abc import Iterator

from .clustering import FEWEST_ITEMS, ONE_TRAIT
from .dimensionality import traits
from .evidence import Evidence, Stage
from .findings import Case, Finding
from .item_pairs import NOTICEABLE, excess_reliability, on_the_reliability
from .rule import Rule

RULE_OF_CLUSTERS = f"clusters of {FEWEST_ITEMS} or more items measure traits that correlate below {ONE_TRAIT}"


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    found = traits(evidence)
    clusters = found.clusters
    if len(clusters.members) < 2 or found.are_several_scales:
        return
    # What most of the items share is the trait itself.
    extras = [own for own in clusters.members if 2 * len(own) <= clusters.sizes.sum()]
    if excess_reliability(evidence, extras) < NOTICEABLE:
        return
    sets = [[evidence.responses.items[i] for i in own] for own in extras]
    yield Finding(
        "clusters",
        "The items form clusters",
        "One strong trait runs through the test, so one score will do. Its clusters, whose own traits"
        f" correlate {clusters.span}, may share a topic or a way of wording."
        f" {on_the_reliability(evidence, extras)}",
        [Case("", f"These go together: {', '.join(names)}") for names in sets],
        f"{RULE_OF_CLUSTERS}, but one trait dominates.",
        "note",
        sets=sets,
    )


RULE = Rule("item-clusters", Stage.STRUCTURE, _on_responses)
