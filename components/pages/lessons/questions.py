"""A step's scenes, and its question checked against what irtcore gives."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from urllib.parse import parse_qsl

from irtcore import InputError
from irtcore.numerals import as_number, quoted

from ...live.links import read_link
from ...live.page import Fact, frame_of
from ...live.requests import change
from ...live.scene import Scene
from ...widgets.words import brief
from ..catalog import SCENE_PAGES
from .format import Step

TRENDS = ("It rises", "It stays the same", "It falls")
_CLOSE_ENOUGH = 0.05


def written(value: float | str) -> str:
    return value if isinstance(value, str) else brief(value)


def filled(text: str, facts: Mapping[str, Fact]) -> str:
    """Put in each {fact} that the text names, so that a caption's numbers cannot drift from its scene."""
    return re.sub(
        r"\{([a-z0-9-]+)\}",
        lambda match: written(facts[match[1]].value) if match[1] in facts else match[0],
        text,
    )


class Staged:
    """A step as its author set it up."""

    def __init__(self, step: Step) -> None:
        path, _, query = step.scene.partition("?")
        self.question = step.question
        self.before, self.ignored = read_link(SCENE_PAGES[path], query)

    @cached_property
    def after(self) -> Scene:
        return change(self.before, dict(parse_qsl(self.question.change if self.question else "")[:10]))

    @cached_property
    def facts_before(self) -> Mapping[str, Fact]:
        return frame_of(self.before).facts

    @cached_property
    def facts_after(self) -> Mapping[str, Fact]:
        return self.facts_before if self.after is self.before else frame_of(self.after).facts

    @cached_property
    def solution(self) -> Fact:
        """After a change, a number is asked for as a trend."""
        assert self.question
        for facts in (self.facts_before, self.facts_after):
            fact = facts.get(self.question.fact)
            if fact is None or fact.value != fact.value:
                raise InputError(
                    f"Its question asks about {quoted(self.question.fact)}, which the scene does not have."
                )
        old, new = (facts[self.question.fact] for facts in (self.facts_before, self.facts_after))
        if isinstance(old.value, str) or isinstance(new.value, str) or not self.question.change:
            return new
        trend = (
            1
            if math.isclose(old.value, new.value, rel_tol=1e-6, abs_tol=1e-9)
            else 0
            if new.value > old.value
            else 2
        )
        return Fact(new.description, TRENDS[trend], TRENDS)

    @property
    def options(self) -> Sequence[str]:
        return self.solution.options

    def feedback(self, answer: str) -> tuple[bool, str]:
        assert self.question
        right = self.solution.value
        hint = filled(self.question.hint, self.facts_before) or (
            "Try it with the slider, and watch." if self.question.change else "Press H to peek at the curves."
        )
        if isinstance(right, str):
            return (True, "Right.") if answer in right.split(" or ") else (False, f"Not quite. {hint}")
        guess = as_number(answer.removesuffix("%"))
        if guess is None:
            return False, "Type a number, such as 0.5."
        guess /= 100 if answer.endswith("%") else 1
        if abs(guess - right) <= _CLOSE_ENOUGH * max(1, abs(right)):
            return True, "Right."
        return False, f"Too {'high' if guess > right else 'low'}. {hint}"

    def answer_in_words(self) -> str:
        assert self.question
        old, new = (facts[self.question.fact] for facts in (self.facts_before, self.facts_after))
        values = f"{written(old.value)} → " * (
            written(old.value) != written(new.value) or self.options == TRENDS
        ) + written(new.value)
        return f"{new.description}: {values}."

    def check(self) -> None:
        if self.ignored:
            raise InputError(self.ignored.replace("Ignored", "It cannot use"))
        if self.question:
            _ = self.solution
