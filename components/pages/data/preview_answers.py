"""The preview's controls for what the answers mean: their key, their order, and which are no answer."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from irtcore.columns import cell_value, meaning
from irtcore.files.responses.marks import strays_among_marks
from irtcore.files.responses.outline import Profile
from irtcore.names import shortened
from irtcore.numerals import write_number
from irtcore.texts import is_missing

from ...live.nodes import Node, el
from ...widgets.controls import action, menu
from .draft import Proposal, about_the_key
from .preview_controls import choice, step_button

_MOST_CODES = 16
_MOST_OPTIONS = 32
_BLANKS = {
    "missing": "are skipped",
    "if_given": "count as wrong, if the question was given",
    "wrong": "all count as wrong",
}
_KINDS = {
    "scores": "scores or ratings",
    "words": "words, from low to high",
    "options": "multiple choice, with a key",
}


def _in_order(answers: Mapping[str, int]) -> list[str]:
    return sorted(
        answers, key=lambda text: (math.inf if is_missing(text) else cell_value(text), text.casefold())
    )


def _in_brief(key: str) -> str:
    """The keys of several versions, as "1: B, 2: D"."""
    parts = [
        found.group(2, 1) for x in key.split("|") if (found := re.fullmatch(r"(.*) \(version (.*)\)", x))
    ]
    return ", ".join(f"{version}: {option}" for version, option in sorted(parts)) or key


def key_menu(found: Proposal, column: Profile) -> Node:
    right = (found.roles.key or {}).get(column.title, "")
    given = _in_order(column.with_answers(column.doubtful_marks).answers)[:_MOST_OPTIONS]
    right = next((option for option in given if meaning(option) == meaning(right)), right)
    options = {x: shortened(_in_brief(x), 40) for x in [*given, right]} | {"": "?"}
    label = f"Right answer to {column.title}"
    return menu(options, right, label, data_revises=action("right", column.title))


def _key(found: Proposal) -> Node:
    given, key = found.reading.answers.get("key"), found.roles.key or {}
    options = (
        given if isinstance(given, list) else [key.get(title, "?") for title in found.roles.items if key]
    )
    box = el(
        "input",
        value=("; " if any(" " in option for option in options) else " ").join(options),
        placeholder="Type or paste the right answers, such as B D A C",
        aria_label="Key",
        autoComplete="off",
        spellCheck=False,
        data_revises=action("key"),
    )
    is_in_file = found.outline.key_row is not None
    from_row = step_button(
        "Use the file's key" if is_in_file else f"Row {found.outline.row_names[0]} is the key",
        "set",
        "key",
        "row",
    )
    is_offered = not found.roles.long and given != "row" and not (is_in_file and given is None)
    propose = el("button", "Propose a key", type="button", data_rereads=action("propose-key"))
    can_propose = not options and not found.reading.answers.get("proposed")
    return el(
        "div.row.wrapping.key",
        el("span", "Key"),
        box,
        propose if can_propose else None,
        from_row if is_offered else None,
    )


def _guessed(found: Proposal) -> Node:
    text = about_the_key(found.reading.answers, found.roles.key or {})
    return el("p.warning", f"{text} Check it against your own.", id="guessed") if text else None


def _order(found: Proposal) -> Node:
    order = found.roles.order
    words = (
        el(
            "span.word",
            el("b", shortened(word, 30), title=word),
            step_button(
                "⇄", "swap", word, after, classes="small", aria_label=f"Swap {word} and {after}", title="Swap"
            )
            if after
            else None,
        )
        for word, after in pairwise([*order, ""])
    )
    return el(
        "div.row.wrapping", el("span", "Lowest first"), *words, step_button("Turn round", "turn"), id="order"
    )


def _codes(found: Proposal) -> Node:
    counts, spelling, labels = Counter[str](), dict[str, str](), dict[str, str]()
    for column in found.items:
        labels |= column.labels
        for text, times in column.answers.items():
            counts[spelling.setdefault(meaning(text), text)] += times
    missing = set(map(meaning, found.roles.missing))
    # Where there are many, those that can be missing codes: the struck ones, the words, and the ends.
    codes = _in_order(counts)
    if found.roles.key is not None:  # An option that only one item has is an answer to it.
        uses = Counter(said for x in found.items for said in set(map(meaning, x.answers)))
        codes = [
            code
            for code in codes
            if uses[meaning(code)] > 1 or len(code) < 3 or meaning(code) in missing or is_missing(code)
        ]
    if all(x.full_marks for x in found.items):  # The file says what the marks are.
        strays = set(map(write_number, strays_among_marks(found.items)))
        codes = [code for code in codes if meaning(code) in missing or code in strays]
    if len(codes) > _MOST_CODES:
        offered = {*codes[:3], *codes[-3:], *(text for text, _ in counts.most_common(8))}
        offered |= {word for x in found.items if not x.is_worded for word in x.words[:3]}
        codes = [code for code in codes if code in offered or meaning(code) in missing][: 2 * _MOST_CODES]
    if found.roles.order:
        codes.sort(key=lambda code: [*found.roles.order, code].index(code))
    buttons = (
        step_button(
            f"{code} {labels.get(code, '')}".strip(),
            "missing",
            code,
            meaning(code) not in missing,
            aria_pressed=meaning(code) in missing,
            classes="code",
            title=code,
        )
        for code in codes
    )
    label = "Strike out what means no answer"
    return (
        el("div.row.wrapping", el("span", label), *buttons, role="group", aria_label=label) if codes else None
    )


def _blanks(found: Proposal) -> Node:
    options, value = _BLANKS, found.roles.blanks
    if found.known is not None:
        options, value = (
            {"": "count as in the bank's own fit"} | _BLANKS,
            found.reading.answers.get("blanks") or "",
        )
    return choice("Empty cells", options, value, data_revises=action("set", "blanks"))


def meanings(found: Proposal) -> list[Node]:
    roles = found.roles
    kind = "options" if roles.key is not None else "words" if roles.order else "scores"
    unfit = (
        "scores"
        if any(x.is_worded for x in found.items)
        else ""
        if any(x.words for x in found.items)
        else "words"
    )
    kinds = {key: text for key, text in _KINDS.items() if key == kind or key != unfit}
    is_settled = found.known is not None or any(x.full_marks for x in found.items)
    is_settled &= kind == "scores" or all(x.own_key or not x.is_worded for x in found.items)
    return [
        el(
            "div.row.wrapping.spaced",
            None if is_settled else choice("The answers are", kinds, kind, data_revises=action("kind")),
            _blanks(found),
        ),
        *([_key(found), _guessed(found)] if kind == "options" and not is_settled else []),
        _order(found) if roles.order else None,
        _codes(found),
    ]
