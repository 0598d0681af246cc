"""The opening of a report, for a reader who has never heard of θ."""

from irtcore import MODELS
from irtcore.checks.findings import FALSE_ALARMS, Tag
from irtcore.checks.model_choice import and_for_rated_items
from irtcore.numerals import in_a_sentence, number
from irtcore.results.scale import Scale

from ...live.nodes import Node, el
from ...widgets.words import counted, listed
from .class_view import keys_text, reliability_text
from .document import OpenAnalysis
from .findings_view import nothing_found

_MODELS = {
    "rasch": "Items differ only in how hard they are.",
    "2pl": "Items differ in how hard they are, and in how sharply they tell persons apart.",
    "3pl": "Items differ in how hard and how telling they are, and weak persons get some right by guessing.",
    "4pl": "Items differ in how hard and how telling they are; weak persons guess, and strong ones slip.",
    "rsm": "Items differ only in how hard they are to score high on, and their answers are spaced alike.",
    "pcm": "Items differ in how hard each further mark is to get, but all tell persons apart equally well.",
    "gpcm": "Items differ in how hard each further mark is to get, and in how sharply they tell persons"
    " apart.",
    "grm": "Items differ in how hard each answer is to reach, and in how sharply they tell persons apart.",
}
_POOR_CFI, _POOR_RMSEA = 0.9, 0.08
"""Reviewers query a fit beyond either (Hu & Bentler, 1999). Only one beyond both is called poor."""


def _precision(scale: Scale) -> str:
    found = scale.classical
    if not 0 < found.alpha <= 1:
        return "The items do not agree with each other, so their sum tells nothing about a person yet."
    if found.alpha_as_answered < found.alpha - 0.03:
        return (
            "Each person answered only some of the items, so their sums cannot be compared. A test as long as"
            f" theirs has a reliability (alpha) of {number(found.alpha_as_answered)}, where 0 is pure chance"
            " and 1 is free of it."
        )
    return (
        f"The average sum is {number(found.mean, 1)}. On another test like it, a person's sum would come"
        " within"
        f" {number(found.sem, 1)} of her usual result about two times in three. The reliability (alpha) is"
        f" {number(found.alpha)}, where 0 is pure chance and 1 is free of it."
    )


def _poor_fit(scale: Scale) -> str:
    """The best of the models may still fit badly, which the choice among them does not show."""
    found = scale.statistics.model_fit
    if not found or not (found.p < FALSE_ALARMS and found.cfi < _POOR_CFI and found.rmsea > _POOR_RMSEA):
        return ""
    return (
        f" It is the best of those tried, but fits poorly (RMSEA {number(found.rmsea, 3)}, CFI"
        f" {number(found.cfi, 3)}): some items share more than one trait explains."
    )


def _model(scale: Scale) -> str:
    if not scale.best:
        return scale.verdict.headline
    title = in_a_sentence(MODELS[scale.best].title) + and_for_rated_items(scale.best, scale.estimates.bank)
    return f"{_MODELS.get(scale.best, '')} That is the {title}.{_poor_fit(scale)}".strip()


def _to_look_at(scale: Scale) -> str:
    faults = [x for x in scale.findings if x.severity != "note" or Tag.SEVERAL_TRAITS in x.tags]
    each = (
        x.title + (f" ({listed(x.items, most=6)})" if any(case.name for case in x.cases) else "")
        for x in faults
    )
    return f"{'. '.join(each)}. The findings below say what to do." if faults else nothing_found(scale)


def _answer(question: str, text: str) -> Node:
    return el("p", el("b", question), f" {text}") if text else None


def summary(opened: OpenAnalysis) -> list[Node]:
    analysis, scales = opened.analysis, opened.analysis.scales
    # A class's reliability is too rough to be given without its margin.
    of_a_class = opened.of_a_class if len(scales) == 1 else None
    items = counted(len(analysis.names), "item (question)", "items (questions)")
    opening = f"{counted(analysis.n_persons, 'person')} answered {items}."
    if len(scales) > 1 and opened.source.scales:
        opening += f" They are taken as {len(scales)} scales, each with a score of its own."
    elif len(scales) > 1:
        opening += (
            f" The items measure {len(scales)} different things. Each such scale needs a score of its own."
        )
    nodes: list[Node] = [el("p", opening)]
    for scale in scales.values():
        nodes += [
            el("h3", f"{scale.title}: {listed(scale.items, most=12)}") if len(scales) > 1 else None,
            _answer("What needs a look?", _to_look_at(scale)),
            el("p", keys_text(of_a_class)) if of_a_class else None,
            _answer(
                "How precise are the results?",
                reliability_text(of_a_class) if of_a_class else _precision(scale),
            ),
            _answer("Can the marks just be added up?", scale.verdict.on_sums),
            _answer("Which model describes the items?", _model(scale)),
        ]
    return nodes
