"""A set of named items, with the same verbs as one item."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..items.models import MODELS, ModelItem
from ..markup import html_table
from ..numerals import label_numbers, write_number
from ..progress import Progress, quietly
from ..reading import Reading
from .answer_scales import turned_label
from .assembly import best_form, blueprint_for
from .bank_curves import BankCurves
from .bank_table import bank_rows, summary_rows
from .details import Details, details_at, edited_details
from .new_persons import persons_on
from .persons import person_scores
from .population import STANDARD, Population
from .responses import Responses
from .stacks import Rule, Stack, moved
from .sum_score_table import counting_of, sum_score_table

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_TO_TELL = 5
"""So few persons often lack a code by chance."""
_ITEM_TYPES = {model.item_type.__name__: model.item_type for model in MODELS.values()}


class Bank(BankCurves):
    """An ordered mapping of names to single items, held in stacks so that its verbs are fast at any size.

    Its `population` is that of the persons it is meant for. By default it is that of `items` if they are
    a bank, and otherwise N(0, 1). Its `details` are its file's other columns, such as Topic: by title,
    a text for each item. They go wherever the items go, and take no part in `==`.

    >>> bank = Bank({"q1": make_item("rasch", b=-1), "q2": make_item("2pl", a=2, b=1)})
    >>> bank["q2"]
    Item(a=2, b=1)
    """

    def __init__(self, items: Mapping[str, ModelItem], population: Population | None = None) -> None:
        if not isinstance(items, Mapping):
            raise InputError('A bank is made from names and items, such as Bank({"q1": item}).')
        if not isinstance(population, Population | None):
            raise InputError("Give the population as, for example, Population(mean=0, sd=2).")
        self.population: Population = population or (
            items.population if isinstance(items, Bank) else STANDARD
        )
        listed, groups = list(items.values()), defaultdict(list)
        for position, (name, item) in enumerate(items.items()):
            if not isinstance(item, ModelItem) or item.shape:
                raise InputError(f"{name!r} is not a single item. Make one with make_item.")
            groups[item.stack_key].append(position)
        self.names = list(items)
        self.stacks = [
            Stack(np.array(group), listed[group[0]].stack([listed[i] for i in group]))
            for group in groups.values()
        ]
        self.labels = {name: item.labels for name, item in items.items() if item.labels}
        self.rules: dict[str, Rule] = dict(items.rules) if isinstance(items, Bank) else {}
        self.details: Details = items.details if isinstance(items, Bank) else {}

    @classmethod
    def from_stacks(
        cls,
        names: Sequence[str],
        stacks: Sequence[Stack],
        labels: Mapping[str, Sequence[str]],
        population: Population = STANDARD,
        rules: Mapping[str, Rule] | None = None,
        details: Details | None = None,
    ) -> "Bank":
        """A bank of the `names` in order, their `stacks`, a `population`, `labels`, `rules` and `details`.

        >>> Bank.from_stacks(["easy", "hard"], bank.stacks, {})
        <Bank of 2 items: easy, hard>
        """
        bank = cls({}, population)
        bank.names, bank.stacks = list(names), list(stacks)
        bank.labels = {name: tuple(texts) for name, texts in labels.items() if texts}
        bank.rules = {name: rules[name] for name in names if any(rules.get(name, ()))} if rules else {}
        bank.details = details or {}
        return bank

    def __eq__(self, other: object) -> bool:
        differs = isinstance(other, Bank) and (other.population, other.rules) != (self.population, self.rules)
        return not differs and super().__eq__(other)

    def __repr__(self) -> str:
        return (
            f"<Bank of {len(self):,} items: {', '.join(map(str, self.names[:4]))}{', …' * (len(self) > 4)}>"
        )

    def _repr_html_(self) -> str:
        return html_table(f"A bank of {len(self):,} items", *summary_rows(self), len(self))

    def to_frame(self) -> "pd.DataFrame":
        """The plain table with the owner's own columns, by item. `read_bank` reads it back exactly.

        >>> bank.to_frame()[["model", "a", "b"]]  # doctest: +NORMALIZE_WHITESPACE
              model    a    b
        item
        q1    rasch  1.0 -1.0
        q2      2pl  2.0  1.0
        """
        import pandas as pd  # Slow to import, and only tables need it.

        header, *rows = bank_rows(self)
        return pd.DataFrame(rows, columns=header).set_index("item")

    def assemble(
        self,
        length: int,
        theta: float | Sequence[float],
        *,
        per: str | None = None,
        least: int = 0,
        most: int | None = None,
        keep: Collection[str] = (),
        avoid: Collection[str] = (),
    ) -> "Bank":
        """The `length` items with the most mean information over the range `theta`, or at one θ.

        Of each topic in the column `per`, the form has from `least` to `most` items. It holds the items in
        `keep`, and none in `avoid`. If no form can, the error says why.

        >>> bank.assemble(1, theta=(0, 2))
        <Bank of 1 items: q2>
        """
        return self.taken(best_form(self, length, theta, blueprint_for(self, per, least, most, keep, avoid)))

    def sum_score_table(self, lowest_code: int | None = None) -> "pd.DataFrame":
        """Each sum's `theta` and `se`: the EAP and its SD for a person of whom only that sum is known.

        Answers count as the items' `codes`, those of a reversed item after they are turned round.
        `lowest_code` is what people write for the lowest answer, if the bank does not say.

        >>> bank.sum_score_table()["theta"].round(2).tolist()
        [-0.72, -0.02, 1.08]
        """
        import pandas as pd

        sums, theta, se = sum_score_table(self, counting_of(self, lowest_code))
        return pd.DataFrame({"theta": theta, "se": se}, pd.Index(sums, name="sum"))

    def taken(self, positions: Array) -> "Bank":
        """The items at these `positions`, in that order.

        >>> bank.taken(np.array([1, 0]))
        <Bank of 2 items: q2, q1>
        """
        names, places = [self.names[position] for position in positions.tolist()], np.full(len(self), -1)
        places[positions] = np.arange(len(positions))
        labels, details = {x: self.labels.get(x, ()) for x in names}, details_at(self.details, positions)
        return Bank.from_stacks(
            names, moved(self.stacks, places), labels, self.population, self.rules, details
        )

    def scores(
        self,
        responses: "Responses | pd.DataFrame",
        method: str = "eap",
        *,
        mean: float | None = None,
        sd: float | None = None,
        lowest_code: int | str | None = None,
        missing: float | str | Collection[float | str] = (),
        blanks: str | None = None,
        keyed_items: str | None = None,
        reversed_items: str | None = None,
        stray_codes: str | None = None,
        unknown_options: str | None = None,
        progress: Progress = quietly,
    ) -> "pd.DataFrame":
        """Score persons on these items: a row of `theta` and `se` for each of theirs, with their index.

        `responses` has a column for each item that was given, under its name, holding the item's `codes`
        or labels. `method` is "eap", "ml" or "wle". `mean` and `sd` replace the bank's own for EAP.
        `lowest_code` is what the data write for the bank's lowest code, and `missing` lists codes or words
        for no answer. Any other cell that its item cannot have is refused, unless `stray_codes` is "missing".
        The bank of a fit applies that fit's key and its rule for `blanks`, "missing" or "wrong". Where the
        cells do not tell, `keyed_items` says whether they are "options" or "scores". `unknown_options` says
        whether answers that are none of its options are "wrong" or "missing". It reverses what the fit
        reversed, unless `reversed_items` is "reversed" rather than "given".

        Both are NaN for a person without answers, and where there is no peak or several are equally high.

        >>> bank.scores(pd.DataFrame({"q1": [1, 1], "q2": [0, None]}, index=["Ann", "Bob"])).round(2)
             theta    se
        Ann  -0.06  0.79
        Bob   0.26  0.93
        """
        population = self.with_population(mean, sd).population
        reading = Reading(
            {"lowest_code": lowest_code, "missing": missing, "stray_codes": stray_codes}
            | {"blanks": blanks, "keyed_items": keyed_items, "reversed_items": reversed_items}
            | {"unknown_options": unknown_options}
        )
        persons, answered = persons_on(self, responses, reading)
        if len(answered) >= _FEWEST_TO_TELL:
            reading.raise_doubts()
        for doubt in reading.doubts:
            reading.caution(f"{doubt} The first of these was taken.")
        reading.warn()
        return person_scores(persons, answered, method, population, progress).to_frame(responses.index)

    def with_population(self, mean: float | None = None, sd: float | None = None) -> "Bank":
        """A copy whose population has another `mean`, another `sd`, or both.

        >>> bank.with_population(sd=2).population
        Population(mean=0.0, sd=2.0)
        """
        own = self.population
        population = Population(own.mean if mean is None else mean, own.sd if sd is None else sd)
        return Bank.from_stacks(self.names, self.stacks, self.labels, population, self.rules, self.details)

    def edited(self, changes: Mapping[str, ModelItem | None]) -> "Bank":
        """A copy in which `changes` replace or add items by name, or drop them by giving None.

        >>> bank.edited({"q1": None, "q3": make_item("rasch")})
        <Bank of 2 items: q2, q3>
        """
        return self._edit(changes)[0] if changes else self

    def _edit(self, changes: Mapping[str, ModelItem | None]) -> tuple["Bank", Array]:
        """The edited copy, and the position in it of each item of this bank; −1 if dropped or replaced."""
        new, stays = Bank({name: x for name, x in changes.items() if x is not None}), np.ones(len(self), bool)
        changed = {name: self._positions[name] for name in changes if name in self}
        stays[[position for name, position in changed.items() if name not in new]] = False
        names, moves = list(compress(self.names, stays.tolist())), stays.cumsum() - 1
        added = {
            name: position for position, name in enumerate((x for x in new if x not in self), len(names))
        }
        places = np.array([added[name] if name in added else moves[changed[name]] for name in new], int)
        moves[list(changed.values())] = -1
        stacks = moved(new.stacks, places) + moved(self.stacks, moves)
        labels = {name: texts for name, texts in self.labels.items() if name not in changes} | new.labels
        rules = self.rules | changes.rules if isinstance(changes, Bank) else self.rules
        sources = np.append(np.flatnonzero(stays), np.full(len(added), -1))
        details = edited_details(self.details, sources, getattr(changes, "details", {}), places)
        return Bank.from_stacks([*names, *added], stacks, labels, self.population, rules, details), moves

    def labelled_as_written(self, turned: Mapping[str, float]) -> "Bank":
        """A copy whose reversed items bear the codes that people write, to score answers as they come.

        `turned` is that of the `Responses` which the items were fitted to.

        >>> fitted = Bank({"q": make_item("pcm", steps=[-1, 1], labels=[1, 2, 3])})
        >>> fitted.labelled_as_written({"q": 4})["q"].labels
        ('3', '2', '1')
        """
        labels, rules = dict(self.labels), dict(self.rules)
        for name in turned.keys() & labels.keys():
            if all(map(label_numbers, labels[name])):
                labels[name] = tuple(turned_label(label, turned[name]) for label in labels[name])
            elif float(turned[name]).is_integer():
                rules[name] = rules.get(name, Rule())._replace(subtract_from=write_number(turned[name]))
        return Bank.from_stacks(self.names, self.stacks, labels, self.population, rules, self.details)

    def renamed(self, old: str, new: str) -> "Bank":
        """A copy in which the item `old` is called `new`.

        >>> bank.renamed("q1", "easy")
        <Bank of 2 items: easy, q2>
        """
        labels = {new if name == old else name: texts for name, texts in self.labels.items()}
        rules = {new if name == old else name: rule for name, rule in self.rules.items()}
        names = [new if name == old else name for name in self]
        return Bank.from_stacks(names, self.stacks, labels, self.population, rules, self.details)

    def to_dict(self) -> dict[str, object]:
        """The bank as plain lists and texts, fit for JSON.

        >>> bank.to_dict()["names"]
        ['q1', 'q2']
        """
        stacks = [
            {"type": type(items).__name__, "positions": positions.tolist()}
            | {name: np.asarray(value).tolist() for name, value in items.arguments.items()}
            for positions, items in self.stacks
        ]
        return {
            "names": self.names,
            "labels": self.labels,
            "stacks": stacks,
            "rules": {name: list(rule) for name, rule in self.rules.items()},
            "population": asdict(self.population),
            "details": self.details,
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Bank":
        """The bank that `to_dict` has `stored`.

        >>> Bank.from_dict(bank.to_dict()) == bank
        True
        """
        stacks = [
            Stack(np.array(each.pop("positions")), _ITEM_TYPES[each.pop("type")](**each))
            for each in map(dict, stored["stacks"])
        ]
        rules = {name: Rule.from_list(rule) for name, rule in stored.get("rules", {}).items()}
        population = Population(**stored.get("population", {}))
        return cls.from_stacks(
            stored["names"], stacks, stored["labels"], population, rules, stored.get("details")
        )


def as_bank(items: Mapping[str, ModelItem]) -> Bank:
    return items if isinstance(items, Bank) else Bank(items)
