"""The lessons that ship, and the editor for an instructor's own."""

from ...live.addresses import link_to
from ...live.fields import Whole
from ...live.nodes import Node, el
from ...live.page import Frame, Page
from ...live.scene import Scene
from ...shell.publishing import PUBLISHED
from ...widgets.controls import action, button, switching
from ...widgets.files import accepting, file_button, history_buttons, keeping_note
from ...widgets.tables import scrolling
from ...widgets.terms import explained
from ...widgets.words import counted
from ..catalog import SCENE_PAGES
from ..data.state import ANALYSIS
from . import editing, homework
from .draft import DRAFT, LARGEST_ID
from .ending import score
from .format import LESSON_MEGABYTES, Lesson, Step, shipped
from .forms import question_form, showing_form
from .player import Playing, end_link
from .progress import PROGRESS, run_of
from .questions import Staged


def _progress(scene: Scene, name: str, lesson: Lesson) -> Node:
    """How far she has come, or else how long the lesson is."""
    run, count = run_of(scene, lesson, 0), len(lesson.steps)
    if run.is_ended and run.has_predicted:
        questions = sum(bool(step.question) for step in lesson.steps)
        return el("a.note", score(run.latest, questions), href=end_link(scene, name, ""))
    if not run.is_ended and 1 < run.step <= count:
        return el("a.note", f"Continue at step {run.step}", href=Playing(lesson, name).link(scene, run.step))
    return el("span.note", counted(count, "step"))


def _card(scene: Scene, name: str, lesson: Lesson) -> Node:
    start = el("a", lesson.title, href=Playing(lesson, name).link(scene, 1))
    copy = button(
        "Edit a copy", action("copy", name), classes="plain", aria_label=f"Edit a copy of {lesson.title}"
    )
    return el(
        "li.card",
        el("div.heading", el("h3", start), _progress(scene, name, lesson), copy),
        el("p", *explained(lesson.summary)),
    )


def _step(scene: Scene, number: int, step_id: int, step: Step, count: int) -> Node:
    staged = Staged(step, scene.stored) if scene["open"] == step_id else None
    path, _, query = step.scene.partition("?")
    title = SCENE_PAGES[path].title
    return el(
        "li.card.stack",
        el(
            "div.heading",
            el("h3", el("a", f"{number}. {title}", href=link_to(path, query))),
            button("What it shows", switching("open", str(step_id)), aria_expanded=bool(staged)),
            None
            if staged and step.question
            else button("Edit the question" if step.question else "Add a question", action("ask", step_id)),
            button(
                "↑",
                action("move", step_id, -1),
                aria_label=f"Move step {number} up",
                disabled=number == 1,
                classes="small",
            ),
            button(
                "↓",
                action("move", step_id, 1),
                aria_label=f"Move step {number} down",
                disabled=number == count,
                classes="small",
            ),
            button("✕", action("remove", step_id), aria_label=f"Remove step {number}", classes="small"),
        ),
        editing.caption_box(
            step_id, step, rows=2, aria_label=f"Caption of step {number}", placeholder="Caption"
        ),
        showing_form(step_id, staged) if staged else None,
        question_form(step_id, staged) if staged and step.question else None,
        key=step_id,
    )


def _editor(scene: Scene) -> list[Node]:
    draft = scene.document(DRAFT)
    lesson, empty = draft.lesson, not draft.ids
    steps = (_step(scene, number, *pair, len(draft.ids)) for number, pair in enumerate(draft.steps, 1))
    how = el(
        "p.card",
        "Set up a scene on any page, and choose ",
        el("b", "Add to a lesson"),
        " under Teach. It appears here, where you can caption it, choose what it shows and add a question."
        " This browser keeps the draft.",
    )
    return [
        el(
            "div.heading",
            el("h2", "Your own lesson"),
            history_buttons(DRAFT),
            button("Start afresh", action("new"), disabled=empty),
        ),
        keeping_note(not empty),
        el(
            "div.row",
            el(
                "input",
                value=lesson.title,
                data_action=action("title"),
                data_saves=True,
                placeholder="Title",
                aria_label="Title of your lesson",
                maxLength=200,
            ),
        ),
        how if empty else scrolling("Steps", el("ol.cards", *steps), classes="fills"),
        el(
            "div.row.wrapping",
            None if empty else button("Play it", action("play"), classes="primary"),
            button("Share as a link", action("share-lesson"), data_with=PUBLISHED.name, disabled=empty),
            button("Save as a file", action("save"), disabled=empty),
            file_button("Open a lesson file…", accepting("open", LESSON_MEGABYTES), primary=False),
        ),
    ]


def frame(scene: Scene) -> Frame:
    if scene["view"] == "homework":
        return homework.frame(scene)
    cards = el("ol.cards", *(_card(scene, name, lesson) for name, lesson in shipped().items()))
    keys = el("p.note", "Step with the arrow keys or a clicker. The sliders stay live at every step.")
    return Frame(
        [],
        [
            el(
                "div.columns",
                el(
                    "div.column.stack.padded",
                    el("div.heading", el("h2", "Lessons"), homework.link(scene)),
                    keys,
                    scrolling("Ready to teach", cards, classes="fills lessons"),
                ),
                el("div.column.stack.padded", *_editor(scene)),
            )
        ],
    )


PAGE = Page(
    "/lessons",
    "Lessons",
    [Whole("open", 0, (0, LARGEST_ID), display=True), *homework.FIELDS],
    frame,
    actions=editing.ACTIONS,
    tasks=homework.TASKS,
    # With the open analysis, the editor knows the panels and facts of a step that was made on it.
    documents=[DRAFT, ANALYSIS, PROGRESS],
)
