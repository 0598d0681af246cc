"""The rules, run on a bank's parameters. Where its items were checked against responses, that check holds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..scoring.bank import Bank
from .bank_evidence import BankEvidence
from .checked_items import Checked, checked_items
from .findings import SEVERITIES, Case, Finding, Tag
from .rules import RULES


def _gives_way(finding: Finding, checked: Checked | None) -> bool:
    """Whether a finding of Bank gives way to what Data found.

    In another population, only the verdict on the item's own curve still holds.
    """
    return checked is not None and (checked.has_its_population or Tag.FROM_ESTIMATES in finding.tags)


def _unconfirmed(findings: Sequence[Finding], checked: Mapping[str, Checked]) -> Finding:
    """A note on the faults that only the estimates show. It accuses no item."""
    cases = [
        Case("", f"{name} ({each.title.lower()}, {evidence})")
        for each in findings
        for name, evidence in each.cases
        if each.severity == "fault" and _gives_way(each, checked.get(name))
        if all(remark.severity == "note" for remark in checked[name].remarks)
    ]
    return Finding(
        "unconfirmed",
        "Not borne out by the responses",
        "These estimates look poor, but the check of the responses found no such fault. Chance or guessing"
        " can explain them, so do not rewrite these items for this alone.",
        cases,
        "the estimate breaks a rule for banks, the responses showed no fault, and the item is unedited.",
        "note",
        check="unconfirmed",
    )


def _with_remarks(findings: Sequence[Finding], checked: Mapping[str, Checked]) -> list[Finding]:
    """The findings, with what the responses showed in place of what the estimates suggest."""
    heads = {(x.title, x.kind, x.severity): x for x in findings}
    cases = {
        head: [case for case in x.cases if not _gives_way(x, checked.get(case.name))]
        for head, x in heads.items()
    }
    for name, own in checked.items():
        for title, kind, severity, evidence in own.remarks:
            if own.has_its_population or severity == "fault":
                meaning = "This showed in the responses to which the item was fitted."
                rule = "the Data page found it, and the item is unedited."
                heads.setdefault(
                    head := (title, kind, severity), Finding(kind, title, meaning, [], rule, severity)
                )
                cases.setdefault(head, []).append(Case(name, evidence))
    return [replace(finding, cases=cases[head]) for head, finding in heads.items()]


def review(bank: Bank) -> list[Finding]:
    """What is wrong with a bank for its population, worst first."""
    checked = checked_items(bank)
    evidence = BankEvidence(bank, checked.keys())
    found = [finding for rule in RULES for finding in rule.findings(evidence)]
    if checked:
        found = [_unconfirmed(found, checked), *_with_remarks(found, checked)]
    return sorted((x for x in found if x.cases), key=lambda each: SEVERITIES.index(each.severity))
