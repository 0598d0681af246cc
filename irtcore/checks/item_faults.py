"""Which items need work? A bank's rules, once the responses leave no doubt, and each item's fit."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..fitting.calibration import Fit
from ..numerals import number
from ..progress import Progress, stage
from ..scoring.responses import Responses
from ..ties import falling_order
from .candidates import Candidates, gain_p
from .correlation_faults import weak_by_correlation
from .findings import FALSE_ALARMS, Case, Finding, Weight, critical_z, dropping
from .residuals import ItemFit, item_fit
from .review import WEAK, WEAK_SLOPE
from .sureness import SOUND_SLOPE, Sureness

MISFIT = 0.1
"""In standard deviations of the item: about 0.05 in the chance of a right answer."""
_SOME_GUESSING, _FALLS = 0.1, -0.3
_MAY_BE_GUESSED = " If it is hard and can be guessed, that may be the cause; more persons would tell."


def _guessable(freest: Fit, is_supported: Array) -> set[str]:
    """Items whose curve rises from a floor, if their answers bear that curve out."""
    a, b, c = itemgetter("a", "b", "c")(freest.columns())
    rises = (a > WEAK_SLOPE) & (b < np.where(a > 0.8 * SOUND_SLOPE, 3.5, 2))
    is_guessable = rises & (c >= _SOME_GUESSING) & is_supported
    return set(compress(freest.bank, is_guessable))


def _hard_items(names: Sequence[str], sloped: Fit, freest: Fit) -> Finding:
    rows = zip(*itemgetter("a", "b", "c")(freest.columns()), sloped.columns()["a"], strict=True)
    of_item = dict(zip(freest.bank, rows, strict=True))
    cases = [
        Case(
            name,
            f"a = {number(flat)} if guessing is ignored, but {number(a)} with a c of its own ({number(c)})",
        )
        for name in names
        for a, b, c, flat in [of_item[name]]
        if a > 0.8 * SOUND_SLOPE and b > -0.5 and a > 1.25 * flat
    ]
    return Finding(
        "guessing",
        "Guessed at",
        "Weak persons guess at these items, so they look flatter than they are in any model that ignores"
        " guessing. They tell the able apart, so keep them.",
        cases,
        "the item is flat or misfits under the 2PL, and rises well from its floor under the 3PL.",
        Weight.NOTE,
    )


def _misfits(names: Sequence[str], gaps: Array, is_misfit: Array) -> Finding:
    places = [i for i in falling_order(gaps).tolist() if is_misfit[i]]
    return Finding(
        "misfit",
        "Does not follow its curve",
        "At some levels of θ, persons score clearly higher or lower than any curve of this kind allows."
        " See where on its card, and ask what misleads those persons.",
        [Case(names[i], f"off by {gaps[i]:.2f} of the SD of its scores") for i in places],
        f"observed and predicted scores lie over {MISFIT} of that SD apart on average, even with a slope"
        " of its own.",
        remedies=dropping([names[i] for i in places]),
    )


def _flat_items(
    cases: Sequence[Case], responses: Responses, slopes: Mapping[str, float], may_be_guessed: bool
) -> list[Finding]:
    """Those that fall were not sure enough to be called reversed, so they are at best weak."""
    is_marked = {
        name: used == [0, 1] for name, used in zip(responses.items, responses.used_codes, strict=True)
    }
    falling = [case for case in cases if is_marked[case.name] and slopes[case.name] < _FALLS]
    flat = [case for case in cases if case not in falling]
    meaning = (
        WEAK
        + " Check its key too." * any(is_marked[case.name] for case in flat)
        + _MAY_BE_GUESSED * may_be_guessed
    )
    return [
        Finding(
            "miskeyed",
            "Check the key",
            "Weak persons seem to get it right more often than good ones. The key may be wrong.",
            falling,
            f"the slope is below {number(_FALLS, 1)}.",
            remedies=dropping([case.name for case in falling]),
        ),
        Finding(
            "weak",
            "Weak slope",
            meaning,
            flat,
            f"the slope is below {WEAK_SLOPE} (for partial credit, {WEAK_SLOPE} / √steps).",
            remedies=dropping([case.name for case in flat]),
        ),
    ]


def _is_off(found: ItemFit) -> Array:
    return (found.p < FALSE_ALARMS / len(found.p)) & (found.gap > MISFIT)


class _Floors(NamedTuple):
    """The items that look flat, or off their curve, for want of a floor."""

    guessed: Collection[str] = ()
    shown: Collection[str] = ()
    """Of those, the ones whose answers are for it, and not merely not against it."""
    beyond_doubt: Collection[str] = ()
    possible: Collection[str] = ()


class _Review:
    def __init__(self, candidates: Candidates, chosen: Fit, progress: Progress) -> None:
        self.chosen, self.names = chosen, chosen.bank.names
        with_slopes = candidates.freest, chosen, candidates.fairest(candidates.own_slopes)
        self.freest = next((x for x in with_slopes if x.converged and x.model.free_slopes), chosen)
        # Slopes are judged without a floor, whose prior would lend a flat item a slope.
        has_floor = self.freest.model.has_asymptotes
        self.sloped = candidates.fairest(candidates.own_slopes) if has_floor else self.freest
        self.slopes = self.sloped.columns()["a"]
        distinct = list(dict.fromkeys([chosen, self.freest, self.sloped]))
        self.sureness = {fit: Sureness(fit) for fit in distinct}
        self.under = {
            fit: item_fit(fit.grid, stage(progress, k / len(distinct), (k + 1) / len(distinct)))
            for k, fit in enumerate(distinct)
        }

    def _gains_over(self, fit: Fit) -> Array:
        """What each item's log-likelihood gains from parameters of its own."""
        return self.under[self.freest].log_likelihood - self.under[fit].log_likelihood

    def _flat(self, items: Collection[str]) -> list[Finding]:
        return self.sureness[self.sloped].findings(("reversed", "weak"), items)

    def misfits(self, items: Collection[str]) -> Finding:
        # A steep or flat item is no misfit, so an item must also misfit with parameters of its own.
        is_misfit = _is_off(self.under[self.chosen]) & _is_off(self.under[self.freest])
        # A curve that rises and falls again looks flat. That singles it out, so its p counts alone.
        flat = [name for each in self._flat(items) for name in each.items]
        own, gaps = (
            self.under[self.freest],
            np.maximum(self.under[self.chosen].gap, self.under[self.freest].gap),
        )
        is_misfit |= np.isin(self.names, flat) & (own.p < FALSE_ALARMS) & (gaps > MISFIT)
        return _misfits(self.names, gaps, is_misfit & np.isin(self.names, list(items)))

    def _floors(self) -> _Floors:
        if self.freest is self.sloped:
            return _Floors()
        chosen, gains, a = self.chosen, self._gains_over(self.sloped), self.slopes
        is_likely, rises = chosen.model.has_asymptotes or bool(chosen.responses.chosen), a > 0.15
        guessed = _guessable(self.freest, (a > 0) & (gains > np.where(rises, -1 if is_likely else 1.5, 2)))
        # A few guessed items do not carry the whole test over to the 3PL, yet each may be beyond doubt.
        z = critical_z(1 if gain_p(self.sloped, self.freest) < FALSE_ALARMS else len(a))
        is_wronged = _is_off(self.under[chosen]) | ((2 * gains > z**2) & (not chosen.model.has_asymptotes))
        shown, wronged = (guessed.intersection(compress(self.names, x)) for x in (gains > 1, is_wronged))
        return _Floors(guessed, shown, wronged, _guessable(self.freest, rises & (gains > -1)))

    def flat_or_guessed(self, items: Collection[str]) -> list[Finding]:
        if not (self.sloped.converged and self.sloped.model.free_slopes):
            return [weak_by_correlation(self.chosen.responses, items)]
        found, floors = self._flat(items), self._floors()
        flat = [case for each in found for case in each.cases]
        source = " if guessing is ignored" if self.chosen.model.has_asymptotes else " if slopes are free"
        source *= self.sloped is not self.chosen
        weak = [Case(name, text + source) for name, text in flat if name not in floors.guessed]
        may_be_guessed = any(name in floors.possible for name, _ in weak)
        findings = _flat_items(
            weak, self.chosen.responses, dict(zip(self.names, self.slopes, strict=True)), may_be_guessed
        )
        seeming = {name for name, _ in flat}.union(floors.beyond_doubt)
        if hard := [x for x in self.names if x in seeming and x in floors.shown and x in items]:
            findings.append(_hard_items(hard, self.sloped, self.freest))
        return findings

    def heavy_guessing(self, items: Collection[str]) -> list[Finding]:
        if not self.chosen.common_c:
            return self.sureness[self.chosen].findings(["guessing"], items)
        differs = 2 * self._gains_over(self.chosen) > critical_z(len(self.names)) ** 2
        return [
            replace(each, cases=[Case(name, f"{text} if it has its own") for name, text in each.cases])
            for each in self.sureness[self.freest].findings(
                ["guessing"], set(compress(self.names, differs)) & set(items)
            )
        ]

    def seldom_used(self, items: Collection[str]) -> list[Finding]:
        # Steps that all items share say nothing of any one of them.
        sureness = self.sureness[self.sloped if self.chosen.model.shared_steps else self.chosen]
        return sureness.seldom_used(items)


def item_faults(
    candidates: Candidates, chosen: Fit, explained: Collection[str], progress: Progress
) -> tuple[list[Finding], ItemFit]:
    """The findings, and each item's fit under `chosen`. An item that is `explained` gets no more."""
    review, left = _Review(candidates, chosen, progress), set(chosen.bank) - set(explained)
    found = [review.misfits(left)]
    left -= set(found[0].items)
    found += review.flat_or_guessed(left)
    left -= {name for each in found if each.weight == Weight.FAULT for name in each.items}
    # A curve that guessing has flattened has its middle far from where the item works.
    has_own_floors = chosen.model.has_asymptotes and not chosen.common_c
    misplaced = {name for each in found for name in each.items if not has_own_floors}
    found += [
        *review.heavy_guessing(left),
        *review.seldom_used(left),
        *review.sureness[chosen].findings(["off-target"], left - misplaced),
    ]
    return [finding for finding in found if finding.cases], review.under[chosen]
