"""Mild local dependence, which most real tests have."""

from collections.abc import Iterator

import numpy as np

from ..numerals import number, quoted
from .dependent_pairs import DEPENDENT, dependent_pairs
from .evidence import Evidence, Stage
from .findings import Case, Finding
from .item_pairs import on_the_reliability
from .rule import Rule

_SHOWN = 3


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if not (pairs := dependent_pairs(evidence).mild):
        return
    sets = [pair.names(evidence) for pair in pairs[:_SHOWN]]
    count = f"{len(pairs):,} pairs of items agree" if pairs[1:] else "One pair of items agrees"
    effect = on_the_reliability(evidence, [np.array([pair.first, pair.second]) for pair in pairs])
    yield Finding(
        "dependent",
        "Some items overlap",
        f"{count} somewhat more than the trait explains, as in most real tests. {effect} No item needs to"
        f" change for it.{' These are the closest.' * (len(pairs) > _SHOWN)}",
        [
            Case("", f"{quoted(x)} and {quoted(y)} correlate {number(pair.correlation)} at equal θ")
            for pair, (x, y) in zip(pairs, sets, strict=False)
        ],
        f"two items correlate above {DEPENDENT} at equal θ.",
        "note",
        sets=sets,
    )


RULE = Rule("local-dependence", Stage.WITHIN_SCALE, _on_responses)
