"""The scaling constant D, where a file states it in a title or a note and not in a column."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import ChoiceNeeded
from ..numerals import as_number, quoted
from .bank_reading import BankReading
from .cells import Row, Sheet
from .plain_columns import is_header
from .table import find_header

_NAMED = r"(?:scal(?:e|ing) (?:constant|factor)(?: \(?D\)?)?|\bD\b\)?)"
_VALUE = r"(1(?:[.,](?:[67]\d*|0+))?)(?![.,]?\d)"
"""No source uses another, so a D of 4 in the wording of an item is something else."""
_STATED = re.compile(
    rf"{_NAMED} ?(?:[=:≈]|is|of|was|set to|fixed at)[ ,]*{_VALUE}|\bD (1[.,]7\d*)", re.IGNORECASE
)
_LABELLED = re.compile(rf"{_NAMED},{_VALUE}", re.IGNORECASE)
_IMPLIED = re.compile(
    r"normal[ -]?(ogive[ -])?metric|normal[ -]ogive|\b1[.,]7\d* (scaling|metric)", re.IGNORECASE
)
_QUALIFIED = re.compile(
    r"\b(no|not|without|instead|already|(conver|absor|multipl|divid|rescal)\w+)\b", re.IGNORECASE
)
_HINT = re.compile(r"[dD]\W|[sS]cal|SCAL|[oO]give|[mM]etric")


class Statement(NamedTuple):
    D: float | None
    """None if the words leave it open."""
    text: str


def _statements(rows: Iterable[Row], header: int) -> Iterable[Statement]:
    for number, cells in rows:
        # A comma may have cut a decimal, or a title, in two.
        if _HINT.search(text := " ".join(",".join(filter(None, cells)).split())):
            labelled = _LABELLED.fullmatch(text) if number < header else None
            found = [labelled] if labelled else list(_STATED.finditer(text))
            for match in found:
                value = as_number(next(filter(None, match.groups())))
                yield Statement(None if value != 1 and _QUALIFIED.search(text) else value, match[0])
            if not found and number <= header and (implied := _IMPLIED.search(text)):
                yield Statement(None, implied[0])


def _statements_in(sheet: Sheet, others: Sequence[Sheet]) -> list[Statement]:
    """What another worksheet says may be of another table, so it only raises the question."""
    header = find_header(sheet, is_header)
    own = list(_statements([Row(0, [sheet.title]), *sheet.rows()], header.number if header else 1))
    elsewhere = (x for other in others if other is not sheet for x in _statements(other.head, 0))
    return own or [Statement(None, x.text) for x in elsewhere if x.D != 1]


def settle_scale(sheet: Sheet, reading: BankReading) -> None:
    """Settle D for a table that has no column of it."""
    if reading.answers.get("D") or not (statements := _statements_in(sheet, reading.worksheets)):
        return
    values, said = (
        {x.D for x in statements},
        " and ".join([*dict.fromkeys(quoted(x.text) for x in statements)][:3]),
    )
    if len(values) > 1 or None in values:
        options = {f"{D:g}": f"D = {D:g}" for D in [*sorted(x for x in values if x and x != 1), 1.7, 1]}
        raise ChoiceNeeded(
            f"The file says {said}. Which D multiplies the slopes of this table?", "D", options
        )
    reading.stated_D = values.pop()
    if reading.stated_D != 1:
        reading.note(f"The file says {said}, so that constant multiplies every slope.")
