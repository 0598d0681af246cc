"""Analyse some responses, and keep all that the page shows of them."""

from collections.abc import Mapping
from dataclasses import replace

from irtcore import InputError, analyse, scan_triples
from irtcore.checks.candidates import fit_quietly
from irtcore.fitting.fit import empirical_reliability
from irtcore.progress import Progress, stage
from irtcore.results.class_results import class_results
from irtcore.results.scale import Scale
from irtcore.scoring.responses import Responses
from irtcore.scoring.splitting import FEWEST_IN_A_SCALE, FEWEST_TO_FIND, part_of
from irtcore.stats.rest_scores import Scan

from ...live.hosting import IN_BROWSER
from .anonymity import anonymous
from .document import Joining, OpenAnalysis, Source, Trials

_QUICK_SCAN = 5e9
"""Persons × items³, up to which the triples are scanned without being asked for."""
_MOST_ITEMS_FOR_M2 = 40 if IN_BROWSER else 60
"""Its cost grows with the sixth power of the items, and nobody should wait for it after each change."""
_NO_M2 = (
    f"The page gives M2 for scales of up to {_MOST_ITEMS_FOR_M2} items, since it is slow for longer ones."
    " In Python, stats.model_fit goes up to about 100."
)
_AFRESH = "The scales that you had set no longer suit the items, so they were found afresh."


def scanned(trials: Trials, responses: Responses, progress: Progress) -> Trials:
    try:
        found = scan_triples(responses, listed=6, progress=progress)
    except InputError as refusal:
        return replace(trials, scan=Scan(0, []), refusal=str(refusal))
    too_few = "Too few persons with complete answers share the patterns for a scan."
    return replace(trials, scan=found, refusal="" if found.tested else too_few)


def _joinings(unjoined: Responses, scale: Scale, progress: Progress) -> list[Joining]:
    joined, found = scale.fit.responses, []
    names = [x for x in joined.items if any(to is not None for to in joined.recoding_of(x).values())]
    if not names or len(joined.items) < 3 or not set(joined.items) <= set(unjoined.items):
        return []
    for model in ("gpcm", "grm"):
        # Joins that leave every item two categories leave the analysis without these models.
        fits = [
            fit_quietly(part_of(unjoined, joined.items), model, progress),
            scale.fits.get(model) or fit_quietly(joined, model, progress),
        ]
        slopes = [dict(zip(fit.bank, fit.columns()["a"], strict=True)) for fit in fits]
        if all(fit.converged for fit in fits):
            reliabilities = [empirical_reliability(fit) for fit in fits]
            found.append(Joining(model, reliabilities, {x: [float(a[x]) for a in slopes] for x in names}))
    return found


def _suited(source: Source, responses: Responses) -> Source:
    """The source with the user's scales on the items that there are now, or with none if they do not suit."""
    scales, items = source.scales, responses.items
    if not isinstance(scales, Mapping):
        return replace(source, scales=None) if scales and scales * FEWEST_TO_FIND > len(items) else source
    # An item that is the sum of some others takes their place.
    sums = source.answers.get("sums") or {}
    within = {
        name: [x for x in items if x in own or sums.get(x, [x])[0] in own] for name, own in scales.items()
    }
    sizes = list(map(len, within.values()))
    return replace(
        source, scales=within if sum(sizes) == len(items) and min(sizes) >= FEWEST_IN_A_SCALE else None
    )


def summarise(
    responses: Responses,
    title: str,
    source: Source,
    progress: Progress,
    *,
    unjoined: Responses | None = None,
    always_scan: bool = False,
) -> OpenAnalysis:
    end, notes, wanted = (
        0.55 if always_scan else 0.75,
        list(responses.notes),
        _suited(source, responses).scales,
    )
    if source.scales and not wanted:
        source, notes = replace(source, scales=None), [_AFRESH, *notes]
    found = analyse(responses, stage(progress, 0, end), scales=wanted, as_one=source.as_one)
    scales, trials, share = {}, {}, (1 - end) / len(found.scales)
    for k, (name, scale) in enumerate(found.scales.items()):
        own = stage(progress, end + k * share, end + (k + 1) * share)
        own(0, "Working out the statistics")
        statistics = scale.statistics_without(
            {"model_fit": _NO_M2} if scale.fitted[_MOST_ITEMS_FOR_M2:] else {}
        )
        scales[name] = scale.detached(statistics=statistics)
        trials[name] = Trials(joinings=_joinings(unjoined, scale, stage(own, 0.4, 0.4)) if unjoined else ())
        if always_scan or len(responses.answers) * len(scale.fitted) ** 3 < _QUICK_SCAN:
            trials[name] = scanned(trials[name], scale.fit.responses, stage(own, 0.4, 1))
    return anonymous(
        OpenAnalysis(
            title, source, found.detached(scales=scales), notes, trials, of_a_class=class_results(responses)
        ),
        responses.rare,
    )
