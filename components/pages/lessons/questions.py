"""A step's question, checked against what irtcore gives."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from urllib.parse import parse_qsl

from irtcore import InputError
from irtcore.arrays import Array
from irtcore.numerals import as_number, number, quoted

from ...live.page import Fact
from ...live.wording import sentences
from ...plots.plot import Plot
from ...plots.sketches import Sheet, as_sketch, fault_of, heights_in
from ...shell.drawing import plots_of
from ...widgets.words import brief, listed, significant
from .staging import Setting

RISES, STAYS, FALLS = TRENDS = ("It rises", "It stays the same", "It falls")
NO_NUMBER = "Type a number, in digits."
"""It gives no example, which might be the answer."""
NO_OPTION = "That is not one of the options."
NO_SKETCH = "Draw the curve all the way across the plot."
_CLOSE_ENOUGH = 0.05
_SHARE_OF_THE_ROOM = 0.2
_ROUNDING = 0.0051
_IN_A_SENTENCE = {
    r"P\(right\)": "the chance of a right answer",
    r"P\((.+?)\)": r"the chance of scoring \1",
    r"Boundary (\d+)": r"the height of boundary curve \1",
    r"(Andrich|Thurstone|B's)": r"\1",
    r"Its ": "the ",
    r"Linked minus true θ": "the linked θ minus the true θ",
    r"The rule (“.*”)": r"whether the rule \1 holds",
    r"The other boundaries": "what the other boundaries do",
}
"""How a prompt says the start of a fact's description, where a small first letter is not all it takes."""


def _in_a_sentence(description: str) -> str:
    for start, words in _IN_A_SENTENCE.items():
        if found := re.match(start, description):
            return found.expand(words) + description[found.end() :]
    return description[:1].lower() + description[1:]


def curve_in_words(plot: Plot, name: str) -> str:
    return f"the curve {f'of {name} ' * (len(plot.curves) > 1)}in “{plot.full_title}”"


def written(value: float | str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return number(value, 0)
    return significant(value) if 1e-12 < abs(value) < 0.005 else brief(value)


def _told_apart(old: float, new: float) -> str:
    """Both numbers, with as many digits as it takes to see that they differ."""
    pairs = ([number(x, digits) for x in (old, new)] for digits in range(3, 12))
    usual = [written(old), written(new)]
    is_clear = usual[0] != usual[1] and abs(new - old) >= 0.01
    return " → ".join(usual if is_clear else next((pair for pair in pairs if pair[0] != pair[1]), usual))


def tolerance(fact: Fact) -> float:
    """How far off a guess may be. Near a bound, as for a chance of 0.02, that is less."""
    assert not isinstance(fact.value, str)
    low, high = fact.bounds
    room = min(fact.value - low, high - fact.value)
    return max(_ROUNDING, min(_CLOSE_ENOUGH * max(1, abs(fact.value)), _SHARE_OF_THE_ROOM * room))


def guess_in(answer: str, highest: float | None = None) -> float | None:
    """The number in an answer, which may be a percentage or a fraction.

    Where the `highest` possible answer is 100, as for a count of the crowd, 77% and 77/100 mean 77.
    """
    if highest == 100:
        answer = re.sub(r"(%|/\s*100)$", "", answer)
    above, stroke, below = re.sub("%$", "/100", answer).partition("/")
    guess, divisor = as_number(above.strip()), as_number(below.strip()) if stroke else 1
    return guess / divisor if guess is not None and divisor and math.isfinite(guess / divisor) else None


def out_of_bounds(guess: float, low: float, high: float) -> str:
    if low <= guess <= high:
        return ""
    hint = f" For {guess:g} in 100, type {guess:g}% or {guess / 100:g}." * (high == 1 < guess <= 100)
    return f"It cannot be {f'below {low:g}' if guess < low else f'above {high:g}'}.{hint}"


def filled(text: str, facts: Mapping[str, Fact] | None) -> str:
    """Put in each {fact} that the text names, so that a caption's numbers cannot drift from its scene."""
    return re.sub(
        r"\{([a-z0-9-]+)\}",
        lambda match: (
            "…" if facts is None else written(facts[match[1]].value) if match[1] in facts else match[0]
        ),
        text,
    )


class Staged(Setting):
    """A step with the answer to its question."""

    @property
    def is_sketch(self) -> bool:
        return bool(self.question and self.question.sketch)

    @cached_property
    def _sought(self) -> tuple[Sheet, Array, str]:
        """The sheet, which holds the scene before and after the change, the true curve, and its words."""
        assert self.question
        name, wanted = self.question.sketch, self.question.curve
        before, plot = (plots_of(frame).get(name) for frame in (self.frame, self.frame_after))
        curves = {} if not plot or plot.is_covered else {each.name: each for each in plot.curves}
        if not (before and plot and wanted in curves):
            raise InputError(
                f"Its question asks for a sketch of {quoted(wanted)} on {quoted(name)}, which"
                f" the scene does not have{' after the change' * bool(self.change)}."
            )
        y = before.y.holding(plot.y)
        sheet = Sheet(name, float(before.x.low), float(before.x.high), float(y.low), float(y.high))
        truth = sheet.heights_of(curves[wanted])
        if heights_in(as_sketch(truth)) is None:
            raise InputError(f"{quoted(wanted)} does not run across its plot, so it cannot be sketched.")
        return sheet, truth, curve_in_words(plot, wanted)

    @property
    def sheet(self) -> Sheet:
        return self._sought[0]

    def fault_of_sketch(self, answer: str) -> str:
        heights = heights_in(answer)
        return "unfinished" if heights is None else fault_of(heights, self._sought[1])

    @cached_property
    def _asked(self) -> tuple[Fact, Fact]:
        """The fact before and after the change."""
        assert self.question
        old = self.facts_before.get(self.question.fact)
        if old is None or old.value != old.value:
            raise InputError(
                f"Its question asks about {quoted(self.question.fact)}, which the scene does not have."
            )
        new = self.facts_after.get(self.question.fact)
        if new is None or new.value != new.value:
            excuses = (sentences(plot.excuse) for plot in plots_of(self.frame_after).values())
            raise InputError(
                f"After the change {self.question.change.replace('=', ' = ')}, there is no answer for"
                f" “{old.description}”. {next(filter(None, excuses), '')}".strip()
            )
        return old, new

    @cached_property
    def solution(self) -> Fact:
        """The right answer. After a change, a number is asked for as a trend."""
        assert self.question
        if self.is_sketch:
            return Fact(self._sought[2], as_sketch(self._sought[1]))
        old, new = self._asked
        if isinstance(old.value, str) or isinstance(new.value, str) or not self.question.change:
            return new
        stays = math.isclose(old.value, new.value, rel_tol=1e-6, abs_tol=1e-9)
        return Fact(new.description, STAYS if stays else RISES if new.value > old.value else FALLS, TRENDS)

    @property
    def plain_prompt(self) -> str:
        """The wording of a question that its author has not worded."""
        assert self.question
        fact = self.facts_before.get(self.question.fact)
        symbols = {name: slider.symbol for name, slider in self.before.sliders.items()}
        changes = [
            f"{symbols.get(name, name)} becomes {x.replace('-', '−')}" for name, x in parse_qsl(self.change)
        ]
        supposing = f"Suppose that {listed(changes)}. " if changes else ""
        if self.is_sketch:
            plot = plots_of(self.frame).get(self.question.sketch)
            return f"{supposing}Sketch {curve_in_words(plot, self.question.curve)}." if plot else ""
        return f"{supposing}Predict {_in_a_sentence(fact.description)}." if fact else ""

    @property
    def prompt(self) -> str:
        assert self.question
        return filled(self.question.prompt, self.facts_before) or self.plain_prompt

    def is_right(self, answer: float | str) -> bool:
        """Whether an answer is right. Any of tied options is, and so is “the same” for a tiny change."""
        right = self.solution.value
        if self.is_sketch:
            return not self.fault_of_sketch(str(answer))
        if isinstance(right, str):
            is_near_enough = answer == STAYS and self._hardly_changes
            return is_near_enough or answer in [right, *re.split(", | or ", right)]
        return not isinstance(answer, str) and abs(answer - right) <= tolerance(self.solution)

    @property
    def options(self) -> Sequence[str]:
        return self.solution.options

    def guess_in(self, answer: str) -> float | None:
        return guess_in(answer, self.solution.bounds[1])

    def fault_in(self, answer: str) -> str:
        """Why a text is no answer at all, not even a wrong one."""
        if self.is_sketch:
            return NO_SKETCH * (heights_in(answer) is None)
        if isinstance(self.solution.value, str):
            return NO_OPTION * (answer not in map(str, self.options))
        guess = self.guess_in(answer)
        return NO_NUMBER if guess is None else out_of_bounds(guess, *self.solution.bounds)

    def said(self, answer: str) -> str:
        """An answer as people can read it."""
        if not self.is_sketch:
            return answer
        fault = self.fault_of_sketch(answer)
        return f"A sketch that is {fault}" if fault else "A close sketch"

    def feedback(self, answer: str) -> tuple[bool, str]:
        assert self.question
        right = self.solution.value
        hint = filled(self.question.hint, self.facts_before) or (
            "Try it with the slider, and watch." if self.question.change else "Press Peek, or H, to see it."
        )
        if self.is_sketch:
            if fault := self.fault_of_sketch(answer):
                return False, self.fault_in(answer) or f"It is {fault}. {hint}"
            return True, "Right."
        if isinstance(right, str):
            if not self.is_right(answer):
                return False, f"Not quite. {hint}"
            return (
                True,
                "Near enough: it changes too little to see." if answer == STAYS != right else "Right.",
            )
        guess = self.guess_in(answer)
        if guess is None:
            return False, NO_NUMBER
        if why := out_of_bounds(guess, *self.solution.bounds):
            return False, f"{why} {hint}"
        if self.is_right(guess):
            return True, "Near enough." if isinstance(right, int) and guess != right else "Right."
        return False, f"Too {'high' if guess > right else 'low'}. {hint}"

    @property
    def _hardly_changes(self) -> bool:
        old, new = (fact.value for fact in self._asked)
        return not isinstance(old, str) and not isinstance(new, str) and abs(new - old) < 0.01

    def before_and_after(self) -> str:
        old, new = (fact.value for fact in self._asked)
        if isinstance(old, str) or isinstance(new, str) or self.options != TRENDS:
            return f"{written(old)} → " * (written(old) != written(new)) + written(new)
        return f"{written(old)} → {written(old)}" if self.solution.value == STAYS else _told_apart(old, new)

    def answer_in_words(self) -> str:
        if self.is_sketch:
            return "Here is the true curve."
        subject = _in_a_sentence(self.solution.description)
        if subject.startswith("whether") and self.prompt.endswith("?") and not self.change:
            return f"{self.prompt} {self.before_and_after().capitalize()}."
        return f"{subject[:1].upper()}{subject[1:]}: {self.before_and_after()}."

    def check(self) -> None:
        self.check_names()
        if self.question:
            _ = self.solution if self.is_ready else self.after

    @property
    def has_an_answer(self) -> bool:
        try:
            _ = self.solution if self.is_ready else self.after
        except InputError:
            return False
        return True
