"""The table of items: sortable, editable, and a page at a time."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from irtcore import MODELS, Bank, Item, NominalItem, model_of
from irtcore.checks.checked_items import owners_details
from irtcore.files.entries import FAMILIES
from irtcore.numerals import as_number, number
from irtcore.ties import rising_order

from ...live.fields import Choice, Text, flag
from ...live.nodes import Node, Prop, el, held
from ...live.scene import Scene
from ...widgets.controls import action, button, menu
from ...widgets.tables import scrolling
from ...widgets.words import percent
from ..advising import name_button
from . import choosing
from .editing import drop_button, editable
from .figures import Figures
from .own_words import Headline, cut_short
from .state import BANK, model_name, short_model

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
FIELDS = (
    Choice("sort", "file", COLUMNS | {"own": "A column of the owner's"}, display=True),
    Text("by", "", 200, display=True),
    flag("descending"),
)


def _sortable(cells: Sequence[str]) -> ArrayLike:
    numbers = [as_number(cell) if cell else np.nan for cell in cells]
    return (
        np.array([cell.casefold() for cell in cells], object) if None in numbers else np.array(numbers, float)
    )


def _order(scene: Scene, bank: Bank) -> list[int]:
    key = scene["sort"]
    others: dict[str, Callable[[], ArrayLike]] = {
        "file": lambda: np.arange(len(bank)),
        "name": lambda: _sortable(bank.names),
        "own": lambda: _sortable(bank.details.get(scene["by"], bank.names)),
        "model": lambda: bank.column(model_of, object),
        "steps": lambda: bank.column(lambda items: items.n_categories),
        "cut": lambda: bank.item_information(scene["cut"]),
    }
    values = np.asarray(others[key]() if key in others else bank.column(lambda x: getattr(x, key, np.nan)))
    rising = rising_order(values, scale=0) if values.dtype == float else values.argsort(kind="stable")
    order = rising[:: -1 if scene["descending"] else 1]
    return order[choosing.found(scene)[order]].tolist()


def parameter_text(item: Item | NominalItem, key: str) -> str:
    if not isinstance(item, Item) or key not in editable(item):
        return ""
    return ", ".join(map(number, item.steps)) if key == "steps" else number(getattr(item, key))


def _own_cell(text: str) -> Node:
    return el("td.own", cut_short(text), classes="long" * (len(text) > 16))


def _row(figures: Figures, position: int, also: list[str], own: tuple[list[str], list[str]]) -> Node:
    """`own` are the owner's columns that come before the parameters, and those after them."""
    name = figures.bank.listed.names[position]
    item, dropped = figures.bank.listed[name], name in figures.bank.dropped
    model: Node = model_name(item)
    if isinstance(item, Item) and item.n_categories > 2:
        family = next(key for key in FAMILIES if MODELS[key].dichotomization == item.dichotomization)
        options = {key: model_name(item) if key == family else short_model(key) for key in FAMILIES}
        origin = figures.bank.origin
        # Where the file left the model open, saying which it is corrects the reading, and is no edit.
        does: dict[str, Prop] = (
            {"data_task": action("correct-model", name), "data_files": origin.files}
            if "model" in origin.choices and name in figures.bank.original
            else {"data_action": action("cell", name, "model")}
        )
        model = menu(options, family, f"Model of {name}", **does)
    ticked = name in also
    tick = button(
        "✓" if ticked else "",
        action("tick", name),
        aria_pressed=ticked,
        aria_label=f"Tick {name}",
        classes="small",
        title="To draw it too, or to keep or drop many at once",
    )
    boxes = (
        el(
            "input.quiet",
            classes=key * (key == "steps"),
            value=text,
            data_action=action("cell", name, key),
            aria_label=f"{key} of {name}",
        )
        if (text := parameter_text(item, key))
        else None
        for key in ("a", "b", "c", "d", "steps")
    )
    share = None if dropped else el("span.on-release", percent(held(figures.share(name))))
    before, after = ([_own_cell(figures.bank.listed.details[x][position]) for x in titles] for titles in own)
    return el(
        "tr",
        el("td", tick, f" {position + 1}"),
        el("th", name_button(name, figures.name), scope="row"),
        *before,
        *(el("td", cell) for cell in (model, *boxes, share)),
        *after,
        el("td", drop_button(name, dropped)),
        key=name,
        classes="dropped" if dropped else "edited" if name in figures.bank.edits else "",
    )


def _last_page(order: list[int]) -> int:
    return max(1, -(-len(order) // _ROWS))


def items_table(scene: Scene, figures: Figures, also: list[str], classes: str) -> list[Node]:
    order = _order(scene, figures.bank.listed)
    last = _last_page(order)
    page = min(scene["page"], last)

    bank, headline = figures.bank.listed, Headline(figures.bank.listed)
    others = [
        title for title in owners_details(bank.details) if title not in (headline.topic, headline.wording)
    ]
    own = [headline.topic] * bool(headline.topic), others

    def title(key: str, by: str = "") -> Node:
        sorted_by, down = (key, by) == (scene["sort"], scene["by"]), scene["descending"]
        label = (by or COLUMNS[key]) + (" ↓" if down else " ↑") * sorted_by
        hint = "Its share of the information at the cut" if key == "cut" else None
        return el(
            "th",
            button(label, action("sort", key, by), repeats=True, classes="plain content", title=hint),
            scope="col",
            aria_sort=("descending" if down else "ascending") if sorted_by else None,
        )

    def rows_of(position: int) -> Iterator[Node]:
        yield _row(figures, position, also, own)
        if words := headline.text(headline.wording, name := bank.names[position]):
            cell = el("td", el("p.note", words), colSpan=len(COLUMNS) + sum(map(len, own)))
            yield el(
                "tr.wording-row",
                cell,
                el("td"),
                key=f"{name}\nwording",
                data_of=name,
                data_column=headline.wording,
            )

    rows = (row for position in order[(page - 1) * _ROWS : page * _ROWS] for row in rows_of(position))
    usual, (before, after) = list(map(title, COLUMNS)), ([title("own", x) for x in titles] for titles in own)
    head = el("tr", *usual[:2], *before, *usual[2:], *after, el("td"))
    grid = el("table.items.prose", el("thead", head), el("tbody", *rows))
    nothing = None if order else el("p.padded", "No item fits. Empty the search, or list all items.")
    pager = el(
        "div.row.item-tools",
        *choosing.tools(scene),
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
    return [pager, scrolling("Items", grid, nothing, classes=f"fills twice{classes}")]


def leaf(scene: Scene, by: int) -> Scene:
    last = _last_page(_order(scene, scene.document(BANK).listed))
    return scene.replace(page=min(last, max(1, min(scene["page"], last) + by)))


def sort_by(scene: Scene, key: str, by: str = "") -> Scene:
    turned = (scene["sort"], scene["by"]) == (key, by) and not scene["descending"]
    return scene.set("sort", key).set("by", by).replace(descending=int(turned), page=1)
