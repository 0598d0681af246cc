"""Find a bank's items among new responses, and read the answers to them in the bank's categories."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..columns import meaning
from ..errors import ChoiceNeeded, InputError
from ..numerals import quoted, some
from ..reading import Reading
from ..scoring.bank import Bank
from ..scoring.coding import Coding, codings_of
from ..scoring.new_persons import match_names, persons_on
from ..scoring.responses import NO_ANSWER, Responses

_MOST_TOLD = 3


class ItemsDiffer(InputError):
    """Some items bear the names of a bank's, but are not the same. `reasons` has a sentence for each."""

    def __init__(self, reasons: Mapping[str, str]) -> None:
        self.reasons, more = dict(reasons), len(reasons) - _MOST_TOLD
        told = [f"{quoted(name)}: {why}" for name, why in list(reasons.items())[:_MOST_TOLD]]
        told += [f"{more:,} more differ as well."] * (more > 0)
        super().__init__(
            f"Some items cannot keep the bank's values. {' '.join(told)}"
            " Correct the responses, or leave these items out of the anchors."
        )

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.reasons,)


class Common(NamedTuple):
    """The items that responses share with a bank, in the order of the responses."""

    positions: Array
    """Among the items of the responses."""
    bank: Bank
    """These items alone, under the names that the responses give them."""
    categories: Array
    """The answers of all persons to them, in the bank's categories."""
    shift: int
    """How far the codes of the responses lie above the bank's."""


def names_in_bank(responses: Responses, bank: Bank) -> dict[str, str]:
    """For each item of the responses that the bank has too, its name there."""
    try:
        matched = match_names(responses.items, bank.names, Reading({}))
    except InputError:
        raise InputError(
            "These responses have no item in common with the bank, so nothing puts them on its scale."
            f" Items are matched by name. The responses have {some(responses.items)}, and the bank has"
            f" {some(bank.names) or 'none'}."
        ) from None
    return {responses.items[i]: bank.names[position] for i, position in matched.items()}


def under_names(bank: Bank, names: Mapping[str, str]) -> Bank:
    """Some of a bank's items, with their rules. `names` has each one's name there by its new one."""
    rules = {name: bank.rules[theirs] for name, theirs in names.items() if theirs in bank.rules}
    own = Bank({name: bank[theirs] for name, theirs in names.items()})
    return Bank.from_stacks(own.names, own.stacks, own.labels, bank.population, rules)


def _read(responses: Responses, bank: Bank, lowest_code: int) -> Array:
    """What an item cannot have becomes no answer."""
    reading = Reading({"lowest_code": str(lowest_code), "stray_codes": "missing", "keyed_items": "scores"})
    try:
        persons, answered = persons_on(bank, responses, reading)
    except ChoiceNeeded as asked:
        raise InputError(f"{asked.question} Bring the answers as people gave them.") from None
    categories = np.full(responses.answers.shape, NO_ANSWER, np.int8)
    categories[answered] = persons.data.categories
    return categories


def _other_key(responses: Responses, name: str, coding: Coding) -> str:
    own, theirs = responses.rules[name].key if name in responses.chosen else (), coding.rule.key
    if own and theirs and set(map(meaning, own)) != set(map(meaning, theirs)):
        return f"Its key is {some(own)} here, but {some(theirs)} in the bank."
    if own and coding.is_ordered and len(coding.codes) > 2:
        return f"It is right or wrong here, but has {len(coding.codes)} categories in the bank."
    return ""


def _other_categories(responses: Responses, i: int, coding: Coding, lost: Array, shift: int) -> str:
    """Why an item's categories are not the bank's, or "" if they are.

    `lost` tells whose answers have no category in the bank.
    """
    name = responses.items[i]
    codes = [responses.codes[place] for place in np.unique(responses.answers[lost, i])]
    missing = set(map(meaning, coding.rule.missing))
    if strays := [x for x in responses.labels_of(name, codes) if meaning(x) not in missing]:
        if coding.rule.key and name not in responses.chosen:
            return f"The bank scores it by the key {some(coding.rule.key)}, but it has no key here."
        if name in responses.chosen:
            return f"Some chose an option that is none of the bank's, which are {some(coding.labels)}."
        known = some(coding.labels) if coding.words else coding.written(shift)
        # What few have written could tell who it was.
        common = [x for x in strays if meaning(x) not in responses.rare]
        found = f"the answer {some(common)}" if common else "a further answer from a few persons"
        return f"It has {found} here, but only {known} in the bank."
    for code, to in responses.recoding_of(name).items():
        pair = [code, code if to is None else to]
        if len({coding.by_code.get(x - shift) for x in pair} - {None}) > 1:
            return f"Its answers {pair[0]:g} and {pair[1]:g} are joined here, but apart in the bank."
    return ""


def common_items(responses: Responses, bank: Bank) -> Common:
    """The items that the responses share with a bank.

    It raises `ItemsDiffer` if some have other keys or categories than the bank says.
    """
    names = names_in_bank(responses, bank)
    shared = under_names(bank, names)
    own, codings = replace(responses.only(names), constant=()), codings_of(shared)
    lowest, given = min(min(coding.codes) for coding in codings), own.answers > NO_ANSWER

    def misread(categories: Array) -> int:
        return int((given & (categories == NO_ANSWER)).any(axis=0).sum())

    # Programs count a bank's categories from 0, and people their answers from 1.
    shift, categories = 0, _read(own, shared, lowest)
    if 2 * misread(categories) > len(names) and lowest in (0, 1):
        otherwise = _read(own, shared, 1 - lowest)
        if 2 * misread(otherwise) < misread(categories):
            shift, categories = 1 - 2 * lowest, otherwise
    lost = given & (categories == NO_ANSWER)
    reasons = {
        name: _other_key(own, name, coding) or _other_categories(own, i, coding, lost[:, i], shift)
        for i, (name, coding) in enumerate(zip(names, codings, strict=True))
    }
    if any(reasons.values()):
        raise ItemsDiffer({name: why for name, why in reasons.items() if why})
    return Common(np.flatnonzero([name in names for name in responses.items]), shared, categories, shift)
