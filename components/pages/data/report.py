"""All that was found in some responses, as one file for colleagues. It holds no person's answers."""

import numpy as np

from irtcore.numerals import number
from irtcore.results.scale import Scale

from ...live.nodes import Node, el
from ...live.page import Download, Outcome
from ...live.scene import Scene
from ...plots.plotly import plotly_graph
from ...widgets.words import counted
from ..advising import finding_block
from . import card, diagnostics_view, findings_view, fits_view, groups_view, persons_view
from .document import COUNTING_STEPS, OpenAnalysis
from .scales_view import correlations_table, scales_table
from .state import ANALYSIS

_MOST_CARDS = 60


def _card(opened: OpenAnalysis, scale: Scale, name: str) -> Node:
    return el(
        "section.printed-card",
        el("h3", name),
        *(el("p.warning", finding.title) for finding in scale.about(name)),
        card.figures(scale, name),
        el("div.gallery", *(plotly_graph(x, legend=False) for x in card.plots_of(scale, name))),
        *card.details(opened, scale, name, is_live=False),
    )


def _persons(scale: Scale, cut: float) -> list[Node]:
    if reason := persons_view.why_not(scale):
        return [el("p", reason)]
    return [
        persons_view.persons_map(scale, np.array(cut), lambda name: el("span.name", f"{name} ")),
        el("h3", f"With the cut at θ = {number(cut)}"),
        *persons_view.at_the_cut(scale, np.array([[cut]])),
    ]


def _of_a_scale(opened: OpenAnalysis, scale: Scale, cut: float) -> list[Node]:
    names = scale.items
    flagged = (name for finding in scale.findings for name in finding.items if name in names)
    worst_first = [*dict.fromkeys([*flagged, *names])][:_MOST_CARDS]
    return [
        el("h2", "Persons and items"),
        *_persons(scale, cut),
        *(groups_view.in_the_report(scale.groups, cut) if scale.groups else ()),
        el("p.note", COUNTING_STEPS) if scale.groups and scale.points_a_step != 1 else None,
        el("h2", "Each item" if len(names) <= _MOST_CARDS else f"{_MOST_CARDS} of the items"),
        el("p.note", "Those with findings come first. Dots are what was observed, and curves are fitted."),
        *(_card(opened, scale, name) for name in worst_first),
        el("h2", "Models"),
        *fits_view.comparison(scale),
        el("h2", "Rasch diagnostics"),
        diagnostics_view.explanation(scale),
        diagnostics_view.every_item(scale, str),
    ]


def _reasons(scale: Scale) -> list[Node]:
    texts = [*scale.verdict.reasons, findings_view.groups_text(scale), findings_view.nothing_found(scale)]
    return [el("p", text) for text in texts if text]


def report(scene: Scene) -> Outcome:
    opened = scene.document(ANALYSIS)
    analysis, several, parts = opened.analysis, opened.has_several_scales, list[Node]()
    for scale in analysis.scales.values():
        parts += [el("h1", scale.title), *findings_view.verdict(scale), *_reasons(scale)] * several
        parts += _of_a_scale(opened, scale, scene["cut"])
    tree = el(
        "article.report",
        el("h1", f"Item analysis of {opened.full_title}"),
        el("p", f"{counted(analysis.n_persons, 'person')} answered {counted(len(analysis.names), 'item')}."),
        *(el("p.warning", text) for text in opened.key_changes),
        *findings_view.verdict(analysis),
        *(
            [scales_table(analysis, lambda x: x.name), *correlations_table(analysis)]
            if several
            else _reasons(scale)
        ),
        el("h2", "Findings, worst first") if analysis.findings else None,
        *(finding_block(findings_view.with_its_scale(x), list, len(x.cases)) for x in analysis.findings),
        el("h2", "Items"),
        findings_view.items_table(analysis, str),
        *parts,
        el("h2", "What was done to the data"),
        *(el("p", text) for text in opened.all_notes),
    )
    return Outcome(scene, download=Download(opened.file_name("item-analysis.html"), tree=tree))
