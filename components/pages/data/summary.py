"""What the browser keeps of some responses: sums and fits, and no person's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from irtcore import MODELS, Bank
from irtcore.arrays import Array
from irtcore.checks.rest_scores import Contrast
from irtcore.scoring.responses import turning_sums

from ...live.documents import Stored
from ...widgets.files import Answers

_CLEARLY_NEGATIVE = -0.2


@dataclass(frozen=True)
class Recipe:
    """All that it takes to simulate the same responses again."""

    bank: Stored
    persons: int
    seed: int
    sd: float
    mean: float = 0.0


@dataclass(frozen=True)
class Source:
    files: str = ""
    """The key under which the tab holds the file, if there is one."""
    answers: Answers = field(default_factory=dict)
    separator: str = ""
    recipe: Recipe | None = None
    example: str = ""
    """How a link names these responses, if anyone can simulate them from that."""


@dataclass(frozen=True)
class FitSummary:
    loglik: float
    aic: float
    bic: float
    n_parameters: int
    latent_variance: float
    problem: str
    bank: Bank
    theta: Array
    """Of each band of persons."""
    bands: Sequence[Array]
    """For each item, persons by band and category."""


class Comparison(NamedTuple):
    contrast: Contrast
    label: str = ""
    """An example's comparisons have one, and stay in the list."""


class ScanSummary(NamedTuple):
    tested: int
    worst: Sequence[Comparison]
    refusal: str


@dataclass(frozen=True)
class Analysis:
    title: str
    source: Source
    notes: Sequence[str]
    persons: int
    items: list[str]
    codes: list[float]
    counts: list[list[int]]
    """How often each item got each code."""
    fits: Mapping[str, FitSummary]
    vuong: float | None
    diagnostics: Sequence[Mapping[str, Any]]
    """For each item, its row of `irtcore.diagnose` without the empty cells."""
    scan: ScanSummary | None
    contrasts: Sequence[Comparison] = ()
    turned: Mapping[str, float] = field(default_factory=dict)
    """As `Responses` has it."""
    key: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The right options of the items that were scored by a key."""

    @property
    def models(self) -> list[str]:
        """Those that were fitted: Rasch's own first, and the freest last."""
        return [model for model in MODELS if model in self.fits]

    @property
    def keywords(self) -> Answers:
        """Those that read the file as it was read for this analysis, even if it named no items."""
        answers = self.source.answers
        return (
            answers
            if answers.get("long")
            else {"items": [*self.items, *answers.get("ignore", ())], **answers}
        )

    def category_counts(self, index: int, categories: int) -> list[int]:
        """How often an item got each category of a fit. The RSM also has those that only other items got."""
        own = self.counts[index]
        is_kept = np.array(own, bool) if np.count_nonzero(own) == categories else np.any(self.counts, axis=0)
        return np.array(own)[is_kept].tolist()

    @cached_property
    def reverse_keyed(self) -> list[str]:
        """The items whose slope is clearly negative when slopes are free."""
        bank = self.fits[self.models[-1]].bank
        slopes = bank.column(lambda items: getattr(items, "a", 1))
        return [name for name, a in zip(bank, slopes, strict=True) if a < _CLEARLY_NEGATIVE]


def _dump_comparisons(comparisons: Sequence[Comparison]) -> list[Stored]:
    return [
        found._asdict() | {"counts": found.counts.tolist(), "label": label} for found, label in comparisons
    ]


def _load_comparisons(stored: list[Stored]) -> list[Comparison]:
    return [
        Comparison(
            Contrast(
                tuple(each["items"]), tuple(each["higher"]), tuple(each["lower"]), np.array(each["counts"])
            ),
            each.get("label", ""),
        )
        for each in stored
    ]


def dump(analysis: Analysis) -> Stored:
    scan = analysis.scan
    fits = {
        model: vars(fit) | {"bank": fit.bank.to_dict(), "bands": [own.tolist() for own in fit.bands]}
        for model, fit in analysis.fits.items()
    }
    return {name: getattr(analysis, name) for name in Analysis.__dataclass_fields__} | {
        "source": asdict(analysis.source),
        "fits": fits,
        "scan": scan and scan._asdict() | {"worst": _dump_comparisons(scan.worst)},
        "contrasts": _dump_comparisons(analysis.contrasts),
    }


def _load_fit(stored: Stored) -> FitSummary:
    stored["bank"], stored["theta"] = Bank.from_dict(stored["bank"]), np.array(stored["theta"])
    stored["bands"] = list(map(np.array, stored["bands"]))
    # The first release kept the variance only beside the bank.
    stored["bank"] = stored["bank"].with_population(0, stored["latent_variance"] ** 0.5)
    return FitSummary(**stored)


def _turned_in_format_1(stored: Stored) -> dict[str, float]:
    """It only named the reversed items."""
    names = stored["source"].answers.get("reverse", ())
    sums = turning_sums(np.array(stored["counts"]), stored["codes"])
    return {name: total for name, total in zip(stored["items"], sums, strict=True) if name in names}


def load(stored: Stored) -> Analysis:
    del stored["version"]
    stored["source"].pop("choices", None)  # The first release kept them beside the answers.
    if recipe := stored["source"].get("recipe"):
        stored["source"]["recipe"] = Recipe(**recipe)
    if scan := stored["scan"]:
        stored["scan"] = ScanSummary(scan["tested"], _load_comparisons(scan["worst"]), scan["refusal"])
    stored["source"], stored["contrasts"] = Source(**stored["source"]), _load_comparisons(stored["contrasts"])
    stored["fits"] = {model: _load_fit(fit) for model, fit in stored["fits"].items()}
    if "turned" not in stored:
        stored["turned"] = _turned_in_format_1(stored)
    return Analysis(**stored)
