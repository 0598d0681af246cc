"""The first rows of some responses, and each column's role. Its other half is assets/preview.js."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from irtcore import ChoiceNeeded, InputError
from irtcore.columns import cell_value, meaning
from irtcore.files.cells import ENCODINGS
from irtcore.files.response_outline import Profile, stem_of
from irtcore.reading import Reading
from irtcore.texts import is_missing

from ...live.documents import Stored
from ...live.nodes import Node, Prop, el, to_json
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, labelled, menu
from ...widgets.dialog import dialog
from ...widgets.files import BLANKS, Answers, is_plain
from ...widgets.tables import scrolling
from ...widgets.words import counted, listed
from .draft import Draft, Proposal, about_the_key
from .revising import LONG_ROLES, ROLES, STEPS, role_of

_MOST_SCALE_BUTTONS = 6
_MOST_CODES = 16
_MOST_OPTIONS = 32
_KINDS = {
    "scores": "scores or ratings",
    "words": "words, from low to high",
    "options": "multiple choice, with a key",
}
_ENCODINGS = {"": "as detected"} | ENCODINGS
_LAYOUTS = {"wide": "a person", "long": "one answer"}
_FIRST_ROW = {"names": "titles", "answers": "a person"}
_TO_CHECK = {
    "order": "Check the order of the answers.",
    "key": "The row labelled as a key is taken for the right answers.",
    "counts": "Each row is taken for as many persons as its count says.",
}


def _short(text: str, most: int = 24) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def _step(label: str, step: str, *arguments: object, **props: Prop) -> Node:
    return el("button", label, type="button", data_revises=action(step, *arguments), **props)


def _choice(label: str, options: Mapping[str, str], value: str, **props: Prop) -> Node:
    return labelled(label, menu(options, value, label, **props), classes="inline")


def _scale_name(titles: list[str]) -> str:
    return f"{_short(titles[0], 14)} to {_short(titles[-1], 14)}"


def _scales(found: Proposal) -> Node:
    scales, items = found.scales, set(found.roles.items)
    if len(scales) < 2:
        return el("span")
    names = {stem: _scale_name(titles) for stem, titles in scales.items()}
    every = {title for titles in scales.values() for title in titles}
    chosen = next((stem for stem in scales if set(scales[stem]) == items), "" if every == items else " ")
    if len(scales) > _MOST_SCALE_BUTTONS or sum(map(len, names.values())) > 60:
        options = {" ": "Choose…"} | names | {"": "All of them"}
        return _choice("One scale", options, chosen, data_revises=action("only"), data_reveals=True)
    buttons = (
        _step(name, "only", stem, aria_pressed=stem == chosen, data_reveals=True)
        for stem, name in (names | {"": "All"}).items()
    )
    return el("div.row.wrapping", el("span", "One scale"), *buttons, role="group", aria_label="One scale")


def _span(found: Proposal) -> Node:
    titles = [column.title for column in found.outline.columns]

    def end(label: str, at: str) -> Node:
        # Without a value, a menu keeps what the user picked when the preview is drawn again.
        options = (el("option", _short(title, 40), value=title) for title in titles)
        return el("select", *options, defaultValue=at, aria_label=label, data_part=True)

    return el(
        "div.row.wrapping",
        el("span", "Columns"),
        end("From column", titles[0]),
        "to",
        end("To column", titles[-1]),
        _step("Are items", "span", "item"),
        _step("Leave out", "span", "out"),
        data_parts=True,
    )


def _role_menu(found: Proposal, title: str, stems: Mapping[str, str]) -> Node:
    options = dict(LONG_ROLES if found.roles.long else ROLES)
    if (stem := stems.get(title)) and not found.roles.long:
        name = _scale_name(found.scales[stem])
        options |= {f"item {stem}": f"Items: {name}", f"out {stem}": f"Leave out: {name}"}
    return menu(options, role_of(found, title), f"Role of {title}", data_revises=action("role", title))


def _in_order(answers: Mapping[str, int]) -> list[str]:
    return sorted(
        answers, key=lambda text: (math.inf if is_missing(text) else cell_value(text), text.casefold())
    )


def _key_menu(found: Proposal, column: Profile) -> Node:
    right = (found.roles.key or {}).get(column.title, "")
    given = _in_order(column.with_answers(column.doubtful_marks).answers)[:_MOST_OPTIONS]
    right = next((option for option in given if meaning(option) == meaning(right)), right)
    options = {option: _short(option, 40) for option in [*given, right]} | {"": "?"}
    label = f"Right answer to {column.title}"
    return menu(options, right, label, data_revises=action("right", column.title))


def _cells(found: Proposal) -> Node:
    columns, roles = found.outline.columns, found.roles
    stems = {title: stem for stem, titles in found.scales.items() for title in titles}
    classes = [f"role-{role_of(found, column.title)}".replace("answer", "item") for column in columns]

    def row(name: str, cells: list[Node], **props: Prop) -> Node:
        own = (el("td", cell, classes=role) for cell, role in zip(cells, classes, strict=True))
        return el("tr", el("th", name, scope="row"), *own, **props)

    titles = (
        el("th", el("span", _short(x.title, 44)), title=x.title, scope="col", classes=role)
        for x, role in zip(columns, classes, strict=True)
    )
    head = [row("Role", [_role_menu(found, x.title, stems) for x in columns]), el("tr", el("td"), *titles)]
    if roles.key is not None and not roles.long:
        head.append(row("Key", [_key_menu(found, x) if x.title in roles.items else "" for x in columns]))
    body = (
        row(name, [x.first[i] for x in columns], classes="no-person" * (i == roles.key_row))
        for i, name in enumerate(found.outline.row_names)
    )
    return scrolling("The first rows", el("table", el("thead", *head), el("tbody", *body)), classes="cells")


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
    from_row = _step(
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
            el("b", _short(word, 30), title=word),
            _step(
                "⇄", "swap", word, after, classes="small", aria_label=f"Swap {word} and {after}", title="Swap"
            )
            if after
            else None,
        )
        for word, after in pairwise([*order, ""])
    )
    return el("div.row.wrapping", el("span", "Lowest first"), *words, _step("Turn round", "turn"), id="order")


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
    if len(codes) > _MOST_CODES:
        offered = {*codes[:3], *codes[-3:], *(text for text, _ in counts.most_common(8))}
        offered |= {word for x in found.items if not x.is_worded for word in x.words[:3]}
        codes = [code for code in codes if code in offered or meaning(code) in missing][: 2 * _MOST_CODES]
    if found.roles.order:
        codes.sort(key=lambda code: [*found.roles.order, code].index(code))
    buttons = (
        _step(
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


def _answers(found: Proposal) -> list[Node]:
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
    blanks = "wrong" if roles.blanks_are_wrong else "missing"
    return [
        el(
            "div.row.wrapping.spaced",
            _choice("The answers are", kinds, kind, data_revises=action("kind")),
            _choice("Empty cells", BLANKS, blanks, data_revises=action("set", "blanks")),
        ),
        *([_key(found), _guessed(found)] if kind == "options" else []),
        _order(found) if roles.order else None,
        _codes(found),
    ]


def _of_the_file(draft: Draft, found: Proposal) -> Node:
    answers, outline = found.reading.answers, draft.outline

    def rereading(label: str, keyword: str, options: Mapping[str, str], value: str) -> Node:
        return _choice(label, options, answers.get(keyword) or value, data_rereads=action("reread", keyword))

    layout = "long" if found.roles.long else "wide"
    return el(
        "div.row.wrapping.spaced",
        _choice("Each row is", _LAYOUTS, layout, data_revises=action("layout"))
        if len(outline.columns) > 2
        else None,
        rereading("The first row is", "first_row", _FIRST_ROW, draft.first_row) if draft.first_row else None,
        rereading("Sheet", "sheet", {x: x for x in draft.sheets}, draft.sheets[0]) if draft.sheets else None,
        rereading("Text encoding", "encoding", _ENCODINGS, "") if draft.has_encoding else None,
        _step("Start afresh", "afresh"),
    )


def _some(titles: Sequence[str]) -> str:
    """The last ones too, since totals and background mostly stand there."""
    shown = list(map(_short, titles))
    return listed(shown) if len(shown) < 6 else f"{', '.join(shown[:2])}, …, {listed(shown[-2:])}"


def _on_look_alikes(draft: Draft, found: Proposal) -> str:
    """Why it is proposed to leave out columns that are titled like the items."""
    if found.reading.answers.get("items") is not None or found.roles.long:
        return ""
    stems = set(map(stem_of, found.roles.items)) - {""}
    left = [
        x.title
        for x in draft.outline.columns
        if x.filled and stem_of(x.title) in stems and role_of(found, x.title) == "out"
    ]
    text = f"The answers in {_some(left)} are unlike the items'. To keep such a column, choose Item above it."
    return text * bool(left)


def _summary(draft: Draft, found: Proposal) -> list[Node]:
    roles, outline = found.roles, draft.outline
    rows = counted(outline.rows - (roles.key_row is not None), "row")
    parts = [f"{counted(len(roles.items), 'item')} in {rows}."]
    parts += [f"Items: {_some(roles.items)}."] * bool(roles.items)
    parts += [
        f"{ROLES[role]}: {_short(x)}." for role in ("id", "group", "counts") if (x := getattr(roles, role))
    ]
    if left := [x.title for x in outline.columns if role_of(found, x.title) == "out"]:
        parts.append(f"Left out: {_some(left)}.")
    remarks = [*draft.remarks]
    if roles.key is None and not roles.order:
        remarks.append("A higher number counts as a higher score.")
    remarks.append(_on_look_alikes(draft, found))
    for doubt in found.reading.doubts:
        if isinstance(doubt, ChoiceNeeded) and not found.problem:
            struck = f"{doubt.question} They are struck out." * (doubt.keyword == "stray_codes")
            remarks.append(_TO_CHECK.get(doubt.keyword, struck))
            if doubt.keyword == "counts" and (others := [*doubt.options][1:]):
                remarks.append(f"{_some(others)} may be counts too, but only one column can be the Count.")
    if roles.key and (unkeyed := [_short(x) for x in roles.items if x not in (*roles.key, *roles.worded)]):
        remarks.append(f"No key for {listed(unkeyed, most=4)}, so the numbers there are read as scores.")
    said = found.problem or " ".join(filter(None, remarks))
    if any(
        isinstance(x, ChoiceNeeded) and (x.keyword, x.question) == ("key", said) for x in found.reading.doubts
    ):
        said += " Type them under Key, or press “Propose a key”."
    return [
        el("p", el("b", parts[0]), " ", " ".join(parts[1:])),
        el("p", said, classes="problem" * bool(found.problem)),
    ]


def preview_dialog(draft: Draft, answers: Answers) -> Node:
    found = draft.proposal(answers)
    tools = el("div.row.wrapping.apart", _scales(found), None if found.roles.long else _span(found))
    return el(
        "div.preview",
        el(
            "div.heading",
            el("h2", f"Check how “{draft.title}” is read", id="dialog-title"),
            el("button", "Close", type="button", data_do="closeDialog"),
        ),
        el("div.body.scrolling", _of_the_file(draft, found), tools, _cells(found), *_answers(found)),
        el(
            "div.heading.foot",
            el("div.scrolling", *_summary(draft, found), aria_live="polite", tabIndex=0, id="as-read"),
            el(
                "button",
                "Fit",
                type="button",
                classes="primary" * (not found.problem),
                data_rereads=action("fit"),
                data_accepts=True,
            ),
        ),
        key=draft.files + "|".join(str(answers.get(x)) for x in ("sheet", "encoding", "first_row")),
        data_page="/data",
        data_files=draft.files,
        data_draft=to_json(draft.dump()).decode(),
        data_answers=to_json(answers).decode(),
        data_problem=found.problem or None,
    )


def refusal_dialog(upload: Upload, reading: Reading, refusal: InputError) -> Node:
    """For a file without a table to show. None unless another sheet or encoding might have one."""
    answers, choices = reading.answers, []

    def rereading(label: str, keyword: str, options: Mapping[str, str], value: str) -> Node:
        task = action("first-look", answers, keyword)
        return _choice(label, options, answers.get(keyword) or value, data_task=task, data_files=upload.key)

    if len(reading.sheets) > 1:
        choices.append(rereading("Sheet", "sheet", {x: x for x in reading.sheets}, reading.sheet))
    if answers.get("encoding") or not all(is_plain(content) for _, content in upload.files):
        choices.append(rereading("Text encoding", "encoding", _ENCODINGS, ""))
    advice = "Another sheet may hold the answers." if reading.sheets else "Another encoding may help."
    reason = el("p.warning", str(refusal), role="alert")
    return (
        dialog("This file was not read", reason, el("p", advice), el("div.stack", *choices))
        if choices
        else None
    )


def revise(scene: Scene, sent: Stored, answers: Answers, step: str, *arguments: object) -> Outcome:
    """A choice that cannot be used leaves the preview as it was, with the reason."""
    draft = Draft.load(sent)
    if step == "afresh":
        return Outcome(scene, dialog=preview_dialog(draft, draft.afresh(answers)))
    try:
        return Outcome(scene, dialog=preview_dialog(draft, STEPS[step](draft.proposal(answers), *arguments)))
    except InputError as error:
        return Outcome(scene, str(error), preview_dialog(draft, answers))
