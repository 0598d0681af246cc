"""Students' files of homework, made without a browser."""

from irt_explorer.pages.lessons import homework_file
from irt_explorer.pages.lessons.format import pack, shipped
from irt_explorer.pages.lessons.homework_file import Homework, packed_questions
from irt_explorer.pages.lessons.own_numbers import with_own_numbers


def handed_in(student, lesson, seed, answers):
    """`lesson` is a shipped one's name, or a lesson of one's own."""
    name, packed, plain = (
        (lesson, "", shipped()[lesson]) if isinstance(lesson, str) else ("own", pack(lesson), lesson)
    )
    questions = packed_questions(with_own_numbers(plain, seed))
    return homework_file.write(Homework(student, name, packed, seed, questions, answers))


def step_with(name, words):
    """The number of the step whose caption has these words."""
    return next(number for number, step in enumerate(shipped()[name].steps, 1) if words in step.caption)


AT_B, STEEPER, GUESSING = (step_with("rasch-to-4pl", x) for x in ("same place", "(2PL) adds", "four options"))


def a_class(size=60):
    """Whatever her numbers, the first two answers are 0.5 and a fall. With guessing, 0.5 is wrong."""
    return [
        (
            f"P{k:02}.json",
            handed_in(
                f"P{k:02}",
                "rasch-to-4pl",
                1000 + k,
                {AT_B: "1/2" if k % 4 else "1", STEEPER: "It falls" if k % 3 else "It rises"}
                | ({GUESSING: "50%"} if k % 2 else {GUESSING: "0.2"} if k == 2 else {}),
            ),
        )
        for k in range(1, size + 1)
    ]
