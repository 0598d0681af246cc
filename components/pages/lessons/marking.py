"""Mark a pile of students' files, by working out each one's questions again."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from irtcore import InputError
from irtcore.numerals import quoted, write_number

from ...live.page import Upload
from ...widgets.words import listed
from . import homework_file
from .format import Lesson, Step, unpack
from .homework_file import Homework
from .own_numbers import with_own_numbers
from .player import playing_of
from .progress import mark_of_lesson
from .questions import Staged

MOST_FILES = 500


class _File(NamedTuple):
    name: str
    homework: Homework
    hers: Lesson
    """The lesson with the numbers that she was given."""
    is_current: bool
    """This IRT Explorer would give her the same."""


class Mark(NamedTuple):
    answer: str = ""
    """The answer in words, or nothing if she gave none."""
    is_right: bool = False
    guess: float | None = None
    solution: float | str = ""


class Student(NamedTuple):
    name: str
    marks: Sequence[Mark]

    @property
    def points(self) -> int:
        return sum(mark.is_right for mark in self.marks)


@dataclass(frozen=True)
class Marked:
    title: str
    prompts: dict[int, str]
    """The questions that can be answered, by the step's number, with the lesson's own numbers."""
    students: list[Student]
    skipped: list[tuple[str, str]]
    """Files' names, each with the reason."""
    remarks: list[str]


def commonest_wrong(marks: Sequence[Mark]) -> list[tuple[str, int]]:
    """The wrong answers with their counts, the commonest first.

    Among students with different right answers, a number that only one gave tells just its direction.
    """
    wrong = [mark for mark in marks if mark.answer and not mark.is_right]
    guesses = Counter(mark.guess for mark in wrong)
    is_one_question = len({mark.solution for mark in marks}) == 1

    def kind(mark: Mark) -> str:
        if mark.guess is None or isinstance(mark.solution, str):
            return mark.answer
        if is_one_question or guesses[mark.guess] > 1:
            return write_number(float(f"{mark.guess:.6g}")).replace("-", "−")
        return f"A number that is too {'high' if mark.guess > mark.solution else 'low'}"

    return sorted(Counter(map(kind, wrong)).items(), key=lambda pair: (-pair[1], pair[0]))


class _Stagehand:
    """Sets up each different step once, with the simulated example that it may need."""

    def __init__(self, upload: Upload) -> None:
        self._upload = upload._replace(files=[], report=lambda share, text: None)
        self._examples: dict[tuple[str, str], dict[str, str]] = {}
        self._staged: dict[Step, Staged] = {}

    def staged(self, step: Step) -> Staged:
        if step not in self._staged:
            self._staged[step] = self._with_its_example(Staged(step))
        return self._staged[step]

    def _with_its_example(self, staged: Staged) -> Staged:
        if staged.is_ready or staged.is_on_own_work:
            return staged
        made = staged.page.reconcile(staged.before, True)
        assert made.wants
        if made.wants not in self._examples:
            scene = made.scene
            if made.task:
                done = staged.page.tasks[str(made.task[0])](scene, self._upload, *made.task[1:])
                scene = getattr(done, "scene", done)
            self._examples[made.wants] = {each.name: each.written(x) for each, x in scene.written.items()}
        return Staged(staged.step, self._examples[made.wants])


def _mark(staged: Staged, answer: str) -> Mark:
    solution = staged.solution.value
    if not answer:
        return Mark(solution=solution)
    if staged.fault_in(answer):
        raise InputError("It is damaged: one of its answers does not fit the question.")
    guess = None if isinstance(solution, str) else staged.guess_in(answer)
    return Mark(staged.said(answer), staged.feedback(answer)[0], guess, solution)


def _outline(lesson: Lesson) -> tuple[object, ...]:
    """What each step asks for, whatever its numbers."""
    return tuple(x.question and (x.question.fact, x.question.sketch, x.question.curve) for x in lesson.steps)


def _opened(name: str, content: bytes) -> tuple[Hashable, Lesson, _File]:
    """A file, with what tells its lesson from others, and the lesson whose words head the table."""
    homework = homework_file.read(content)
    try:
        hers = unpack(homework.questions)
    except InputError:
        raise InputError("It is damaged: its questions cannot be read.") from None
    with suppress(InputError):
        lesson = playing_of(homework.lesson, homework.packed).lesson
        if _outline(lesson) == _outline(hers):
            is_current = mark_of_lesson(with_own_numbers(lesson, homework.seed)) == mark_of_lesson(hers)
            return mark_of_lesson(lesson), lesson, _File(name, homework, hers, is_current)
    return (homework.lesson, _outline(hers)), hers, _File(name, homework, hers, False)


def _of_one_lesson(upload: Upload, skipped: list[tuple[str, str]]) -> tuple[Lesson, list[_File]]:
    """The lesson that most of the files answer, and those files."""
    piles: dict[Hashable, tuple[Lesson, list[_File]]] = {}
    for name, content in sorted(upload.files):
        try:
            key, lesson, file = _opened(name, content)
            piles.setdefault(key, (lesson, []))[1].append(file)
        except InputError as error:
            skipped.append((name, str(error)))
    ranked = sorted(piles.values(), key=lambda pile: -len({x.homework.start for x in pile[1]}))
    for other, files in ranked[1:]:
        which = (
            "version of this lesson"
            if other.title == ranked[0][0].title
            else f"lesson, {quoted(other.title)}"
        )
        skipped += [(x.name, f"It answers another {which}. Open such files by themselves.") for x in files]
    return ranked[0] if ranked else (Lesson(), [])


def _told_apart(students: Iterable[tuple[Homework, list[Mark]]]) -> tuple[list[Student], list[str]]:
    """A row for each file, and remarks on those that share a name or a start.

    Two files under one name may be from namesakes or from a fresh start, and only the instructor knows.
    """
    ordered = sorted(students, key=lambda pair: (pair[0].student.casefold(), pair[0].seed))
    names, seen = Counter(x.student.casefold() for x, _ in ordered), Counter[str]()
    rows, remarks, by_seed = [], [], dict[int, list[str]]()
    for homework, marks in ordered:
        name, key = homework.student, homework.student.casefold()
        seen[key] += 1
        if seen[key] == 2:
            remarks.append(f"{quoted(name)} is on {names[key]} files from separate starts. Each has a row.")
        rows.append(Student(name + f" ({seen[key]})" * (names[key] > 1), marks))
        by_seed.setdefault(homework.seed, []).append(quoted(name))
    shared = (listed(each, most=4) for each in by_seed.values() if len(each) > 1)
    return rows, [*remarks, *(f"The files of {x} are from the same start. Each has a row." for x in shared)]


def check_count(upload: Upload) -> None:
    if len(upload.files) > MOST_FILES:
        raise InputError(
            f"These are {len(upload.files):,} files. At most {MOST_FILES} can be marked at once."
        )


def marked(upload: Upload) -> Marked:
    check_count(upload)
    skipped: list[tuple[str, str]] = []
    lesson, files = _of_one_lesson(upload, skipped)
    hand = _Stagehand(upload)
    asked = ((number, hand.staged(step)) for number, step in enumerate(lesson.steps, 1) if step.question)
    prompts = {number: each.prompt for number, each in asked if each.is_ready and each.has_an_answer}
    counted: dict[tuple[str, int], tuple[_File, list[Mark]]] = {}
    # Of one student's files the fullest counts, since first answers can only be added to.
    fullest_first = sorted(files, key=lambda file: (-len(file.homework.answers), len(file.name)))
    for done, file in enumerate(fullest_first):
        upload.report(done / len(files), "Marking")
        start, answers = file.homework.start, file.homework.answers
        try:
            if start in counted:
                kept = counted[start][0]
                differs = " Their answers differ." * (not answers.items() <= kept.homework.answers.items())
                raise InputError(f"It repeats {quoted(kept.name)}, which counts once.{differs}")
            if not answers.keys() <= prompts.keys():
                raise InputError("It is damaged: it answers a step that has no question.")
            marks = [_mark(hand.staged(file.hers.steps[n - 1]), answers.get(n, "")) for n in prompts]
            counted[start] = (file, marks)
        except InputError as error:
            skipped.append((file.name, str(error)))
    students, remarks = _told_apart((file.homework, marks) for file, marks in counted.values())
    if earlier := sorted(quoted(x.homework.student) for x, _ in counted.values() if not x.is_current):
        remarks.append(
            f"This IRT Explorer would ask {listed(earlier, most=4)} other questions. The lesson has changed"
            " since, or a file was edited. Each is marked by the questions that it holds."
        )
    return Marked(lesson.title or "Lesson", prompts, students, sorted(skipped), remarks)
