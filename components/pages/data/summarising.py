"""Fit and check some responses, for all that the page shows of them."""

from irtcore import Analysis, InputError, analyse, scan_triples
from irtcore.checks.candidates import fit_quietly
from irtcore.checks.diagnostics import diagnostic_rows
from irtcore.fitting.calibration import empirical_reliability
from irtcore.progress import Progress, stage
from irtcore.scoring.responses import Responses

from .advice import Advice, Joining
from .anonymity import anonymous
from .fit_summary import FitSummary
from .summary import Comparison, ScanSummary, Source, Summary

_QUICK_SCAN = 5e9
"""Persons × items³, up to which the triples are scanned without being asked for."""


def scan(responses: Responses, progress: Progress) -> ScanSummary:
    try:
        found = scan_triples(responses, listed=6, progress=progress)
    except InputError as refusal:
        return ScanSummary(0, [], str(refusal))
    too_few = "Too few persons with complete answers share the patterns for a scan."
    return ScanSummary(found.tested, list(map(Comparison, found.worst)), "" if found.tested else too_few)


def _joinings(unjoined: Responses, analysis: Analysis, progress: Progress) -> list[Joining]:
    joined = analysis.responses
    names = [x for x in joined.items if any(to is not None for to in joined.recoding_of(x).values())]
    found = []
    for model in ("gpcm", "grm"):
        # Joins that leave every item two categories leave the analysis without these models.
        fits = [
            fit_quietly(unjoined, model, progress),
            analysis.fits.get(model) or fit_quietly(joined, model, progress),
        ]
        slopes = [dict(zip(fit.bank, fit.columns()["a"], strict=True)) for fit in fits]
        if all(fit.converged for fit in fits):
            reliabilities = [empirical_reliability(fit) for fit in fits]
            found.append(Joining(model, reliabilities, {x: [float(a[x]) for a in slopes] for x in names}))
    return found


def summarise(
    responses: Responses,
    title: str,
    source: Source,
    progress: Progress,
    *,
    unjoined: Responses | None = None,
    always_scan: bool = False,
) -> Summary:
    scanned = always_scan or len(responses.answers) * len(responses.items) ** 3 < _QUICK_SCAN
    end = 0.6 if always_scan else 0.85
    found = analyse(responses, stage(progress, 0, end), as_one=source.as_one)
    progress(end, "Scoring the persons")
    joinings = (
        _joinings(unjoined, found, stage(progress, end, end)) if unjoined and responses.items[2:] else []
    )
    rows = diagnostic_rows(found.rasch_fit)
    summary = Summary(
        title=title,
        source=source,
        notes=list(responses.notes),
        persons=found.fit.n_persons,
        items=list(responses.items),
        codes=list(responses.codes),
        counts=responses.counts.tolist(),
        fits={model: FitSummary.of(fit) for model, fit in found.candidates.normal.items()},
        diagnostics=[{key: x for key, x in row.items() if x == x} for row in rows],
        turned=responses.turned,
        key={name: chosen.key for name, chosen in responses.chosen.items()},
        advice=Advice.of(found, joinings),
        scan=scan(responses, stage(progress, end + 0.1, 1)) if scanned else None,
    )
    return anonymous(summary, responses.rare)
