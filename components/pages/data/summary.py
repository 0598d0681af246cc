"""What the browser keeps of some responses: sums and fits, and no person's answers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import compress, pairwise
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from irtcore import MODELS
from irtcore.arrays import Array
from irtcore.fitting.calibration import NEARLY_COMPLETE
from irtcore.numerals import quoted
from irtcore.scoring.answer_scales import turning_sums
from irtcore.stats.rest_scores import Contrast, Scan

from ...live.documents import Stored
from ...widgets.files import Answers
from .advice import Advice
from .draft import about_the_key
from .fit_summary import FitSummary

COUNTING_STEPS = "Scores here count one point for each step up an item's answers."


@dataclass(frozen=True)
class Recipe:
    """All that it takes to simulate the same responses again."""

    bank: Stored
    persons: int
    seed: int
    sd: float
    mean: float = 0.0
    key: Mapping[str, str] = field(default_factory=dict)
    """If the items' categories are options."""
    has_groups: bool = False
    """Those of the example."""


@dataclass(frozen=True)
class Source:
    files: str = ""
    """The key under which the tab holds the file, if there is one."""
    answers: Answers = field(default_factory=dict)
    separator: str = ""
    recipe: Recipe | None = None
    example: str = ""
    """How a link names these responses, if anyone can simulate them from that."""
    scales: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The items of each scale that the test was split into, by its title."""
    as_one: bool = False
    """Whether the user wants one scale in spite of several traits."""
    former_keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Of the items whose key has been changed since the first fit."""
    part: str = ""
    """The first and the last item, if they were picked from a file with several scales."""
    mark: str = ""
    """It names the responses in links, however they are read later."""

    @property
    def can_be_read_again(self) -> bool:
        return bool(self.files or self.recipe)


class Comparison(NamedTuple):
    contrast: Contrast
    label: str = ""
    """An example's comparisons have one, and stay in the list."""


class ScanSummary(NamedTuple):
    tested: int
    worst: Sequence[Comparison]
    refusal: str

    def corrected(self, contrast: Contrast) -> float:
        return Scan(self.tested, []).corrected(contrast)


@dataclass(frozen=True)
class Summary:
    title: str
    source: Source
    notes: Sequence[str]
    persons: int
    items: list[str]
    codes: list[float]
    counts: list[list[int]]
    """How often each item got each code."""
    fits: Mapping[str, FitSummary]
    diagnostics: Sequence[Mapping[str, Any]]
    """For each item, its row of `irtcore.diagnose` without the empty cells."""
    scan: ScanSummary | None
    contrasts: Sequence[Comparison] = ()
    turned: Mapping[str, float] = field(default_factory=dict)
    """As `Responses` has it."""
    key: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The right options of the items that were scored by a key."""
    advice: Advice | None = None
    """The first release gave none that could be kept."""

    @property
    def models(self) -> list[str]:
        """Those that were fitted: Rasch's own first, and the freest last."""
        fitted = (model for model in MODELS if model in self.fits)
        return sorted(fitted, key=lambda name: (MODELS[name].free_slopes, MODELS[name].has_asymptotes))

    @property
    def scale(self) -> str:
        """The title of the scale that it is, if the test was split."""
        own = {*self.items, *self.source.answers.get("ignore", ())}
        scales = self.source.scales.items()
        return next((title for title, names in scales if set(self.items) <= set(names) <= own), "")

    @property
    def is_partial(self) -> bool:
        """Whether so many answers are missing that figures for the whole test do not suit these persons."""
        return sum(map(sum, self.counts)) < NEARLY_COMPLETE * self.persons * len(self.items)

    @property
    def key_changes(self) -> list[str]:
        return [
            f"The key of {quoted(name)} was changed from {' or '.join(key)} to {' or '.join(self.key[name])}."
            for name, key in self.source.former_keys.items()
            if name in self.key
        ]

    @property
    def all_notes(self) -> list[str]:
        return [*filter(None, [about_the_key(self.source.answers, self.key)]), *self.key_changes, *self.notes]

    @property
    def full_title(self) -> str:
        return ", ".join(filter(None, [self.title, self.scale or self.source.part]))

    def file_name(self, ending: str) -> str:
        """Each file and each of its scales gets a name of its own."""
        parts = PurePath(self.title).stem, self.scale or self.source.part
        return "-".join([*(word for part in parts for word in re.findall(r"\w+", part[:50])), ending])

    @property
    def keywords(self) -> Answers:
        """Those that read the file as it was read for this analysis, even if it named no items."""
        answers = self.source.answers
        return (
            answers
            if answers.get("long")
            else {"items": [*self.items, *answers.get("ignore", ())], **answers}
        )

    @cached_property
    def points_a_step(self) -> float | None:
        """A fit's scores count categories. They tell the user's points only if the codes rise evenly."""
        bank = self.advice.fit.bank if self.advice else self.fits[self.models[0]].bank
        sizes = bank.column(lambda items: items.n_categories, int).tolist()
        steps = {
            round(y - x, 9) for i, size in enumerate(sizes) for x, y in pairwise(self.category_codes(i, size))
        }
        return steps.pop() if len(steps) == 1 else None

    def used_codes(self, index: int) -> list[float]:
        return list(compress(self.codes, self.counts[index]))

    def _in_a_fit(self, index: int, categories: int) -> Array:
        """Which codes are an item's categories. The RSM also has those that only other items got."""
        own = self.counts[index]
        return np.array(own, bool) if np.count_nonzero(own) == categories else np.any(self.counts, axis=0)

    def category_counts(self, index: int, categories: int) -> list[int]:
        return np.array(self.counts[index])[self._in_a_fit(index, categories)].tolist()

    def category_codes(self, index: int, categories: int) -> list[float]:
        return np.array(self.codes)[self._in_a_fit(index, categories)].tolist()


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


def dump(analysis: Summary) -> Stored:
    scan = analysis.scan
    fits = {model: fit.dump() for model, fit in analysis.fits.items()}
    return {name: getattr(analysis, name) for name in Summary.__dataclass_fields__} | {
        "source": asdict(analysis.source),
        "fits": fits,
        "advice": analysis.advice and analysis.advice.dump(),
        "scan": scan and scan._asdict() | {"worst": _dump_comparisons(scan.worst)},
        "contrasts": _dump_comparisons(analysis.contrasts),
    }


def _turned_in_format_1(stored: Stored) -> dict[str, float]:
    """It only named the reversed items."""
    names = stored["source"].answers.get("reverse", ())
    sums = turning_sums(np.array(stored["counts"]), stored["codes"])
    return {name: total for name, total in zip(stored["items"], sums, strict=True) if name in names}


def load(stored: Stored) -> Summary:
    del stored["version"]
    stored.pop("vuong", None)  # Of the first release's verdict, which was not to be trusted.
    stored["source"].pop("choices", None)  # The first release kept them beside the answers.
    if recipe := stored["source"].get("recipe"):
        stored["source"]["recipe"] = Recipe(**recipe)
    if scan := stored["scan"]:
        stored["scan"] = ScanSummary(scan["tested"], _load_comparisons(scan["worst"]), scan["refusal"])
    stored["source"], stored["contrasts"] = Source(**stored["source"]), _load_comparisons(stored["contrasts"])
    stored["fits"] = {model: FitSummary.load(fit) for model, fit in stored["fits"].items()}
    if "turned" not in stored:
        stored["turned"] = _turned_in_format_1(stored)
    stored["advice"] = Advice.load(stored["advice"]) if stored.get("advice") else None
    return Summary(**stored)
