"""Real responses on the curves."""

from dataclasses import replace
from typing import Any

from irtcore.files.responses import RESPONSE_MEGABYTES
from irtcore.limits import MOST_CATEGORIES

from ...live.fields import Choice, Labels, Text, Whole, Wholes
from ...live.nodes import Node, el
from ...live.page import Frame, Outcome, Page
from ...live.scene import Scene
from ...widgets.controls import action, button, choice, choose, labelled, view_bar
from ...widgets.dialog import dialog
from ...widgets.files import accepting, correction, file_button, paste_dialog, task_button, undo_button
from ...widgets.tables import scrolling
from ...widgets.words import counted, listed
from ..bank.state import BANK
from ..item_parts.plots import QUESTIONS
from . import diagnostics_view, fits_view, sums_view
from .analysis import Analysis
from .simulated import FAULTS, SOURCES
from .state import ANALYSIS, chosen_item, reverse_keyed
from .tasks import TASKS

_ACCEPTS = accepting("open", RESPONSE_MEGABYTES)
_VIEWS = {"fits": fits_view.frame, "diagnostics": diagnostics_view.frame, "sums": sums_view.frame}
_CHOICE_LABELS = {
    "odd_columns": "Columns that do not look like items",
    "stray_codes": "Stray codes",
    "first_row": "The first row",
}
FIELDS = (
    Choice(
        "view",
        "fits",
        {"fits": "Which family fits", "diagnostics": "Rasch diagnostics", "sums": "Is the sum fair?"},
        label="View",
        display=True,
    ),
    Text("item", "", 120, label="Item"),
    Text("left", "", 20, label="Left model"),
    Text("right", "", 20, label="Right model"),
    Choice(
        "kind",
        "own",
        {"own": "Each model's own"} | {kind: kind.title() for kind in QUESTIONS},
        label="Boundaries",
        display=True,
    ),
    Labels("subset", (), 120),
    *(Wholes(name, (), (0, MOST_CATEGORIES), sums_view.MOST_IN_A_SUBSET) for name in "xy"),
    Choice("source", "ratings", SOURCES, label="Simulate from", display=True),
    Choice("fault", "none", FAULTS, label="Plant", display=True),
    Whole("persons", 1000, (20, 200_000), label="Persons", display=True),
    Whole("seed", 1, (0, 999_999), label="Seed", display=True),
    Text("from", "", 4000, display=True),
)


def what_was_done(scene: Scene) -> Outcome:
    analysis = scene.document(ANALYSIS)
    source = analysis["source"]
    corrections = (
        correction(_CHOICE_LABELS[key], key, answer, options, source["files"], source["answers"])
        for key, (answer, options) in source.get("choices", {}).items()
    )
    codes = sorted({*analysis["codes"], *source.get("answers", {}).get("missing", [])})
    recode = [
        _refit(f"{code}" if code in analysis["codes"] else f"Bring back {code}", analysis, "missing", [code])
        for code in codes
    ]
    offer = el("div.row.wrapping", "Does a code mean no answer?", *recode) if "files" in source else None
    notes = el("div.stack", *(el("p", text) for text in analysis["notes"]), *corrections, offer)
    return Outcome(scene, dialog=dialog("What was done to the data", scrolling("Notes", notes)))


def paste(scene: Scene) -> Outcome:
    return Outcome(
        scene,
        dialog=paste_dialog(
            "One person in each row, one item in each column, and the items' names on top.", _ACCEPTS
        ),
    )


def _refit(label: str, analysis: Analysis, keyword: str, names: list[Any]) -> Node:
    """Fits the file again with some items added to, or taken from, a list such as those to leave out."""
    source = analysis["source"]
    if "files" not in source:
        return None
    toggled = sorted(set(source["answers"].get(keyword, [])) ^ set(names))
    return task_button(label, source["files"], "open", source["answers"] | {keyword: toggled})


def _reverse_keyed(analysis: Analysis) -> Node:
    names = reverse_keyed(analysis)
    if not names:
        return None
    text = f"Negative slope, so perhaps reverse-worded: {listed(names, most=4)}. No Rasch model can fit that."
    return el(
        "div.warning.heading", el("p", text), _refit("Reverse and fit again", analysis, "reverse", names)
    )


def _controls(scene: Scene, analysis: Analysis) -> list[Node]:
    name = analysis["items"][chosen_item(scene)]
    sources = {
        key: title
        for key, title in SOURCES.items()
        if key != "item" or scene["from"] or scene["source"] == key
    }
    boxes = (
        labelled(key.title(), el("input", value=scene[key], data_set=key, size=5, inputMode="numeric"))
        for key in ("persons", "seed")
    )
    simulating = [
        choose(scene, "source", sources),
        choose(scene, "fault"),
        el("div.pair", *boxes),
        task_button("Simulate and fit", "", "simulate", data_with=BANK.name),
        task_button(
            "Example: 125,000 pupils",
            "",
            "entrance-test",
            title="120 items, as in Zwitser and Maris (2013), simulated",
        ),
    ]
    return [
        el("div.row", file_button("Open a file…", _ACCEPTS), button("Paste…", action("paste"))),
        el(
            "div.source",
            el("b", analysis["title"], id="data-title"),
            el(
                "p.note",
                f"{counted(analysis['persons'], 'person')}, {counted(len(analysis['items']), 'item')}",
            ),
        ),
        el("div.bar", button("What was done to it", action("notes"), classes="plain"), undo_button(ANALYSIS)),
        el("p.note", "The server keeps none of it."),
        choice(scene.replace(item=name), "item", {each: each for each in analysis["items"]}),
        el(
            "div.row",
            _refit("Leave it out", analysis, "ignore", [name]),
            _refit("Reverse it", analysis, "reverse", [name]),
        ),
        el(
            "details",
            el("summary", "Or simulate"),
            el("div.stack", *simulating),
            open="files" not in analysis["source"] or scene["source"] == "item",
        ),
    ]


def frame(scene: Scene) -> Frame:
    analysis = scene.document(ANALYSIS)
    view = _VIEWS[scene["view"]](scene)
    is_rated = "grm" in analysis["fits"] and scene["view"] == "fits"
    bar = view_bar(
        scene,
        choice(scene, "kind", classes="inline") if is_rated else None,
    )
    return replace(
        view,
        controls=_controls(scene, analysis),
        panels=[bar, _reverse_keyed(analysis), *view.panels],
        caption=f"{analysis['title']}, {counted(analysis['persons'], 'person')};"
        f" {analysis['items'][chosen_item(scene)]}; D = 1",
    )


PAGE = Page(
    "/data",
    "Data",
    FIELDS,
    frame,
    actions={
        "notes": what_was_done,
        "paste": paste,
        "to-bank": fits_view.to_bank,
        "pick": sums_view.pick,
        "show": sums_view.show,
        "subset": sums_view.resize,
    },
    tasks=TASKS,
    documents=[ANALYSIS],
)
