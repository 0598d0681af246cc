"""The table of items: sortable, editable, and a page at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from irtcore import MODELS, Bank, Item, NominalItem, model_of
from irtcore.files.entries import FAMILIES
from irtcore.numerals import number
from irtcore.ties import rising_order

from ...live.nodes import Node, Prop, el, held
from ...live.scene import Scene
from ...widgets.controls import action, button, menu
from ...widgets.tables import scrolling
from ...widgets.words import percent
from ..advising import name_button
from .editing import drop_button, editable
from .figures import Figures, names_in
from .state import BANK, chosen_name, model_name, short_model

COLUMNS = {
    "file": "No.",
    "name": "Item",
    "model": "Model",
    "a": "a",
    "b": "b",
    "c": "c",
    "d": "d",
    "steps": "Steps",
    "cut": "At the cut",
}
_ROWS = 25


def _order(scene: Scene, bank: Bank) -> list[int]:
    key = scene["sort"]
    others: dict[str, Callable[[], ArrayLike]] = {
        "file": lambda: np.arange(len(bank)),
        "name": lambda: [name.casefold() for name in bank],
        "model": lambda: bank.column(model_of, object),
        "steps": lambda: bank.column(lambda items: items.n_categories),
        "cut": lambda: bank.item_information(scene["cut"]),
    }
    values = np.asarray(others[key]() if key in others else bank.column(lambda x: getattr(x, key, np.nan)))
    rising = rising_order(values, scale=0) if values.dtype == float else values.argsort(kind="stable")
    order = rising[:: -1 if scene["descending"] else 1].tolist()
    wanted = scene["find"].casefold().strip()
    return [i for i in order if wanted in bank.names[i].casefold()] if wanted else order


def parameter_text(item: Item | NominalItem, key: str) -> str:
    if not isinstance(item, Item) or key not in editable(item):
        return ""
    return ", ".join(map(number, item.steps)) if key == "steps" else number(getattr(item, key))


def _row(scene: Scene, figures: Figures, position: int, also: list[str]) -> Node:
    name = figures.bank.listed.names[position]
    item, dropped = figures.bank.listed[name], name in figures.bank.dropped
    model: Node = model_name(item)
    if isinstance(item, Item) and item.n_categories > 2:
        own = next(key for key in FAMILIES if MODELS[key].dichotomization == item.dichotomization)
        options = {key: model_name(item) if key == own else short_model(key) for key in FAMILIES}
        origin = figures.bank.origin
        # Where the file left the model open, saying which it is corrects the reading, and is no edit.
        does: dict[str, Prop] = (
            {"data_task": action("correct-model", name), "data_files": origin.files}
            if "model" in origin.choices and name in figures.bank.original
            else {"data_action": action("cell", name, "model")}
        )
        model = menu(options, own, f"Model of {name}", **does)
    ticked = name in also or name == figures.name
    tick = button(
        "✓" if ticked else "",
        action("tick", name),
        aria_pressed=ticked,
        aria_label=f"Draw {name} too",
        classes="small",
        disabled=name == figures.name,
    )
    boxes = (
        el("input.quiet", value=text, data_action=action("cell", name, key), aria_label=f"{key} of {name}")
        if (text := parameter_text(item, key))
        else None
        for key in ("a", "b", "c", "d", "steps")
    )
    cells = [
        model,
        *boxes,
        None if dropped else el("span.on-release", percent(held(figures.share(name)))),
        drop_button(name, dropped),
    ]
    return el(
        "tr",
        el("td", tick, f" {position + 1}"),
        el("th", name_button(name, figures.name), scope="row"),
        *(el("td", cell) for cell in cells),
        key=name,
        classes="dropped" if dropped else "edited" if name in figures.bank.edits else "",
    )


def _last_page(order: list[int]) -> int:
    return max(1, -(-len(order) // _ROWS))


def items_table(scene: Scene, figures: Figures, also: list[str], classes: str) -> list[Node]:
    order = _order(scene, figures.bank.listed)
    last = _last_page(order)
    page = min(scene["page"], last)

    def title(key: str) -> Node:
        sorted_by, down = key == scene["sort"], scene["descending"]
        label = COLUMNS[key] + (" ↓" if down else " ↑") * sorted_by
        hint = "Its share of the information at the cut" if key == "cut" else None
        return el(
            "th",
            button(label, action("sort", key), repeats=True, classes="plain content", title=hint),
            scope="col",
            aria_sort=("descending" if down else "ascending") if sorted_by else None,
        )

    rows = (_row(scene, figures, position, also) for position in order[(page - 1) * _ROWS : page * _ROWS])
    grid = el("table.items.prose", el("thead", el("tr", *map(title, COLUMNS), el("td"))), el("tbody", *rows))
    pager = el(
        "div.row",
        el(
            "input",
            value=scene["find"],
            data_set="find",
            classes="" if scene["find"] else "not-pictured",
            placeholder="Find by name",
            aria_label="Find by name",
        ),
        button(
            "‹",
            action("leaf", -1),
            repeats=True,
            aria_label="Previous page",
            disabled=page == 1,
            classes="small",
        ),
        el("span.note", f"Page {page:,} of {last:,}"),
        button(
            "›",
            action("leaf", 1),
            repeats=True,
            aria_label="Next page",
            disabled=page == last,
            classes="small",
        ),
    )
    return [scrolling("Items", grid, classes=f"fills twice{classes}"), pager]


def leaf(scene: Scene, by: int) -> Scene:
    last = _last_page(_order(scene, scene.document(BANK).listed))
    return scene.replace(page=min(last, max(1, min(scene["page"], last) + by)))


def sort_by(scene: Scene, key: str) -> Scene:
    turned = scene["sort"] == key and not scene["descending"]
    return scene.set("sort", key).replace(descending=int(turned), page=1)


def tick(scene: Scene, name: str) -> Scene:
    name = scene.document(BANK).present_name(name)
    also = names_in(scene.document(BANK).listed, scene["also"], chosen_name(scene))
    return scene.replace(
        also=tuple(other for other in also if other != name) if name in also else (*also[-3:], name)
    )
