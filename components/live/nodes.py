"""The tree of HTML and SVG elements that the browser draws.

An element is `[tag, props, *children]`. Any NumPy array in it is *live*: it has one value for each
row of a sweep. Row 0 is the scene as it is held, and a still picture has that row alone. Text
travels as text, never as markup. An element is never changed once made, so frames may share it.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NewType, TypeAlias

import numpy as np
import orjson
from numpy.typing import ArrayLike

from irtcore.arrays import Array


class Widget:
    """A description in a tree, such as a plot, which a renderer later turns into an element."""


Element = NewType("Element", list[Any])
LiveText: TypeAlias = str | Array
LiveNumber: TypeAlias = float | Array
Node: TypeAlias = Element | Widget | LiveText | float | None
Prop: TypeAlias = LiveText | float | Mapping[str, object] | None


_PLAIN = frozenset({str, list, dict, int, float, bool})
"""What goes on the wire as it is. A frame has hundreds of elements, so `el` asks this first."""


@cache
def _parsed(tag: str) -> tuple[str, str]:
    name, *classes = tag.split(".")
    return name, " ".join(classes) + " "


@cache
def _hyphenated(name: str) -> str:
    return name.replace("_", "-")


def el(tag: str, *children: Node, **props: Prop) -> Element:
    """Make an element. `tag` may carry classes ("p.note"); `data_x` and `aria_x` get their hyphens."""
    if "." in tag or "classes" in props:
        (tag, prefix), extra = _parsed(tag), props.pop("classes", "")
        props["className"] = (
            prefix + extra.astype(object) if isinstance(extra, np.ndarray) else f"{prefix}{extra}"
        )
    wired = {}
    for name, value in props.items():
        if value is not None:
            wired[_hyphenated(name)] = value if type(value) in _PLAIN else wire(value)
    element: Any = [tag, wired]
    for child in children:
        if child is not None:
            element.append(child if type(child) in _PLAIN else wire(child))
    return element


def wire(value: Node | Prop) -> Any:
    """Send a value once if it is the same in every row."""
    if not isinstance(value, np.ndarray):
        return value.item() if isinstance(value, np.generic) else value
    rows = value.ravel().tolist()
    return rows[0] if rows.count(rows[0]) == len(rows) else {"rows": rows}


def each(function: Callable[..., object], *values: ArrayLike) -> Array:
    """Call `function` for each row. Live values of shape (rows, 1, ...) arrive as numbers or lists."""
    columns = []
    for value in values:
        array = np.asarray(value)
        column = (array[:, 0] if array.ndim > 1 and array.shape[1] == 1 else array).tolist()
        columns.append(column if array.ndim else [column])
    count = max(map(len, columns))
    results = map(function, *[column * (count // len(column)) for column in columns])
    return np.fromiter(results, object, count)[:, None]


def held(value: LiveNumber) -> float:
    """Row 0 of a live number."""
    return float(np.asarray(value).flat[0])


def held_text(value: LiveText | float) -> str:
    return str(value.flat[0] if isinstance(value, np.ndarray) else value)


def widgets_in(nodes: Iterable[Node]) -> list[Widget]:
    found = []
    for node in nodes:
        if isinstance(node, list):
            found += widgets_in(node[2:])
        elif isinstance(node, Widget):
            found.append(node)
    return found


def to_json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
