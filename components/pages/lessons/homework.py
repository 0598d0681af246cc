"""The instructor's side of homework: a link to give out, and a place to drop the files that come back."""

from irtcore import InputError

from ...live.addresses import link_to
from ...live.fields import AnyField, Choice, Text, Whole
from ...live.nodes import Node, el
from ...live.page import Action, Frame, Outcome, Upload
from ...live.requests import Request
from ...live.scene import Scene
from ...shell.dialogs import share_link
from ...shell.publishing import PUBLISHED, address_for_others, site_box, taking_a_site
from ...widgets.controls import action, button, choice
from ...widgets.files import accepting, file_button
from ...widgets.rows import rows_place
from ...widgets.words import listed
from . import editing, gradebook
from .ending import PRACTICE
from .format import Lesson, pack, shipped
from .homework_file import LARGEST_FILE, looks_like_one, packed_questions
from .marking import check_count
from .own_numbers import name_and_seed, varied_questions
from .player import OWN, start_link
from .questions import Staged

_MEGABYTES = 20
"""Room for a stray document among the files, which is then named and skipped."""
_ROOM_FOR_ANSWERS = 10_000
_TITLES = {name: lesson.title for name, lesson in shipped().items()}
FIELDS: list[AnyField] = [
    Choice("view", "list", {x: x for x in ("list", "homework", "start", "end")}, display=True),
    Choice("set", next(iter(_TITLES)), _TITLES | {OWN: "Your own lesson"}, label="Lesson", display=True),
    Whole("same", 0, (0, 1), label="Numbers", display=True),
    Text("files", "", 40, display=True, private=True),
]
_CAVEAT = (
    f"{PRACTICE} A student can peek, start afresh or edit her file, and can type any name."
    " The marks are worked out again from the answers."
)


def link(scene: Scene, classes: str = "button") -> Node:
    """The link to this view. From within a shipped lesson, it offers that lesson."""
    name = name_and_seed(scene["lesson"])[0]
    query = "view=homework" + f"&set={name}" * (name in _TITLES)
    return el("a", "Homework", href=link_to("/lessons", query), classes=classes)


def _chosen(scene: Scene) -> Lesson:
    lesson = editing.finished(scene) if scene["set"] == OWN else shipped()[scene["set"]]
    if not any(step.question for step in lesson.steps):
        raise InputError("This lesson has no question yet, so there would be nothing to hand in.")
    if scene["set"] != OWN:
        return lesson
    for number, step in enumerate(lesson.steps, 1):
        if step.question and not Staged(step).is_ready and Staged(step).is_on_own_work:
            raise InputError(f"The question of step {number} is about your own work, which students lack.")
    if len(pack(lesson) + packed_questions(lesson)) > LARGEST_FILE - _ROOM_FOR_ANSWERS:
        raise InputError("This lesson is too long for a student's file. Split it in two.")
    return lesson


def _what_varies(scene: Scene, lesson: Lesson) -> str:
    is_same = scene["same"] and scene["set"] == OWN
    varied = [] if is_same else varied_questions(lesson)
    if not varied:
        why = "" if is_same else " None of this lesson's can change without making its words untrue."
        return f"All students get the same numbers.{why}"
    steps = f"step{'s' * (len(varied) > 1)} {listed(varied)}"
    how = (
        " One slider starts a little elsewhere, and your words stay as they are. Try the link, and read them."
    )
    return f"Each student gets numbers of her own at {steps}." + how * (scene["set"] == OWN)


def _setting(scene: Scene) -> list[Node]:
    try:
        remark, fault = _what_varies(scene, _chosen(scene)), False
    except InputError as error:
        remark, fault = str(error), True
    numbers = {0: "Each student's own", 1: "The same for all"}
    return [
        el("h3", "1. Give out a link"),
        choice(scene, "set"),
        choice(scene, "same", numbers) if scene["set"] == OWN else None,
        el("p", remark, id="varies", classes="warning" if fault else "note"),
        el(
            "div.row",
            button(
                "Get the link",
                action("share-homework"),
                data_with=PUBLISHED.name,
                disabled=fault,
                classes="primary",
            ),
        ),
    ]


def _chooser(label: str, files: str = "") -> Node:
    accepts = accepting("collect", _MEGABYTES, opens=False) | {
        "data_adds_to": files or None,
        "data_too_large": f"These files have more than {_MEGABYTES} MB together. Leave out the large ones.",
    }
    return file_button(label, accepts, multiple=True, primary=False)


def frame(scene: Scene) -> Frame:
    back, caveat = el("a.button", "All lessons", href="./lessons"), el("p.note", _CAVEAT, id="caveat")
    if files := scene["files"]:
        gone = el("p.without-file", "Names and marks are not kept. Drop the files here again to see them.")
        afresh = el("a.button", "Other homework", href=link_to("/lessons", "view=homework"))
        heading = el("div.heading", el("h2", "Homework"), _chooser("Add files…", files), afresh, back)
        place = rows_place("mark-homework", files, None, gone, classes="fills")
        return Frame([], [el("div.stack.padded.fills.collected", heading, place, caveat)])
    collecting = el(
        "div.card.stack",
        el("h3", "2. Drop their files here"),
        el(
            "p",
            "Each student saves a small file with her first answers, and sends it to you. Drop them all here,"
            " and see the marks and the commonest wrong answers. Only this tab keeps the names.",
        ),
        el("div.row", _chooser("Open their files…")),
    )
    heading = el("div.heading", el("h2", "Homework"), back)
    return Frame(
        [], [el("div.stack.sheet", heading, el("div.card.stack", *_setting(scene)), collecting, caveat)]
    )


def share(scene: Scene, request: Request) -> Outcome:
    lesson, is_own = _chosen(scene), scene["set"] == OWN
    start = start_link(scene["set"], pack(lesson) if is_own else "", is_same=bool(scene["same"] and is_own))
    address = address_for_others(scene, request, start)
    trial = el("a", "Try it as a student", href=address, target="_blank", rel="noreferrer")
    remark = el("p.note", "Give this one link to everyone. ", trial, ".")
    box = site_box(scene, request, address, "share-homework")
    return Outcome(
        scene, dialog=share_link(f"Homework: {lesson.title or 'your lesson'}", address, remark, box)
    )


def collect(scene: Scene, upload: Upload) -> Outcome:
    check_count(upload)
    return Outcome(scene, go_to=link_to("/lessons", f"view=homework&files={upload.key}"))


def open_either(scene: Scene, upload: Upload) -> Outcome:
    """Open what is dropped on the list of lessons, which may be a lesson or homework."""
    is_homework = any(looks_like_one(content) for _, content in upload.files)
    return (collect if is_homework else editing.open_file)(scene, upload)


TASKS: dict[str, Action] = {
    "open": open_either,
    "collect": collect,
    "mark-homework": gradebook.table,
    "download-homework": gradebook.download,
}
EVERYWHERE: dict[str, Action] = {"share-homework": taking_a_site(share)}
