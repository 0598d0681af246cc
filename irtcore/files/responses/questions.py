"""Give each question one column, with what the file says of its key and its worth."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...columns import Column, Marking, Table
from ...numerals import as_number, every
from ...reading import Reading
from .marking import contradictions, marked, marks_by_key, of_points
from .parts import Question, questions_in, stated_worth
from .versions import versions_of

QUESTION_COLUMNS = {"together": "are read together", "apart": "are kept apart"}
_OUT_OF = re.compile(r"(\S+) / (\d\S*)")
_RIGHT_OR_WRONG = dict.fromkeys(("c", "correct", "right", "yes"), 1.0) | dict.fromkeys(
    ("x", "incorrect", "wrong", "no"), 0.0
)


def _with_worth(column: Column) -> Column:
    """The column with the full marks that its title gives, or its cells, as "2.00 / 3" does."""
    if column.marking:
        return column
    if (worth := stated_worth(column.title)) is not None:
        return replace(column, marking=Marking(worth))
    if not any(" / " in text for text in column.texts[:4]):
        return column
    cells = [_OUT_OF.fullmatch(text) for text in column.texts]
    worths = {as_number(cell[2]) for cell in cells if cell}
    if len(worths) != 1 or not all(cell or not text for cell, text in zip(cells, column.texts, strict=True)):
        return column
    points = np.array([as_number(cell[1]) if cell else None for cell in cells], float)
    return of_points(column, column.title, points[column.cells], worths.pop())


def _numbers(column: Column | None) -> Array | None:
    """Each person's number, if the column holds mostly numbers."""
    if column is None:
        return None
    values = column.values[column.cells]
    is_text = values == np.inf
    return None if 2 * is_text.sum() > len(values) else np.where(is_text, np.nan, values)


def _parts_of(question: Question) -> tuple[Column | None, Column | None, Array | None]:
    """A question's answers, keys and points. What is titled "correct" may be either of the last two."""
    parts = question.parts
    answers, keys, mark = parts.get("answer") or parts.get("title"), parts.get("key"), parts.get("mark")
    points = _numbers(parts.get("points"))
    if points is None and mark:
        words = {text.lower() for text in mark.texts if text}
        if len(words) > 1 and words <= _RIGHT_OR_WRONG.keys():
            points = np.array([_RIGHT_OR_WRONG.get(text.lower(), np.nan) for text in mark.texts])[mark.cells]
        elif len(words) > 1 or words <= {"0", "1"} or "correct" not in mark.title.lower():
            points = _numbers(mark)
        keys = keys or (mark if points is None else None)
    if points is not None and (regraded := _numbers(parts.get("regraded"))) is not None:
        points = np.where(np.isnan(regraded), points, regraded)
    return answers, keys, points


def _worth(question: Question, points: Array | None) -> float | None:
    """A question's full marks as the file states them, or else the best mark that anyone got."""
    column, out_of = question.parts.get("points"), _numbers(question.parts.get("out_of"))
    best = 0.0 if points is None else float(np.fmax.reduce(points, initial=0))
    if out_of is not None and not np.isnan(out_of).all():
        return float(np.nanmax(out_of))
    if column and (stated := column.marking.full if column.marking else as_number(column.title)) is not None:
        return stated or best
    return best or (0 if points is not None and np.isnan(points).all() else None)


def _title(question: Question) -> str:
    """A question's wording, unless the column of its answers is another."""
    if "title" in question.parts and "answer" not in question.parts:
        return question.parts["title"].title
    return question.name if question.name[0] == "Q" else question.name.capitalize()


def _joined(table: Table, questions: Sequence[Question], reading: Reading) -> list[Column | None]:
    """A column for each question; None if it has nothing to mark by."""
    parts = list(map(_parts_of, questions))
    worths = [_worth(question, points) for question, (*_, points) in zip(questions, parts, strict=True)]
    usual = next((x for x, _ in Counter(worths).most_common() if x), 1)
    keys = [own for _, own, _ in parts if own]
    odd = [contradictions(x, points) / len(points) for x, _, points in parts if x and points is not None]
    versions = versions_of(table, keys, reading, must_differ=bool(odd) and bool(np.mean(odd) > 0.1))
    joined = list[Column | None]()
    for question, (answers, own_keys, points), worth in zip(questions, parts, worths, strict=True):
        title, full = _title(question), usual if worth is None else worth
        if points is None and answers and own_keys:
            points = marks_by_key(answers, own_keys, full)
        if points is None:
            joined.append(None)
        elif answers is None:
            joined.append(of_points(question.columns[0], title, points, full))
        elif full:
            joined.append(marked(title, answers, points, full, own_keys, versions))
        else:
            joined.append(replace(answers, title=title, marking=Marking(0)))
    return joined


def _are_named_apart(questions: Sequence[Question], items: Collection[str], reading: Reading) -> bool:
    """Whether the `items` or the keywords name a column that joining would take away."""
    named = {x for keyword in ("items", "ignore", "reverse", "id", "group") for x in reading.texts(keyword)}
    gone = {x.title for question in questions for x in question.columns} - set(map(_title, questions))
    return not reading.answers.get("question_columns") and not gone.isdisjoint({*named, *items})


def with_one_column_each(table: Table, reading: Reading, items: Collection[str] = ()) -> Table:
    table = replace(table, columns=list(map(_with_worth, table.columns)))
    if not (questions := questions_in(table.columns)):
        return table
    usual = "apart" if _are_named_apart(questions, items, reading) else "together"
    asked = "Each question has several columns."
    if reading.choose("question_columns", QUESTION_COLUMNS, asked, usual) == "apart":
        return table
    pairs = [(x, own) for x, own in zip(questions, _joined(table, questions, reading), strict=True) if own]
    if len(pairs) < 2:
        del reading.choices["question_columns"]
        return table
    becomes: dict[Column, Column | None] = {x: None for question, _ in pairs for x in question.columns}
    becomes |= {question.columns[0]: column for question, column in pairs}
    first = max((question for question, _ in pairs), key=lambda x: len(x.parts))
    source = "its points" if first.parts.keys() & {"points", "mark"} else "each row's key"
    kept = ", and the answers are kept" * any(x.marking and x.marking.key for _, x in pairs)
    reading.caution(
        f"Each question has several columns, such as {every([x.title for x in first.columns])}."
        f" Its marks are taken from {source}{kept}."
    )
    return replace(table, columns=[own for x in table.columns if (own := becomes.get(x, x))])
