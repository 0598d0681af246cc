"""All that a frame shows, as the rows of one long table."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irtcore.numerals import as_number, number

from ..live.nodes import Element, Node
from ..live.page import Frame
from ..live.wording import children, has_class, is_content, prop, sentences, words
from ..plots.plot import Plot, plots_in
from ..plots.values import bars_of, notes_of, series_of

_BLOCKS = frozenset({"div", "h2", "h3", "li", "ol", "p", "table"})


class Entry(NamedTuple):
    """A point of a curve, a cell of a table, or a line of text."""

    panel: str
    title: str = ""
    curve: str = ""
    x: float | None = None
    y: float | None = None
    text: str = ""


def _of_plot(plot: Plot) -> Iterator[Entry]:
    title = plot.heading
    for name, xs, ys in series_of(plot):
        points = zip(xs.tolist(), ys.tolist(), strict=True)
        yield from (Entry(plot.name, title, name, round(x, 10), y) for x, y in points if math.isfinite(y))
    for name, height in bars_of(plot).items():
        on_screen = "" if float(height).is_integer() else number(height)
        yield Entry(plot.name, title, name, y=height, text=on_screen)
    for name, text, x in notes_of(plot):
        yield Entry(plot.name, title, name, x, text=text)
    if excuse := sentences(plot.excuse):
        yield Entry(plot.name, title, text=excuse)


def _of_table(table: Element) -> Iterator[Entry]:
    parts = {part[0]: part[2:] for part in table[2:]}
    heads = [words(cell) for row in parts.get("thead", ()) for cell in row[2:]]
    if any(heads):
        yield Entry("text", text=" | ".join(filter(None, heads)))
    for row in parts["tbody"]:
        cells = row[2:]
        if whose := prop(row, "data-of"):  # A line below that row, such as an item's wording.
            yield Entry("table", prop(row, "data-column"), whose, text=words(row))
            continue
        naming = next((cell for cell in cells if cell[0] == "th"), cells[0])
        name = words(naming)
        for head, cell in zip([*heads, *[""] * len(cells)], cells, strict=False):
            # A cell that lists names, as on a Wright map, gives each a row.
            for part in cell[2:] if has_class(cell, "names") else [cell]:
                if text := words(part) or (prop(part[2], "aria-label") if _holds_a_picture(part) else ""):
                    value = as_number(text)
                    yield Entry("table", head, name, y=value, text=text if value is None else "")


def _holds_a_picture(cell: Element) -> bool:
    return any(prop(child, "role") == "img" for child in children(cell))


def _of_nodes(nodes: Iterable[Node]) -> Iterator[Entry]:
    for node in nodes:
        if isinstance(node, Plot):
            yield from _of_plot(node)
        elif isinstance(node, list) and not is_content(node):
            continue
        elif isinstance(node, list) and node[0] == "table":
            yield from _of_table(node)
        elif isinstance(node, list) and (plots_in([node]) or _holds_blocks(node)):
            yield from _of_nodes(node[2:])
        elif text := words(node):
            yield Entry("text", text=text)


def _holds_blocks(element: Element) -> bool:
    """Whether an element has several lines. A row or a pair is one line, whatever it holds."""
    return any(
        child[0] in _BLOCKS and not has_class(child, "row") and not has_class(child, "pair")
        for child in children(element)
    )


def entries_of(frame: Frame) -> list[Entry]:
    """The rows of a frame. The curves come first, since they are what most people want."""
    return sorted(
        _of_nodes([*frame.panels, *frame.readout]), key=lambda entry: entry.panel in ("table", "text")
    )
