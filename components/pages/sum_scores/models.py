"""The models that the small test can have."""

from typing import NamedTuple

from irtcore import MODELS, Item

from ...live.scene import Scene
from ..item_lists import own_value


class Option(NamedTuple):
    title: str
    model: str
    ogive: str = "logistic"

    @property
    def sliders(self) -> list[str]:
        """The names of its lists of sliders. The slopes come first, since they make a sum unfair."""
        return sorted("w" if name == "steps" else name for name in MODELS[self.model].parameters)

    @property
    def top(self) -> int:
        """The highest score on an item."""
        return 2 if "w" in self.sliders else 1


CHOICES = {
    "rasch": Option("Equal slopes (Rasch)", "rasch"),
    "2pl": Option("Own slopes (2PL)", "2pl"),
    "3pl": Option("Guessing (3PL)", "3pl"),
    "normal": Option("Own slopes (normal ogive)", "2pl", "normal"),
    "pcm": Option("Partial credit", "pcm"),
    "gpcm": Option("Generalized partial credit", "gpcm"),
    "grm": Option("Graded response", "grm"),
    "sequential": Option("Sequential", "sequential"),
}


def items_of(scene: Scene, option: Option) -> list[Item]:
    items = []
    for i in range(len(scene["b"])):
        values = {name: own_value(scene, name, i) for name in option.sliders}
        if "w" in values:
            values["steps"] = values.pop("w")[..., None] * [-1, 1]
        items.append(
            Item(ogive=option.ogive).replace(dichotomization=MODELS[option.model].dichotomization, **values)
        )
    return items
