"""The Data page: from a file of responses to findings, marks and a report."""

from collections.abc import Sequence
from dataclasses import replace

from irtcore.files.responses.opening import RESPONSE_MEGABYTES
from irtcore.limits import MOST_CATEGORIES
from irtcore.names import told_apart
from irtcore.results.scale import Scale

from ...live.fields import LONGEST_LINK, AnyField, Choice, Labels, Number, Text, Track, Whole, Wholes
from ...live.hosting import IN_BROWSER
from ...live.nodes import Node, el
from ...live.page import Frame, Outcome, Page
from ...live.scene import Scene
from ...shell.focusing import sliders_of
from ...widgets.controls import action, button, choice, choose, labelled, setting, view_bar
from ...widgets.files import (
    accepting,
    file_button,
    history_buttons,
    keeping_note,
    paste_dialog,
    task_button,
    unreadable_formats,
)
from ...widgets.folds import dropdown
from ...widgets.words import counted
from ..bank.state import BANK
from ..item_parts.plots import KINDS
from . import (
    class_questions,
    class_view,
    diagnostics_view,
    findings_view,
    fits_view,
    groups_view,
    marks_download,
    marks_rows,
    marks_view,
    on_bank,
    persons_view,
    results,
    scales_view,
    statistics_tables,
    sums_view,
)
from .document import OpenAnalysis
from .earlier_work import offer_if_alike
from .preview import revise
from .remedies import what_was_done
from .report import report
from .simulated import FAULTS, SOURCES
from .state import ANALYSIS, chosen_item, chosen_scale, reconcile
from .tasks import TASKS

_ACCEPTS = accepting("open", RESPONSE_MEGABYTES)
_VIEWS = {
    "findings": ("Questions", findings_view.frame),
    "items": ("Questions", findings_view.frame),
    "marks": ("Marks", marks_view.frame),
    "persons": ("Persons", persons_view.frame),
    "groups": ("Groups", groups_view.frame),
    "fits": ("Models", fits_view.frame),
    "diagnostics": ("Rasch diagnostics", diagnostics_view.frame),
    "sums": ("Is the sum fair?", sums_view.frame),
}
_QUESTIONS = ("findings", "items")
"""They share a tab. The second has the table of items without the findings above it."""
FIELDS: tuple[AnyField, ...] = (
    Choice(
        "view", "findings", {key: title for key, (title, _) in _VIEWS.items()}, label="View", display=True
    ),
    Number("cut", 0.0, Track(-4, 4, 0.05), symbol="θ", label="cut score", limits=(-12, 12)),
    Text("item", "", 120, label="Item"),
    Text("group", "", 200, label="Group"),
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
    *marks_view.FIELDS,
    Text("from", "", LONGEST_LINK // 4, display=True),
    Text("data", "", LONGEST_LINK // 3, display=True),
)


def migrate(given: dict[str, str]) -> dict[str, str]:
    """Give a link of format 1 its view. Those had no cut, and left out the view that showed two models."""
    shows_models = "cut" not in given and not given.keys().isdisjoint({"item", "left", "right", "kind"})
    return {"view": "fits"} | given if shows_models else given


def paste(scene: Scene) -> Outcome:
    return Outcome(
        scene,
        dialog=paste_dialog(
            "One person in each row, one item in each column, and the items' names on top.", _ACCEPTS
        ),
    )


def _controls(scene: Scene, opened: OpenAnalysis, own: Sequence[Node]) -> list[Node]:
    analysis, name, scale = opened.analysis, chosen_item(scene), chosen_scale(scene)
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
    # Under Models, each of the two fits has its own.
    has_results = not all(x.is_blocked for x in analysis.scales.values()) and scene["view"] != "fits"
    of_the_fit = [*results.buttons(opened), on_bank.offer(opened)] if has_results else []
    marks = marks_download.marks_button(opened) if scene["view"] != "marks" else None
    a_class = task_button("Try a class of 28", action("a-class"), opens=True, classes="plain")
    is_for_a_newcomer = not opened.source.files and not opened.of_a_class
    reopen = task_button("Columns and answers…", action("preview"), opened.source.files, classes="plain")
    return [
        el("div.row", file_button("Open a file…", _ACCEPTS), button("Paste…", action("paste"))),
        unreadable_formats(),
        el("div.bar", a_class) if is_for_a_newcomer else None,
        el(
            "div.source",
            el("b", opened.title, id="data-title"),
            el(
                "p.note",
                f"{counted(analysis.n_persons, 'person')}, {counted(len(analysis.names), 'item')}",
            ),
        ),
        el(
            "div.bar",
            button("What was done to it", action("notes"), classes="plain"),
            scales_view.edit_button("Scales…"),
        ),
        el("div.bar", reopen) if opened.source.files else None,
        history_buttons(ANALYSIS),
        keeping_note(bool(opened.source.files)),
        el("p.note", "Nothing leaves this browser." if IN_BROWSER else "The server keeps no answers."),
        scales_view.scale_picker(opened, scale),
        el("div.row.results", statistics_tables.REPORT, marks),
        el("div.row", dropdown("Keep the fitted items", *of_the_fit)) if of_the_fit else None,
        None
        if scene["view"] in (*_QUESTIONS, "marks")
        else choice(
            scene.replace(item=name),
            "item",
            dict(zip(analysis.names, told_apart(analysis.names, 24), strict=True)),
        ),
        *own,
        el(
            "details",
            el("summary", "Or simulate"),
            el("div.stack", *simulating),
            open=scene["source"] == "item",
        ),
    ]


def _view(scene: Scene, opened: OpenAnalysis, scale: Scale) -> Frame:
    """The chosen view. For one class, what needs no model comes first, and the rest with a caution."""
    if opened.of_a_class and scene["view"] == "findings":
        return class_view.frame(scene, opened, opened.of_a_class)
    view = _VIEWS[scene["view"]][1](scene, opened, scale)
    if not opened.of_a_class or scene["view"] in ("items", "marks"):
        return view
    return replace(view, panels=[el("p.all-clear", class_view.caution(opened.of_a_class)), *view.panels])


def _of_the_marks(opened: OpenAnalysis) -> list[Node]:
    title = el("h3", "Each person's marks, which no other export holds")
    return [title, el("div.row", marks_download.marks_button(opened))]


def frame(scene: Scene) -> Frame:
    opened = scene.document(ANALYSIS)
    if scene["data"] not in ("", ANALYSIS.link_name(opened)):
        instead = button(f"Show “{opened.title}” instead", setting(data=""), classes="long")
        return Frame(
            [], [el("div.fills.waiting", el("p", "The data of this link have yet to be simulated."), instead)]
        )
    scale = chosen_scale(scene)
    view = _view(scene, opened, scale)
    is_rated = "grm" in scale.compared and scene["view"] == "fits"
    has_items = scene["view"] == "items" or (scene["view"] == "findings" and not opened.of_a_class)
    bar = view_bar(
        scene.replace(view="findings") if scene["view"] in _QUESTIONS else scene,
        choice(scene, "kind", classes="inline") if is_rated else None,
        statistics_tables.BUTTON if has_items else None,
        hidden=["items"] if scale.groups else ["items", "groups"],
        folded=("persons", "fits", "diagnostics", "sums"),
    )
    return replace(
        view,
        controls=_controls(scene, opened, view.controls),
        panels=[bar, *view.panels],
        downloads=[
            *(_of_the_marks(opened) if scene["view"] == "marks" else ()),
            el("h3", "The whole analysis, to hand in"),
            el("div.row", statistics_tables.REPORT, statistics_tables.WORKBOOK),
        ],
        caption=f"{opened.title_of(scale)}, {counted(scale.n_persons, 'person')};"
        f" {chosen_item(scene)}; D = 1",
        idle_fields={"cut"} - set(sliders_of(view)),
    )


PAGE = Page(
    "/data",
    "Data",
    FIELDS,
    frame,
    actions={
        "edit-scales": scales_view.edit,
        "rename-scale": scales_view.rename,
        "notes": what_was_done,
        "offer-choices": offer_if_alike,
        "paste": paste,
        "report": report,
        "revise": revise,
        "grow-bank": on_bank.grow_bank,
        "statistics": statistics_tables.statistics,
        "to-bank": results.to_bank,
        "pick": sums_view.pick,
        "show": sums_view.show,
        "subset": sums_view.resize,
    },
    tasks={
        **TASKS,
        "marks": marks_rows.marks,
        "effect": marks_rows.effect,
        "download-marks": marks_download.download,
        "choices": class_questions.spelt_out,
        "rekey": class_questions.rekey,
        "workbook": statistics_tables.workbook,
    },
    documents=[ANALYSIS],
    reconcile=reconcile,
    migrate=migrate,
)
