"""`plot`: a Plotly figure of items, a bank or a fit."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, get_args

import plotly.graph_objects as go

from irtcore import Analysis, Bank, Fit, InputError
from irtcore.items.curves import BaseItem
from irtcore.items.dichotomizations import dichotomization_named
from irtcore.numerals import some

from ..plots.axes import Axis, theta_axis
from ..plots.plot import Plot
from ..plots.plotly import plotly_spec
from ..plots.styles import Theme
from . import panels
from .figure import Figure

Curves = Literal[
    "categories", "boundaries", "expected", "information", "standard_error", "families", "observed"
]
Plottable = BaseItem | Sequence[BaseItem] | Mapping[str, BaseItem] | Fit
_LINE = 20
"""The height of a line of text, in pixels."""
_WIDEST = 830
"""What a cell of JupyterLab shows on a screen of 1280 pixels. It has room for two panels and a legend."""
_OTHER_NAMES = {"icrf": "categories", "cbrf": "boundaries", "irf": "expected"}
_MOST_PANELS, _MOST_CURVES = 48, 200


def _named(thing: Plottable, names: Sequence[str] | None) -> Mapping[str, BaseItem]:
    items: Mapping[str, BaseItem]
    if isinstance(thing, Fit | Mapping):
        items = thing.bank if isinstance(thing, Fit) else thing
    elif isinstance(thing, list | tuple):
        items = {f"Item {number}": item for number, item in enumerate(thing, 1)}
    else:
        items = {"": thing}  # type: ignore[dict-item]
    if not isinstance(items, Bank):
        items = {str(name): item for name, item in items.items()}
    if names is not None:
        if strangers := [name for name in names if name not in items]:
            raise InputError(f"There is no item {some(list(map(str, strangers)))}.")
        items = {name: items[name] for name in names}
    if not isinstance(items, Bank) and not all(
        isinstance(item, BaseItem) and not item.shape for item in items.values()
    ):
        raise InputError("plot takes a single item, a list or dict of such, a bank or a fit.")
    if not items:
        raise InputError("There is no item to plot.")
    return items


def _axis(theta: tuple[float, float] | None) -> Axis:
    if theta is None:
        return theta_axis()
    if len(theta) != 2 or not -math.inf < theta[0] < theta[1] < math.inf:
        raise InputError("theta is the lowest and the highest θ to show, such as (-6, 6).")
    return Axis(*theta, tuple(theta), "θ")


def _rows(
    thing: Plottable, curves: str, names: Sequence[str] | None, axis: Axis, kind: str | None, match: bool
) -> list[list[Plot]]:
    items = _named(thing, names)
    if curves in panels.TITLES and isinstance(items, Bank):
        return [[panels.of_a_test(curves, items, axis)]]
    most = 1 if curves == "families" else _MOST_CURVES if curves in panels.TITLES else _MOST_PANELS
    if len(items) > most:
        raise InputError(
            f"This figure holds at most {most} of the {len(items):,} items. Name them in items=[…]."
        )
    if curves == "families":
        return panels.families(next(iter(items.values())), axis, match)
    if curves == "observed":
        if not isinstance(thing, Fit):
            raise InputError("Only a fit has observed shares. Pass what irtcore.calibrate gives.")
        found = panels.observed(thing, list(items))
    elif curves in panels.TITLES:
        found = [panels.overlaid(curves, panels.shown_items(items, axis, None))]
    else:
        # One legend cannot serve items with different labels, so each then has its own under its name.
        keyed = len({item.labels for item in items.values()}) > 1
        found = [
            panels.boundaries(name, shown, kind)
            if curves == "boundaries"
            else panels.categories(name, shown, keyed)
            for name, shown in panels.shown_items(items, axis, kind).items()
        ]
    return [found[start : start + 2] for start in range(0, len(found), 2)]


def _sized(rows: list[list[Plot]], theme: Theme) -> Figure:
    """Large enough for its longest title and its whole legend."""
    spec = plotly_spec(rows, theme, 28 if len(rows[0]) > 1 else 56)
    titles = (note["text"] for note in spec["layout"]["annotations"] if note["xref"].endswith("domain"))
    more = _LINE * max(title.count("<br>") for title in titles)
    legend = sum(trace["name"].count("<br>") * _LINE + 25 for trace in spec["data"] if trace["showlegend"])
    size = {
        "width": _WIDEST if len(rows[0]) > 1 else 680,
        "height": max(160 + (240 + 3 * more * (len(rows) > 1)) * len(rows) + more, 140 + legend),
        "margin": spec["layout"]["margin"] | {"t": 56 + more},
    }
    return Figure(spec["data"], spec["layout"] | size | {"template": "none"})


def plot(
    thing: Plottable | Analysis,
    curves: Curves | None = None,
    *,
    items: Iterable[object] | None = None,
    kind: str | None = None,
    match: bool = False,
    theta: tuple[float, float] | None = None,
    theme: Theme = "light",
) -> go.Figure:
    """A Plotly figure of an item, a list or dict of items, a bank, a fit, or the fit of an analysis.

    `curves` is "categories" (ICRFs), "boundaries" (CBRFs), "expected", "information", "standard_error",
    "families" (Rasch beside Samejima) or, for a fit, "observed". By default items show their categories,
    a bank its information and a fit its observed shares. The expected score, information and standard
    error of a bank or a fit are the whole test's, unless `items` names some of its items.

    `kind` chooses other boundaries than an item's own. With `match`, "families" gives the other family the
    closest match and not the same numbers. `theta` is the range to show, and `theme` "light" or "dark".

    >>> import irtcore
    >>> figure = plot(irtcore.make_item("grm", a=1.5, steps=[-1, 1], labels=["No", "Maybe", "Yes"]))
    >>> [trace.name for trace in figure.data if trace.showlegend]
    ['0 No', '1 Maybe', '2 Yes']
    """
    thing = thing.fit if isinstance(thing, Analysis) else thing
    names = None if items is None else [items] if isinstance(items, str) else list(map(str, items))
    usual = (
        "observed"
        if isinstance(thing, Fit)
        else "information"
        if isinstance(thing, Bank) and not names
        else "categories"
    )
    asked = str(curves or usual).lower()
    asked = _OTHER_NAMES.get(asked.removesuffix("s"), asked)
    for name, value, options in [("curves", asked, get_args(Curves)), ("theme", theme, get_args(Theme))]:
        if value not in options:
            raise InputError(f"There is no {name} {value!r}. Choose from {', '.join(options)}.")
    rows = _rows(thing, asked, names, _axis(theta), kind and dichotomization_named(kind).name, match)
    return _sized(rows, theme)
