"""The tab of Share that cuts a view down for a slide, as a frame to embed or as a file."""

from collections.abc import Sequence

from ..live.nodes import Node, el, to_json
from ..live.page import Download, Outcome, frame_of, page_of
from ..live.requests import Request
from ..live.scene import Scene
from ..widgets.controls import action, button, ticks
from ..widgets.dialog import dialog
from .dialogs import copyable, embed_code, ways_to_share
from .drawing import draw, plots_of
from .exports import file_name
from .focusing import is_focused, sliders_of
from .parts import can_be_shown
from .publishing import PUBLISHED, address_for_others, is_local, own_work

_WIDTH, _HEIGHT = 960, 540
Names = Sequence[str]


def _cut_down(scene: Scene, panels: Names, sliders: Names) -> Scene:
    """The scene as a slide, which is outside any lesson or room."""
    return scene.replace(
        panels=tuple(panels), sliders=tuple(sliders), whole=0, embed=1, deck=1, present=0, lesson="", zoom=""
    )


def _at_first(scene: Scene) -> tuple[Names, Names]:
    if is_focused(scene):
        return scene["panels"], scene["sliders"]
    frame = frame_of(scene)
    return [scene["zoom"]] if scene["zoom"] else list(plots_of(frame)), sliders_of(frame)[:1]


def _toggled(chosen: Names, name: str, titles: dict[str, str]) -> list[str]:
    return [each for each in titles if (each in chosen) != (each == name)]


def _caution(scene: Scene, address: str) -> Node:
    if is_local(address):
        return el(
            "p.warning", "The embed code works only on this computer, until you give your site under Link."
        )
    private = el("p.note", "The embed code shows an example in place of your own files.")
    return (own_work(scene) or private) if page_of(scene).documents else None


def offer(scene: Scene, request: Request, *chosen: Names) -> Outcome:
    """Open the tab. `chosen` has the panels and the sliders, once the user has ticked any."""
    panels, sliders = chosen or _at_first(scene)
    frame, slide = frame_of(scene), _cut_down(scene, panels, sliders)
    parts, names = (
        can_be_shown(frame),
        {x: scene.sliders[x].title for x in sliders_of(frame) if x in scene.sliders},
    )
    address = address_for_others(scene, request, slide.link(request.fragment))
    choices = el(
        "div.stack",
        ticks(
            "Panels",
            parts,
            panels,
            lambda x: action("slide", _toggled(panels, x, parts), sliders),
            needs=PUBLISHED.name,
        ),
        ticks(
            "Sliders",
            names,
            sliders,
            lambda x: action("slide", panels, _toggled(sliders, x, names)),
            needs=PUBLISHED.name,
        ),
    )
    tree = to_json(draw(slide)).decode()
    several = " In the file, moving one slider puts the others back." * (len(sliders) > 1)
    result = el(
        "div.stack",
        el("div.slide-preview", data_preview=tree, role="img", aria_label="Preview of the slide"),
        copyable("Embed code", embed_code(address, _HEIGHT, _WIDTH)),
        _caution(scene, address),
        el(
            "div.row",
            button("Save as HTML", action("slide-html", panels, sliders), data_with=PUBLISHED.name),
            el("span.note", f"That file needs no server.{several}"),
        ),
    )
    return Outcome(
        scene,
        dialog=dialog(
            "Share this view", ways_to_share("slide"), el("div.slide-maker", choices, result), wide=True
        ),
    )


def as_a_file(scene: Scene, request: Request, panels: Names, sliders: Names) -> Outcome:
    """Save a slide with one sweep for each slider, since a file can work nothing out.

    All pairs of two sliders' positions would make it a hundred times as large, so each starts from the scene.
    """
    slide = _cut_down(scene, panels, sliders)
    sweeps = [
        el("div", draw(slide.sweep(name)), data_sweep=name) for name in sliders if name in scene.sliders
    ]
    download = Download(
        f"{file_name(scene)}-slide.html", tree=el("div", *sweeps or [el("div", draw(slide))]), kind="slide"
    )
    return Outcome(scene, dialog=offer(scene, request, panels, sliders).dialog, download=download)
