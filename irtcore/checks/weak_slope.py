"""Items that hardly tell high θ from low."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ..numerals import number
from ..scoring.responses import Responses
from ..ties import rising_order
from . import fits
from .bank_evidence import BankEvidence
from .evidence import Evidence, Stage
from .findings import Case, Finding, Remedy, Tag, dropping
from .flat_items import (
    LOW_CORRELATION,
    WEAK_SLOPE,
    correlates_less,
    flat_cases,
    has_slopes,
    is_flat,
    marked_items,
    slope_cases,
)
from .floors import floors
from .negative_slope import is_negative
from .rule import Rule


def _finding(cases: Sequence[Case], hints: str, rule: str, remedies: Sequence[Remedy] = ()) -> Finding:
    meaning = (
        "The item hardly tells high θ from low. It may be unclear, or about something else. Rewrite it, and"
        " drop it only if that fails."
    )
    return Finding("weak", "Weak slope", meaning + hints, cases, rule, remedies=remedies)


def _below(limit: float) -> str:
    return f"is below {limit:.2g} (for partial credit, {limit:.2g} / √steps)."


def _by_correlation(responses: Responses, items: Collection[str]) -> list[Case]:
    (r, is_weak), names = correlates_less(responses), responses.items
    return [
        Case(names[i], f"item-rest {number(r[i])}, against {number(np.median(r))} for the middle item")
        for i in rising_order(r).tolist()
        if is_weak[i] and names[i] in items
    ]


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    responses = fits.reported(evidence).responses
    if has_slopes(evidence):
        cases = [case for case in flat_cases(evidence) if case.name not in floors(evidence).guessed]
        names, rule = {case.name for case in cases}, f"the slope {_below(WEAK_SLOPE)}"
        hints = " Check its key too." * bool(names & marked_items(responses))
        if evidence.items_with(Tag.SEVERAL_TRAITS):
            hints += " This scale has several parts, and θ may just follow another than this item's."
        if not names.isdisjoint(floors(evidence).possible):
            hints += " If it is hard and can be guessed, that may be the cause; more persons would tell."
    else:
        cases, hints = _by_correlation(responses, evidence.unexplained), ""
        rule = (
            f"slopes could not be fitted, and its correlation with the other items is below"
            f" {LOW_CORRELATION}, and clearly below the median item's."
        )
    yield _finding(cases, hints, rule, dropping([case.name for case in cases]))


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    population, is_weak = evidence.bank.population, is_flat(evidence) & ~is_negative(evidence)
    may_be_guessed = is_weak & ~evidence.is_rated & (evidence.c == 0) & (evidence.location > population.mean)
    yield _finding(
        slope_cases(evidence, is_weak),
        " A hard item that can be guessed also looks flat in a model that has no c."
        * bool(may_be_guessed.any()),
        f"the logistic slope D·a {_below(WEAK_SLOPE / population.sd)}",
    )


RULE = Rule("weak-slope", Stage.ITEMS, _on_responses, _on_bank, [Tag.EXPLAINS_ITEMS, Tag.FROM_ESTIMATES])
