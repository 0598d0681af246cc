"""The account that is kept while a table is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .errors import ChoiceNeeded, InputError, warn
from .texts import clean

BLANKS = {
    "missing": "they mean no answer",
    "wrong": "they count as wrong",
    "if_given": "they count as wrong, if the question was given",
}
Keywords = Mapping[str, Any]
"""A reader's keywords by name, as the user has answered them so far."""


@dataclass
class Reading:
    """How a table is being read: the user's answers, and what can be said about it afterwards."""

    answers: Keywords
    program: str = ""
    separator: str = ""
    sheets: list[str] = field(default_factory=list)
    """A workbook's visible sheets that are not empty."""
    sheet: str = ""
    """The one of them that was read."""
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    """The notes that the library also gives as warnings."""
    choices: dict[str, tuple[str, Mapping[str, str]]] = field(default_factory=dict)
    """For each keyword that bears on this file, the answer that was used and the options."""
    doubts: list[InputError] = field(default_factory=list)
    """What `assume` could not know, and what else must be settled. A preview shows them all."""
    assumed: dict[str, str] = field(default_factory=dict)

    def listed(self, keyword: str) -> list[str]:
        """The values of a keyword that takes one or several."""
        given = self.answers.get(keyword)
        several = isinstance(given, Iterable) and not isinstance(given, str)
        return [] if given is None else list(map(str, given if several else [given]))

    def texts(self, keyword: str) -> list[str]:
        """The same, cleaned. An option of a question is one text, with bars between its parts."""
        given = self.answers.get(keyword)
        is_option = isinstance(given, str) and keyword in ("long", "order")
        return list(map(clean, str(given).split("|") if is_option else self.listed(keyword)))

    def blanks(self, usually: str) -> str:
        return (
            self.choose("blanks", BLANKS, "What do empty cells mean?")
            if self.answers.get("blanks")
            else usually
        )

    def warn(self) -> None:
        for text in self.cautions:
            warn(text)

    def choose(self, keyword: str, options: Mapping[str, str], question: str, evident: str = "") -> str:
        """The user's answer, or else the one that the file makes evident, or else a question."""
        answer = self.answers.get(keyword) or evident
        if answer not in options:
            raise ChoiceNeeded(question, keyword, options)
        self.choices[keyword] = answer, options
        return answer

    def assume(self, keyword: str, options: Mapping[str, str], question: str, likely: str) -> str:
        """The user's answer, or else the likely one for the time being, with the question kept for later."""
        if self.answers.get(keyword):
            return self.choose(keyword, options, question)
        self.doubts.append(ChoiceNeeded(question, keyword, options))
        self.assumed[keyword] = likely
        return likely

    def object_to(self, problem: str) -> None:
        """Record a problem that stands in the way, although a preview can still be drawn."""
        self.doubts.append(InputError(problem))

    def raise_doubts(self) -> None:
        if self.doubts:
            raise self.doubts[0]

    def caution(self, text: str) -> None:
        """A note that the library also gives as a warning, such as of a row that is left out."""
        self.note(text)
        self.cautions.append(text)

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)
