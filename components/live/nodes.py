"""The tree of HTML and SVG elements that the browser draws.

An element is `[tag, props, *children]`. Any NumPy array in it is *live*: it has one value for each
row of a sweep. Row 0 is the scene as it is held, and a still picture has that row alone. Text
travels as text, never as markup.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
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


def el(tag: str, *children: Node, **props: Prop) -> Element:
    """Make an element. `tag` may carry classes ("p.note"); `data_x` and `aria_x` get their hyphens."""
    tag, *classes = tag.split(".")
    if classes or "classes" in props:
        extra, prefix = props.pop("classes", ""), " ".join(classes) + " "
        props["className"] = (
            prefix + extra.astype(object) if isinstance(extra, np.ndarray) else f"{prefix}{extra}"
        )
    wired = {name.replace("_", "-"): wire(value) for name, value in props.items() if value is not None}
    return Element([tag, wired, *(wire(child) for child in children if child is not None)])


def wire(value: Node | Prop, unit: str = "") -> Any:
    """Send a value once if it is the same in every row."""
    if not isinstance(value, np.ndarray):
        return value.item() if isinstance(value, np.generic) else value
    rows = value.ravel().tolist()
    if rows.count(rows[0]) == len(rows):
        return f"{rows[0]:zg}{unit}" if unit else rows[0]
    return {"rows": rows, "unit": unit} if unit else {"rows": rows}


def each(function: Callable[..., object], *values: ArrayLike) -> Array:
    """Call `function` for each row. Live values of shape (rows, 1, ...) arrive as numbers or lists."""
    columns = []
    for value in values:
        array = np.atleast_1d(value)
        columns.append((array[:, 0] if array.ndim > 1 and array.shape[1] == 1 else array).tolist())
    count = max(map(len, columns))
    results = np.empty((count, 1), dtype=object)
    results[:, 0] = list(map(function, *(column * (count // len(column)) for column in columns)))
    return results


def held(value: LiveNumber) -> float:
    """Row 0 of a live number."""
    return float(np.ravel(value)[0])


def held_text(value: LiveText | float) -> str:
    return str(np.ravel(value)[0] if isinstance(value, np.ndarray) else value)


def widgets_in(nodes: Iterable[Node]) -> Iterator[Widget]:
    for node in nodes:
        if isinstance(node, list):
            yield from widgets_in(node[2:])
        elif isinstance(node, Widget):
            yield node


def to_json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
