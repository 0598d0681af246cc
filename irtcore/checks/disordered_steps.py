"""Partial credit items in which a step lies below the one before it."""

from collections.abc import Iterator

from ..arrays import Array
from ..numerals import number
from .bank_evidence import BankEvidence
from .evidence import Evidence, Stage
from .findings import Finding, Tag
from .flat_items import is_flat
from .rule import Rule
from .seldom_used import seldom_used


def _finding(evidence: BankEvidence, among: Array) -> Finding:
    disorder, hidden = evidence.disorder, evidence.hidden_categories
    return Finding(
        "categories",
        "Disordered steps",
        "A category is used less than its place suggests. Check its wording, or join it to a neighbour.",
        evidence.cases(among & (disorder > 0), disorder, lambda i: hidden[i] or f"by {number(disorder[i])}"),
        "a partial credit step lies below the step before it.",
        "note",
    )


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    return seldom_used(evidence, _finding)


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    yield _finding(evidence, ~is_flat(evidence))


RULE = Rule("disordered-steps", Stage.ITEMS, _on_responses, _on_bank, [Tag.QUOTES_ANSWERS])
