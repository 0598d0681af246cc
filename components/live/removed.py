"""Lists of numbers remember what was taken off their end, so that − and then + loses nothing."""

from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode

from irtcore import InputError

from .fields import Text
from .scene import Scene

REMOVED = Text("removed", "", 4000)
"""The lists as they were at their longest. No scene uses it, so a link holds it among those set aside."""


def former(scene: Scene, name: str) -> tuple[float, ...]:
    """A list as it was before it was last shortened, if it was."""
    try:
        return scene.form.all_fields[name].parse(dict(parse_qsl(scene["removed"]))[name])
    except (KeyError, InputError):
        return ()


def remembered(scene: Scene, **lists: Iterable[float]) -> Scene:
    texts = {name: scene.form.all_fields[name].write(values) for name, values in lists.items()}
    texts = dict(parse_qsl(scene["removed"])) | texts
    return scene.replace(removed=urlencode({name: text for name, text in texts.items() if text}, safe=","))


def resized(scene: Scene, name: str, count: int, fill: Iterable[float] = ()) -> Scene:
    """A list cut to a length, or brought to it by what it once had there, or else by `fill`."""
    known = (*scene[name], *former(scene, name)[len(scene[name]) :])
    values = (*known, *tuple(fill)[len(known) :])
    return remembered(scene, **{name: known if len(known) > count else ()}).replace(**{name: values[:count]})
