"""The file that a student hands in. It holds her first answers, and no marks."""

import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from irtcore import InputError
from irtcore.numerals import quoted

from ...live.fields import printable
from .format import MOST_STEPS, Lesson, Step, pack
from .own_numbers import LARGEST_SEED

FORMAT, VERSION = "irt-explorer-homework", 1
LARGEST_FILE = 100_000
LONGEST_NAME = 80
_LONGEST_ANSWER = 80
_DAMAGED = "It is damaged. Ask for it to be saved again."
_FOREIGN = "It is not a homework file."


class Homework(NamedTuple):
    student: str
    lesson: str
    """The name of a shipped lesson, or "own"."""
    packed: str
    """An instructor's own lesson, as its link holds it. She may have changed her draft since."""
    seed: int
    questions: str
    """The questions with her numbers, packed. They mark her answers if the lesson has changed since."""
    answers: Mapping[int, str]
    """Her first answers, by the step's number."""

    @property
    def start(self) -> tuple[str, int]:
        """What the files have in common that one student saved from one start."""
        return self.student.casefold(), self.seed


def packed_questions(lesson: Lesson) -> str:
    """As much of a lesson as it takes to mark the answers."""

    def bare(step: Step) -> Step:
        return Step(step.scene, question=step.question and replace(step.question, hint="", explanation=""))

    return pack(Lesson(lesson.title, steps=tuple(map(bare, lesson.steps))))


def tidy_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(printable(" ".join(typed.split())).split()))
    if not name:
        raise InputError("Type your name first, so that your instructor knows whose file it is.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name may be at most {LONGEST_NAME} characters long.")
    return name


def file_name(homework: Homework) -> str:
    plain = re.sub(r'[\s<>:"/\\|?*.]+', "-", homework.student).strip("-")
    return f"homework-{plain[:40] or 'answers'}.json"


def write(homework: Homework) -> bytes:
    content = {"format": FORMAT, "version": VERSION, **homework._asdict()}
    return json.dumps(content, ensure_ascii=False, indent=2).encode()


def looks_like_one(content: bytes) -> bool:
    return f'"{FORMAT}"'.encode() in content[:LARGEST_FILE]


def _is_text(value: object, longest: int) -> bool:
    return (
        isinstance(value, str) and len(value) <= longest and value.encode(errors="replace").decode() == value
    )


def read(content: bytes) -> Homework:
    """The homework in a file. A refusal is worded to follow the file's name."""
    if not content.strip():
        raise InputError("It is empty.")
    if len(content) > LARGEST_FILE:
        raise InputError(f"{_FOREIGN} Those have at most {LARGEST_FILE // 1000} kB.")
    try:
        given = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError(_DAMAGED if looks_like_one(content) else _FOREIGN) from None
    if not isinstance(given, dict) or given.get("format") != FORMAT:
        raise InputError(_FOREIGN)
    if type(version := given.get("version")) is not int:
        raise InputError(_DAMAGED)
    if version != VERSION:
        raise InputError(
            f"It has the version {quoted(str(version))}, and this IRT Explorer reads version {VERSION}."
        )
    student, lesson, packed, seed, questions, answers = (given.get(name) for name in Homework._fields)
    if not (
        all(_is_text(text, LARGEST_FILE) for text in (student, lesson, packed, questions))
        and type(seed) is int
        and 0 < abs(seed) <= LARGEST_SEED
        and isinstance(answers, dict)
        and all(re.fullmatch("[1-9][0-9]?", key) and int(key) <= MOST_STEPS for key in answers)
        and all(_is_text(text, _LONGEST_ANSWER) for text in answers.values())
    ):
        raise InputError(_DAMAGED)
    try:
        name = tidy_name(given["student"])
    except InputError:
        raise InputError(f"It has no name of 1 to {LONGEST_NAME} characters.") from None
    by_step = {int(key): printable(text) for key, text in answers.items()}
    return Homework(name, given["lesson"], given["packed"], seed, given["questions"], by_step)
