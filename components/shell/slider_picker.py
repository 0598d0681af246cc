"""The row of symbols from which a phone shows one slider at a time, below the plots that it moves."""

from functools import lru_cache

from ..live.nodes import Node, el
from ..live.page import Frame
from ..live.scene import Scene
from .focusing import is_focused, offered_sliders


def slider_picker(scene: Scene, frame: Frame) -> Node:
    sliders = {name: scene.sliders[name] for name in offered_sliders(frame) if name in scene.sliders}
    named = tuple((name, each.symbol, each.field.label) for name, each in sliders.items())
    return _picker(named, has_more=not is_focused(scene)) if named else None


@lru_cache(64)
def _picker(sliders: tuple[tuple[str, str, str], ...], has_more: bool) -> Node:
    symbols = (
        el(
            "button",
            symbol,
            type="button",
            data_do="pickSlider",
            data_name=name,
            aria_label=f"Slider {symbol} {label}".strip(),
            key=name,
        )
        for name, symbol, label in sliders
    )
    rest = el("button", "⋯", type="button", data_do="showTheRest", aria_label="Numbers and other settings")
    return el(
        "div.slider-picker",
        el("div", *symbols, role="group", aria_label="Slider to show"),
        rest if has_more else None,
        classes="single" * (len(sliders) == 1 and not has_more),
    )
