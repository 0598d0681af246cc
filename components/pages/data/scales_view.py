"""The scales of a test: their table, and the controls that count, name, fill and turn them."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from irtcore import Analysis, InputError
from irtcore.analysis import renamed
from irtcore.checks.findings import Remedy, Tag
from irtcore.numerals import number, quoted
from irtcore.results.scale import Scale
from irtcore.scoring.splitting import FEWEST_IN_A_SCALE, FEWEST_TO_FIND
from irtcore.texts import clean

from ...live.fields import printable
from ...live.nodes import Node, el
from ...live.page import Outcome
from ...live.scene import Scene
from ...widgets.controls import action, button, labelled, menu, setting
from ...widgets.dialog import dialog
from ...widgets.files import task_button
from ...widgets.tables import note, scrolling, table
from ...widgets.words import listed
from ..bank.state import short_model
from .document import OpenAnalysis
from .remedies import remedy_button
from .scoring_key import LONGEST_NAME, ScoringKey
from .state import ANALYSIS

_MOST_TO_ASK_FOR = 30


def scales_table(analysis: Analysis, show: Callable[[Scale], Node]) -> Node:
    rows = (
        [
            show(scale),
            str(len(scale.items)),
            "not yet" if scale.reliability is None else number(scale.reliability),
            number(scale.alpha),
            short_model(scale.best) if scale.best else "no verdict",
        ]
        for scale in analysis.scales.values()
    )
    return table(["Scale", "Items", "Reliability", "Alpha", "Model"], rows, "scales-table")


def correlations_table(analysis: Analysis) -> list[Node]:
    names = list(analysis.scales)
    rows = (
        [name, *(number(r) if k < i else "" for k, r in enumerate(row[:-1]))]
        for i, (name, row) in enumerate(zip(names, analysis.correlations.tolist(), strict=True))
        if i
    )
    return [
        table(["", *names[:-1]], rows, "scale-correlations"),
        note("These are correlations of the persons' scores. Measurement error makes them somewhat too low."),
    ]


def _backward(scale: Scale) -> list[str]:
    return [name for finding in scale.findings if Tag.DIRECTION in finding.tags for name in finding.items]


def _reversing_all(opened: OpenAnalysis) -> list[Node]:
    backward = [own for own in map(_backward, opened.analysis.scales.values()) if own]
    names = [name for own in backward for name in own]
    label = (
        f"Reverse all {len(names)} items, in {len(backward)} scales" if names[2:] else "Reverse both items"
    )
    remedy = Remedy(label, {"reverse": names})
    return [
        note("Alpha is too low where items still run backwards.") if backward else None,
        el("div.row.not-pictured", remedy_button(opened, remedy)) if backward[1:] else None,
    ]


def overview(opened: OpenAnalysis, chosen: Scale) -> list[Node]:
    def show(scale: Scale) -> Node:
        does = setting(item=scale.fitted[0])
        return button(scale.title, does, classes="plain name content", aria_current=scale is chosen)

    return [
        scales_table(opened.analysis, show),
        *_reversing_all(opened),
        el("details", el("summary", "How the scales go together"), *correlations_table(opened.analysis)),
    ]


def scale_picker(opened: OpenAnalysis, chosen: Scale) -> Node:
    """The chosen item says which scale is in view, so this chooses a scale's first item."""
    if not opened.has_several_scales:
        return None
    options = {scale.fitted[0]: scale.title for scale in opened.analysis.scales.values()}
    return labelled("Scale", menu(options, chosen.fitted[0], "Scale", data_set="item"))


def _sets(opened: OpenAnalysis) -> dict[str, list[str]]:
    """The items of each scale. Those that the user has dropped keep their place, in case they come back."""
    earlier = opened.source.scales if isinstance(opened.source.scales, Mapping) else {}
    return {
        name: [*scale.items, *(x for x in earlier.get(name, ()) if x not in opened.analysis.names)]
        for name, scale in opened.analysis.scales.items()
    }


def with_item_moved(opened: OpenAnalysis, item: str, to: str) -> dict[str, list[str]]:
    scale = opened.analysis.scale_of(item)
    if not scale or to not in opened.analysis.scales:
        raise InputError("The scales have changed meanwhile, so nothing was moved.")
    if scale.name != to and len(scale.items) <= FEWEST_IN_A_SCALE:
        raise InputError(f"{scale.title} would be left with one item. Ask for fewer scales instead.")
    return {
        name: [x for x in own if x != item] + [item] * (name == to) for name, own in _sets(opened).items()
    }


def mover(opened: OpenAnalysis, scale: Scale, item: str) -> Node:
    if not opened.has_several_scales:
        return None
    if not opened.source.can_be_read_again:
        return el("span.note", scale.title)
    options = {
        name: f"In {own.title}" if own is scale else f"Move to {own.title}"
        for name, own in opened.analysis.scales.items()
    }
    does, files = action("move", item), opened.source.files
    return menu(
        options,
        scale.name,
        f"The scale of {item}",
        data_task=does,
        data_files=files,
        classes="mover not-pictured",
    )


def rename(scene: Scene, old: str, typed: str) -> Outcome:
    opened, new = scene.document(ANALYSIS), printable(clean(typed))
    if old not in opened.analysis.scales or new == old:
        return Outcome(scene, dialog=editor(opened))
    if not 0 < len(new) <= LONGEST_NAME or new in opened.analysis.scales:
        reason = f"Another scale is called {quoted(new)}." if new in opened.analysis.scales else ""
        return Outcome(scene, dialog=editor(opened, reason or f"A name has 1 to {LONGEST_NAME} characters."))
    opened = replace(
        opened,
        source=replace(
            opened.source, scales={new if x == old else x: own for x, own in _sets(opened).items()}
        ),
        analysis=renamed(opened.analysis, old, new),
        trials={new if x == old else x: own for x, own in opened.trials.items()},
    )
    return Outcome(scene.write(ANALYSIS, opened), dialog=editor(opened))


def _high_end(scale: Scale) -> str:
    if scale.key:
        return f"A high score means right answers to {listed(scale.items, most=8)}."
    backward = _backward(scale)
    sides = (
        f"{side} answers to {listed(own, most=6)}"
        for side, is_low in (("high", False), ("low", True))
        if (own := [name for name in scale.items if ((name in scale.turned) != (name in backward)) == is_low])
    )
    start = "Once its backward items are reversed, a" if backward else "A"
    return f"{start} high score means {', and '.join(sides)}."


def _row(opened: OpenAnalysis, scale: Scale) -> Node:
    label, does = f"Name of {scale.title}", action("rename-scale", scale.name)
    name = el("input", value=scale.name, maxLength=LONGEST_NAME, aria_label=label, data_action=does)
    turn = remedy_button(
        opened,
        Remedy("Make the other end high", {"reverse": scale.items}),
        aria_label=f"Make the other end of {scale.title} high",
    )
    named = labelled("Name", name, classes="inline") if opened.has_several_scales else None
    return el(
        "div.scale-row", el("div.row.wrapping", named, None if scale.key else turn), el("p", _high_end(scale))
    )


def _own_key(opened: OpenAnalysis, typed: str | None) -> Node:
    """The box for a scoring key. It starts from the present scales, unless one was `typed` and refused."""
    analysis = opened.analysis
    present = ScoringKey({name: x.items for name, x in analysis.scales.items()}, analysis.turned)
    text, does = present.text if typed is None else typed, action("scoring-key")
    return el(
        "details",
        el("summary", "Type or paste your own scales"),
        el(
            "div.stack",
            note(
                "Give each scale a line, such as “Calm: q1, -q2, q5 to q9”. A minus reverses an item."
                " Items that you do not list are left out."
            ),
            el("textarea", value=text, rows=6, id="scoring-key", aria_label="Your scales", spellCheck=False),
            el(
                "div.row",
                task_button("Use these scales", does, opened.source.files, data_sends="scoring-key"),
            ),
        ),
        open=typed is not None,
    )


def editor(opened: OpenAnalysis, problem: str = "", typed: str | None = None) -> Node:
    source, analysis = opened.source, opened.analysis
    most = max(min(len(analysis.names) // FEWEST_TO_FIND, _MOST_TO_ASK_FOR), len(analysis.scales))
    options = {"": "as the data show"} | {str(k): str(k) for k in range(1, most + 1)}
    count = len(analysis.scales) if source.scales or source.as_one else ""
    counter = menu(options, count, "Number of scales", data_task=action("scales"), data_files=source.files)
    return dialog(
        "Scales",
        el("p", "A scale is a set of items that measure one thing. Each scale gets a score of its own."),
        labelled("Number of scales", counter, classes="inline") if source.can_be_read_again else None,
        el("p.warning", problem, role="alert") if problem else None,
        _own_key(opened, typed) if source.can_be_read_again else None,
        scrolling("The scales", *(_row(opened, scale) for scale in analysis.scales.values())),
    )


def edit(scene: Scene) -> Outcome:
    return Outcome(scene, dialog=editor(scene.document(ANALYSIS)))


def edit_button(label: str) -> Node:
    return button(label, action("edit-scales"), classes="plain not-pictured")
