"""Scores that are too rough to judge one person by."""

from collections.abc import Iterator

from ..fitting.fit import empirical_reliability
from ..numerals import number
from . import fits
from .evidence import Evidence, Stage
from .findings import Case, Finding
from .rule import Rule

LOW_RELIABILITY = 0.6


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    reliability = empirical_reliability(fits.reported(evidence))
    if round(reliability, 2) >= LOW_RELIABILITY:
        return
    yield Finding(
        "reliability",
        "The scores are rough",
        "They may serve to compare groups, but not to judge one person. The test is short, or its items"
        " are weak, or these persons are much alike. More items help the most.",
        [Case("", f"The reliability is {number(reliability)}")],
        f"the reliability is below {LOW_RELIABILITY}.",
        "note",
    )


RULE = Rule("low-reliability", Stage.ITEMS, _on_responses)
