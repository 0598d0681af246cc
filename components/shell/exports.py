"""Export a view: as a picture, as numbers, or as one HTML file with a working slider."""

from dataclasses import replace

from irtcore.numerals import write_number

from ..live.links import read_link
from ..live.nodes import LiveText, Node, each, el
from ..live.page import Download, Frame, Outcome, frame_of, page_of
from ..live.requests import Request
from ..live.scene import Scene
from ..widgets.controls import action, button, slider
from ..widgets.dialog import dialog
from .dialogs import ways_to_share
from .drawing import draw, shown_frame
from .focusing import sliders_of
from .spreadsheet import Entry, entries_of


def file_name(scene: Scene) -> str:
    return f"irt-{scene.form.title.lower().replace(' ', '-')}"


def _caption(scene: Scene, frame: Frame) -> str:
    parts = [f"IRT Explorer, {scene.form.title}", scene.describe(but=frame.idle_fields), frame.caption]
    if scene["pin"] and not page_of(scene).documents:
        parts.append(f"Pinned: {read_link(scene.form, scene['pin'])[0].describe()}")
    return ". ".join(filter(None, parts)) + "."


def offer(scene: Scene, _: Request) -> Outcome:
    whole = frame_of(scene)
    on_the_page, frame = sliders_of(whole), shown_frame(scene, whole)
    pictures = (
        el(
            "button",
            kind.upper(),
            type="button",
            data_do="savePicture",
            data_name=f"{file_name(scene)}.{kind}",
            data_caption=_caption(scene, frame),
        )
        for kind in ("svg", "png")
    )
    sliders = [
        button(each.title, action("export-html", name))
        for name, each in scene.sliders.items()
        if name in on_the_page
    ]
    return Outcome(
        scene,
        dialog=dialog(
            "Share this view",
            None if scene["following"] else ways_to_share("export"),
            *frame.downloads,
            el("h3", "A picture, with its parameters printed in it"),
            el("div.row", *pictures),
            el("h3", "The numbers of every curve and table in this view"),
            el("div.row", button("CSV", action("export-csv"))),
            el(
                "h3",
                "One HTML file that needs no server" + ". Which slider should work in it?" * bool(sliders),
            ),
            el("div.row.wrapping", *(sliders or [button("HTML", action("export-html"))])),
        ),
    )


def numbers(scene: Scene, _: Request) -> Outcome:
    frame = shown_frame(scene)
    rows = [[_caption(scene, frame)], Entry._fields, *entries_of(frame)]
    return Outcome(scene, download=Download(f"{file_name(scene)}.csv", rows=rows))


def page_with_slider(scene: Scene, _: Request, name: str = "") -> Outcome:
    swept = scene.sweep(name) if name else scene
    frame, controls = shown_frame(swept), list[Node]()
    caption: LiveText = _caption(scene, frame)
    if name:
        controls.append(slider(swept, name))
        caption = each(lambda value: _caption(scene.set(name, write_number(value)), frame), swept.positions)
    controls = [el("h2", scene.form.title), *controls, el("p.note", caption, id="caption")]
    tree = draw(swept, replace(frame, controls=controls))
    return Outcome(scene, download=Download(f"{file_name(scene)}.html", tree=tree, kind="view"))
