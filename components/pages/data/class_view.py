"""What a class can support: which keys to check, which questions were hard, and how sure one mark is."""

import re

from irtcore import Finding
from irtcore.checks.evidence import Stage
from irtcore.checks.findings import Tag
from irtcore.checks.rules import RULES
from irtcore.numerals import number
from irtcore.results.class_results import ClassResults
from irtcore.results.scale import Scale
from irtcore.stats.alpha import alpha_interval
from irtcore.ties import exceeds, rounded

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...widgets.controls import button, setting
from ...widgets.folds import more
from ...widgets.tables import sentence
from ...widgets.terms import explained
from ...widgets.words import counted, listed
from ..advising import list_beside
from . import statistics_tables
from .class_questions import questions, short_names
from .document import OpenAnalysis
from .findings_view import block
from .marking import what_changed
from .marks_rows import points_text
from .marks_view import rows_of_the_file

_LIKE_GUESSING = (
    "That is hardly better than blind guessing. Check the whole key under “Columns and answers…”: it may be"
    " shifted by a question, or belong to another version."
)


def _persons(results: ClassResults) -> str:
    return counted(results.persons, "pupil" if results.is_marked else "person")


def _has_one_sum(opened: OpenAnalysis, results: ClassResults) -> bool:
    """Whether all items are added up, as a test's always are and a questionnaire's several scales are not."""
    return results.is_marked or not opened.has_several_scales


def _headline(opened: OpenAnalysis, results: ClassResults) -> str:
    if not _has_one_sum(opened, results):
        return f"The answers of {_persons(results)} fall into {len(opened.analysis.scales)} scales."
    mean, possible = number(results.mean, 1), points_text(results.possible)
    return f"{_persons(results)} got {mean} of {possible} points on average."


def _in_a_sentence(results: ClassResults) -> dict[str, str]:
    """The questions' names, set off where a wording or a bare number would run into the text."""
    return {
        x: short if re.fullmatch(r"[^\W\d]+ ?\d+\w?", short) else f"“{short}”"
        for x, short in short_names(results, 30).items()
    }


def keys_text(results: ClassResults) -> str:
    """What the answers say of the keys that are not in doubt, and what they could not have shown."""
    names = _in_a_sentence(results)
    held, unsure, backward, plain = (
        [names[x.name] for x in results.questions if x.standing == own]
        for own in ("holds", "open", "backward", "")
    )
    unkeyed, theirs = [*backward, *plain], "that key" if len(unsure) == 1 else "those keys"
    has_no_key = len(unkeyed) == len(results.questions)
    cause = "it was marked wrongly" if results.is_marked else "it needs reversing"
    missed = [names[x.name] for x in results.questions if results.is_marked and x.is_unchecked_and_hard]
    texts = [
        (missed, f"Hardly anyone got {listed(missed)} right, so check the marking there."),
        (held, f"The answers speak for the key on {counted(len(held), 'question')}."),
        (
            unsure,
            f"They cannot tell on {listed(unsure, most=12)}, so check {theirs} yourself."
            if held
            else "The answers cannot bear out any key, so check them all yourself.",
        ),
        (unkeyed and not has_no_key, f"No key could be checked on {listed(unkeyed)}."),
        (
            has_no_key and results.is_marked,
            "With only marks to go on, a wrong key would look like a hard question. Reread the hardest, or"
            " open an export that has the pupils' answers.",
        ),
        (not results.is_marked, f"With {_persons(results)}, a poor item can easily go unnoticed."),
        (
            backward,
            f"On {listed(backward)}, those with more points on the rest got fewer. That may be chance, or"
            f" a sign that {cause}.",
        ),
    ]
    return " ".join(text for applies, text in texts if applies)


def _of_each_scale(opened: OpenAnalysis) -> str:
    def text(scale: Scale) -> str:
        low, high = alpha_interval(scale.alpha, len(scale.items), scale.n_persons)
        return f"{scale.title} {number(scale.alpha)} ({number(low)} to {number(high)})"

    each = "; ".join(map(text, opened.analysis.scales.values()))
    return f"The reliability (alpha) of each sum, and the range in which it could lie: {each}."


def reliability_text(results: ClassResults) -> str:
    """Alpha with its margin, and what that means for one person."""
    low, high = results.alpha_range
    if not exceeds(results.alpha, 0) or not exceeds(high, low):
        return "These answers give no estimate of the reliability, so nobody can say how sure one mark is."
    digits = int(results.margin < 2)
    mark, margin = (float(rounded(x, digits)) for x in (results.mean, results.margin))
    least, most = max(mark - margin, min(mark, 0)), min(mark + margin, results.possible)
    return (
        f"One mark is good to about ±{points_text(margin)} points. Someone with {points_text(mark)} might"
        f" get anything from {points_text(least)} to {points_text(most)} on average over many such tests."
        f" The reliability (alpha) is {number(results.alpha)}, and with {_persons(results)} it could be"
        f" anywhere from {number(max(low, 0))} to {number(high)}."
    )


def caution(results: ClassResults) -> str:
    """The warning that stands above whatever comes from a model."""
    low, high = (number(min(max(50 + side * 100 * results.share_margin, 0), 100), 0) for side in (-1, 1))
    return (
        f"With {_persons(results)}, all that comes from a model is rough. A share of 50% here could be"
        f" {low}% to {high}% among others like them, and curves, slopes and cuts are less sure still."
    )


def _changes(scene: Scene, opened: OpenAnalysis) -> Node:
    if not (changed := what_changed(opened)):
        return None
    return el(
        "div.all-clear", el("p", changed), rows_of_the_file(opened, "effect", scene["pass"]), id="changed"
    )


def _needs_no_model(finding: Finding) -> bool:
    """Whether a finding comes from the plain answers, and so leads a class's page.

    That the items have nothing in common does not lead, since the reliability tells that better.
    """
    stages = Stage.SCORING, Stage.STRUCTURE
    is_early = any(rule.name == finding.check and rule.stage in stages for rule in RULES)
    return is_early and Tag.SEVERAL_TRAITS not in finding.tags


def frame(scene: Scene, opened: OpenAnalysis, results: ClassResults) -> Frame:
    findings = opened.analysis.findings
    first, second = (
        [block(opened, x, "") for x in findings if _needs_no_model(x) == own] for own in (True, False)
    )
    reliability = reliability_text(results) if _has_one_sum(opened, results) else _of_each_scale(opened)
    verdict = el("p", *explained(opened.analysis.verdict.headline))
    words = (
        el("div.verdict", sentence(_headline(opened, results))),
        el("p.warning", _LIKE_GUESSING) if results.is_like_guessing else None,
        *first,
        _changes(scene, opened),
        el("p", keys_text(results), id="keys"),
        el("p", *explained(reliability), id="reliability"),
        el("div.row.not-pictured", button("See the marks", setting(view="marks"), classes="primary")),
        more(
            el("p", caution(results)),
            verdict,
            *second,
            el(
                "div.row.not-pictured",
                button("Each item's figures", setting(view="items")),
                statistics_tables.BUTTON,
            ),
            title="What the models add",
            hint=counted(len(second), "finding") * bool(second),
        ),
    )
    column = el("div.column.item-card.of-a-class", questions(scene, opened, results))
    return Frame([], [list_beside("Findings", words, column)])
