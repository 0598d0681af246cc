"""The bar that leads through a lesson. A step is a link to its own page, so its sliders stay live."""

from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

from irtcore import InputError
from irtcore.numerals import quoted

from ...live.addresses import link_to
from ...live.fields import DRAWN
from ...live.nodes import Node, Prop, el
from ...live.page import Action, Outcome, page_of
from ...live.requests import Request
from ...live.scene import Scene
from ...shell.dialogs import share_link, share_view
from ...shell.focusing import whole_page_button
from ...shell.publishing import address_for_others, taking_a_site
from ...widgets.controls import action, button, setting
from ...widgets.sketch_pad import sketch_pad
from ...widgets.terms import explained
from ..catalog import SCENE_PAGES
from .format import Lesson, shipped, unpack
from .own_numbers import name_and_seed, with_own_numbers
from .questions import Staged, filled

OWN = "own"
"""The name of a lesson that travels in the link, after its #, which browsers keep from server logs."""
DRAFTED = "draft"
"""Its name while its author plays it from the editor. Only then may a step show her own bank or data."""
MOVED = "The text is about the step as it was."
_ALTERED = "You have changed the example, and the page shows the result."
_NAME_A_STEP = {"lesson", "step", "revealed", "answer", "whole", "present", "embed"}


@dataclass(frozen=True)
class Playing:
    lesson: Lesson
    name: str
    fragment: str = ""

    def staged(self, scene: Scene, step: int) -> Staged:
        return Staged(self.lesson.steps[step - 1], scene.stored, is_draft=self.name == DRAFTED)

    def scene_at(self, scene: Scene, step: int, *, revealed: bool = False) -> Scene:
        """A step, presented or embedded as `scene` is."""
        staged = self.staged(scene, step)
        try:
            # A curve that falls must not look as if it rose because its axis shrank.
            if not revealed:
                target = staged.before.replace(against=staged.change)
            elif staged.after.written:
                target = staged.before.replace(against=staged.change_back, then=staged.change)
            else:
                target = staged.after.replace(against=staged.change_back)
        except InputError:
            target = staged.before  # The step itself will say what is wrong with its question.
        if revealed and step == scene["step"] and not scene["revealed"]:
            # What was drawn as a guess meets the answer.
            target = target.taking(scene, [*DRAWN, *["answer"] * staged.is_sketch])
        if staged.hidden and not revealed:
            target = target.replace(hide=1, spare=staged.spared)
        return target.replace(
            **staged.focus,
            lesson=self.name,
            step=step,
            revealed=int(revealed),
            yours=int(staged.is_yours),
            whole=scene["whole"] * (step == scene["step"]),
            present=scene["present"],
            embed=scene["embed"],
        )

    def link(self, scene: Scene, step: int, *, revealed: bool = False) -> str:
        return self.scene_at(scene, step, revealed=revealed).link(self.fragment)

    def number(self, scene: Scene) -> int:
        return min(scene["step"], len(self.lesson.steps))

    def neighbour(self, scene: Scene, by: int) -> Scene | None:
        """The next place or the one before, where a question and its answer are two. None is the end."""
        number = self.number(scene)
        if by < 0:
            return self.scene_at(scene, number if scene["revealed"] else max(1, number - 1))
        staged = self.staged(scene, number)
        if staged.question and not scene["revealed"] and staged.has_an_answer:
            return self.scene_at(scene, number, revealed=True)
        return self.scene_at(scene, number + 1) if number < len(self.lesson.steps) else None


def index_link(scene: Scene) -> str:
    return "./lessons" + "?present=1" * scene["present"]


def start_link(name: str, fragment: str, *, is_same: bool) -> str:
    """The link that sets a lesson as homework."""
    return link_to("/lessons", f"view=start&lesson={name}" + "&same=1" * is_same, fragment)


def end_link(scene: Scene, name: str, fragment: str) -> str:
    ways = "".join(f"&{way}=1" for way in ("present", "embed") if scene[way])
    return link_to("/lessons", f"view=end&lesson={name}{ways}", fragment)


def playing_of(name: str, fragment: str) -> Playing:
    plain, seed = name_and_seed(name)
    if seed:
        playing = playing_of(plain, fragment)
        return replace(playing, lesson=with_own_numbers(playing.lesson, seed), name=name)
    is_packed = name in (OWN, DRAFTED)
    if not is_packed and name not in shipped():
        raise InputError(f"There is no lesson {quoted(name)}.")
    playing = Playing(unpack(fragment), name, fragment) if is_packed else Playing(shipped()[name], name)
    if not playing.lesson.steps:
        raise InputError("This lesson has no steps.")
    return playing


def _question(scene: Scene, staged: Staged, *, is_checked: bool) -> list[Node]:
    assert staged.question
    if not staged.is_ready:
        why = (
            "is about its author's own work, which you do not have"
            if staged.is_on_own_work
            else "waits for the data"
        )
        return [el("p.note", f"The question {why}.")]
    if staged.is_sketch and is_checked:
        return _sketching(scene, staged)
    if scene["revealed"]:
        return [
            el(
                "p",
                el("b", staged.answer_in_words()),
                " ",
                *explained(filled(staged.question.explanation, staged.facts_after)),
                id="revealed",
            )
        ]
    if not is_checked:
        return [el("p", el("b", staged.prompt))]
    answers = [
        button(
            option,
            setting(answer=option),
            aria_pressed=option == scene["answer"],
            aria_keyshortcuts="a" if option == staged.options[0] else None,
            data_answers=True,
        )
        for option in staged.options
    ]
    box = [
        el(
            "input",
            value=scene["answer"],
            data_set="answer",
            data_lets_go=True,
            size=6,
            maxLength=20,
            aria_label="Your answer",
            aria_keyshortcuts="a",
            data_answers=True,
        ),
        el("button", "Check", type="button"),
    ]
    is_right, feedback = staged.feedback(scene["answer"]) if scene["answer"] else (False, "")
    return [
        el(
            "div.row.wrapping",
            el("b", staged.prompt),
            el("span.row.wrapping", *answers) if answers else el("span.row.your-answer", *box),
        ),
        el("p", feedback, role="status", id="feedback", classes="right" if is_right else "wrong"),
    ]


def _sketching(scene: Scene, staged: Staged) -> list[Node]:
    own, is_open = scene["answer"], not scene["revealed"]
    pad = sketch_pad(staged.sheet, own, f"{scene['lesson']} {scene['step']}", is_open=is_open)
    if not is_open:
        key = el("p.note", "Your sketch is dashed.") if own else None
        return [*_question(scene, staged, is_checked=False), key, pad]
    is_right, feedback = staged.feedback(own) if own else (False, "")
    return [
        el("p", el("b", staged.prompt), " ", el("span.note", "Draw in the dashed frame."), " ", pad),
        el("p", feedback, role="status", id="feedback", classes="right" if is_right else "wrong"),
    ]


def words(scene: Scene, staged: Staged, *, is_checked: bool = True, way_back: str = "") -> Node:
    """A step's caption and question. A room takes the answers itself, so that they are not checked here."""
    if staged.is_altered_in(scene):
        restore = el("a", "Restore this step", href=way_back) if way_back else None
        return el("div.words", el("p", f"{_ALTERED} ", restore), tabIndex=0, aria_live="polite")
    caption = staged.step.caption
    if "{" in caption:
        caption = filled(caption, staged.facts_before if staged.is_ready else None)
    try:
        asked = _question(scene, staged, is_checked=is_checked) if staged.question else []
    except InputError as error:
        asked = [el("p.warning", f"This step has a fault. {error}")]
    is_answered = scene["revealed"] and asked and staged.is_ready
    return el(
        "div.words",
        None if is_answered else el("p", *explained(caption), id="caption"),
        *asked,
        tabIndex=0,
        aria_live="polite",
    )


def has_moved(scene: Scene, staged: Staged) -> bool:
    revealed = bool(scene["revealed"] and staged.question) and staged.has_an_answer
    return staged.is_ready and not staged.is_shown_by(scene, revealed=revealed)


def banner(scene: Scene, fragment: str) -> Node:
    leave = el(
        "a.button", "✕", href=index_link(scene), aria_label="Leave the lesson", title="Leave the lesson"
    )
    try:
        playing = playing_of(scene["lesson"], fragment)
    except InputError as error:
        return el("section.lesson", el("p.warning", str(error)), leave, aria_label="Lesson")
    steps = playing.lesson.steps
    number = playing.number(scene)
    staged, revealed = playing.staged(scene, number), bool(scene["revealed"])

    def turn_link(text: str, by: int, target: Scene | None, **props: Prop) -> Node:
        # The address serves a new tab. The action goes on from wherever earlier presses have led.
        href = target.link(fragment) if target else end_link(scene, playing.name, fragment)
        # Onward, a double click would reveal an answer before its question was seen.
        return el(
            "a.button", text, href=href, data_action=action("turn", by), data_repeats=by < 0 or None, **props
        )

    onward = playing.neighbour(scene, 1)
    onward_text = "Finish" if onward is None else "Reveal" if onward["revealed"] else "Next"
    status = el("p.note", playing.lesson.title or "Lesson")
    is_moved, is_altered = has_moved(scene, staged), staged.is_altered_in(scene)
    way_back = playing.link(scene, number, revealed=revealed) if is_moved or is_altered else ""
    if is_moved:
        status = el("p.note", f"{MOVED} ", el("a", "Restore it", href=way_back), id="moved")
    back = turn_link(
        "‹", -1, playing.neighbour(scene, -1), aria_label="Back", aria_keyshortcuts="ArrowLeft PageUp"
    )
    place = el(
        "a",
        f"{number} / {len(steps)}",
        href=playing.link(scene, number),
        title="Set this step up again",
        id="step",
    )
    # A room's followers are left with a single step of the presenter's own lesson.
    is_single = len(steps) == 1
    has_its_data = staged.is_ready or staged.is_on_own_work or is_altered
    return el(
        "section.lesson",
        words(scene, staged, way_back=way_back),
        el(
            "div.steering",
            status,
            el(
                "div.row",
                whole_page_button(scene) if has_its_data else None,
                None if is_single and not revealed else back,
                None if is_single else place,
                turn_link(onward_text, 1, onward, classes="primary", aria_keyshortcuts="ArrowRight PageDown"),
                leave,
            ),
        ),
        aria_label="Lesson",
    )


def turn(scene: Scene, request: Request, by: int) -> Scene | Outcome:
    if not scene["lesson"] or scene.form.path not in SCENE_PAGES:
        return scene  # An earlier press has already finished it.
    target = playing_of(scene["lesson"], request.fragment).neighbour(scene, by)
    if target is None:
        return Outcome(scene, go_to=end_link(scene, scene["lesson"], request.fragment))
    # Only the browser has the documents that another page needs.
    address = link_to(target.form.path, target.query(), request.fragment)
    return Outcome(scene, go_to=address) if page_of(target).documents else target


def arrive(scene: Scene, request: Request) -> Scene | Outcome:
    """Lead a link that names a step, and gives no scene of its own, to that step's scene."""
    if not scene["lesson"] or not {name.lower() for name, _ in parse_qsl(request.query)} <= _NAME_A_STEP:
        return scene
    try:
        playing = playing_of(scene["lesson"], request.fragment)
    except InputError:
        return scene  # The banner says why.
    step = playing.scene_at(scene, playing.number(scene), revealed=bool(scene["revealed"]))
    if step.link() == scene.link():
        return scene
    query = step.replace(answer=scene["answer"]).query()
    return Outcome(scene, go_to=link_to(step.form.path, query, request.fragment))


def share(scene: Scene, request: Request) -> Outcome:
    """Offer a link whose readers answer for themselves: an open question, or a homework from its start."""
    name, seed = name_and_seed(scene["lesson"])
    if seed:
        address = address_for_others(scene, request, start_link(name, request.fragment, is_same=seed < 0))
        remark = el("p.note", "Whoever opens it starts the homework afresh. It holds none of your answers.")
        return Outcome(scene, dialog=share_link("Share this homework", address, remark))
    shared = scene.replace(lesson=OWN, yours=0) if scene["lesson"] == DRAFTED else scene
    if scene["lesson"] and not scene["hide"] and scene.form.path in SCENE_PAGES:
        playing = playing_of(shared["lesson"], request.fragment)
        asking = playing.scene_at(scene, playing.number(scene))
        shared = asking if scene["revealed"] or asking["hide"] else shared
    return Outcome(scene, dialog=share_view(shared, request))


EVERYWHERE: dict[str, Action] = {"turn": turn, "share": taking_a_site(share)}
