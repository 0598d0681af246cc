"""What the browser keeps of `irtcore.analyse`: the findings, and what the cards and the map show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from irtcore import Analysis, Finding
from irtcore.arrays import Array
from irtcore.checks.findings import Case, Remedy, Tag, blocks
from irtcore.checks.group_comparison import GroupComparison
from irtcore.checks.model_choice import Verdict
from irtcore.checks.options import Options
from irtcore.fitting.design import OTHERS
from irtcore.fitting.observed import category_means

from ...live.documents import Stored
from . import groups_summary
from .fit_summary import FitSummary

_BIN_EDGES = np.linspace(-24, 24, 193)
"""The rows of a Wright map always begin and end on these."""


class Joining(NamedTuple):
    """One model, without the user's joins and with them."""

    model: str
    reliabilities: Sequence[float]
    slopes: Mapping[str, Sequence[float]]
    """Of the joined items."""


@dataclass(frozen=True)
class Advice:
    findings: Sequence[Finding]
    verdict: Verdict
    model: str
    fit: FitSummary
    """Of that `model`, as the items were judged under it."""
    means: Sequence[float]
    item_rest: Sequence[float]
    category_means: Sequence[Sequence[float | None]]
    options: Mapping[str, Options]
    nominal: FitSummary | None
    """Of the options."""
    persons_by_bin: Sequence[int]
    populations: Mapping[str, Sequence[float]]
    """The mean and the SD of each group or booklet, if there are several. Not of those left over, who may
    be a single person.
    """
    skewed_bics: Mapping[str, float]
    reliability: float | None
    repeats: Sequence[str]
    floors: Sequence[float]
    """Each item's own c, if that was fitted."""
    joinings: Sequence[Joining] = ()
    groups: GroupComparison | None = None

    @classmethod
    def of(cls, found: Analysis, joinings: Sequence[Joining]) -> "Advice":
        fit, flexible, nominal = found.fit, found.candidates.most_flexible, found.fits.get("nominal")
        theta = fit.eap.theta[~np.isnan(fit.eap.theta)].clip(_BIN_EDGES[0], _BIN_EDGES[-1])
        return cls(
            found.findings,
            found.verdict,
            next(name for name, other in found.fits.items() if other.model is fit.model),
            FitSummary.of(fit),
            found.classical["mean"].tolist(),
            found.classical["item_rest"].tolist(),
            [own.round(3).tolist() for own in category_means(fit)],
            found.options,
            FitSummary.of(nominal) if nominal else None,
            np.histogram(theta, _BIN_EDGES)[0].tolist(),
            {x: (own.mean, own.sd) for x, own in fit.populations.items() if x and not x.startswith(OTHERS)},
            {name: own.bic for name, own in found.candidates.skewed.items()},
            found.reliability,
            found.repeats,
            np.nan_to_num(flexible.columns()["c"]).tolist()
            if flexible.converged and flexible.model.has_asymptotes
            else [],
            joinings,
            found.groups,
        )

    @property
    def is_blocked(self) -> bool:
        return blocks(self.findings)

    @property
    def has_one_theta(self) -> bool:
        """Otherwise the fit's θ stands for nothing."""
        return not blocks(each for each in self.findings if Tag.NO_TRAIT in each.tags)

    @property
    def cleared(self) -> list[str]:
        """The items that were checked, and have no fault of their own."""
        if self.reliability is None:
            return []
        faults = (
            x for x in self.findings if x.severity == "fault" and Tag.GROUPS not in x.tags and not x.sets
        )
        named = {*self.repeats, *(name for each in faults for name in each.items)}
        return [name for name in self.fit.bank if name not in named]

    def about(self, item: str) -> list[Finding]:
        """Those that single it out."""
        return [x for x in self.findings if item in x.items and any(case.name for case in x.cases)]

    def shares_between(self, edges: Array) -> Array:
        below = np.append(0, np.cumsum(self.persons_by_bin))
        return np.diff(np.interp(edges, _BIN_EDGES, below)) / below[-1]

    def dump(self) -> Stored:
        findings = [
            vars(each) | {"cases": list(map(list, each.cases)), "remedies": list(map(list, each.remedies))}
            for each in self.findings
        ]
        return vars(self) | {
            "findings": findings,
            "verdict": list(self.verdict),
            "fit": self.fit.dump(),
            "options": {name: list(own) for name, own in self.options.items()},
            "nominal": self.nominal and self.nominal.dump(),
            "joinings": list(map(list, self.joinings)),
            "groups": self.groups and groups_summary.dump(self.groups),
        }

    @classmethod
    def load(cls, stored: Stored) -> "Advice":
        findings = [
            replace(x, cases=list(map(Case._make, x.cases)), remedies=list(map(Remedy._make, x.remedies)))
            for x in (Finding(**each) for each in stored["findings"])
        ]
        parts: Stored = stored | {
            "findings": findings,
            "verdict": Verdict(*stored["verdict"]),
            "fit": FitSummary.load(stored["fit"]),
            "options": {name: Options(*own) for name, own in stored["options"].items()},
            "nominal": stored["nominal"] and FitSummary.load(stored["nominal"]),
            "joinings": list(map(Joining._make, stored["joinings"])),
        }
        if stored.get("groups"):
            parts["groups"] = groups_summary.load(stored["groups"], parts["fit"].bank)
        return cls(**parts)
