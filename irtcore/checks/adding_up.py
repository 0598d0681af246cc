"""Can the marks just be added up? That is a question apart from which model describes the items."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..fitting.fit import Fit, empirical_reliability
from ..numerals import number
from ..stats.sum_agreement import SumAgreement, changed_by_chance, shares_of_marks, sum_agreement
from ..ties import exceeds

_AS_GOOD, _ROUGHLY = 0.95, 0.9
"""Both are rank correlations of the sum with θ."""
_INCOMPLETE = 0.05
"""With a larger share of the answers missing, sums are not comparable, and percentages stand in for them."""
TOO_FEW = "Yes. These answers cannot show that any other weights would be fairer."


def _in_100(share: float) -> str:
    return "nobody" if not share else "under 1 in 100" if share < 0.01 else f"{100 * share:.0f} in 100"


def _varies(scores: Array) -> bool:
    return bool(np.nanmax(scores) - np.nanmin(scores) > 1e-4)


def _answer(r: float) -> str:
    return "Yes" if round(r, 2) >= _AS_GOOD else "Roughly" if round(r, 2) >= _ROUGHLY else "Better not"


def _closeness(fit: Fit, agreement: SumAgreement, scores: str) -> str:
    r, changed = agreement
    closely = number(r) if round(r, 2) < 1 else "over 0.99"
    return (
        f"follows {scores} at a rank correlation of {closely}. If half were to pass, {_in_100(changed)}"
        f" would get another result by those scores. A second test would change it for"
        f" {_in_100(changed_by_chance(empirical_reliability(fit)))}, by chance alone."
    )


def on_adding_up(fit: Fit, with_slopes: Fit, *, has_parts: bool) -> str:
    """The answer in whole sentences, given the fit of the chosen model, and one in which slopes are free.

    If the scale `has_parts`, θ follows the tightest of them, and is no standard to hold the sum to.
    """
    responses = fit.responses
    shares = shares_of_marks(responses.unbanded)
    if not fit.converged or not all(map(_varies, (shares, fit.eap.theta))):
        return TOO_FEW
    r, changed = agreement = sum_agreement(shares, fit.eap.theta)
    best = _closeness(fit, agreement, "the model’s scores")
    if exceeds(1 - responses.counts.sum() / (fit.n_persons * len(responses.items)), _INCOMPLETE):
        answer = "Better not" if round(r, 2) < _ROUGHLY else "Only as a percentage"
        return f"{answer}. Many answers are missing, so sums are not comparable. The percentage {best}"
    if has_parts and round(r, 2) < _AS_GOOD:
        return (
            "Only as a mix of its parts. The sum counts all of them, while the model’s scores lean on the"
            f" one whose items agree most. The sum {best}"
        )
    if changed or r < 0.9999:
        return f"{_answer(r)}. The sum {best}"
    # That holds for any Rasch fit, so it is no evidence by itself.
    same = "Yes. The sum puts the persons in the same order as the model’s scores do."
    if with_slopes is fit or not with_slopes.converged or not _varies(with_slopes.eap.theta):
        return same
    by_slopes = sum_agreement(shares, with_slopes.eap.theta)
    return f"{same} It {_closeness(with_slopes, by_slopes, 'scores that weight each item by its own slope')}"


def on_several_sums(answers: Mapping[str, str]) -> str:
    """The answer for a test of several scales, from each one's by its title."""
    titles: dict[str, list[str]] = {}
    for title, text in answers.items():
        titles.setdefault(text.partition(". ")[0].rstrip(".").lower(), []).append(title)
    each = (f"Within {', '.join(own)}: {answer}." for answer, own in titles.items())
    return " ".join(
        ["Not across the scales.", *(["Within each one, yes."] if {*titles} == {"yes"} else each)]
    )
