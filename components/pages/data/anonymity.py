"""A summary in which no group, option or code singles a person out.

Every view, the report and the browser's copy are made from it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from irtcore import Finding
from irtcore.checks.findings import Case, Tag
from irtcore.checks.options import Options
from irtcore.scoring.rare_answers import FEWEST_TO_SHOW

from ...widgets.words import counted
from .advice import Advice
from .fit_summary import FitSummary
from .masking import POOLED, Masks
from .summary import Summary


def masks_for(summary: Summary, rare: Iterable[str]) -> Masks:
    return Masks(rare, summary.codes, chain(*summary.key.values()))


def _of_enough(means: Sequence[float | None], counts: Sequence[int]) -> list[float]:
    """The mean of a few persons is as good as their own scores."""
    return np.where(np.array(counts) >= FEWEST_TO_SHOW, np.array(means, float), np.nan).tolist()


def _options(options: Options, masks: Masks) -> Options:
    """Those that tell become one last row."""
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


def _fit(fit: FitSummary, masks: Masks) -> FitSummary:
    return replace(fit, bank=masks.in_bank(fit.bank))


def _advice(summary: Summary, advice: Advice, masks: Masks) -> Advice:
    fit, nominal, groups = _fit(advice.fit, masks), advice.nominal, advice.groups
    means = enumerate(advice.category_means)
    return replace(
        advice,
        fit=fit,
        findings=[_finding(each, masks) for each in advice.findings],
        category_means=[_of_enough(own, summary.category_counts(i, len(own))) for i, own in means],
        options={name: _options(own, masks) for name, own in advice.options.items()},
        nominal=nominal and replace(nominal, bank=masks.in_options(nominal.bank)),
        groups=groups and replace(groups.anonymous, bank=fit.bank),
    )


def anonymous(summary: Summary, rare: Iterable[str]) -> Summary:
    """`rare` has the meanings of the answers that few persons gave."""
    masks = masks_for(summary, rare)
    fits = {model: _fit(fit, masks) for model, fit in summary.fits.items()}
    notes = list(map(masks.in_text, summary.notes))
    advice = summary.advice and _advice(summary, summary.advice, masks)
    if masks.given:
        notes.append(
            f"Not spelt out, since they could tell who gave them: {counted(len(masks.given), 'rare answer')}."
            f" Fewer than {FEWEST_TO_SHOW} persons gave each."
        )
    return replace(summary, fits=fits, notes=notes, advice=advice)
