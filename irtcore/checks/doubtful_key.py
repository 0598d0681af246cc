"""Items on which those who chose another option did better than those who chose the key."""

from collections.abc import Iterator

from .evidence import Evidence, Stage
from .findings import Finding, Remedy, Tag, key_change, worst_first
from .options import ATTRACTS, rivals
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    found = [rival for rival in rivals(evidence) if rival.beats_the_key]
    yield Finding(
        "miskeyed",
        "Check the key",
        "Those who chose another option did better on the other items than those who chose the key."
        " Read the item: the key may be wrong, or two answers may be right.",
        worst_first([(x.correlation, x.case) for x in found]),
        f"a wrong option correlates above {ATTRACTS} with the rest score, and has the higher mean.",
        remedies=[
            Remedy(label, key_change({x.case.name: key}), x.case.name)
            for x in found
            for label, key in [(f"Key {x.option}", [x.option]), ("Accept both", [*x.key, x.option])]
        ],
    )


RULE = Rule(
    "doubtful-key",
    Stage.STRUCTURE,
    _on_responses,
    tags=[Tag.KEY, Tag.EXPLAINS_ITEMS],
    runs_when_blocked=True,
    urgency=2,
)
