"""The verdict on ordinal sufficiency, and the pairs of patterns behind it."""

from typing import Any

from irtcore import Bank, InputError, Item, ordinal_sufficiency
from irtcore.scoring.sufficiency import compare_patterns, count_patterns

from ...live.nodes import Node, each, el
from ...live.page import Fact
from ...widgets.controls import button, setting
from ...widgets.tables import figure, note
from ...widgets.words import percent

_MOST_PATTERNS_LIVE = 32
"""Past this, comparing all pairs at every slider position would delay the drag."""
_PAIRS_SHOWN = 4
_WHERE_IT_STANDS = (
    "The nonparametric Rasch model is monotone homogeneity plus ordinal sufficiency."
    " Rasch's own model asks more: equal sums must give equal posteriors."
)


def _how_often(verdict: str, share: float, about: str = "") -> str:
    if verdict == "holds":
        return "Every higher sum points to a higher θ."
    outcome = (
        "the higher sum does not point to the higher θ"
        if verdict == "fails"
        else "the sums differ and the evidence does not"
    )
    return f"In {about}{percent(share)} of pairs of persons with different sums, {outcome}."


def verdict_of(items: list[Item]) -> tuple[list[Node], dict[str, Fact]]:
    try:
        found = ordinal_sufficiency(Bank({str(i): item.take((0, 0)) for i, item in enumerate(items)}))
    except InputError as refusal:
        return [
            figure("Ordinal sufficiency", "not judged"),
            el("p.note", str(refusal)),
            note(_WHERE_IT_STANDS),
        ], {}
    verdict: Any = found.verdict
    text: Any = _how_often(verdict, found.share, "about " if found.share_is_simulated else "")
    live = count_patterns(items) <= _MOST_PATTERNS_LIVE
    if live:
        swept = compare_patterns(items)
        verdict, text = swept.verdict, each(_how_often, swept.verdict, swept.share)

    def show(pair: Any) -> Node:
        higher, lower = ("".join(map(str, pattern)) for pattern in pair[:2])
        return button(
            f"{' '.join(higher)} against {' '.join(lower)}",
            setting(x=",".join(higher), y=",".join(lower)),
            classes="long",
        )

    pairs = el(
        "div.stack.on-release",
        *map(show, found.pairs[:_PAIRS_SHOWN]),
        role="group",
        aria_label="The commonest such pairs",
    )
    facts = {"verdict": Fact("Ordinal sufficiency", found.verdict, ["holds", "tied", "fails"])}
    summary = el(
        "div",
        figure("Ordinal sufficiency", verdict, id="verdict"),
        el("p", text),
        classes="" if live else "on-release",
    )
    return [summary, pairs if found.pairs else None, note(_WHERE_IT_STANDS)], facts
