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

    def sized(self, scene: Scene, count: int) -> Scene:
        sized, unused = {}, scene.form.unused(scene)
        for name, fill in self.fillers.items():
            sized[name] = (*scene[name], *fill[len(scene[name]) :])[:count]
            if name in unused and sized[name] == tuple(fill[:count]):
                sized[name] = scene.form.all_fields[name].default  # The link need not carry it.
        return scene.replace(**sized)

    def settle(self, scene: Scene) -> Scene:
        """Of the lists in use, the longest that was set decides how many items there are."""
        lists = {name: scene.in_use[name] for name in self.fillers}
        lengths = [len(x) for name, x in lists.items() if x != scene.form.all_fields[name].default]
        return self.sized(scene, max(lengths, default=len(scene["b"])))

    def resize(self, scene: Scene, by: int) -> Scene:
        return self.sized(scene, min(self.most, max(self.fewest, len(scene["b"]) + by)))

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
