"""All that the page shows of some responses. It holds sums and fits, and no person's answers."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from irtcore import MODELS, InputError, calibrate, diagnose, scan_triples
from irtcore.checks.rest_scores import Contrast
from irtcore.fitting.calibration import Fit, NotConverged
from irtcore.fitting.observed import bands, vuong_p
from irtcore.progress import Progress
from irtcore.scoring.responses import Responses

from ...live.nodes import to_json
from ...widgets.words import in_a_sentence

Analysis = dict[str, Any]
VERSION = 1
_QUICK_SCAN = 5e9
"""Persons × items³, up to which the triples are scanned without being asked for."""


def stage(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    """Progress within one stretch of a longer job."""
    return lambda share, text: progress(start + share * (end - start), label or text)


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


def _summary(fit: Fit) -> dict[str, Any]:
    found = bands(fit)
    numbers = {
        name: getattr(fit, name)
        for name in ("loglik", "aic", "bic", "n_parameters", "latent_variance", "problem")
    }
    return numbers | {
        "bank": fit.bank.to_dict(),
        "theta": found.theta,
        "bands": [np.round(own, 3).tolist() for own in found.counts],
    }


def stored_contrast(contrast: Contrast) -> dict[str, Any]:
    return contrast._asdict() | {"counts": contrast.counts.tolist()}


def contrast_of(stored: Mapping[str, Any]) -> Contrast:
    return Contrast(
        tuple(stored["items"]), tuple(stored["higher"]), tuple(stored["lower"]), np.array(stored["counts"])
    )


def scan(responses: Responses, progress: Progress) -> dict[str, Any]:
    try:
        found = scan_triples(responses, listed=6, progress=progress)
    except InputError as refusal:
        return {"tested": 0, "worst": [], "refusal": str(refusal)}
    refusal_text = (
        "" if found.tested else "Too few persons with complete answers share the patterns for a scan."
    )
    return {"tested": found.tested, "worst": list(map(stored_contrast, found.worst)), "refusal": refusal_text}


def analyse(
    responses: Responses,
    title: str,
    source: Mapping[str, Any],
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
    analysis = {
        "version": VERSION,
        "title": title,
        "source": source,
        "notes": list(responses.notes),
        "persons": fits[models[0]].n_persons,
        "items": list(responses.items),
        "codes": list(responses.codes),
        "counts": responses.counts.tolist(),
        "fits": {model: _summary(fit) for model, fit in fits.items()},
        "vuong": vuong_p(fits["gpcm"], fits["grm"]) if "grm" in fits else None,
        "diagnostics": [row.dropna().to_dict() for _, row in diagnostics.iterrows()],
        "scan": scan(responses, stage(progress, edges[-1], 1)) if scanned else None,
        "contrasts": [],
    }
    return orjson.loads(to_json(analysis))
