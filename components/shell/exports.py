"""Export a view: as a picture, as numbers, or as one HTML file with a working slider."""

import math

from irtcore.files.sheets import csv_bytes

from ..live.nodes import el
from ..live.page import Download, Frame, Outcome, frame_of
from ..live.requests import Request
from ..live.scene import Scene
from ..widgets.controls import action, button, slider
from ..widgets.dialog import dialog
from .drawing import draw, plots_of


def _file_name(scene: Scene) -> str:
    return f"irt-{scene.form.title.lower().replace(' ', '-')}"


def _caption(scene: Scene, frame: Frame) -> str:
    return (
        ". ".join(filter(None, [f"IRT Explorer, {scene.form.title}", scene.describe(), frame.caption])) + "."
    )


def offer(scene: Scene, _: Request) -> Outcome:
    frame = frame_of(scene)
    pictures = (
        el(
            "button",
            kind.upper(),
            type="button",
            data_do="savePicture",
            data_name=f"{_file_name(scene)}.{kind}",
            data_caption=_caption(scene, frame),
        )
        for kind in ("svg", "png")
    )
    sliders = [
        button(f"{each.symbol} {each.field.label}", action("export-html", name))
        for name, each in scene.sliders.items()
    ]
    return Outcome(
        scene,
        dialog=dialog(
            "Export this view",
            *frame.downloads,
            el("h3", "A picture, with its parameters printed in it"),
            el("div.row", *pictures),
            el("h3", "The numbers of every curve"),
            el("div.row", button("CSV", action("export-csv"))),
            el("h3", "One HTML file that needs no server. Which slider should work in it?")
            if sliders
            else None,
            el("div.row.wrapping", *sliders),
        ),
    )


def numbers(scene: Scene, _: Request) -> Outcome:
    frame = frame_of(scene)
    rows: list[list[object]] = [[_caption(scene, frame)], ["panel", "title", "curve", "x", "y"]]
    for name, plot in plots_of(frame).items():
        for curve in plot.curves:
            points = zip(*(values.tolist() for values in curve.held_points), strict=True)
            rows += [[name, plot.title, curve.name, round(x, 10), y] for x, y in points if math.isfinite(y)]
        rows += [[name, plot.title, label, x, None] for label, x in plot.points if math.isfinite(x)]
    return Outcome(scene, download=Download(f"{_file_name(scene)}.csv", csv_bytes(rows)))


def page_with_slider(scene: Scene, _: Request, name: str) -> Outcome:
    swept = scene.sweep(name)
    frame = frame_of(swept)
    caption = el("p.note", f"{_caption(scene, frame)} The slider changes {scene.sliders[name].symbol} alone.")
    tree = draw(
        swept, Frame([el("h2", scene.form.title), slider(swept, name), caption], frame.panels, frame.readout)
    )
    return Outcome(scene, download=Download(f"{_file_name(scene)}.html", tree=tree, slider=name))
