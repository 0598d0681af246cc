"""Controls. The browser knows them by their data attributes, so none needs a callback of its own."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, lru_cache

import orjson

from irtcore.numerals import write_number

from ..live.fields import Choice, Count
from ..live.links import read_link
from ..live.nodes import Element, LiveText, Node, Prop, each, el
from ..live.scene import Form, Scene, Slider
from .folds import dropdown
from .words import exact

Options = Mapping[str, str] | Mapping[int, str]
"""Values, and what people read for each."""


def action(name: str, *arguments: object) -> str:
    return orjson.dumps([name, *arguments]).decode()


def setting(**values: object) -> str:
    """The action that sets some fields."""
    return action("set", {name: str(value) for name, value in values.items()})


def switching(name: str, on: str = "1", off: str = "0") -> str:
    """The action that turns a field on if it is off by then, and otherwise off."""
    return action("switch", name, on, off)


def button(label: Node, does: LiveText, *, repeats: bool = False, **props: Prop) -> Element:
    """A button for an action. A double click counts twice only if it `repeats`, as a stepper does."""
    return el("button", label, type="button", data_action=does, data_repeats=repeats or None, **props)


def slider(scene: Scene, name: str, label: str | None = None, *, compact: bool = False) -> Node:
    own = scene.sliders[name]
    write = "{:g}".format if isinstance(own.field, Count) else exact
    label = own.field.label if label is None else label
    if scene.swept and scene.swept[0] == own:
        return _slider.__wrapped__(name, own, label, compact, each(write, scene.positions))
    return _slider(name, own, label, compact, write(float(own.value)))


@lru_cache(256)
def _slider(name: str, own: Slider, label: str, compact: bool, shown: LiveText) -> Node:
    symbol, value, track = own.symbol, own.value, own.track
    title = f"{symbol} {label}"
    thumb = el(
        "input",
        type="range",
        id=f"range-{name}",
        data_slider=name,
        min=write_number(track.low),
        max=write_number(track.last),
        step=track.step,
        data_held=value,
        aria_valuetext=shown,
        value=value,
    )
    return el(
        "div.slider",
        el("label", el("b", symbol), el("span", " ", label), htmlFor=f"range-{name}"),
        el(
            "input.box",
            value=shown,
            data_set=name,
            aria_label=f"{title}, exact value",
            autoComplete="off",
            spellCheck=False,
        ),
        el("div.track", thumb),
        el("button.play", type="button", data_play=name, aria_label=f"Play {title}", title="Play"),
        id=f"slider-{name}",
        key=name,
        classes="compact" if compact else "",
    )


def ticks(
    label: str,
    titles: Mapping[str, str],
    on: Collection[str],
    toggling: Callable[[str], str],
    fixed: Collection[str] = (),
    needs: str | None = None,
) -> Node:
    """A check box for each name in `titles`. `toggling` gives its action, which `needs` that document."""
    boxes = (
        button(
            title,
            toggling(name),
            role="checkbox",
            aria_checked=name in on,
            disabled=name in fixed,
            data_with=needs,
        )
        for name, title in titles.items()
    )
    group = el("div.ticks", *boxes, role="group", aria_label=label)
    return el("div.labelled", el("span", label), group) if titles else None


def menu(options: Options, value: object, label: str, **props: Prop) -> Node:
    entries = (el("option", text, value=str(key)) for key, text in options.items())
    return el("select", *entries, value=str(value), aria_label=label, **props)


def choose(scene: Scene, name: str, options: Options | None = None, **props: Prop) -> Node:
    """A drop-down for a field, with the field's own options unless others are given."""
    field = scene.form.all_fields[name]
    options = field.options if options is None and isinstance(field, Choice) else options
    return menu(options or {}, field.write(scene[name]), field.label, data_set=name, **props)


def labelled(label: str, control: Node, **props: Prop) -> Node:
    return el("label.labelled", el("span", label), control, **props)


def choice(scene: Scene, name: str, options: Options | None = None, **props: Prop) -> Node:
    """A drop-down under its label."""
    return labelled(scene.form.all_fields[name].label, choose(scene, name, options), **props)


def tabs(scene: Scene, name: str, hidden: Collection[str] = (), folded: Collection[str] = ()) -> Node:
    """A button for each option. The `folded` ones share a menu, which bears the chosen one's name."""
    field, chosen = scene.form.all_fields[name], scene[name]
    assert isinstance(field, Choice)
    buttons = {
        key: button(text, setting(**{name: key}), aria_pressed=key == chosen)
        for key, text in field.options.items()
        if key not in hidden or key == chosen
    }
    rest = [buttons.pop(key) for key in folded if key in buttons]
    title = field.options[chosen] if chosen in folded else "More"
    others = dropdown(title, *rest, classes="current" * (chosen in folded)) if rest else None
    return el("div.tabs", *buttons.values(), others, role="group", aria_label=field.label)


def view_bar(
    scene: Scene, *options: Node, hidden: Collection[str] = (), folded: Collection[str] = ()
) -> Node:
    """A page's views, and beside them what belongs to the present one."""
    return el("div.bar.not-pictured", tabs(scene, "view", hidden, folded), *options)


@cache
def _preset_scenes(page: Form) -> dict[str, Scene]:
    return {title: read_link(page, query)[0] for title, query in page.presets.items()}


def presets(scene: Scene, titles: Collection[str] = ()) -> Node:
    """A menu of the page's examples, or of those with these titles, and Reset."""
    titles, scenes = titles or scene.form.presets, _preset_scenes(scene.form)
    examples = ((title, scene.form.carry_over(scene, scenes[title])) for title in titles)
    shown = next((title for title, example in examples if scene.shows_the_same_as(example)), "")
    options = {"": "Examples…"} | {title: title for title in titles}
    if scene["lesson"] and scene["hide"]:  # Their titles say what happens, which may be the answer.
        options, shown = {"": options[""]}, ""
    return el(
        "div.row",
        menu(options, shown, "Open an example", data_action=action("preset"), disabled=len(options) == 1),
        button("Reset", action("reset"), aria_keyshortcuts="r"),
    )


def heading(text: Node, *tools: Node) -> Node:
    return el("div.heading", el("h2", text), *tools)


def more_or_fewer(noun: str, does: str, count: int, fewest: int, most: int) -> list[Node]:
    return [
        button(
            "−",
            action(does, -1),
            aria_label=f"Remove the last {noun}",
            disabled=count <= fewest,
            classes="small",
            repeats=True,
        ),
        button(
            "+",
            action(does, 1),
            repeats=True,
            aria_label=f"Add one {noun}",
            disabled=count >= most,
            classes="small",
        ),
    ]
