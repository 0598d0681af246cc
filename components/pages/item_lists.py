"""A few items whose parameters are parallel lists in the scene."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from irtcore.arrays import Array

from ..live.nodes import Node, el
from ..live.removed import resized
from ..live.scene import Scene
from ..widgets.controls import heading, more_or_fewer, slider
from ..widgets.folds import more
from ..widgets.tables import note
from ..widgets.words import listed

_MEANINGS = {
    "b": ("difficulty", "higher is harder"),
    "a": ("slope", "how sharply an item tells stronger persons from weaker ones"),
    "c": ("guessing", "the chance that even the weakest persons get it right"),
    "w": ("width", "an item's two steps lie at b − w and b + w"),
}


@dataclass(frozen=True)
class ItemLists:
    fillers: Mapping[str, Sequence[float]]
    """For each list, the value that item 1, 2, … takes until it is given one."""
    fewest: int
    most: int
    answers: Sequence[str] = ()
    """Further lists with an entry for each item, which the page itself fits to their number."""

    def sized(self, scene: Scene, count: int) -> Scene:
        sized, unused = {}, scene.form.unused(scene)
        for name, fill in self.fillers.items():
            sized[name] = (*scene[name], *fill[len(scene[name]) :])[:count]
            if name in unused and sized[name] == tuple(fill[:count]):
                sized[name] = scene.form.all_fields[name].default  # The link need not carry it.
        return scene.replace(**sized)

    def settle(self, scene: Scene) -> Scene:
        """Give all the lists the same length.

        Of the lists in use, the longest that was set decides how many items there are.
        """
        lists = {name: scene.in_use[name] for name in self.fillers}
        lengths = [len(x) for name, x in lists.items() if x != scene.form.all_fields[name].default]
        return self.sized(scene, max(lengths, default=len(scene["b"])))

    def resize(self, scene: Scene, by: int) -> Scene:
        """An item that is removed and added again has the numbers that it had."""
        before = len(scene["b"])
        count = min(self.most, max(self.fewest, before + by))
        for name in (*self.fillers, *self.answers):
            fill = self.fillers.get(name, (0,) * self.most)
            whole = (*scene[name], *fill[len(scene[name]) :])[:before]
            scene = resized(scene.replace(**{name: whole}), name, count, fill)
        return self.sized(scene, count)

    def controls(self, scene: Scene, names: Sequence[str], colours: Sequence[str] = ()) -> list[Node]:
        """The sliders of the first list are in view, and those of the others on request."""
        count = len(scene["b"])

        def sliders(name: str) -> Iterator[Node]:
            word, meaning = _MEANINGS[name]
            yield note(f"{word.capitalize()} {name}: {meaning}.")
            for i in range(count):
                own = slider(scene, f"{name}{i + 1}", compact=True)
                yield el("div.item-sliders", own, classes=colours[i] if colours else "faint")

        title = listed(_MEANINGS[name][0] for name in names[1:]).capitalize()
        return [
            heading(f"{count} items", *more_or_fewer("item", "items", count, self.fewest, self.most)),
            *sliders(names[0]),
            more(*(node for name in names[1:] for node in sliders(name)), title=title) if names[1:] else None,
        ]


def own_value(scene: Scene, name: str, index: int) -> Array:
    """One item's live number: a single row unless its own slider is the one swept."""
    values = scene.live(name)[..., index]
    return values if scene.swept and scene.swept[0].place == index else values[:1]
