"""Wrong options that attract the able, on items whose key holds."""

from collections.abc import Iterator

from .evidence import Evidence, Stage
from .findings import Finding, Tag, worst_first
from .options import ATTRACTS, rivals
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    doubted = evidence.items_with(Tag.KEY)
    yield Finding(
        "distractors",
        "A wrong option attracts the able",
        "The key holds, but able persons are drawn to another option. Check that it is clearly wrong.",
        worst_first([(x.correlation, x.case) for x in rivals(evidence) if x.case.name not in doubted]),
        f"a wrong option correlates above {ATTRACTS} with the rest score.",
        "note",
    )


RULE = Rule("tempting-distractor", Stage.STRUCTURE, _on_responses, runs_when_blocked=True)
