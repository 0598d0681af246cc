"""Partial credit items in which a step lies below the one before it."""

from ..arrays import Array
from ..numerals import number
from .bank_evidence import BankEvidence
from .findings import Finding
from .seldom_used import rule_on_categories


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


RULE = rule_on_categories("disordered-steps", _finding)
