"""Links that open an item on the Item page or the opening page."""

from urllib.parse import urlencode

from irtcore import MODELS, Dichotomization, Item, model_of
from irtcore.items.parametric import ParametricItem

from ...live.addresses import link_to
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


def family_key(rule: type[Dichotomization]) -> str:
    """What the opening page's links call a rule."""
    return rule.author.lower()


def _sides(item: Item) -> dict[str, str]:
    """The settings that put an item on its family's side, and match the other side to it."""
    if item.n_categories == 2:
        return {}
    return {"match": "right"} if item.rule.adds_logits else {"right": family_key(item.rule), "match": "left"}


def _query(name: str, item: ParametricItem, keys: list[str], **more: str) -> str:
    values = {key: _FIELDS[key].write(getattr(item, key)) for key in keys}
    scoring = {"first": item.lowest_score, "labels": LABELS.write(item.labels), "name": name}
    return urlencode(more | {"theta": "0"} | values | scoring, safe=",")


def item_queries(name: str, item: ParametricItem) -> dict[str, str]:
    """The pages that can show an item, each with the query that does."""
    if item.n_categories > MOST_SLIDER_CATEGORIES:
        return {}
    queries, model = {}, str(model_of(item))
    if isinstance(item, Item) and item.n_categories == 2:
        item = item.centred()
    if model:
        keys = [key for key in MODELS[model].keywords if key in _FIELDS]
        ogive = {"ogive": item.ogive} if isinstance(item, Item) else {}
        queries["/item"] = _query(name, item, keys, model=model, **ogive)
    if isinstance(item, Item) and item.ogive == "logistic":
        queries["/"] = _query(name, item, ["b", "a", "c", "d", "steps", "D"], **_sides(item))
    return queries


def item_links(name: str, item: ParametricItem) -> list[Node]:
    titles = {"/item": "Item page", "/": "Both families"}
    return [
        el("a.button", titles[path], href=link_to(path, query))
        for path, query in item_queries(name, item).items()
    ]
