"""Add a category to an ordered item, or remove one. Each undoes the other, and the other steps stay."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from irtcore import InputError
from irtcore.numerals import label_numbers, write_number
from irtcore.ties import first_largest, rounded

from ...live.removed import former, remembered, resized
from ...live.scene import Scene
from .labels import MOST_SLIDER_CATEGORIES, recounted

T = TypeVar("T")
_REACH = 2.0
"""The lowest and the highest category count as ending this far from b, where few persons are left."""


def _moved(values: Sequence[T], source: int, target: int) -> tuple[T, ...]:
    listed = list(values)
    listed.insert(target, listed.pop(source))
    return tuple(listed)


def _place(scene: Scene, count: int) -> int:
    """Where, among so many steps, the one lies that came last."""
    above = scene["added"][count - 1] if count <= len(scene["added"]) else 0
    return max(0, count - 1 - above)


def _with_place(scene: Scene, count: int, place: int) -> Scene:
    above = [*scene["added"], *[0] * count][:count]
    above[-1] = count - 1 - place
    return scene.replace(added=tuple(np.trim_zeros(above, "b")))


def _new_step(steps: Sequence[float]) -> tuple[int, float]:
    """The place and the value that halve the widest category. Of equals, an inner or a higher one goes."""
    edges = [min(-_REACH, steps[0]), *steps, max(_REACH, steps[-1])]
    places = [*range(len(steps) - 1, 0, -1), len(steps), 0]
    place = places[int(first_largest(np.abs(np.diff(edges))[places]))]
    return place, _between(*edges[place : place + 2])


def _between(low: float, high: float) -> float:
    return float(rounded((low + high) / 2, 2 if abs(high - low) > 0.1 else 10))


def _returning(steps: Sequence[float], old: Sequence[float], place: int) -> float:
    """The value of a removed step that comes back: its old one, unless another step has passed that."""
    value, below, above = old[len(steps)], steps[:place], steps[place:]
    if tuple(old[: len(steps)]) == tuple(steps) or max(below, default=value) <= value <= min(
        above, default=value
    ):
        return value
    if below and above:
        return _between(below[-1], above[0])
    furthest, outwards = (max(below), 1) if below else (min(above), -1)
    return furthest + outwards * (1 if furthest * outwards < 1 else 0.5 if furthest * outwards < 3 else 0.25)


def _relabelled(scene: Scene, before: int, after: int, place: int, *, is_new: bool = False) -> Scene:
    """Keep each label with its answer, as the inner answer beside the step at `place` comes or goes.

    At the top it is the highest that does. A label that has no answer waits behind the others.
    """
    counted, labels, last = recounted(scene, before, after), scene["labels"], max(before, after) - 1
    if counted is not scene or all(map(label_numbers, filter(None, labels))):
        return counted  # Numbers go on counting upwards.
    own = place + (2 * place + 1 < last or place + 1 == last)
    padded = [*labels, *[""] * (last + 1 - len(labels))]
    if is_new and own != last:
        padded.insert(last, "")
    moved = list(_moved(padded, *((last, own) if after > before else (own, last))))
    while moved and not moved[-1]:
        moved.pop()
    return scene.replace(labels=tuple(moved))


def _add(scene: Scene) -> Scene:
    count, direction = len(scene["steps"]) + 1, -1 if scene.in_use["a"] < 0 else 1
    if count >= MOST_SLIDER_CATEGORIES:
        raise InputError(f"An item here has at most {MOST_SLIDER_CATEGORIES} categories.")
    # Under a negative slope the steps fall, so they are mirrored for the while.
    steps, old = ([direction * x for x in each] for each in (scene["steps"], former(scene, "steps")))
    if is_new := len(old) < count:
        place, value = _new_step(steps)
        scene = _with_place(scene, count, place)
    else:
        value = _returning(steps, old, place := _place(scene, count))
    value = scene.form.all_fields["steps"].parse(write_number(round(direction * value, 10) + 0.0))[0]
    longer = (*scene["steps"][:place], value, *scene["steps"][place:])
    scene = remembered(scene, steps=former(scene, "steps") * (len(old) > count)).replace(steps=longer)
    return _relabelled(scene, count, count + 1, place, is_new=is_new)


def _remove(scene: Scene) -> Scene:
    count = len(scene["steps"])
    if count == 1:
        return scene
    place = _place(scene, count)
    scene = resized(scene.replace(steps=_moved(scene["steps"], place, count - 1)), "steps", count - 1)
    return _relabelled(scene, count + 1, count, place)


def resize(scene: Scene, by: int) -> Scene:
    """Add a step that halves the widest category, or remove the one that came last."""
    return _add(scene) if by > 0 else _remove(scene)
