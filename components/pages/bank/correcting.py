"""Put a new reading of the same file under the user's work. That is no edit, and loses none."""

from dataclasses import replace

import numpy as np

from irtcore import Bank, InputError
from irtcore.items.models import ModelItem
from irtcore.scoring.details import details_at

from .state import OpenBank, Origin


def _edited_alike(old: ModelItem, edited: ModelItem, new: ModelItem) -> ModelItem:
    """The `new` item, with each value that the user had changed in the `old` one."""
    if type(new) is not type(old) or new.n_categories != old.n_categories:
        raise InputError("It is another kind of item now.")
    changes = {key: x for key, x in edited.arguments.items() if not np.array_equal(x, old.arguments[key])}
    return new.replace(**changes)


def corrected(bank: OpenBank, read: Bank, origin: Origin) -> tuple[OpenBank, list[str]]:
    """The bank as it is now read, and the names of the items whose changes no longer fit."""
    old, given = bank.original, set(bank.renamed.values())
    # The rows of a file stay where they are, whichever column names them.
    is_same_rows = len(read) == len(old)
    names = read.names
    if is_same_rows:
        names = [was if was in given else now for was, now in zip(old, read, strict=True)]
    added = [name for name in bank.edits if name not in old]
    if len({*names, *added}) < len(names) + len(added):
        raise InputError("The file would name an item as you have named another. Rename yours first.")
    now_called = dict(zip(old if is_same_rows else names, names, strict=True)) | {x: x for x in added}
    labels = {name: read.labels.get(own, ()) for name, own in zip(names, read, strict=True)}
    rules = {name: read.rules[own] for name, own in zip(names, read, strict=True) if own in read.rules}
    population = old.population if bank.has_own_population else read.population
    original = Bank.from_stacks(names, read.stacks, labels, population, rules, read.details)

    edits, lost = {}, [name for name in sorted({*bank.dropped, *bank.edits}) if name not in now_called]
    for name, item in bank.edits.items():
        if name in added:
            edits[name] = item
        elif new := now_called.get(name):
            try:
                if (alike := _edited_alike(old[name], item, original[new])) != original[new]:
                    edits[new] = alike
            except InputError:
                lost.append(name)
    dropped = frozenset(now_called[name] for name in bank.dropped if name in now_called)
    if len(dropped) == len(original) + len(added):
        raise InputError("Only items that you have dropped would be left. Restore one first.")
    changed = Bank(edits)
    sources = np.array([bank.edits.position(name) if name in added else -1 for name in changed], int)
    details = details_at(bank.edits.details, sources)
    changed = Bank.from_stacks(
        changed.names, changed.stacks, changed.labels, rules=bank.edits.rules, details=details
    )
    described = {now_called.get(name, name): texts for name, texts in bank.described.items()}
    now = replace(bank, original=original, origin=origin, edits=changed, dropped=dropped, described=described)
    return now.counted(), lost
