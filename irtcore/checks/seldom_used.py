"""Whether responses leave no doubt that a category is seldom used. The rules on categories ask for that."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..fitting.fit import Fit
from ..fitting.observed import category_means
from ..numerals import as_number, quoted, write_number
from ..ties import exceeds, first_largest
from . import fits
from .bank_evidence import BankEvidence, FitEvidence
from .evidence import Evidence, Stage
from .findings import Case, Finding, Remedy, Tag
from .flat_items import is_flat
from .item_evidence import estimates
from .rule import Rule

_SELDOM = 0.6
"""This is a share of the geometric mean of its neighbours' counts."""
_HIDDEN = 0.3
"""This is in logits: at its best, such a category is under three quarters as likely as another."""


def _surely_hidden(fitted: FitEvidence, i: int) -> int | None:
    """The category that falls furthest short of ever being the likeliest, if beyond doubt."""
    log_p, counts = (
        fitted.fit.grid.log_p[fitted.rows(i)],
        fitted.fit.expectation.counts[fitted.rows(i)].sum(axis=1) + 0.5,
    )
    short = (log_p.max(axis=0) - log_p).min(axis=1)[1:-1]
    is_sure = short > np.maximum(_HIDDEN, fitted.z * np.sqrt(1 / counts[1:-1] + 0.5 / counts.max()))
    is_sure &= counts[1:-1] < _SELDOM * np.sqrt(counts[:-2] * counts[2:])
    return 1 + int(first_largest(short * is_sure)) if is_sure.any() else None


def _as_answered(fitted: FitEvidence, case: Case, i: int, k: int) -> Case:
    """The case with the answer as people give it, since a score does not tell which answer to reword."""
    label, score = fitted.item(i).labels[k], fitted.item(i).codes[k]
    if (code := as_number(label)) is not None:
        label = write_number(fitted.fit.responses.written(case.name, code))
    return (
        case if label == str(score) else Case(case.name, f"the answer {quoted(label)}, which scores {score}")
    )


def _joining(fit: Fit, i: int, k: int) -> list[Remedy]:
    """The remedy that joins a category with the neighbour whose persons are most like its own."""
    responses, name = fit.responses, fit.responses.items[i]
    if fit.codes[i][k] not in responses.used_codes[i]:
        return []
    gaps = np.abs(np.diff(category_means(fit)[i]))
    pair = fit.codes[i][k - 1 if exceeds(gaps[k], gaps[k - 1]) else k :][:2]
    low, high = (responses.written(name, code) for code in pair)
    label = f"Join {' and '.join(responses.labels_of(name, pair))}"
    return [Remedy(label, {"recode": {name: {str(high): low}}}, name)]


def _seldom_used(
    evidence: Evidence, finding_on: Callable[[BankEvidence, Array], Finding]
) -> Iterator[Finding]:
    """A rule's finding on the unexplained items that have a category which is seldom used beyond doubt."""
    chosen = fits.reported(evidence)
    # Steps that all items share say nothing of any one of them.
    fitted = estimates(evidence)[fits.for_slopes(evidence) if chosen.model.shared_steps else chosen]
    is_sure = fitted.confirmed(
        fitted.is_rated, evidence.unexplained, lambda i: bool(_surely_hidden(fitted, i))
    )
    if not is_sure.any():
        return
    found, cases, remedies = finding_on(fitted, is_sure), [], []
    for case in found.cases:
        i = fitted.bank.names.index(case.name)
        k = _surely_hidden(fitted, i) or 0
        cases.append(_as_answered(fitted, case, i, k))
        remedies += _joining(fitted.fit, i, k)
    rare = f" It also gets under {_SELDOM:.0%} as many answers as its neighbours, and this is no chance."
    yield replace(found, cases=cases, rule=found.rule + rare, remedies=remedies)


def rule_on_categories(name: str, finding_on: Callable[[BankEvidence, Array], Finding]) -> Rule:
    """The rule that gives a finding on the seldom used categories of responses, or on any of a bank."""

    def on_bank(evidence: BankEvidence) -> Iterator[Finding]:
        yield finding_on(evidence, ~is_flat(evidence))

    return Rule(name, Stage.ITEMS, lambda x: _seldom_used(x, finding_on), on_bank, [Tag.QUOTES_ANSWERS])
