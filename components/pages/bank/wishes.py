"""What the user asks of a form, as a scene holds it, and what the buttons of that view do."""

from typing import NamedTuple

import numpy as np

from irtcore import Bank, InputError
from irtcore.files.banks import bank_rows
from irtcore.files.sheets import xlsx_bytes
from irtcore.numerals import quoted, some
from irtcore.scoring.assembly import Blueprint, best_form, blueprint_for
from irtcore.scoring.details import sounds_like_a_topic

from ...live.documents import mark_of
from ...live.fields import AnyField, Count, Labels, Number, Text, Track, Values, Whole, WholeOrNone
from ...live.page import Action, Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.words import counted, exact
from .choosing import searched, with_names
from .sitting import levels
from .state import BANK, OpenBank, Origin

LONGEST = 300
_USUAL, _LONGEST_DRAGGED = 8, 60


def _lengths(values: Values) -> Track:
    return Track(1, max(2, min(values["pool"], max(_LONGEST_DRAGGED, values["size"]))), 1)


_LISTS = {name: Labels(name, (), 120) for name in ("keep", "avoid")}
OF_ONE_BANK: tuple[AnyField, ...] = (
    Text("per", "", 200),
    WholeOrNone("least", None, (0, LONGEST)),
    WholeOrNone("most", None, (0, LONGEST)),
    *_LISTS.values(),
)
"""They mean nothing for another bank. A `most` of 0 is no bound."""
FIELDS: tuple[AnyField, ...] = (
    Count("size", _USUAL, _lengths, symbol="N", label="items in the form", limits=(1, LONGEST)),
    Number("low", -1.0, levels, symbol="From", label="level θ", limits=(-12, 12)),
    Number("high", 1.0, levels, symbol="To", label="level θ", limits=(-12, 12)),
    Whole("pool", 1, (1, 10**6), in_link=False),
    *OF_ONE_BANK,
)


class Wishes(NamedTuple):
    """The arguments of a blueprint."""

    per: str | None
    least: int
    most: int | None
    keep: list[str]
    avoid: list[str]


def wishes_of(scene: Scene) -> Wishes:
    """What a scene asks of a form. By default that is an item on each topic, if the topics are few."""
    bank = scene.document(BANK)
    keep, avoid = (
        [name for x in dict.fromkeys(scene[key]) if (name := bank.now_called(x)) in bank.current]
        for key in _LISTS
    )
    avoid = [name for name in avoid if name not in keep]
    per = scene["per"] if scene["per"] in bank.current.details else next(iter(bank.topics), None)
    if per is None:
        return Wishes(None, 0, None, keep, avoid)
    covers = sounds_like_a_topic(per) and len(bank.topics.get(per, ())) <= _USUAL
    return Wishes(
        per, int(covers) if scene["least"] is None else scene["least"], scene["most"] or None, keep, avoid
    )


def blueprint_of(scene: Scene) -> Blueprint:
    return blueprint_for(scene.document(BANK).current, *wishes_of(scene))


def form_of(scene: Scene) -> Bank:
    bank = scene.document(BANK).current
    return bank.taken(best_form(bank, int(scene["size"]), (scene["low"], scene["high"]), blueprint_of(scene)))


def settle(scene: Scene) -> Scene:
    if scene["view"] != "form":
        return scene
    pool, (low, high) = len(scene.document(BANK).current), sorted((scene["low"], scene["high"]))
    return scene.replace(pool=pool, size=min(scene["size"], pool), low=low, high=high)


def on_change(scene: Scene, name: str) -> Scene:
    """One end of the range pushes the other before it."""
    if name in ("low", "high") and scene["low"] > scene["high"]:
        return scene.replace(low=scene[name], high=scene[name])
    return scene


def range_in_words(low: float, high: float) -> str:
    ends = [exact(x).removesuffix("0").removesuffix(".0") for x in (low, high)]
    return f"at θ = {ends[0]}" if low == high else f"for θ from {ends[0]} to {ends[1]}"


def wish(scene: Scene, name: str, kind: str) -> Scene:
    """Put an item on the list of that kind, "keep" or "avoid", or on neither."""
    name, wishes = scene.document(BANK).present_name(name), wishes_of(scene)
    for key, field in _LISTS.items():
        others = [other for other in getattr(wishes, key) if other != name]
        scene = with_names(scene, field, others + [name] * (key == kind))
    return scene


def wish_for(scene: Scene, kind: str, text: str) -> Scene:
    bank, text = scene.document(BANK).current, text.strip()
    if not text:
        return scene
    names = [text] if text in bank else [bank.names[i] for i in np.flatnonzero(searched(bank, text)).tolist()]
    if not names:
        raise InputError(
            f"No item has {quoted(text)} in its name or wording, apart from any that you dropped."
        )
    if names[1:] and not all(name in text for name in names):
        raise InputError(f"{quoted(text)} fits {some(names)}. Give the name of one.")
    for name in names:
        scene = wish(scene, name, kind)
    return scene


def save(scene: Scene, upload: Upload, kind: str) -> Outcome:
    rows = bank_rows(form_of(scene))
    saved = Download("form.xlsx", xlsx_bytes(rows)) if kind == "xlsx" else Download("form.csv", rows=rows)
    return Outcome(scene, download=saved)


def open_as_bank(scene: Scene) -> Scene | Outcome:
    if scene["view"] != "form":  # It is open already, and this is a second click.
        return scene
    source, form = scene.document(BANK), form_of(scene)
    chosen = f"The best {counted(len(form), 'item')} {range_in_words(scene['low'], scene['high'])}."
    origin = Origin(source.title, [chosen])
    opened = OpenBank(f"Form from {source.title}"[:120], form, origin, mark=mark_of(form.to_dict()))
    return Outcome(
        scene.open(BANK, opened).replace(view="review", item=""),
        "The form is now the open bank."
        " Your browser's Back button leads to the whole bank, with your choices.",
    )


ACTIONS: dict[str, Action] = {"wish": wish, "wish-for": wish_for, "open-form": open_as_bank}
