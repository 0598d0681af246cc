"""A few items that stand apart from the rest, and are too weak to be a scale."""

from collections.abc import Iterator

from .dimensionality import traits
from .evidence import Evidence, Stage
from .findings import Case, Finding
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if names := [evidence.responses.items[i] for i in traits(evidence).weak]:
        yield Finding(
            "clusters",
            "A few items stand apart",
            "They have something in common that the others lack, but too little for a score of their own."
            " They are no second trait. Ask whether they belong in this test.",
            [Case("", ", ".join(names))],
            "a cluster's items go together so loosely that they would give a very rough score.",
            "note",
            sets=[names],
        )


RULE = Rule("loose-items", Stage.STRUCTURE, _on_responses)
