"""What each control of the preview does to the answers."""

from collections.abc import Callable, Collection, Sequence

from irtcore import InputError
from irtcore.columns import meaning
from irtcore.files.responses.keys import key_by_item, key_options
from irtcore.files.responses.persons import tells_attempts_apart

from ...widgets.files import Answers
from .draft import Proposal, of_the_file

ROLES = {"item": "Item", "id": "ID", "group": "Group", "counts": "Count", "out": "Leave out"}
LONG_ROLES = {"id": "ID", "name": "Item's name", "answer": "Answer", "group": "Group", "out": "Leave out"}
_LONG = ("id", "name", "answer")


def role_of(found: Proposal, title: str) -> str:
    roles = found.roles
    single = dict.fromkeys((*roles.identity, *roles.ids), "id") | {
        roles.group: "group",
        roles.counts: "counts",
    }
    single |= dict(zip(roles.long, _LONG, strict=False))
    return single.get(title, "item" if title in roles.items and not roles.long else "out")


def _with_items(found: Proposal, items: Collection[str], changed: Collection[str]) -> Answers:
    """An item that was left out after a fit stays listed as such, until it is given a role here."""
    ignored = [title for title in found.reading.answers.get("ignore", ()) if title not in changed]
    freed = {key: "" for key in ("group", "counts") if found.columns[key] in changed}
    ids = {"id": [title for title in found.roles.identity if title not in changed]}
    return {
        **found.columns,
        **({} if found.roles.long else freed | ids),
        "items": [*items, *ignored],
        "ignore": ignored,
    }


def _assign(found: Proposal, titles: Collection[str], role: str) -> Answers:
    kept = [title for title in found.roles.items if title not in titles]
    answers = _with_items(found, [*kept, *titles] if role == "item" else kept, titles)
    if role == "id":
        return {**answers, "id": [*answers["id"], *titles]}
    return answers if role in ("item", "out") else {**answers, role: next(iter(titles))}


def _long_role(found: Proposal, title: str, role: str) -> Answers:
    long, answers = list(found.roles.long), found.columns
    group = "" if found.roles.group == title else found.roles.group
    if role not in _LONG:
        if title in long:
            raise InputError("This column is needed. Give its role to another column first.")
        return {**answers, "group": title if role == "group" else group}
    if title in long:
        long[long.index(title)] = long[_LONG.index(role)]
    long[_LONG.index(role)] = title
    return {
        **answers,
        "long": long,
        "id": None,
        "group": group,
        "items": None,
        "ignore": [],
        "reverse": [],
        "key": None,
        "recode": {},
    }


def role(found: Proposal, title: str, chosen: str) -> Answers:
    """A choice such as "item N" is for all the columns with the stem N."""
    if found.roles.long:
        return _long_role(found, title, chosen)
    chosen, _, stem = chosen.partition(" ")
    return _assign(found, found.scales.get(stem, [title]), chosen)


def span(found: Proposal, chosen: str, first: str, last: str) -> Answers:
    titles = [column.title for column in found.outline.columns]
    start, end = sorted([titles.index(first), titles.index(last)])
    return _assign(found, titles[start : end + 1], chosen)


def only(found: Proposal, stem: str) -> Answers:
    """The answers that keep the items with this stem, or by default those of all the scales."""
    titles = found.scales.get(stem) or [title for own in found.scales.values() for title in own]
    return _with_items(found, titles, [*titles, *found.reading.answers.get("ignore", ())])


def layout(found: Proposal, chosen: str) -> Answers:
    long = found.outline.long or [column.title for column in found.outline.columns[:3]]
    return of_the_file(found.reading.answers) | {"long": long if chosen == "long" else []}


def kind(found: Proposal, chosen: str) -> Answers:
    key = "none" if chosen != "options" else {} if found.outline.key_row is None else "row"
    return {
        **found.reading.answers,
        "key": key,
        "order": [] if chosen == "words" else None,
        "recode": {},
        "proposed": {},
    }


def typed_key(found: Proposal, text: str) -> Answers:
    """The answers with a key that was typed.

    It is kept by item if it fits them, so that it stays right when the items change.
    """
    options = key_options(text)
    key = key_by_item(options, found.items, [], bool(found.roles.long))
    return {**found.reading.answers, "key": key or options}


def right_answer(found: Proposal, title: str, option: str) -> Answers:
    earlier = found.reading.answers.get("key")
    key = earlier if isinstance(earlier, dict) else found.roles.key or {}
    return {**found.reading.answers, "key": {**key, title: option}}


def _reordered(found: Proposal, order: Sequence[str]) -> Answers:
    """Worded answers are joined by their places in the order, so a new order undoes that."""
    recode = {name: own for name, own in found.roles.recode.items() if name not in found.roles.worded}
    return {**found.reading.answers, "order": order, "recode": recode}


def swap(found: Proposal, first: str, second: str) -> Answers:
    order = [{first: second, second: first}.get(word, word) for word in found.roles.order]
    return _reordered(found, order if {first, second} <= {*order} else found.roles.order)


def no_answer(found: Proposal, code: str, is_missing: bool) -> Answers:
    """The user has now seen the codes, so the rest are answers."""
    others = [each for each in found.roles.missing if meaning(each) != meaning(code)]
    seen = {"stray_codes": "answers"} if found.known is None else {}
    return {**found.reading.answers, "missing": others + [code] * is_missing, **seen}


def repeats(found: Proposal, chosen: str) -> Answers:
    """The number of an attempt names no person once only one attempt counts."""
    answers = {**found.reading.answers, "repeats": chosen}
    if isinstance(ids := answers.get("id"), list) and chosen != "all":
        answers["id"] = [title for title in ids if not tells_attempts_apart(title)]
    return answers


STEPS: dict[str, Callable[..., Answers]] = {
    "role": role,
    "span": span,
    "only": only,
    "layout": layout,
    "kind": kind,
    "key": typed_key,
    "right": right_answer,
    "swap": swap,
    "repeats": repeats,
    "turn": lambda found: _reordered(found, found.roles.order[::-1]),
    "missing": no_answer,
    "set": lambda found, keyword, value: {**found.reading.answers, keyword: value},
}
