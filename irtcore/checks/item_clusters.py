"""Clusters of items within one strong trait."""

from collections.abc import Iterator

from .dimensionality import traits, traits_finding
from .evidence import Evidence, Stage
from .findings import Finding
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    found = traits(evidence)
    if len(found.clusters) > 1 and not found.are_several_scales:
        yield traits_finding(
            evidence,
            "clusters",
            "The items form clusters",
            "One strong trait runs through the test, but it has clusters whose own traits correlate"
            f" {found.span}. They may share a text or a topic. One score will do, though its reliability is"
            " somewhat overstated.",
            "note",
        )


RULE = Rule("item-clusters", Stage.STRUCTURE, _on_responses)
