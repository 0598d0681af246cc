"""Two items that agree so closely that one of them adds next to nothing."""

from collections.abc import Iterator

from .dependent_pairs import REPEATS, STANDS_OUT, dependent_pairs
from .evidence import Evidence, Stage
from .findings import Finding, dropping
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    pairs = dependent_pairs(evidence).repeats
    cases = [pair.case(evidence) for pair in pairs]
    yield Finding(
        "dependent",
        "Items that repeat each other",
        "Their answers agree far more than the trait explains: they may ask the same thing, or one may give"
        " the other away. Their slopes and the reliability are then overstated. Reword one of each pair.",
        cases,
        f"two items correlate above {REPEATS} at equal θ, or above {STANDS_OUT} and far more than"
        " other pairs do.",
        remedies=dropping(list(dict.fromkeys(case.name for case in cases))),
        sets=[pair.names(evidence) for pair in pairs],
        leaves_out=list(dict.fromkeys(x.names(evidence)[0] for x in pairs if x.correlation >= REPEATS)),
    )


RULE = Rule("repeated-items", Stage.WITHIN_SCALE, _on_responses)
