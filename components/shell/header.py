"""The header above every frame: the pages, and the tools that all of them have."""

from collections.abc import Mapping

from ..live.nodes import Node, el
from ..live.page import Page, page_of
from ..live.scene import Scene
from ..widgets.controls import action, button, switching
from ..widgets.folds import dropdown
from .focusing import whole_page_button
from .pen import PEN_BUTTON, PUT_DOWN_BUTTON, SPOTLIGHT_BUTTON, clear_button
from .publishing import PUBLISHED

THEME_BUTTON = el("button", "Light or dark", type="button", data_do="switchTheme", aria_keyshortcuts="t")
_SHORTCUTS = button("Keyboard shortcuts", action("shortcuts"), aria_keyshortcuts="?")


def export_button(*, hidden: bool = False) -> Node:
    return button("Export", action("export"), aria_keyshortcuts="e", hidden=hidden)


def toolbar(scene: Scene, add_to_lesson: Node, *more: Node) -> Node:
    """The header's tools. Those for teaching share a menu, from which the ones in use come out.

    A page that cannot be added to a lesson has no curves to hide or export either.
    """
    presenting, hidden, drawn = scene["present"], scene["hide"], add_to_lesson is not None
    pin = button(
        "Unpin" if scene["pin"] else "Pin these curves",
        action("pin"),
        aria_keyshortcuts="p",
        title="Keep a pale copy of these curves to compare with",
    )
    is_asking = bool(scene["lesson"] and (hidden or scene["spare"]))
    hide = button(
        (("Hide again", "Peek") if is_asking else ("Hide curves", "Reveal curves"))[hidden],
        switching("hide"),
        aria_keyshortcuts="h",
        classes="primary" if hidden and not is_asking else "",
    )
    present = button(
        "Stop presenting" if presenting else "Present",
        switching("present"),
        data_do="leaveFullScreen" if presenting else "fullScreen",
        aria_keyshortcuts="f",
    )
    tools = [
        (present, presenting),
        *((tool, False) for tool in (*more, add_to_lesson)),
        (hide if drawn else None, presenting or hidden or is_asking),
        (None if page_of(scene).documents else pin, scene["pin"]),
    ]
    if drawn:
        tools += [(PEN_BUTTON, False), (SPOTLIGHT_BUTTON, False), (clear_button(scene), True)]
        tools += [(PUT_DOWN_BUTTON, True)]  # It shows while a tool is held, which only the browser knows.
    return el(
        "div.toolbar",
        None if scene["lesson"] else whole_page_button(scene),
        el("span.in-use", *(tool for tool, is_in_use in reversed(tools) if is_in_use)),
        button("Share", action("share"), data_with=PUBLISHED.name, aria_keyshortcuts="s"),
        export_button(hidden=True) if drawn else None,  # It is a tab of Share, and keeps its key.
        dropdown("Teach", *(tool for tool, is_in_use in tools if not is_in_use)),
        dropdown("⋯", THEME_BUTTON, _SHORTCUTS, aria_label="Settings and help", classes="bare"),
    )


def _pages(pages: Mapping[str, Page], scene: Scene) -> Node:
    def link(page: Page) -> Node:
        current = "page" if page is scene.form else None
        return el("a", page.title, href=f".{page.path}", data_resume="", aria_current=current)

    explored = [page for page in pages.values() if page.question]
    explore = dropdown(
        "Explore",
        *(el("div.described", link(page), el("span.note", page.question)) for page in explored),
        classes="current" * (scene.form in explored),
    )
    return el(
        "nav", explore, *(link(page) for page in pages.values() if not page.question), aria_label="Pages"
    )


def header(pages: Mapping[str, Page], scene: Scene, tools: Node) -> Node:
    if scene["embed"]:
        whole = el("a", "Open in IRT Explorer", href=scene.replace(embed=0).link(), target="_blank")
        return el("header", el("b", scene.form.title), whole)
    return el(
        "header",
        el("b.brand", "IRT Explorer"),
        el("details.menu.whole", el("summary", el("span", "Menu"))),
        el("div.everything", _pages(pages, scene), tools),
    )
