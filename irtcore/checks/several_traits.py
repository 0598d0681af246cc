"""A test whose items make several scales."""

from collections.abc import Iterator

from .dimensionality import traits, traits_finding
from .evidence import Evidence, Stage
from .findings import Finding, Tag
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if (found := traits(evidence)).are_several_scales:
        yield traits_finding(
            evidence,
            "traits",
            f"These items measure {len(found.clusters)} traits, not one",
            f"The traits correlate {found.span}, so no one score, reliability or model holds for all the"
            " items. Fit each scale by itself. If the scales differ only in how they are worded or laid out,"
            " the cause may instead be careless answers or the format.",
            "fault" if evidence.as_one else "blocks",
        )


RULE = Rule(
    "several-traits",
    Stage.STRUCTURE,
    _on_responses,
    tags=[Tag.NO_TRAIT, Tag.SEVERAL_TRAITS],
    obstacle="the items measure several traits",
    caveat="The items were taken as one scale on request, although they measure several traits.",
)
