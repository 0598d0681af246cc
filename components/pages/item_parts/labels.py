"""The labels and scores of an item's categories."""

from irtcore.items.curves import score_of_first_label

from ...live.fields import AnyField, Labels, WholeOrNone, Wholes
from ...live.removed import REMOVED
from ...live.scene import Scene

MOST_SLIDER_CATEGORIES = 11
LABELS = Labels("labels", (), 80)
FIRST = WholeOrNone("first", None, (-99, 99), label="Lowest score")
"""Until it is set, the labels decide."""
SET_ASIDE = {count: Labels(f"labels{count}", (), 80) for count in range(2, MOST_SLIDER_CATEGORIES + 1)}
"""The labels that the item had with another number of categories."""
ADDED = Wholes("added", (), (0, MOST_SLIDER_CATEGORIES))
"""How many steps lay above the first step when it was added, and so on for the others."""
FIELDS: tuple[AnyField, ...] = (FIRST, LABELS, *SET_ASIDE.values(), REMOVED, ADDED)
UNUSED = {REMOVED.name, ADDED.name, *(field.name for field in SET_ASIDE.values())}


def labels_of(scene: Scene, count: int) -> list[str]:
    return [*scene["labels"], *[""] * count][:count]


def scores_of(scene: Scene, count: int) -> range:
    first = scene["first"]
    if first is None:
        # A category that was just added has no label yet, and that changes no score.
        written = scene["labels"][:count]
        first = score_of_first_label(written) if len(written) > 1 else 0
    return range(first, first + count)


def relabel(scene: Scene, category: int, text: str) -> Scene:
    labels = labels_of(scene, MOST_SLIDER_CATEGORIES)
    labels[category] = LABELS.parse_one(text)
    while labels and not labels[-1]:
        labels.pop()
    return scene.replace(labels=tuple(labels))


def recounted(scene: Scene, before: int, after: int, *, same_item: bool = True) -> Scene:
    """Fit the labels to a new number of categories.

    A scale that gains or loses a category keeps its labels. Otherwise, as “Wrong” and “Right” mean nothing
    on a scale, they are set aside until their number comes back.
    """
    old, new = SET_ASIDE[before].name, SET_ASIDE[after].name
    if before == after or (same_item and min(before, after) > 2 and not scene[new]):
        return scene
    return scene.replace(**{"labels": scene[new], new: (), old: scene["labels"] or scene[old]})
