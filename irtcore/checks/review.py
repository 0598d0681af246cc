"""The rules, run on a bank's parameters alone."""

from collections.abc import Collection
from dataclasses import replace

from ..scoring.bank import Bank
from .bank_evidence import BankEvidence
from .findings import SEVERITIES, Case, Finding, Tag
from .rules import RULES


def review(bank: Bank, cleared: Collection[str] = ()) -> list[Finding]:
    """What is wrong with a bank for its population, worst first.

    In the `cleared` items, a check of the responses found no fault. Estimates alone do not overrule that,
    so the faults of those items become one note.
    """
    evidence, kept, doubted = BankEvidence(bank, cleared), [], []
    for each in (finding for rule in RULES for finding in rule.findings(evidence)):
        moved = {case for case in each.cases if Tag.FROM_ESTIMATES in each.tags and case.name in cleared}
        kept.append(replace(each, cases=[case for case in each.cases if case not in moved]))
        doubted += [
            Case(case.name, f"{each.title.lower()}, {case.evidence}") for case in each.cases if case in moved
        ]
    note = Finding(
        "unconfirmed",
        "Not borne out by the responses",
        "These estimates look poor, but the check of the responses found no such fault. Chance or guessing"
        " can explain them, so do not rewrite these items for this alone.",
        doubted,
        "the estimate breaks a rule for banks, the responses showed no fault, and the item is unedited.",
        "note",
        check="unconfirmed",
    )
    return sorted((x for x in [note, *kept] if x.cases), key=lambda each: SEVERITIES.index(each.severity))
