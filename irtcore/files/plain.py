"""A plain table of items, as people type it and as IRT Explorer exports it."""

import csv
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from ..item import Item
from ..models import MODELS, Model
from ..numerals import quoted
from .cells import Sheet
from .entries import KINDS, Entry, Reading, centred, from_intercepts
from .plain_columns import STEP_FAMILIES, family_of, is_header, settle_columns
from .sheets import unguarded
from .table import Record, Table, find_header, key_of, read_table

GENERAL = {f"general{kind}": Model(kind, ("a", "b", "c", "d", "steps"), kind) for kind in KINDS}
"""Items with steps and asymptotes have no named model, so they go by their dichotomization."""
_MODEL_NAMES = (
    GENERAL
    | MODELS
    | {key_of(model.title.removesuffix(" model")): model for model in MODELS.values()}
    | {key_of(model.title): model for model in MODELS.values()}
    | {
        "graded": MODELS["grm"],
        "1pl": MODELS["2pl"],
        "nrm": MODELS["nominal"],
        "gpc": MODELS["gpcm"],
        "pc": MODELS["pcm"],
    }
)
_STEP_OPTIONS = {
    "plus": "plus: boundary = location + parameter",
    "minus": "minus: boundary = location − parameter",
    "boundaries": "the parameters are the boundaries themselves",
}
_ZERO_OPTIONS = {
    "placeholder": "the first 0 is a placeholder, as in Winsteps",
    "step": "the first 0 is a real step",
}


def plain_table(sheet: Sheet, reading: Reading) -> Iterator[Entry] | None:
    if not (header := find_header(sheet, is_header)):
        return None
    reading.program = "A plain table"
    table = read_table(sheet, header, reading)
    settle_columns(table, reading)
    family, steps = _steps(table, reading)
    meaning = _meaning_of_steps(table, family, steps, reading) if any(steps) else ""
    return (_entry(record, own, meaning) for record, own in zip(table.records, steps, strict=True))


def _steps(table: Table, reading: Reading) -> tuple[str, list[list[float]]]:
    families = sorted(
        {family_of(key) for record in table.records for key in record.cells} & set(STEP_FAMILIES)
    )
    if set(families) == {"step", "boundary"}:  # Each row may use whichever suits it.
        for record in table.records:
            if boundaries := record.series("boundary"):
                location = record.number("b", centred(boundaries)["b"])
                record.cells.update(
                    {f"step{k}": repr(x - location) for k, x in enumerate(boundaries, 1)}, b=repr(location)
                )
        families = ["step"]
    if len(families) > 1:
        raise InputError(f"The table has two sets of steps, {families[0]} and {families[1]}. Keep one.")
    family = families[0] if families else "step"
    for record in table.records:
        if record.number(f"{family}0", 0):
            title = quoted(table.titles[f"{family}0"])
            raise InputError(
                f"{record.where}, column {title}, should be the placeholder 0: steps are numbered from 1."
            )
    steps = [record.series(family) for record in table.records]
    listed = [] if "categories" in table.titles else [own for own in steps if own]
    led_by_zero = listed and all(len(own) > 2 and own[0] == 0 and abs(sum(own)) < 0.03 for own in listed)
    if (
        led_by_zero
        and reading.choose("zero", _ZERO_OPTIONS, "What is the first 0?", "placeholder") == "placeholder"
    ):
        steps = [own[1:] for own in steps]
    return family, steps


def _meaning_of_steps(table: Table, family: str, steps: list[list[float]], reading: Reading) -> str:
    located = [
        (r.number("b"), sum(own) / len(own))
        for r, own in zip(table.records, steps, strict=True)
        if own and "b" in r.cells
    ]
    if not located:
        reading.note(
            "The numbered parameters are "
            + ("intercepts." if family == "d" else "the boundaries themselves.")
        )
        return "intercepts" if family == "d" else "boundaries"
    are_added, evident = family in ("step", "f", "tau"), ""
    if all(abs(mean) < 0.011 for _, mean in located):
        evident = (
            "plus"
            if are_added or family == "threshold"
            else "boundaries"
            if family in ("b", "boundary") and not any(b for b, _ in located)
            else ""
        )
    elif all(abs(mean - b) < 0.011 for b, mean in located) and "categories" not in table.titles:
        evident = "" if are_added else "boundaries"
    elif are_added or family == "boundary":
        evident = "plus" if are_added else "boundaries"
    question = (
        "Programs differ in the sign with which category parameters join the location, and the columns"
        " do not tell."
    )
    return reading.choose("steps", _STEP_OPTIONS, question, evident)


def _labels(text: str) -> list[str]:
    separator = next((mark for mark in "|;" if mark in text), ",")
    return [label.strip() for label in next(csv.reader([unguarded(text)], delimiter=separator), [])]


def _location(record: Record, a: float, steps: list[float], meaning: str) -> dict[str, Any]:
    if not steps:
        if "intercept" in record.cells or ("intercept" in record.titles and "b" not in record.titles):
            return from_intercepts(
                a * record.number("scale", 1), [record.number("intercept")], record.where
            ) | {"a": a}
        return {"b": record.number("b")}
    if meaning == "intercepts":
        return from_intercepts(a * record.number("scale", 1), steps, record.where) | {"a": a}
    if meaning == "boundaries":
        return centred(steps)
    return {"b": record.number("b"), "steps": [-step if meaning == "minus" else step for step in steps]}


def _whole(record: Record, key: str) -> int:
    if record.number(key) % 1:
        raise InputError(f"{record.where}, column {quoted(record.titles[key])}, must be a whole number.")
    return int(record.number(key))


def _entry(record: Record, steps: list[float], meaning: str) -> Entry:
    cells, where, named = record.cells, record.where, record.cells.get("model", "")
    model = _MODEL_NAMES.get(key_of(named))
    if named and not model:
        raise InputError(
            f"{where}, column {quoted(record.titles['model'])}, holds {quoted(named)}."
            f" Choose from {', '.join(MODELS)}."
        )
    arguments: dict[str, Any] = (
        {"lowest_score": _whole(record, "lowestscore")} if "lowestscore" in cells else {}
    )
    entry = Entry(record.name, where, arguments, labels=_labels(cells["labels"]) if "labels" in cells else ())
    if (model.item_type is not Item) if model else "slope1" in cells:
        first = 0 if "slope0" in record.titles else 1
        count = max(2, *(len(record.series(family, first)) for family in ("slope", "intercept")))
        arguments |= {
            f"{family}s": [record.number(f"{family}{first + k}") for k in range(count)]
            for family in ("slope", "intercept")
        }
        return entry
    if "slope1" in cells or "slope2" in cells:
        raise InputError(f"{where} has several slopes, as in several dimensions. IRT Explorer draws one.")

    for name, key, fixed in [("a", "a", 1.0), ("c", "c", 0.0), ("d", "u", 1.0)]:
        is_free = (
            name in model.parameters and key_of(named) != "1pl"
            if model
            else name == "a" and key in record.titles
        )
        arguments[name] = record.number(key, None if is_free else fixed)
        if model and name not in model.parameters and arguments[name] != fixed:
            raise InputError(
                f"{where}, column {quoted(record.titles[key])}:"
                f" a {named} item has {name} = {fixed:g}, not {cells[key]}."
            )
        if name != "a" and not 0 <= arguments[name] <= 1:
            raise InputError(
                f"{where}, column {quoted(record.titles[key])}, holds {cells[key]}, but an asymptote"
                " lies between 0 and 1."
            )
    if model and ("steps" in model.parameters) != bool(steps) and len(steps) != 1:
        raise InputError(
            f"{where} is a {named} item, "
            + ("which has no steps." if steps else "but has no steps or boundaries.")
        )
    arguments |= _location(record, arguments["a"], steps, meaning)
    arguments |= {"D": record.number("scale", 1), "ogive": cells.get("ogive", "logistic").lower()}
    if "categories" in cells and _whole(record, "categories") != entry.n_categories:
        raise InputError(
            f"{where} says {cells['categories']} categories, but its steps make {entry.n_categories}."
        )
    # Partial credit programs write intercepts in more than one way, so those need mirt's own columns.
    entry.kinds = {kind: {} for kind in KINDS if meaning != "intercepts" or kind != "adjacent"}
    entry.stated = model.dichotomization if model else ""
    if len(steps) > 1 and entry.stated not in ("", *entry.kinds):
        raise InputError(f"{where} is a partial credit item with intercepts. Give its boundaries instead.")
    return entry
