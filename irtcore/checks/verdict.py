"""Which model? The simplest that the responses do not speak against, if there are enough of them to tell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chndtrinc

from ..fitting.calibration import runaway_slopes
from ..fitting.observed import vuong_p
from ..items.models import MODELS
from ..numerals import in_a_sentence, number, p_value, some
from ..ties import exceeds
from .candidates import Candidates, gain_p, lowest_bic
from .findings import FALSE_ALARMS, Finding, Weight

SLOPES_DIFFER = 0.08
SLOPES_AGREE = 0.25
"""Both are standard deviations of the true slopes, as shares of their mean."""
_CLEAR = 0.05
_FEWEST_PERSONS = 50
_MOST_RUNAWAYS = 0.05
"""As a share of the items."""
_WORDS = {
    "unscored": "the options have not been scored",
    "reversed": "not all items run the same way",
    "unrelated": "there are too few persons to tell, or the items have nothing in common",
    "traits": "the items measure several traits",
    "categories": "an answer may not belong in the scale",
}


class Verdict(NamedTuple):
    model: str | None
    headline: str
    reasons: Sequence[str] = ()
    """The evidence, and then whatever qualifies it."""


def _slopes(candidates: Candidates) -> tuple[bool | None, str]:
    """Whether they differ, or None if that cannot be told; and the evidence."""
    equal, own = (candidates.on_equal_terms[x] for x in (candidates.equal_slopes, candidates.own_slopes))
    a = own.bank.column(lambda items: getattr(items, "a", 1))[~runaway_slopes(own)]
    ratio, freedom = max(2 * (own.loglik - equal.loglik), 1e-9), own.n_parameters - equal.n_parameters
    # The test's noncentrality is the part of `ratio` that true differences, not chance, account for.
    most = 0.0 if gain_p(equal, own) > 0.95 else float(chndtrinc(ratio, freedom, 0.05))
    seen, p = a.std() / max(abs(a.mean()), 1e-9), gain_p(equal, own)
    likely, largest = (seen * np.sqrt(max(part, 0) / ratio) for part in (ratio - freedom, most))
    # One slope more than nothing in a short test leaves room for much, however closely the estimates agree.
    largest = max(largest, seen * np.sqrt(freedom**0.5 / ratio))
    test = f"likelihood-ratio test{' for a skewed θ' * own.skewed}, {p_value(p)}"
    if p < FALSE_ALARMS and likely >= SLOPES_DIFFER:
        # People check these against the table of models, or another program, so they are for a normal θ.
        usual = candidates.normal[candidates.own_slopes].columns()["a"]
        span = f"from {number(usual.min())} to {number(usual.max())} in the {candidates.own_slopes.upper()}"
        return True, f"The slopes differ, {span} ({test})."
    if p < FALSE_ALARMS:
        return False, f"The slopes differ ({test}), but only by about {likely:.0%}, which hardly matters."
    if largest < SLOPES_AGREE:
        return False, f"The slopes do not differ by enough to matter ({test})."
    return (
        None,
        f"Equal slopes are not ruled out at the {FALSE_ALARMS:.0%} level ({test}), but neither are slopes"
        f" that vary by {min(largest, 1):.0%} of their mean.",
    )


def _short(model: str) -> str:
    return "Rasch model" if model == "rasch" else model.upper()


def _bics(candidates: Candidates, first: str, second: str) -> str:
    fits = ((model, candidates.fairest(model)) for model in (first, second))
    each = (f"{fit.bic:,.0f} for the {_short(x)}{' with a skewed θ' * fit.skewed}" for x, fit in fits)
    return f"BIC {', against '.join(each)}"


def _on_the_skew(candidates: Candidates, model: str) -> list[str]:
    if not (fit := candidates.fairest(model)).skewed:
        return []
    shape = f"skewed ({number(fit.skewness, 1)})" if abs(fit.skewness) > 0.3 else "not quite normal"
    reasons = [f"The persons' θ is {shape}, and the checks allow for that."]
    leader = lowest_bic(candidates.normal)
    if exceeds(candidates.fairest(leader).bic, fit.bic):
        reasons.append(f"The {_short(leader)} has a lower BIC only if θ is taken as normal.")
    return reasons


def _freer(candidates: Candidates) -> tuple[str, bool, list[str]]:
    """The best model with slopes, whether it clearly beats the one that only adds slopes, and why."""
    plain = candidates.own_slopes
    others = [x for x in candidates.normal if x != plain and "a" in MODELS[x].parameters]
    others = [x for x in others if candidates.fairest(x).converged]
    if not others:
        return plain, False, []
    rival = lowest_bic({name: candidates.fairest(name) for name in others})
    first, second = candidates.fairest(plain), candidates.fairest(rival)
    if MODELS[rival].dichotomization != MODELS[plain].dichotomization:
        first, second = candidates.on_equal_terms[plain], candidates.on_equal_terms[rival]
        p, leads = vuong_p(first, second), bool(exceeds(second.loglik, first.loglik))
        found = (
            "neither the GRM nor the GPCM fits clearly better"
            if p >= _CLEAR
            else "Samejima's GRM fits better than Rasch's side, the GPCM"
            if leads
            else "Rasch's side, the GPCM, fits better than Samejima's GRM"
        )
        text = f"With free slopes on both sides, {found} (Vuong's test, {p_value(p)})."
        return rival if leads else plain, leads and p < _CLEAR, [text]
    if second.bic >= first.bic:
        return plain, False, []
    cause = "Weak persons get hard items right, as if by guessing"
    cause += ", and strong ones slip" * ("d" in MODELS[rival].parameters)
    text = f"{cause} ({_bics(candidates, rival, plain)})."
    return (
        rival,
        True,
        [text + " Items with partial credit keep their GPCM curves." * ("steps" in first.model.parameters)],
    )


def _only_ran_off_by_chance(candidates: Candidates) -> bool:
    """Among many items with few answers each, one may part its persons perfectly. Its slope is then infinite.

    That stands in the way of a model with slopes, but not of Rasch, unless the slopes gain more than chance.
    """
    equal, own = (candidates.on_equal_terms[x] for x in (candidates.equal_slopes, candidates.own_slopes))
    is_few = 0 < runaway_slopes(own).mean() <= _MOST_RUNAWAYS
    return is_few and equal.converged and gain_p(equal, own) >= FALSE_ALARMS


def _choice(candidates: Candidates) -> Verdict:
    first = candidates.normal[candidates.equal_slopes]
    if candidates.own_slopes == candidates.equal_slopes or len(first.bank) < 3:
        return Verdict(None, "Too few items to tell which model fits.")
    if first.n_persons < _FEWEST_PERSONS:
        return Verdict(None, "Too few persons to tell which model fits.")
    for name in (candidates.equal_slopes, candidates.own_slopes):
        if (problem := candidates.normal[name].problem) and not _only_ran_off_by_chance(candidates):
            return Verdict(None, "No verdict, since a fit did not converge.", [problem])
    (differ, slopes), (freer, is_clear, reasons) = _slopes(candidates), _freer(candidates)
    rasch = lowest_bic(
        {x: candidates.fairest(x) for x in candidates.normal if "a" not in MODELS[x].parameters}
    )
    if differ or (is_clear and candidates.fairest(freer).bic < candidates.fairest(rasch).bic):
        title = in_a_sentence(candidates.normal[freer].title)
        return Verdict(freer, f"Use the {title}.", [slopes] * bool(differ) + reasons)
    if differ is None:
        return Verdict(None, "Too few persons to tell whether Rasch will do.", [slopes])
    title = MODELS[rasch].title
    named = "" if title.startswith("Rasch") else f", as the {title.lower()}"
    return Verdict(rasch, f"Rasch will do{named}.", [slopes, *reasons])


def verdict_on(candidates: Candidates, findings: Sequence[Finding], repeats: Sequence[str]) -> Verdict:
    """`findings` are those on the scoring, the traits and the links."""
    if causes := [_WORDS[x.kind] for x in findings if x.weight == Weight.BLOCKS]:
        return Verdict(None, f"No verdict yet: {', and '.join(dict.fromkeys(causes))}.")
    model, headline, reasons = _choice(candidates)
    reasons = [*reasons, *(_on_the_skew(candidates, model) if model else ())]
    if repeats:
        reasons.append(f"This and the reliability leave out what repeats another item: {some(repeats)}.")
    faults = [x for x in findings if x.weight == Weight.FAULT]
    if model and (
        names := list(
            dict.fromkeys(x for each in faults if each.kind not in ("unlinked", "traits") for x in each.items)
        )
    ):
        reasons.append(f"This may change once you have dealt with {some(names)}.")
    if any(x.kind == "traits" for x in faults):
        reasons.append("The items were taken as one scale on request, although they measure several traits.")
    if model and any(x.kind == "unlinked" for x in faults):
        reasons.append("It takes for granted that the unlinked forms had equal groups.")
    return Verdict(model, headline, reasons)
