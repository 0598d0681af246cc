"""Links that open an item on the Item page or the opening page."""

from urllib.parse import urlencode

from irtcore import MODELS, Item, model_of
from irtcore.items.parametric import ParametricItem

from ...live.nodes import Node, el
from . import parameters
from .labels import LABELS, MOST_SLIDER_CATEGORIES

_FIELDS = {
    each.name: each
    for each in (
        parameters.A,
        parameters.B,
        parameters.C,
        parameters.D,
        parameters.STEPS,
        parameters.SCALE,
        parameters.OPTION_SLOPES,
        parameters.INTERCEPTS,
    )
}
_SIDES = {
    "adjacent": {"match": "right"},
    "cumulative": {"match": "left"},
    "sequential": {"right": "tutz", "match": "left"},
}


def _link(label: str, path: str, name: str, item: ParametricItem, keys: list[str], **more: str) -> Node:
    values = {key: _FIELDS[key].write(getattr(item, key)) for key in keys}
    scoring = {"first": item.lowest_score, "labels": LABELS.write(item.labels), "name": name}
    return el(
        "a.button", label, href=f".{path}?{urlencode(more | {'theta': '0'} | values | scoring, safe=',')}"
    )


def item_links(name: str, item: ParametricItem) -> list[Node]:
    if item.n_categories > MOST_SLIDER_CATEGORIES:
        return []
    links, model = [], model_of(item)
    if isinstance(item, Item) and item.n_categories == 2:
        item = item.centred()
    if model:
        keys = [key for key in MODELS[model].keywords if key in _FIELDS]
        ogive = {"ogive": item.ogive} if isinstance(item, Item) else {}
        links.append(_link("Item page", "/item", name, item, keys, model=model, **ogive))
    if isinstance(item, Item) and item.ogive == "logistic":
        sides = _SIDES[item.dichotomization] if item.n_categories > 2 else {}
        links.append(_link("Both families", "/", name, item, ["b", "a", "c", "d", "steps", "D"], **sides))
    return links
