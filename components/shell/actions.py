"""The actions that every page has."""

from collections.abc import Callable, Mapping
from urllib.parse import parse_qsl

from ..live.fields import OVERLAYS, PRESENTATION
from ..live.links import read_link
from ..live.page import Outcome
from ..live.requests import Request, change
from ..live.scene import Scene
from . import dialogs, exports, inking, inspecting, slides


def _open(scene: Scene, query: str, keep: list[str]) -> Scene:
    opened, _ = read_link(scene.form, query, scene.stored)
    return scene.form.carry_over(scene, opened.taking(scene, keep))


def preset(scene: Scene, _: Request, title: str) -> Scene:
    """Open an example in the present view, unless it asks for a view of its own."""
    if title not in scene.form.presets:
        return scene
    query = scene.form.presets[title]
    own = dict(parse_qsl(query))
    return _open(
        scene,
        query,
        [name for name, each in scene.form.all_fields.items() if each.display and name not in own],
    )


def reset(scene: Scene, _: Request) -> Scene:
    """Show the present view as a first visit finds it."""
    return _open(scene, "", [*scene.form.view_fields, *(each.name for each in PRESENTATION)])


def pin(scene: Scene, _: Request) -> Scene:
    bare = scene.without(OVERLAYS)
    return scene.replace(pin="" if scene["pin"] else bare.query(presentation=False))


def set_fields(scene: Scene, _: Request, values: Mapping[str, str]) -> Scene:
    return change(scene, values)


def switch(scene: Scene, _: Request, name: str, on: str, off: str) -> Scene:
    return change(scene, {name: off if scene.form.all_fields[name].write(scene[name]) == on else on})


ACTIONS: dict[str, Callable[..., Scene | Outcome]] = {
    "set": set_fields,
    "switch": switch,
    "preset": preset,
    "reset": reset,
    "pin": pin,
    "ink": inking.add_stroke,
    "spotlight": inking.place_spotlight,
    "clear": inking.clear,
    "recent": dialogs.recent,
    "shortcuts": dialogs.shortcuts,
    "table": inspecting.plot_table,
    "inspect": inspecting.inspect,
    "export": exports.offer,
    "export-csv": exports.numbers,
    "export-html": exports.page_with_slider,
    "slide": slides.offer,
    "slide-html": slides.as_a_file,
}
