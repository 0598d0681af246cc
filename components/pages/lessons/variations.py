"""Which numbers of the shipped lessons differ from student to student, and the words that go with them."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from ...live.fields import Track

Numbers = Mapping[str, float | str]


class Variation(NamedTuple):
    found_by: str
    """It applies to each step whose scene or caption holds this, so that steps about one item stay alike."""
    choices: Sequence[Numbers]
    swaps: Mapping[str, str]
    """Pieces of a step's scene, change and texts, and what takes their place. <x> is the student's x."""


def _grid(**tracks: tuple[float, float, float]) -> list[dict[str, float]]:
    positions = (Track(*track).positions.tolist() for track in tracks.values())
    return [dict(zip(tracks, values, strict=True)) for values in product(*positions)]


_THE_CROWD = Variation("theta=0.9", _grid(x=(0.3, 1.4, 0.05)), {"theta=0.9": "theta=<x>"})
_OPTIONS = {"two": 0.5, "three": 0.33, "four": 0.25, "five": 0.2, "six": 0.17}
"""With more options, the tempting answer 0.5 would be near enough."""

VARIATIONS: dict[str, list[Variation]] = {
    "tour": [_THE_CROWD],
    "rasch-to-4pl": [
        Variation(
            "theta=1&b=1", _grid(x=(-2, 2, 0.1)), {"theta=1&b=1": "theta=<x>&b=<x>", "b = 1": "b = <x>"}
        ),
        Variation(
            "(2PL) adds a",
            _grid(x=(-1.5, -0.6, 0.1), a=(2, 3, 0.1)),
            {"theta=-1": "theta=<x>", "a=2.5": "a=<a>", "to 2.5": "to <a>"},
        ),
        Variation(
            "With four options",
            [{"n": options, "c": c} for options, c in _OPTIONS.items()],
            {"four options": "<n> options", "c=0.25": "c=<c>", "c = 0.25": "c = <c>"},
        ),
        Variation(
            "Start with no guessing",
            _grid(x=(-1.5, -0.9, 0.1), c=(0.2, 0.35, 0.01)),
            {"theta=-1": "theta=<x>", "c=0.25": "c=<c>", "to 0.25": "to <c>"},
        ),
    ],
    "boundaries-and-categories": [
        Variation("model=grm&theta=-1&", _grid(x=(-2, 0, 0.05)), {"theta=-1": "theta=<x>"})
    ],
    "rasch-against-samejima": [
        _THE_CROWD,
        Variation("theta=1.5", _grid(x=(1, 2, 0.05)), {"theta=1.5": "theta=<x>"}),
    ],
    "steps-and-disorder": [
        Variation(
            "theta=0&steps=",
            _grid(x=(0.7, 1.5, 0.05)),
            {
                "theta=0&steps=-1,1": "theta=0&steps=-<x>,<x>",
                "theta=0&steps=1,-1": "theta=0&steps=<x>,-<x>",
                "F₁ = 1 and F₂ = −1": "F₁ = <x> and F₂ = −<x>",
            },
        ),
        Variation(
            "steps=0,2",
            [{**each, "sum": 2 * each["x"]} for each in _grid(x=(0.5, 1.5, 0.1))],
            {
                "steps=0,2": "steps=0,<sum>",
                "b=1&steps=-1,1": "b=<x>&steps=-<x>,<x>",
                "up to 2. Centring takes 1": "up to <sum>. Centring takes <x>",
                "adds 1 to b": "adds <x> to b",
            },
        ),
    ],
    "specific-objectivity": [
        Variation("item 1 much harder", _grid(x=(1.5, 3, 0.1)), {"b1=2.5": "b1=<x>", "to 2.5": "to <x>"}),
        Variation(
            "the other way round", _grid(x=(2.2, 3.5, 0.1)), {"theta2=3": "theta2=<x>", "to 3": "to <x>"}
        ),
        Variation(
            "theta=-1,2.5",
            _grid(x=(2.3, 3.2, 0.1)),
            {"theta=-1,2.5": "theta=-1,<x>", "level 2.5": "level <x>"},
        ),
    ],
    "is-the-sum-fair": [
        Variation("b=-1.5,0,1.5", _grid(x=(1.2, 2.2, 0.1)), {"b=-1.5,0,1.5": "b=-<x>,0,<x>"}),
        Variation(
            "a=1,1,4",
            _grid(x=(3, 4.5, 0.1)),
            {"a=1,1,4": "a=1,1,<x>", "1, 1 and 4": "1, 1 and <x>", "4 outweighs": "<x> outweighs"},
        ),
    ],
    "information-and-targeting": [
        Variation(
            "theta=0&a=3",
            [{**each, "square": round(each["a"] ** 2, 2)} for each in _grid(a=(2, 3, 0.1))],
            {
                "theta=0&a=3": "theta=0&a=<a>",
                "has a = 3": "has a = <a>",
                "Three times the slope gives nine times": "A slope of <a> in place of 1 gives <square> times",
            },
        ),
        Variation("cut=-2.1", _grid(x=(-2.2, -2, 0.05)), {"cut=-2.1": "cut=<x>", "at −2.1": "at <x>"}),
    ],
    "estimating-theta": [
        Variation(
            "b=-1,-0.5,0,0.5,1",
            [
                {f"b{k + 3}": round(each["middle"] + k * each["gap"], 2) for k in range(-2, 3)}
                for each in _grid(middle=(-0.3, 0.5, 0.05), gap=(0.4, 0.6, 0.1))
            ],
            {"b=-1,-0.5,0,0.5,1": "b=<b1>,<b2>,<b3>,<b4>,<b5>"},
        )
    ],
    "impact-or-bias": [
        Variation(
            "mean=1&shift=1",
            _grid(x=(0.5, 1.5, 0.05)),
            {"mean=1&shift=1": "mean=<x>&shift=<x>", "higher by 1": "higher by <x>", "B by 1": "B by <x>"},
        ),
        Variation("slope=2.5", _grid(x=(-1.5, -0.7, 0.1)), {"mean=-1": "mean=<x>", "to −1": "to <x>"}),
    ],
    "adaptive-testing": [
        Variation(
            "The test has ten items",
            _grid(n=(6, 15, 1)),
            {"length=10": "length=<n>", "ten items": "<n> items"},
        )
    ],
    "logits-and-thresholds": [
        Variation("view=join", _grid(x=(-1, 1, 0.1)), {"view=join": "view=join&b=<x>"})
    ],
    "planning-a-test": [
        Variation(
            "kind=ratings&categories=",
            _grid(n=(5, 16, 1)),
            {"items=10": "items=<n>", "10 statements": "<n> statements"},
        ),
        Variation("able=70", _grid(x=(60, 80, 5)), {"able=70": "able=<x>", "exam 70%": "exam <x>%"}),
        Variation(
            "view=pilot",
            [{**each, "more": 4 * each["n"]} for each in _grid(n=(60, 200, 10))],
            {
                "persons=100": "persons=<n>",
                "100 persons": "<n> persons",
                "persons=400": "persons=<more>",
                "400 persons": "<more> persons",
            },
        ),
    ],
}
"""The variations of each shipped lesson."""
