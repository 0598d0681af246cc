"""One person's adaptive test as a scene holds it: the fields, the test so far, and what the buttons do."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from irtcore import InputError, Population
from irtcore.arrays import Array
from irtcore.scoring.adaptive import LONGEST, AdaptiveTest, Sittings

from ...live.fields import AnyField, Choice, Count, Number, Track, Values, Whole, Wholes
from ...live.nodes import held
from ...live.page import Action
from ...live.scene import Scene
from ...plots.axes import Axis
from .state import BANK

_SEEDS = 9999


def _unit(sd: float) -> float:
    """A round number near the population's standard deviation."""
    return float(f"{sd:.1g}")


def axis_around(population: Population, must_show: float) -> Axis:
    """About four standard deviations each way, or a multiple of that."""
    unit = _unit(population.sd)
    middle = round(population.mean / unit) * unit
    unit *= max(1, np.ceil(abs(must_show - middle) / (3.8 * unit)).item())
    ticks = tuple(round(middle + unit * k, 9) for k in (-4, -2, 0, 2, 4))
    return Axis(ticks[0], ticks[-1], ticks, "θ")


def _persons(values: Values) -> Track:
    unit = _unit(values["sd"])
    middle = round(values["mean"] / unit) * unit
    return Track(round(middle - 3 * unit, 9), round(middle + 3 * unit, 9), round(unit / 10, 9))


def _targets(values: Values) -> Track:
    return Track(0, round(0.8 * _unit(values["sd"]), 9), round(_unit(values["sd"]) / 50, 9))


FIELDS: tuple[AnyField, ...] = (
    Choice("who", "you", {"you": "You", "person": "A person at θ"}, label="Who answers"),
    Wholes("answers", (), (0, 99), LONGEST),
    Number("theta", 1.5, _persons, symbol="θ", label="true level", limits=(-50, 50)),
    Count(
        "given",
        LONGEST,
        lambda values: Track(0, values["length"], 1),
        symbol="n",
        label="answers, at most",
        limits=(0, LONGEST),
    ),
    Whole("seed", 1, (1, _SEEDS)),
    Count("length", 10, Track(1, LONGEST, 1), symbol="N", label="items", limits=(1, LONGEST)),
    Number("target", 0.0, _targets, symbol="SE", label="standard error", limits=(0, 12)),
)


class Example(NamedTuple):
    """θ and the target are in standard deviations of the population, so that it suits any bank."""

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
    return {"theta", "given", "seed"} if scene["who"] == "you" else {"answers"}


def settle(scene: Scene) -> Scene:
    return scene.replace(given=min(scene["given"], scene["length"])) if scene["who"] == "person" else scene


def on_change(before: Scene, scene: Scene, name: str) -> Scene:
    if name == "length" and before["given"] == before["length"] and scene["who"] == "person":
        return scene.replace(given=scene["length"])
    if name == "who":
        low, high, _ = _persons(scene.values)
        return scene.replace(theta=min(max(scene["theta"], low), high))
    return scene


class Sitting:
    """Its arrays have one value for each row."""

    def __init__(self, scene: Scene) -> None:
        self.test = test = AdaptiveTest(scene.document(BANK).current)
        self.length, self.target = scene.live("length")[:, 0], scene.live("target")[:, 0]
        self.all: Sittings
        if scene["who"] == "you":
            self.all = test.replay(scene["answers"])
            given = np.array([self.all.answers.shape[1]])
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

    def answers_held(self) -> tuple[int, ...]:
        return tuple(self.all.answers[0, : self.count[0]].tolist())


def _answer(scene: Scene, category: int) -> Scene:
    sitting = Sitting(scene.replace(who="you"))
    if held(sitting.is_over):
        return scene
    if not sitting.test.can_answer(sitting.best[0, 0], category):
        raise InputError("The item that is now being asked has no such answer.")
    return scene.replace(answers=(*sitting.answers_held(), category))


def _example(scene: Scene, title: str) -> Scene:
    if not (example := EXAMPLES.get(title)):
        return scene
    theta, target = scene["mean"] + example.theta * scene["sd"], example.target * scene["sd"]
    own = {"theta": round(theta, 3), "target": round(target, 3), "given": LONGEST, "seed": 1}
    return scene.replace(**example._asdict() | own)


ACTIONS: dict[str, Action] = {
    "answer": _answer,
    "take-back": lambda scene: scene.replace(answers=Sitting(scene.replace(who="you")).answers_held()[:-1]),
    "start-again": lambda scene: scene.replace(answers=()),
    "other-luck": lambda scene: scene.replace(seed=scene["seed"] % _SEEDS + 1),
    "example": _example,
}
