"""One scale of a test: its findings, its verdict, and the one fit from which all its numbers come."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Array
from ..checks import fits
from ..checks.checked_items import with_findings
from ..checks.diagnostics import diagnostic_rows
from ..checks.dif_comparison import group_comparison
from ..checks.directions import rest_scores
from ..checks.evidence import Evidence
from ..checks.findings import Finding, Tag, blocks
from ..checks.group_comparison import GroupComparison
from ..checks.model_choice import Verdict
from ..checks.options import Options, options_of
from ..checks.scales_note import scale_title
from ..fitting.design import OTHERS
from ..fitting.fit import Fit, empirical_reliability
from ..fitting.observed import category_means
from ..items.models import MODELS
from ..scoring.bank import Bank
from ..stats.banded_item_fit import banded_item_fit
from ..stats.classical import Classical, classical
from ..stats.omega import omega
from ..stats.tables import Columns
from .estimates import Estimates
from .statistics import Statistics, statistics_of
from .storing import stored
from .tallies import Tallies

_BIN_EDGES = np.linspace(-24, 24, 193)
"""The rows of a Wright map always begin and end on these."""


class Scale(Tallies):
    """A scale's `items`, its `best` model and `fit`, and its `reliability`, `alpha` and `omega`."""

    name: str
    left_out: Sequence[str]
    """Those of its items that would bend every fit, and so have only classical results."""

    def __init__(
        self, name: str, on_all: Evidence, evidence: Evidence, findings: list[Finding], verdict: Verdict
    ) -> None:
        """`on_all` is the evidence on all its items, and `evidence` that on those which are not left out."""
        super().__init__(on_all.responses, findings, verdict)
        self.name, self.left_out, self._on_all, self.evidence = name, evidence.left_out, on_all, evidence

    def __repr__(self) -> str:
        return f"<Scale {self.name!r} of {len(self.items)} items: {self.verdict.headline}>"

    @property
    def title(self) -> str:
        return scale_title(self.name)

    @property
    def items(self) -> list[str]:
        """The names of its items, in the order of the test."""
        return self.names

    # What needs no model.

    @stored
    def classical(self) -> Classical:
        """What `stats.classical` gives, but an item that runs backwards does not spoil the rest scores."""
        found = classical(self.responses.unbanded)
        if self.responses.marks:
            return found
        item_rest = np.array([own.correlation(i)[0] for i, own in enumerate(rest_scores(self._on_all))])
        return replace(found, item_columns=found.item_columns | {"item_rest": item_rest})

    @cached_property
    def item_rest(self) -> dict[str, float]:
        """Each item's correlation with the rest of the scale."""
        return self._classical_column("item_rest")

    @property
    def alpha(self) -> float:
        """Cronbach's alpha of the sum of its items."""
        return self.classical.alpha

    @stored
    def omega(self) -> float:
        """McDonald's omega total."""
        return omega(self.responses.unbanded)

    @stored
    def options(self) -> Mapping[str, Options]:
        """For each multiple-choice item, who chose what."""
        return options_of(self._on_all)

    # The reported fit.

    @property
    def fit(self) -> Fit:
        """The fit of the best model, or else the plainest with slopes. It may allow for a skewed θ."""
        return fits.reported(self.evidence)

    @cached_property
    def fitted(self) -> list[str]:
        """The items of `fit`."""
        return [name for name in self.items if name not in self.left_out]

    @stored
    def model(self) -> str:
        """The name of the model of `fit`."""
        return next(name for name, other in self.fits.items() if other.model is self.fit.model)

    @stored
    def estimates(self) -> Estimates:
        """What can be stored of `fit`."""
        return Estimates.of(self.fit)

    def with_its_findings(self, fitted: Bank) -> Bank:
        """A bank of its `fitted` items, labelled as people answer them and with what was found of each."""
        bank = fitted.labelled_as_written(self.turned)
        return with_findings(bank, self.findings) if self.has_scores else bank

    @property
    def bank(self) -> Bank:
        """The items of `fit`, to save. Their findings go with them, so that Bank says the same of them."""
        return self.with_its_findings(self.estimates.bank)

    @stored
    def reliability(self) -> float | None:
        """The reliability of the persons' EAP scores. It is None if the fit failed or is spoilt."""
        has_slopes = self.fit.model.free_slopes
        is_spoilt = blocks(x for x in self.findings if not (has_slopes and Tag.DIRECTION in x.tags))
        return None if is_spoilt or not self.fit.converged else empirical_reliability(self.fit)

    @stored
    def has_scores(self) -> bool:
        """Whether the persons can be placed on it, and its items were checked against its fit."""
        return self.reliability is not None and not self.is_blocked

    def statistics_without(self, reasons: Mapping[str, str]) -> Statistics:
        """The `statistics`, less those for which `reasons` says why they are not wanted."""
        return statistics_of(
            self.fit, self.verdict.headline if self.is_blocked else self.fit.problem, reasons
        )

    @stored
    def statistics(self) -> Statistics:
        """The standard statistics of `fit`."""
        return self.statistics_without({})

    @cached_property
    def misfit(self) -> Columns:
        """How far each item's answers lie from its curve, in SD, and the p of that."""
        if not self.has_scores:
            return {}
        p, gap, _ = banded_item_fit(self.fit.grid)
        return {"misfit": gap, "misfit_p": p}

    @stored
    def category_means(self) -> Mapping[str, Sequence[float]]:
        """For each item, the mean θ of the persons in each category."""
        return {
            x: own.round(3).tolist() for x, own in zip(self.fitted, category_means(self.fit), strict=True)
        }

    @stored
    def persons_by_bin(self) -> Sequence[int]:
        theta = self.fit.eap.theta[~np.isnan(self.fit.eap.theta)].clip(_BIN_EDGES[0], _BIN_EDGES[-1])
        return np.histogram(theta, _BIN_EDGES)[0].tolist()

    def shares_between(self, edges: Array) -> Array:
        """The share of the persons whose EAP score lies between each of some ascending θ and the next."""
        below = np.append(0, np.cumsum(self.persons_by_bin))
        return np.diff(np.interp(edges, _BIN_EDGES, below)) / below[-1]

    @stored
    def populations(self) -> Mapping[str, Sequence[float]]:
        """The mean and SD of θ in each group or booklet. Those left over may be one person, and have none."""
        named = self.fit.populations.items()
        return {name: (own.mean, own.sd) for name, own in named if name and not name.startswith(OTHERS)}

    @stored
    def groups(self) -> GroupComparison | None:
        """How each item works in each group. It is None without a column of groups."""
        return group_comparison(self.evidence)

    @property
    def has_one_theta(self) -> bool:
        """Whether the fit's θ stands for something."""
        return not blocks(each for each in self.findings if Tag.NO_TRAIT in each.tags)

    def _is_a_category(self, item: str, categories: int) -> Array:
        """Which codes are an item's categories. The RSM also has those that only other items got."""
        if np.count_nonzero(own := self.counts_of[item]) == categories:
            return np.array(own, bool)
        return np.any([self.counts_of[name] for name in self.fitted], axis=0)

    def category_counts(self, item: str, categories: int) -> list[int]:
        return np.array(self.counts_of[item])[self._is_a_category(item, categories)].tolist()

    def category_codes(self, item: str, categories: int) -> list[float]:
        return np.array(self.codes)[self._is_a_category(item, categories)].tolist()

    @cached_property
    def points_a_step(self) -> float | None:
        """The points from one category to the next, if all the items' codes rise evenly."""
        sizes = self.estimates.bank.column(lambda items: items.n_categories, int).tolist()
        codes = map(self.category_codes, self.fitted, sizes)
        steps = {round(y - x, 9) for own in codes for x, y in pairwise(own)}
        return steps.pop() if len(steps) == 1 else None

    # The other fits, which serve to compare models and to draw options.

    @property
    def fits(self) -> Mapping[str, Fit]:
        """The fits for a normal θ by model. The 3PL has one c for all items if BIC prefers that."""
        nominal = fits.for_options(self.evidence)
        return {**fits.candidates(self.evidence).normal, **({"nominal": nominal} if nominal else {})}

    @stored
    def compared(self) -> Mapping[str, Estimates]:
        """What can be stored of the `fits` among which the model was chosen."""
        normal = fits.candidates(self.evidence).normal.items()
        return {name: self.estimates if fit is self.fit else Estimates.of(fit) for name, fit in normal}

    @property
    def models(self) -> list[str]:
        """The models that were compared: Rasch's own first, and the freest last."""
        fitted = (model for model in MODELS if model in self.compared)
        return sorted(fitted, key=lambda name: (MODELS[name].free_slopes, MODELS[name].has_asymptotes))

    @stored
    def skewed_bics(self) -> Mapping[str, float]:
        """Each model's BIC if θ may be skewed, where the responses call for that."""
        return {name: fit.bic for name, fit in fits.candidates(self.evidence).skewed.items()}

    @stored
    def floors(self) -> Sequence[float]:
        """The own c of each item of the fit, if that was fitted."""
        fit = fits.candidates(self.evidence).most_flexible
        return (
            np.nan_to_num(fit.columns()["c"]).tolist() if fit.converged and fit.model.has_asymptotes else []
        )

    @stored
    def nominal(self) -> Estimates | None:
        """The curves of the options, if there are any."""
        fit = fits.for_options(self.evidence)
        return Estimates.of(fit) if fit else None

    @property
    def rasch_fit(self) -> Fit:
        """The fit with equal slopes, on the terms on which the models were compared."""
        candidates = fits.candidates(self.evidence)
        return candidates.comparable[candidates.equal_slopes_model]

    @stored
    def rasch_rows(self) -> Sequence[Mapping[str, Any]]:
        """For each item of the fit, its row of `diagnose` without the empty cells."""
        return [{key: x for key, x in row.items() if x == x} for row in diagnostic_rows(self.rasch_fit)]
