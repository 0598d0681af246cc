"""Numbers and names as people type and read them."""

import math
import re
from collections.abc import Sequence

from .errors import InputError
from .names import shortened, told_apart
from .ties import CLOSE, off_halves

JOINER = " + "
"""It stands between the labels of categories that were joined."""
NOTHING = "–"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")


def as_number(text: str) -> float | None:
    """The finite number in `text`, with a decimal point or comma; otherwise None."""
    text = text.strip().replace("−", "-").replace("–", "-")
    if len(text) > 400 or not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def label_numbers(label: str) -> list[float]:
    """The number that a label is, or the numbers that it joins, as "2 + 3" does. Empty if it has words."""
    parts = label.split(JOINER)
    numbers = [value for part in parts if (value := as_number(part)) is not None]
    return numbers if len(numbers) == len(parts) else []


def parse_number(text: str) -> float:
    value = as_number(text)
    if value is None:
        raise InputError(f"{quoted(text)} is not a number." if text.strip() else "A number is needed.")
    return value


def split_numbers(text: str) -> list[str]:
    """Split a list. Commas separate, unless semicolons, bars or bare spaces do: then they are decimal
    commas.
    """
    text = text.strip().strip("[]()").strip()
    separator = r"\s*[;|]\s*" if re.search("[;|]", text) else r",?\s+" if " " in text else ","
    return re.split(separator, text) if text else []


def write_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def number(value: float, digits: int = 2) -> str:
    if -1e5 < value < 1e5:
        return f"{off_halves(value, digits):z.{digits}f}".replace("-", "−")
    return NOTHING if math.isnan(value) else scientific(value)


def scientific(value: float) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    mantissa, exponent = f"{value * (1 + CLOSE):.1e}".split("e")
    return f"{mantissa.replace('-', '−')}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {number(p, 3)}"


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def in_a_sentence(title: str) -> str:
    """A model's title, as it is written after the first word."""
    return title if title.startswith("Rasch") else title[0].lower() + title[1:]


def quoted(text: str) -> str:
    """Someone's text, shortened to fit in a message."""
    return f"“{shortened(text, 40)}”"


def every(names: Sequence[str]) -> str:
    """All of someone's names, for a message that must hide none, as on the columns that are left out."""
    return ", ".join(map(quoted, told_apart(names, 40)))


def some(names: Sequence[str]) -> str:
    """The first few of someone's names, for a message."""
    return every(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def they_were(names: Sequence[str]) -> str:
    return "it was" if len(names) == 1 else "they were"
