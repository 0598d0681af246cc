"""One item in each group, and what the items that differ add up to."""

import numpy as np

from irtcore.arrays import Array
from irtcore.checks.group_comparison import GroupComparison
from irtcore.names import shortened
from irtcore.ties import falling_order, first_smallest, rising_order

from ...plots import palette
from ...plots.axes import PROBABILITY, Axis, around_zero, scores_axis, theta_axis
from ...plots.plot import Plot

_MOST_NAMED, _MOST_BEHIND, _LETTERS = 4, 30, 14
_OWN, _OTHERS = palette.unordered(2)[::-1]


def short(name: str) -> str:
    """Names often differ only at their ends."""
    return shortened(name, _LETTERS)


def _axis(found: GroupComparison) -> Axis:
    return theta_axis(3 * found.bank.population.sd)


def scores(found: GroupComparison, group: int, item: int) -> Plot:
    """A few groups each get a colour and a name. Of many, one stands out against the mean of the others."""
    curves, axis = found.curves[item], _axis(found)
    low, top, grid = curves.lowest_score, curves.lines.shape[1] - 1, axis.grid
    y = PROBABILITY if (low, top) == (0, 1) else scores_axis(low, low + top)
    title = "Share right" if y is PROBABILITY else "Mean score"
    plot = Plot("group-scores", f"{title} at each θ, fitted and observed", axis, y, classes="tall")
    own, seen = curves.items.expected(grid), np.flatnonzero(curves.answers).tolist()
    others, is_crowded = curves.of_the_others(own)[group], len(found.groups) > _MOST_NAMED
    plot.area(grid, own[group], others, "faint")
    colours = {group: _OWN} if is_crowded else dict(enumerate(palette.unordered(len(found.groups))))
    labelled = [(short(found.names[g]), own[g], colours[g]) for g in seen if g in colours]
    if is_crowded:
        # They are picked evenly by rank, so that the highest and the lowest are among them.
        behind = [g for g in rising_order(own.mean(axis=1)).tolist() if g in seen and g != group]
        for k in np.unique(np.linspace(0, len(behind) - 1, _MOST_BEHIND).round().astype(int)).tolist():
            plot.curve(found.names[behind[k]], grid, own[behind[k]], "faint", "whisker")
        plot.curve("The others together", grid, others, _OTHERS)
        labelled.insert(0, ("the others", others, _OTHERS))
    for g in sorted(set(seen) & set(colours), key=group.__eq__):
        plot.curve(found.names[g], grid, own[g], colours[g], "main dashed" if g == group else "main")
        plot.observed(found.names[g], found.band_theta[g], curves.observed[g], colours[g])
    _name_curves(plot, labelled)
    return plot


def _name_curves(plot: Plot, labelled: list[tuple[str, Array, str]]) -> None:
    """Rising curves leave two corners free. Each name points to where its curve is clear of the others."""
    grid, left = plot.x.grid, slice(len(plot.x.grid) * 2 // 3)
    ranked = [labelled[k] for k in falling_order([curve[left].sum() for _, curve, _ in labelled])]
    across, heights = plot.x.fraction(grid), plot.y.fraction([curve for _, curve, _ in ranked])
    upper = first_smallest(np.diff(heights[:, left].sum(axis=1), append=np.inf)) + 1
    ranks = np.arange(len(ranked))
    for k, (name, curve, colour) in enumerate(ranked):
        x, y = (0.2, 0.88 - 0.15 * k) if k < upper else (0.8, 0.12 + 0.15 * (len(ranked) - 1 - k))
        room = np.delete((heights[k] - heights) * np.sign(ranks - k)[:, None], k, 0).min(axis=0, initial=0.1)
        end = first_smallest(np.hypot(across - x, heights[k] - y) - 4 * room)
        plot.line(plot.x.at(x), plot.y.at(y), grid[end], curve[end], colour)
        plot.badge(plot.x.at(x), plot.y.at(y), name, colour)


def boundaries(found: GroupComparison, group: int, item: int) -> Plot:
    """The boundary curves of the model's own kind, so that one shifted step moves one curve."""
    curves, axis = found.curves[item], _axis(found)
    own = curves.items.boundaries(axis.grid)
    others, colours = curves.of_the_others(own)[group], palette.ordered(own.shape[-1])
    plot = Plot("group-boundaries", f"Boundaries: {short(found.names[group])} dashed", axis, PROBABILITY)
    for k, colour in enumerate(colours):
        plot.area(axis.grid, own[group, :, k], others[:, k], colour)
        plot.curve(
            f"Boundary {k + 1} in {found.others_of(group, item)}", axis.grid, others[:, k], colour, "thin"
        )
        plot.curve(f"Boundary {k + 1} in {found.names[group]}", axis.grid, own[group, :, k], colour, "dashed")
    halves = axis.grid[first_smallest(np.abs(others - 0.5), 0)]
    plot.label_curves(range(1, len(colours) + 1), axis.grid, others[None], colours, halves)
    return plot


def whole_test(found: GroupComparison, group: int, cut: Array) -> Plot:
    axis = _axis(found)
    gain = found.gain(group, axis.grid)
    title = f"Whole test: points that {short(found.names[group])} gains or loses by DIF"
    plot = Plot("group-test", title, axis, around_zero(gain, at_least=1), classes="short")
    plot.level(0)
    plot.area(axis.grid, np.zeros(1), gain, "faint")
    plot.curve("Points gained", axis.grid, gain)
    plot.cursor(cut, "cut")
    plot.dot(cut, found.gain(group, cut))
    return plot
