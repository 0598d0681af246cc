"""What the responses showed of each item, as two columns that go with its parameters into banks and files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np

from ..arrays import Array
from ..scoring.bank import Bank
from ..scoring.details import Details
from .findings import Finding, Severity

FOUND, BASIS = "fit_findings", "fit_findings_basis"
"""The second holds three points of the curve, and the population, for which the first is true."""
_NOTHING, _BETWEEN = "nothing found", " | "
_REMARK = re.compile(r"(.+?) \(([\w-]+), (fault|note)\): (.*)", re.DOTALL)
_THETAS = (-1.5, 0.0, 1.5)
_ROUNDING = 0.005


class Remark(NamedTuple):
    """One item's part in a finding."""

    title: str
    kind: str
    severity: Severity
    evidence: str


class Checked(NamedTuple):
    remarks: Sequence[Remark]
    has_its_population: bool
    """Whether the bank's population is still that of the persons who were fitted."""


def _basis(bank: Bank) -> Array:
    found = np.empty((len(bank), len(_THETAS) + 2))
    found[:, -2:] = bank.population.mean, bank.population.sd
    for positions, items in bank.stacks:
        for k, theta in enumerate(_THETAS):
            found[positions, k] = items.categories(theta) @ np.arange(items.n_categories)
    return found


def _cell(findings: Iterable[Finding], name: str) -> str:
    remarks = (
        f"{x.title} ({x.kind}, {x.severity}): {case.evidence}".replace("|", "/")
        for x in findings
        for case in x.cases
        if case.name == name
    )
    return _BETWEEN.join(remarks) or _NOTHING


def _with_columns(bank: Bank, cells: Sequence[str], basis: Sequence[Sequence[float]]) -> Bank:
    columns = {FOUND: cells, BASIS: [" ".join(f"{x:z.4f}" for x in row) for row in basis]}
    details = {**bank.details, **columns}
    return Bank.from_stacks(bank.names, bank.stacks, bank.labels, bank.population, bank.rules, details)


def with_findings(bank: Bank, findings: Sequence[Finding]) -> Bank:
    """The fitted `bank`, with the `findings` on its responses. None of them may block."""
    return _with_columns(bank, [_cell(findings, name) for name in bank.names], _basis(bank).tolist())


def without_faults(bank: Bank, names: Iterable[str]) -> Bank:
    """The `bank`, of whose items it is only known that the responses showed no fault in some `names`."""
    sound, basis = set(names), _basis(bank)
    basis[:, -1] = 0  # It is no population's SD, so the rules for banks still give their notes.
    return _with_columns(bank, [_NOTHING * (name in sound) for name in bank.names], basis.tolist())


def owners_details(details: Details) -> Details:
    """The columns that the bank's owner wrote."""
    return {title: cells for title, cells in details.items() if title not in (FOUND, BASIS)}


def _read(cell: str, basis: str, now: Array) -> Checked | None:
    """An item's stored findings, or None if the cells cannot be read or the item has been changed since."""
    matches = [] if cell == _NOTHING else [_REMARK.fullmatch(part) for part in cell.split(_BETWEEN)]
    try:
        holds = np.abs(np.array(basis.split(), float).reshape(now.shape) - now) < _ROUNDING
    except ValueError:
        return None
    if not all(matches) or not holds[:-2].all():
        return None
    remarks = [Remark(x[1], x[2], cast(Severity, x[3]), x[4]) for x in matches if x]
    return Checked(remarks, bool(holds.all()))


def checked_items(bank: Bank) -> Mapping[str, Checked]:
    """The items that were checked against responses, and whose curves are still the same."""
    if not {FOUND, BASIS} <= bank.details.keys():
        return {}
    rows = zip(bank.names, bank.details[FOUND], bank.details[BASIS], _basis(bank), strict=True)
    return {name: own for name, cell, basis, now in rows if cell and (own := _read(cell, basis, now))}
