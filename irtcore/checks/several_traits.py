"""A test whose items make several scales."""

from collections.abc import Iterator

from .dimensionality import traits
from .evidence import Evidence, Stage
from .findings import Case, Finding, Remedy, Tag
from .item_clusters import RULE_OF_CLUSTERS
from .rule import Rule
from .scales import named


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if (found := traits(evidence)).are_several_scales:
        sets = named(evidence.responses.items, found.clusters.members)
        yield Finding(
            "traits",
            f"These items measure {len(sets)} traits, not one",
            f"The traits correlate {found.clusters.span}, so no one score, reliability or model holds for"
            " all the items. Fit each scale by itself. If the scales differ only in how they are worded"
            " or laid out, the cause may instead be careless answers or the format.",
            [Case("", f"Scale {title}: {', '.join(names)}") for title, names in sets.items()],
            f"{RULE_OF_CLUSTERS}.",
            "fault" if evidence.as_one else "blocks",
            [Remedy(f"Fit scale {title}", {"items": names}) for title, names in sets.items()],
            list(sets.values()),
        )


RULE = Rule(
    "several-traits",
    Stage.STRUCTURE,
    _on_responses,
    tags=[Tag.NO_TRAIT, Tag.SEVERAL_TRAITS],
    obstacle="the items measure several traits",
    caveat="The items were taken as one scale on request, although they measure several traits.",
)
