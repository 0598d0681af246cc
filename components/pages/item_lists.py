"""A few items whose parameters are parallel lists in the scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from irtcore.arrays import Array

from ..live.nodes import Node, el
from ..live.scene import Scene
from ..widgets.controls import heading, more_or_fewer, slider


@dataclass(frozen=True)
class ItemLists:
    fillers: Mapping[str, Sequence[float]]
    """For each list, the value that item 1, 2, … takes until it is given one."""
    fewest: int
    most: int

    def _sized(self, scene: Scene, count: int) -> Scene:
        return scene.replace(
            **{name: (*scene[name], *fill[len(scene[name]) :])[:count] for name, fill in self.fillers.items()}
        )

    def settle(self, scene: Scene) -> Scene:
        """The longest list that was set decides how many items there are."""
        lengths = [
            len(scene[name]) for name in self.fillers if scene[name] != scene.form.all_fields[name].default
        ]
        return self._sized(scene, max(lengths, default=len(scene["b"])))

    def resize(self, scene: Scene, by: int) -> Scene:
        return self._sized(scene, min(self.most, max(self.fewest, len(scene["b"]) + by)))

    def controls(self, scene: Scene, names: Sequence[str], colours: Sequence[str] = ()) -> list[Node]:
        count = len(scene["b"])
        nodes = [heading(f"{count} items", *more_or_fewer("item", "items", count, self.fewest, self.most))]
        for i in range(count):
            sliders = [slider(scene, f"{name}{i + 1}", compact=True) for name in names]
            nodes.append(el("div.item-sliders", *sliders, classes=colours[i] if colours else "faint"))
        return nodes


def own_value(scene: Scene, name: str, index: int) -> Array:
    """One item's live number: a single row unless its own slider is the one swept."""
    values = scene.live(name)[..., index]
    return values if scene.swept and scene.swept[0].place == index else values[:1]
