"""Persons' answers to items."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..columns import Column, meaning
from ..errors import InputError
from ..markup import SHOWN, html_table
from ..numerals import JOINER, quoted, some, write_number
from ..texts import is_missing
from .answer_scales import Recoding, as_code, turning_sums, written_code
from .history import History, attach
from .rare_answers import FEWEST_TO_SHOW
from .real_marks import turned_marks, turning_sum
from .stacks import Rule

if TYPE_CHECKING:
    import pandas as pd

NO_ANSWER = -1


class Chosen(NamedTuple):
    """What the persons chose on a multiple-choice item."""

    options: Sequence[str]
    key: Sequence[str]
    """The options that count as right."""
    picks: Array
    """For each person, a place in `options`, or `NO_ANSWER`."""
    versions: Sequence[str] = ()
    """For each option, the version of the test that offered it, if the versions have a key each."""

    @property
    def common(self) -> list[str]:
        """The options that a bank may keep. What few have written may be a person's own words."""
        counts = np.bincount(self.picks[self.picks > NO_ANSWER], minlength=len(self.options))
        return [
            x for x, times in zip(self.options, counts, strict=True) if len(x) == 1 or times >= FEWEST_TO_SHOW
        ]


class Groups(NamedTuple):
    title: str
    names: Sequence[str]
    members: Array
    """For each person, a place in `names`, or `NO_ANSWER`."""


@dataclass(frozen=True, eq=False)
class Responses:
    """Persons' answers to items, as `read_responses` and `simulate_responses` give them.

    >>> table = pd.DataFrame({"q1": [1, 0, 1], "q2": [0, None, 1]}, index=["Ann", "Bob", "Cy"])
    >>> responses = read_responses(table)
    >>> responses.answers.tolist(), responses.persons
    ([[1, 0], [0, -1], [1, 1]], ['Ann', 'Bob', 'Cy'])
    """

    answers: Array
    """Persons × items: each answer's place in `codes`, or `NO_ANSWER`."""
    codes: Sequence[float]
    """The codes in use, in ascending order. Whole ones are ints."""
    items: Sequence[str]
    persons: Sequence[str] | None = None
    """IDs, if the file had them."""
    notes: Sequence[str] = ()
    """What was done to the data in reading it."""
    row_labels: "pd.Index | Array | None" = None
    """The index of the table that they came from, unless a column held the IDs."""
    constant: Sequence[Column] = ()
    """The items that were left out because all answered them alike. A bank still scores them."""
    labels: Mapping[str, Mapping[float, str]] = field(default_factory=dict)
    """The words that the codes stand for, by item."""
    chosen: Mapping[str, Chosen] = field(default_factory=dict)
    """For each item that was scored by a key."""
    groups: Groups | None = None
    turned: Mapping[str, float] = field(default_factory=dict)
    """For each reversed item, the sum of any code and the one that was written for it."""
    recodings: Mapping[str, Recoding] = field(default_factory=dict)
    """What `recoded` has done to each item, in the codes as they were written."""
    missing: Sequence[str] = ()
    """The codes and words that were read as no answer on every item."""
    blanks_are_wrong: bool = False
    earlier_rules: Mapping[str, Rule] = field(default_factory=dict)
    """How the items were scored before `to_frame`, if they were read from its table."""
    rare: Collection[str] = ()
    """The meanings of the cells that so few persons gave that they could tell who it was."""
    identity: Sequence[Column] = ()
    """The columns that say who each person is, such as her name, number and class."""
    ids: Sequence[str] = ()
    """The titles of those among them that make up `persons`."""
    skipped: Mapping[str, Array] = field(default_factory=dict)
    """By item, whether each person left a blank that counts as wrong."""
    marks: Mapping[str, Column] = field(default_factory=dict)
    """The real marks of the items whose codes stand for them in a fit: as bands, or as wrong and right."""
    full_marks: Mapping[str, float] = field(default_factory=dict)
    """What the items are worth, as far as the file says."""
    items_as_read: Sequence[str] = ()
    """The `items` and the `constant` ones, in the order of the file."""

    @classmethod
    def from_categories(cls, categories: Array, codes: Mapping[str, Sequence[float]]) -> "Responses":
        """Responses from persons × items of categories 0..m or −1, and each item's name with its codes.

        >>> Responses.from_categories(np.array([[0, 2]]), {"q1": [0, 1], "q2": [1, 2, 4]}).to_frame().values
        array([[0., 4.]])
        """
        shared = sorted(set().union(*codes.values()))
        answers = np.empty(categories.shape, np.min_scalar_type(-len(shared) - 1))
        for i, own in enumerate(codes.values()):
            answers[:, i] = places_among(shared, own)[categories[:, i]]
        return cls(answers, shared, list(codes))

    def __repr__(self) -> str:
        return (
            f"<Responses: {len(self.answers):,} persons, {len(self.items)} items, codes {list(self.codes)}>"
        )

    def _repr_html_(self) -> str:
        counts = self.counts[:SHOWN].tolist()
        rows = [
            [name, len(self.answers) - sum(own), *own] for name, own in zip(self.items, counts, strict=False)
        ]
        title = f"Responses of {len(self.answers):,} persons to {len(self.items):,} items, counted by code"
        return html_table(
            title, ["item", "missing", *map(str, self.codes)], rows, len(self.items), self.notes
        )

    @property
    def index(self) -> "pd.Index":
        """What tables of persons are indexed by: a DataFrame's own index, the IDs, or else rows from 1."""
        import pandas as pd  # Slow to import, and only tables need it.

        if isinstance(self.row_labels, pd.Index):
            return self.row_labels
        if len(self.ids) > 1:
            levels = {x.title: np.array(x.texts, object)[x.cells] for x in self.identity}
            return pd.MultiIndex.from_arrays([levels[title] for title in self.ids], names=list(self.ids))
        title, names = self.first_column
        return pd.Index(names, name=title)

    @property
    def first_column(self) -> tuple[str, list[Any]]:
        """The title and the cells of the column that says who each person is."""
        has_ids = self.row_labels is None and self.persons
        return "person" if has_ids else "row", self._row_names.tolist()

    def labels_of(self, item: str, codes: Sequence[float]) -> list[str]:
        """What an item's codes are called: their words, or else their numbers. A joined code has them all.

        >>> responses.labels_of("q1", [0, 1])
        ['0', '1']
        """
        words, joined = self.labels.get(item, {}), self.recoding_of(item)
        members = (sorted([code, *(x for x in joined if joined[x] == code)]) for code in codes)
        return [JOINER.join(words.get(x) or write_number(x) for x in own) for own in members]

    def written(self, item: str, code: float) -> float:
        """What the file writes for a present `code` of an `item`. The two differ only if it was reversed.

        >>> responses.reversed(["q1"]).written("q1", 0)
        1
        """
        return written_code(self.turned, item, code)

    def recoding_of(self, item: str) -> Recoding:
        """What `recoded` has done to an `item`, in the present codes.

        >>> responses.recoded({"q1": {0: None}}).reversed(["q2"]).recoding_of("q1")
        {0: None}
        """
        return self._mirrored(item, self.recodings.get(item, {}))

    @property
    def rules(self) -> dict[str, Rule]:
        """What a bank must know to score other persons' answers as these were scored."""
        found = {}
        for name in self.items:
            options, key = self.chosen[name][:2] if name in self.chosen else ((), ())
            others, right = [x for x in options if x not in key], set(map(meaning, key))
            if name in self.turned:
                key, others = others, list(key)
            words = self.labels.get(name, {})
            dropped = [
                text
                for code, to in self.recoding_of(name).items()
                if to is None
                for text in (write_number(self.written(name, code)), *filter(None, [words.get(code)]))
            ]
            common = self.chosen[name].common if name in self.chosen else ()
            wrong = (x for x in others if x in common or is_missing(x) or meaning(x) in right)
            earlier = self.earlier_rules.get(name, Rule())
            found[name] = Rule(
                tuple(key) or earlier.key,
                tuple(wrong) or earlier.wrong,
                tuple(dict.fromkeys([*earlier.missing, *self.missing, *dropped])),
                self.blanks_are_wrong or earlier.blanks_are_wrong,
            )
        return found

    def _mirrored(self, item: str, recoding: Recoding) -> Recoding:
        """A recoding turned from present codes to written ones, or back."""
        return {
            self.written(item, code): None if to is None else self.written(item, to)
            for code, to in recoding.items()
        }

    def to_frame(self) -> "pd.DataFrame":
        """The codes as floats, with a row for each person and a column for each item; NaN where missing.

        Its `attrs` remember labels, keys, and what was reversed or joined, for a fit or a bank that takes it.

        >>> responses.to_frame()
              q1   q2
        Ann  1.0  0.0
        Bob  0.0  NaN
        Cy   1.0  1.0
        """
        import pandas as pd

        real = self.unbanded
        codes = np.append(real.codes, np.nan)[real.answers]
        frame = pd.DataFrame(codes, index=self.index, columns=list(self.items), copy=False)
        histories = {
            name: History(
                real.codes,
                self.turned.get(name),
                real.labels.get(name, {}),
                self.recodings.get(name, {}),
                rule,
            )
            for name, rule in self.rules.items()
        }
        attach(frame, histories)
        return frame

    @property
    def has_marks(self) -> bool:
        """Whether this is a test with a key or with marks, rather than a questionnaire.

        >>> responses.has_marks
        False
        """
        return bool(self.chosen or self.full_marks or self.marks)

    @cached_property
    def unbanded(self) -> "Responses":
        """The same responses with the real `marks` as their codes. They are for sums, and not for a fit.

        >>> responses.unbanded.codes
        [0, 1]
        """
        if not self.marks:
            return self
        real = {i: self.marks[name] for i, name in enumerate(self.items) if name in self.marks}
        others = (code for i, own in enumerate(self.used_codes) if i not in real for code in own)
        codes = sorted({*others, *(as_code(x) for column in real.values() for x in column.tally)})
        answers = places_among(codes, self.codes).astype(np.min_scalar_type(-len(codes) - 1))[self.answers]
        for i, column in real.items():
            places = np.searchsorted(codes, column.values.round(9))[column.cells]
            answers[:, i] = np.where(self.answers[:, i] == NO_ANSWER, NO_ANSWER, places)
        labels = {name: own for name, own in self.labels.items() if name not in self.marks}
        constant = [self.marks.get(column.title, column) for column in self.constant]
        return replace(self, answers=answers, codes=codes, labels=labels, constant=constant, marks={})

    def _column(self, item: int) -> Column:
        texts, values = ["", *self.labels_of(self.items[item], self.codes)], np.append(np.nan, self.codes)
        return Column(str(self.items[item]), self.answers[:, item] + 1, texts, values, self._row_names)

    @cached_property
    def _row_names(self) -> Array:
        labels = self.persons if self.row_labels is None else self.row_labels
        return np.arange(1, len(self.answers) + 1) if labels is None else np.array(labels, object)

    @property
    def columns(self) -> list[Column]:
        """Every item that was read, the `constant` ones too."""
        return [*map(self._column, range(len(self.items))), *self.constant]

    @cached_property
    def counts(self) -> Array:
        """How often each item (rows) got each code (columns)."""
        places = range(len(self.codes))
        if len(self.answers) < 5000:
            return np.column_stack([(self.answers == k).sum(axis=0) for k in places])
        return np.array([[np.count_nonzero(own == k) for k in places] for own in self.answers.T.copy()])

    @cached_property
    def used_codes(self) -> list[list[float]]:
        """For each item, the codes that it got."""
        return [[code for code, count in zip(self.codes, row, strict=True) if count] for row in self.counts]

    @cached_property
    def categories(self) -> Array:
        """The answers as categories 0..m of each item, skipping the codes that it never got."""
        categories = self.answers.copy()
        for i in np.flatnonzero(~self.counts.all(axis=1)):
            renumbered = np.append(np.cumsum(self.counts[i] > 0) - 1, NO_ANSWER)
            categories[:, i] = renumbered[self.answers[:, i]]
        return categories

    @cached_property
    def answered(self) -> Array:
        """Whether each person gave any answer."""
        return np.asarray((self.answers > NO_ANSWER).any(axis=1))

    def reversed(self, names: Collection[str]) -> "Responses":
        """A copy with the items in `names` turned round, so that the lowest code becomes the highest.

        >>> responses.reversed(["q1"]).to_frame()["q1"].tolist()
        [0.0, 1.0, 0.0]
        """
        recoded, labels, sums = [], dict(self.labels), dict(self.turned)
        recodings = list(map(self.recoding_of, self.items))
        for name, used, total in zip(
            self.items, self.used_codes, turning_sums(self.counts, self.codes, recodings), strict=True
        ):
            is_banded = name in self.marks and name not in self.chosen
            total = self.turned.get(name, turning_sum(self.marks[name]) if is_banded else total)
            turned = {code: as_code(total - code) for code in used if name in names}
            recoded.append([turned.get(code, code) for code in self.codes])
            if turned and sums.pop(name, None) is None:
                sums[name] = as_code(total)
            if turned and name in labels:
                labels[name] = {as_code(total - x): word for x, word in labels[name].items()}
        earlier = {
            name: rule._replace(key=rule.wrong, wrong=rule.key) if name in names else rule
            for name, rule in self.earlier_rules.items()
        }
        marks = {name: turned_marks(own) if name in names else own for name, own in self.marks.items()}
        turned_round = self._with_codes(recoded)
        return replace(turned_round, labels=labels, turned=sums, earlier_rules=earlier, marks=marks)

    def _with_codes(self, recoded: Sequence[Sequence[float | None]]) -> "Responses":
        """A copy in which each item's `codes` have become what `recoded` says."""
        codes, answers = sorted({x for own in recoded for x in own if x is not None}), self.answers.copy()
        for i, own in enumerate(recoded):
            places = np.array([NO_ANSWER if x is None else codes.index(x) for x in [*own, None]])
            answers[:, i] = places[self.answers[:, i]]
        return replace(self, answers=answers, codes=codes)

    def recoded(self, changes: Mapping[str, Recoding]) -> "Responses":
        """A copy with codes of some items joined into others, or with None taken for no answer.

        `changes` has the present codes, by item. {3: 2, 2: 1} joins all three. Unknown items are passed over.

        >>> ratings = Responses.from_categories(np.array([[0], [1], [2], [3]]), {"q": [1, 2, 3, 6]})
        >>> joined = ratings.recoded({"q": {3: 2, 6: None}})
        >>> joined.to_frame()["q"].tolist(), joined.labels_of("q", [1, 2])
        ([1.0, 2.0, 2.0, nan], ['1', '2 + 3'])
        """
        recodings, recoded, done = dict(self.recodings), [], dict[str, list[str]]()
        for name in self.items:
            own = self._checked(name, changes[name]) if changes.get(name) else {}
            recoded.append([own.get(code, code) for code in self.codes])
            if own:
                recodings[name] = self._mirrored(name, own)
                for text in self._told(name, {x: own[x] for x in changes[name] if x in own}):
                    done.setdefault(text, []).append(name)
        dropped = {x for own in recoded for x, to in zip(self.codes, own, strict=True) if to is None}
        # A code that meant no answer leaves the scale, unless another item still has it.
        recoded = [
            [
                None if x in dropped and x not in used and x == to else to
                for x, to in zip(self.codes, own, strict=True)
            ]
            for own, used in zip(recoded, self.used_codes, strict=True)
        ]
        notes = [*self.notes, *(f"On {some(names)}, {text}." for text, names in done.items())]
        return replace(self._with_codes(recoded), recodings=recodings, notes=notes)

    def _checked(self, item: str, changes: Recoding) -> Recoding:
        """The changes together with those made before, and with each code going straight to where it ends."""
        if item in self.chosen:
            raise InputError(f"{quoted(item)} is scored by a key, so it has no codes to join or drop.")
        steps = {**self.recoding_of(item), **{x: to for x, to in changes.items() if x != to}}
        ends = {}
        for code, end in steps.items():
            for _ in steps:
                end = None if end is None else steps.get(end, end)
            if end in steps:
                raise InputError(f"On {quoted(item)}, {code:g} is joined in a circle. Let one code stay.")
            if end is not None and end not in self.codes and code in self.codes:
                raise InputError(f"On {quoted(item)}, {code:g} cannot join {end:g}, which is no code here.")
            ends[code] = end
        return {code: end for code, end in ends.items() if code in self.codes or code not in changes}

    def _told(self, item: str, changes: Recoding) -> list[str]:
        """Codes go by their words, or as they were written."""
        words = self.labels.get(item, {})

        def called(code: float) -> str:
            return quoted(words[code]) if code in words else write_number(self.written(item, code))

        return [
            f"{called(code)} was " + ("read as no answer" if to is None else f"joined with {called(to)}")
            for code, to in changes.items()
        ]

    def only(self, items: Collection[str]) -> "Responses":
        """The same persons' answers to some of the `items`, which keep their order and their codes.

        >>> responses.only(["q2"])
        <Responses: 3 persons, 1 items, codes [0, 1]>
        """
        if strangers := sorted(set(items) - set(self.items)):
            raise InputError(f"These are not among the items: {some(strangers)}.")
        places = [i for i, name in enumerate(self.items) if name in items]
        names = [self.items[i] for i in places]
        by_item: dict[str, Any] = {
            part: {name: own for name, own in getattr(self, part).items() if name in names}
            for part in ("labels", "chosen", "turned", "recodings", "skipped", "marks", "full_marks")
        }
        return replace(self, answers=self.answers[:, places], items=names, constant=(), **by_item)


def places_among(codes: Sequence[float], own: Sequence[float]) -> Array:
    """Where each of `own` stands in the ascending `codes`. Indexed by `NO_ANSWER`, it gives `NO_ANSWER`."""
    return np.append(np.searchsorted(codes, own), NO_ANSWER)
