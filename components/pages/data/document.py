"""What the browser keeps: the analysis without its persons, and where its responses came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from irtcore import Analysis
from irtcore.checks.key_standing import version_of
from irtcore.numerals import quoted
from irtcore.results.class_results import ClassResults
from irtcore.results.scale import Scale
from irtcore.scoring.splitting import Scales
from irtcore.stats.rest_scores import Contrast, Scan

from ...live.documents import Stored
from ...widgets.files import Answers
from .draft import about_the_key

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
    """The right options, if the items' categories are options."""
    has_groups: bool = False
    """Whether the persons fall into the groups of the example."""
    is_a_class: bool = False
    """Whether they are the example's pupils, who have IDs and leave some blanks."""


@dataclass(frozen=True)
class Source:
    files: str = ""
    """The key under which the tab holds the file, if there is one."""
    answers: Answers = field(default_factory=dict)
    separator: str = ""
    recipe: Recipe | None = None
    example: str = ""
    """How a link names these responses, if anyone can simulate them from that."""
    scales: Scales = None
    """The scales as `analyse` takes them, once the user has counted or named them, or moved an item."""
    as_one: bool = False
    """Whether the user wants one scale in spite of several traits."""
    former_keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The first key of each item whose key has been changed since."""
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
    """The name of an example's comparison, which keeps it in the list."""


class Joining(NamedTuple):
    """One model, without the user's joins and with them."""

    model: str
    reliabilities: Sequence[float]
    slopes: Mapping[str, Sequence[float]]
    """The slopes of each joined item."""


@dataclass(frozen=True)
class Trials:
    """What the page has tried on a scale, beyond its analysis."""

    scan: Scan | None = None
    refusal: str = ""
    """Why the scan tested nothing."""
    contrasts: Sequence[Comparison] = ()
    joinings: Sequence[Joining] = ()


@dataclass(frozen=True)
class OpenAnalysis:
    title: str
    source: Source
    analysis: Analysis
    notes: Sequence[str]
    trials: Mapping[str, Trials]
    """What was tried on each scale, by its name."""
    is_outdated: bool = False
    """An earlier release made it, so it lacks some results until its responses are analysed again."""
    of_a_class: ClassResults | None = None
    """What the page leads with, if the persons are too few for the models to lead."""

    @property
    def has_several_scales(self) -> bool:
        return len(self.analysis.scales) > 1

    @property
    def key_changes(self) -> list[str]:
        def of_one(name: str, former: Sequence[str], key: Sequence[str]) -> str:
            # Of a test in several versions, only those that have changed are named.
            changed = set(map(version_of, set(former) ^ set(key)))
            was, now = (" or ".join(x for x in own if version_of(x) in changed) for own in (former, key))
            return f"The key of {quoted(name)} was changed from {was} to {now}."

        keys, former = self.analysis.key, self.source.former_keys.items()
        return [of_one(name, own, keys[name]) for name, own in former if set(keys.get(name, own)) != set(own)]

    @property
    def all_notes(self) -> list[str]:
        about = about_the_key(self.source.answers, self.analysis.key)
        return [*filter(None, [about]), *self.key_changes, *self.notes]

    @property
    def full_title(self) -> str:
        return ", ".join(filter(None, [self.title, self.source.part]))

    def title_of(self, scale: Scale) -> str:
        return self.full_title + f", scale {scale.name}" * self.has_several_scales

    def file_name(self, ending: str, scale: Scale | None = None) -> str:
        """The name of a download, which differs between files and between their scales."""
        own = f"scale {scale.name}" if scale and self.has_several_scales else ""
        parts = PurePath(self.title).stem, self.source.part, own
        return "-".join([*(word for part in parts for word in re.findall(r"\w+", part[:50])), ending])

    @property
    def keywords(self) -> Answers:
        """The keywords that read the file as it was read for this analysis, even if it named no items."""
        answers = self.source.answers
        items = [*self.analysis.names, *answers.get("ignore", ())]
        return answers if answers.get("long") else {"items": items, **answers}
