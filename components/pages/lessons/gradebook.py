"""The instructor's table of students by questions. It comes from a task, so only her tab holds the names."""

from collections.abc import Iterator

from irtcore.files.sheets import csv_bytes
from irtcore.numerals import number

from ...live.nodes import Node, el
from ...live.page import Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.files import task_button
from ...widgets.folds import more
from ...widgets.tables import scrolling
from ...widgets.words import counted
from .marking import Mark, Marked, commonest_wrong, marked

_MOST_WRONG = 3
_FEW_SKIPPED = 5


def _cell(mark: Mark) -> Node:
    if not mark.answer:
        return el("td.note", "no answer")
    return el(
        "td", el("b", "✓ " if mark.is_right else "✗ "), mark.answer, classes="missed" * (not mark.is_right)
    )


def _students(found: Marked) -> Node:
    titles = ["Student", "Right", *(f"Step {step}" for step in found.prompts)]
    rows = (
        el("tr", el("th", x.name, scope="row"), el("td", f"{x.points}/{len(x.marks)}"), *map(_cell, x.marks))
        for x in found.students
    )
    head = el("tr", *(el("th", title, scope="col") for title in titles))
    return el("table.gradebook", el("thead", head), el("tbody", *rows))


def _questions(found: Marked) -> Iterator[Node]:
    for place, (step, prompt) in enumerate(found.prompts.items()):
        marks = [student.marks[place] for student in found.students]
        right, blank = sum(x.is_right for x in marks), sum(not x.answer for x in marks)
        wrong = "; ".join(
            f"“{answer}” ({counted(count, 'student')})"
            for answer, count in commonest_wrong(marks)[:_MOST_WRONG]
        )
        yield el(
            "li.card",
            el(
                "p",
                el("b", f"Step {step}: {right} of {len(marks)} right"),
                f", {blank} with no answer" * bool(blank),
            ),
            el("p.note", prompt),
            el("p", f"Commonest wrong: {wrong}") if wrong else None,
        )


def _left_out(found: Marked) -> Node:
    if not found.skipped:
        return None
    reasons = el("ul", *(el("li", el("b", name), f": {why}") for name, why in found.skipped))
    fold = more(reasons, title=f"{counted(len(found.skipped), 'file')} not counted")
    fold[1]["open"] = len(found.skipped) <= _FEW_SKIPPED or not found.students
    return fold


def _marks_alone(found: Marked) -> list[list[object]]:
    titles: list[object] = ["student", *(f"Step {step}" for step in found.prompts)]
    return [titles, *([x.name, *(int(mark.is_right) for mark in x.marks)] for x in found.students)]


def table(scene: Scene, upload: Upload) -> Outcome:
    found = marked(upload)
    if not found.students:
        return Outcome(
            scene, rows=el("div.stack", el("p", "None of these files can be marked."), _left_out(found))
        )
    mean = sum(student.points for student in found.students) / len(found.students)
    overview = (
        f"{found.title}: {counted(len(found.students), 'student')},"
        f" with a mean of {number(mean, 1)} right out of {len(found.prompts)}."
    )
    to_data = el(
        "button",
        "Open on Data",
        type="button",
        data_for_data=csv_bytes(_marks_alone(found)).decode("utf-8-sig"),
        data_name=f"Homework on {found.title}.csv",
    )
    notes = [_left_out(found), *(el("p.note", remark) for remark in found.remarks)]
    questions = el("div.stack", *notes, el("ol.cards", *_questions(found)))
    return Outcome(
        scene,
        rows=el(
            "div.marking",
            el(
                "div.row.wrapping",
                el("p.sentence", overview),
                task_button("Download the table", action("download-homework"), upload.key),
                to_data,
            ),
            el(
                "div.columns",
                el("div.column.by-student", scrolling("Students", _students(found), classes="fills")),
                el("div.column", scrolling("Questions", questions, classes="fills")),
            ),
        ),
    )


def download(scene: Scene, upload: Upload) -> Outcome:
    found = marked(upload)
    titles, *rows = _marks_alone(found)
    titles += ["points", "out_of", *(f"Answer at step {step}" for step in found.prompts)]
    for row, student in zip(rows, found.students, strict=True):
        answers = (mark.answer if mark.guess is None else float(mark.guess) for mark in student.marks)
        row += [student.points, len(student.marks), *answers]
    return Outcome(scene, download=Download("homework-marks.csv", rows=[titles, *rows]))
