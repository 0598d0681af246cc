"""The open bank, as the browser keeps it: what was opened, and what has been changed since."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

import numpy as np

from irtcore import MODELS, Bank, Finding, InputError, Item, NominalItem, model_of
from irtcore.checks.checked_items import owners_details, without_faults
from irtcore.checks.review import review
from irtcore.numerals import quoted
from irtcore.scoring.cache import Cache, CachedBank
from irtcore.scoring.details import sounds_like_a_topic, with_texts
from irtcore.scoring.sum_score_table import counted_from

from ...live.documents import Document, Stored, own_name
from ...live.scene import Scene
from ...widgets.files import Answers, Choices
from ...widgets.words import listed
from .own_words import shortened, topic_columns
from .sample import sample_bank

_SAMPLE = "Sample bank (simulated)"
_VARIANCE_NOTE = re.compile(r"The fitted variance of θ is ([\d.]+); the review takes it as 1\.")
"""A fit's bank that was stored without a population has it only in this note."""


@dataclass(frozen=True)
class Origin:
    """Where a bank came from, and for a file how it was read."""

    program: str
    notes: Sequence[str] = ()
    choices: Choices = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    files: str = ""
    """The key under which the browser keeps them."""


@dataclass(frozen=True)
class OpenBank:
    title: str
    original: Bank
    origin: Origin
    edits: Bank = field(default_factory=lambda: Bank({}))
    dropped: frozenset[str] = frozenset()
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The present names by the former ones. A control bears the former until the renaming is drawn."""
    has_own_population: bool = False
    """The user has set it, so reading the file again leaves it alone."""
    mark: str = ""
    """It names the bank in links, whatever is changed later."""
    described: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By item and by title, what the user has put in the owner's columns. An item may be yet to come."""
    counts_from: int | None = None
    """What people write for the lowest rating, if the user has said so."""
    additions: Sequence[str] = ()
    """For each fit on anchors that added or updated items, what it did and on what that rests."""
    store: Cache | None = field(default=None, compare=False, repr=False)
    """Where a server lets it keep what is worked out from its items."""

    def __post_init__(self) -> None:
        if self.store and not isinstance(self.original, CachedBank):
            vars(self).update(original=CachedBank(self.original, self.store))

    def counted(self) -> "OpenBank":
        """The bank with all its rating items counted as `counts_from` says."""
        if (lowest := self.counts_from) is None:
            return self
        original, edits = (
            Bank.from_stacks(
                x.names, counted_from(x.stacks, lowest), x.labels, x.population, x.rules, x.details
            )
            for x in (self.original, self.edits)
        )
        return replace(self, original=original, edits=edits)

    def now_called(self, name: str) -> str:
        return name if name in self.listed else self.renamed.get(name, name)

    def present_name(self, name: str) -> str:
        if (found := self.now_called(name)) not in self.listed:
            raise InputError(f"The item {quoted(name)} is no longer in this bank, so nothing was changed.")
        return found

    @cached_property
    def listed(self) -> Bank:
        """The items with edits and additions, and with the dropped ones still there."""
        listed = self.original.edited(self.edits)
        if texts := {listed.position(name): own for name, own in self.described.items() if name in listed}:
            listed = copy(listed)
            details = with_texts(listed.details, texts, len(listed))
            listed.details = {**owners_details(details), **details}  # An export has the owner's first.
        return listed

    @cached_property
    def current(self) -> Bank:
        if 2 * len(self.dropped) > len(self.listed):  # The rest is sooner worked out afresh.
            return self.listed.taken(np.flatnonzero([name not in self.dropped for name in self.listed]))
        return self.listed.edited(dict.fromkeys(self.dropped))

    @cached_property
    def topics(self) -> dict[str, list[str]]:
        return topic_columns(owners_details(self.listed.details))

    @property
    def lost_topics(self) -> list[str]:
        """The topics of which every item has been dropped."""
        title = (
            next((title for title in self.topics if sounds_like_a_topic(title)), "") if self.dropped else ""
        )
        left = {topic.casefold() for topic in set(self.current.details.get(title, ()))}
        return [topic for topic in self.topics.get(title, ()) if topic.casefold() not in left]

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.listed)

    def short_name(self, name: str, most: int = 24) -> str:
        return name if len(name) <= most else shortened(name, self._in_order, most)

    @cached_property
    def findings(self) -> list[Finding]:
        return review(self.current)

    @cached_property
    def kinds(self) -> str:
        return models_and_scale(self.current)

    @property
    def is_changed(self) -> bool:
        return bool(self.edits or self.dropped)


def short_model(key: str) -> str:
    return {"": "general", "rasch": "Rasch"}.get(key) or (
        key.upper() if len(key) < 5 else MODELS[key].title.removesuffix(" model").lower()
    )


def model_name(item: Item | NominalItem) -> str:
    return short_model(str(model_of(item)))


def models_and_scale(bank: Bank) -> str:
    models = Counter(bank.column(model_of, object).tolist()).most_common()
    scales = sorted(
        {scale for _, items in bank.stacks if isinstance(items, Item) for scale in np.ravel(items.D).tolist()}
    ) or [1]
    return (
        f"{listed(short_model(key) + f' ({count:,})' * (len(models) > 1) for key, count in models)};"
        f" D = {listed(f'{x:g}' for x in scales)}"
    )


def _dump(bank: OpenBank) -> Stored:
    return {
        "title": bank.title,
        "origin": asdict(bank.origin),
        "original": bank.original.to_dict(),
        "edits": bank.edits.to_dict(),
        "dropped": sorted(bank.dropped),
        "renamed": bank.renamed,
        "has_own_population": bank.has_own_population,
        "mark": bank.mark,
        "described": bank.described,
        "counts_from": bank.counts_from,
        "additions": bank.additions,
    }


def _load(stored: Stored) -> OpenBank:
    cleared = [stored.get("renamed", {}).get(name, name) for name in stored["origin"].pop("cleared", ())]
    original, origin = Bank.from_dict(stored["original"]), Origin(**stored["origin"])
    if cleared:  # A fit's bank was stored with only the names of its sound items.
        original = without_faults(original, cleared)
    if origin.notes and (said := _VARIANCE_NOTE.fullmatch(origin.notes[0])):
        original = original.with_population(sd=max(float(said[1]) ** 0.5, 0.01))
        origin = replace(origin, notes=origin.notes[1:])
    if "details" not in stored["original"] and (stored["title"], len(original)) == (
        _SAMPLE,
        len(sample_bank()),
    ):
        original.details = (
            {} if origin.files else sample_bank().details
        )  # It was stored before it had topics.
    return OpenBank(
        stored["title"],
        original,
        origin,
        Bank.from_dict(stored["edits"]),
        frozenset(stored["dropped"]),
        stored.get("renamed", {}),
        stored.get("has_own_population", False),
        stored.get("mark", ""),
        stored.get("described", {}),
        stored.get("counts_from"),
        tuple(stored.get("additions", ())),
    )


def sample() -> OpenBank:
    return OpenBank(
        _SAMPLE,
        sample_bank(),
        Origin("Made-up items", ["Some faults were planted in it."]),
    )


def _link_name(bank: OpenBank) -> str:
    has_own_words = bank.renamed or bank.described or bank.counts_from is not None
    is_touched = bank.is_changed or bank.has_own_population or has_own_words
    is_sample = not bank.mark and bank.title == sample().title
    return "sample" if is_sample and not is_touched else own_name(bank.mark, bank.title)


BANK = Document(
    "bank",
    _load,
    _dump,
    sample,
    lambda bank: bank.title + ", changed" * bank.is_changed,
    _link_name,
    with_store=lambda bank, store: bank if bank.store is store else replace(bank, store=store),
    is_exact=True,
)


def chosen_name(scene: Scene) -> str:
    bank = scene.document(BANK)
    names = (scene["item"], bank.renamed.get(scene["item"], ""))
    return next((name for name in names if name in bank.listed), bank.current.names[0])
