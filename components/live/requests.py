"""Answer the browser. A request carries all that is needed, so any process can answer it."""

import base64
import logging
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from irtcore import InputError
from irtcore.files.sheets import csv_bytes
from irtcore.numerals import quoted

from .addresses import unfolded
from .fields import SURROUNDINGS
from .links import read_link
from .nodes import Node, to_json
from .page import Download, Outcome, Page, page_of
from .scene import Scene

_MOST_CHANGES = 10
FAULT = "IRT Explorer could not do that, through a fault of its own. Nothing was changed."


@dataclass(frozen=True)
class Request:
    path: str
    query: str = ""
    fragment: str = ""
    base: str = ""
    """The address of the site, as the browser sees it."""
    changes: Mapping[str, str] = field(default_factory=dict)
    action: Sequence[Any] = ()
    documents: Mapping[str, str] = field(default_factory=dict)
    notice: str = ""
    followed: bool = False
    """The user has come by a link, rather than from another scene of this tab."""
    decimal_comma: bool = False
    """Her browser writes numbers so. Her spreadsheet would then take 1.244 for 1244."""
    leads: bool = False
    """This tab presents to a room, and wants to know what to send there."""
    tally: str = ""
    """A room's predictions, to be shown with the answer."""

    def unfolded(self) -> "Request":
        query, fragment = unfolded(self.query, self.fragment)
        return replace(self, query=query, fragment=fragment)


def change(scene: Scene, changes: Mapping[str, str]) -> Scene:
    for name, text in changes.items():
        try:
            field_name = scene.sliders[name].field.name if name in scene.sliders else name
            scene = scene.form.settle(scene.form.on_change(scene, scene.set(name, text), field_name))
        except InputError as error:
            raise InputError(f"That value was not used. {error}") from None
    return scene


def changed_as_in_a_link(scene: Scene, query: str) -> Scene:
    return change(scene, dict(parse_qsl(query, keep_blank_values=True)[:_MOST_CHANGES]))


def attempt(scene: Scene, work: Callable[[], Scene | Outcome]) -> Outcome:
    """Do some work on a scene. If it fails, the scene stays as it was, with the reason."""
    try:
        result = work()
        return result if isinstance(result, Outcome) else Outcome(result)
    except Exception as error:
        return Outcome(scene, explained(error))


def explained(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    # An exception's own message may quote uploaded responses, so only its place is logged.
    logging.getLogger(__name__).error(
        "%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    )
    return FAULT


def to_save(download: Download, decimal_comma: bool) -> dict[str, object]:
    """A download as assets/saving.js takes it."""
    content = download.content or b""
    if download.rows is not None:
        content = csv_bytes(download.rows, semicolons=download.semicolons or decimal_comma)
    name, tree, kind = download.name, download.tree, download.kind
    return {"name": name, "tree": tree, "kind": kind, "content": base64.b64encode(content).decode()}


def effects(outcome: Outcome, request: Request) -> dict[str, object]:
    """What the browser has to do for an outcome, apart from drawing."""
    scene = outcome.scene
    copies = {}
    for each, value in scene.written.items():
        replaced = None
        if scene.stored.get(each.name):
            replaced = {"title": each.title(scene.as_sent(each)), "name": each.link_name(scene.as_sent(each))}
        # Loading has shown whether what was there is unreadable. If so, it is left as it is.
        is_new = each.name in scene.opened or each.name in scene.unreadable
        copies[each.name] = {
            "title": each.title(value),
            "name": each.link_name(value),
            "isNew": is_new,
            "replaces": replaced,
        }
    return {
        "path": scene.form.path,
        "documents": {
            each.name: each.sent_back(value, scene.stored.get(each.name, ""))
            for each, value in scene.written.items()
        },
        "copies": copies,
        "download": outcome.download and to_save(outcome.download, request.decimal_comma),
        "goTo": outcome.go_to,
        "dialog": outcome.dialog,
        "notice": outcome.notice,
    }


def _agreed(scene: Scene, followed: bool) -> Outcome:
    """Link and documents agree, and a lesson's change to its example is made."""
    page = page_of(scene)
    agreed = page.reconcile(page.settle(scene), followed)
    if not scene["then"] or agreed.task:
        return agreed
    changed = changed_as_in_a_link(agreed.scene, scene["then"] * scene.is_on_examples)
    return replace(agreed, scene=page.reconcile(changed.replace(then=""), False).scene)


class Site(NamedTuple):
    pages: Mapping[str, Page]
    actions: Mapping[str, Callable[..., Scene | Outcome]]
    """Those that every page has. They take the request after the scene."""
    draw: Callable[[Scene], Node]
    surround: Callable[[Scene, Request], dict[str, Node]]
    """The header and so on. It may also give the frame, in place of `draw`."""
    arrive: Callable[[Scene, Request], Scene | Outcome] = lambda scene, request: scene
    """Where a link that was just followed leads."""
    offers: Mapping[str, Callable[[Scene], Scene]] = MappingProxyType({})
    """A notebook's documents: how to open each, under the secret that a link's fragment must give."""

    @property
    def document_names(self) -> dict[str, list[str]]:
        """What the browser sends along, by page."""
        return {path: [each.name for each in page.documents] for path, page in self.pages.items()}

    def scene(self, request: Request) -> tuple[Scene, str]:
        if request.path not in self.pages:
            first, _ = read_link(self.pages["/"], "")
            return first, f"There is no page {quoted(request.path)}. This is the first page."
        return read_link(self.pages[request.path], request.query, request.documents)

    def _act(self, scene: Scene, request: Request) -> Outcome:
        def work() -> Scene | Outcome:
            changed = change(scene, request.changes)
            if not request.action:
                return self.arrive(changed, request) if request.followed else changed
            name, *arguments = request.action
            if name in page_of(scene).actions:
                return page_of(scene).actions[name](changed, *arguments)
            return self.actions[name](changed, request, *arguments)

        return attempt(scene, work)

    def _show(self, request: Request) -> bytes:
        opened, ignored = self.scene(request)
        if offer := self.offers.get(request.fragment):
            opened, request = opened.form.settle(offer(opened)), replace(request, fragment="")
        outcome = self._act(opened, request)
        agreed = _agreed(outcome.scene, request.followed)
        scene = agreed.scene
        is_remade = bool(opened["then"]) and opened.is_on_examples and outcome.scene is opened
        drawn = self.surround(scene, request)
        drawn["frame"] = drawn.get("frame") or self.draw(scene)
        unreadable = [
            f"The {name} that this browser kept is damaged, or from a newer IRT Explorer, so it is not shown."
            for name in opened.unreadable
            if not scene.written
        ]
        return to_json(
            effects(replace(outcome, scene=scene), request)
            | drawn
            | {
                "query": scene.query(),
                "fragment": request.fragment,
                # The example and its change can be made again anywhere, which the changed copy cannot.
                "address": (opened if is_remade else scene).link(request.fragment),
                "isRemade": is_remade,
                "placeInLesson": scene["lesson"] and f"{scene['step']}.{scene['revealed']}",
                "task": agreed.task or None,
                "wants": agreed.wants,
                "notice": " ".join(
                    filter(None, [request.notice, ignored, *unreadable, outcome.notice, agreed.notice])
                ),
                "sweepQuery": scene.without(SURROUNDINGS).query(),
                "title": f"{scene.form.title} · IRT Explorer",
            }
        )

    def show(self, request: Request) -> bytes:
        """Apply a request's changes and action, and draw the result or the nearest scene that can be."""
        request = request.unfolded()
        try:
            return self._show(request)
        except Exception as error:
            reason = explained(error)
        if request.changes or request.action:
            return self.show(replace(request, changes={}, action=(), notice=reason))
        return self._show(Request(request.path, base=request.base, notice=reason, leads=request.leads))

    def sweep(self, request: Request, slider: str, position: int | None) -> bytes:
        scene = self.scene(request)[0].sweep(slider, position)
        return to_json(self.draw(scene))
