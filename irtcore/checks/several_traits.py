"""Items that are taken as one scale, although they measure several traits."""

from collections.abc import Iterator

from .dimensionality import traits
from .evidence import Evidence, Stage
from .findings import Case, Finding, Tag
from .item_clusters import RULE_OF_CLUSTERS
from .rule import Rule
from .scales import named


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if not (found := traits(evidence)).are_several_scales:
        return
    sets, is_part = named(evidence.responses.items, found.clusters.members), bool(evidence.scale)
    yield Finding(
        "clusters" if is_part else "traits",
        f"This scale has {len(sets)} parts"
        if is_part
        else f"These items measure {len(sets)} traits, not one",
        f"Their traits correlate {found.clusters.span}, so one score mixes them, and its reliability is"
        " overstated. Give each a scale of its own, unless they differ only in their wording or layout.",
        [Case("", f"{'Part' if is_part else 'Scale'} {x}: {', '.join(names)}") for x, names in sets.items()],
        f"{RULE_OF_CLUSTERS}.",
        "note" if is_part else "fault",
        sets=list(sets.values()),
    )


RULE = Rule(
    "several-traits",
    Stage.STRUCTURE,
    _on_responses,
    tags=[Tag.SEVERAL_TRAITS],
    urgency=1,
    caveat="The items were taken as one scale on request, although they measure several traits.",
)
