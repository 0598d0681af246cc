"""Specific objectivity: comparisons that do not depend on which items or persons are used."""

from dataclasses import replace

from ...live.fields import AnyField, Choice, Numbers, Track, Whole, Wholes
from ...live.page import Frame, Page
from ...live.scene import Scene
from ...plots import palette
from ...widgets.controls import choice, heading, presets, slider, tabs, view_bar
from ..item_lists import ItemLists
from ..item_parts.parameters import LOCATIONS, SLOPES
from . import gaps_view, ratings_view
from .persons import track_of

TEST = ItemLists(
    {"b": (-1.0, 0.5, 1.5, -2.0, 2.5), "a": (0.7, 2.0, 1.0, 1.4, 0.5), "c": (0.25, 0.1, 0.0, 0.2, 0.15)}, 2, 5
)
_FREED = {"rasch": "b", "2pl": "ba", "3pl": "bac"}
_OWN_STEPS = [(-2.0, 0.0, 2.0), (-0.4, 0.0, 0.4), (-1.5, 0.5, 1.0), (-1.0, -0.5, 1.5), (-1.0, 0.0, 1.0)]
FIELDS: tuple[AnyField, ...] = (
    Choice("view", "gaps", {"gaps": "Right or wrong", "ratings": "Rating items"}, label="View", display=True),
    Choice(
        "model",
        "rasch",
        {"rasch": "Rasch", "2pl": "Free a", "3pl": "Free a and c"},
        label="Model",
        spelled_out=True,
    ),
    Numbers("theta", (-1.0, 1.0), track_of, symbol="θ", label="person", counts=(2, 2)),
    Numbers("b", TEST.fillers["b"][:3], LOCATIONS, label="location", counts=(2, 5)),
    Numbers("a", TEST.fillers["a"][:3], SLOPES, label="discrimination", counts=(2, 5), limits=(-100, 100)),
    Numbers(
        "c",
        TEST.fillers["c"][:3],
        Track(0, 0.5, 0.01),
        label="lower asymptote",
        counts=(2, 5),
        limits=(0, 0.99),
    ),
    Numbers("steps", (-1.0, 0.0, 1.0), LOCATIONS, symbol="F", label="shared", prefix="f", counts=(3, 3)),
    *(
        Numbers(
            f"steps{i}", steps, LOCATIONS, symbol="F", label=f"of item {i}", prefix=f"item{i}f", counts=(3, 3)
        )
        for i, steps in enumerate(_OWN_STEPS, 1)
    ),
    Wholes("pair", (1, 2), (1, 5), 2, label="Compare", display=True),
    Whole("item", 1, (1, 5), label="Own steps of", display=True),
)
PRESETS = {
    "Rasch: parallel lines": "view=gaps&model=rasch",
    "Free a: the items change order": "view=gaps&model=2pl",
    "Free c: the lines bend": "view=gaps&model=3pl&a=1,1,1&c=0,0.25,0.1&theta=-2,1",
    "Shared steps or own steps": "view=ratings&b=-0.5,0,1",
}


def unused(scene: Scene) -> set[str]:
    """Both views' numbers stay in the link, so that changing view loses none."""
    own_steps = {f"steps{i}" for i, steps in enumerate(_OWN_STEPS, 1) if i > len(scene["b"])}
    untouched = {
        each.name for each in FIELDS if each.name.startswith("steps") and scene[each.name] == each.default
    }
    return (
        (set("ac") - set(_FREED[scene["model"]]))
        | own_steps
        | (untouched if scene["view"] == "gaps" else set())
    )


def frame(scene: Scene) -> Frame:
    count, ratings = len(scene["b"]), scene["view"] == "ratings"
    colours = palette.unordered(count)
    if ratings:
        item = min(scene["item"], count)
        controls = [
            *TEST.controls(scene, "b", colours),
            heading("Shared steps (left)"),
            *(slider(scene, f"f{k}", compact=True) for k in (1, 2, 3)),
            choice(scene.replace(item=item), "item", {i: f"Item {i} (right)" for i in range(1, count + 1)}),
            *(slider(scene, f"item{item}f{k}", compact=True) for k in (1, 2, 3)),
        ]
        view, option = ratings_view.frame(scene, item, colours), None
    else:
        controls = TEST.controls(scene, _FREED[scene["model"]], colours)
        view, option = gaps_view.frame(scene, _FREED[scene["model"]], colours), tabs(scene, "model")
    persons = [heading("Two persons"), *(slider(scene, f"theta{p}", compact=True) for p in (1, 2))]
    bar = view_bar(scene, option)
    return replace(view, controls=[presets(scene), *persons, *controls], panels=[bar, *view.panels])


PAGE = Page(
    "/invariance",
    "Invariance",
    FIELDS,
    frame,
    presets=PRESETS,
    settle=TEST.settle,
    unused=unused,
    actions={"items": TEST.resize},
)
