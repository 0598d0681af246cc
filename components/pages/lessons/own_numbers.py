"""A lesson with one student's numbers, which follow from her seed alike on every computer."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np

from irtcore import InputError
from irtcore.numerals import write_number
from irtcore.ties import exceeds

from ...live.fields import Count
from ...shell.focusing import sliders_of
from .format import Lesson, Step, shipped
from .questions import Staged
from .variations import VARIATIONS, Variation

T = TypeVar("T")
LARGEST_SEED = 999_999_999
"""A negative seed tells a student from the others, and leaves her the lesson's numbers. 0 is no homework."""
_REACH = 0.1
"""How far a slider of an instructor's own step may move, as a share of its track."""
_MOST_TRIES = 6
_NUMERAL = re.compile(r"(?<![\w.])[-−]?\d+(?:[.,](\d+))?(%?)")
_IN_WORDS = {"half": "0.50", "quarter": "0.25", "zero": "0.00"}


def seeded(name: str, seed: int) -> str:
    """What a link calls a student's version of a lesson."""
    return f"{name}~{seed}" if seed else name


def name_and_seed(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"([^~]+)~(-?[1-9][0-9]{0,8})", text)
    return (found[1], int(found[2])) if found else (text, 0)


def _drawn(choices: Sequence[T], *by: object) -> T:
    """One of the choices, picked by a digest, since a generator's stream may change with its library."""
    return choices[int.from_bytes(hashlib.sha256(repr(by).encode()).digest()[:8]) % len(choices)]


def _swapped(step: Step, variation: Variation, seed: int) -> Step:
    numbers = _drawn(variation.choices, seed, variation.found_by)
    pieces = re.compile("|".join(map(re.escape, variation.swaps)))

    def swap(text: str, minus: str = "−") -> str:
        def own(place: re.Match[str]) -> str:
            value = numbers[place[1]]
            return value if isinstance(value, str) else write_number(value).replace("-", minus)

        return pieces.sub(lambda piece: re.sub(r"<(\w+)>", own, variation.swaps[piece[0]]), text)

    asked = step.question and replace(
        step.question,
        change=swap(step.question.change, "-"),
        prompt=swap(step.question.prompt),
        hint=swap(step.question.hint),
        explanation=swap(step.question.explanation),
    )
    return replace(step, scene=swap(step.scene, "-"), caption=swap(step.caption), question=asked)


@cache
def _variations_of_shipped_steps() -> dict[Step, list[Variation]]:
    """The variations by step, so that they hold in an instructor's copy until she changes the step."""
    return {
        step: [x for x in VARIATIONS.get(name, []) if x.found_by in f"{step.scene} {step.caption}"]
        for name, lesson in shipped().items()
        for step in lesson.steps
    }


def _words_of(step: Step) -> str:
    assert step.question
    texts = (step.caption, step.question.prompt, step.question.hint, step.question.explanation)
    return re.sub(r"\{[a-z0-9-]+\}", "", " ".join(texts))


def _quoted_values(staged: Staged) -> set[tuple[str, ...]]:
    """Each number in a step's words, with the sliders and facts that it might be quoting."""
    words = _words_of(staged.step)
    words += "".join(f" {digits}" for word, digits in _IN_WORDS.items() if word in words.lower())
    values = {("slider", name): slider.value for name, slider in staged.before.sliders.items()}
    for when, facts in (("before", staged.facts_before), ("after", staged.facts_after)):
        values |= {(when, name): x.value for name, x in facts.items() if not isinstance(x.value, str)}
    found: set[tuple[str, ...]] = set()
    for numeral in _NUMERAL.finditer(words):
        unit = 0.01 if numeral[2] else 1
        number = unit * float(numeral[0].rstrip("%").replace("−", "-").replace(",", "."))
        rounding = 0.5 * unit * 10.0 ** -len(numeral[1] or "") if numeral[1] or numeral[2] else 0
        found |= {(numeral[0], *name) for name, x in values.items() if not exceeds(abs(x - number), rounding)}
    return found


def _moves(staged: Staged, seed: int) -> Iterator[Step]:
    """Versions of a step with one of its sliders moved, past neither 0 nor another on the same scale."""
    step, scene, words = staged.step, staged.before, _words_of(staged.step)
    shown = step.sliders if step.panels or step.sliders else sliders_of(staged.frame)
    for name in sorted((x for x in shown if x in scene.sliders), key=lambda x: x != "theta"):
        slider = scene.sliders[name]
        (low, high, size), positions = slider.track, slider.track.positions
        others = [x.value for key, x in scene.sliders.items() if key != name and x.track.low < 0 > low]
        if slider.value in others:
            # That θ equals b may be the point of a step whose words name them.
            if re.search(rf"(?<!\w){re.escape(slider.symbol)}(?!\w)|same|equal", words):
                continue
            others = [x for x in others if x != slider.value]
        is_at_an_end = slider.value in (low, high) and words.strip()
        if name in staged.changed_sliders or isinstance(slider.field, Count) or is_at_an_end:
            continue
        marks = np.array([*others, *[0.0] * bool(slider.value)])
        keeps_order = (np.sign(positions[:, None] - marks) == np.sign(slider.value - marks)).all(axis=1)
        is_near = abs(positions - slider.value) < _REACH * (high - low) + size / 4
        if len(choices := positions[keeps_order & is_near & (positions != slider.value)].tolist()) > 2:
            moved = scene.set(name, write_number(_drawn(choices, seed, name, slider.value)))
            yield replace(step, scene=f"{scene.form.path}?{moved.query(presentation=False)}")


@lru_cache(512)
def _nudged(step: Step, seed: int) -> Step:
    """An instructor's step with a slider moved for one student, if any move is safe.

    Her words cannot be rewritten, so a move must leave alone the right option and every number that they may
    quote.
    """
    staged = Staged(step)
    if not (staged.is_ready and not staged.is_on_own_work and staged.has_an_answer):
        return step
    quoted = _quoted_values(staged)
    for _, moved in zip(range(_MOST_TRIES), _moves(staged, seed), strict=False):
        with suppress(InputError):
            own = Staged(moved)
            own.check()
            keeps_the_answer = not staged.options or own.solution.value == staged.solution.value
            if keeps_the_answer and quoted <= _quoted_values(own):
                return moved
    return step


def _own_step(step: Step, seed: int) -> Step:
    variations = _variations_of_shipped_steps().get(step)
    if variations is None:
        return _nudged(step, seed) if step.question else step
    for variation in variations:
        step = _swapped(step, variation, seed)
    return step


def with_own_numbers(lesson: Lesson, seed: int) -> Lesson:
    return replace(lesson, steps=tuple(_own_step(x, seed) for x in lesson.steps)) if seed > 0 else lesson


def varied_questions(lesson: Lesson) -> list[int]:
    """The numbers of the steps whose question differs among the first few students."""
    versions = zip(*(with_own_numbers(lesson, seed).steps for seed in range(1, 5)), strict=True)
    return [number for number, own in enumerate(versions, 1) if own[0].question and len(set(own)) > 1]
