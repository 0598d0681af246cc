"""Drop, add and change items: by sliders for the chosen one, or by the table's cells."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from irtcore import MODELS, Bank, InputError, Item, NominalItem
from irtcore.files.entries import LONGEST_NAME, check_count
from irtcore.items.locations import has_empty_bottom, without_bottom
from irtcore.items.reversing import can_be_reversed, reversed_item
from irtcore.limits import MOST_CATEGORIES
from irtcore.texts import clean

from ...live.fields import AnyField, Number
from ...live.nodes import Node, el, to_json
from ...live.page import Action, Outcome
from ...live.scene import Scene
from ...widgets.controls import action, button, slider
from ...widgets.dialog import dialog
from ...widgets.folds import more
from ...widgets.parts import part
from ...widgets.words import exact
from ..item_parts import parameters
from ..item_parts.links import item_links
from .new_items import KINDS, new_item, title_of, usual_rule
from .state import BANK, chosen_name

FIELDS: tuple[AnyField, ...] = (
    *(replace(each, in_link=False) for each in (parameters.B, parameters.A, parameters.C, parameters.D)),
    *(
        replace(each, in_link=False, counts=(1, MOST_CATEGORIES))
        for each in (parameters.STEPS, parameters.OPTION_SLOPES, parameters.INTERCEPTS)
    ),
)
"""The chosen item's parameters. They live in the bank, not in the link."""
_BY_NAME = {each.name: each for each in FIELDS}
POPULATION = (
    Number("mean", 0.0, None, symbol="Mean of θ", limits=(-12, 12), in_link=False),
    Number("sd", 1.0, None, symbol="SD of θ", limits=(0.01, 12), in_link=False),
)


def editable(item: Item | NominalItem) -> list[str]:
    if not isinstance(item, Item):
        return list(item.LISTS)
    asymptotes = ["c", "d"] if item.n_categories == 2 or item.c or item.d != 1 else []
    return ["b", "a", *asymptotes, *["steps"] * (item.n_categories > 2)]


def _chosen(scene: Scene) -> Item | NominalItem:
    return scene.document(BANK).listed[chosen_name(scene)]


def unused(scene: Scene) -> set[str]:
    return set(_BY_NAME) - set(editable(_chosen(scene)))


def settle(scene: Scene) -> Scene:
    item, population = _chosen(scene), scene.document(BANK).original.population
    return scene.replace(
        mean=population.mean,
        sd=population.sd,
        **{
            key: tuple(np.ravel(value).tolist()) if key in item.LISTS else value
            for key, value in item.arguments.items()
            if key in _BY_NAME
        },
    )


def _put(scene: Scene, name: str, item: Item | NominalItem) -> Scene:
    bank = scene.document(BANK)
    is_as_opened = name in bank.original and bank.original[name] == item
    return scene.write(
        BANK, replace(bank, edits=bank.edits.edited({name: None if is_as_opened else item}))
    ).replace(item=name)


def on_change(_: Scene, scene: Scene, key: str) -> Scene:
    if key == "item" and scene["item"]:
        return scene.replace(item=scene.document(BANK).present_name(scene["item"]))
    if key in ("mean", "sd"):
        # It is no change to the items, so "before" and "after" are both judged by it.
        bank = scene.document(BANK)
        original = bank.original.with_population(**{key: scene[key]})
        return scene.write(BANK, replace(bank, original=original, has_own_population=True))
    if key in _BY_NAME:
        return _put(scene, chosen_name(scene), _chosen(scene).replace(**{key: scene[key]}))
    return scene


def edit_cell(scene: Scene, name: str, key: str, text: str) -> Scene:
    name = scene.document(BANK).present_name(name)
    item = scene.document(BANK).listed[name]
    try:
        if key == "model":
            return _put(scene, name, item.replace(dichotomization=MODELS[text].dichotomization))
        value = _BY_NAME[key].parse(text)
        is_resized = key == "steps" and len(value) != item.n_categories - 1
        return _put(scene, name, item.replace(**{key: value}, labels=() if is_resized else item.labels))
    except InputError as error:
        raise InputError(f"“{name}” was not changed. {error}") from None


def remove_empty(scene: Scene) -> Scene:
    bank = scene.document(BANK)
    found = (bank.current.names[i] for i in np.flatnonzero(bank.current.column(has_empty_bottom, bool)))
    mended = {name: without_bottom(item) for name in found if isinstance(item := bank.current[name], Item)}
    return scene.write(BANK, replace(bank, edits=bank.edits.edited(mended)))


def reverse(scene: Scene, names: Iterable[str]) -> Scene:
    """Reverse the items that still run backwards, so that asking twice does no harm."""
    bank = scene.document(BANK)
    items = {name: bank.listed[name] for name in map(bank.present_name, names)}
    mended = {
        name: reversed_item(item)
        for name, item in items.items()
        if isinstance(item, Item) and item.a < 0 and can_be_reversed(item)
    }
    return scene.write(BANK, replace(bank, edits=bank.edits.edited(mended)))


def drop(scene: Scene, names: Iterable[str]) -> Scene:
    bank = scene.document(BANK)
    dropped = bank.dropped | {bank.present_name(name) for name in names}
    if len(dropped) == len(bank.listed):
        raise InputError("At least one item must stay in the bank.")
    # With none named, the first item is the chosen one. It stays so, to be restored in place.
    return scene.write(BANK, replace(bank, dropped=dropped)).replace(item=chosen_name(scene))


def restore(scene: Scene, name: str) -> Scene:
    bank = scene.document(BANK)
    return scene.write(BANK, replace(bank, dropped=bank.dropped - {bank.present_name(name)}))


def add(scene: Scene, model: str) -> Scene:
    """A new item starts at the cut, where it adds the most."""
    opened = scene.document(BANK)
    bank = opened.listed
    check_count(len(bank) + 1)
    name = next(name for number in range(1, len(bank) + 2) if (name := f"New item {number}") not in bank)
    added = Bank({name: new_item(opened.current, model).replace(b=scene["cut"])})
    added = Bank.from_stacks([name], added.stacks, added.labels, rules={name: usual_rule(opened.current)})
    return scene.write(BANK, replace(opened, edits=opened.edits.edited(added))).replace(item=name)


def rename(scene: Scene, old: str, text: str) -> Scene:
    bank, new = scene.document(BANK), clean(text)[:LONGEST_NAME].strip()
    old = bank.present_name(old)
    if not new or (new in bank.listed and new != old):
        raise InputError("Each item needs a name of its own, so this one was not changed.")
    dropped = frozenset(new if name == old else name for name in bank.dropped)
    former = {was: new if now == old else now for was, now in bank.renamed.items()} | {old: new}
    renamed = replace(
        bank,
        renamed=former,
        original=bank.original.renamed(old, new),
        edits=bank.edits.renamed(old, new),
        dropped=dropped,
        described={new if name == old else name: texts for name, texts in bank.described.items()},
    )
    return scene.write(BANK, renamed).replace(item=new)


def drop_button(name: str, is_dropped: bool) -> Node:
    label = "Restore" if is_dropped else "Drop"
    return button(
        label, action("restore", name) if is_dropped else action("drop", [name]), aria_label=f"{label} {name}"
    )


def offer_items(scene: Scene) -> Outcome:
    bank = scene.document(BANK).current
    kinds = (button(title_of(bank, kind), action("add", kind)) for kind in KINDS)
    return Outcome(scene, dialog=dialog("Add an item at the cut", el("div.row.wrapping", *kinds)))


def population_boxes(scene: Scene) -> Node:
    boxes = (
        el(
            "label",
            title,
            el("input.box", value=exact(scene[key]), data_set=key, aria_label=f"{title} of the population"),
        )
        for key, title in (("mean", "Mean"), ("sd", "SD"))
    )
    both = el("div.figure.population", el("span", "for persons whose θ has"), el("div.row", *boxes))
    return part("population", "The persons' mean and SD", both, is_given=True)


def links_of_chosen(scene: Scene) -> list[Node]:
    links = item_links(chosen_name(scene), _chosen(scene))
    return [el("p.note", "See the chosen item on:"), *links] if links else []


def editor(scene: Scene) -> list[Node]:
    bank, name = scene.document(BANK), chosen_name(scene)
    box = el(
        "input",
        value=name,
        data_action=action("rename", name),
        aria_label="Name of the chosen item",
        maxLength=LONGEST_NAME,
    )
    sliders = {
        key: slider(scene, key, compact=each.place is not None)
        for key, each in scene.sliders.items()
        if key != "cut"
    }
    # It goes by the item as it was opened, so that a slider does not leave the fold while it is in use.
    opened = bank.original[name].arguments if name in bank.original else {}
    folded = {
        word: sliders.pop(key)
        for key, word, usual in (("c", "guessing", 0), ("d", "slips", 1))
        if key in sliders and opened.get(key) == usual
    }
    rest = more(*folded.values(), title=" and ".join(folded).capitalize()) if folded else None
    return [
        el("div.row", box, drop_button(name, name in bank.dropped)),
        el("div.sliders", *sliders.values(), rest, data_subject=to_json({"item": name}).decode()),
    ]


ACTIONS: dict[str, Action] = {
    "cell": edit_cell,
    "drop": drop,
    "restore": restore,
    "reverse": reverse,
    "remove-empty": remove_empty,
    "offer": offer_items,
    "add": add,
    "rename": rename,
}
