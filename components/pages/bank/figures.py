"""The bank's curves, before and after the changes, and the plots of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from irtcore import Bank, Item, NominalItem, Population
from irtcore.arrays import Array
from irtcore.items.curves import BaseItem, standard_error
from irtcore.items.grids import refined, too_coarse
from irtcore.items.locations import locations
from irtcore.scoring.decisions import wrong_decisions
from irtcore.scoring.steep_items import points_for

from ...live.nodes import each, held
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, Axis, error_axis, from_zero, scores_axis, theta_axis
from ...plots.plot import Plot
from ...widgets.words import significant
from ..advising import decisions_in_words
from ..item_parts import plots
from ..item_parts.shown_item import ShownItem, still
from .own_words import shortened
from .state import BANK, OpenBank, chosen_name

POPULATION_GRID = np.linspace(-5, 5, 101)
"""Reliability is averaged over so many standard deviations from the population's mean."""
_VERBS = ("information", "expected")


def axis_for(cut: float, mean: float, sd: float) -> Axis:
    """The θ axis that holds the cut and 99% of the population."""
    return theta_axis(cut, abs(mean) + 2.58 * sd)


def _largest(values: Array, count: int) -> Array:
    """The columns of each row's largest values, the first of equals first. It beats sorting a large bank."""
    columns = np.empty((len(values), min(count, values.shape[1])), int)
    # Single precision makes ties of what only rounding tells apart.
    for found, row in zip(columns, values.astype(np.float32), strict=True):
        for rank in range(len(found)):
            found[rank] = column = row.argmax()
            row[column] = -np.inf
    return columns


@dataclass(frozen=True)
class Totals:
    """A test's information and expected score."""

    curves: dict[str, Array]
    """The curves' values at the points of the plots."""
    at_cut: dict[str, Array]
    over_population: Array
    """The information alone."""
    population: Population

    def curve(self, verb: str) -> Array:
        return standard_error(self.curves["information"]) if verb == "error" else self.curves[verb]

    def value(self, verb: str) -> Array:
        return standard_error(self.at_cut["information"]) if verb == "error" else self.at_cut[verb]

    @property
    def reliability(self) -> Array:
        return self.population.eap_reliability(POPULATION_GRID, self.over_population)


class Figures:
    """The numbers and plots of the open bank in a scene.

    Only the chosen item or the cut can be live, so the rest of the bank is evaluated once.
    """

    def __init__(self, scene: Scene) -> None:
        self.bank: OpenBank = scene.document(BANK)
        self.name, self.cut = chosen_name(scene), scene.live("cut")
        item, self.population = self.bank.listed[self.name], self.bank.original.population
        self.axis = axis_for(scene["cut"], self.population.mean, self.population.sd)
        self._persons = self.population.at(POPULATION_GRID).round(10)
        live = {key: scene.live(key) for key in item.arguments if key in scene.values}
        reading: ShownItem[Item | NominalItem]
        if isinstance(item, Item):
            asked = item.replace(dichotomization="adjacent", **live)
            reading = ShownItem.of(asked, item.dichotomization, self.axis, self.cut)
        else:
            reading = ShownItem(item.replace(**live), self.axis, self.cut)
        self._points = points_for(self.axis.grid, [self.bank.original, self.bank.edits])
        self.grid = refined(self._points, [reading.item], too_coarse(self.axis.grid, [reading.item]))
        self.reading = replace(reading, points=self.grid)
        self.is_compared = self.bank.is_changed or bool(self.reading.item.shape[0] > 1)
        self._is_kept = self.name not in self.bank.dropped
        self._others = self.bank.current.edited({self.name: None})
        self.names = [*self._others.names, *[self.name] * self._is_kept]

    @cached_property
    def _others_at_cut(self) -> tuple[Array, Array]:
        """The information of each (last axis), and their expected sum."""
        information, cumulants = self._others.survey(self.cut[:, 0])
        return information, cumulants[:, :1]

    def _own(self, values: Array) -> Array:
        return self.reading.masked(values) if self._is_kept else np.zeros((len(values), 1))

    @cached_property
    def _at_cut(self) -> dict[str, Array]:
        (information, expected), here = self._others_at_cut, self.reading.here
        return {
            "information": information.sum(axis=1, keepdims=True) + self._own(here.information),
            "expected": expected + self._own(here.expected),
        }

    def _as_share(self, information: Array) -> Array:
        return information / np.maximum(self._at_cut["information"], 1e-300)

    def share(self, name: str) -> Array:
        """An item's part of the information at the cut."""
        if name == self.name:
            return self._as_share(self._own(self.reading.here.information))
        return self._as_share(self._others_at_cut[0][:, [self._others.position(name)]])

    def best(self, count: int) -> tuple[Array, Array]:
        """In each row, where in `names` the items with the largest shares are, and those shares."""
        others, rows = self._others_at_cut[0], len(self._at_cut["information"])
        places = _largest(others, count)
        shares = self._as_share(np.take_along_axis(others, places, 1))
        places = np.broadcast_to(places, shares.shape)
        if self._is_kept:
            places = np.hstack([places, np.full((rows, 1), len(self._others))])
            shares = np.hstack([shares, self.share(self.name)])
        order = _largest(shares := np.nan_to_num(shares), count)
        return np.take_along_axis(places, order, 1), np.take_along_axis(shares, order, 1)

    @cached_property
    def on_decisions(self) -> Array:
        """Who passes or fails wrongly after the changes, in words."""
        varied, expected = self.reading.item if self._is_kept else None, self._others_at_cut[1]
        found = wrong_decisions(self._others, self.cut[:, 0], varied, expected[:, 0])
        shown = (found.passed_wrongly, found.failed_wrongly, found.pass_mark)
        return decisions_in_words(*(self.reading.masked(x[:, None]) for x in shown))

    def _totals(self, bank: Bank) -> tuple[dict[str, Array], Array]:
        """The curves of items that stand still, and their information over the population.

        Points that only the chosen item needs are read off between theirs.
        """
        theta = np.union1d(self._points.round(10), self._persons)
        totals = dict(zip(_VERBS, bank.totals(theta, *_VERBS), strict=True))
        curves = {verb: np.interp(self.grid, theta, values) for verb, values in totals.items()}
        return curves, np.interp(self._persons, theta, totals["information"])[None]

    @cached_property
    def after(self) -> Totals:
        def own(values: Array) -> Array:
            return self._is_kept * self.reading.masked(values)

        others, over_population = self._totals(self._others)
        return Totals(
            {verb: curve + own(getattr(self.reading.curves, verb)) for verb, curve in others.items()},
            self._at_cut,
            over_population + own(self.reading.item.information(self._persons)),
            self.population,
        )

    @cached_property
    def before(self) -> Totals:
        if not self.bank.is_changed and len(self.grid) == 1:
            after, rows = self.after, slice(len(self.cut))
            curves = {verb: x[:1] for verb, x in after.curves.items()}
            return Totals(
                curves,
                {verb: x[rows] for verb, x in after.at_cut.items()},
                after.over_population[:1],
                self.population,
            )
        curves, over_population = self._totals(self.bank.original)
        at_cut = dict(zip(_VERBS, self.bank.original.totals(self.cut, *_VERBS), strict=True))
        return Totals(curves, at_cut, over_population, self.population)

    def test_plot(self, verb: str) -> Plot:
        title = {
            "information": "Test information",
            "error": "Standard error",
            "expected": "Test characteristic curve",
        }[verb]
        after, before = self.after.curve(verb), self.before.curve(verb)
        if verb == "expected":
            ranges = [bank.score_range for bank in (self.bank.original, self.bank.current)]
            y = scores_axis(min(low for low, _ in ranges), max(high for _, high in ranges))
        else:
            y = (
                from_zero(after, before, self.after.value(verb))
                if verb == "information"
                else error_axis(after)
            )
        value = each(lambda x: f": {significant(x, 1 if x > 10 else 2)} at the cut", self.after.value(verb))
        plot = Plot(verb, title, self.axis, y, value=value)
        plot.cursor(self.cut, "cut")
        if self.is_compared:
            plot.curve("Before", self.grid, before, "faint", "dashed")
            plot.name_curve("before", self.grid, before, after)
        plot.curve("After" if self.is_compared else title, self.grid, after)
        plot.dot(self.cut, self.after.value(verb))
        return plot

    def item_plot(self, also: list[str]) -> Plot:
        """The chosen item's categories or, if others are ticked too, all their expected scores."""
        if not also:
            plot = item_plot(self.bank.short_name(self.name, 32), self.reading)
        else:
            others = [self.bank.listed[name] for name in also]
            curves = [
                self.reading.masked(self.reading.curves.expected),
                *(item.expected(self.grid) for item in others),
            ]
            items, colours = [self.bank.listed[self.name], *others], palette.unordered(len(curves))
            y = scores_axis(
                min(i.lowest_score for i in items), max(i.lowest_score + i.n_categories - 1 for i in items)
            )
            plot = Plot("items", "Expected score of the ticked items", self.axis, y)
            for name, curve, colour in zip([self.name, *also], curves, colours, strict=True):
                plot.curve(name, self.grid, curve, colour)
            names = [shortened(name, sorted([self.name, *also]), 11) for name in [self.name, *also]]
            plot.label_curves(
                names,
                self.grid,
                np.stack(np.broadcast_arrays(*curves), -1),
                colours,
                np.array([held(locations(item)) for item in items]),
            )
        plot.cursor(self.cut, "cut")
        return plot


def item_plot(name: str, reading: ShownItem[BaseItem]) -> Plot:
    plot = Plot("item", "Categories of ", reading.axis, PROBABILITY, value=name)
    plots.draw_categories(
        plot, reading.masked(reading.curves.categories), reading.scores, reading.colours, reading.grid
    )
    plots.explain_crossing(plot, reading, None)
    return plot


def still_item_plot(name: str, item: Item | NominalItem) -> Plot:
    return item_plot(name, still(item, theta_axis(held(locations(item)))))
