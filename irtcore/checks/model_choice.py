"""Which model? The simplest that the responses do not speak against, if there are enough of them to tell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..fitting.fit import Fit, runaway_slopes
from ..fitting.observed import vuong_p
from ..items.models import MODELS
from ..numerals import in_a_sentence, number, p_value
from ..scoring.bank import Bank
from ..stats.likelihood_ratio import likelihood_ratio
from ..stats.slope_spread import slope_spread
from ..ties import exceeds
from .candidates import Candidates, lowest_bic
from .findings import FALSE_ALARMS

SLOPES_DIFFER = 0.08
SLOPES_AGREE = 0.25
"""Both are standard deviations of the true slopes, as shares of their mean."""
_CLEAR = 0.05
_PAYS = 2.5
"""The χ² that each slope must gain. Below 2, estimating slopes adds more error than it removes."""
FOR_RATED_ITEMS = "gpcm"
"""Under a model with asymptotes, items with more than two answers follow this one."""
_FEWEST_PERSONS, _A_CLASS = 50, 100
"""Up to the second, slopes that differ widely may not show, so Rasch is not chosen for want of more."""
_SOME_ASYMPTOTE = 0.05
"""A usual c, or 1 − d, below this bends the curves a little, and is no guessing or slipping."""
_MOST_RUNAWAYS = 0.05
"""The share of the items whose slopes may run off by chance."""


class Verdict(NamedTuple):
    """The name of the model to use, or None, and the same in words."""

    model: str | None
    headline: str
    reasons: Sequence[str] = ()
    """The evidence, and then whatever qualifies it."""
    on_sums: str = ""
    """The answer to another question: can the marks just be added up?"""


def _slopes(candidates: Candidates) -> tuple[bool | None, str]:
    """Whether they differ, or None if that cannot be told; and the evidence."""
    equal, own = (
        candidates.comparable[x] for x in (candidates.equal_slopes_model, candidates.free_slopes_model)
    )
    likely, largest, p = slope_spread(equal, own)
    test = f"likelihood-ratio test{' for a skewed θ' * own.skewed}, {p_value(p)}"
    if p < FALSE_ALARMS and likely >= SLOPES_DIFFER:
        chi_square, df, _ = likelihood_ratio(equal, own)
        if chi_square < _PAYS * df and equal.bic < own.bic:
            return (
                None,
                f"The slopes seem to differ ({test}), but these answers are too few to estimate each well.",
            )
        # People check these against the table of models, or another program, so they are for a normal θ.
        usual = candidates.normal[candidates.free_slopes_model].columns()["a"]
        model = candidates.free_slopes_model.upper()
        span = f"from {number(usual.min())} to {number(usual.max())} in the {model}"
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
    fits = ((model, candidates.best_shape(model)) for model in (first, second))
    each = (f"{fit.bic:,.0f} for the {_short(x)}{' with a skewed θ' * fit.skewed}" for x, fit in fits)
    return f"BIC {', against '.join(each)}"


def _on_the_skew(candidates: Candidates, model: str) -> list[str]:
    if not (fit := candidates.best_shape(model)).skewed:
        return []
    shape = f"skewed ({number(fit.skewness, 1)})" if abs(fit.skewness) > 0.3 else "not quite normal"
    reasons = [f"The persons' θ is {shape}, and the checks allow for that."]
    leader = lowest_bic(candidates.normal)
    if exceeds(candidates.best_shape(leader).bic, fit.bic):
        reasons.append(f"The {_short(leader)} has a lower BIC only if θ is taken as normal.")
    return reasons


def _has_its_asymptotes(fit: Fit) -> bool:
    """Whether the last asymptote that the model adds, if any, is of some size on a third of the items."""
    columns = fit.columns()
    sizes = [np.abs(columns[x] - none) for x, none in [("c", 0), ("d", 1)] if x in fit.model.parameters]
    return all(np.nanquantile(own, 2 / 3) >= _SOME_ASYMPTOTE for own in sizes[-1:])


def _freer(candidates: Candidates) -> tuple[str, bool, list[str]]:
    """The best model with slopes, whether it clearly beats the one that only adds slopes, and why."""
    plain = candidates.free_slopes_model
    others = [x for x in candidates.normal if x != plain and "a" in MODELS[x].parameters]
    others = [x for x in others if candidates.best_shape(x).converged]
    others = [x for x in others if _has_its_asymptotes(candidates.best_shape(x))]
    if not others:
        return plain, False, []
    rival = lowest_bic({name: candidates.best_shape(name) for name in others})
    first, second = candidates.best_shape(plain), candidates.best_shape(rival)
    if MODELS[rival].dichotomization != MODELS[plain].dichotomization:
        first, second = candidates.comparable[plain], candidates.comparable[rival]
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
    return rival, True, [f"{cause} ({_bics(candidates, rival, plain)})."]


def _only_ran_off_by_chance(candidates: Candidates) -> bool:
    """Whether a few slopes are infinite only because their items happen to part few persons perfectly.

    That stands in the way of a model with slopes, but not of Rasch, unless the slopes gain more than chance.
    """
    equal, own = (
        candidates.comparable[x] for x in (candidates.equal_slopes_model, candidates.free_slopes_model)
    )
    is_few = 0 < runaway_slopes(own).mean() <= _MOST_RUNAWAYS
    return is_few and equal.converged and likelihood_ratio(equal, own).p >= FALSE_ALARMS


def and_for_rated_items(model: str, bank: Bank) -> str:
    """The words that must follow a model's title if its asymptotes are fitted to only some of the items."""
    is_mixed = MODELS[model].has_asymptotes and any(items.n_categories > 2 for _, items in bank.stacks)
    other = in_a_sentence(MODELS[FOR_RATED_ITEMS].title)
    return f", and for items with more than two answers the {other}" * is_mixed


def _model(candidates: Candidates) -> Verdict:
    first = candidates.normal[candidates.equal_slopes_model]
    if candidates.free_slopes_model == candidates.equal_slopes_model or len(first.bank) < 3:
        return Verdict(None, "Too few items to tell which model fits.")
    if first.n_persons < _FEWEST_PERSONS:
        return Verdict(None, "Too few persons to tell which model fits.")
    for name in (candidates.equal_slopes_model, candidates.free_slopes_model):
        if (problem := candidates.normal[name].problem) and not _only_ran_off_by_chance(candidates):
            return Verdict(None, "No verdict, since a fit did not converge.", [problem])
    (differ, slopes), (freer, is_clear, reasons) = _slopes(candidates), _freer(candidates)
    rasch = lowest_bic(
        {x: candidates.best_shape(x) for x in candidates.normal if "a" not in MODELS[x].parameters}
    )
    if differ or (is_clear and candidates.best_shape(freer).bic < candidates.best_shape(rasch).bic):
        title = in_a_sentence(candidates.normal[freer].title) + and_for_rated_items(freer, first.bank)
        return Verdict(freer, f"Use the {title}.", [slopes] * bool(differ) + reasons)
    title = MODELS[rasch].title
    named = "" if title.startswith("Rasch") else f", as the {title.lower()}"
    is_safer = candidates.best_shape(rasch).bic < candidates.best_shape(freer).bic
    if differ is None and is_safer and first.n_persons > _A_CLASS:
        bics = _bics(candidates, rasch, freer)
        doubt = f"So the simpler model is the safer, until more have answered ({bics})."
        return Verdict(rasch, f"Rasch will do for these {first.n_persons:,} persons{named}.", [slopes, doubt])
    if differ is None:
        return Verdict(None, "Too few persons to tell whether Rasch will do.", [slopes])
    return Verdict(rasch, f"Rasch will do{named}.", [slopes, *reasons])


def choose_model(candidates: Candidates) -> Verdict:
    """The verdict that the fits give, before any finding qualifies it."""
    model, headline, reasons, _ = _model(candidates)
    return Verdict(model, headline, [*reasons, *(_on_the_skew(candidates, model) if model else ())])
