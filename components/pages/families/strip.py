"""The row of categories that shows what a boundary compares."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from ...live.nodes import Node, el
from ...live.scene import Scene
from ...widgets.controls import button, setting
from ...widgets.parts import part
from ...widgets.tables import scrolling
from ...widgets.words import counted, span
from .sides import Side


def chosen_boundary(scene: Scene) -> int:
    return min(scene["boundary"], len(scene["steps"])) or 1


def _compared(side: Side, boundary: int) -> tuple[range, range]:
    return side.family.rule.sides(boundary, len(side.reading.scores))


def _role(category: int, below: range, above: range) -> str:
    return "below" if category in below else "above" if category in above else ""


def strip(chips: Sequence[Node], cut: Callable[[int], Node], text: str, *, hidden: bool = False) -> Node:
    pieces = [chips[0], *(piece for k, chip in enumerate(chips[1:], 1) for piece in (cut(k), chip))]
    row = el(
        "div.strip", *pieces, el("span.note", text), classes="long" * (len(chips) > 5), hidden=hidden or None
    )
    return part("answers", "The row of answers", row, is_given=True)


def comparison_strip(scene: Scene, side: Side) -> Node:
    """The row of answers, which shows only where one answer is followed or a lesson's step names it."""
    boundary, is_wanted = (
        chosen_boundary(scene),
        scene["lower"] == "counted" or ("answers" in scene["panels"] and not scene["whole"]),
    )
    return _comparison(side.reading.scores, boundary, *_compared(side, boundary), hidden=not is_wanted)


@lru_cache(64)
def _comparison(scores: range, boundary: int, below: range, above: range, *, hidden: bool) -> Node:
    def cut(k: int) -> Node:
        return button(
            el("span"),
            setting(boundary=k),
            aria_label=f"Boundary {k}",
            title=f"Boundary {k}",
            aria_pressed=k == boundary,
            classes="cut content",
        )

    chips = [
        button(
            score,
            setting(response=k, lower="counted"),
            title=f"Where is an answer of {score} counted?",
            classes=f"chip content {_role(k, below, above)}",
        )
        for k, score in enumerate(scores)
    ]
    upper, lower = (span(scores[half.start : half.stop]) for half in (above, below))
    return strip(chips, cut, f"{upper} against {lower}", hidden=hidden)


def where_counted(scene: Scene, side: Side) -> Node:
    """Every boundary's comparison, with one response followed through them."""
    scores = side.reading.scores
    response, rows, used = min(scene["response"], len(scores) - 1), [], 0
    for boundary in range(1, len(scores)):
        below, above = _compared(side, boundary)
        role = _role(response, below, above)
        used += bool(role)
        chips = (
            el("span.chip", "✕" if k == response else score, classes=_role(k, below, above))
            for k, score in enumerate(scores)
        )
        rows.append(
            el(
                "tr",
                el("th", f"Boundary {boundary}" if len(scores) < 7 else boundary, scope="row"),
                el("td", *chips),
                el("td", f"counts {role}" if role else "not counted"),
            )
        )
    boundaries = counted(len(rows), "boundary", "boundaries")
    title = f"An answer of {scores[response]} (✕) counts at {used} of {boundaries}"
    return scrolling(
        f"Where an answer counts, {side.place}",
        el("b", title),
        el("table", el("tbody", *rows)),
        classes="below-plots counted",
    )
