"""A plain table of items, as people type it and as IRT Explorer exports it."""

import csv
from collections.abc import Iterator

import numpy as np

from ..errors import InputError
from ..items.dichotomizations import DICHOTOMIZATIONS
from ..items.item import Item
from ..items.models import MODELS, Model, general_model
from ..numerals import quoted
from ..reading import Reading
from .cells import Sheet
from .entries import Arguments, Entry, centred, from_intercepts
from .plain_columns import STEP_FAMILIES, family_of, is_header, settle_columns
from .sheets import unguarded
from .table import Record, Table, find_header, key_of, read_table

_ALIASES = {"graded": "grm", "1pl": "2pl", "nrm": "nominal", "gpc": "gpcm", "pc": "pcm"}
_ROUNDING = 0.03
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
    models = _models_by_key()
    return (_entry(record, own, meaning, models) for record, own in zip(table.records, steps, strict=True))


def _models_by_key() -> dict[str, Model]:
    """All that the column `model` may hold. Models and rules can be added, so it is made for each table."""
    titled = [*map(general_model, DICHOTOMIZATIONS), *MODELS.values()]
    return (
        {key_of(name): model for name, model in MODELS.items()}
        | {key_of(model.title.removesuffix(" model")): model for model in titled}
        | {key_of(model.title): model for model in titled}
        | {alias: MODELS[name] for alias, name in _ALIASES.items()}
    )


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
    return family, steps if "categories" in table.titles else _without_fillers(table, steps, reading)


def _without_fillers(table: Table, steps: list[list[float]], reading: Reading) -> list[list[float]]:
    """Some programs start each list with a 0, or fill short ones up with 0 or 999."""
    for record, own in zip(table.records, steps, strict=True):
        if any(abs(step) >= 999 for step in own) or (len(own) > 2 and own[-2:] == [0, 0] and any(own)):
            raise InputError(
                f"{record.where} seems to be filled up with {own[-1]:g}."
                " Leave the cells of steps that an item lacks empty."
            )
    listed = [own for own in steps if len(own) > 1]
    if not listed or any(own[0] for own in listed):
        return steps
    are_centred = all(len(own) > 2 and abs(np.mean(own)) < _ROUNDING for own in listed)
    if are_centred or len(listed) > 2 or reading.answers.get("zero"):
        question = "Every list of steps starts with 0."
        if reading.choose("zero", _ZERO_OPTIONS, question, "placeholder" * are_centred) == "placeholder":
            return [own[1:] for own in steps]
    return steps


def _meaning_of_steps(table: Table, family: str, steps: list[list[float]], reading: Reading) -> str:
    located = [
        (r.number("b"), sum(own) / len(own))
        for r, own in zip(table.records, steps, strict=True)
        if own and "b" in r.cells
    ]
    if not located:
        reading.note(
            f"The numbered parameters are {'intercepts' if family == 'd' else 'the boundaries themselves'}."
        )
        return "intercepts" if family == "d" else "boundaries"
    are_centred = all(abs(mean) < _ROUNDING for _, mean in located)
    average_to_b = all(abs(mean - b) < _ROUNDING for b, mean in located)
    evident = ""
    if family in ("step", "f", "tau", "threshold") and (are_centred or "categories" in table.titles):
        evident = "plus"
    elif family == "boundary" or (family in ("b", "threshold", "delta") and average_to_b):
        evident = "boundaries"
    question = (
        "Programs differ in whether, and with which sign, category parameters join the location, and the"
        " columns do not tell."
    )
    return reading.choose("steps", _STEP_OPTIONS, question, evident)


def _labels(text: str) -> list[str]:
    separator = next((mark for mark in "|;" if mark in text), ",")
    return [label.strip() for label in next(csv.reader([unguarded(text)], delimiter=separator), [])]


def _location(record: Record, a: float, steps: list[float], meaning: str) -> Arguments:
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


def _entry(record: Record, steps: list[float], meaning: str, models: dict[str, Model]) -> Entry:
    cells, where, named = record.cells, record.where, record.cells.get("model", "")
    model = models.get(key_of(named))
    if named and not model:
        raise InputError(
            f"{where}, column {quoted(record.titles['model'])}, holds {quoted(named)}."
            f" Choose from {', '.join(MODELS)}."
        )
    arguments: Arguments = {"lowest_score": _whole(record, "lowestscore")} if "lowestscore" in cells else {}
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
    entry.kinds = {
        kind: {} for kind, rule in DICHOTOMIZATIONS.items() if meaning != "intercepts" or not rule.adds_logits
    }
    entry.stated = model.dichotomization if model else ""
    if len(steps) > 1 and entry.stated not in ("", *entry.kinds):
        raise InputError(f"{where} is a partial credit item with intercepts. Give its boundaries instead.")
    return entry
