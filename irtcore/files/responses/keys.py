"""The key of a multiple-choice test: from a row, a list, or a typed text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...errors import ChoiceNeeded, InputError
from ...frames import text_of
from ...numerals import quoted, some, they_were
from ...reading import Reading
from ...scoring.column_roles import Roles
from ...scoring.item_scores import right_options
from ...scoring.options import is_chosen
from ...texts import clean, is_missing
from ..table import key_of
from . import guesses
from .columns import are_numbered, candidates
from .header import KEY_LABEL
from .outline import Outline, Profile

_KEY_OPTIONS = {"row": "the row holds the right answers", "none": "it is a person, and there is no key"}


def key_options(text: str) -> list[str]:
    """B D A C, BDAC, or cells pasted from a sheet, perhaps with their label."""
    separator = next((x for x in (r"[\t\n]", ";", ",", r"\s+") if re.search(x, text.strip())), "")
    options = re.split(separator, text.strip()) if separator else list(text.strip())
    return options[1:] if options and KEY_LABEL.fullmatch(key_of(options[0])) else options


def key_by_item(
    options: Sequence[str], items: Sequence[Profile], named: list[str], is_long: bool
) -> dict[str, str]:
    """The key from pairs such as q1=B, or from an answer for each item `named`, for all, or the worded.

    It is empty if they fit none of these.
    """
    everyone = [x.title for x in items]
    pairs = {name.strip(): option for name, _, option in (each.partition("=") for each in options)}
    if all(pairs.values()) and pairs.keys() <= set(everyone):
        return pairs
    have_an_order = not is_long or are_numbered(everyone)
    fitting = [named, *[everyone, [x.title for x in items if x.is_worded]] * have_an_order]
    return next(
        (dict(zip(titles, options, strict=True)) for titles in fitting if len(titles) == len(options)), {}
    )


def _is_option(key: str, item: Profile) -> bool:
    """A dash, NA or a question mark stands for no key, except among options that are written out."""
    is_written_out = bool(item.doubtful_marks) or any(len(word) > 1 for word in item.words)
    return not is_missing(key.strip("?")) or (is_written_out and key in (*item.marks, *item.answers))


def on_one_key_for_all(roles: Roles, items: Sequence[Profile]) -> str:
    """What must be said if the table has several versions, and no key for each."""
    text = (
        f"{quoted(roles.version)} names several versions, and all are scored by one key. If each has its own,"
        " add a row labelled Key for each to the file, with its version in that column."
    )
    return text * bool(roles.version and roles.key and not any(x.own_key for x in items))


def with_key(outline: Outline, items: list[Profile], roles: Roles, reading: Reading) -> Roles:
    given, row = reading.answers.get("key"), outline.key_row
    in_file = {x.title: x.own_key for x in items if x.own_key}
    if in_file and (
        given is None or isinstance(given, Mapping) or (isinstance(given, str) and given in ("none", "row"))
    ):
        given = in_file | {name: x for name, x in (given if isinstance(given, Mapping) else {}).items() if x}
    if given is None and row is not None and not roles.long:
        is_evident = any(x.is_worded for x in items) or all(x.key == "1" and x.different < 3 for x in items)
        question = "One row is labelled as a key."
        given = "row" if is_evident else reading.assume("key", _KEY_OPTIONS, question, "row")
    if given is None and reading.answers.get("order") is None and guesses.are_options(items):
        options = {"row": "the first row holds them; or else give a list of them"}
        question = "The answers look like options, so the right answer to each item is needed."
        reading.doubts.append(ChoiceNeeded(question, "key", options))
        return replace(roles, key={})
    if given is None or (isinstance(given, str) and given == "none"):
        return roles
    if isinstance(given, str) and given == "row":
        row, key = (
            row or 0,
            {x.title: x.key for x in items if not is_missing(x.key) or x.key in x.doubtful_marks},
        )
    elif isinstance(given, Mapping) or hasattr(given, "to_dict"):
        key = {clean(text_of(name)): text_of(option) for name, option in given.items()}
        if key.pop("", None):  # It amends the key of a row, which is still no person.
            row = row or 0
        if strangers := key.keys() - {x.title for x in [*outline.columns, *candidates(outline, roles)]}:
            raise InputError(f"The key names {some(sorted(strangers))}, which the table does not have.")
    else:
        typed = key_options(given) if isinstance(given, str) else reading.listed("key")
        key = key_by_item(typed, items, reading.texts("items"), bool(roles.long))
        if typed and not key:
            problem = (
                f"The key has {len(typed):,} answers, and there are {len(items):,} items. Give one for each."
            )
            if len(typed) == len(items):
                example = ", ".join(
                    f"{x.title}={option}" for x, option in zip(items[:2], typed, strict=False)
                )
                problem = (
                    f"The rows do not tell the order of the items. Name each in the key, as in {example}."
                )
            reading.object_to(problem)
    if row is not None:
        reading.note("The row that holds the key is no person.")
        if outline.key_row is None:
            reading.caution(
                f"No row is labelled as the key, so the first, row {outline.row_names[0]}, was taken."
            )
    key = {
        x.title: own
        for x in items
        if _is_option(own := clean(key.get(x.title, "")), x) or own == x.own_key > ""
    }
    keyed = [x.with_answers(x.marks) for x in items if x.title in key]
    unchosen = [x.title for x in keyed if not is_chosen(right_options(key[x.title], x.answers), x.answers)]
    if not key or (2 * len(unchosen) > len(key) and key != in_file):
        problem = (
            f"Nobody gave the key's answer to {some(unchosen)}. Write the key as the answers are written."
        )
        reading.object_to(problem if key else "Give the right answer to each item.")
    elif unchosen:
        reading.caution(f"Nobody gave the key's answer to {some(unchosen)}. Check the key there.")
    if key and (unkeyed := [x.title for x in items if x.title not in key and not x.full_marks]):
        reading.caution(f"The key has no answer for {some(unkeyed)}, so {they_were(unkeyed)} read as scores.")
    is_weighted = any(x.full_marks not in (None, 1) for x in keyed)
    marks = (
        "the fit takes each as right or wrong, whatever it is worth"
        if is_weighted
        else "1 for right, 0 for wrong"
    )
    reading.note(f"{len(key):,} items were scored by the key: {marks}.")
    if told := on_one_key_for_all(replace(roles, key=key), items):
        reading.caution(told)
    return replace(roles, key=key, key_row=row)
