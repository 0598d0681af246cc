"""All that was found in some responses, as one file to hand in. It holds no person's answers."""

import numpy as np

from irtcore.numerals import number
from irtcore.results.scale import Scale
from irtcore.results.tables import Table

from ...live.nodes import Node, el
from ...live.page import Download, Outcome
from ...live.scene import Scene
from ...live.wording import words
from ...widgets.terms import terms_in
from ..advising import finding_block
from ..gallery import gallery
from . import card, findings_view, groups_view, persons_view
from .class_view import caution
from .document import COUNTING_STEPS, OpenAnalysis
from .report_call import python_call
from .report_methods import methods
from .report_plots import precision_plots
from .report_summary import summary
from .state import ANALYSIS
from .statistics_tables import meanings, shown

_MOST_CARDS = 60
_THETA = "θ (theta) is a person's level on whatever the items measure. The average person has 0."
_MODEL_TERMS = {
    "slope": "How sharply an item tells persons of nearby levels apart. It is also called a, or"
    " discrimination.",
    "trait": "What the items measure, such as a skill or an attitude.",
    "Rasch": "The family of models in which all items are equally telling, so that the sum says all about θ.",
    "2PL": "The two-parameter logistic model, in which each right-or-wrong item has a location and a slope.",
    "3PL": "The 2PL with a chance of guessing right.",
    "GPCM": "The generalized partial credit model, which compares each answer with the one just below it.",
    "GRM": "Samejima's graded response model, which compares an answer or a higher one with all lower ones.",
    "local dependence": "Some items go together more closely than the trait that they share explains.",
    "marginal maximum likelihood": "The usual way to fit a model: the item values that make the answers most"
    " probable, averaged over the levels that persons may have.",
}


def _definitions(meanings: dict[str, str]) -> Node:
    return el("div.definitions", *(el("p", el("b", f"{name}. "), text) for name, text in meanings.items()))


def _table(table: Table) -> list[Node]:
    return [el("h3", table.title), *shown(table), _definitions(meanings(table))]


def _card(opened: OpenAnalysis, scale: Scale, name: str) -> Node:
    return el(
        "section.printed-card",
        el("h3", name),
        *(el("p.warning", finding.title) for finding in scale.about(name)),
        card.figures(scale, name),
        gallery(card.plots_of(scale, name)),
        *card.details(opened, scale, name, is_live=False),
    )


def _cards(opened: OpenAnalysis) -> list[Node]:
    analysis = opened.analysis
    scales = {name: scale for scale in analysis.scales.values() for name in scale.items}
    flagged = (
        name
        for finding in analysis.findings
        for name in finding.items
        if scales.get(name) and scales[name].about(name)
    )
    worst_first = [*dict.fromkeys([*flagged, *scales])][:_MOST_CARDS]
    return [
        el("h2", "Each item" if len(scales) <= _MOST_CARDS else f"{_MOST_CARDS} of the items"),
        el("p.note", "Those with findings come first. Dots are what was observed, and curves are fitted."),
        *(_card(opened, scales[name], name) for name in worst_first),
    ]


def _persons(scale: Scale, cut: float) -> list[Node]:
    if reason := persons_view.why_not(scale):
        return [el("p", reason)]
    return [
        gallery(precision_plots(scale)),
        persons_view.persons_map(scale, np.array(cut), lambda name: el("span.name", name)),
        el("h3", f"With the cut at θ = {number(cut)}"),
        *persons_view.at_the_cut(scale, np.array([[cut]])),
    ]


def _persons_and_groups(scale: Scale, of: str, cut: float) -> list[Node]:
    return [
        el("h2", f"Persons and items{of}"),
        *_persons(scale, cut),
        *(groups_view.in_the_report(scale.groups, of, cut) if scale.groups else ()),
        el("p.note", COUNTING_STEPS) if scale.groups and scale.points_a_step != 1 else None,
    ]


def _why_this_model(scale: Scale, of: str) -> Node:
    texts = [scale.verdict.headline, *scale.verdict.reasons, findings_view.groups_text(scale)]
    return el("p", el("b", f"The model{of}. "), " ".join(filter(None, texts)))


def _glossary(text: str) -> Node:
    own = {name: meaning for name, meaning in _MODEL_TERMS.items() if name.lower() in text.lower()}
    terms = {name[0].upper() + name[1:]: meaning for name, meaning in (terms_in(text) | own).items()}
    return _definitions(dict(sorted(terms.items(), key=lambda entry: entry[0].lower())))


def report(scene: Scene) -> Outcome:
    opened = scene.document(ANALYSIS)
    analysis, tables = opened.analysis, dict(opened.analysis.report_tables)
    scales = {f" of {x.title}" if opened.has_several_scales else "": x for x in analysis.scales.values()}
    parts = [
        el("h1", f"Item analysis of {opened.full_title}"),
        el("section", el("h2", "Summary"), *summary(opened), id="summary"),
        *(el("p.warning", text) for text in opened.key_changes),
        el("h2", "Findings and items"),
        el("p.note", f"{_THETA} The last section explains the other terms."),
        *(finding_block(findings_view.with_its_scale(x), list, len(x.cases)) for x in analysis.findings),
        el("p.warning", caution(opened.of_a_class)) if opened.of_a_class else None,
        *_table(tables.pop("items")),
        el("h2", "Methods"),
        el("section", *(el("p", text) for text in methods(opened)), id="methods"),
        *(_why_this_model(scale, of) for of, scale in scales.items()),
        el("h3", "What was done to the data") if opened.all_notes else None,
        *(el("p", text) for text in opened.all_notes),
        el("h3", "To repeat it in Python"),
        el("pre", python_call(opened), id="call"),
        el("h2", "Statistics"),
        *(node for table in tables.values() for node in _table(table)),
        *(node for of, scale in scales.items() for node in _persons_and_groups(scale, of, scene["cut"])),
        *_cards(opened),
    ]
    tree = el("article.report", *parts, el("h2", "Terms"), _glossary(" ".join(map(words, parts))))
    return Outcome(scene, download=Download(opened.file_name("item-analysis.html"), tree=tree))
