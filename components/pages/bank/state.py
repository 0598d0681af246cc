"""The open bank, as the browser keeps it: what was opened, and what has been changed since."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from irtcore import MODELS, Bank, InputError, Item, model_of

from ...live.documents import Document
from ...live.scene import Scene
from ...widgets.words import listed
from .sample import sample_bank

_VERSION = 1


@dataclass(frozen=True)
class OpenBank:
    title: str
    original: Bank
    origin: Mapping[str, Any]
    """How it was read: program and notes, and for a file its choices, answers and the key to its files."""
    edits: Bank = field(default_factory=lambda: Bank({}))
    dropped: frozenset[str] = frozenset()

    @cached_property
    def listed(self) -> Bank:
        """With edits and additions, and with the dropped items still there."""
        return self.original.edited(dict(self.edits))

    @cached_property
    def current(self) -> Bank:
        return self.listed.edited(dict.fromkeys(self.dropped))

    @property
    def is_changed(self) -> bool:
        return bool(self.edits or self.dropped)


def short_model(key: str) -> str:
    return {"": "general", "rasch": "Rasch"}.get(key) or (
        key.upper() if len(key) < 5 else MODELS[key].title.removesuffix(" model").lower()
    )


def models_and_scale(bank: Bank) -> str:
    models = Counter(bank.column(model_of, object).tolist()).most_common()
    scales = sorted(
        {scale for _, items in bank.stacks if isinstance(items, Item) for scale in items.D.tolist()}
    ) or [1]
    return (
        f"{listed(short_model(key) + f' ({count:,})' * (len(models) > 1) for key, count in models)};"
        f" D = {listed(f'{x:g}' for x in scales)}"
    )


def _dump(bank: OpenBank) -> dict[str, Any]:
    return {
        "version": _VERSION,
        "title": bank.title,
        "origin": bank.origin,
        "original": bank.original.to_dict(),
        "edits": bank.edits.to_dict(),
        "dropped": sorted(bank.dropped),
    }


def _load(stored: Mapping[str, Any]) -> OpenBank:
    if stored["version"] != _VERSION:
        raise InputError("An unknown version.")
    return OpenBank(
        stored["title"],
        Bank.from_dict(stored["original"]),
        stored["origin"],
        Bank.from_dict(stored["edits"]),
        frozenset(stored["dropped"]),
    )


def sample() -> OpenBank:
    return OpenBank(
        "Sample bank (simulated)",
        sample_bank(),
        {"program": "Made-up items", "notes": ["Some faults were planted in it."]},
    )


BANK = Document("bank", _load, _dump, sample)


def chosen_name(scene: Scene) -> str:
    bank = scene.document(BANK)
    return scene["item"] if scene["item"] in bank.listed else bank.current.names[0]
