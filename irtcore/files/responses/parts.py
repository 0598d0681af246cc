"""Find the columns of one question, such as its answer, its key and its points, by their titles."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...columns import Column
from ...numerals import as_number
from ..table import key_of

# The first that a title matches says which part it is.
_WORDS = {
    "out_of": "points? possible|possible points?|max(imum)? (points?|score|marks?)|out of|weight",
    "key": "(pri|primary|answer) ?key|(primary|right|correct) (answers?|responses?|option)|key|lösung"
    "|richtige antwort|respuesta correcta|réponse correcte",
    "other": "grade mark|alt(ernate)? ?(key|answers?)|feedback|comments?|status"
    "|(item|question) ?(id|type|text)|comentarios|commentaires?",
    "regraded": "manual score",
    "points": "points? earned|earned ?points?|(auto )?score|points?|pts|punkte|puntos|puntuación|punten",
    "mark": "marks?|correct|grade",
    "answer": "student responses?( s)?|stu|responses?|answers?|ans|choice|antwort|respuesta|réponse",
}
_PATTERNS = {
    part: [re.compile(rf"^\W*(?:{words})(?![^\W\d_])"), re.compile(rf"(?<![^\W\d_])(?:{words})\W*$")]
    for part, words in (
        (part, words.replace(" ?", r"\W*").replace(" ", r"\W+")) for part, words in _WORDS.items()
    )
}
_NUMBERED = re.compile(r"\W*(?:q|question|item|frage|pregunta|no)?\W*(\d+(?:\.\d+)*[a-z]?)\W*")
_AMOUNT = r"(\d{1,4}(?:[.,]\d+)?)"
_UNIT = r"(?:pts?|points?|marks?|punkte?|puntos?|punten|p|be)\b\.?"
_WORTH = re.compile(
    rf"[(\[]\s*{_AMOUNT}\s*{_UNIT}\s*[)\]]|\s{_AMOUNT}\s*{_UNIT}$"
    rf"|(?:[(\[<]|\s|^)(?:max(?:imum)?\.?(?: ?points)?:?|out of|/)\s*{_AMOUNT}\s*(?:{_UNIT})?\s*[)\]>]?$"
    r"|/(\d{1,4}[.,]\d\d)$",
    re.IGNORECASE,
)


def stated_worth(title: str) -> float | None:
    """The full marks that a title gives, as "2 (10.0 pts)" and "Q. 1 /2.50" do."""
    found = _WORTH.search(unicodedata.normalize("NFKC", title))
    return as_number(next(filter(None, found.groups()))) if found else None


@dataclass
class Question:
    name: str
    parts: dict[str, Column] = field(default_factory=dict)
    columns: list[Column] = field(default_factory=list)
    """All that belong to it, with those that are of no use, such as feedback."""

    def add(self, part: str, column: Column) -> None:
        self.parts.setdefault(part, column)
        self.columns.append(column)

    @property
    def is_whole(self) -> bool:
        """Whether it has an answer and something to mark it by, or points and what they are out of."""
        has_points = not self.parts.keys().isdisjoint({"points", "mark"})
        has_answer = not self.parts.keys().isdisjoint({"answer", "title"})
        return (has_answer and (has_points or "key" in self.parts)) or (has_points and "out_of" in self.parts)


def _subject(text: str) -> str:
    """One spelling for the ways in which titles name a question."""
    numbered = _NUMBERED.fullmatch(text)
    return f"Q{numbered[1]}" if numbered else key_of(text)


def _readings(title: str) -> list[tuple[str, str]]:
    """Each part that a title may name, with the question that the rest of it names."""
    text = title.lower().replace("_", " ")
    if as_number(text) is not None:
        return [("points", "")]
    if stated_worth(text) is not None and _NUMBERED.fullmatch(rest := _WORTH.sub("", text)):
        return [("points", _subject(rest))]
    return [
        (part, _subject(text[: found.start()] + text[found.end() :]))
        for part, patterns in _PATTERNS.items()
        for pattern in patterns
        if (found := pattern.search(text))
    ]


def _parts(columns: Sequence[Column]) -> list[tuple[str, str]]:
    """For each column, its part and its question. A question's own wording may hold a word such as key."""
    whole = [_subject(column.title.lower().replace("_", " ")) for column in columns]
    readings = [_readings(column.title) for column in columns]
    named = Counter(subject for i, own in enumerate(readings) for subject in {whole[i], *(x for _, x in own)})
    referred_to = {subject for own in readings for _, subject in own}
    return [
        next(
            (x for x in own if not x[1] or (named[x[1]] > 1 and subject not in referred_to)),
            ("title", subject),
        )
        for subject, own in zip(whole, readings, strict=True)
    ]


def questions_in(columns: Sequence[Column]) -> list[Question]:
    """The questions that have several columns, if there are at least two of them.

    A column whose title names no question, such as "1.0" or "Points", goes with the question before it.
    """
    parts, titles = _parts(columns), Counter(column.title for column in columns)
    numbers = [i for i, column in enumerate(columns) if as_number(column.title) is not None]
    # Items that are titled 1, 2, 3, … stand side by side.
    alternate = len(numbers) > 1 and not set(numbers) & {i + 1 for i in numbers}
    found, latest, waiting = dict[str, Question](), None, list[Column]()
    for i, (column, (part, subject)) in enumerate(zip(columns, parts, strict=True)):
        follows = alternate if i in numbers else titles[column.title] > 1
        if not subject and follows and part == "other":
            waiting.append(column)
        elif not subject and follows and latest:
            latest.add(part, column)
        elif subject:
            if part == "title" and subject in found and "title" in found[subject].parts:
                subject += f" {i}"  # Two questions have one wording.
            subject = next((x for x in reversed(found) if x.partition(" ")[0] == subject), subject)
            latest = found.setdefault(subject, Question(subject.partition(" ")[0]))
            latest.add(part, column)
            latest.columns += waiting
            waiting = []
        else:
            latest = None
    questions = [question for question in found.values() if question.is_whole]
    if len(questions) < 2:
        return []
    questions[-1].columns += waiting
    return questions
