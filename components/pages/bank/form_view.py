"""Build a form: the best items for a range of θ, within bounds on each topic."""

from collections.abc import Callable
from functools import cache

import numpy as np

from irtcore import Bank
from irtcore.arrays import Array
from irtcore.items.curves import standard_error
from irtcore.scoring.assembly import Blueprint, blueprint_for
from irtcore.scoring.forms import Candidates, Forms
from irtcore.scoring.steep_items import points_for
from irtcore.ties import exceeds

from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import error_axis, from_zero
from ...plots.plot import Plot
from ...widgets.controls import action, button, heading, labelled, menu, slider
from ...widgets.files import task_button
from ...widgets.folds import dropdown
from ...widgets.parts import part
from ...widgets.tables import figure, note, scrolling, sentence
from ...widgets.teaching import opening_question
from ...widgets.words import counted, listed, numbers, percent, significant
from . import sums
from .figures import POPULATION_GRID
from .own_words import Headline
from .sitting import axis_around
from .state import BANK
from .wishes import Wishes, range_in_words, wishes_of

_MOST_SUGGESTED = 500
_BOUNDS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50)
_SAVING = [
    task_button("The form as CSV", action("save-form", "csv")),
    task_button("The form as xlsx", action("save-form", "xlsx")),
]


def _bounds(scene: Scene, wishes: Wishes) -> list[Node]:
    if wishes.per is None:
        return [note("To cover every topic, open a table with the columns Item and Topic.")]

    def bound(name: str, value: int, none: str) -> Node:
        options = {0: none} | {count: str(count) for count in sorted({*_BOUNDS, value} - {0})}
        return labelled(f"At {name}", menu(options, value, f"At {name} of each topic", data_set=name))

    columns = {title: title for title in (*scene.document(BANK).topics, wishes.per)}
    which = menu(columns, wishes.per, "Column of the topics", data_set="per") if len(columns) > 1 else None
    return [
        heading("Of each" if which else f"Of each {wishes.per}", which),
        el("div.row.bounds", bound("least", wishes.least, "0"), bound("most", wishes.most or 0, "any")),
    ]


def _own_choices(bank: Bank, wishes: Wishes) -> list[Node]:
    boxes = (
        el(
            "input",
            value="",
            list="item-names",
            data_action=action("wish-for", kind),
            placeholder=f"{words}…",
            aria_label=words,
        )
        for kind, words in (("keep", "With this item"), ("avoid", "Without this item"))
    )
    names = bank.names if len(bank) <= _MOST_SUGGESTED else []
    wished = (
        el(
            "div.heading.wish",
            el("span", f"{word} ", el("b", name)),
            button("×", action("wish", name, ""), classes="small", aria_label=f"Forget: {word} {name}"),
            key=name,
        )
        for word, own in (("With", wishes.keep), ("Without", wishes.avoid))
        for name in own
    )
    return [*boxes, el("datalist", *(el("option", value=name) for name in names), id="item-names"), *wished]


def _items(scene: Scene, forms: Forms, wishes: Wishes, obstacles: Array) -> Node:
    bank = forms.bank
    headline = Headline(bank)
    faults = {
        name: x.title for x in scene.document(BANK).findings if x.severity != "note" for name in x.items
    }

    def of_item(write: Callable[[str], object]) -> Callable[[Array], Array]:
        known = cache(lambda position: write(bank.names[position]))
        return lambda positions: each(known, positions)

    name = of_item(str)
    topic = of_item(lambda name: headline.text(wishes.per or headline.topic, name))
    words = of_item(lambda name: headline.text(headline.wording, name))
    fault = of_item(lambda name: faults.get(name, ""))
    is_kept = of_item(lambda name: name in wishes.keep)
    keep = of_item(lambda name: action("wish", name, "" if name in wishes.keep else "keep"))
    avoid = of_item(lambda name: action("wish", name, "avoid"))
    keep_label, avoid_label = of_item("Keep {}".format), of_item("Leave out {}".format)

    def row(positions: Array) -> Node:
        # A hidden row holds what it does in the others, so that a drag of the length changes no text.
        shown = np.where(positions < 0, positions.max(), positions)
        tools = (
            button("Keep", keep(shown), aria_pressed=is_kept(shown), aria_label=keep_label(shown)),
            button("Leave out", avoid(shown), aria_label=avoid_label(shown)),
        )
        text = el("div", el("b", name(shown)), " ", el("span.note", topic(shown)))
        below = el("p.note", words(shown), " ", el("span.wrong", fault(shown)))
        return el("li", el("div.row", text, el("span.row.not-pictured", *tools)), below, hidden=positions < 0)

    rows = (row(positions) for positions in forms.positions.T if positions.max() >= 0)
    why_not = el("p.warning", obstacles, hidden=obstacles == "", id="no-form")
    return scrolling("The form's items", why_not, el("ol.form-items", *rows), classes="fills")


def _plots(forms: Forms, free: Forms | None, low: Array, high: Array) -> list[Plot]:
    population = forms.bank.population
    axis = axis_around(population, max(held(low), held(high), key=lambda x: abs(x - population.mean)))
    grid = points_for(axis.grid, [forms.items])
    own, other = forms.information(grid), (free or forms).information(grid)
    has_none = forms.positions[:, :1] < 0
    # Where no form meets the bounds, the one without them is all that there is to see.
    differs = has_none | exceeds((free or forms).mean_information, forms.mean_information, scale=0)
    rival, seen = np.where(differs, other, np.nan), np.where(has_none, other, own)
    key = np.where(differs & ~np.isnan(other[:, :1]), " (dashed: without the bounds)", "")
    information = Plot("information", "Information", axis, from_zero(own, other), value=key)
    error = Plot("error", "Standard error", axis, error_axis(standard_error(np.nan_to_num(seen))))
    ends = np.hstack(np.broadcast_arrays(low, high))
    for plot, curves in ((information, (own, rival)), (error, (standard_error(own), standard_error(rival)))):
        plot.area(ends, np.zeros(2), plot.y.at([[1, 1]]), "apart-0")
        plot.upright(low, "apart-0")
        plot.upright(high, "apart-0")
        if free:
            plot.curve("Without the bounds", grid, curves[1], "faint", "dashed")
        plot.curve("The form", grid, curves[0])
        plot.cover(np.isnan(seen[:, :1]), el("p", "No form meets all of this."))
    return [information, error]


def _on_topics(blueprint: Blueprint, forms: Forms, free: Forms | None) -> Array:
    def missing(positions: list[int]) -> str:
        counts = blueprint.counts(np.array([x for x in positions if x >= 0], int))
        return listed([x for x, count in zip(blueprint.topics, counts, strict=False) if not count], "or", 5)

    def say(own: list[int], others: list[int], mean: float, best: float) -> str:
        if own[0] < 0:
            return ""
        lacks = f"It has nothing on {missing(own)}." if missing(own) else "It covers every topic."
        if not free:
            return lacks
        if not exceeds(best, mean, scale=0):
            return f"{lacks} The bounds cost nothing."
        lost = f" Without them it would have nothing on {missing(others)}." * (
            missing(others) not in ("", missing(own))
        )
        return f"{lacks} The bounds cost {percent(1 - mean / best)} of the information.{lost}"

    both = (forms, free or forms)
    return each(say, *(x.positions[:, None] for x in both), *(x.mean_information for x in both))


def frame(scene: Scene) -> Frame:
    bank, wishes = scene.document(BANK).current, wishes_of(scene)
    size, low, high = scene.live("size").astype(int), scene.live("low"), scene.live("high")
    low, high = (np.minimum(low, high), high) if len(high) > 1 else (low, np.maximum(low, high))
    blueprint, candidates = blueprint_for(bank, *wishes), Candidates(bank, low, high)
    forms, is_bound = candidates.best(size, blueprint), bool(wishes.least or wishes.most)
    free = (
        candidates.best(size, blueprint_for(bank, keep=wishes.keep, avoid=wishes.avoid)) if is_bound else None
    )
    obstacles, errors = each(blueprint.obstacle, size), standard_error(forms.mean_information)
    over_population = forms.information(bank.population.at(POPULATION_GRID))
    reliability = bank.population.eap_reliability(POPULATION_GRID, over_population)

    def say(size: int, low: float, high: float, mean: float, whole: float) -> str:
        if mean != mean:
            return ""
        these = "This item gives" if size == 1 else f"These {counted(size, 'item')} give"
        share = percent(mean / whole) if whole else "none"
        (within,) = bank.population.shares_between(np.array([low, high]))
        where = f", where {percent(within)} of the persons are" if low < high else ""
        return f"{these} {share} of the whole bank's information {range_in_words(low, high)}{where}."

    said = each(say, size, low, high, forms.mean_information, candidates.means.sum(axis=1))
    without_topic = int((blueprint.topic_of < 0).sum()) * is_bound
    facts = {
        "error": Fact(
            "The form's standard error in its range", held(errors), told_by=["error*", "information"]
        ),
        "reliability": Fact(
            "The form's reliability", held(reliability), bounds=(0, 1), told_by=["reliability"]
        ),
    }
    return Frame(
        [
            el(
                "div.row",
                dropdown("Save", *_SAVING, button("Open it as a bank", action("open-form"))),
                sums.BUTTON,
            ),
            el("div.form-sliders", *(slider(scene, name) for name in ("size", "low", "high"))),
            *_bounds(scene, wishes),
            heading("Your own choices"),
            *_own_choices(bank, wishes),
        ],
        [
            opening_question("Which items make the best short test for the persons who matter?"),
            el(
                "div.columns.form",
                el("div.column", _items(scene, forms, wishes, obstacles)),
                el("div.column", *_plots(forms, free, low, high)),
            ),
        ],
        [
            figure("Standard error in the shaded range", each(significant, errors), id="error-in-range"),
            figure("Reliability, over all persons", numbers(reliability), id="reliability"),
            sentence(said),
            part(
                "topics",
                "What the bounds on topics cost",
                el("p", _on_topics(blueprint, forms, free), id="topics"),
            )
            if blueprint.topics
            else None,
            note(f"The bank has {counted(without_topic, 'item')} without a topic, and so under no bound.")
            if without_topic
            else None,
        ],
        {} if obstacles.flat[0] else facts,
        downloads=[
            el("h3", "The form as a bank, and its table"),
            el("div.row.wrapping", *_SAVING, sums.BUTTON),
        ],
    )
