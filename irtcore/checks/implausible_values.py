"""A bank's values that no calibration gives."""

from collections.abc import Iterator

import numpy as np

from ..items.locations import locations
from ..scoring.bank import Bank
from ..stats.item_parameters import ItemParameters
from .bank_evidence import BankEvidence
from .evidence import Stage
from .findings import Case, Finding
from .rule import Rule

STEEPEST_SLOPE = 15
FARTHEST = 15
USUAL_D = (0.5, 2)


def implausible(bank: Bank) -> dict[str, str]:
    """The items that have a value which no calibration gives, each with that value."""
    mean, sd = bank.population.mean, bank.population.sd
    D, a, place = map(ItemParameters(bank).column, (lambda x: x.D, lambda x: x.a, locations))
    found: dict[str, str] = {}
    for symbol, values, is_odd in [
        ("D", D, (USUAL_D[0] > D) | (USUAL_D[1] < D)),
        ("a", a, np.abs(D * a) * min(sd, 1) > STEEPEST_SLOPE),
        ("b", place, np.abs(place - mean) > FARTHEST * max(sd, 1)),
    ]:
        for i in np.flatnonzero(is_odd).tolist():
            found.setdefault(bank.names[i], f"{symbol} = {values[i]:.4g}".replace("= -", "= −"))
    return found


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    yield Finding(
        "implausible",
        "Implausible values",
        "Calibrations do not give such numbers. Look for a lost decimal point, a column that was taken"
        " for another, or parameters on a reporting scale.",
        list(map(Case._make, implausible(evidence.bank).items())),
        f"D is not between {USUAL_D[0]} and {USUAL_D[1]}, D·a is beyond ±{STEEPEST_SLOPE},"
        f" or b is more than {FARTHEST} from the population's mean.",
    )


RULE = Rule("implausible-values", Stage.ITEMS, on_bank=_on_bank)
