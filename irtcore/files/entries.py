"""The common table that every layout of item parameters is read onto, and the bank that it makes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import ChoiceNeeded, InputError
from ..items.curves import score_of_first_label
from ..items.dichotomizations import Adjacent
from ..items.forms import boundaries_from, mean_and_steps
from ..items.item import Item
from ..items.models import FIXED_AT, MODELS, ModelItem, model_named
from ..items.nominal import NominalItem
from ..limits import MOST_CATEGORIES
from ..numerals import as_number, quoted, some
from ..scoring.bank import Bank
from ..scoring.stacks import Rule, Stack
from .bank_reading import BankReading

MOST_ITEMS = 20_000
LONGEST_NAME = 120
LONGEST_LABEL = 80
LARGEST_PARAMETER = 1e6
_WITH_ERROR = re.compile(r"(\S+) ?\(\d*[.,]\d+\)")
"""Reports print a standard error in brackets after its estimate."""
SEVERAL_GROUPS = "This model has several groups. Bring the rows of one."
FAMILIES = {"grm": "graded", "gpcm": "partial credit", "sequential": "sequential"}
Arguments = dict[str, Any]
"""Keywords of `Item` or `NominalItem`, which check them."""


@dataclass
class Entry:
    name: str
    where: str
    """Its place in the file, for messages."""
    arguments: Arguments
    kinds: Mapping[str, Arguments] = field(default_factory=lambda: {Adjacent.name: {}})
    """The dichotomizations that the columns allow, each with the arguments that depend on it."""
    stated: str = ""
    """The one that the file itself names, if it does."""
    labels: Sequence[str] = ()
    rule: Rule = field(default_factory=Rule)

    @property
    def n_categories(self) -> int:
        given = self.arguments | next(iter(self.kinds.values()))
        return len(given["slopes"]) if "slopes" in given else len(given.get("steps", [0])) + 1


def cell_number(text: str, where: str, column: str) -> float:
    try:  # Nearly every cell is this plain, and a large bank has 300,000.
        if abs(plain := float(text)) <= LARGEST_PARAMETER and text.isascii() and "_" not in text:
            return plain
    except ValueError:
        pass
    value = as_number(text)
    if value is None and (reported := _WITH_ERROR.fullmatch(text)):
        value = as_number(reported[1])
    if value is None or abs(value) > LARGEST_PARAMETER:
        fault = "not a number" if value is None else "too large"
        found = f"holds {quoted(text)}, which is {fault}" if text else "has no value"
        raise InputError(f"{where}, column {quoted(column)}, {found}.")
    return value


def centred(boundaries: Sequence[float]) -> Arguments:
    b, steps = mean_and_steps(boundaries)
    return {"b": b, "steps": steps}


def from_intercepts(slope: float, intercepts: Sequence[float], where: str) -> Arguments:
    if slope == 0 and any(intercepts):
        raise InputError(f"{where} has a slope of exactly 0, so the item has no location. Remove it.")
    return {"a": slope} | centred(boundaries_from(slope, intercepts))


def from_scores(slope: float, scores: Sequence[float], intercepts: Sequence[float], where: str) -> Arguments:
    """Category k has the logit slope × score k × θ + intercept k. Scores 0, 1, 2, … make partial credit."""
    if list(scores) == list(range(len(scores))):
        return from_intercepts(slope, [high - low for low, high in pairwise(intercepts)], where)
    return {"slopes": [slope * score for score in scores], "intercepts": intercepts}


def check_count(count: int) -> None:
    if count > MOST_ITEMS:
        raise InputError(f"This file has more than the limit of {MOST_ITEMS:,} items.")


def _kinds(entries: list[Entry], reading: BankReading) -> list[str]:
    """Settle each entry's dichotomization."""
    model = reading.answers.get("model")
    own = dict(model) if isinstance(model, Mapping) else {"": model}
    ordered = [entry for entry in entries if "slopes" not in entry.arguments]
    rated = [entry for entry in ordered if entry.n_categories > 2]
    open_ones = [entry for entry in rated if len(entry.kinds) > 1 and not entry.stated]
    others = own.pop("", "") or ""
    wanted = {entry.name: others for entry in open_ones or rated or ordered if others}
    if strangers := sorted(map(str, set(own) - {entry.name for entry in entries})):
        raise InputError(f"A model is given for {some(strangers)}, but the file has no such item.")
    wanted |= {entry.name: own[entry.name] for entry in ordered if entry.name in own}
    reading.open_models = [entry.name for entry in open_ones]
    family_of = {MODELS[key].dichotomization: key for key in FAMILIES}
    reading.models = {
        entry.name: family_of.get(
            model_named(wanted[entry.name]).dichotomization if entry.name in wanted else entry.stated, ""
        )
        for entry in rated
        if len(entry.kinds) > 1
    }
    if open_ones:
        allowed = {kind for entry in open_ones for kind in entry.kinds}
        options = {key: text for key, text in FAMILIES.items() if MODELS[key].dichotomization in allowed}
        if unsettled := [entry.name for entry in open_ones if entry.name not in wanted]:
            raise ChoiceNeeded(
                f"The columns do not say which model these items follow: {some(unsettled)}.", "model", options
            )
        reading.choices["model"] = others, options
    kinds = []
    for entry in entries:
        kind = entry.stated or next(iter(entry.kinds))
        if entry.name in wanted:
            named = model_named(wanted[entry.name])
            kind = named.dichotomization
            fits = entry.n_categories == 2 or (kind in entry.kinds and "steps" in named.parameters)
            fixed = {key: value for key, value in FIXED_AT.items() if key not in named.parameters}
            if not fits or any(entry.arguments.get(key, value) != value for key, value in fixed.items()):
                raise InputError(
                    f"{entry.where}:"
                    f" the columns of {quoted(entry.name)} cannot be a {wanted[entry.name]} item."
                )
        kinds.append(kind if entry.n_categories > 2 else Adjacent.name)
    return kinds


def _checked(entries: Iterable[Entry]) -> list[Entry]:
    seen: dict[str, Entry] = {}
    for entry in entries:
        check_count(len(seen) + 1)
        entry.name = entry.name or f"Item {len(seen) + 1}"
        if entry.name in seen:
            raise InputError(
                f"{entry.where} repeats the name {quoted(entry.name)} ({seen[entry.name].where})."
                " Give each item its own name."
            )
        if len(entry.name) > LONGEST_NAME or any(len(label) > LONGEST_LABEL for label in entry.labels):
            raise InputError(
                f"{entry.where}: a name may have {LONGEST_NAME} characters, and a label {LONGEST_LABEL}."
            )
        if entry.n_categories > MOST_CATEGORIES:
            raise InputError(f"{entry.where} has more than the limit of {MOST_CATEGORIES} categories.")
        if len(entry.labels) not in (0, entry.n_categories):
            raise InputError(
                f"{entry.where} has {len(entry.labels)} labels for {entry.n_categories} categories."
            )
        seen[entry.name] = entry
    if not seen:
        raise InputError("The file has a header but no items.")
    return list(seen.values())


def make_bank(found: Iterable[Entry], reading: BankReading) -> Bank:
    entries = _checked(found)
    groups: dict[tuple[int, tuple[tuple[str, object], ...]], dict[int, Arguments]] = defaultdict(dict)
    for position, (entry, kind) in enumerate(zip(entries, _kinds(entries, reading), strict=True)):
        values = entry.arguments | entry.kinds.get(kind, next(iter(entry.kinds.values())))
        settings = {"lowest_score": values.pop("lowest_score", score_of_first_label(entry.labels))}
        if "slopes" not in values:
            settings |= {"dichotomization": kind, "ogive": values.pop("ogive", "logistic")}
            values = {"a": 1, "b": 0, "c": 0, "d": 1, "D": 1, "steps": [0]} | values
            values["D"] = reading.D or values["D"]
        groups[entry.n_categories, tuple(settings.items())][position] = values

    stacks = []
    for (_, settings_items), members in groups.items():
        settings = dict(settings_items)
        make: Callable[..., ModelItem] = Item if "ogive" in settings else NominalItem
        try:
            columns = {name: [row[name] for row in members.values()] for name in members[min(members)]}
            stacks.append(Stack(np.array(list(members)), make(**columns, **settings)))
        except InputError:
            for position, values in members.items():  # To name the item that is at fault.
                try:
                    make(**values, **settings)
                except InputError as error:
                    entry = entries[position]
                    raise InputError(f"{entry.where}, item {quoted(entry.name)}: {error}") from None
            raise
    return Bank.from_stacks(
        [entry.name for entry in entries],
        stacks,
        {entry.name: entry.labels for entry in entries},
        reading.population,
        {entry.name: entry.rule for entry in entries},
        reading.details,
    )
