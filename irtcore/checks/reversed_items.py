"""Scored items that run against most of their scale."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..numerals import write_number
from ..scoring.responses import Responses
from ..stats.item_rest import Rests
from .directions import RUNS_BACKWARDS, backward_items
from .evidence import Evidence, Stage
from .findings import Finding, Remedy, Tag, dropping, these
from .key_proposal import is_told, proposing
from .rule import Rule
from .stray_code import without_stray_codes

_FEW = 0.1
"""Up to this share of the items, or one, the others give the results by themselves."""


def _about_reversing(responses: Responses, names: list[str], others: int) -> tuple[str, list[Remedy]]:
    texts = [
        "A higher answer here goes with lower answers elsewhere. If the item is worded the other way round,"
        " reverse it."
    ]
    remedies, used = [Remedy(f"Reverse {these(len(names))}", {"reverse": names})], responses.used_codes
    is_close = 2 * len(names) > others
    if is_close:
        texts.append("The answers cannot tell which side is which: a high score will follow the other items.")
    if is_close and max(map(len, used)) == 2 and not responses.chosen and not responses.turned:
        texts.append("If these are the answers to true-or-false questions, give the key instead.")
        # Of the two keys that would fit, the likelier makes most answers right.
        places = ~np.isin(responses.items, names)
        rests = Rests(responses, np.where(places, 1, -1))
        # The other option has the same correlation, with the other sign.
        told = [
            is_told(2 * r * (1 if places[i] else -1), n)
            for i, (r, n) in enumerate(map(rests.correlation, range(len(used))))
        ]
        right = responses.counts[
            np.arange(len(used)),
            [responses.codes.index(x[int(k)]) for x, k in zip(used, places, strict=True)],
        ]
        places ^= 2 * right.sum() < responses.counts.sum()
        key = {
            name: write_number(x[int(k)]) if is_sure else ""
            for name, x, k, is_sure in zip(responses.items, used, places, told, strict=True)
        }
        remedies.append(proposing(key))
    elif marked := [name for name in names if used[responses.items.index(name)] == [0, 1]]:
        texts.append(
            "If it was marked right or wrong, its key is probably wrong. Then mark it again or drop it, since"
            " reversing would count every other option as right."
        )
        remedies += dropping(marked)
    return " ".join(texts), remedies


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    responses, backward = without_stray_codes(evidence), backward_items(evidence)
    if cases := [case for case in backward if case.name not in responses.chosen]:
        names = [case.name for case in cases]
        meaning, remedies = _about_reversing(responses, names, len(responses.items) - len(backward))
        found = Finding("reversed", "Runs backwards", meaning, cases, RUNS_BACKWARDS, "blocks", remedies)
        others = len(responses.items) - len(names)
        is_few = others > 2 and len(names) <= max(1, _FEW * len(responses.items))
        yield replace(found, severity="fault", leaves_out=names) if is_few else found


RULE = Rule(
    "reversed-items",
    Stage.STRUCTURE,
    _on_responses,
    tags=[Tag.DIRECTION, Tag.EXPLAINS_ITEMS],
    obstacle="not all items run the same way",
)
