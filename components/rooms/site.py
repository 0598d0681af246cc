"""What rooms add to the pages: a way in, a follower's screen, tallies, and the presenter's view."""

from contextlib import suppress
from typing import Any

from irtcore import InputError

from ..live.nodes import Element, Node, el
from ..live.page import Frame
from ..live.requests import Request
from ..live.scene import Scene
from ..pages.lessons import page as lessons
from ..pages.lessons.player import MOVED, Playing, has_moved, playing_of, words
from ..shell.drawing import draw, shown_frame
from ..shell.header import THEME_BUTTON, export_button, header
from ..site import PAGES, SITE, surround
from .dialogs import command
from .messages import read
from .record import Tally
from .tallies import draw_on, lay_sketches, tally_section
from .views import question_id, view_of

_DOOR = command("Room", "door", title="Start or join a live room")
_INSTEAD = {
    "private": "The presenter is showing a private bank or data, so look at the presenter's screen.",
    "between": "The presenter is setting up. What comes next will appear here.",
}


def _playing(scene: Scene, request: Request) -> Playing | None:
    """The scene's lesson, or None. One that cannot be opened says so in its own banner."""
    if scene["lesson"] and scene.form is not lessons.PAGE:
        with suppress(InputError):
            return playing_of(scene["lesson"], request.fragment)
    return None


def _locked(node: Node) -> Node:
    """A tree with its controls disabled, as they would show the answer. A phone's slider picker stays."""
    if not isinstance(node, list) or "slider-picker" in str(node[1].get("className")):
        return node
    tag, props, *children = node
    props = {name: value for name, value in props.items() if name not in ("data-drag", "data-action")}
    if tag in ("button", "input", "select"):
        props["disabled"] = True
    return Element([tag, props, *map(_locked, children)])


def _for_follower(scene: Scene, playing: Playing | None) -> dict[str, Node]:
    is_free = scene["following"] == "scene"
    parts: dict[str, Node] = {
        "header": header(PAGES, scene, el("div.toolbar", export_button() if is_free else None, THEME_BUTTON)),
        "modes": "mode-following" + " mode-lesson" * bool(playing),
        "banner": None,
    }
    if playing:
        staged = playing.staged(scene, playing.number(scene))
        moved = el("p.note", MOVED, id="moved") if has_moved(scene, staged) else None
        parts["banner"] = el(
            "section.lesson", words(scene, staged, is_checked=False), moved, aria_label="Lesson"
        )
    if scene["following"] in _INSTEAD:
        text = el("p", _INSTEAD[scene["following"]], id="instead")
        parts["frame"] = draw(scene, Frame([], [el("div.fills.waiting", text)]))
    elif not is_free:
        parts["frame"] = _locked(draw(scene))
    return parts


def _with_tally(scene: Scene, playing: Playing, tally: Tally, banner: Node) -> dict[str, Node]:
    staged = playing.staged(scene, playing.number(scene))
    is_answered = scene["revealed"] and staged.question and staged.is_ready and staged.has_an_answer
    if not is_answered or question_id(staged) != tally.question:
        return {}
    frame = shown_frame(scene)
    left_out = None
    if staged.is_sketch:
        lay_sketches(frame, staged, tally)
    elif not (staged.options or has_moved(scene, staged)):
        left_out = draw_on(frame, staged.solution, tally)
    return {
        "banner": el("div.banners", banner, tally_section(staged, tally, left_out)),
        "frame": draw(scene, frame),
    }


def _surround(scene: Scene, request: Request) -> dict[str, Any]:
    playing = _playing(scene, request)
    parts = _for_follower(scene, playing) if scene["following"] else surround(scene, request, _DOOR)
    if playing and request.tally:
        with suppress(InputError):
            parts |= _with_tally(scene, playing, read(Tally, request.tally), parts["banner"])
    return parts | {"view": view_of(scene, playing)} if request.leads else parts


SITE_WITH_ROOMS = SITE._replace(surround=_surround)
