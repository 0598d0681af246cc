"""From responses to one result: the scales are found, and the rules are run on each in their order."""

from collections.abc import Mapping
from dataclasses import replace

from .arrays import Array
from .checks import fits
from .checks.adding_up import on_several_sums
from .checks.evidence import Evidence, Stage
from .checks.findings import SEVERITIES, Finding, key_change
from .checks.model_choice import Verdict
from .checks.rule import Rule
from .checks.rules import RULES
from .checks.scales import find_scales
from .checks.scales_note import scales_note
from .checks.verdict import verdict_on
from .progress import Progress, quietly, stage
from .results.analysis import Analysis
from .results.scale import Scale
from .scoring.responses import Responses
from .scoring.splitting import WHOLE, Scales, checked_scales, part_of, with_keyed_alike

Found = list[tuple[Rule, Finding]]
_SEARCH = 0.4
"""The share of the time that it takes to find several scales."""


def _can_run(evidence: Evidence, rule: Rule) -> bool:
    if rule.runs_when_blocked:
        return True
    return evidence.reaches(rule.stage) and (rule.stage != Stage.ITEMS or fits.reported(evidence).converged)


def _run_rules(evidence: Evidence, first: Stage, last: Stage) -> Found:
    found = []
    for rule in RULES:
        if first <= rule.stage <= last and _can_run(evidence, rule):
            for finding in rule.findings(evidence):
                evidence.found.append((rule.stage, finding))
                found.append((rule, finding))
    return found


def _without_left_out(evidence: Evidence) -> Evidence:
    """The evidence without the items that would bend every fit, unless too few would remain."""
    names = list(dict.fromkeys(name for _, finding in evidence.found for name in finding.leaves_out))
    others = [name for name in evidence.responses.items if name not in names]
    if not names or len(others) < 3:
        return evidence
    responses = part_of(evidence.responses, [*others, *(x.title for x in evidence.responses.constant)])
    return replace(evidence, responses=responses, left_out=names, found=list(evidence.found), cache={})


def _scale(name: str, on_all: Evidence, found: Found, key: Mapping[str, object]) -> Scale:
    """The scale, once the rules on its scoring and on a common trait have `found` what they can."""
    found = found + _run_rules(on_all, Stage.STRUCTURE, Stage.WITHIN_SCALE)
    evidence = _without_left_out(on_all)
    found += _run_rules(evidence, Stage.ITEMS, max(Stage))
    worst_first = sorted(found, key=lambda pair: (SEVERITIES.index(pair[1].severity), -pair[0].urgency))
    # Each remedy has the key by item, since a list would no longer fit once an item goes.
    findings = [
        replace(x, scale=evidence.scale, remedies=[y._replace(change=y.added_to(key)) for y in x.remedies])
        for _, x in worst_first
    ]
    return Scale(name, on_all, evidence, findings, verdict_on(evidence, found))


def _first_rules(evidence: Evidence) -> Found:
    return _run_rules(evidence, min(Stage), Stage.COMMON_TRAIT)


def _gathered(scales: Mapping[str, Scale], true_correlations: Array) -> tuple[list[Finding], Verdict]:
    """The findings and the verdict of a test that has several scales."""
    models = {scale.best for scale in scales.values()}
    findings = [scales_note({name: x.items for name, x in scales.items()}, true_correlations)]
    findings += [finding for scale in scales.values() for finding in scale.findings]
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)), Verdict(
        models.pop() if len(models) == 1 else None,
        f"These items make {len(scales)} scales, and each gets a score of its own.",
        [f"{scale.title}: {scale.verdict.headline}" for scale in scales.values()],
        on_several_sums({scale.title: scale.verdict.on_sums for scale in scales.values()}),
    )


def renamed(analysis: Analysis, old: str, new: str) -> Analysis:
    """The analysis without its persons, and with a `new` name for one of its several scales."""
    scale = analysis.scales[old]
    scale = scale.detached(name=new, findings=[replace(each, scale=new) for each in scale.findings])
    scales = dict((new, scale) if name == old else (name, own) for name, own in analysis.scales.items())
    findings, verdict = _gathered(scales, analysis.true_correlations)
    return analysis.detached(scales=scales, findings=findings, verdict=verdict)


def _never_backwards(progress: Progress) -> Progress:
    """How much work is left shows only once the scales are known."""
    reached = 0.0

    def report(share: float, label: str) -> None:
        nonlocal reached
        progress(reached := max(reached, share), label)

    return report


def analyse(
    responses: Responses, progress: Progress = quietly, *, scales: Scales = None, as_one: bool = False
) -> Analysis:
    """Find the scales of `responses`; and for each, check the scoring, choose a model and check each item.

    `irtcore.analyse` also takes a DataFrame, which it reads as `read_responses` does.
    `scales` may say how many there are, or give the items of each by its name. With `as_one`, all the items
    are one scale, even if they measure several traits.

    >>> bank = {f"q{i}": make_item("grm", a=1.5, steps=[-1, 0, 1]) for i in range(6)}
    >>> found = analyse(simulate_responses(bank, 500, seed=1).reversed(["q2"]))
    >>> [(finding.kind, finding.items) for finding in found.findings]
    [('reversed', ['q2'])]
    """
    wanted, progress = checked_scales(scales, responses, as_one), _never_backwards(progress)
    key = key_change({name: chosen.key for name, chosen in responses.chosen.items()})
    whole = Evidence(responses, wanted == 1, progress)
    if isinstance(wanted, Mapping):
        sets, start = wanted, 0.0
    else:
        found = _first_rules(whole)
        can_split = wanted != 1 and whole.reaches(Stage.STRUCTURE)
        sets, start = find_scales(whole, wanted) if can_split else {}, _SEARCH
        if len(sets) < 2:
            scale = _scale(WHOLE, whole, found, key)
            return Analysis(responses, {WHOLE: scale}, scale.findings, scale.verdict)
    results, share = {}, (1 - start) / len(sets)
    for k, (name, items) in enumerate(with_keyed_alike(sets, responses).items()):
        own = stage(progress, start + k * share, start + (k + 1) * share)
        title = name if len(sets) > 1 else ""
        evidence = Evidence(part_of(responses, items), True, own, scale=title, whole=whole)
        results[name] = _scale(name, evidence, _first_rules(evidence), key)
    analysis = Analysis(responses, results, results[name].findings, results[name].verdict)
    if len(results) > 1:
        analysis.findings, analysis.verdict = _gathered(results, analysis.true_correlations)
    return analysis
