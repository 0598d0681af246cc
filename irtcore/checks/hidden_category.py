"""Items with a category that is never the most likely, although their steps are in order."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from .bank_evidence import BankEvidence
from .evidence import Evidence, Stage
from .findings import Finding, Tag
from .flat_items import is_flat
from .rule import Rule
from .seldom_used import seldom_used


def _finding(evidence: BankEvidence, among: Array) -> Finding:
    hidden = evidence.hidden_categories
    is_found = among & (hidden != "") & ~(evidence.disorder > 0)
    return Finding(
        "categories",
        "A category that is never the most likely",
        "At every θ, some other answer is more likely. That does no harm to the scores,"
        " but check its wording.",
        evidence.cases(is_found, np.zeros(len(hidden)), hidden.__getitem__),
        "its curve is nowhere the highest, and disordered steps are not the cause.",
        "note",
    )


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    return seldom_used(evidence, _finding)


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    yield _finding(evidence, ~is_flat(evidence))


RULE = Rule("hidden-category", Stage.ITEMS, _on_responses, _on_bank, [Tag.QUOTES_ANSWERS])
