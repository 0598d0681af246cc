"""One person's adaptive test as a scene holds it: the fields, the test so far, and what the buttons do."""

import zlib
from functools import cached_property
from typing import NamedTuple

import numpy as np

from irtcore import InputError, Population
from irtcore.arrays import Array
from irtcore.scoring.adaptive import LONGEST, NO_ITEM, AdaptiveTest, Sittings

from ...live.fields import AnyField, Choice, Count, Number, Track, Values, Whole, Wholes
from ...live.nodes import held
from ...live.page import Action
from ...live.scene import Scene
from ...plots.axes import Axis
from .state import BANK

_SEEDS = 9999
_MARKS = 10_000


def mark_of(name: str) -> int:
    """A short code for an item in a link, where forty names would be too long."""
    return zlib.crc32(name.encode(errors="replace")) % _MARKS


def _unit(sd: float) -> float:
    """A round number near the population's standard deviation."""
    return float(f"{sd:.1g}")


def axis_around(population: Population, must_show: float) -> Axis:
    """A θ axis of about four standard deviations each way, or a multiple of that."""
    unit = _unit(population.sd)
    middle = round(population.mean / unit) * unit
    unit *= max(1, np.ceil(abs(must_show - middle) / (3.8 * unit)).item())
    ticks = tuple(round(middle + unit * k, 9) for k in (-4, -2, 0, 2, 4))
    return Axis(ticks[0], ticks[-1], ticks, "θ")


def levels(values: Values) -> Track:
    unit = _unit(values["sd"])
    middle = round(values["mean"] / unit) * unit
    return Track(round(middle - 3 * unit, 9), round(middle + 3 * unit, 9), round(unit / 10, 9))


def _targets(values: Values) -> Track:
    return Track(0, round(0.8 * _unit(values["sd"]), 9), round(_unit(values["sd"]) / 50, 9))


FIELDS: tuple[AnyField, ...] = (
    Choice("who", "you", {"you": "You", "person": "A simulated person"}, label="Who answers"),
    Wholes("answers", (), (0, 99), LONGEST),
    Wholes("asked", (), (0, _MARKS - 1), LONGEST, display=True),
    Number("theta", 1.5, levels, symbol="θ", label="true level", limits=(-50, 50)),
    Count(
        "given",
        LONGEST,
        lambda values: Track(0, values["length"], 1),
        symbol="n",
        label="answers to show",
        limits=(0, LONGEST),
    ),
    Whole("seed", 1, (1, _SEEDS)),
    Count("length", 10, Track(1, LONGEST, 1), symbol="N", label="items at most", limits=(1, LONGEST)),
    Number("target", 0.0, _targets, symbol="SE", label="error to stop at", limits=(0, 12)),
)


class Example(NamedTuple):
    """A preset whose θ and target are in SDs of the population, so that it suits any bank."""

    who: str
    answers: tuple[int, ...] = ()
    theta: float = 1.5
    length: int = 10
    target: float = 0.0


EXAMPLES = {
    "Answer it yourself": Example("you"),
    "After three answers": Example("you", (1, 1, 0)),
    "A strong person": Example("person"),
    "A weak person": Example("person", theta=-1.5),
    "Stop when precise enough": Example("person", theta=0.5, length=25, target=0.44),
}


def unused(scene: Scene) -> set[str]:
    return {"theta", "given", "seed"} if scene["who"] == "you" else {"answers", "asked"}


def settle(scene: Scene) -> Scene:
    return scene.replace(given=min(scene["given"], scene["length"])) if scene["who"] == "person" else scene


def on_change(before: Scene, scene: Scene, name: str) -> Scene:
    if name == "length" and before["given"] == before["length"] and scene["who"] == "person":
        return scene.replace(given=scene["length"])
    if name == "who":
        low, high, _ = levels(scene.values)
        return scene.replace(theta=min(max(scene["theta"], low), high))
    return scene


class Sitting:
    """The adaptive test that a scene describes, with one value for each row of a sweep."""

    def __init__(self, scene: Scene) -> None:
        self.test = test = AdaptiveTest(scene.document(BANK).current)
        self.short_name = scene.document(BANK).short_name
        self.length, self.target = scene.live("length")[:, 0], scene.live("target")[:, 0]
        self.all: Sittings
        self.is_outdated = False
        """Some of the answers were given to items that this bank does not ask there."""
        if scene["who"] == "you":
            self.all = test.replay(scene["answers"])
            marks = zip(
                scene["asked"][: len(scene["answers"])], self._marks(self.all.best[0, :, 0]), strict=False
            )
            others = [k for k, (then, now) in enumerate(marks) if then != now]
            given, self.is_outdated = np.array([min([self.all.answers.shape[1], *others])]), bool(others)
        else:
            theta, given = scene.live("theta")[:, 0], scene.live("given")[:, 0]
            if len(self.length) > 1 and scene["given"] == scene["length"]:
                given = self.length  # As it will be on release.
            self.all = test.sit(test.persons_at(theta, scene["seed"]), len(theta), int(given.max()))
        stop = self.all.stop(np.minimum(self.length, test.longest), self.target)
        self.count: Array = np.minimum(given, stop).astype(int)
        self.is_over: Array = self.count >= stop
        self.choice: Array = self.count - self.is_over
        """The choice to explain: of the next item, or else of the last."""

    def after(self, values: Array, counts: Array) -> Array:
        """One of the parts of `all`, after so many answers in each row."""
        return values[np.arange(len(values)), counts]

    @cached_property
    def estimate(self) -> Array:
        return self.after(self.all.estimate, self.count)

    @cached_property
    def error(self) -> Array:
        return self.after(self.all.error, self.count)

    @cached_property
    def best(self) -> Array:
        return self.after(self.all.best, self.choice)

    def _marks(self, positions: Array) -> list[int]:
        return [mark_of(self.test.bank.names[i]) for i in positions.tolist() if i != NO_ITEM]

    def answered(self) -> list[tuple[int, int]]:
        """The mark of each item so far, and its answer."""
        items, answers = (x[0, : self.count[0]] for x in (self.all.items, self.all.answers))
        return list(zip(self._marks(items), answers.tolist(), strict=True))


def _with_answers(scene: Scene, answered: list[tuple[int, int]]) -> Scene:
    return scene.replace(asked=tuple(x for x, _ in answered), answers=tuple(x for _, x in answered))


def _answer(scene: Scene, mark: int, category: int) -> Scene:
    """A second click, made before the next item was drawn, is no answer to that item."""
    sitting = Sitting(scene.replace(who="you"))
    position = sitting.best[0, 0]
    if held(sitting.is_over) or mark != mark_of(sitting.test.bank.names[position]):
        return scene
    if not sitting.test.can_answer(position, category):
        raise InputError("The item that is now being asked has no such answer.")
    return _with_answers(scene, [*sitting.answered(), (mark, category)])


def _example(scene: Scene, title: str) -> Scene:
    if not (example := EXAMPLES.get(title)):
        return scene
    theta, target = scene["mean"] + example.theta * scene["sd"], example.target * scene["sd"]
    own = {"theta": round(theta, 3), "target": round(target, 3), "given": LONGEST, "seed": 1, "asked": ()}
    opened = scene.replace(**example._asdict() | own)
    return opened.taking(scene, unused(opened))


ACTIONS: dict[str, Action] = {
    "answer": _answer,
    "take-back": lambda scene: _with_answers(scene, Sitting(scene.replace(who="you")).answered()[:-1]),
    "start-again": lambda scene: _with_answers(scene, []),
    "other-luck": lambda scene: scene.replace(seed=scene["seed"] % _SEEDS + 1),
    "example": _example,
}
