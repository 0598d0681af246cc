"""The codes of an answer scale, such as 1 to 5: how they are written, spaced and turned round."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from ..arrays import Array
from ..numerals import JOINER, label_numbers, write_number

Recoding = Mapping[float, float | None]
"""From codes of one item to the codes that they are joined into, or to None for no answer."""


def turning_sums(counts: Array, codes: Sequence[float], recodings: Sequence[Recoding] = ()) -> list[float]:
    """For each item (rows of `counts`), what a code and its reverse add up to.

    That is the sum of the ends of the scale, if the items share one, and otherwise of the item's own.
    A code that was joined into another is still part of the scale. One that means no answer is not.
    """
    recodings = recodings or [{}] * len(counts)
    used = [
        [code for code, count in zip(codes, row, strict=True) if count or own.get(code) is not None]
        for row, own in zip(counts, recodings, strict=True)
    ]
    share_a_scale, sums = 2 * sum({codes[0], codes[-1]} <= {*own} for own in used) > len(used), []
    for own, recoding in zip(used, recodings, strict=True):
        scale = [code for code in codes if recoding.get(code, code) is not None] or codes
        ends = scale if (share_a_scale and len(own) > 2) or not own else own
        sums.append(ends[0] + ends[-1])
    return sums


def as_code(value: float) -> float:
    """An int if it is whole, so that it is shown without a point."""
    rounded = round(float(value), 9)
    return int(rounded) if rounded.is_integer() else rounded


def written_code(turned: Mapping[str, float], item: str, code: float) -> float:
    """The code that `Responses.written` gives, for callers that keep only `turned`."""
    return as_code(turned[item] - code if item in turned else code)


def turned_label(label: str, total: float) -> str:
    """A label that is a number, or joins numbers, with each subtracted from `total`. Words stay."""
    return JOINER.join(write_number(as_code(total - x)) for x in label_numbers(label)[::-1]) or label


def step_of(codes: Sequence[float]) -> float:
    """The gap between the codes of an even scale such as 0, 25, 50, …, and otherwise 1."""
    gaps = [as_code(high - low) for low, high in pairwise(codes)]
    return next((gap for gap in sorted(gaps) if gaps.count(gap) > 1 and 2 * gaps.count(gap) > len(gaps)), 1)
