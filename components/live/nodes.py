"""The tree of HTML and SVG elements that the browser draws.

A node is `[tag, props, *children]`. Any NumPy array in it is *live*: it has one value for each
row of a sweep. Row 0 is the scene as it is held, and a still picture has that row alone. Text
travels as text, never as markup.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import orjson

from irtcore.arrays import Array

Node = Any


def el(tag: str, *children: Any, **props: Any) -> Node:
    """Make a node. `tag` may carry classes ("p.note"); `data_x` and `aria_x` get their hyphens."""
    tag, *classes = tag.split(".")
    if classes or "classes" in props:
        extra = props.pop("classes", "")
        prefix = " ".join(classes) + " "
        props["className"] = prefix + (extra.astype(object) if isinstance(extra, np.ndarray) else extra)
    wired = {name.replace("_", "-"): wire(value) for name, value in props.items() if value is not None}
    return [tag, wired, *(wire(child) for child in children if child is not None)]


def wire(value: Any, unit: str = "") -> Any:
    """Send a value once if it is the same in every row."""
    if not isinstance(value, np.ndarray):
        return value.item() if isinstance(value, np.generic) else value
    rows = value.ravel().tolist()
    if rows.count(rows[0]) == len(rows):
        return f"{rows[0]:zg}{unit}" if unit else rows[0]
    return {"rows": rows, "unit": unit} if unit else {"rows": rows}


def each(function: Callable[..., Any], *values: Any) -> Array:
    """Call `function` for each row. Live values of shape (rows, 1, ...) arrive as numbers or lists."""
    columns = []
    for value in values:
        array = np.atleast_1d(value)
        columns.append((array[:, 0] if array.ndim > 1 and array.shape[1] == 1 else array).tolist())
    count = max(map(len, columns))
    results = np.empty((count, 1), dtype=object)
    results[:, 0] = list(map(function, *(column * (count // len(column)) for column in columns)))
    return results


def held(value: Any) -> Any:
    """Row 0 of a live number or text."""
    return np.asarray(value).ravel()[:1].tolist()[0]


def walk(node: Node) -> Iterator[Any]:
    """The widgets in a tree: objects that make their node last, with a `node` method."""
    if isinstance(node, list):
        for child in node:
            yield from walk(child)
    elif hasattr(node, "node"):
        yield node


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, default=lambda widget: widget.node(), option=orjson.OPT_SERIALIZE_NUMPY)
