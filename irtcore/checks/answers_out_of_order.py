"""Rated items on which a higher answer goes with a lower rest score."""

from collections.abc import Iterator

import numpy as np

from ..stats.item_rest import ByLevel, Rests
from ..ties import first_largest
from .directions import weights_of
from .evidence import Evidence, Stage
from .findings import Case, Finding, Tag, critical_z, worst_first
from .rule import Rule
from .stray_code import without_stray_codes

_OUT_OF_LINE = 0.2
"""This is in standard deviations of the rest score."""


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    responses = without_stray_codes(evidence)
    rests = Rests(responses, weights_of(evidence))
    rated = [i for i, used in enumerate(responses.used_codes) if len(used) > 2]
    z, found = critical_z(sum(len(responses.used_codes[i]) ** 2 // 2 for i in rated)), []
    for i in rated:
        counts, means, sd = ByLevel.of(responses.answers[:, i], len(responses.codes), rests.without(i))
        drops = np.triu(np.nan_to_num(means[:, None] - means) / max(sd, 1e-9), 1)
        errors = np.sqrt(1 / counts.clip(1) + 1 / counts.clip(1)[:, None])
        # A flat or backward item has falls too, but no rise that they would interrupt.
        rises = np.triu(np.nan_to_num(means - means[:, None]) / max(sd, 1e-9), 1) > z * errors
        drops *= (drops > np.maximum(_OUT_OF_LINE, z * errors)) & rises.any()
        if drops.any():
            name, pair = responses.items[i], divmod(int(first_largest(drops.ravel())), len(counts))
            low, high = responses.labels_of(name, [responses.codes[k] for k in pair])
            detail = f"{high} goes with a rest score {drops.max():.1f} SD lower than {low} does"
            found.append((drops.max(), Case(name, detail)))
    yield Finding(
        "categories",
        "Answers out of order",
        "A higher answer should go with higher answers elsewhere. Check that the codes stand for the answers"
        " in their right order, and that nothing in the item misleads.",
        worst_first(found),
        f"the mean rest score of an answer lies {_OUT_OF_LINE} SD or more below that of a lower answer.",
    )


RULE = Rule(
    "answers-out-of-order", Stage.WITHIN_SCALE, _on_responses, tags=[Tag.EXPLAINS_ITEMS, Tag.QUOTES_ANSWERS]
)
