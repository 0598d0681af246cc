"""Find items by their words, their topic or a finding, and keep or drop many at once."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from irtcore import Bank, InputError
from irtcore.arrays import Array
from irtcore.checks.checked_items import owners_details
from irtcore.scoring.details import groups_in

from ...live.fields import AnyField, Labels, Text, Whole
from ...live.nodes import Node, el
from ...live.page import Action, Outcome
from ...live.scene import Scene
from ...widgets.controls import action, button, menu, setting
from ...widgets.folds import dropdown
from ...widgets.words import counted
from .editing import drop
from .state import BANK, OpenBank

_LONGEST_SEARCH = 2000
_TICKED = Labels("also", (), 120)
FIELDS: tuple[AnyField, ...] = (
    _TICKED,
    Whole("page", 1, (1, 9999), display=True),
    Text("find", "", _LONGEST_SEARCH, display=True),
    Text("only", "", 400, display=True),
)
FINDING = "finding:"
_STATES = {"all": "All items", "flagged": "Need a look", "dropped": "Dropped", "ticked": "Ticked"}


def ticked(scene: Scene) -> list[str]:
    bank = scene.document(BANK)
    names = (name if name in bank.listed else bank.renamed.get(name, "") for name in scene["also"])
    return [name for name in dict.fromkeys(names) if name in bank.listed]


def _among(bank: Bank, names: Collection[str]) -> Array:
    found = np.zeros(len(bank), bool)
    found[[bank.position(name) for name in names if name in bank]] = True
    return found


def searched(bank: Bank, text: str) -> Array:
    """Which items have all the words, in their name or the owner's columns. A list of names finds those."""
    for names in (re.split(r"\s*[,;]\s*", text.strip(" ,;")), text.split()):
        if len(names) > 1 and 2 * sum(name in bank for name in names) > len(names):
            return _among(bank, names)
    if not (wanted := " ".join(text.casefold().split())):
        return np.ones(len(bank), bool)
    rows = [
        "\n".join(cells).casefold()
        for cells in zip(bank.names, *owners_details(bank.details).values(), strict=True)
    ]
    as_typed = np.array([wanted in row for row in rows])
    return as_typed if as_typed.any() else np.array([all(x in row for x in wanted.split()) for row in rows])


def _topics(bank: OpenBank) -> dict[str, tuple[str, str]]:
    """The column and the topic, by what a link says."""
    return {f"{title}: {x}": (title, x) for title, topics in bank.topics.items() for x in topics}


def filters_of(bank: OpenBank) -> list[str]:
    """All that a link's `only` can ask of a bank."""
    return [*_STATES, *_topics(bank), *(FINDING + finding.title for finding in bank.findings)]


def _filtered(scene: Scene) -> Array:
    bank, only = scene.document(BANK), scene["only"]
    if only in ("", "all"):
        return np.ones(len(bank.listed), bool)
    if asked := _topics(bank).get(only):
        topics, topic_of = groups_in(bank.listed.details[asked[0]])
        return topic_of == topics.index(asked[1])
    if only == "flagged" or only.startswith(FINDING):
        findings = [x for x in bank.findings if only in ("flagged", FINDING + x.title)]
        return _among(bank.listed, [name for finding in findings for name, _ in finding.cases])
    return _among(bank.listed, {"dropped": [*bank.dropped], "ticked": ticked(scene)}.get(only, []))


def is_narrowed(scene: Scene) -> bool:
    return bool(scene["find"].strip()) or scene["only"] not in ("", "all")


def found(scene: Scene) -> Array:
    """Whether the table lists each item."""
    return _filtered(scene) & searched(scene.document(BANK).listed, scene["find"])


def listing_button(label: str, only: str) -> Node:
    return button(label, setting(only=only, find="", page=1), classes="plain")


def _names(scene: Scene, which: str) -> list[str]:
    names = scene.document(BANK).listed.names
    return ticked(scene) if which == "ticked" else [names[i] for i in np.flatnonzero(found(scene)).tolist()]


def many_at_once(scene: Scene) -> Node:
    dropped, entries = scene.document(BANK).dropped, list[Node]()
    for which in ("ticked", "found"):
        if which == "found" and not is_narrowed(scene):
            continue
        names = _names(scene, which)
        gone = len(dropped.intersection(names))
        if here := len(names) - gone:
            entries.append(button(f"Keep only the {here:,} {which}", action("keep-only", which)))
            entries.append(button(f"Drop the {here:,} {which}", action("drop-many", which)))
        if gone:
            entries.append(button(f"Restore the {gone:,} {which}", action("restore-many", which)))
        if names:
            entries.append(
                button("Untick all" if which == "ticked" else "Tick them", action("tick-many", which))
            )
    if dropped:
        entries.append(button("Restore all", action("restore-many", "all")))
    hint = el("span.note.padded", "Tick items, or search, to choose many. A list of names finds those.")
    return dropdown("Keep or drop", *entries or [hint])


def search_tools(scene: Scene) -> Node:
    has_findings = scene["view"] == "review"
    only = scene["only"] or ("" if has_findings else "all")
    options = ({"": "Findings first"} if has_findings else {}) | _STATES
    options |= {key: key for key in _topics(scene.document(BANK))}
    options.setdefault(only, only.removeprefix(FINDING))
    search = el(
        "input",
        value=scene["find"],
        data_set="find",
        placeholder="Search",
        aria_label="Search the items",
        maxLength=_LONGEST_SEARCH,
    )
    return el("div.row.item-search", search, menu(options, only, "Items to list", data_set="only"))


def _drop(scene: Scene, names: list[str]) -> Outcome:
    after = drop(scene, names)
    count = len(after.document(BANK).dropped - scene.document(BANK).dropped)
    return Outcome(after, f"Dropped {counted(count, 'item')}. Undo brings them back." * bool(count))


def keep_only(scene: Scene, which: str) -> Outcome:
    staying = set(_names(scene, which))
    return _drop(scene, [name for name in scene.document(BANK).current if name not in staying])


def restore_many(scene: Scene, which: str) -> Scene:
    bank = scene.document(BANK)
    names = bank.dropped if which == "all" else _names(scene, which)
    return scene.write(BANK, replace(bank, dropped=bank.dropped.difference(names)))


def with_names(scene: Scene, field: Labels, names: Collection[str]) -> Scene:
    listed = tuple(dict.fromkeys(names))
    if field.parse(field.write(listed)) != listed:
        raise InputError("So many names do not fit in a link. Search for the items, and keep or drop those.")
    return scene.replace(**{field.name: listed})


def tick(scene: Scene, name: str) -> Scene:
    name, before = scene.document(BANK).present_name(name), ticked(scene)
    return with_names(scene, _TICKED, [x for x in before if x != name] if name in before else [*before, name])


ACTIONS: dict[str, Action] = {
    "tick": tick,
    "tick-many": lambda scene, which: with_names(
        scene, _TICKED, [] if which == "ticked" else [*ticked(scene), *_names(scene, which)]
    ),
    "keep-only": keep_only,
    "drop-many": lambda scene, which: _drop(scene, _names(scene, which)),
    "restore-many": restore_many,
}
