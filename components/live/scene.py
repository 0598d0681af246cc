"""A scene: the frozen value of all that one page shows."""

import dataclasses
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np

from irtcore import InputError
from irtcore.arrays import Array
from irtcore.numerals import subscript

from .addresses import link_to
from .documents import Document, T
from .fields import OVERLAYS, PRESENTATION, AnyField, Number, Numbers, Track, Values

KEPT = "kept"
"""The part of a link that holds the values set aside, such as the slopes while the model is Rasch's."""


@dataclass(frozen=True, eq=False)
class Form:
    """The fields of a page, and the rules that fit their values to each other."""

    path: str
    title: str
    fields: Sequence[AnyField]
    _: KW_ONLY
    presets: Mapping[str, str] = field(default_factory=dict)
    """Titles and link queries. The page opens on the first."""
    migrate: Callable[[dict[str, str]], dict[str, str]] = lambda given: given
    """Gives a link that an earlier release wrote the meaning that it had."""
    settle: Callable[["Scene"], "Scene"] = lambda scene: scene
    """Fits the fields to each other, or raises InputError."""
    unused: Callable[["Scene"], Collection[str]] = lambda scene: ()
    """Fields that mean nothing in this scene. They keep their values for when they do again."""
    on_change: Callable[["Scene", "Scene", str], "Scene"] = lambda before, after, name: after
    """What else follows when the user sets the named field."""
    view_fields: Collection[str] = ("view",)
    """The fields that say which view is open. Reset leaves them alone."""
    carry_over: Callable[["Scene", "Scene"], "Scene"] = lambda before, example: example
    """Gives an example what only the other views show of the scene that it replaces."""

    @cached_property
    def all_fields(self) -> dict[str, AnyField]:
        return {each.name: each for each in (*self.fields, *OVERLAYS, *PRESENTATION)}


class Slider(NamedTuple):
    field: Number | Numbers
    place: int | None
    """Its place in a list of numbers."""
    value: float
    track: Track

    @property
    def symbol(self) -> str:
        index = "" if self.place is None else subscript(self.place + getattr(self.field, "first", 1))
        return (self.field.symbol or self.field.name) + index

    @property
    def title(self) -> str:
        return f"{self.symbol} {self.field.label}".strip()


@dataclass(frozen=True)
class Scene:
    form: Form
    values: Values
    stored: Mapping[str, str] = field(default_factory=dict)
    """Documents as the browser sent them."""
    written: Mapping[Document[Any], Any] = field(default_factory=dict)
    """Documents that this request has changed."""
    opened: frozenset[str] = frozenset()
    """The names of those among them that replace another, which the browser then keeps beside them."""
    swept: tuple[Slider, Array] | None = None
    unreadable: list[str] = field(default_factory=list, compare=False)
    """Stored documents that were damaged or too new, so that their defaults stand in."""
    _loaded: dict[str, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def default(cls, form: Form, stored: Mapping[str, str]) -> "Scene":
        return cls(form, {name: each.default for name, each in form.all_fields.items()}, stored)

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def replace(self, **values: object) -> "Scene":
        return dataclasses.replace(self, values={**self.values, **values})

    def document(self, document: Document[T]) -> T:
        if document in self.written:
            return self.written[document]
        return self.as_sent(document)

    def as_sent(self, document: Document[T]) -> T:
        if document.name not in self._loaded:
            self._loaded[document.name] = self._load(document)
        return self._loaded[document.name]

    def _load(self, document: Document[T]) -> T:
        if text := self.stored.get(document.name):
            try:
                return document.read(text)
            except (ValueError, LookupError, TypeError):
                self.unreadable.append(document.name)
        return document.default()

    def write(self, document: Document[T], value: T) -> "Scene":
        """Change a document."""
        return dataclasses.replace(self, written={**self.written, document: value})

    def open(self, document: Document[T], value: T) -> "Scene":
        """Put another document in its place."""
        return dataclasses.replace(self.write(document, value), opened=self.opened | {document.name})

    @cached_property
    def used_fields(self) -> list[AnyField]:
        unused = self.form.unused(self)
        return [each for name, each in self.form.all_fields.items() if name not in unused]

    @cached_property
    def in_use(self) -> Values:
        """The values, with its default in place of each that is set aside."""
        return {
            **self.values,
            **{name: self.form.all_fields[name].default for name in self.form.unused(self)},
        }

    @cached_property
    def sliders(self) -> dict[str, Slider]:
        found = {}
        for each in self.used_fields:
            if isinstance(each, Number | Numbers) and each.track:
                track, value = (
                    each.track(self.in_use) if callable(each.track) else each.track,
                    self[each.name],
                )
                if isinstance(each, Numbers):
                    for place, number in enumerate(value):
                        found[f"{each.prefix or each.name}{place + each.first}"] = Slider(
                            each, place, number, track
                        )
                else:
                    found[each.name] = Slider(each, None, value, track)
        return found

    def set(self, name: str, text: str) -> "Scene":
        """Set a field or a slider from text, as in a link or a box."""
        if name in self.form.all_fields:
            return self.replace(**{name: self.form.all_fields[name].parse(text)})
        if name not in self.sliders:
            raise InputError("This page has no such setting.")
        numbers, place, _, _ = self.sliders[name]
        values = list(self[numbers.name])
        values[place or 0] = numbers.parse_one(text)
        return self.replace(**{numbers.name: tuple(values)})

    def sweep(self, name: str, position: int | None = None) -> "Scene":
        """This scene in row 0, followed by a row for each position of a slider, or for just one."""
        if name not in self.sliders:
            raise InputError("This scene has no such slider.")
        slider = self.sliders[name]
        positions = slider.track.positions
        if position is not None:
            positions = positions.take([position], mode="clip")
        return dataclasses.replace(self, swept=(slider, np.append(slider.value, positions)))

    @property
    def positions(self) -> Array:
        """The value of the swept slider in each row."""
        assert self.swept
        return self.swept[1]

    @property
    def is_on_examples(self) -> bool:
        """Whether its documents are examples, and not the user's.

        assets/requests.js goes by the same rule.
        """
        return bool(self["following"] or (self["lesson"] and not self["yours"]))

    def without(self, fields: Sequence[AnyField]) -> "Scene":
        return self.replace(**{each.name: each.default for each in fields})

    def taking(self, other: "Scene", names: Collection[str]) -> "Scene":
        """This scene with another scene's values in those of the named fields that the page has."""
        return self.replace(**{name: other[name] for name in names if name in other.values})

    def still(self) -> "Scene":
        return dataclasses.replace(self, swept=None)

    def live(self, name: str) -> Array:
        """A number as an array of shape (rows, 1), or a list of numbers as (rows, 1, length)."""
        values = np.array(self[name], dtype=float)[None, None]
        if self.swept and self.swept[0].field.name == name:
            slider, positions = self.swept
            values = values.repeat(len(positions), axis=0)
            values[(slice(None), 0) if slider.place is None else (slice(None), 0, slider.place)] = positions
        return values

    def query(self, *, presentation: bool = True) -> str:
        """The link to this scene. It spells out every number, so it does not depend on their defaults."""
        pairs = [
            (each.name, each.write(self[each.name]))
            for each in self.used_fields
            if each.is_named(self.values) and (presentation or each not in PRESENTATION)
        ]
        aside = [
            (each.name, each.write(self[each.name]))
            for each in self.form.fields
            if each.in_link and self[each.name] != self.in_use[each.name]
        ]
        return urlencode(pairs + [(KEPT, urlencode(aside, safe=","))] * bool(aside), safe=",")

    def shows_the_same_as(self, other: "Scene") -> bool:
        """Apart from how it is displayed."""
        return other.form is self.form and all(
            self[each.name] == other[each.name]
            for each in self.used_fields
            if each.in_link and not each.display
        )

    def link(self, fragment: str = "") -> str:
        private = {name: each.default for name, each in self.form.all_fields.items() if each.private}
        return link_to(self.form.path, self.replace(**private).query(), fragment)

    def describe(self, but: Collection[str] = ()) -> str:
        parts = (each.describe(self[each.name]) for each in self.used_fields if each.name not in but)
        return "; ".join(part for part in parts if part)
