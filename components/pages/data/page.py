"""Real responses on the curves."""

from collections.abc import Sequence
from dataclasses import replace

from irtcore.files.responses import RESPONSE_MEGABYTES
from irtcore.limits import MOST_CATEGORIES

from ...live.fields import LONGEST_LINK, AnyField, Choice, Labels, Text, Whole, Wholes
from ...live.nodes import Node, el
from ...live.page import Frame, Outcome, Page
from ...live.scene import Scene
from ...widgets.controls import action, button, choice, choose, labelled, setting, view_bar
from ...widgets.dialog import dialog
from ...widgets.files import (
    accepting,
    file_button,
    history_buttons,
    paste_dialog,
    task_button,
)
from ...widgets.tables import scrolling
from ...widgets.words import counted, listed
from ..bank.state import BANK
from ..item_parts.plots import KINDS
from . import diagnostics_view, fits_view, results, sums_view
from .preview import revise
from .simulated import FAULTS, SOURCES
from .state import ANALYSIS, chosen_item, reconcile
from .summary import Analysis
from .tasks import LISTS, TASKS

_ACCEPTS = accepting("open", RESPONSE_MEGABYTES)
_VIEWS = {"fits": fits_view.frame, "diagnostics": diagnostics_view.frame, "sums": sums_view.frame}
FIELDS: tuple[AnyField, ...] = (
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
        {"own": "Each model's own"} | KINDS,
        label="Boundaries",
        display=True,
    ),
    Labels("subset", (), 120),
    *(Wholes(name, (), (0, MOST_CATEGORIES), sums_view.MOST_IN_A_SUBSET) for name in "xy"),
    Choice("source", "ratings", SOURCES, label="Simulate from", display=True),
    Choice("fault", "none", FAULTS, label="Plant", display=True),
    Whole("persons", 1000, (20, 200_000), label="Persons", display=True),
    Whole("seed", 1, (0, 999_999), label="Seed", display=True),
    Text("from", "", LONGEST_LINK // 4, display=True),
    Text("data", "", LONGEST_LINK // 3, display=True),
)


def what_was_done(scene: Scene) -> Outcome:
    analysis = scene.document(ANALYSIS)
    source = analysis.source
    are_codes = (
        source.files and not source.answers.get("order") and source.answers.get("key", "none") == "none"
    )
    recode = (_refit(str(code), analysis, "missing", [code]) for code in analysis.codes)
    offer = el("div.row.wrapping", "Does a code mean no answer?", *recode) if are_codes else None
    take_back = (
        el(
            "div.row.wrapping",
            f"{title}:",
            *(_refit(f"Take back {each}", analysis, key, [each]) for each in done),
        )
        for key, title in LISTS.items()
        if (done := source.answers.get(key))
    )
    notes = el("div.stack", *(el("p", text) for text in analysis.notes), offer, *take_back)
    return Outcome(scene, dialog=dialog("What was done to the data", scrolling("Notes", notes)))


def paste(scene: Scene) -> Outcome:
    return Outcome(
        scene,
        dialog=paste_dialog(
            "One person in each row, one item in each column, and the items' names on top.", _ACCEPTS
        ),
    )


def _refit(label: str, analysis: Analysis, keyword: str, names: Sequence[str | float]) -> Node:
    """Fits the file again with some items added to, or taken from, a list such as those to leave out."""
    if not analysis.source.files:
        return None
    done = analysis.source.answers.get(keyword, [])
    added, removed = ([name for name in names if (name in done) == on] for on in (False, True))
    return task_button(label, action("amend", keyword, added, removed), analysis.source.files)


def _reverse_keyed(analysis: Analysis) -> Node:
    names = analysis.reverse_keyed
    if not names:
        return None
    text = f"Negative slope, so perhaps reverse-worded: {listed(names, most=4)}. No Rasch model can fit that."
    return el(
        "div.warning.heading", el("p", text), _refit("Reverse and fit again", analysis, "reverse", names)
    )


def _controls(scene: Scene, analysis: Analysis) -> list[Node]:
    name = analysis.items[chosen_item(scene)]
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
        task_button("Simulate and fit", action("simulate"), opens=True, data_with=BANK.name),
        task_button(
            "Example: 125,000 pupils",
            action("entrance-test"),
            opens=True,
            title="120 items, as in Zwitser and Maris (2013), simulated",
        ),
    ]
    reopen = task_button("Columns and answers…", action("preview"), analysis.source.files, classes="plain")
    return [
        el("div.row", file_button("Open a file…", _ACCEPTS), button("Paste…", action("paste"))),
        el(
            "div.source",
            el("b", analysis.title, id="data-title"),
            el(
                "p.note",
                f"{counted(analysis.persons, 'person')}, {counted(len(analysis.items), 'item')}",
            ),
        ),
        el("div.bar", button("What was done to it", action("notes"), classes="plain")),
        el("div.bar", reopen) if analysis.source.files else None,
        history_buttons(ANALYSIS),
        el("p.note", "The server keeps none of it."),
        choice(scene.replace(item=name), "item", {each: each for each in analysis.items}),
        el(
            "div.row",
            _refit("Leave it out", analysis, "ignore", [name]),
            _refit(
                "Turn it back" if name in analysis.source.answers.get("reverse", ()) else "Reverse it",
                analysis,
                "reverse",
                [name],
            ),
        ),
        el(
            "details",
            el("summary", "Or simulate"),
            el("div.stack", *simulating),
            open=not analysis.source.files or scene["source"] == "item",
        ),
    ]


def frame(scene: Scene) -> Frame:
    analysis = scene.document(ANALYSIS)
    if scene["data"] not in ("", ANALYSIS.link_name(analysis)):
        instead = button(f"Show “{analysis.title}” instead", setting(data=""), classes="long")
        return Frame(
            [], [el("div.fills.waiting", el("p", "The data of this link have yet to be simulated."), instead)]
        )
    view = _VIEWS[scene["view"]](scene)
    is_rated = "grm" in analysis.fits and scene["view"] == "fits"
    bar = view_bar(
        scene,
        choice(scene, "kind", classes="inline") if is_rated else None,
    )
    return replace(
        view,
        controls=_controls(scene, analysis),
        panels=[bar, _reverse_keyed(analysis), *view.panels],
        caption=f"{analysis.title}, {counted(analysis.persons, 'person')};"
        f" {analysis.items[chosen_item(scene)]}; D = 1",
    )


PAGE = Page(
    "/data",
    "Data",
    FIELDS,
    frame,
    actions={
        "notes": what_was_done,
        "paste": paste,
        "revise": revise,
        "to-bank": results.to_bank,
        "pick": sums_view.pick,
        "show": sums_view.show,
        "subset": sums_view.resize,
    },
    tasks=TASKS,
    documents=[ANALYSIS],
    reconcile=reconcile,
)
