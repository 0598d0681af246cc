"""Results that are worked out on demand, and are written to JSON and read back by their annotations."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cached_property
from inspect import get_annotations
from types import NoneType, UnionType
from typing import Any, Self, TypeVar, get_args, get_origin

import numpy as np

from ..arrays import Array
from ..scoring.bank import Bank

T = TypeVar("T")


class stored(cached_property[T]):
    """A cached property that is kept when its `Result` is stored, so it must hold no person's row."""


class Result:
    """A result whose annotated attributes and `stored` properties outlast its responses."""

    def detached(self, **changes: object) -> Self:
        """A copy without the responses, in which every part is worked out or is one of the `changes`.

        >>> hasattr(found.detached(), "responses")
        False
        """
        kept = {name: getattr(self, name) for name in _parts(type(self)) if name not in changes}
        return _of_parts(type(self), kept | changes)


def _of_parts(kind: type[T], parts: Mapping[str, object]) -> T:
    result = object.__new__(kind)
    vars(result).update(parts)
    return result


def _parts(kind: type) -> dict[str, Any]:
    """The annotation of each part of a dataclass, a named tuple or a `Result`."""
    if is_dataclass(kind):
        return {each.name: each.type for each in fields(kind)}
    parts = dict[str, Any]()
    for each in reversed(kind.__mro__):
        parts |= get_annotations(each)
        parts |= {
            x: own.func.__annotations__["return"] for x, own in vars(each).items() if type(own) is stored
        }
    return parts


def to_plain(value: object) -> Any:
    """The value as lists, dicts, texts and numbers."""
    if isinstance(value, Bank):
        return value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: to_plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(to_plain, value))
    if isinstance(value, Result) or is_dataclass(value):
        return {name: to_plain(getattr(value, name)) for name in _parts(type(value))}
    return value


def _array(plain: list[Any]) -> Array:
    array = np.array(plain)
    return array.astype(float) if array.dtype == object else array


def _instance(kind: Any, plain: Any) -> Any:
    parts = _parts(kind)
    if issubclass(kind, tuple):
        return kind(*map(from_plain, parts.values(), plain))
    if issubclass(kind, Result):
        return _of_parts(kind, {name: from_plain(hint, plain.get(name)) for name, hint in parts.items()})
    return kind(**{name: from_plain(hint, plain[name]) for name, hint in parts.items() if name in plain})


def from_plain(hint: Any, plain: Any) -> Any:
    """What `to_plain` was given, which had the type `hint`. JSON has turned each NaN into None."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is float:
        return np.nan if plain is None else plain
    if plain is None or hint in (str, int, bool, Any):
        return plain
    if hint is Bank:
        return Bank.from_dict(plain)
    if hint == Array:
        return _array(plain)
    if origin is UnionType:
        return from_plain(next(each for each in arguments if each is not NoneType), plain)
    if origin in (dict, Mapping):
        return {key: from_plain(arguments[1], each) for key, each in plain.items()}
    if origin in (list, Sequence, tuple):
        return (tuple if origin is tuple else list)(from_plain(arguments[0], each) for each in plain)
    if origin:
        return plain
    return hint(plain) if issubclass(hint, Enum) else _instance(hint, plain)
