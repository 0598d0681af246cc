"""The words of a tree as it is held, for where there is no browser to draw it."""

from typing import Any

from .nodes import Element, Node


def _held(value: Any) -> Any:
    return value["rows"][0] if isinstance(value, dict) else value


def children(element: Element) -> list[Element]:
    return [Element(child) for child in element[2:] if isinstance(child, list)]


def prop(element: Element, name: str) -> Any:
    return _held(element[1].get(name))


def has_class(element: Element, name: str) -> bool:
    return name in (prop(element, "className") or "").split()


def is_content(element: Element) -> bool:
    """Whether it tells something, and so belongs in an export. A button does only if it is marked so."""
    if prop(element, "hidden") or has_class(element, "not-pictured"):
        return False
    return element[0] != "button" or has_class(element, "content")


def words(node: Node) -> str:
    def raw(node: Node) -> str:
        if not isinstance(node, list):
            return str(_held(node)) if isinstance(node, str | int | float | dict) else ""
        if not is_content(node):
            return ""
        if node[0] == "input":
            return f" {prop(node, 'value')} "
        chosen = [x for x in node[2:] if node[0] != "select" or prop(x, "value") == prop(node, "value")]
        # Parts that only a layout sets apart, such as two numbers side by side, must not run together.
        text = "".join(map(raw, chosen))
        return text if has_class(node, "term") else f" {text} "

    return " ".join(raw(node).split())


def sentences(element: Element | None) -> str:
    """The words of its parts, such as a heading and a paragraph, each closed by a full stop."""
    parts = map(words, children(element)) if element and is_content(element) else ()
    return " ".join(f"{part.removesuffix('.')}." for part in parts if part)
