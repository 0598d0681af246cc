"""Items with a category that is never the most likely, although their steps are in order."""

import numpy as np

from ..arrays import Array
from .bank_evidence import BankEvidence
from .findings import Finding
from .seldom_used import rule_on_categories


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


RULE = rule_on_categories("hidden-category", _finding)
