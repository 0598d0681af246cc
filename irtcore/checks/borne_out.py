"""A bank's findings, where the responses that it was fitted to have been checked too."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from .findings import Case, Finding, Weight

_FROM_ESTIMATES = ("reversed", "weak", "guessing")


def borne_out(findings: Sequence[Finding], cleared: Collection[str]) -> list[Finding]:
    """Estimates alone do not overrule the responses, so faults of the `cleared` items become one note."""
    kept, doubted = [], []
    for each in findings:
        moved = {case for case in each.cases if each.kind in _FROM_ESTIMATES and case.name in cleared}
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
        Weight.NOTE,
    )
    return sorted((each for each in [note, *kept] if each.cases), key=lambda each: each.weight)
