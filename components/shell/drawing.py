"""From a scene to the tree of its frame, with pinned ghosts, shared axes and an enlarged panel."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from irtcore import InputError
from irtcore.arrays import Array

from ..live.links import read_link
from ..live.nodes import Element, LiveText, el
from ..live.page import Frame, frame_of, page_of
from ..live.requests import changed_as_in_a_link
from ..live.scene import Scene
from ..plots.marks import Line
from ..plots.plot import Plot, plots_in
from ..plots.svg import svg_figure
from .focusing import are_hidden, focused, is_focused
from .hiding import hiding
from .pen import add_ink, has_ink
from .slider_picker import slider_picker


def plots_of(frame: Frame) -> dict[str, Plot]:
    return {plot.name: plot for plot in plots_in([*frame.panels, *frame.readout])}


def _stands_out(ghost: Line, plot: Plot) -> Array:
    """The rows in which no curve hides a ghost."""
    hidden = (
        (np.abs(plot.y.fraction(curve.y) - plot.y.fraction(ghost.y)) < 0.004).all(axis=1, keepdims=True)
        & (curve.x == ghost.x).all(axis=1, keepdims=True)
        for curve in plot.curves
        if curve.y.shape[1] == ghost.y.shape[1]
    )
    return ~reduce(np.logical_or, hidden, np.zeros((1, 1), bool))


def _add_ghosts(scene: Scene, plots: dict[str, Plot]) -> LiveText:
    """Draw the pinned scene's curves pale, and give what can truly be said of them."""
    pinned, _ = read_link(scene.form, scene["pin"])
    alike = pinned.replace(**{each.name: scene[each.name] for each in scene.form.fields if each.display})
    seen = []
    for name, old in plots_of(frame_of(scene.form.settle(alike))).items():
        if plot := plots.get(name):
            plot.lengthen(old.y)
            for curve in old.curves:
                if curve.style != "dashed" and np.isfinite(curve.y).any():
                    ghost = replace(curve, name=f"{curve.name}, pinned", style="ghost")
                    seen.append(_stands_out(ghost, plot))
                    plot.marks.insert(0, ghost)
    if not seen:
        return "The pinned scene has no curves to show here."
    return np.where(
        reduce(np.logical_or, seen),
        "The pale curves are the pinned ones.",
        "Pinned. Once a curve moves, a pale copy stays behind.",
    )


def _share_axes(scene: Scene, plots: dict[str, Plot]) -> None:
    try:
        other = changed_as_in_a_link(scene.still(), scene["against"])
    except InputError:
        return  # The sliders have since moved to where that change is impossible.
    for name, twin in plots_of(frame_of(other)).items():
        if name in plots:
            plots[name].lengthen(twin.y)


def shown_frame(scene: Scene, whole: Frame | None = None) -> Frame:
    """The page's frame as the screen has it. Tables, graphs and exports start from this too."""
    frame = whole or frame_of(scene)
    if is_focused(scene):
        frame = focused(frame, scene)
    plots = plots_of(frame)
    if scene["zoom"] in plots:
        plots = {scene["zoom"]: plots[scene["zoom"]]}
        frame = replace(frame, panels=list(plots.values()))
    if scene["against"]:
        _share_axes(scene, plots)
    if scene["pin"] and not page_of(scene).documents:
        frame = replace(frame, readout=[*frame.readout, el("p.note", _add_ghosts(scene, plots), id="pinned")])
    if has_ink(scene):
        add_ink(scene, plots)
    return hiding(frame, scene["spare"]) if scene["hide"] else frame


def draw(scene: Scene, frame: Frame | None = None) -> Element:
    frame = frame or shown_frame(scene)

    def drawn(nodes: Sequence[Any]) -> list[Any]:
        found = list(nodes)
        for place, node in enumerate(found):
            if type(node) is list:
                found[place] = drawn(node)
            elif type(node) is Plot:
                found[place] = svg_figure(
                    node, enlarged=node.name == scene["zoom"], crosshair=not scene.swept
                )
        return found

    fits_a_phone = bool(page_of(scene).question) or is_focused(scene)
    parts = [("controls", frame.controls), ("panels", frame.panels), ("readout", frame.readout)]
    return el(
        "main",
        el("h1.unseen", scene.form.title),
        *(
            el(
                f"section.{name}",
                *drawn(nodes),
                aria_label=name.title(),
                tabIndex=0 if name == "readout" else None,
                hidden=(name == "controls" and are_hidden(nodes)) or None,
            )
            for name, nodes in parts
            if nodes
        ),
        slider_picker(scene, frame) if fits_a_phone else None,
        classes=f"page-{scene.form.path.strip('/') or 'home'}{' focused' * is_focused(scene)}"
        + " fitted" * fits_a_phone,
        key=scene.form.path,
    )
