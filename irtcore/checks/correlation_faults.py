"""Weak items, where their slopes cannot be fitted, as in a small sample with one very steep item."""

from collections.abc import Collection

import numpy as np

from ..numerals import number
from ..scoring.responses import Responses
from ..stats.item_rest import Rests
from ..ties import rising_order
from .findings import Case, Finding, critical_z, dropping
from .review import WEAK

_LOW = 0.2


def weak_by_correlation(responses: Responses, items: Collection[str]) -> Finding:
    rests, names = Rests(responses), responses.items
    r, persons = np.transpose([rests.correlation(i) for i in range(len(names))])
    fisher = np.arctanh(r.clip(-0.999, 0.999))
    z = (np.median(fisher) - fisher) * np.sqrt(np.maximum(persons - 3, 0))
    is_weak = (r < _LOW) & (z > critical_z(len(names)))
    cases = [
        Case(names[i], f"item-rest {number(r[i])}, against {number(np.median(r))} for the middle item")
        for i in rising_order(r).tolist()
        if is_weak[i] and names[i] in items
    ]
    return Finding(
        "weak",
        "Weak slope",
        WEAK,
        cases,
        f"slopes could not be fitted, and its correlation with the other items is below {_LOW}, and clearly"
        " below the median item's.",
        remedies=dropping([case.name for case in cases]),
    )
