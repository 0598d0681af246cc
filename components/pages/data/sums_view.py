"""The test of ordinal sufficiency on the data: one pair of patterns, and the worst triples."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from irtcore.numerals import number, p_value
from irtcore.results.scale import Scale
from irtcore.stats.rest_scores import FEWEST_IN_A_GROUP, Contrast
from irtcore.ties import first_largest

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, scores_axis
from ...plots.plot import Plot
from ...widgets.controls import action, button, menu, more_or_fewer
from ...widgets.files import task_button
from ...widgets.tables import figure, note, scrolling, sentence, table
from .document import Comparison, OpenAnalysis, Trials
from .state import ANALYSIS, chosen_scale

MOST_IN_A_SUBSET = 5
_LEVEL = 0.05
Picked = tuple[tuple[str, ...], tuple[int, ...], tuple[int, ...]]


def _known(trials: Trials) -> list[Contrast]:
    return [*(each.contrast for each in trials.contrasts), *(trials.scan.worst if trials.scan else ())]


def _labels(scale: Scale, name: str) -> Sequence[str]:
    return scale.compared[scale.models[-1]].bank.labels[name]


def _picked(scene: Scene) -> Picked:
    scale = chosen_scale(scene)
    names, x, y = scene["subset"], scene["x"], scene["y"]
    if 0 < len(names) == len(x) == len(y) and set(names) <= set(scale.fitted):
        x, y = (
            tuple(min(k, len(_labels(scale, name)) - 1) for name, k in zip(names, own, strict=True))
            for own in (x, y)
        )
        return names, x, y
    if known := _known(scene.document(ANALYSIS).trials[scale.name]):
        return known[0][:3]
    count = min(3, len(scale.fitted) - 1)
    return tuple(scale.fitted[:count]), (1, 1, 0)[:count], (0, 0, 1)[:count]


def show(scene: Scene, names: list[str], x: list[int], y: list[int]) -> Scene:
    return scene.replace(subset=tuple(names), x=tuple(x), y=tuple(y))


def pick(scene: Scene, row: int, column: int, value: str) -> Scene:
    rows: list[Any] = [list(each) for each in _picked(scene)]
    rows[row][column] = int(value) if row else value
    return show(scene, *rows)


def resize(scene: Scene, by: int) -> Scene:
    names, x, y = _picked(scene)
    spare = [name for name in chosen_scale(scene).fitted if name not in names]
    count = max(1, min(MOST_IN_A_SUBSET, len(names) + min(by, len(spare) - 1)))
    return show(scene, [*names, *spare][:count], [*x, 0][:count], [*y, 0][:count])


def _picker(scale: Scale, picked: Picked, colours: list[str]) -> Node:
    names, most = picked[0], min(MOST_IN_A_SUBSET, len(scale.fitted) - 1)
    options = {name: name for name in scale.fitted}
    head: list[Node] = [el("span.row", *more_or_fewer("item", "subset", len(names), 1, most))]
    head += [
        menu(options, name, f"Item {i + 1} of the subset", data_action=action("pick", 0, i))
        for i, name in enumerate(names)
    ]
    rows = (
        [
            el("span", el("span.swatch", classes=colour), f" Pattern {letter}"),
            *(
                menu(
                    dict(enumerate(_labels(scale, name))),
                    k,
                    f"Pattern {letter}, answer {i + 1}",
                    data_action=action("pick", row, i),
                )
                for i, (name, k) in enumerate(zip(names, picked[row], strict=True))
            ),
        ]
        for row, letter, colour in zip((1, 2), "AB", colours, strict=True)
    )
    return el("div.picker", table(head, rows, "prose"))


def _plot(found: Contrast, colours: list[str]) -> Plot:
    top = found.counts.shape[1] - 1
    plot = Plot(
        "rest-scores",
        "Share of persons up to each rest score",
        scores_axis(0, top, "rest score, from 0"),
        PROBABILITY,
        classes="tall",
    )
    scores = np.arange(top + 1)
    middles = [np.interp(0.25, curve, scores) for curve in found.distributions]
    for k, (letter, curve, count) in enumerate(
        zip("AB", found.distributions, found.counts.sum(axis=1), strict=True)
    ):
        plot.curve(f"Pattern {letter}", scores, curve, colours[k])
        side = -1 if k == np.argmin(middles) else 1
        plot.badge(
            np.clip(middles[k] + side * top / 9, top / 12, top * 11 / 12),
            0.25 + 0.2 * (side < 0),
            f"{letter}: n = {count:,}",
            colours[k],
        )
    widest = int(first_largest(found.distributions[0] - found.distributions[1]))
    plot.line(widest, found.distributions[0, widest], widest, found.distributions[1, widest], "ink", "thick")
    return plot


def _list(trials: Trials, files: str) -> list[Node]:
    scanned = trials.scan

    def row(stored: Comparison, corrected: str) -> list[Node]:
        found = stored.contrast
        name = button(
            stored.label or ", ".join(found.items), action("show", *found[:3]), classes="plain content"
        )
        return [name, number(found.d_minus, 4), p_value(found.p), corrected]

    rows = [row(stored, "") for stored in trials.contrasts]
    if scanned is None:
        title = el("div.row", task_button("Scan every triple of items", action("scan"), files))
    else:
        rows += [row(Comparison(each), p_value(scanned.corrected(each))) for each in scanned.worst]
        broken = any(scanned.corrected(each) < _LEVEL for each in scanned.worst)
        verdict = (
            "the worst break ordinal sufficiency"
            if broken
            else "none breaks ordinal sufficiency by more than chance"
        )
        title = el("h3", trials.refusal or f"{scanned.tested:,} comparisons on triples: {verdict}", id="scan")
    return [
        title,
        scrolling(
            "Comparisons",
            table(["Items", "D⁻", "Tested alone", "Corrected for the scan"], rows),
            classes="fills",
        )
        if rows
        else None,
    ]


def frame(scene: Scene, opened: OpenAnalysis, scale: Scale) -> Frame:
    trials, picked, colours = opened.trials[scale.name], _picked(scene), palette.unordered(2)
    found = next((each for each in _known(trials) if each[:3] == picked), None)
    readout = [
        note(
            "If the sum score is fair (ordinal sufficiency), persons with the higher sum on these items have"
            " the higher rest score too: A's curve stays below B's. The thick bar is D⁻."
        )
    ]
    if found is None:
        test = task_button(
            "Compare these patterns",
            action("compare", *picked),
            opened.source.files,
            classes="primary",
        )
        middle: Node = el(
            "div.fills.twice.waiting", el("p", "These two patterns have not been compared yet."), test
        )
    else:
        middle = _plot(found, colours)
        is_scanned = trials.scan and any(each[:3] == picked for each in trials.scan.worst)
        p = trials.scan.corrected(found) if trials.scan and is_scanned else found.p
        verdict = (
            "yet its persons score lower on the rest. Ordinal sufficiency is rejected"
            if p < _LEVEL
            else "and any shortfall of its persons on the rest could be chance."
            " Ordinal sufficiency is not rejected"
        )
        if found.counts.sum(axis=1).min() < FEWEST_IN_A_GROUP:
            verdict = (
                "but too few persons gave these patterns to tell anything."
                " Try fewer items, or commoner answers"
            )
        readout[:0] = [
            figure("D⁻, A's largest rise above B", number(found.d_minus, 4)),
            figure("Corrected for the scan" if is_scanned else "One-sided test", p_value(p)),
            sentence(f"A has the higher sum, {verdict}."),
        ]
    return Frame(
        [],
        [_picker(scale, picked, colours), middle, *_list(trials, opened.source.files)],
        [*readout, note("Only persons who answered every item are counted.")],
    )
