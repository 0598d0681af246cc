"""Cut a frame down to some of its panels and sliders, which then share all the room."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..live.nodes import Element, Node, el
from ..live.page import Frame
from ..live.scene import Scene
from ..live.wording import children, has_class, prop
from ..plots.plot import Plot, plots_in
from ..widgets.controls import button, switching
from .parts import WORDS, is_heading, part_of, titles_in, with_notes


def has_focus(scene: Scene) -> bool:
    return bool(scene["panels"] or scene["sliders"])


def is_focused(scene: Scene) -> bool:
    return has_focus(scene) and not scene["whole"]


def whole_page_button(scene: Scene) -> Node:
    if not has_focus(scene):
        return None
    return button(
        "Whole page",
        switching("whole"),
        aria_pressed=bool(scene["whole"]),
        aria_keyshortcuts="w",
        title="Show all panels and sliders (W)",
    )


def _slider_name(node: Node) -> str:
    return (
        prop(node, "id").removeprefix("slider-")
        if isinstance(node, list) and has_class(node, "slider")
        else ""
    )


def _sliders_in(nodes: Sequence[Node]) -> Iterator[Element]:
    for node in nodes:
        if isinstance(node, list):
            yield from [node] if _slider_name(node) else _sliders_in(node[2:])


def sliders_of(frame: Frame) -> list[str]:
    return [*map(_slider_name, _sliders_in(frame.controls))]


def offered_sliders(frame: Frame) -> list[str]:
    """The sliders that a lesson's step has not put out of sight."""
    return [_slider_name(node) for node in _sliders_in(frame.controls) if not prop(node, "hidden")]


def _heading_in(node: Element) -> Element | None:
    if is_heading(node):
        return node
    return next(filter(is_heading, children(node)), None) if has_class(node, "heading") else None


def _panels(nodes: Sequence[Node], is_chosen: Callable[[str], bool]) -> list[Node]:
    """The chosen parts, with each heading or warning that stands above one of them."""
    kept, above = list[Node](), list[Element]()
    for node in nodes:
        if found := part_of(node):
            shown = node if is_chosen(found.name) else None
        elif not isinstance(node, list):
            continue
        elif has_class(node, "warning"):
            above.append(node)
            continue
        elif heading := _heading_in(node):
            above = [heading]
            continue
        else:
            inner = _panels(node[2:], is_chosen)
            shown = Element([*node[:2], *inner]) if inner else None
        if shown and found and found.name in WORDS:
            kept.append(shown)  # They speak of the whole view, whatever heads the numbers above them.
        elif shown:
            kept, above = [*kept, *above, shown], []
        above = [each for each in above if each[0] != "h3"]  # It heads only what comes next.
    # The plot that gave its θ axis to those above it may be gone.
    last = next((node for node in reversed(kept) if isinstance(node, Plot)), None)
    return [replace(last, x_ticks=True) if last and node is last else node for node in kept]


def _side_by_side(panels: list[Node]) -> list[Node]:
    """Make one row of two that have one column left each, since height is what a screen lacks."""
    rows = [node for node in panels if isinstance(node, list) and has_class(node, "columns")]
    if [len(children(row)) for row in rows] != [1, 1]:
        return panels
    joined = el("div.columns", rows[0][2], rows[1][2])
    return [joined if node is rows[0] else node for node in panels if node is not rows[1]]


def _controls(nodes: Sequence[Node], scene: Scene) -> Iterator[Node]:
    """The chosen controls. Other sliders stay hidden among them, since a plot is dragged through them."""
    for node in nodes:
        if not isinstance(node, list):
            continue
        if name := _slider_name(node):
            yield (
                node
                if name in scene["sliders"]
                else Element([node[0], node[1] | {"hidden": True}, *node[2:]])
            )
        elif found := part_of(node):
            if found.name in scene["panels"]:
                yield node
        elif node[0] == "details":  # What a step is about must not be folded away.
            yield from _controls(node[2:], scene)
        elif inner := [*_controls(node[2:], scene)]:
            yield Element([node[0], node[1] | {"hidden": are_hidden(inner)}, *inner])


def are_hidden(nodes: Sequence[Node]) -> bool:
    return all(node is None or (isinstance(node, list) and prop(node, "hidden")) for node in nodes)


def focused(frame: Frame, scene: Scene) -> Frame:
    """A frame cut down to the scene's parts. If it chooses none of the middle panels, all those stay."""
    chosen, present = set(scene["panels"]), titles_in(frame.panels)
    panels = _panels(frame.panels, lambda name: name in chosen or chosen.isdisjoint(present))
    readout = _panels(with_notes(frame).readout, chosen.__contains__) if chosen else frame.readout
    return replace(
        frame,
        controls=[*_controls(frame.controls, scene)],
        panels=_side_by_side(panels) if plots_in(panels) else panels or frame.panels,
        readout=readout,
    )
