"""A bank's items on which a higher θ gives a lower score."""

from collections.abc import Iterator

from ..arrays import Array
from ..items.reversing import can_be_reversed
from ..numerals import number
from .bank_evidence import BankEvidence
from .evidence import Stage
from .findings import Finding, Remedy, Tag, these
from .flat_items import slope_cases
from .rule import Rule

_BACKWARDS = -0.2


def is_negative(evidence: BankEvidence) -> Array:
    return evidence.slope * evidence.bank.population.sd < _BACKWARDS


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    bank, cases = evidence.bank, slope_cases(evidence, is_negative(evidence))
    names = [name for name, _ in cases if name not in evidence.checked and can_be_reversed(bank[name])]
    yield Finding(
        "reversed",
        "Negative slope",
        "Higher θ gives a lower score, which spoils a sum score. If the item is reverse-keyed, reverse"
        " it. If it has a right answer, check its key.",
        cases,
        f"the logistic slope D·a is below {number(_BACKWARDS / bank.population.sd)}.",
        remedies=[Remedy(f"Reverse {these(len(names))}", {"reverse": [names]})] * bool(names),
    )


RULE = Rule("negative-slope", Stage.ITEMS, on_bank=_on_bank, tags=[Tag.FROM_ESTIMATES])
