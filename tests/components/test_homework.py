"""What a lesson notes, the student's file, and the instructor's table."""

import base64
import csv
import io
import json
import math
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from irt_explorer.live.page import Upload
from irt_explorer.pages.lessons import gradebook, homework_file
from irt_explorer.pages.lessons.draft import DRAFT, Draft
from irt_explorer.pages.lessons.format import Lesson, Question, Step, shipped
from irt_explorer.pages.lessons.marking import MOST_FILES, commonest_wrong, marked
from irt_explorer.pages.lessons.progress import mark_of_lesson
from irtcore import InputError
from tests.showing import run_task, show, texts
from tests.students import AT_B, GUESSING, STEEPER, a_class, handed_in, step_with

LESSON = "rasch-to-4pl"


def marks_of(files):
    return marked(Upload("", files, lambda share, text: None))


def column(found, step):
    return [student.marks[list(found.prompts).index(step)] for student in found.students]


def changed(content, **fields):
    return json.dumps(json.loads(content) | fields).encode()


@pytest.mark.parametrize(
    ("more", "noted"),
    [
        ("", None),
        ("&answer=50", None),
        ("&answer=many", None),
        ("&answer=50%25", ["50%", "50%", True]),
        ("&answer=0.9", ["0.9", "0.9", False]),
        ("&revealed=1", ["", "", False]),
    ],
)
def test_only_a_possible_answer_or_a_reveal_uses_up_the_first_prediction(more, noted):
    note = show(f"/item?model=rasch&lesson={LESSON}~7&step={AT_B}{more}")["progress"]
    assert (note["seed"], note["step"], note["prediction"] and note["prediction"][:3]) == (7, AT_B, noted)


def progress(first, latest):
    run = {"lesson": mark_of_lesson(shipped()[LESSON]), "seed": 7, "step": 2, "isEnded": True}
    return {"progress": json.dumps({"version": 1, "runs": [run | {"first": first, "latest": latest}]})}


def test_the_file_holds_the_first_answers_and_the_page_the_latest():
    documents = progress({AT_B: ["0.9", "0.9", False, "", ""]}, {AT_B: ["0.5", "0.5", True, "", ""]})
    reply = show(
        f"/lessons?view=end&lesson={LESSON}~7", documents=documents, action=["save-homework", " P/01 "]
    )
    assert "You predicted 1 of" in reply["text"] and "with 0 of" in reply["text"]
    assert (reply["download"]["name"], reply["documents"]) == ("homework-P-01.json", {})
    content = base64.b64decode(reply["download"]["content"])
    assert content == handed_in("P/01", LESSON, 7, {AT_B: "0.9"})
    assert json.loads(content)["version"] == 1


@pytest.mark.parametrize(
    ("name", "first", "said"), [(" ", {2: ["", "", 0, "", ""]}, "Type your name"), ("P01", {}, "no answers")]
)
def test_no_file_is_saved_without_a_name_or_a_record(name, first, said):
    address, documents = f"/lessons?view=end&lesson={LESSON}~7", progress(first, first)
    reply = show(address, documents=documents, action=["save-homework", name])
    assert reply["download"] is None and said in reply["notice"]


@pytest.mark.parametrize("text", ["{", '{"version": 1, "runs": [{"first": 3}]}', '{"version": 1, "runs": 3}'])
def test_damaged_progress_leaves_the_lessons_open(text):
    assert "From Rasch to the 4PL" in show("/lessons", documents={"progress": text})["text"]


def test_sixty_files_are_marked_from_their_answers():
    found = marks_of(a_class())
    assert (len(found.students), found.skipped, found.remarks) == (60, [], [])
    assert [x.points for x in found.students] == [bool(k % 4) + bool(k % 3) for k in range(1, 61)]
    assert commonest_wrong(column(found, AT_B)) == [("1", 15)]
    assert commonest_wrong(column(found, STEEPER)) == [("It rises", 20)]
    assert commonest_wrong(column(found, GUESSING)) == [("0.5", 30), ("A number that is too low", 1)]


def test_one_answer_is_right_for_some_students_numbers_only():
    files = [(f"{k}", handed_in(f"P{k:02}", LESSON, k, {GUESSING: "0.75"})) for k in range(1, 31)]
    marks = column(marks_of(files), GUESSING)
    assert {(round(x.solution, 2) == 0.75, x.is_right) for x in marks} == {(True, True), (False, False)}


def test_marks_that_a_file_claims_count_for_nothing():
    content = changed(handed_in("P01", LESSON, 5, {AT_B: "0.9"}), points=4, marks=[1, 1, 1, 1])
    assert marks_of([("a", content)]).students[0].points == 0


GOOD = handed_in("P99", LESSON, 5, {AT_B: "0.5"})


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (GOOD[:-20], "is damaged"),
        (b"%PDF-1.7 \xff", "not a homework file"),
        (b"[" * 50_000, "not a homework file"),
        (GOOD + b" " * 100_000, "at most 100 kB"),
        (changed(GOOD, version=2), "version “2”"),
        (changed(GOOD, questions="eNo"), "cannot be read"),
        (changed(GOOD, seed="5"), "is damaged"),
        (changed(GOOD, student=" "), "no name"),
        (changed(GOOD, student="\ud800"), "is damaged"),
        (changed(GOOD, lesson="unknown"), "another version"),
        (changed(GOOD, answers={"1": "0.5"}), "no question"),
        (changed(GOOD, answers={STEEPER: "It soars"}), "does not fit"),
        (handed_in("P99", "tour", 5, {}), "another lesson"),
        (a_class(1)[0][1], "repeats “P01.json”"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_count_is_named_and_the_rest_are_marked(content, reason):
    found = marks_of([("A stray file", content), *a_class(3)])
    ((name, why),) = found.skipped
    assert (name, [x.name for x in found.students]) == ("A stray file", ["P01", "P02", "P03"])
    assert reason in why


def test_the_fuller_of_two_saves_counts_and_namesakes_are_both_kept():
    fuller = handed_in("p99", LESSON, 5, {AT_B: "0.5", STEEPER: "It falls"})
    found = marks_of([("a", GOOD), ("b", fuller), ("c", handed_in("P99", LESSON, 6, {}))])
    assert [(x.name, x.points) for x in found.students] == [("p99 (1)", 2), ("P99 (2)", 0)]
    assert [name for name, _ in found.skipped] == ["a"] and "separate starts" in found.remarks[0]


def saved_when_it_was(*steps):
    """P04's file from a release in which the lesson had these steps."""
    questions = homework_file.packed_questions(replace(shipped()[LESSON], steps=steps))
    return changed(handed_in("P04", LESSON, 5, {AT_B: "0.73"}), questions=questions)


ONE_LOGIT_ABOVE = Step("/item?model=rasch&theta=1&b=0", question=Question("", "p1"))


def test_a_file_from_before_the_numbers_of_a_lesson_changed_is_marked_by_its_own():
    steps = list(shipped()[LESSON].steps)
    steps[AT_B - 1] = ONE_LOGIT_ABOVE
    found = marks_of([("a", saved_when_it_was(*steps)), *a_class(3)])
    assert (found.skipped, [x.is_right for x in column(found, AT_B)]) == ([], [True] * 4)
    (remark,) = found.remarks
    assert "would ask “P04” other questions" in remark


def test_a_file_from_before_the_steps_of_a_lesson_changed_is_marked_apart():
    old = ("a", saved_when_it_was(*[Step("/item")] * (AT_B - 1), ONE_LOGIT_ABOVE))
    assert "by themselves" in marks_of([old, *a_class(3)]).skipped[0][1]
    assert [(x.points, len(x.marks)) for x in marks_of([old]).students] == [(1, 1)]


@pytest.mark.parametrize("page", ["/item?model=rasch&step=2", "/lessons?view=end"])
@pytest.mark.parametrize(("seed", "more"), [(987654, ""), (-987654, "&same=1")])
def test_a_student_who_shares_her_homework_passes_on_its_start(page, seed, more):
    said = texts(show(f"{page}&lesson={LESSON}~{seed}", action=["share"])["dialog"])
    assert any(x.endswith(f"lessons?view=start&lesson={LESSON}{more}") for x in said)
    assert "987654" not in "".join(said)


@pytest.mark.parametrize(
    ("answer", "said"), [("77", "Right."), ("77%25", "Right."), ("77/100", "Right."), ("75", "Near enough.")]
)
def test_a_count_of_a_hundred_people_may_be_given_as_a_percentage(answer, said):
    address = f"/?view=people&lesson=tour&step={step_with('tour', 'same line')}&answer={answer}"
    assert said in texts(show(address)["banner"])


def test_too_many_files_are_refused_at_once():
    assert "At most 500" in run_task("/lessons", [("a", GOOD)] * (MOST_FILES + 1), ["collect"])["notice"]


@pytest.mark.parametrize("same", [0, 1])
def test_a_link_to_her_own_lesson_starts_each_student_apart(same):
    mine = Lesson("Mine", steps=(Step("/item?model=rasch&theta=1&b=0", question=Question("", "p1")),))
    documents = {"lesson": DRAFT.written(Draft.of(mine))}
    shared = show(
        f"/lessons?view=homework&set=own&same={same}", documents=documents, action=["share-homework"]
    )
    address, _, fragment = next(x for x in texts(shared["dialog"]) if "view=start" in x).partition("#")
    starts = [show(f"/{address}", fragment=fragment, action=["start-homework"])["goTo"] for _ in range(12)]
    hers = [dict(parse_qsl(urlsplit(link).query)) for link in starts]
    assert len({each["lesson"] for each in hers}) == 12 and all(x.endswith(fragment) for x in starts)
    assert (len({each["theta"] for each in hers}) == 1) == bool(same)


def test_an_own_lesson_is_marked_without_its_draft():
    mine = Lesson("Mine", steps=(Step("/item?model=rasch&theta=1&b=0", question=Question("", "p1")),))
    files = [(x, handed_in(x, mine, -k, {1: x})) for k, x in enumerate(["0.73", "0.27"], 1)]
    assert [(x.name, x.points) for x in marks_of(files).students] == [("0.27", 0), ("0.73", 1)]


def test_questions_on_simulated_data_are_marked_too():
    name = "reading-distractors"
    answers = {step_with(name, "Item 7 is keyed"): "A", step_with(name, "Item 12"): "no"}
    (student,) = marks_of([("a", handed_in("P01", name, 5, answers))]).students
    assert [mark.is_right for mark in student.marks] == [True, False, False]


def test_sketches_are_marked_and_told_in_words():
    step = step_with(LESSON, "adds a ceiling")
    heights = (0.2 + 0.7 / (1 + math.exp(-2 * (k - 12) / 3)) for k in range(25))
    sketches = ["".join(f"{round(99 * x):02}" for x in heights), "00" * 25]
    files = [(x, handed_in(f"P0{k}", LESSON, k, {step: x})) for k, x in enumerate(sketches, 1)]
    close, flat = column(marks_of(files), step)
    assert (close.answer, close.is_right, flat.is_right) == ("A close sketch", True, False)
    assert "too low" in commonest_wrong([close, flat])[0][0]


def test_a_name_stays_text_and_enters_no_link_or_document():
    name = "=1+1 <b>x</b>"
    files = [("a.json", handed_in(name, LESSON, 5, {AT_B: "0.5"}))]
    opened = run_task("/lessons", files, ["open"])
    assert "1+1" not in json.dumps([opened, show(opened["goTo"][1:])]) and not opened["documents"]
    assert name in texts(gradebook.table(None, Upload("", files, lambda *_: None)).rows)
    saved = base64.b64decode(run_task("/lessons", files, ["download-homework"])["download"]["content"])
    (row,) = csv.DictReader(io.StringIO(saved.decode("utf-8-sig")))
    assert (row["student"], row[f"Step {AT_B}"], row["points"]) == (f"'{name}", "1", "1")


def test_a_name_has_a_limit():
    with pytest.raises(InputError, match="at most 80"):
        homework_file.tidy_name("x" * 81)
