"""An analysis in which no group, option or code singles a person out.

Every view, the report and the browser's copy are made from it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from irtcore import Analysis, Finding
from irtcore.checks.findings import Case, Tag
from irtcore.checks.options import Options
from irtcore.results.estimates import Estimates
from irtcore.results.scale import Scale
from irtcore.results.tallies import Tallies
from irtcore.scoring.rare_answers import FEWEST_TO_SHOW
from irtcore.stats.classical import Classical

from ...widgets.words import counted
from .document import OpenAnalysis
from .masking import POOLED, Masks


def masks_for(analysis: Analysis, rare: Iterable[str]) -> Masks:
    return Masks(rare, analysis.codes, chain(*analysis.key.values()))


def _of_enough(means: Sequence[float], counts: Sequence[int]) -> list[float]:
    """The mean of a few persons is as good as their own scores."""
    return np.where(np.array(counts) >= FEWEST_TO_SHOW, np.array(means, float), np.nan).tolist()


def _options(options: Options, masks: Masks) -> Options:
    """The options, with those that could single a person out joined into one last row."""
    tells = np.array(list(map(masks.tells, options.names)))
    names, counts, means, correlations, remarks = (np.array(column)[~tells].tolist() for column in options)
    if tells.any():
        persons = np.array(options.counts)[tells]
        names.append(POOLED)
        counts.append(int(persons.sum()))
        means.append(persons @ np.array(options.rest_means, float)[tells] / max(persons.sum(), 1))
        correlations.append(np.nan)
        remarks.append(f"{counted(len(persons), 'answer')}, not named")
    return Options(names, counts, _of_enough(means, counts), _of_enough(correlations, counts), remarks)


def _finding(finding: Finding, masks: Masks) -> Finding:
    """The finding without rare answers. A remedy keeps its codes, or it could not be carried out."""
    if Tag.QUOTES_ANSWERS not in finding.tags:
        return finding
    return replace(
        finding,
        title=masks.in_text(finding.title),
        meaning=masks.in_text(finding.meaning),
        cases=[Case(name, masks.in_text(evidence)) for name, evidence in finding.cases],
        remedies=[x._replace(label=masks.in_text(x.label)) for x in finding.remedies],
    )


def _estimates(estimates: Estimates, masks: Masks) -> Estimates:
    return replace(estimates, bank=masks.in_bank(estimates.bank))


def _classical(tallies: Tallies, masks: Masks) -> Classical:
    """A sum with a far code in it would spell that code out."""
    found = tallies.classical
    if not any(masks.tells(str(code)) for code in tallies.codes):
        return found
    return replace(
        found, sum_values=found.sum_values[:0], sum_columns={x: y[:0] for x, y in found.sum_columns.items()}
    )


def _scale(scale: Scale, masks: Masks) -> Scale:
    """The scale with masks on its rare answers.

    Its findings are left as they are, since only the answers that have a mask by then are taken out.
    """
    estimates, nominal, groups = _estimates(scale.estimates, masks), scale.nominal, scale.groups
    means = scale.category_means.items()
    return scale.detached(
        estimates=estimates,
        compared={model: _estimates(own, masks) for model, own in scale.compared.items()},
        classical=_classical(scale, masks),
        category_means={x: _of_enough(own, scale.category_counts(x, len(own))) for x, own in means},
        options={name: _options(own, masks) for name, own in scale.options.items()},
        nominal=nominal and replace(nominal, bank=masks.in_options(nominal.bank)),
        groups=groups and replace(groups.anonymous, bank=estimates.bank),
    )


def anonymous(opened: OpenAnalysis, rare: Iterable[str]) -> OpenAnalysis:
    """The analysis without anything that could single a person out.

    `rare` has the meanings of the answers that few persons gave.
    """
    analysis, masks = opened.analysis, masks_for(opened.analysis, rare)
    scales = {name: _scale(scale, masks) for name, scale in analysis.scales.items()}
    if any(scale.left_out for scale in scales.values()):
        masks.cover_all()  # No bank has the answers of such an item, and yet a note may quote them.
    scales = {
        name: x.detached(findings=[_finding(y, masks) for y in x.findings]) for name, x in scales.items()
    }
    findings, notes = (
        [_finding(each, masks) for each in analysis.findings],
        list(map(masks.in_text, opened.notes)),
    )
    if masks.given:
        notes.append(
            f"Not spelt out, since they could tell who gave them: {counted(len(masks.given), 'rare answer')}."
            f" Fewer than {FEWEST_TO_SHOW} persons gave each."
        )
    analysis = analysis.detached(scales=scales, findings=findings, classical=_classical(analysis, masks))
    return replace(opened, analysis=analysis, notes=notes)
