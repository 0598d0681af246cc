"""Which items need work? A bank's rules, once the responses leave no doubt, and each item's fit."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from ..arrays import Array
from ..fitting.calibration import Fit
from ..fitting.observed import category_means
from ..items.item import Item
from ..progress import Progress, stage
from ..scoring.responses import Responses
from . import review
from .candidates import Candidates, gain_p
from .findings import FALSE_ALARMS, Case, Finding, Remedy, Weight, critical_z, dropping, signed
from .residuals import ItemFit, item_fit

MISFIT = 0.1
"""In standard deviations of the item: about 0.05 in the chance of a right answer."""
_SOUND_SLOPE, _SOUND_C, _SOUND_DISTANCE = 0.9, 0.2, 1.0
"""Values that nobody would query. An estimate must be clear of them by more than chance."""
_SOME_GUESSING, _FALLS = 0.1, -0.3
_FLAT = ("weak", "reversed")
_MAY_BE_GUESSED = " If it is hard and can be guessed, that may be the cause; more persons would tell."
_SELDOM = 0.6
"""Of the geometric mean of its neighbours' counts."""
_HIDDEN = 0.3
"""In logits: at its best, such a category is under three quarters as likely as another."""


class _Sureness:
    """A fit's evidence on a bank's rules. Standard errors are worked out only if an item needs them."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.bank, self.z = fit, fit.bank, critical_z(len(fit.bank))

    @cached_property
    def _errors(self) -> dict[str, Array]:
        table = self.fit.parameters(standard_errors=True).filter(like="se_")
        return {str(name): own.to_numpy() for name, own in table.items()}

    def _item(self, i: int) -> Item:
        item = self.bank[self.bank.names[i]]
        assert isinstance(item, Item)
        return item

    def is_flat(self, i: int) -> bool:
        item = self._item(i)
        # Among persons who are much alike, every slope is low, and that is no one item's fault.
        typical = np.median(
            self.bank.column(lambda x: review.logistic_slope(x) if isinstance(x, Item) else 1)
        )
        sound = min(_SOUND_SLOPE / self.bank.population.sd, typical) * item.a / review.logistic_slope(item)
        return bool(sound - item.a > self.z * self._errors["se_a"][i])

    def is_guessed(self, i: int) -> bool:
        chosen = self.fit.responses.chosen.get(self.bank.names[i])
        chance = len(chosen.key) / max(len(chosen.options), 1) if chosen else 0
        return bool(
            self._item(i).c - max(_SOUND_C, chance, review.usual_floor(self.bank))
            > self.z * self._errors["se_c"][i]
        )

    def is_far(self, i: int) -> bool:
        """Even the persons furthest its way are clearly past its middle. A far b has no usable error."""
        item, grid = self._item(i), self.fit.grid
        side = np.sign(item.b)
        counts = self._counts(i) @ (side * grid.theta > _SOUND_DISTANCE * self.bank.population.sd)
        scores = item.lowest_score + np.arange(len(counts)) - item.expected(item.b)
        spread = item.categories(item.b) @ scores**2
        return bool(-side * counts @ scores > self.z * np.sqrt(counts.sum() * spread))

    def _counts(self, i: int) -> Array:
        return self.fit.expectation.counts[slice(*self.fit.grid.data.starts[i : i + 2])]

    def hidden_category(self, i: int) -> int | None:
        """The category that falls furthest short of ever being the likeliest, if beyond doubt."""
        own = slice(*self.fit.grid.data.starts[i : i + 2])
        log_p, counts = self.fit.grid.log_p[own], self._counts(i).sum(axis=1) + 0.5
        short = (log_p.max(axis=0) - log_p).min(axis=1)[1:-1]
        is_sure = short > np.maximum(_HIDDEN, self.z * np.sqrt(1 / counts[1:-1] + 0.5 / counts.max()))
        is_sure &= counts[1:-1] < _SELDOM * np.sqrt(counts[:-2] * counts[2:])
        return 1 + int((short * is_sure).argmax()) if is_sure.any() else None

    @property
    def evidence(self) -> review.Evidence:
        return review.Evidence(
            self.is_flat, self.is_guessed, self.is_far, lambda i: self.hidden_category(i) is not None
        )

    def joining(self, name: str) -> list[Remedy]:
        """With the neighbour whose persons are most like its own."""
        i, responses = self.bank.names.index(name), self.fit.responses
        if (k := self.hidden_category(i)) is None:
            return []
        if self.fit.codes[i][k] not in responses.used_codes[i]:
            return []
        gaps = np.abs(np.diff(category_means(self.fit)[i]))
        pair = self.fit.codes[i][k - 1 : k + 1] if gaps[k - 1] < gaps[k] else self.fit.codes[i][k : k + 2]
        low, high = (responses.written(name, code) for code in pair)
        label = f"Join {' and '.join(responses.labels_of(name, pair))}"
        return [Remedy(label, {"recode": {name: {str(high): low}}}, name)]


def _kept(findings: Sequence[Finding], kind: str, is_kept: Callable[[str], bool]) -> list[Finding]:
    own = (
        replace(x, cases=[case for case in x.cases if is_kept(case.name)]) for x in findings if x.kind == kind
    )
    return [finding for finding in own if finding.cases]


def _guessable(freest: Fit, is_supported: Array) -> set[str]:
    """Items whose curve rises from a floor, if their answers bear that curve out."""
    a, b, c = freest.parameters()[["a", "b", "c"]].to_numpy().T
    rises = (a > review.WEAK_SLOPE) & (b < np.where(a > 0.8 * _SOUND_SLOPE, 3.5, 2))
    is_guessable = rises & (c >= _SOME_GUESSING) & is_supported
    return set(compress(freest.bank, is_guessable))


def _hard_items(names: Sequence[str], sloped: Fit, freest: Fit) -> Finding:
    plain, own = sloped.parameters(), freest.parameters()
    cases = [
        Case(name, f"a = {signed(a)} above a floor of {signed(c)}, but {signed(flat)} if guessing is ignored")
        for name, a, b, c, flat in own.assign(flat=plain["a"])
        .loc[list(names), ["a", "b", "c", "flat"]]
        .itertuples()
        if a > 0.8 * _SOUND_SLOPE and b > -0.5 and a > 1.25 * flat
    ]
    return Finding(
        "guessing",
        "Guessed at",
        "These items look flatter than they are, because weak persons guess. They tell the able apart, so"
        " keep them."
        " The three-parameter model does them justice.",
        cases,
        "the item is flat or misfits under the 2PL, and rises well from its floor under the 3PL.",
        Weight.NOTE,
    )


def _misfits(names: Sequence[str], under_chosen: ItemFit, is_misfit: Array) -> Finding:
    places = [i for i in np.argsort(-under_chosen.gap).tolist() if is_misfit[i]]
    return Finding(
        "misfit",
        "Does not follow its curve",
        "At some levels of θ, persons score clearly higher or lower than any curve of this kind allows."
        " See where on its card, and ask what misleads those persons.",
        [Case(names[i], f"off by {under_chosen.gap[i]:.2f} SD on average") for i in places],
        f"observed and predicted scores lie over {MISFIT} SD apart, even with a slope of its own.",
        remedies=dropping([names[i] for i in places]),
    )


def _reviewed(sureness: _Sureness, kind: str) -> list[Finding]:
    """Only the rule in question is worth its standard errors."""
    unasked = {"is_flat", *["is_guessed"] * (kind != "guessing")}
    return review.findings(
        sureness.bank, sureness.evidence._replace(**dict.fromkeys(unasked, lambda i: False))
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
        review.WEAK
        + " Check its key too." * any(is_marked[case.name] for case in flat)
        + _MAY_BE_GUESSED * may_be_guessed
    )
    return [
        Finding(
            "miskeyed",
            "Check the key",
            "Weak persons seem to get it right more often than good ones. The key may be wrong.",
            falling,
            f"the slope is below {signed(_FALLS, 1)}.",
            remedies=dropping([case.name for case in falling]),
        ),
        Finding(
            "weak",
            "Weak slope",
            meaning,
            flat,
            f"the slope is below {review.WEAK_SLOPE} (for partial credit, {review.WEAK_SLOPE} / √steps).",
            remedies=dropping([case.name for case in flat]),
        ),
    ]


def _is_off(found: ItemFit) -> Array:
    return (found.p < FALSE_ALARMS / len(found.p)) & (found.gap > MISFIT)


def item_faults(
    candidates: Candidates, chosen: Fit, explained: Collection[str], progress: Progress
) -> tuple[list[Finding], ItemFit]:
    """The findings, and each item's fit under `chosen`. Items that are `explained` already get no more."""
    names, freest = chosen.bank.names, candidates.freest if candidates.freest.converged else chosen
    sloped = candidates.fairest(candidates.own_slopes) if freest.model.has_asymptotes else freest
    distinct = list(dict.fromkeys([chosen, freest, sloped]))
    under = {
        fit: item_fit(fit.grid, stage(progress, k / len(distinct), (k + 1) / len(distinct)))
        for k, fit in enumerate(distinct)
    }
    # A steep or flat item is no misfit, so an item must also misfit with parameters of its own.
    is_misfit = _is_off(under[chosen]) & _is_off(under[freest]) & ~np.isin(names, list(explained))
    found, explained = [_misfits(names, under[chosen], is_misfit)], {*explained, *compress(names, is_misfit)}

    # Slopes are judged without a floor, whose prior would lend a flat item a slope.
    on_slopes = review.findings(sloped.bank, _Sureness(sloped).evidence) if sloped.converged else []
    flat = [x for each in on_slopes if each.kind in _FLAT for x in each.items if x not in explained]
    slopes = dict(zip(names, sloped.parameters()["a"], strict=True))
    guessable, in_doubt = set[str](), set[str]()
    if freest is not sloped:
        is_likely = chosen.model.has_asymptotes or bool(chosen.responses.chosen)
        gains = under[freest].log_likelihood - under[sloped].log_likelihood
        a = np.array(list(slopes.values()))
        rises = a > 0.15
        guessable = _guessable(freest, (a > 0) & (gains > np.where(rises, -1 if is_likely else 1.5, 2)))
        in_doubt = _guessable(freest, rises & (gains > -1)) - guessable
        # A few guessed items do not carry the whole test over to the 3PL, yet each may be beyond doubt.
        is_shown = gain_p(sloped, freest) < FALSE_ALARMS
        needs_floor = 2 * gains > critical_z(1 if is_shown else len(names)) ** 2
        is_wronged = _is_off(under[chosen]) | (needs_floor & (not chosen.model.has_asymptotes))
        seeming = dict.fromkeys([*flat, *compress(names, is_wronged)])
        found.append(
            _hard_items(
                [x for x in seeming if x in (guessable - explained) & set(compress(names, gains > 1))],
                sloped,
                freest,
            )
        )
    weak = [name for name in flat if name not in guessable]
    source = (
        " without guessing"
        if chosen.model.has_asymptotes
        else ""
        if sloped is chosen
        else " if slopes are free"
    )
    cases = [
        Case(x, evidence + source)
        for each in on_slopes
        for x, evidence in each.cases
        if x in weak and each.kind in _FLAT
    ]
    found += _flat_items(cases, chosen.responses, slopes, bool(in_doubt & set(weak)))

    others = set(names) - explained - set(weak)
    own_c_gains = 2 * (under[freest].log_likelihood - under[chosen].log_likelihood)
    has_own_c = set(compress(names, own_c_gains > critical_z(len(names)) ** 2)) if chosen.common_c else others
    # What the items share in the chosen model says nothing of any one of them.
    for kind, fit in [
        ("guessing", freest if chosen.common_c else chosen),
        ("categories", sloped if chosen.model.shared_steps else chosen),
        ("off-target", chosen),
    ]:
        sureness = _Sureness(fit)
        eligible = others & has_own_c if kind == "guessing" else others
        for finding in _kept(_reviewed(sureness, kind), kind, eligible.__contains__):
            joins = [x for name in finding.items if kind == "categories" for x in sureness.joining(name)]
            source = " if it has its own" * (kind == "guessing" and fit is not chosen)
            found.append(
                replace(finding, cases=[Case(x, text + source) for x, text in finding.cases], remedies=joins)
            )
    return [finding for finding in found if finding.cases], under[chosen]
