"""Forms of a test that no common items or persons put on one scale."""

from collections.abc import Iterator

from ..fitting.booklets import FEWEST_PERSONS
from ..numerals import some
from . import fits
from .evidence import Evidence, Stage
from .findings import Case, Finding
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    fit = fits.for_dimensionality(evidence)
    yield Finding(
        "unlinked",
        f"The {len(fit.unlinked)} forms are not linked",
        "They have no item and hardly any person in common, so an"
        " easier form cannot be told from an abler group."
        " Equal groups were assumed. Unless the forms were handed out at random, do not compare persons"
        " or items across them. Next time, let the forms share some items.",
        [Case("", f"Form {k}: {some(names)}") for k, names in enumerate(fit.unlinked, 1)],
        f"no chain of common items, or of {FEWEST_PERSONS} or more common persons, joins them.",
        sets=fit.unlinked,
    )


RULE = Rule(
    "unlinked-forms",
    Stage.STRUCTURE,
    _on_responses,
    urgency=1,
    assumption="It takes for granted that the unlinked forms had equal groups.",
)
