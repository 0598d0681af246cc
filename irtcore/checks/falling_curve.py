"""Right-or-wrong items whose curve falls, though not surely enough for them to be called reversed."""

from collections.abc import Iterator
from itertools import compress

from ..numerals import number
from . import fits
from .evidence import Evidence, Stage
from .findings import Finding, Tag, dropping
from .flat_items import flat_cases, marked_items
from .rule import Rule

_FALLS = -0.3


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    fit = fits.for_slopes(evidence)
    falling = marked_items(fit.responses).intersection(compress(fit.bank, fit.columns()["a"] < _FALLS))
    cases = [case for case in flat_cases(evidence) if case.name in falling]
    yield Finding(
        "miskeyed",
        "Check the key",
        "Weak persons seem to get it right more often than good ones. The key may be wrong.",
        cases,
        f"the slope is below {number(_FALLS, 1)}.",
        remedies=dropping([case.name for case in cases]),
    )


RULE = Rule("falling-curve", Stage.ITEMS, _on_responses, tags=[Tag.KEY, Tag.EXPLAINS_ITEMS], urgency=2)
