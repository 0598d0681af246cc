"""Whether responses leave no doubt that a fitted item breaks one of a bank's rules."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..fitting.calibration import Fit
from ..fitting.observed import category_means
from ..items.item import Item
from ..numerals import as_number, quoted, write_number
from ..ties import exceeds, first_largest
from . import review
from .findings import Case, Finding, Remedy, critical_z

SOUND_SLOPE, _SOUND_C, _SOUND_DISTANCE = 0.9, 0.2, 1.0
"""Values that nobody would query. An estimate must be clear of them by more than chance."""
_SELDOM = 0.6
"""Of the geometric mean of its neighbours' counts."""
_HIDDEN = 0.3
"""In logits: at its best, such a category is under three quarters as likely as another."""


class Sureness:
    """Standard errors are worked out only if an item needs them."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.bank, self.z = fit, fit.scored_bank, critical_z(len(fit.bank))

    @cached_property
    def _errors(self) -> dict[str, Array]:
        return self.fit.columns(standard_errors=True)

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
        sound = min(SOUND_SLOPE / self.bank.population.sd, typical) * item.a / review.logistic_slope(item)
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
        return 1 + int(first_largest(short * is_sure)) if is_sure.any() else None

    def findings(self, kinds: Collection[str], items: Collection[str]) -> list[Finding]:
        """A bank's findings of some kinds on some items, as far as they are beyond doubt."""

        def asking(kind: str, is_sure: Callable[[int], bool]) -> Callable[[int], bool]:
            return lambda i: kind in kinds and self.bank.names[i] in items and is_sure(i)

        evidence = review.Evidence(
            asking("weak", self.is_flat),
            asking("guessing", self.is_guessed),
            asking("off-target", self.is_far),
            asking("categories", lambda i: self.hidden_category(i) is not None),
        )
        found = review.findings(self.bank, evidence) if self.fit.converged else []
        return [each for each in found if each.kind in kinds and each.title != review.EMPTY_CATEGORY]

    def seldom_used(self, items: Collection[str]) -> list[Finding]:
        rare = f" It also gets under {_SELDOM:.0%} as many answers as its neighbours, and this is no chance."
        return [
            replace(
                each,
                cases=list(map(self._as_answered, each.cases)),
                rule=each.rule + rare,
                remedies=[x for name in each.items for x in self._joining(name)],
            )
            for each in self.findings(["categories"], items)
        ]

    def _as_answered(self, case: Case) -> Case:
        """The score does not tell which answer to reword, if that is a word or the item is reversed."""
        i = self.bank.names.index(case.name)
        item, k = self._item(i), self.hidden_category(i) or 0
        label, score = item.labels[k], item.codes[k]
        if (code := as_number(label)) is not None:
            label = write_number(self.fit.responses.written(case.name, code))
        evidence = f"the answer {quoted(label)}, which scores {score}"
        return case if label == str(score) else Case(case.name, evidence)

    def _joining(self, name: str) -> list[Remedy]:
        """With the neighbour whose persons are most like its own."""
        i, responses = self.bank.names.index(name), self.fit.responses
        if (k := self.hidden_category(i)) is None:
            return []
        if self.fit.codes[i][k] not in responses.used_codes[i]:
            return []
        gaps = np.abs(np.diff(category_means(self.fit)[i]))
        pair = self.fit.codes[i][k - 1 if exceeds(gaps[k], gaps[k - 1]) else k :][:2]
        low, high = (responses.written(name, code) for code in pair)
        label = f"Join {' and '.join(responses.labels_of(name, pair))}"
        return [Remedy(label, {"recode": {name: {str(high): low}}}, name)]
