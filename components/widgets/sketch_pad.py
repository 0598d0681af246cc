"""What tells assets/sketching.js to take a sketch on a plot, or to show one."""

from collections.abc import Sequence

from ..live.nodes import Node, Prop, el, to_json


def sketch_pad(sheet: Sequence[str | float], own: str, key: str, *, is_open: bool, **props: Prop) -> Node:
    """The pad for the question `key`, with a box for those who cannot draw that shows on focus."""
    box = el(
        "input",
        key=key,
        maxLength=25,
        autoComplete="off",
        aria_label="Your sketch, as heights from left to right, each a digit from 0 to 9",
        placeholder="Heights, left to right, each 0 to 9",
        aria_keyshortcuts="a",
        data_answers=True,
        data_lets_go=True,
    )
    return el(
        "span.sketch-pad",
        box if is_open else None,
        data_sheet=to_json(list(sheet)).decode(),
        data_own=own,
        data_question=key,
        **props,
    )
