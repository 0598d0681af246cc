"""The buttons that change how the open responses are read, and fit them again."""

from collections.abc import Sequence

from irtcore.checks.findings import Remedy, key_change

from ...live.nodes import Node, Prop, el
from ...live.page import Outcome
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.dialog import dialog
from ...widgets.files import task_button
from ...widgets.tables import scrolling
from .earlier_work import LISTS
from .state import ANALYSIS
from .summary import Summary


def remedy_button(summary: Summary, remedy: Remedy, **props: Prop) -> Node:
    if not summary.source.can_be_read_again:
        return None
    named: dict[str, Prop] = {"aria_label": f"{remedy.label}: {remedy.item}" if remedy.item else None}
    does = action("amend", remedy.change, remedy.is_a_guess, remedy.item)
    return task_button(remedy.label, does, summary.source.files, opens=False, **named | props)


def rekeying(summary: Summary, label: str, name: str, key: Sequence[str]) -> Remedy:
    return Remedy(label, key_change({**summary.key, name: key}), name)


def take_back_button(summary: Summary, label: str, keyword: str, entry: str | float) -> Node:
    return task_button(label, action("take-back", keyword, entry), summary.source.files)


def scale_buttons(summary: Summary) -> Node:
    """Once a test is split, its other scales stay one click away."""
    if not (scales := summary.source.scales):
        return None
    every: dict[str, Sequence[str]] = {**scales, "all": [name for own in scales.values() for name in own]}
    buttons = (
        remedy_button(
            summary,
            Remedy(title.removeprefix("scale "), {"items": names}),
            aria_label=f"Fit {title}",
            aria_pressed=title == (summary.scale or "all" * (set(summary.items) == set(names))),
        )
        for title, names in every.items()
    )
    return el("div.row.wrapping.scales", el("span.note", "Scale"), *buttons)


def what_was_done(scene: Scene) -> Outcome:
    summary = scene.document(ANALYSIS)
    source = summary.source
    are_codes = source.files and not source.answers.get("order") and not summary.key
    codes = (remedy_button(summary, Remedy(str(code), {"missing": [code]})) for code in summary.codes)
    offer = el("div.row.wrapping", "Does a code mean no answer?", *codes) if are_codes else None
    take_back = (
        el(
            "div.row.wrapping",
            f"{title}:",
            *(take_back_button(summary, f"Take back {x}", key, x) for x in done),
        )
        for key, title in LISTS.items()
        if (done := source.answers.get(key))
    )
    keys = (
        remedy_button(summary, rekeying(summary, f"Take back the key of {name}", name, key)._replace(item=""))
        for name, key in source.former_keys.items()
        if name in summary.key
    )
    notes = el(
        "div.stack",
        *(el("p", text) for text in summary.all_notes),
        offer,
        *take_back,
        el("div.row.wrapping", *keys),
    )
    return Outcome(scene, dialog=dialog("What was done to the data", scrolling("Notes", notes)))
