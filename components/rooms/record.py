"""Who has joined a room, what was asked, and what each browser predicted."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Field

from irtcore import InputError
from irtcore.numerals import write_number

from ..pages.lessons.questions import NO_NUMBER, NO_OPTION, NO_SKETCH, guess_in, out_of_bounds
from ..plots.sketches import heights_in
from .limits import MOST_FOLLOWERS, MOST_QUESTIONS
from .messages import Asked, Name, Option

_LARGEST_GUESS = 1e6


def as_prediction(asked: Asked, typed: str) -> str:
    """One of the options, a sketch, or a number in its shortest form."""
    if asked.sheet:
        if heights_in(typed) is None:
            raise InputError(NO_SKETCH)
        return typed
    if asked.options:
        if typed not in asked.options:
            raise InputError(NO_OPTION)
        return typed
    guess = guess_in(typed.strip(), asked.high)
    if guess is None:
        raise InputError(NO_NUMBER)
    low = -_LARGEST_GUESS if asked.low is None else asked.low
    if why := out_of_bounds(guess, low, _LARGEST_GUESS if asked.high is None else asked.high):
        raise InputError(why)
    return write_number(float(f"{guess:.6g}"))


@dataclass
class Poll:
    asked: Asked
    predictions: Annotated[dict[Name, Option], Field(max_length=MOST_FOLLOWERS)] = field(default_factory=dict)
    """Each browser's prediction."""

    @property
    def is_open(self) -> bool:
        return not self.asked.answer

    @property
    def counts(self) -> dict[str, int]:
        """Every option in its order, or the numbers from the lowest up."""
        counts = Counter(self.predictions.values())
        given = self.asked.options or sorted(counts, key=lambda text: guess_in(text) or 0)
        return {each: counts[each] for each in given}


@dataclass(frozen=True)
class Tally:
    """What everybody sees of a poll, once it is closed."""

    question: Name
    counts: Annotated[
        dict[Option, Annotated[int, Field(ge=0, le=MOST_FOLLOWERS)]], Field(max_length=MOST_FOLLOWERS)
    ]
    vote: Annotated[int, Field(ge=1, le=MOST_QUESTIONS)] = 1
    earlier: "Tally | None" = None
    """The vote before it, if the question was asked again."""

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def sketches(self) -> list[str]:
        whole = ((text, count) for text, count in self.counts.items() if heights_in(text) is not None)
        return [text for text, count in whole for _ in range(count)][:MOST_FOLLOWERS]

    @property
    def numbers(self) -> list[float]:
        guesses = ((guess_in(text), count) for text, count in self.counts.items())
        every = [
            x for x, count in guesses if x is not None and abs(x) <= _LARGEST_GUESS for _ in range(count)
        ]
        return every[:MOST_FOLLOWERS]


@dataclass
class Record:
    """A room's followers and polls.

    Every process makes the same changes in the same order (see ledger.py), and so has the same record.
    """

    followers: Annotated[list[Name], Field(max_length=MOST_FOLLOWERS)] = field(default_factory=list)
    polls: Annotated[dict[Name, Poll], Field(max_length=MOST_QUESTIONS)] = field(default_factory=dict)
    current: Name = ""

    @property
    def has_space(self) -> bool:
        return len(self.followers) < MOST_FOLLOWERS

    def prediction_of(self, browser: str, question: str) -> str:
        poll = self.polls.get(question)
        return poll.predictions.get(browser, "") if poll else ""

    def join(self, browser: str) -> None:
        if browser not in self.followers and self.has_space:
            self.followers.append(browser)

    def _votes_on(self, question: str) -> list[Poll]:
        return [poll for poll in self.polls.values() if poll.asked.question == question]

    def turn(self, asked: Asked | None) -> None:
        """Go to a question, or to none. An answered poll stays closed once its answer has been seen."""
        waiting = asked.id if asked and not asked.answer else None
        self.polls = {
            name: poll
            for name, poll in self.polls.items()
            if poll.predictions or (poll.is_open and poll.asked.vote > 1 and poll.asked.question == waiting)
        }
        self.current = asked.id if asked else ""
        if asked and (votes := self._votes_on(asked.id)):
            self.current = votes[-1].asked.id
            for poll in votes:
                poll.asked = replace(poll.asked, answer=asked.answer or poll.asked.answer)
        elif asked and len(self.polls) < MOST_QUESTIONS:
            self.polls[asked.id] = Poll(asked)

    @property
    def can_ask_again(self) -> bool:
        poll = self.polls.get(self.current)
        if not (poll and poll.predictions):
            return False
        return max(len(self.polls), poll.asked.vote) < MOST_QUESTIONS

    def ask_again(self, after: str) -> None:
        """Start the vote that follows the one named `after`, so that a repeated message starts only one."""
        if after == self.current and self.can_ask_again:
            asked = self.polls[after].asked
            self.current = f"{asked.question[:30]}.{asked.vote + 1}"
            self.polls[self.current] = Poll(replace(asked, id=self.current, answer="", vote=asked.vote + 1))

    def tally(self, question: str) -> Tally | None:
        """The tally of a question's last two votes."""
        tally = None
        for poll in self._votes_on(question)[-2:]:
            tally = Tally(question, poll.counts, poll.asked.vote, tally)
        return tally

    def predict(self, browser: str, question: str, prediction: str) -> None:
        poll = self.polls.get(question)
        if poll and poll.is_open and question == self.current and browser in self.followers:
            poll.predictions[browser] = prediction
