"""Numbers and lists as they are read on the page."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from irtcore.arrays import Array
from irtcore.numerals import NOTHING, number, scientific
from irtcore.ties import off_halves

from ..live.nodes import LiveNumber, each


def significant(value: float, digits: int = 2) -> str:
    """A number as `number` writes it, except that a tiny value is not rounded to zero."""
    return (
        scientific(value)
        if value and abs(off_halves(value, digits)) < 0.5 * 10**-digits
        else number(value, digits)
    )


@lru_cache(4096)
def exact(value: float) -> str:
    """A parameter with two decimals, or up to four if it was typed so. A longer one gets three."""
    text = significant(value, 4 if round(value, 4) == value else 3)
    return text if "×" in text else re.sub(r"(\.\d\d+?)0*$", r"\1", text)


def brief(value: float) -> str:
    """Two decimals, or three for a value such as 0.625 that ends there."""
    return exact(round(value, 3)) if abs(value - round(value, 3)) < 1e-9 else number(value)


def numbers(values: LiveNumber, digits: int = 2) -> Array:
    """The text of `number` for each row. One format for all the rows is several times as fast."""
    column = off_halves(np.asarray(values), digits).ravel().tolist()
    if len(column) == 1 or (np.abs(values) >= 1e5).any():
        return each(lambda value: number(value, digits), values)
    text, zero = f"%.{digits}f " * len(column) % tuple(column), f"{0:.{digits}f} "
    texts = text.replace(f"-{zero}", zero).replace("-", "−").replace("nan", NOTHING).split()
    return np.array(texts, dtype=object)[:, None]


def percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.001 else f"{number(100 * share, int(off_halves(share, 3) < 0.1))}%"


def listed(things: Iterable[object], joiner: str = "and", most: int = 8) -> str:
    things = things if isinstance(things, np.ndarray) else list(things)
    texts = list(map(str, things[:most]))
    if len(things) > most:
        texts[-1] = f"{len(things) - most + 1:,} more"
    return f"{', '.join(texts[:-1])} {joiner} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def span(scores: range) -> str:
    return f"{scores[0]}–{scores[-1]}" if len(scores) > 2 else ", ".join(map(str, scores))
