"""The named models: one table of constraints on the item types."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Literal, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..errors import InputError
from .dichotomizations import Dichotomization, dichotomization_named
from .item import Item
from .nominal import NominalItem
from .parametric import ParametricItem

ModelItem = Item | NominalItem
"""What a named model makes, and what a bank holds."""
FIXED_AT = {"a": 1.0, "c": 0.0, "d": 1.0}


@dataclass(frozen=True)
class Model:
    """A named model: its `title`, which `parameters` are free, and its `dichotomization`.

    >>> model = MODELS["grm"]
    >>> model.parameters, model.dichotomization
    (('a', 'b', 'steps'), 'cumulative')
    """

    title: str
    parameters: tuple[str, ...]
    """The free ones. The rest stay at a = 1, c = 0, d = 1 and a single step of 0."""
    dichotomization: str = "adjacent"
    normal_title: str = ""
    """Its name with the normal ogive, if it has one."""
    shared_steps: bool = False
    item_type: type[ModelItem] = Item

    @property
    def rule(self) -> type[Dichotomization]:
        """The class that `dichotomization` names."""
        return dichotomization_named(self.dichotomization)

    @property
    def keywords(self) -> tuple[str, ...]:
        """All that `make_item` takes for this model."""
        scale = ("D", "ogive") if self.item_type is Item else ()
        return (*self.parameters, *scale, "labels", "lowest_score")

    @property
    def free_slopes(self) -> bool:
        """Whether each item has a slope of its own."""
        return bool({"a", "slopes"} & set(self.parameters))

    @property
    def has_asymptotes(self) -> bool:
        """Whether c or d is free."""
        return bool({"c", "d"} & set(self.parameters))

    @property
    def can_be_matched(self) -> bool:
        """Whether it lacks asymptotes, so that its likelihood at known θ has a single peak."""
        return set(self.parameters) <= {"a", "b", "steps"}

    def fits(self, item: ParametricItem) -> Array:
        """Whether `item`, or each item of a batch, keeps this model's constraints.

        >>> MODELS["rasch"].fits(Item(a=[1, 2]))
        array([ True, False])
        """
        return np.full(item.shape, self._admits(item))

    def _admits(self, item: ParametricItem) -> Array | bool:
        if type(item) is not self.item_type or not isinstance(item, Item):
            return type(item) is self.item_type
        ordered = "steps" in self.parameters and item.dichotomization == self.dichotomization
        if item.n_categories > 2 and not ordered:
            return False
        fixed = (getattr(item, name) == at for name, at in FIXED_AT.items() if name not in self.parameters)
        return reduce(and_, fixed, True)


# Narrower models come first: an item is named after the first that it fits.
MODELS = {
    "rasch": Model("Rasch model", ("b",), normal_title="One-parameter normal ogive"),
    "2pl": Model("Two-parameter logistic model", ("a", "b"), normal_title="Two-parameter normal ogive"),
    "3pl": Model(
        "Three-parameter logistic model", ("a", "b", "c"), normal_title="Three-parameter normal ogive"
    ),
    "4pl": Model(
        "Four-parameter logistic model", ("a", "b", "c", "d"), normal_title="Four-parameter normal ogive"
    ),
    "pcm": Model("Partial credit model", ("b", "steps")),
    "rsm": Model("Rating scale model", ("b", "steps"), shared_steps=True),
    "gpcm": Model("Generalized partial credit model", ("a", "b", "steps")),
    "grm": Model("Graded response model", ("a", "b", "steps"), "cumulative", "Normal-ogive graded model"),
    "sequential": Model(
        "Sequential model", ("a", "b", "steps"), "sequential", "Normal-ogive sequential model"
    ),
    "nominal": Model("Nominal model", ("slopes", "intercepts"), item_type=NominalItem),
}
UNNAMED = "No standard named model"


def general_model(kind: str) -> Model:
    """Ordered items that fit no named model go by their dichotomization."""
    return Model(f"general {kind}", ("a", "b", "c", "d", "steps"), kind)


def model_named(name: str) -> Model:
    model = MODELS.get(str(name).strip().lower())
    if model is None:
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
    return model


class _Scoring(TypedDict, total=False):
    labels: Sequence[object]
    lowest_score: int | None


class _Ordered(_Scoring, total=False):
    a: ArrayLike
    b: ArrayLike
    c: ArrayLike
    d: ArrayLike
    steps: ArrayLike
    D: ArrayLike
    ogive: str


class _Nominal(_Scoring, total=False):
    slopes: ArrayLike
    intercepts: ArrayLike


class _Either(_Ordered, _Nominal): ...


@overload
def make_item(
    model: Literal["rasch", "2pl", "3pl", "4pl", "pcm", "rsm", "gpcm", "grm", "sequential"],
    **parameters: Unpack[_Ordered],
) -> Item: ...
@overload
def make_item(model: Literal["nominal"], **parameters: Unpack[_Nominal]) -> NominalItem: ...
@overload
def make_item(model: str, **parameters: Unpack[_Either]) -> ModelItem: ...
def make_item(model: str, **parameters: object) -> ModelItem:
    """Make an `Item` or a `NominalItem` of a `model` in `MODELS`, from that model's own parameters.

    They are among `a`, `b`, `c`, `d` and `steps`, or for "nominal" `slopes` and `intercepts`. `D`, `ogive`,
    `labels` and `lowest_score` are as for `Item`. Arrays make a batch, with lists on the last axis.

    >>> make_item("3pl", a=1.4, b=0.3, c=0.2)
    Item(a=1.4, b=0.3, c=0.2)
    """
    spec = model_named(model)
    if unknown := [name for name in parameters if name not in spec.keywords]:
        raise InputError(
            f"The {model} model has no parameter {unknown[0]}. It has {', '.join(spec.parameters)}."
        )
    if missing := [
        name for name in spec.item_type.LISTS if name in spec.parameters and name not in parameters
    ]:
        raise InputError(f"The {model} model needs {' and '.join(missing)}, as a list of numbers.")
    if "dichotomization" in spec.item_type.SETTINGS:
        parameters["dichotomization"] = spec.dichotomization
    make: Callable[..., ModelItem] = spec.item_type
    return make(**parameters)


def _of_first_fit(item: ParametricItem, texts: Sequence[str], otherwise: str) -> str | Array:
    """For each item, the text of the first model that it fits."""
    first = np.full(item.shape, len(MODELS))
    for place, model in reversed(list(enumerate(MODELS.values()))):
        if (fits := model._admits(item)) is not False:
            np.copyto(first, place, where=fits)
    return np.array([*texts, otherwise])[first]


def model_of(item: ParametricItem) -> str | Array:
    """The key of the narrowest model that `item` fits, or "". A batch gives an array of its shape.

    >>> print(model_of(Item(a=2, c=0.2)))
    3pl
    """
    return _of_first_fit(item, list(MODELS), "")


def model_title(item: ParametricItem) -> str | Array:
    """The name in words of the model that `item` fits. A batch gives an array of its shape.

    >>> print(model_title(Item(steps=[-1, 1])))
    Partial credit model
    """
    normal = isinstance(item, Item) and item.ogive == "normal"
    titles = [(model.normal_title or UNNAMED) if normal else model.title for model in MODELS.values()]
    return _of_first_fit(item, titles, UNNAMED)
