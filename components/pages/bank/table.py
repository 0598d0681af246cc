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
from ...widgets.words import counted, percent
from ..advising import name_button
from . import choosing
from .editing import drop_button, editable
from .figures import Figures
from .own_words import Headline, cut_short
from .state import BANK, OpenBank, model_name, short_model

COLUMNS = {
    "file": "No.",
    "name": "Item",
    "model": "Model",
    "a": "Slope a",
    "b": "Location b",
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


def _model_cell(bank: OpenBank, name: str) -> Node:
    item = bank.listed[name]
    if not isinstance(item, Item) or item.n_categories == 2:
        return model_name(item)
    family = next(key for key in FAMILIES if MODELS[key].dichotomization == item.dichotomization)
    options = {key: model_name(item) if key == family else short_model(key) for key in FAMILIES}
    # Where the file left the model open, saying which it is corrects the reading, and is no edit.
    does: dict[str, Prop] = (
        {"data_task": action("correct-model", name), "data_files": bank.origin.files}
        if "model" in bank.origin.choices and name in bank.original
        else {"data_action": action("cell", name, "model")}
    )
    return menu(options, family, f"Model of {name}", **does)


def _cell(figures: Figures, position: int, key: str, by: str) -> Node:
    """An item's cell in the column `key`, or in the owner's column titled `by`."""
    bank, name = figures.bank, figures.bank.listed.names[position]
    if by:
        text = bank.listed.details[by][position]
        return el("td.own", cut_short(text), classes="long" * (len(text) > 16))
    if key == "model":
        return el("td", _model_cell(bank, name))
    if key == "cut":
        return el(
            "td", "" if name in bank.dropped else percent(held(figures.share(name))), classes="on-release"
        )
    text, does = parameter_text(bank.listed[name], key), action("cell", name, key)
    box = el(
        "input.quiet",
        classes=key * (key == "steps"),
        value=text,
        data_action=does,
        aria_label=f"{key} of {name}",
    )
    return el("td", box if text else None)


def _last_page(order: list[int]) -> int:
    return max(1, -(-len(order) // _ROWS))


def _title(scene: Scene, key: str, by: str) -> Node:
    is_sorted, down = (key, by) == (scene["sort"], scene["by"]), scene["descending"]
    label = (by or COLUMNS[key]) + (" ↓" if down else " ↑") * is_sorted
    hint = "Its share of the information at the cut" if key == "cut" else None
    return el(
        "th",
        button(label, action("sort", key, by), repeats=True, classes="plain content", title=hint),
        scope="col",
        aria_sort=("descending" if down else "ascending") if is_sorted else None,
    )


def _tools(scene: Scene, count: int, page: int, last: int) -> Node:
    def turn(sign: str, by: int, label: str) -> Node:
        is_at_end = not 1 <= page + by <= last
        return button(
            sign, action("leaf", by), repeats=True, aria_label=label, disabled=is_at_end, classes="small"
        )

    pager = (
        turn("‹", -1, "Previous page"),
        el("span.note", f"Page {page:,} of {last:,}"),
        turn("›", 1, "Next page"),
    )
    said = counted(count, "item") + " found" * choosing.is_narrowed(scene)
    return el("div.row.item-tools", choosing.many_at_once(scene), el("span.note", said), *pager * (last > 1))


def items_table(scene: Scene, figures: Figures, *, is_brief: bool = False) -> list[Node]:
    """The table's tools, and a page of it. One that `is_brief` fits half the width of the page."""
    bank, ticked = figures.bank, choosing.ticked(scene)
    order, headline = _order(scene, bank.listed), Headline(bank.listed)
    page = min(scene["page"], last := _last_page(order))
    others = [x for x in owners_details(bank.listed.details) if x not in (headline.topic, headline.wording)]
    columns = [("own", headline.topic)] * bool(headline.topic)
    columns += [(key, "") for key in (["b"] if is_brief else list(COLUMNS)[2:])]
    columns += [("own", title) for title in others if not is_brief]

    def rows_of(position: int) -> Iterator[Node]:
        name = bank.listed.names[position]
        tick = button(
            "✓" * (name in ticked),
            action("tick", name),
            aria_pressed=name in ticked,
            aria_label=f"Tick {name}",
            classes="small",
            title="To draw it too, or to keep or drop many at once",
        )
        yield el(
            "tr",
            el("td", tick, f" {position + 1}"),
            el("th", name_button(name, figures.name), scope="row"),
            *(_cell(figures, position, *column) for column in columns),
            el("td", drop_button(name, name in bank.dropped)),
            key=name,
            classes="dropped" if name in bank.dropped else "edited" * (name in bank.edits),
        )
        if words := headline.text(headline.wording, name):
            cells = el("td", el("p.note", words), colSpan=2 + len(columns)), el("td")
            yield el(
                "tr.wording-row", *cells, key=f"{name}\nwording", data_of=name, data_column=headline.wording
            )

    rows = (row for position in order[(page - 1) * _ROWS : page * _ROWS] for row in rows_of(position))
    head = el("tr", *(_title(scene, *column) for column in [("file", ""), ("name", ""), *columns]), el("td"))
    grid = el("table.items.prose", el("thead", head), el("tbody", *rows), classes="brief" * is_brief)
    nothing = el("p.padded", "No item fits. Empty the search, or list all items.")
    return [_tools(scene, len(order), page, last), grid if order else nothing]


def leaf(scene: Scene, by: int) -> Scene:
    last = _last_page(_order(scene, scene.document(BANK).listed))
    return scene.replace(page=min(last, max(1, min(scene["page"], last) + by)))


def sort_by(scene: Scene, key: str, by: str = "") -> Scene:
    turned = (scene["sort"], scene["by"]) == (key, by) and not scene["descending"]
    return scene.set("sort", key).set("by", by).replace(descending=int(turned), page=1)
