"""From the presenter's scene to what a room may have of it: never her own work, nor a name from it."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from irtcore import InputError
from irtcore.numerals import write_number

from ..live.documents import OWN as OWN_WORK
from ..live.fields import DRAWN, AnyField, Labels, Name, Text
from ..live.page import Page, page_of
from ..live.requests import changed_as_in_a_link
from ..live.scene import Scene
from ..pages.bank.choosing import filters_of
from ..pages.bank.state import BANK
from ..pages.lessons import page as lessons
from ..pages.lessons.format import Lesson, Step, pack
from ..pages.lessons.player import OWN, Playing
from ..pages.lessons.questions import Staged
from .codes import digest
from .messages import Asked, Place, View
from .rooms import BETWEEN

_FROM_HER_ITEM = "item,"
"""Data that were simulated from an item of the Item page have its whole link for a name."""


def _without_names(page: Page, query: str, example: str) -> str:
    """A query without what may name her work.

    A text on Bank or Data may be left over from her own file, so it stays only if the example holds it too.
    """

    def public(field: AnyField | None, text: str) -> str | None:
        if field is None:
            return text
        if field.name == "pin":
            return None if page.documents else _without_names(page, text, example)
        if isinstance(field, Name):
            return None
        if page.documents and field in page.fields and isinstance(field, Text | Labels):
            parts = field.parse(text) if isinstance(field, Labels) else [text]
            if field.name == "find":
                parts = re.split(r"[\s,;]+", text)
            return text if all(part.casefold() in example for part in parts) else None
        return text

    pairs = parse_qsl(query, keep_blank_values=True)
    fields = {name.lower(): field for name, field in page.all_fields.items()}
    kept = ((name, public(fields.get(name.lower()), text)) for name, text in pairs)
    return urlencode([(name, text) for name, text in kept if text is not None], safe=",")


def _names_of(scene: Scene) -> list[str]:
    return [each.link_name(scene.document(each)) for each in page_of(scene).documents]


def _is_her_own(scene: Scene) -> bool:
    return any(name.startswith((OWN_WORK, _FROM_HER_ITEM)) for name in _names_of(scene))


def _example_of(scene: Scene) -> str:
    """All the words of the example that a scene shows, and those of the filters that it offers."""
    texts = [each.written(scene.document(each)) for each in page_of(scene).documents]
    if BANK in page_of(scene).documents:
        texts += filters_of(scene.document(BANK))
    return " ".join([*_names_of(scene), *texts]).casefold()


def _place(scene: Scene, example: str, following: str = "scene", fragment: str = "") -> Place:
    theirs = scene.replace(present=0, embed=0, answer="", yours=0, following=following)
    return Place(scene.form.path, _without_names(page_of(scene), theirs.query(), example), fragment)


def _private(scene: Scene) -> Place:
    return Place(scene.form.path, "following=private")


def _public_step(staged: Staged, example: str) -> Step:
    path, _, query = staged.step.scene.partition("?")
    return replace(staged.step, scene=f"{path}?{_without_names(staged.page, query, example)}")


def question_id(staged: Staged) -> str:
    """A question's name, which is the same for the presenter's step and for the followers' copy of it."""
    assert staged.question
    step, question = _public_step(staged, ""), staged.question
    sought = question.fact + question.sketch + question.curve
    return digest(step.scene, step.caption, question.prompt, sought, question.change)[:12]


def _asked(playing: Playing, number: int, staged: Staged, *, revealed: bool) -> Asked:
    right = staged.solution.value
    low, high = (float(x) if math.isfinite(x) else None for x in staged.solution.bounds)
    answer = right if isinstance(right, str) else write_number(round(right, 6))
    options = tuple(map(str, staged.options))
    title = playing.lesson.title
    asked = Asked(question_id(staged), title, number, staged.prompt, options, low, high, answer * revealed)
    return replace(asked, sheet=(*staged.sheet,)) if staged.is_sketch else asked


def _from_the_example(scene: Scene, staged: Staged) -> Scene | None:
    """Her scene as a change that followers can make to the step's example, if that gives just her bank."""
    before, own = staged.before, _names_of(scene)
    settings = [each.name for each in scene.form.all_fields.values() if each.in_link]
    start = before.taking(scene, [name for name in settings if scene[name] not in own])
    moved = {
        name: write_number(slider.value)
        for name, slider in scene.sliders.items()
        if not slider.field.in_link and name in before.sliders and slider.value != before.sliders[name].value
    }
    for change in (staged.change, urlencode(moved)):
        with suppress(InputError):
            remade = changed_as_in_a_link(start, change)
            if remade.shows_the_same_as(start) and all(
                each.written(scene.document(each)) == each.written(remade.document(each))
                for each in staged.page.documents
            ):
                return start.replace(then=change)
    return None


def _lesson_view(scene: Scene, playing: Playing) -> View:
    number, revealed = playing.number(scene), bool(scene["revealed"])
    staged = playing.staged(scene, number)
    where = f"{playing.lesson.title or 'a lesson'}, step {number} of {len(playing.lesson.steps)}"
    is_on_example = not staged.is_on_own_work and staged.page is scene.form
    if (is_on_example and not staged.is_ready) or (not is_on_example and _is_her_own(scene)):
        return View(BETWEEN if is_on_example else _private(scene), where)
    example = _example_of(staged.before if is_on_example else scene)

    def place(shown: Scene, following: str = "scene") -> Place:
        if not playing.fragment:
            return _place(shown, example, following)
        # Of her own lesson they get this step alone, and its explanation only with the answer.
        step = _public_step(staged, example)
        if step.question:
            explanation = step.question.explanation * revealed
            step = replace(step, question=replace(step.question, hint="", explanation=explanation))
        fragment = pack(Lesson(playing.lesson.title, steps=(step,)))
        return _place(shown.replace(lesson=OWN, step=1), example, following, fragment)

    if not _is_her_own(scene):
        hers = place(scene)
    else:
        remade = _from_the_example(scene, staged)
        hers = place(remade) if remade else _private(scene)
    if not (is_on_example and staged.question and staged.has_an_answer):
        return View(hers, where)
    as_set = playing.scene_at(scene.replace(whole=0), number).taking(scene, DRAWN)
    asking = None if revealed else place(as_set, "question")
    is_off = asking is not None and asking != place(scene, "question")
    return View(hers, where, _asked(playing, number, staged, revealed=revealed), asking, is_off)


def view_of(scene: Scene, playing: Playing | None) -> View:
    if scene.form is lessons.PAGE:
        return View(BETWEEN)
    if playing:
        return _lesson_view(scene, playing)
    if _is_her_own(scene):
        return View(_private(scene))
    return View(_place(scene.replace(lesson=""), _example_of(scene)))
