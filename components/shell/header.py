"""The header above every frame."""

from collections.abc import Mapping

from ..live.nodes import Node, el
from ..live.page import Page, page_of
from ..live.scene import Scene
from ..widgets.controls import action, button, switching
from .focusing import whole_page_button
from .publishing import PUBLISHED

THEME_BUTTON = el(
    "button.small",
    "◐",
    type="button",
    data_do="switchTheme",
    aria_label="Light or dark",
    title="Light or dark",
    aria_keyshortcuts="t",
)
EXPORT_BUTTON = button("Export", action("export"), aria_keyshortcuts="e")


def toolbar(scene: Scene, add_to_lesson: Node, *more: Node) -> Node:
    """A page that cannot be added to a lesson has no curves to hide or export either."""
    presenting, hidden, drawn = scene["present"], scene["hide"], add_to_lesson is not None
    pin = button(
        "Unpin" if scene["pin"] else "Pin",
        action("pin"),
        aria_keyshortcuts="p",
        title="Keep a ghost of these curves to compare with",
    )
    is_asking = bool(scene["lesson"] and (hidden or scene["spare"]))
    hide = button(
        (("Hide again", "Peek") if is_asking else ("Hide curves", "Reveal curves"))[hidden],
        switching("hide"),
        aria_keyshortcuts="h",
        classes="primary" if hidden and not is_asking else "",
        hidden=not (presenting or hidden or is_asking),
    )
    present = button(
        "Stop presenting" if presenting else "Present",
        switching("present"),
        data_do="leaveFullScreen" if presenting else "fullScreen",
        aria_keyshortcuts="f",
    )
    return el(
        "div.toolbar",
        None if scene["lesson"] else whole_page_button(scene),
        hide if drawn else None,
        None if page_of(scene).documents else pin,
        button("Share", action("share"), data_with=PUBLISHED.name, aria_keyshortcuts="s"),
        EXPORT_BUTTON if drawn else None,
        add_to_lesson,
        *more,
        present,
        THEME_BUTTON,
        button(
            "?",
            action("shortcuts"),
            aria_label="Keyboard shortcuts",
            title="Keyboard shortcuts",
            aria_keyshortcuts="?",
            classes="small",
        ),
    )


def header(pages: Mapping[str, Page], scene: Scene, tools: Node) -> Node:
    links = (
        el(
            "a",
            page.title,
            href=f".{path}",
            data_resume="",
            aria_current="page" if page is scene.form else None,
        )
        for path, page in pages.items()
    )
    if scene["embed"]:
        whole = el("a", "Open in IRT Explorer", href=scene.replace(embed=0).link(), target="_blank")
        return el("header", el("b", scene.form.title), whole)
    return el(
        "header",
        el("b.brand", "IRT Explorer"),
        el("nav", *links, aria_label="Pages"),
        tools,
    )
