"""The columns of a bank's table that are no parameters: the items' codes, and all else that is kept."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ..scoring.bank_table import RULE_TITLES
from ..scoring.details import as_numbers, sounds_like_a_topic
from .entries import LONGEST_NAME
from .table import NAME, STATISTICS, Table, is_export, key_of

_CODE = re.compile(r"(item|question|q)?(code|id)|identifier|var|variable(name)?")
_NUMBER = re.compile(r"(item|question|q)?(no|nr|num|number|nummer)")
_EXPORTED = re.compile(
    r"item|name|model|categories|[abcd]|scalingd|ogive|(step|slope|intercept)\d+|lowestscore|labels"
    rf"|populationmean|populationsd|{'|'.join(map(key_of, RULE_TITLES))}"
)
"""The keys of the titles that an export has for itself."""


def own_in_export(titles: Sequence[str]) -> list[str]:
    """The owner's columns in an exported bank, which are all those between item and model."""
    if not is_export(titles):
        return []
    between = titles[titles.index("item") + 1 : titles.index("model")]
    return [title for title in between if not _EXPORTED.fullmatch(key_of(title))]


def is_code(key: str) -> bool:
    return bool(_CODE.fullmatch(key) or _NUMBER.fullmatch(key))


def _counts_rows(cells: Sequence[str]) -> bool:
    return any(list(cells) == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def column_of_names(table: Table, unknown: Collection[str]) -> str:
    """The key of the column that names the items, or "".

    Codes do so where the usual column is missing, or holds topics or long wording. Row numbers do not.
    """

    def can_name(key: str) -> bool:
        cells = table.as_written(key)
        return len(set(cells) - {""}) == len(cells) and max(map(len, cells), default=0) <= LONGEST_NAME

    usual = NAME * (NAME in table.titles)
    if usual:
        is_short = max(map(len, table.as_written(NAME)), default=0) <= LONGEST_NAME
        # A name that is repeated under such a title is a slip, which the owner should hear of.
        is_meant = re.search("item|name|id$|^$", key_of(table.titles[NAME]))
        is_topic = not is_meant and sounds_like_a_topic(table.titles[NAME])
        if (can_name(NAME) and not is_topic) or (is_short and is_meant):
            return NAME
        if is_topic and not can_name(NAME):
            usual = ""
    first = next(iter(table.titles))
    is_first_a_code = first in unknown and all(map(str.isdecimal, table.as_written(first)))
    codes = [key for titled in (_CODE, _NUMBER) for key in unknown if titled.fullmatch(key)]
    codes += [first] * (is_first_a_code and bool(table.titles[first]) and not STATISTICS.search(first))
    return next((x for x in codes if can_name(x) and (usual or not _counts_rows(table.as_written(x)))), usual)


def kept_columns(table: Table, titles: Mapping[str, str], has_decimal_commas: bool) -> dict[str, list[str]]:
    """The columns with these keys, under titles that an export cannot confuse with its own."""
    kept, uses = {}, Counter[str]()
    for key, title in titles.items():
        cells = table.as_written(key)
        is_index = not table.titles[key] and (_counts_rows(cells) or cells == table.as_written(NAME))
        if any(cells) and not is_index:
            title = table.titles[key] or title
            title += " (own)" * bool(_EXPORTED.fullmatch(key_of(title)))
            uses[title] += 1
            with_points = [cell.replace(",", ".") for cell in cells] if has_decimal_commas else cells
            kept[title + f" ({uses[title]})" * (uses[title] > 1)] = (
                with_points if as_numbers(with_points) else cells
            )
    return kept
