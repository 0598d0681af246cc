"""Each person's marks, at a pass mark that the user sets. The frame has only a place for them."""

from dataclasses import asdict, dataclass

from irtcore import InputError
from irtcore.checks.findings import Tag
from irtcore.files.responses.opening import RESPONSE_MEGABYTES
from irtcore.numerals import parse_number, quoted, write_number
from irtcore.results.scale import Scale

from ...live.fields import AnyField, Choice, Field, Whole
from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...widgets.controls import choice
from ...widgets.files import accepting, file_button
from ...widgets.parts import part
from ...widgets.rows import rows_place
from ...widgets.words import listed
from .document import OpenAnalysis
from .marking import backward_warning, what_changed
from .marks_download import marks_button


@dataclass(frozen=True, eq=False)
class PassMark(Field[float | None]):
    """A percent. Nobody passes or fails until the user has set it."""

    def parse(self, text: str) -> float | None:
        if not (typed := text.strip().removesuffix("%")):
            return None
        if not 0 <= (value := parse_number(typed)) <= 100:
            raise InputError("The pass mark is a percent, from 0 to 100.")
        return value

    def write(self, value: float | None) -> str:
        return "" if value is None else write_number(value)


_WHO = {"all": "everyone", "changed": "those whose marks change", "crossed": "those who now pass or fail"}
FIELDS: tuple[AnyField, ...] = (
    PassMark("pass", None, label="Pass mark", display=True),
    Choice("who", "all", _WHO, label="Show", display=True),
    Whole("row", 0, (0, 10**8), display=True),
)


def rows_of_the_file(
    opened: OpenAnalysis, task: str, settings: object, *instead: Node, classes: str = ""
) -> Node:
    """A place for what a task makes of the open file. It depends on the scene only through `settings`."""
    return rows_place(task, opened.source.files, [asdict(opened.source), settings], *instead, classes=classes)


def _without_the_file(opened: OpenAnalysis) -> Node:
    return el(
        "div.stack.without-file",
        el(
            "p",
            "Names and marks are never stored, so a reload or a new tab does not have them."
            f" Open “{opened.title}” again, and they come back with all your changes.",
        ),
        file_button("Open it again…", accepting("open", RESPONSE_MEGABYTES)),
    )


def frame(scene: Scene, opened: OpenAnalysis, _: Scale) -> Frame:
    doubted = [
        quoted(name) for each in opened.analysis.findings if Tag.KEY in each.tags for name in each.items
    ]
    typed = FIELDS[0].write(scene["pass"])
    box = el(
        "input.box", value=typed, data_set="pass", inputMode="decimal", aria_label="Pass mark in percent"
    )
    who = {key: text for key, text in _WHO.items() if key != "crossed" or typed or scene["who"] == key}
    settings = [scene[each.name] for each in FIELDS]
    marks = rows_of_the_file(
        opened, "marks", settings, _without_the_file(opened), classes="fills not-pictured"
    )
    return Frame(
        [],
        [
            el(
                "div.row.wrapping.marks-tools.not-pictured",
                el("label.labelled.inline", el("span", "Pass mark"), box, "%"),
                choice(scene, "who", who, classes="inline") if what_changed(opened) else None,
                marks_button(opened, classes="primary"),
            ),
            el(
                "p.warning",
                f"Before you hand these back, check the key of {listed(doubted)} under Questions.",
            )
            if doubted
            else None,
            el("p.warning", warning) if (warning := backward_warning(opened)) else None,
            part("marks", "The marks", marks),
        ],
    )
