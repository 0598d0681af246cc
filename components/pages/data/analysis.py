"""Fit and check some responses, for all that the page shows of them."""

import warnings

import numpy as np

from irtcore import MODELS, InputError, calibrate, diagnose, scan_triples
from irtcore.fitting.calibration import Fit, NotConverged
from irtcore.fitting.observed import bands, vuong_p
from irtcore.progress import Progress, stage
from irtcore.scoring.responses import Responses

from ...widgets.words import in_a_sentence
from .summary import Analysis, Comparison, FitSummary, ScanSummary, Source

_QUICK_SCAN = 5e9
"""Persons × items³, up to which the triples are scanned without being asked for."""


def fit_quietly(responses: Responses, model: str, progress: Progress) -> Fit:
    """The page shows `Fit.problem` itself, so no warning need reach the log."""
    with warnings.catch_warnings(action="ignore", category=NotConverged):
        return calibrate(responses, model, progress=progress)


def _models_for(responses: Responses) -> list[str]:
    """The Rasch model of the diagnostics comes first."""
    sizes = [len(codes) for codes in responses.used_codes]
    if max(sizes) == 2:
        return ["rasch", "2pl"][: len(sizes) - 1]
    return ["pcm", *["rsm"] * (min(sizes) > 2), "gpcm", "grm"]


def _summary(fit: Fit) -> FitSummary:
    found = bands(fit)
    return FitSummary(
        fit.loglik,
        fit.aic,
        fit.bic,
        fit.n_parameters,
        fit.latent_variance,
        fit.problem,
        fit.bank,
        found.theta,
        [np.round(own, 3) for own in found.counts],
    )


def scan(responses: Responses, progress: Progress) -> ScanSummary:
    try:
        found = scan_triples(responses, listed=6, progress=progress)
    except InputError as refusal:
        return ScanSummary(0, [], str(refusal))
    too_few = "Too few persons with complete answers share the patterns for a scan."
    return ScanSummary(found.tested, list(map(Comparison, found.worst)), "" if found.tested else too_few)


def analyse(
    responses: Responses,
    title: str,
    source: Source,
    progress: Progress,
    *,
    always_scan: bool = False,
) -> Analysis:
    models, fits = _models_for(responses), {}
    scanned = always_scan or len(responses.answers) * len(responses.items) ** 3 < _QUICK_SCAN
    edges = np.linspace(0, 0.55 if always_scan else 0.95, len(models) + 2).tolist()
    for model, start, end in zip(models, edges, edges[1:], strict=False):
        report = stage(progress, start, end, f"Fitting the {in_a_sentence(MODELS[model].title)}")
        report(0, "")
        fits[model] = fit_quietly(responses, model, report)
    diagnostics = diagnose(fits[models[0]], stage(progress, *edges[-2:]))
    return Analysis(
        title=title,
        source=source,
        notes=list(responses.notes),
        persons=fits[models[0]].n_persons,
        items=list(responses.items),
        codes=list(responses.codes),
        counts=responses.counts.tolist(),
        fits={model: _summary(fit) for model, fit in fits.items()},
        vuong=vuong_p(fits["gpcm"], fits["grm"]) if "grm" in fits else None,
        diagnostics=[{str(key): x for key, x in row.dropna().items()} for _, row in diagnostics.iterrows()],
        turned=responses.turned,
        key={name: chosen.key for name, chosen in responses.chosen.items()},
        scan=scan(responses, stage(progress, edges[-1], 1)) if scanned else None,
    )
