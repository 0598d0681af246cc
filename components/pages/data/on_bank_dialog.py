"""New responses on the open bank's scale: which common items have drifted, and the new items to add."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from irtcore.arrays import Array
from irtcore.checks.drift import drifted_places, is_rough
from irtcore.fitting.growing import Growth
from irtcore.numerals import number
from irtcore.stats.drift import FEWEST_ANCHORS, Drift
from irtcore.ties import falling_order, rounded

from ...live.nodes import Node, el
from ...widgets.controls import labelled, menu
from ...widgets.dialog import dialog
from ...widgets.tables import note, scrolling, table
from ...widgets.words import counted, listed
from ..bank.state import OpenBank, short_model

TITLE = "On the bank's scale"


class Again(Protocol):
    def __call__(self, freed: Sequence[str], is_menu: bool = False) -> dict[str, str]:
        """The props of a control that fits again with these items free. A menu chooses the model too."""


def refusal(bank: OpenBank, why: str, reasons: Mapping[str, str]) -> Node:
    rows = [[name, text] for name, text in reasons.items()]
    return dialog(
        TITLE,
        el("p", why),
        scrolling("Items that differ", table(["Item", "What differs"], rows, "anchors")) if rows else None,
        el(
            "p.note",
            f"The open bank is “{bank.title}”. ",
            el("a", "Open another on Bank", href="./bank"),
            ".",
        ),
    )


def _points(share: float) -> str:
    return f"{rounded(100 * share):.0f}%"


def _change(drift: Drift, i: int) -> str:
    """How an anchor drifted. If the mean score tells little of the gap, the curve has turned."""
    if abs(moved := drift.found[i] - drift.expected[i]) < drift.rmsd[i] / 2:
        return "Drifted: it sorts people otherwise"
    return f"Drifted: {'higher' if moved > 0 else 'lower'} scores now"


def _on_drift(growth: Growth, drift: Drift, drifted: Sequence[str]) -> str:
    held = growth.fit.anchors
    if len(held) < FEWEST_ANCHORS:
        return (
            f"The scale rests on only {counted(len(held), 'item')}."
            f" It takes {FEWEST_ANCHORS} to tell whether one has changed since the bank was made."
        )
    rough = (
        " Most of the held items lie far from the bank's values, because a sample is small or many have"
        " changed. So the scale is only roughly the bank's."
    ) * is_rough(drift)
    if not drifted:
        return f"No held item stands out as changed.{rough}"
    one = len(drifted) == 1
    return (
        f"{listed(drifted, most=5)} {'has' if one else 'have'} drifted: equally able persons no longer answer"
        f" {'it' if one else 'them'} as the bank says. Free {'it' if one else 'them'}, or the new items"
        f" will be placed wrongly.{rough}"
    )


def _common_table(growth: Growth, drift: Drift, again: Again) -> Node:
    """What needs a look comes first."""
    held, drifted = growth.fit.anchors, drifted_places(drift)

    def row(name: str, *cells: Node, classes: str = "") -> Node:
        return el("tr", el("th", name, scope="row"), *cells, classes=classes)

    def switch(label: str, name: str, freed: Sequence[str]) -> Node:
        return el("button", label, type="button", aria_label=f"{label} {name}", **again(freed))

    def of_anchor(i: int) -> Node:
        cells: list[Node] = [
            "" if np.isnan(own[i]) else _points(own[i]) for own in (drift.expected, drift.found)
        ]
        cells.append(_change(drift, i) if i in drifted else "Held")
        cells.append(switch("Free", held[i], [*growth.freed, held[i]]) if len(held) > 1 else None)
        return row(held[i], *(el("td", cell) for cell in cells), classes="drifted" * (i in drifted))

    def of_freed(name: str) -> Node:
        holding = switch("Hold", name, [x for x in growth.freed if x != name])
        return row(name, el("td", "Freed, and fitted afresh", colSpan=3), el("td", holding))

    differing = (
        row(name, el("td", f"Not held. {why}", colSpan=4), classes="drifted")
        for name, why in growth.differing.items()
    )
    rest = (of_anchor(i) for i in falling_order(drift.rmsd).tolist() if i not in drifted)
    titles = (el("th", title, scope="col") for title in ("Item", "Bank expects", "Found"))
    return el(
        "table.anchors",
        el("thead", el("tr", *titles, el("td", colSpan=2))),
        el("tbody", *map(of_anchor, drifted), *differing, *map(of_freed, growth.freed), *rest),
    )


def _fitted_table(growth: Growth, columns: Mapping[str, Array], remarks: Mapping[str, str]) -> Node:
    shown = {"b": "Location b"} | ({"a": "Slope a"} if growth.fit.model.free_slopes else {})
    shown = {key: title for key, title in shown.items() if key in columns}

    def cell(key: str, i: int) -> str:
        value, error = columns[key][i], columns[f"se_{key}"][i]
        return "" if np.isnan(value) else number(value) + f" ± {number(error)}" * bool(np.isfinite(error))

    def row(name: str) -> list[Node]:
        remark = el("span.wrong", remarks[name]) if name in remarks else None
        named = el("span", name, " (freed)" * (name in growth.freed), remark)
        return [named, *(cell(key, growth.fit.bank.position(name)) for key in shown)]

    return table(["Item", *shown.values()], map(row, [*growth.new, *growth.freed]), "anchors")


def result(
    bank: OpenBank,
    growth: Growth,
    drift: Drift,
    columns: Mapping[str, Array],
    remarks: Mapping[str, str],
    cautions: Sequence[str],
    again: Again,
    adding: Sequence[Node],
) -> Node:
    """The dialog on a fit, with `remarks` on single items and the buttons for `adding` them."""
    fit, theirs = growth.fit, bank.current.population
    drifted = [fit.anchors[i] for i in drifted_places(drift)]
    common = [
        el("div.heading", el("h3", counted(len(growth.in_bank), "common item"))),
        scrolling("Common items", _common_table(growth, drift, again)),
        note("Both are these persons' mean score, from 0% for the lowest to 100% for the highest."),
    ]
    models = menu(
        {x: short_model(x) for x in growth.models}, growth.model, "Model", **again(growth.freed, is_menu=True)
    )
    new = [el("h3", "No new items"), note("The bank has all of these items already.")]
    if growth.new or growth.freed:
        new = [
            el(
                "div.heading",
                el("h3", counted(len(growth.new), "new item")),
                labelled("Model", models, classes="inline"),
            ),
            scrolling("New items", _fitted_table(growth, columns, remarks)),
            note("Each value is on the bank's scale, ± its standard error."),
        ]
    freeing = None
    if drifted:
        label = f"Free the {counted(len(drifted), 'drifted item').removeprefix('1 ')}"
        freeing = el("button.primary", label, type="button", **again([*growth.freed, *drifted]))
    return dialog(
        TITLE,
        el(
            "div.on-bank",
            el(
                "p",
                f"{counted(len(fit.anchors), 'item')} kept the values of “{bank.title}”. On its scale these"
                f" persons average {number(fit.latent_mean)}, and the bank's own {number(theirs.mean)}.",
            ),
            el("p.gist", _on_drift(growth, drift, drifted)),
            *(el("p.warning", text) for text in cautions),
            el("div.sides", el("section", *common), el("section", *new)),
        ),
        el("div.row.wrapping", freeing, *adding),
        wide=True,
    )
