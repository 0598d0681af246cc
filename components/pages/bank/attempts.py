"""Try to read a bank's file with the answers that the user has given so far."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from irtcore import Bank, ChoiceNeeded, InputError
from irtcore.files.bank_reading import BankReading
from irtcore.files.banks import bank_from
from irtcore.files.cells import File
from irtcore.numerals import parse_number

from ...live.page import Upload
from ...widgets.files import Answers

ABOUT_CURVES = {"model": "Model of the rating items", "steps": "Sign of the steps", "zero": "The first 0"}
"""Questions that curves help to answer. The others are about columns."""
DETECTED = "detected"


class Trial(NamedTuple):
    """A file as some answers read it: a bank, or else the reason why there is none."""

    reading: BankReading
    bank: Bank | None
    problem: InputError | None


def attempt(upload: Upload, answers: Answers) -> Trial:
    if not upload.files:
        raise InputError("This browser no longer has the file. Open it again.")
    reading = BankReading(answers)
    try:
        return Trial(reading, bank_from([File(*each) for each in upload.files], reading), None)
    except InputError as problem:
        return Trial(reading, None, problem)


def completed(upload: Upload, trial: Trial) -> Trial:
    """The trial with some answer that works for each open question, so that there is a curve to show."""
    asked, answers, last = trial.problem, trial.reading.answers, trial
    if isinstance(asked, ChoiceNeeded) and asked.keyword in (*ABOUT_CURVES, "D"):
        for option in asked.options:
            last = completed(upload, attempt(upload, answered(answers, asked.keyword, "", option)))
            if last.bank:
                break
    return last


def answered(answers: Answers, keyword: str, subject: str, value: str) -> Answers:
    """The answers with one more, whose `subject` is a column or an item, or "" for the whole file."""
    earlier = answers.get(keyword)
    if keyword == "model":
        models = earlier if isinstance(earlier, Mapping) else {"": earlier} if earlier else {}
        return {**answers, keyword: {**models, subject: value} if subject or set(models) - {""} else value}
    if keyword == "columns":
        said = {title: role for title, role in (earlier or {}).items() if (role, value) != ("item", "item")}
        return {**answers, keyword: said | ({subject: value} if subject else {})}
    if keyword == "sheet":  # What was said of another sheet's columns and items does not hold here.
        return {keyword: value}
    if keyword == "encoding" and value == DETECTED:
        return {**answers, keyword: None}
    return {**answers, keyword: parse_number(value) if keyword == "D" else value}


def most_moved(before: Bank | None, after: Bank | None) -> str:
    if not before or not after or len(before) != len(after):
        return ""
    old, new = (bank.by_item([-2, -0.5, 0.5, 2], "expected")[0] for bank in (before, after))
    moved = np.abs(new - old).max(axis=0)
    return after.names[int(moved.argmax())] if moved.any() else ""
