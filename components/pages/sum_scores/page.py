"""When is the sum score a fair way to order persons?"""

from dataclasses import replace

from ...live.fields import AnyField, Choice, Numbers, Track, Wholes
from ...live.page import Frame, Page
from ...live.removed import REMOVED
from ...live.scene import Scene
from ...widgets.controls import choice, presets, view_bar
from ...widgets.tables import note
from ..item_lists import ItemLists
from ..item_parts.parameters import LOCATIONS
from . import patterns_view, sums_view
from .models import CHOICES, items_of

TEST = ItemLists({"b": (0.0,) * 10, "a": (1.0,) * 10, "c": (0.2,) * 10, "w": (1.0,) * 10}, 2, 10, ("x", "y"))
_COUNTS = (TEST.fewest, TEST.most)
_RATED = {"x": "x3", "y": "y3"}
"""Where each pattern waits, with its 2s, while the items are right or wrong."""
FIELDS: tuple[AnyField, ...] = (
    Choice("view", "patterns", {"patterns": "Two persons", "sums": "All totals"}, label="View", display=True),
    Choice(
        "model",
        "2pl",
        {key: option.title for key, option in CHOICES.items()},
        label="Model",
        spelled_out=True,
    ),
    Numbers("a", (1.0,) * 3, Track(0, 5, 0.05), label="slope", limits=(0, 100), counts=_COUNTS),
    Numbers("b", (0.0,) * 3, LOCATIONS, label="difficulty", limits=(-6, 6), counts=_COUNTS),
    Numbers("c", (0.2,) * 3, Track(0, 0.5, 0.01), label="guessing", limits=(0, 0.99), counts=_COUNTS),
    Numbers("w", (1.0,) * 3, Track(0.05, 3, 0.05), label="step width", limits=(0.01, 6), counts=_COUNTS),
    Wholes("x", (1, 1, 0), (0, 2), label="Person A"),
    Wholes("y", (0, 0, 1), (0, 2), label="Person B"),
    *(Wholes(name, (), (0, 2)) for name in _RATED.values()),
    REMOVED,
)
PRESETS = {
    "Slopes 2, 2, 5: unfair": "view=patterns&model=2pl&a=2,2,5",
    "Slopes 2, 4, 3: fair": "view=patterns&model=2pl&a=2,4,3",
    "Slopes 2, 2, 4: a tie": "view=patterns&model=2pl&a=2,2,4",
    "Rasch: only marks matter": "view=patterns&model=rasch&b=-1.5,0,1.5&x=1,0,0&y=0,0,1",
    "A perfect item, two coins": "view=patterns&model=2pl&a=50,0,0&x=0,1,1&y=1,0,0",
    "Normal ogive: unfair": "view=patterns&model=normal&a=2,2,2&b=-3,0.5,0.5&x=0,1,1&y=1,0,0",
    "Totals out of order": "view=sums&model=grm&a=3,0.5&b=-1.5,-0.5&w=1.5,0.25",
}


def unused(scene: Scene) -> set[str]:
    return set(TEST.fillers) - set(CHOICES[scene["model"]].sliders) | {*_RATED.values(), REMOVED.name}


def settle(scene: Scene) -> Scene:
    scene = TEST.settle(scene)
    count, top = len(scene["b"]), CHOICES[scene["model"]].top
    return scene.replace(
        **{name: tuple(min(x, top) for x in (*scene[name], *[0] * count)[:count]) for name in "xy"}
    )


def on_change(before: Scene, after: Scene, name: str) -> Scene:
    """Fit the patterns to a new model: a 2 becomes a 1, and a 2 again later unless it was changed."""
    old, new = (CHOICES[scene["model"]].top for scene in (before, after))
    for field, aside in _RATED.items():
        if new < old:
            after = after.replace(**{aside: after[field] if old in after[field] else ()})
        elif new > old:
            waiting = dict(enumerate(after[aside]))
            pattern = tuple(new if x and waiting.get(i) == new else x for i, x in enumerate(after[field]))
            after = after.replace(**{field: pattern, aside: ()})
    return after


def carry_over(before: Scene, example: Scene) -> Scene:
    """Leave the patterns as they were for an example of all totals, which shows none."""
    if example["view"] == "patterns":
        return example
    return settle(on_change(before, example.taking(before, [*_RATED, *_RATED.values()]), "model"))


def cycle(scene: Scene, field: str, item: int) -> Scene:
    """Give one item of a pattern its next score. The item may be gone by the time a click arrives."""
    top = CHOICES[scene["model"]].top
    scores = ((x + 1) % (top + 1) if i == item else x for i, x in enumerate(scene[field]))
    return scene.set(field, ",".join(map(str, scores)))


def frame(scene: Scene) -> Frame:
    option = CHOICES[scene["model"]]
    view = (patterns_view if scene["view"] == "patterns" else sums_view).frame(scene, items_of(scene, option))
    marks = note("Each item gives 0, 1 or 2 marks.") if option.top > 1 else None
    controls = [presets(scene), choice(scene, "model"), marks, *TEST.controls(scene, option.sliders)]
    return replace(view, controls=controls, panels=[view_bar(scene), *view.panels])


PAGE = Page(
    "/sum-scores",
    "Sum scores",
    FIELDS,
    frame,
    question="When is it fair to just add up the marks?",
    presets=PRESETS,
    settle=settle,
    unused=unused,
    on_change=on_change,
    carry_over=carry_over,
    actions={"items": TEST.resize, "cycle": cycle},
)
