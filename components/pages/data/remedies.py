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
from .document import OpenAnalysis
from .earlier_work import LISTS
from .state import ANALYSIS


def remedy_button(opened: OpenAnalysis, remedy: Remedy, **props: Prop) -> Node:
    if not opened.source.can_be_read_again:
        return None
    named: dict[str, Prop] = {"aria_label": f"{remedy.label}: {remedy.item}" if remedy.item else None}
    does = action("amend", remedy.change, remedy.is_a_guess, remedy.item)
    return task_button(remedy.label, does, opened.source.files, opens=False, **named | props)


def rekeying(opened: OpenAnalysis, label: str, name: str, key: Sequence[str]) -> Remedy:
    return Remedy(label, key_change({**opened.analysis.key, name: key}), name)


def take_back_button(opened: OpenAnalysis, label: str, keyword: str, entry: str | float) -> Node:
    return task_button(label, action("take-back", keyword, entry), opened.source.files)


def what_was_done(scene: Scene) -> Outcome:
    opened = scene.document(ANALYSIS)
    source = opened.source
    are_codes = source.files and not source.answers.get("order") and not opened.analysis.key
    codes = (remedy_button(opened, Remedy(str(code), {"missing": [code]})) for code in opened.analysis.codes)
    offer = el("div.row.wrapping", "Does a code mean no answer?", *codes) if are_codes else None
    take_back = (
        el(
            "div.row.wrapping",
            f"{title}:",
            *(take_back_button(opened, f"Take back {x}", key, x) for x in done),
        )
        for key, title in LISTS.items()
        if (done := source.answers.get(key))
    )
    keys = (
        remedy_button(opened, rekeying(opened, f"Take back the key of {name}", name, key)._replace(item=""))
        for name, key in source.former_keys.items()
        if name in opened.analysis.key
    )
    notes = el(
        "div.stack",
        *(el("p", text) for text in opened.all_notes),
        offer,
        *take_back,
        el("div.row.wrapping", *keys),
    )
    return Outcome(scene, dialog=dialog("What was done to the data", scrolling("Notes", notes)))
