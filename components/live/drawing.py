"""From a scene to the tree of its frame, with pinned ghosts and an enlarged panel."""

from ..widgets.plot import Plot
from .links import read_link
from .nodes import Node, el, walk
from .page import Frame
from .scene import Scene


def plots_of(frame: Frame) -> dict[str, Plot]:
    return {plot.name: plot for plot in walk([*frame.panels, *frame.readout]) if isinstance(plot, Plot)}


def _add_ghosts(scene: Scene, plots: dict[str, Plot]) -> None:
    pinned, _ = read_link(scene.page, scene["pin"])
    shown_alike = pinned.replace(
        **{each.name: scene[each.name] for each in scene.page.fields if each.display}
    )
    for name, old in plots_of(scene.page.frame(scene.page.settle(shown_alike))).items():
        for curve in old.curves if name in plots else ():
            plots[name].path(*curve.held_points, f"ghost {curve.colour}", behind=True)


def draw(scene: Scene, frame: Frame) -> Node:
    plots, panels, readout = plots_of(frame), frame.panels, frame.readout
    if scene["pin"] and not scene.page.documents:
        _add_ghosts(scene, plots)
        readout = [*readout, el("p.note", "The pale curves are the pinned ones.")]
    if enlarged := plots.get(scene["zoom"]):
        enlarged.enlarged = enlarged.x_ticks = True
        enlarged.classes += " enlarged"
        panels = [enlarged]
    parts = [("controls", frame.controls), ("panels", panels), ("readout", readout)]
    return el(
        "main",
        el("h1.unseen", scene.page.title),
        *(
            el(f"section.{name}", *nodes, aria_label=name.title(), tabIndex=0 if name == "readout" else None)
            for name, nodes in parts
            if nodes
        ),
        classes=f"page-{scene.page.path.strip('/') or 'home'}",
        key=scene.page.path,
    )
