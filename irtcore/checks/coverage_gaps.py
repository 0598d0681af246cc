"""Stretches of θ in which a bank has no boundary."""

from collections.abc import Iterator

import numpy as np

from ..items.item import Item
from ..items.locations import locations
from ..numerals import number
from ..scoring.bank import Bank
from ..ties import falling_order
from .bank_evidence import BankEvidence
from .evidence import Stage
from .findings import Case, Finding
from .rule import Rule

WIDEST_GAP, COVERED = 0.75, 2.0
"""Both are in standard deviations of the population."""


def _gaps(bank: Bank) -> list[Case]:
    places = [
        items.locations.ravel() if isinstance(items, Item) else locations(items) for _, items in bank.stacks
    ]
    covered = bank.population.at(np.array([-COVERED, COVERED]))
    edges = np.unique(np.concatenate([covered, *places]).clip(*covered))
    widths = np.diff(edges)
    wide = np.flatnonzero(widths > WIDEST_GAP * bank.population.sd)
    return [
        Case("", f"θ from {number(edges[i])} to {number(edges[i + 1])}")
        for i in wide[falling_order(widths[wide])]
    ]


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    yield Finding(
        "coverage",
        "Gaps in coverage",
        "No item has a boundary here, so these persons are measured by items that are aimed at others.",
        _gaps(evidence.bank),
        f"more than {WIDEST_GAP} SD, within {COVERED:g} SD of the population's mean, holds no boundary.",
        "note",
    )


RULE = Rule("coverage-gaps", Stage.ITEMS, on_bank=_on_bank)
