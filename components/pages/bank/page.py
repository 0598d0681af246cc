"""An item writer's own bank: open it, see what is wrong, try a change."""

from dataclasses import replace

from irtcore.arrays import Array
from irtcore.numerals import number

from ...live.documents import OWN
from ...live.fields import AnyField, Choice, Number, Text
from ...live.nodes import Node, Prop, each, el
from ...live.page import Frame, Page
from ...live.scene import Scene
from ...widgets.controls import action, button, heading, setting, slider, view_bar
from ...widgets.files import file_button, keeping_note, recent_button, task_button, undo_button
from ...widgets.folds import dropdown, more
from ...widgets.parts import part
from ...widgets.tables import figure, scrolling, sentence
from ...widgets.words import counted, exact, listed, numbers, percent, significant
from ..advising import list_beside, name_button, wright_map
from ..item_parts.parameters import track_of
from . import (
    adaptive_view,
    choosing,
    describing,
    editing,
    form_view,
    linking,
    opening,
    report,
    scoring,
    sitting,
    sums,
    table,
    wishes,
)
from .facts import facts_of
from .figures import Figures, axis_for
from .findings import findings_list
from .state import BANK

_VIEWS = {
    "review": "Items",
    "form": "Short form",
    "test": "Sum to score",
    "items": "Table of parameters",
    "map": "Wright map",
    "adaptive": "Adaptive test",
}
_FOLDED = ("items", "map", "adaptive")
_RANKED = 6
_DRAWN_TOO = 4
FIELDS: tuple[AnyField, ...] = (
    Choice("view", "review", _VIEWS, label="View", display=True),
    Number(
        "cut",
        0.0,
        lambda values: track_of(axis_for(values["cut"], values["mean"], values["sd"])),
        symbol="θ",
        label="cut score",
        limits=(-sums.FARTHEST_CUT, sums.FARTHEST_CUT),
    ),
    Text("item", "", 120),
    *table.FIELDS,
    *choosing.FIELDS,
    linking.FIELD,
    *editing.FIELDS,
    *editing.POPULATION,
    *sitting.FIELDS,
    *wishes.FIELDS,
)


def _panels(scene: Scene, figures: Figures) -> list[Node]:
    bank, view = figures.bank.current, scene["view"]
    # Lists are worked out for the bank as it is held, so a drag of the chosen item outdates them.
    lags = "on-release" * (figures.reading.item.shape[0] > 1)
    if view == "test":
        rows = [
            heading("For the whole bank", task_button("↓ CSV", action("save-sums"))),
            sums.counting_menu(figures.bank.listed),
            *sums.sums_table(bank, figures.after.value("expected")),
        ]
        curves = el("div.column", *map(figures.test_plot, ("expected", "information", "error")))
        return [list_beside("From sum score to θ", rows, curves, lags)]
    if view == "map":
        names = wright_map(
            bank,
            figures.cut,
            lambda name: name_button(name, figures.name),
            24,
            bank.population.shares_between,
            is_still=bool(scene["against"]),
        )
        return [scrolling("Wright map", names, classes=f"fills {lags}")]
    also = [name for name in choosing.ticked(scene) if name != figures.name][-_DRAWN_TOO:]
    plots = figures.item_plot(also), figures.test_plot("information")
    if view == "review":
        return [list_beside("Findings", findings_list(scene, figures), el("div.column", *plots), lags)]
    tools, *grid = table.items_table(scene, figures)
    return [
        tools,
        scrolling("Items", *grid, classes=f"fills twice {lags}"),
        el("div.columns", *(el("div.column", plot) for plot in plots)),
    ]


def _ranking(figures: Figures) -> Node:
    places, shares = figures.best(_RANKED)
    rows = []
    for columns, own in zip(places.T, shares.T, strict=True):
        names = each(figures.names.__getitem__, columns)
        pick = button(names, each(lambda name: setting(item=name), names), classes="plain name content")
        rows.append(el("li", pick, el("span", each(percent, own))))
    return more(el("ol.ranking", *rows), title="Adding most at the cut")


def _readout(scene: Scene, figures: Figures) -> list[Node]:
    def compared(label: str, before: Array, after: Array, digits: int, **props: Prop) -> Node:
        def write(old: float, new: float) -> str:
            texts = [significant(x, digits) for x in (old, new)]
            return texts[1] if texts[0] == texts[1] else " → ".join(texts)

        return figure(label, each(write, before, after), **props)

    def say(old: float, new: float, cut: float) -> str:
        if new != new:
            return "These steps are out of order, which a graded item cannot be."
        if abs(new - old) <= 1e-9 * old or not old:
            return (
                f"At θ = {number(cut)} the information is {significant(new, 1)}."
                " Drop or edit an item to see what that costs."
            )
        return (
            f"The changes {'add' if new > old else 'cost'} {percent(abs(new - old) / old)} of the"
            " information at the cut."
        )

    before, after = figures.before, figures.after
    at_the_cut = el(
        "div.stack",
        el("h2", each(lambda cut: f"At the cut, θ = {exact(cut)}", figures.cut)),
        compared("Standard error", before.value("error"), after.value("error"), 3, id="error-at-cut"),
        compared(
            "Expected sum score",
            before.value("expected"),
            after.value("expected"),
            1 if len(figures.names) < 500 else 0,
        ),
    )
    return [
        at_the_cut,
        compared("Reliability", before.reliability, after.reliability, 3, id="reliability"),
        editing.population_boxes(scene),
        sentence(each(say, before.value("information"), after.value("information"), figures.cut)),
        el("p", figures.on_decisions, id="wrong-decisions"),
        _ranking(figures),
    ]


def frame(scene: Scene) -> Frame:
    bank = scene.document(BANK)
    size = counted(len(bank.current), "item") + (f", {len(bank.dropped):,} dropped" if bank.dropped else "")
    described = f"{size}: {bank.kinds}"
    source = [
        el(
            "div.row",
            file_button("Open a file…", opening.ACCEPTS, multiple=True),
            button("Paste…", action("paste")),
        ),
        el(
            "div.source",
            el("b", bank.title, id="bank-title"),
            el("p.note", described),
            el("p.note.wrong", f"No item is left on {listed(lost, 'or', 5)}.", id="lost-topics")
            if (lost := bank.lost_topics)
            else None,
        ),
    ]
    if scene["view"] in ("adaptive", "form"):
        is_form = scene["view"] == "form"
        view = (form_view if is_form else adaptive_view).frame(scene)
        return replace(
            view,
            controls=[*source, *view.controls] if is_form else [*view.controls, heading("The bank"), *source],
            panels=[view_bar(scene, folded=_FOLDED), *view.panels],
            caption=f"{bank.title}, {described}. The population has {bank.current.population}",
        )
    figures = Figures(scene)
    as_sum = el(
        "input.box", value=numbers(figures.after.value("expected"), 1), data_action=action("cut-at-sum")
    )
    controls = [
        *source,
        el(
            "div.row",
            undo_button(BANK),
            dropdown("Save", *report.BUTTONS),
            dropdown(
                "More",
                button("Score persons…", action("offer-scoring")),
                button("Add an item…", action("offer")),
                button("Topic and wording…", action("offer-describing")),
                opening.account_button(bank),
                recent_button(BANK),
                button("Template", action("template")),
                *editing.links_of_chosen(scene),
            ),
        ),
        keeping_note(BANK.link_name(bank).startswith(OWN)),
        slider(scene, "cut"),
        part(
            "expected-box",
            "The cut as a sum score",
            el("label.heading", el("span", "or as a sum score"), as_sum),
        ),
        heading("Chosen item"),
        *editing.editor(scene),
    ]
    search = choosing.search_tools(scene) if scene["view"] in ("review", "items") else None
    return Frame(
        controls,
        [view_bar(scene, search, folded=_FOLDED), *_panels(scene, figures)],
        _readout(scene, figures),
        facts_of(figures),
        caption=f"θ is the cut, and the parameters are those of {figures.name}. {bank.title}, {described}",
        downloads=[
            el("h3", "The bank as a table, or its review to print"),
            el("div.row.wrapping", *report.BUTTONS),
        ],
    )


def _unused(scene: Scene) -> set[str]:
    of_sitting, of_form, of_item = ({each.name for each in x.FIELDS} for x in (sitting, wishes, editing))
    if scene["view"] == "adaptive":
        return sitting.unused(scene) | of_form | of_item | {"cut"}
    if scene["view"] == "form":
        return of_sitting | of_item | {"cut"}
    return editing.unused(scene) | of_sitting | of_form


PAGE = Page(
    "/bank",
    "Bank",
    FIELDS,
    frame,
    settle=lambda scene: wishes.settle(sitting.settle(editing.settle(scene))),
    unused=_unused,
    on_change=lambda before, after, name: sitting.on_change(
        before, editing.on_change(before, wishes.on_change(after, name), name), name
    ),
    actions=opening.ACTIONS
    | sitting.ACTIONS
    | editing.ACTIONS
    | choosing.ACTIONS
    | describing.ACTIONS
    | wishes.ACTIONS
    | sums.ACTIONS
    | {
        "sort": table.sort_by,
        "leaf": table.leaf,
        "report": report.report,
        **scoring.ACTIONS,
    },
    tasks=opening.TASKS
    | describing.TASKS
    | {"save": report.save, "save-form": wishes.save, "save-sums": sums.save, **scoring.TASKS},
    documents=[BANK],
    reconcile=linking.reconcile,
)
