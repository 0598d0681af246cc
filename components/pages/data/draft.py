"""A file of responses before it is fitted. The browser holds it in memory only, since it shows persons."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from irtcore import ChoiceNeeded, InputError
from irtcore.files.responses.excerpt import ShownRow
from irtcore.files.responses.for_banks import roles_for
from irtcore.files.responses.guesses import are_written_out, is_a_wording, likely_group
from irtcore.files.responses.outline import Outline, Profile, stem_of
from irtcore.files.responses.roles import candidates, roles_of
from irtcore.names import told_apart
from irtcore.numerals import some
from irtcore.reading import Reading
from irtcore.scoring.column_roles import Roles

from ...live.documents import Stored
from ...widgets.files import Answers

ROW_KEYWORDS = ("drop_rows", "keep_rows")
LAYOUT_KEYWORDS = ("sheet", "encoding", "first_row", "characters", "question_columns")
_OF_THE_FILE = (*LAYOUT_KEYWORDS, *ROW_KEYWORDS)
"""The keywords that decide which cells the table has. It takes the file itself to change them."""
_ACCEPTED = ("key", "stray_codes", "first_row", "repeats", "characters", "sheet")
_TAKEN = {
    "first_row": " It is taken for titles.",
    "characters": " Check that, since the ID may run into them.",
}


def of_the_file(answers: Answers) -> dict[str, Any]:
    return {key: answers[key] for key in _OF_THE_FILE if key in answers}


def with_all_rows(answers: Answers) -> Answers:
    """The same for another sheet or version of a file, where a row's number is somebody else's."""
    return {key: x for key, x in answers.items() if key not in ROW_KEYWORDS}


def about_the_key(answers: Answers, keyed: Collection[str]) -> str:
    """Which of the `keyed` items still have the key that was proposed from the responses, if any have."""
    key, proposed = answers.get("key"), answers.get("proposed", {})
    kept = [x for x in keyed if isinstance(key, dict) and x in proposed and key.get(x) == proposed[x]]
    own = [x for x in keyed if x not in kept]
    which = f"Except for {some(own)}, the key" if len(own) < len(kept) else f"The key of {some(kept)}"
    return f"{which if own else 'The key'} is the one that was guessed from the answers." * bool(kept)


@dataclass(frozen=True)
class Proposal:
    """What some answers make of a table, with the likely answer to all that they leave open."""

    outline: Outline
    roles: Roles
    reading: Reading
    known: Sequence[str] | None = None
    """The columns that are named after the items of a bank, if the persons are to be scored on one."""

    @cached_property
    def candidates(self) -> list[Profile]:
        return candidates(self.outline, self.roles)

    @cached_property
    def items(self) -> list[Profile]:
        titles = set(self.roles.items)
        shown = {*self.roles.missing}.union(*self.roles.marks.values())
        return [x.with_answers(shown) for x in self.candidates if x.title in titles]

    @cached_property
    def choices(self) -> list[Profile]:
        """The items whose answers are options: those in words, and a written-out quiz's in numbers too."""
        is_written_out = are_written_out(self.items)
        return [
            x
            for x in self.items
            if x.is_worded or (is_written_out and is_a_wording(x.title) and not x.full_marks)
        ]

    @cached_property
    def scales(self) -> dict[str, list[str]]:
        """The titles that share a stem."""
        found: dict[str, list[str]] = {}
        for column in self.candidates:
            if column.filled and (stem := stem_of(column.title)):
                found.setdefault(stem, []).append(column.title)
        return {stem: titles for stem, titles in found.items() if len(titles) > 1}

    @property
    def key_row_name(self) -> str:
        """What the row is called that is taken for the key, if one is."""
        if self.roles.key_row is None:
            return ""
        labelled = (row.name for row in self.outline.excerpt if row.role == "key")
        return next(labelled, self.outline.row_names[0])

    @property
    def part(self) -> str:
        """Which items these are, if a whole scale of the table is left out."""
        items = self.roles.items
        is_part = any(set(titles).isdisjoint(items) for titles in self.scales.values())
        return " to ".join(told_apart([items[0], items[-1]], 20)) if is_part and len(self.scales) > 1 else ""

    @property
    def problem(self) -> str:
        """What has no likely answer, and so stands in the way of a fit."""
        proposed, key = self.reading.answers.get("proposed", {}), self.roles.key
        untold = [x for x in self.roles.items if proposed.get(x) == "" and x not in (key or {})]
        # A key that was typed and does not fit has a problem of its own.
        if untold and isinstance(self.reading.answers.get("key"), dict):
            way_on = "Choose it at each “?”, or leave the item out."
            return f"The answers do not tell the key of {some(untold)}. {way_on}"
        for doubt in self.reading.doubts:
            if not isinstance(doubt, ChoiceNeeded):
                return str(doubt)
            if doubt.keyword not in ("order", *self.reading.assumed):
                return doubt.question
        unkeyed = [x.title for x in self.choices if x.title not in (key or {}) and not x.is_worded]
        return f"Give the right answer to {some(unkeyed)}." * bool(key and unkeyed and self.known is None)

    @property
    def columns(self) -> Answers:
        """The answers, with the role of every column spelt out."""
        roles, answers = self.roles, self.reading.answers
        items = [*roles.items, *answers.get("ignore", ())]
        spelt = {
            "id": list(roles.identity),
            "group": roles.group,
            "counts": roles.counts,
            "long": list(roles.long),
        }
        return {**answers, **spelt, "items": answers.get("items") if roles.long else items}

    @property
    def settled(self) -> Answers:
        """The answers once the user has accepted it."""
        order = {"order": list(self.roles.order)} if self.roles.order else {}
        assumed = {key: x for key, x in self.reading.assumed.items() if key in _ACCEPTED}
        blanks = {"blanks": self.roles.blanks} if self.roles.blanks != "missing" else {}
        return {**self.columns, **assumed, **order, **blanks}


def _is_a_sheet_of_marks(found: Proposal) -> bool:
    """Noughts and ones could be a questionnaire's, but hardly beside the names or numbers of a class."""
    ids = found.roles.identity
    is_a_class = found.outline.rows < 100 or any(
        re.search("name|pupil|student", x, re.IGNORECASE) for x in ids
    )
    are_marks = all(x.numbers and x.numbers.keys() <= {0, 1} for x in found.items)
    return bool(ids) and is_a_class and are_marks and not found.roles.is_a_test


@dataclass(frozen=True)
class Draft:
    title: str
    files: str
    outline: Outline
    sheets: list[str]
    """The one that was read comes first."""
    remarks: list[str]
    assumed: Mapping[str, str]
    first_row: str
    """How it was read, unless the file names its columns itself."""
    has_encoding: bool
    characters: str = ""
    """The positions of the answers in a line, such as 6-17, if the file is read so or might be."""
    question_columns: str = ""
    """How they were read, if each question has several."""
    known: list[str] | None = None
    """As a `Proposal` has them."""

    @classmethod
    def of(
        cls, title: str, files: str, outline: Outline, reading: Reading, known: list[str] | None = None
    ) -> "Draft":
        remarks = [
            x.question + _TAKEN.get(x.keyword, "") for x in reading.doubts if isinstance(x, ChoiceNeeded)
        ]
        is_bare = bool(reading.answers.get("characters")) or (
            not (reading.sheets or reading.separator) and len(outline.columns) < 4
        )
        remarks += reading.cautions
        first_row = reading.choices.get("first_row", ("", {}))[0]
        return cls(
            title,
            files,
            outline,
            sorted(reading.sheets, key=reading.sheet.__ne__) * (len(reading.sheets) > 1),
            remarks,
            reading.assumed,
            first_row,
            not reading.sheets,
            reading.choices.get("characters", ("none" * is_bare, {}))[0],
            reading.choices.get("question_columns", ("", {}))[0],
            known,
        )

    @classmethod
    def load(cls, sent: Stored) -> "Draft":
        columns = [Profile(**column) for column in sent["outline"]["columns"]]
        excerpt = [ShownRow(**row) for row in sent["outline"]["excerpt"]]
        outline = Outline(**sent["outline"] | {"columns": columns, "excerpt": excerpt})
        parts: Stored = sent | {"outline": outline}
        return cls(**parts)

    def dump(self) -> Stored:
        return asdict(self)

    def proposal(self, answers: Answers) -> Proposal:
        reading = Reading(answers, assumed=dict(self.assumed))
        if self.known is not None:
            return Proposal(self.outline, roles_for(self.outline, self.known, reading), reading, self.known)
        return Proposal(self.outline, roles_of(self.outline, reading), reading)

    def takes(self, answers: Answers) -> bool:
        """Whether it has the columns that they name."""
        try:
            self.proposal(answers)
        except InputError:
            return False
        return True

    def starting_from(self, answers: Answers) -> Answers:
        """Those answers if they fit this table, and otherwise a fresh proposal."""
        return answers if answers.keys() - set(_OF_THE_FILE) and self.takes(answers) else self.afresh(answers)

    def afresh(self, answers: Answers) -> Answers:
        fresh = of_the_file(answers)
        if self.known is not None:
            return fresh
        if not self.takes(fresh):
            fresh["long"] = []
        found = self.proposal(fresh)
        if _is_a_sheet_of_marks(found):
            fresh["blanks"] = "if_given"
        taken = {*found.roles.items, *found.roles.long, *found.roles.ids}
        return fresh | {"group": likely_group(x for x in self.outline.columns if x.title not in taken)}
