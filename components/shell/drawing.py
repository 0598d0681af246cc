"""From a scene to the tree of its frame, with pinned ghosts and an enlarged panel."""

from ..live.links import read_link
from ..live.nodes import Node, el, walk
from ..live.page import Frame, frame_of, page_of
from ..live.scene import Scene
from ..plots.plot import Plot


def plots_of(frame: Frame) -> dict[str, Plot]:
    return {plot.name: plot for plot in walk([*frame.panels, *frame.readout]) if isinstance(plot, Plot)}


def _add_ghosts(scene: Scene, plots: dict[str, Plot]) -> None:
    pinned, _ = read_link(scene.form, scene["pin"])
    shown_alike = pinned.replace(
        **{each.name: scene[each.name] for each in scene.form.fields if each.display}
    )
    for name, old in plots_of(frame_of(scene.form.settle(shown_alike))).items():
        for curve in old.curves if name in plots else ():
            plots[name].path(*curve.held_points, f"ghost {curve.colour}", behind=True)


def draw(scene: Scene, frame: Frame | None = None) -> Node:
    frame = frame or frame_of(scene)
    plots, panels, readout = plots_of(frame), frame.panels, frame.readout
    if scene["pin"] and not page_of(scene).documents:
        _add_ghosts(scene, plots)
        readout = [*readout, el("p.note", "The pale curves are the pinned ones.")]
    if enlarged := plots.get(scene["zoom"]):
        enlarged.enlarged = enlarged.x_ticks = True
        enlarged.classes += " enlarged"
        panels = [enlarged]
    parts = [("controls", frame.controls), ("panels", panels), ("readout", readout)]
    return el(
        "main",
        el("h1.unseen", scene.form.title),
        *(
            el(f"section.{name}", *nodes, aria_label=name.title(), tabIndex=0 if name == "readout" else None)
            for name, nodes in parts
            if nodes
        ),
        classes=f"page-{scene.form.path.strip('/') or 'home'}",
        key=scene.form.path,
    )
