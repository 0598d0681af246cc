"""Keyed items that run backwards, although no other option stands out as the right one."""

from collections.abc import Iterator

from .directions import RUNS_BACKWARDS, backward_items
from .evidence import Evidence, Stage
from .findings import Finding, Tag
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    keyed = evidence.responses.chosen.keys() - evidence.items_with(Tag.KEY)
    yield Finding(
        "miskeyed",
        "Check the key",
        "Weak persons choose the key more often than good ones. Read the item: the key may be wrong.",
        [case for case in backward_items(evidence) if case.name in keyed],
        RUNS_BACKWARDS,
    )


RULE = Rule("backward-key", Stage.STRUCTURE, _on_responses, tags=[Tag.KEY, Tag.EXPLAINS_ITEMS], urgency=2)
