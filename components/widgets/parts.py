"""Name a piece of a frame, so that a lesson can show it alone or hide it."""

from ..live.nodes import Element, Node


def part(name: str, title: str, node: Node, *, is_given: bool = False) -> Element:
    """A node as a part, whose name lessons store and whose title their editor shows.

    What `is_given` is never hidden. Of parts within a part, the outer one is shown and the inner ones are
    hidden. Several may share a name.
    """
    assert isinstance(node, list)
    marks = {"data-part": name, "data-title": title} | ({"data-given": True} if is_given else {})
    return Element([node[0], node[1] | marks, *node[2:]])
