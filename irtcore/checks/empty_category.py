"""A bank's items whose lowest category nobody chose."""

from collections.abc import Iterator

import numpy as np

from ..items.locations import EMPTY_BELOW, has_empty_bottom
from ..numerals import number
from ..scoring.cache import cached_column
from .bank_evidence import BankEvidence
from .evidence import Stage
from .findings import Finding, Remedy
from .rule import Rule


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    is_empty = cached_column(evidence.bank, has_empty_bottom, bool)
    yield Finding(
        "categories",
        "An empty lowest category",
        "Nobody chose it. This happens when answers coded from 1 go to a program that counts from 0,"
        " such as TAM. Its step is left out of the item's location here.",
        evidence.cases(
            is_empty, np.zeros(len(is_empty)), lambda i: f"the rest at {number(evidence.location[i])}"
        ),
        f"the first step lies more than {EMPTY_BELOW} logits below all the others.",
        remedies=[Remedy("Remove it", {"remove-empty": []})],
    )


RULE = Rule("empty-category", Stage.ITEMS, on_bank=_on_bank)
