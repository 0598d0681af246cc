"""What stays the same, whichever items, persons, groups or scale are used."""

from dataclasses import replace

from ...live.fields import AnyField, Choice, Numbers, Track, Whole, Wholes
from ...live.nodes import Node
from ...live.page import Frame, Page
from ...live.removed import REMOVED
from ...live.scene import Scene
from ...plots import palette
from ...widgets.controls import choice, heading, presets, slider, tabs, view_bar
from ...widgets.folds import more
from ..item_lists import ItemLists
from ..item_parts.parameters import LOCATIONS, SLOPES
from . import gaps_view, group_steps_view, groups, groups_view, linking_view, ratings_view, scales_view
from .persons import track_of

TEST = ItemLists(
    {"b": (-1.0, 0.5, 1.5, -2.0, 2.5), "a": (0.7, 2.0, 1.0, 1.4, 0.5), "c": (0.25, 0.1, 0.0, 0.2, 0.15)}, 2, 5
)
_FREED = {"rasch": "b", "2pl": "ab", "3pl": "cab"}
"""What each model adds comes first."""
_OWN_STEPS = [(-2.0, 0.0, 2.0), (-0.4, 0.0, 0.4), (-1.5, 0.5, 1.0), (-1.0, -0.5, 1.5), (-1.0, 0.0, 1.0)]
_VIEWS = {"gaps": "Right or wrong", "ratings": "Rating items", "groups": "Groups", "scales": "Scales"}
_OF_ITEMS: tuple[AnyField, ...] = (
    Choice(
        "model",
        "rasch",
        {"rasch": "Rasch", "2pl": "Own slopes", "3pl": "Guessing"},
        label="Model",
        spelled_out=True,
    ),
    Numbers("theta", (-1.0, 1.0), track_of, symbol="θ", label="level", counts=(2, 2)),
    Numbers("b", TEST.fillers["b"][:3], LOCATIONS, label="difficulty", counts=(2, 5)),
    Numbers("a", TEST.fillers["a"][:3], SLOPES, label="slope", counts=(2, 5), limits=(-100, 100)),
    Numbers(
        "c",
        TEST.fillers["c"][:3],
        Track(0, 0.5, 0.01),
        label="guessing",
        counts=(2, 5),
        limits=(0, 0.99),
    ),
    Numbers("steps", (-1.0, 0.0, 1.0), LOCATIONS, symbol="F", label="shared step", prefix="f", counts=(3, 3)),
    *(
        Numbers(
            f"steps{i}", steps, LOCATIONS, symbol="F", label=f"of item {i}", prefix=f"item{i}f", counts=(3, 3)
        )
        for i, steps in enumerate(_OWN_STEPS, 1)
    ),
    Wholes("pair", (1, 2), (1, 5), 2, label="The gap between", display=True),
    Whole("item", 1, (1, 5), label="Own steps (right side) of", display=True),
)
_STEP_LISTS = {each.name: each.default for each in _OF_ITEMS if each.name.startswith("steps")}
_FORMS = Choice("forms", "one", {"one": "Rescale", "two": "Link two forms"}, label="Task")
FIELDS: tuple[AnyField, ...] = (
    Choice("view", "gaps", _VIEWS, label="View", display=True),
    *_OF_ITEMS,
    *groups.FIELDS,
    _FORMS,
    *scales_view.FIELDS,
    *linking_view.FIELDS,
    REMOVED,
)
_LINKED = "view=scales&forms=two&by=stocking-lord"
_PRESETS = {
    "gaps": {
        "Rasch: parallel lines": "view=gaps&model=rasch",
        "Own slopes: items swap": "view=gaps&model=2pl",
        "Guessing: the lines bend": "view=gaps&model=3pl&a=1,1,1&c=0,0.25,0.1&theta=-2,1",
    },
    "ratings": {"Own steps: items swap": "view=ratings&b=-0.2,0,1.5"},
    "groups": {
        "A gap, yet a fair item": "view=groups&mean=-1",
        "Equal groups, unfair item": "view=groups&mean=0&shift=1",
        "No gap, yet an unfair item": "view=groups&mean=1&shift=1",
        "Curves that cross": "view=groups&mean=0&slope=2.5",
        "One step moves": "view=groups&kind=rating&mean=0&moved=2&move=1.4",
    },
    "scales": {
        "Stretch and shift": "view=scales&times=1.5&plus=1",
        "Shift alone": "view=scales&times=1&plus=1.5",
        "Not yet linked": "view=scales&forms=two",
        "The best link": _LINKED,
        "One anchor got easier": f"{_LINKED}&drift=-1",
        "That anchor left out": f"{_LINKED}&drift=-1&anchors=steady",
    },
}


def _is_about_items(scene: Scene) -> bool:
    return scene["view"] in ("gaps", "ratings")


def _unused_of_items(scene: Scene) -> set[str]:
    """The idle fields of the two views of items. Each keeps the other's numbers in its link."""
    own_steps = {f"steps{i}" for i, steps in enumerate(_OWN_STEPS, 1) if i > len(scene["b"])}
    untouched = {name for name, default in _STEP_LISTS.items() if scene[name] == default}
    return (
        (set("ac") - set(_FREED[scene["model"]]))
        | own_steps
        | (untouched if scene["view"] == "gaps" else set())
    )


def _of_other_views(scene: Scene) -> set[str]:
    """The fields that only other views use. The two views of items count as one."""
    if _is_about_items(scene):
        own = [*_OF_ITEMS]
    elif scene["view"] == "groups":
        own = [x for x in groups.FIELDS if scene["kind"] == "rating" or x.name not in ("moved", "move")]
    else:
        own = [_FORMS, *(scales_view if scene["forms"] == "one" else linking_view).FIELDS]
    return {each.name for each in FIELDS[1:] if each not in own}


def unused(scene: Scene) -> set[str]:
    idle = set() if scene["by"] == "hand" else {"stretch", "slide"}
    return _of_other_views(scene) | (_unused_of_items(scene) if _is_about_items(scene) else idle)


def carry_over(before: Scene, example: Scene) -> Scene:
    """Give an example the other views' numbers. The two views of items share persons and locations."""
    of_the_twin = {"gaps": [*_STEP_LISTS, "item"], "ratings": ["model", "a", "c", "pair"]}
    merged = example.taking(before, [*_of_other_views(example), *of_the_twin.get(example["view"], ())])
    return TEST.sized(merged.replace(removed=""), len(merged["b"])) if _is_about_items(merged) else merged


def _items_frame(scene: Scene) -> tuple[Frame, Node]:
    count, ratings = len(scene["b"]), scene["view"] == "ratings"
    colours = palette.unordered(count)
    if ratings:
        item = min(scene["item"], count)
        controls = [
            *TEST.controls(scene, "b", colours),
            choice(scene.replace(item=item), "item", {i: f"Item {i}" for i in range(1, count + 1)}),
            *(slider(scene, f"item{item}f{k}", compact=True) for k in (1, 2, 3)),
            more(
                *(slider(scene, f"f{k}", compact=True) for k in (1, 2, 3)), title="Shared steps (left side)"
            ),
        ]
        view, option = ratings_view.frame(scene, item, colours), None
    else:
        controls = TEST.controls(scene, _FREED[scene["model"]], colours)
        view, option = gaps_view.frame(scene, _FREED[scene["model"]], colours), tabs(scene, "model")
    persons = [
        heading("Two persons: their levels θ"),
        *(slider(scene, f"theta{p}", compact=True) for p in (1, 2)),
    ]
    return replace(view, controls=[*persons, *controls]), option


def frame(scene: Scene) -> Frame:
    if _is_about_items(scene):
        view, option = _items_frame(scene)
    elif scene["view"] == "groups":
        draw = group_steps_view.frame if scene["kind"] == "rating" else groups_view.frame
        view, option = draw(scene), tabs(scene, "kind")
    else:
        draw = scales_view.frame if scene["forms"] == "one" else linking_view.frame
        view, option = draw(scene), tabs(scene, "forms")
    return replace(
        view,
        controls=[presets(scene, _PRESETS[scene["view"]]), *view.controls],
        panels=[view_bar(scene, option), *view.panels],
    )


PAGE = Page(
    "/invariance",
    "Invariance",
    FIELDS,
    frame,
    question="Do comparisons hold on every item, and in every group?",
    presets={title: query for own in _PRESETS.values() for title, query in own.items()},
    settle=lambda scene: TEST.settle(scene) if _is_about_items(scene) else scene,
    unused=unused,
    view_fields=("view", "kind", "forms"),
    carry_over=carry_over,
    actions={"items": TEST.resize},
)
