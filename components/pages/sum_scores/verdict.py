"""The verdict on ordinal sufficiency, and the pairs of patterns behind it."""

from functools import partial

from irtcore import Bank, InputError, Item, ordinal_sufficiency
from irtcore.scoring.sufficiency import Reversal, compare_patterns, count_patterns, has_weighted_score

from ...live.nodes import LiveText, Node, each, el
from ...live.page import Fact
from ...widgets.controls import button, setting
from ...widgets.parts import part
from ...widgets.tables import figure, note
from ...widgets.teaching import in_technical_terms
from ...widgets.words import percent

_MOST_PATTERNS_LIVE = 32
"""Past this, comparing all pairs at every slider position would delay the drag."""
_PAIRS_SHOWN = 4
_WHERE_IT_STANDS = (
    "The rule is called ordinal sufficiency. The Rasch model promises more: equal marks also say exactly"
    " the same about a person.",
    "A test that keeps the rule, whose answers depend on one level alone, and whose curves never fall,"
    " follows the nonparametric Rasch model. With whole numbers for slopes, the 2PL is the OPLM.",
    "The posteriors take the levels of all persons to be normal, with a mean of 0 and an SD of 1.",
)
_RULE = "The rule “more marks, higher level”"


def _how_often(is_rough: bool, may_cross: bool, verdict: str, share: float) -> str:
    if verdict == "holds":
        return "On this test, more marks always point to a higher level."
    outcome = (
        f"the answers with more marks point{', at least in part,' * may_cross} to the lower level"
        if verdict == "fails"
        else "both sets of answers say the same about the level"
    )
    # Such pairs exist, so a share of 0 is only too small to measure.
    how_often = "about " * (is_rough and share >= 0.001) + percent(max(share, 1e-9))
    return f"In {how_often} of pairs of persons with different marks, {outcome}."


def verdict_of(items: list[Item], is_rough: bool) -> tuple[list[Node], dict[str, Fact]]:
    try:
        found = ordinal_sufficiency(Bank({str(i): item.take((0, 0)) for i, item in enumerate(items)}))
    except InputError as refusal:
        return [
            figure(_RULE, "not judged", id="ordinal-sufficiency-value"),
            el("p.note", str(refusal)),
            in_technical_terms(*_WHERE_IT_STANDS),
        ], {}
    say = partial(_how_often, is_rough or found.share_is_simulated, not all(map(has_weighted_score, items)))
    verdict: LiveText = found.verdict
    text: LiveText = say(found.verdict, found.share)
    live = count_patterns(items) <= _MOST_PATTERNS_LIVE
    if live:
        swept = compare_patterns(items)
        verdict, text = swept.verdict, each(say, swept.verdict, swept.share)

    def show(pair: Reversal) -> Node:
        higher, lower = ("".join(map(str, pattern)) for pattern in pair[:2])
        return button(
            f"{' '.join(higher)} against {' '.join(lower)}",
            setting(x=",".join(higher), y=",".join(lower)),
            classes="long content",
        )

    pairs = el(
        "div.stack.on-release",
        note("Click such a pair to see it:"),
        *map(show, found.pairs[:_PAIRS_SHOWN]),
        role="group",
        aria_label="The commonest such pairs",
    )
    facts = {"verdict": Fact(_RULE, found.verdict, ["holds", "tied", "fails"], told_by=["verdict", "pairs"])}
    summary = el(
        "div",
        figure(_RULE, verdict, id="verdict"),
        el("p", text),
        classes="" if live else "on-release",
    )
    return [
        part("verdict", "Whether more marks always point higher", summary),
        part("pairs", "Pairs of answers to try", pairs) if found.pairs else None,
        in_technical_terms(*_WHERE_IT_STANDS),
    ], facts
