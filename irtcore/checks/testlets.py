"""Testlets: neighbouring questions on one text or task, which agree more than the trait explains."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array
from ..numerals import number, quoted
from ..stats.partial_correlations import partial_correlations, partial_correlations_within
from ..stats.residual_correlations import ResidualCorrelations
from .evidence import Evidence, Stage, once
from .findings import Case, Finding, critical_z, summing
from .item_pairs import correlations, is_a_test, on_the_reliability
from .rule import Rule
from .stems import named_runs
from .time_limit import unreached

AGREES, _AGREES_UNNAMED = 0.1, 0.15
"""The mean correlation at equal θ from which a run of items is a testlet, with or without a shared stem."""
_LONGEST, _FEWEST_RUNS = 8, 3
"""A longer run, or one of more than a third of the test, may be a scale."""
_LINKED = 0.08
"""One pair in a run may agree less than the run does."""
_RELATED = 0.3
"""A run whose own trait correlates less than this with the other items is another test."""


@once
def _at_equal_theta(evidence: Evidence) -> tuple[Array, Array]:
    structure = correlations(evidence)
    return partial_correlations(structure.correlations, structure.errors)


def _agreement(evidence: Evidence, run: Array) -> tuple[float, float]:
    """The mean correlation of its items at equal θ, and the standard error of that."""
    structure, pairs = correlations(evidence), np.triu_indices(len(run), 1)
    partial = partial_correlations_within(structure.correlations, structure.loadings, run)[pairs]
    errors = _at_equal_theta(evidence)[1][np.ix_(run, run)][pairs]
    return float(partial.mean()), float(np.sqrt((errors**2).mean() / len(errors)))


def _linked_runs(evidence: Evidence) -> list[Array]:
    """Where the names tell nothing, a run of three or more goes on while each item agrees with the next."""
    partial, errors = (np.diag(x, 1) for x in _at_equal_theta(evidence))
    is_linked = partial > np.maximum(_LINKED, critical_z(1) * errors)
    in_the_test = (evidence.whole or evidence).responses.items
    is_linked &= np.diff([in_the_test.index(name) for name in evidence.responses.items]) == 1
    return [x for x in np.split(np.arange(len(partial) + 1), np.flatnonzero(~is_linked) + 1) if len(x) > 2]


def _is_related(structure: ResidualCorrelations, run: Array) -> bool:
    is_inside = np.isin(np.arange(len(structure.loadings)), run)
    is_seen = np.isfinite(structure.errors) & ~np.eye(len(is_inside), dtype=bool)
    sides = [(is_inside, is_inside), (~is_inside, ~is_inside), (is_inside, ~is_inside)]
    cells, values = (is_seen & np.outer(*own) for own in sides), structure.correlations
    inside, outside, between = (values[own].sum() / max(own.sum(), 1) for own in cells)
    return bool(between > _RELATED * np.sqrt(abs(inside * outside)))


@once
def testlets(evidence: Evidence) -> list[Array]:
    """The positions of each one's items. In a questionnaire, such runs are facets or scales instead."""
    items, structure = evidence.responses.items, correlations(evidence)
    if not is_a_test(evidence.responses) or (longest := min(_LONGEST, len(items) // _FEWEST_RUNS)) < 2:
        return []
    named = list(map(np.array, named_runs(items, longest)))
    taken = {i for run in named for i in run} | set(unreached(evidence).tolist())
    unnamed = [run for run in _linked_runs(evidence) if len(run) <= longest and taken.isdisjoint(run)]
    found = []
    for run in sorted(named + unnamed, key=min):
        mean, error = _agreement(evidence, run)
        if mean > max(AGREES if run[0] in taken else _AGREES_UNNAMED, critical_z(len(items)) * error):
            found.append(run)
    related = [run for run in found if _is_related(structure, run)]
    # If several such runs have little to do with the rest, the test was put together from short scales.
    return related if len(found) - len(related) < 2 else []


def _case(evidence: Evidence, run: Array, names: Sequence[str]) -> Case:
    span = f"{quoted(names[0])} {'to' if names[2:] else 'and'} {quoted(names[-1])}"
    return Case("", f"{span} correlate {number(_agreement(evidence, run)[0])} at equal θ")


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if not (runs := testlets(evidence)):
        return
    sets = [[evidence.responses.items[i] for i in run] for run in runs]
    yield Finding(
        "testlets",
        "Questions that belong together",
        "These neighbours are right or wrong together, as questions on one text or task are (a testlet)."
        f" That is no fault and no second trait. {on_the_reliability(evidence, runs)} Their sum, as one"
        " item, allows for it.",
        [_case(evidence, run, names) for run, names in zip(runs, sets, strict=True)],
        f"up to {_LONGEST} neighbouring questions correlate above {AGREES} on average at equal θ.",
        "note",
        [summing(sets)],
        sets,
    )


RULE = Rule("testlets", Stage.WITHIN_SCALE, _on_responses)
