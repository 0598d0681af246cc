"""What a class can support: which keys to check, which questions were hard, and how sure one mark is."""

from collections.abc import Sequence

from irtcore.checks.class_results import ClassResults
from irtcore.numerals import number
from irtcore.ties import exceeds, rounded

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...widgets.controls import button, setting
from ...widgets.folds import more
from ...widgets.tables import scrolling, sentence
from ...widgets.terms import explained
from ...widgets.words import counted, listed, percent
from .class_questions import questions
from .marking import what_changed
from .marks_rows import points_text
from .marks_view import rows_of_the_file
from .summary import Summary


def _persons(results: ClassResults) -> str:
    return counted(results.persons, "pupil" if results.is_marked else "person")


def _headline(results: ClassResults) -> str:
    return f"{_persons(results)} got {number(results.mean, 1)} of {points_text(results.possible)} points on average."


def keys_text(results: ClassResults) -> str:
    """What the answers say of the keys that are not in doubt, and what they could not have shown."""
    held, unsure = ([x.name for x in results.questions if x.standing == own] for own in ("holds", "open"))
    unkeyed = [x.name for x in results.questions if not x.standing]
    if not results.is_marked:
        return f"With {_persons(results)}, a poor item can easily go unnoticed."
    if len(unkeyed) == len(results.questions):
        return (
            "The file has marks and not the answers that were chosen, so a wrong key would look like a hard"
            " question. Read the hardest ones again."
        )
    texts = [
        (held, f"The answers speak for the key on {counted(len(held), 'question')}."),
        (unsure, f"On {listed(unsure, most=12)} they cannot tell, so check {'that key' if len(unsure) == 1 else 'those keys'} yourself."
         if held else f"The answers cannot tell whether the key is right on {listed(unsure, most=12)}."),
        (unkeyed, f"No key could be checked on {listed(unkeyed)}."),
    ]
    return " ".join(text for names, text in texts if names)


def reliability_text(results: ClassResults) -> str:
    """Alpha with its margin, and what that means for one person."""
    low, high = results.alpha_range
    if not exceeds(results.alpha, 0) or not exceeds(1, results.alpha) or low != low:
        return f"These {_persons(results)} give no estimate of the reliability, so how sure one mark is cannot be told."
    digits = int(results.margin < 2)
    mark, margin = (float(rounded(x, digits)) for x in (results.mean, results.margin))
    least, most = points_text(max(mark - margin, min(mark, 0))), points_text(min(mark + margin, results.possible))
    return (
        f"One mark is good to about ±{points_text(margin)} points. Someone with {points_text(mark)} might really be"
        f" worth anything from {least} to {most}. The reliability (alpha) is {number(results.alpha)}, and with"
        f" {_persons(results)} it could be anywhere from {number(max(low, 0))} to {number(high)}."
    )


def caution(results: ClassResults) -> str:
    """It stands above whatever comes from a model."""
    return (
        f"With {_persons(results)}, all that comes from a model is rough. An item that half of them got right"
        f" could be one for {percent(max(0.5 - results.share_margin, 0))} to"
        f" {percent(min(0.5 + results.share_margin, 1))} of others like them, and models cannot be told apart."
    )


def _changes(scene: Scene, opened: Summary) -> Node:
    if not (changed := what_changed(opened)):
        return None
    return el("div.all-clear", el("p", changed), rows_of_the_file(opened, "effect", scene["pass"]), id="changed")


def frame(scene: Scene, opened: Summary, results: ClassResults, first: Sequence[Node], second: Sequence[Node]) -> Frame:
    """The findings that need no model come `first`, and those that do come `second`, with the verdict."""
    words = el(
        "div.stack.padded",
        el("div.verdict", sentence(_headline(results))),
        *first,
        _changes(scene, opened),
        el("p", keys_text(results), id="keys"),
        el("p", *explained(reliability_text(results)), id="reliability"),
        el("div.row.not-pictured", button("See the marks", setting(view="marks"), classes="primary")),
        more(el("p", caution(results)), *second, title="What the models add"),
    )
    return Frame(
        [],
        [
            el(
                "div.columns",
                el("div.column", scrolling("Findings", words, classes="fills")),
                el("div.column.item-card.of-a-class", questions(scene, opened, results)),
            )
        ],
    )
