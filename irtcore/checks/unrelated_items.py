"""Items whose answers have nothing in common."""

from collections.abc import Iterator

from ..stats.alpha import alpha_interval
from ..stats.classical import classical
from ..stats.marchenko_pastur import eigenvalues_beyond_chance
from .evidence import Evidence, Stage
from .findings import Case, Finding, Tag
from .item_pairs import correlations
from .low_reliability import LOW_RELIABILITY
from .rule import Rule

_MARGIN = 1
"""An eigenvalue must pass the largest by chance by so much."""


def _may_be_reliable(evidence: Evidence) -> bool:
    """One class often hides a trait from the eigenvalues. The sum, whose weights are given, tells sooner."""
    responses = evidence.responses
    alpha, persons = classical(responses).alpha_as_answered, int(responses.answered.sum())
    return alpha > 0 and alpha_interval(alpha, len(responses.items), persons)[1] >= LOW_RELIABILITY


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    structure = correlations(evidence)
    if (eigenvalues_beyond_chance(structure.correlations, structure) > _MARGIN).any():
        return
    if _may_be_reliable(evidence):
        return
    yield Finding(
        "unrelated",
        "The items show nothing in common",
        "The answers to one item say no more about the others than chance would. There may be too few"
        " persons. Otherwise, check that the columns are the items, that options were scored by the right"
        " key, and that each row is one person.",
        [Case("", f"A typical pair of items was answered by {structure.persons:,.0f} persons")],
        "the items' correlations, taken together, are no larger than those of random answers, and alpha is"
        f" at most 0 or surely below {LOW_RELIABILITY}.",
        "blocks",
    )


RULE = Rule(
    "unrelated-items",
    Stage.COMMON_TRAIT,
    _on_responses,
    tags=[Tag.NO_TRAIT],
    obstacle="there are too few persons to tell, or the items have nothing in common",
)
