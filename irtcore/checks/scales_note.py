"""The note on a test that is analysed as several scales."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..numerals import number
from .findings import Case, Finding, Tag


def scale_title(name: str) -> str:
    """A scale's name as it can stand alone, which a number or a letter cannot."""
    return f"Scale {name}" if len(name) < 3 else name


def scales_note(scales: Mapping[str, Sequence[str]], true_correlations: Array) -> Finding:
    between = true_correlations[np.triu_indices(len(scales), 1)]
    between = between[~np.isnan(between)]
    ends = dict.fromkeys(map(number, (between.min(), between.max()) if between.size else ()))
    span = f"Without measurement error, the scales would correlate {' to '.join(ends)}. " if ends else ""
    return Finding(
        "traits",
        "The items of each scale",
        f"{span}If they differ only in how they are worded or laid out, the cause may be careless"
        " answers or the format, and one score will serve better.",
        [Case("", f"{scale_title(name)}: {', '.join(items)}") for name, items in scales.items()],
        "the answers show several traits, or you have said which scales there are.",
        "note",
        sets=list(scales.values()),
        check="scales",
        tags=[Tag.SEVERAL_TRAITS],
    )
