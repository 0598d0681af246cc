"""The Item page: any one model, with just its own parameters."""

from collections.abc import Sequence
from urllib.parse import urlencode

import numpy as np

from irtcore import MODELS, InputError, Item, NominalItem, model_title
from irtcore.arrays import Array
from irtcore.items.models import Model
from irtcore.numerals import in_a_sentence, number

from ...live.fields import AnyField, Choice, flag
from ...live.nodes import Node, each, el
from ...live.page import Frame, Page
from ...live.removed import resized
from ...live.scene import Scene
from ...plots.axes import from_zero, scores_axis
from ...plots.plot import Plot
from ...widgets.controls import (
    button,
    choice,
    choose,
    heading,
    more_or_fewer,
    presets,
    setting,
    slider,
    switching,
)
from ...widgets.folds import more
from ...widgets.tables import figure, note, sentence
from ...widgets.words import listed, significant
from ..item_parts import labels, parameters, plots, readout
from ..item_parts.equations import equations
from ..item_parts.labels import MOST_SLIDER_CATEGORIES
from ..item_parts.shown_item import ShownItem, disorder, never_clause, sharpened
from .annotated import boundary_plot, kind_shown, line_plot

FIELDS: tuple[AnyField, ...] = (
    Choice(
        "model",
        "2pl",
        {key: model.title.removesuffix(" model") for key, model in MODELS.items()},
        label="Model",
        spelled_out=True,
    ),
    parameters.theta_field(0.0),
    parameters.B,
    parameters.A,
    parameters.C,
    parameters.D,
    parameters.STEPS,
    parameters.OPTION_SLOPES,
    parameters.INTERCEPTS,
    parameters.SCALE,
    Choice("ogive", "logistic", {"logistic": "Logistic", "normal": "Normal ogive"}, label="Curve"),
    *labels.FIELDS,
    parameters.NAME,
    Choice(
        "kind",
        "own",
        {"own": "Its own kind"} | plots.KINDS,
        label="Boundaries",
        display=True,
    ),
    flag("equations"),
)
PRESETS = {
    "Multiple choice, with guessing": "model=3pl&theta=0.5&a=1.5&b=0&c=0.25&labels=Wrong,Right",
    "A Rasch item": "model=rasch&theta=1&b=0&labels=Wrong,Right",
    "Guessing and slips": "model=4pl&theta=1&a=2&b=0&c=0.2&d=0.9&labels=Wrong,Right",
    "A reverse-keyed item": "model=2pl&theta=1&a=-1&b=0",
    "Agreement item": f"model=pcm&theta=-0.9&{parameters.AGREEMENT_LABELS}",
    "Graded item scored 1 to 5": "model=grm&a=2&steps=-1.5,-0.5,0.5,1.5&first=1",
    "A task in three stages": "model=sequential&a=1.5&steps=-1,0.5,0&labels=No"
    " stage,One stage,Two stages,All three",
    "Options without an order": "model=nominal&labels=Wild guess,Common error,Weak lure,Correct",
}
_PARAMETERS = {name for model in MODELS.values() for name in model.keywords} - {"labels", "lowest_score"}
_LARGEST_ERROR = 1000


def unused(scene: Scene) -> set[str]:
    return _PARAMETERS - set(MODELS[scene["model"]].keywords) | labels.UNUSED


def _count(scene: Scene) -> int:
    used = MODELS[scene["model"]].parameters
    return len(scene["slopes"]) if "slopes" in used else len(scene["steps"]) + 1 if "steps" in used else 2


def _with_options(scene: Scene, count: int) -> Scene:
    return scene.replace(
        **{name: (*scene[name], *[0.0] * count)[:count] for name in ("slopes", "intercepts")}
    )


def settle(scene: Scene) -> Scene:
    count = len(scene.in_use["slopes"])
    if len(scene.in_use["intercepts"]) != count:
        if scene["intercepts"] != parameters.INTERCEPTS.default:
            raise InputError("A nominal item needs as many intercepts as slopes.")
        scene = scene.replace(intercepts=(0.0,) * count)
    return parameters.check_asymptotes(scene)


def on_change(before: Scene, after: Scene, name: str) -> Scene:
    """After a change of model, let the values that come back give way to those that were on the screen."""
    if name != "model":
        return after
    if after.in_use["c"] >= after.in_use["d"]:
        after = after.replace(d=parameters.D.default)
    after = _with_options(after, len(after["slopes"]))
    return labels.recounted(after, _count(before), _count(after), same_item=False)


def resize_options(scene: Scene, by: int) -> Scene:
    before = len(scene["slopes"])
    count = min(MOST_SLIDER_CATEGORIES, max(2, before + by))
    for name in ("slopes", "intercepts"):
        scene = resized(scene, name, count, [0.0] * count)
    return labels.recounted(scene, before, count)


def shown_item(scene: Scene, model: Model) -> ShownItem[Item | NominalItem]:
    axis, theta = parameters.axis_of(scene.in_use), scene.live("theta")
    first = labels.scores_of(scene, _count(scene))[0]
    given = {name: scene.live(name) for name in model.parameters}
    if model.item_type is not Item:
        return ShownItem(NominalItem(given["slopes"], given["intercepts"], lowest_score=first), axis, theta)
    asked = Item(D=scene["D"], ogive=scene["ogive"], lowest_score=first).replace(**given)
    return ShownItem.of(asked, model.dichotomization, axis, theta)


def _slope_intercept(slope: float, intercepts: list[float]) -> str:
    return (
        f"slope {number(slope)}, intercept{'s' * (len(intercepts) > 1)} {', '.join(map(number, intercepts))}"
    )


def _controls(scene: Scene, model: Model, reading: ShownItem[Item | NominalItem]) -> list[Node]:
    nodes, scores = [presets(scene), choice(scene, "model"), slider(scene, "theta")], reading.scores
    lowest = {k: f"Scored from {k}" for k in sorted({0, 1, scores[0]})}
    extras = [
        choice(scene, "kind") if len(scores) > 2 else None,
        choose(scene.replace(first=scores[0]), "first", lowest),
    ]
    if reading.asked is None:
        count = reading.item.n_categories
        return [
            *nodes,
            heading(
                f"Slopes of {count} options",
                *more_or_fewer("option", "options", count, 2, MOST_SLIDER_CATEGORIES),
            ),
            *(slider(scene, f"slope{k}", "slope", compact=True) for k in range(count)),
            heading("Intercepts"),
            *(slider(scene, f"intercept{k}", "intercept", compact=True) for k in range(count)),
            more(*extras),
        ]
    has_steps, form = (
        "steps" in model.parameters,
        each(_slope_intercept, reading.asked.slope, reading.asked.intercepts),
    )
    return [
        *nodes,
        *(slider(scene, name) for name in "bacd" if name in model.parameters),
        *(parameters.step_controls(scene) if has_steps else ()),
        more(
            *extras,
            el("div.row", choose(scene, "ogive"), parameters.scale_menu(scene)),
            el("p.note", "The same as ", form, id="slope-intercept"),
            parameters.centring(scene) if has_steps else None,
            hint=parameters.SCALE.describe(scene["D"]),
        ),
    ]


def _sentence(reading: ShownItem[Item | NominalItem]) -> Array:
    def say(impossible: bool, likeliest: str, never: str, slope: float, p: list[float]) -> str:
        if impossible:
            return f"{disorder(slope)}. A graded item does not allow that."
        if len(p) == 2:
            text = f"Of 100 persons at this θ, about {number(100 * p[1], 0)} score {reading.scores[1]}."
        else:
            text = f"At this θ the most likely answer is {likeliest}."
        text += f" {never_clause(never).capitalize()}." if never else ""
        return text + (
            " A higher θ gives lower scores here, so the item may be reverse-keyed." if slope < 0 else ""
        )

    slope = reading.asked.a if reading.asked else 0
    return each(
        say, reading.impossible, reading.likeliest, reading.never_likeliest, slope, reading.here.categories
    )


def _error_plot(reading: ShownItem[Item | NominalItem]) -> Plot:
    """The plot of the standard error. That has no top, so the axis holds its foot and the dot at θ."""
    least = reading.masked(reading.curves.standard_error).min(axis=-1, keepdims=True)
    here = plots.on_axis(reading, reading.here.standard_error)
    foot, dot = (np.where(x <= _LARGEST_ERROR, x, np.nan) for x in (least, here))
    y = from_zero(2.5 * foot, dot, at_least=1)
    plot = plots.summary_plot("error", "Standard error", reading, "standard_error", y)
    if (useless := least > _LARGEST_ERROR).any():
        reason = np.where(
            useless,
            f"The error is above {_LARGEST_ERROR:,} across the plot, so the item tells next to nothing.",
            plots.NO_CURVE,
        )
        plot.cover(useless | reading.impossible, el("p", reason))
    return plot


def frame(scene: Scene) -> Frame:
    model = MODELS[scene["model"]]
    reading = shown_item(scene, model)
    [reading] = sharpened([reading], [kind_shown(scene, reading)])
    scores, nominal = reading.scores, isinstance(reading.item, NominalItem)
    colours = reading.colours
    way_out = parameters.reversal(scene) or button("Read them as partial credit", setting(model="gpcm"))
    y = plots.information_scale(reading, at_least=0.4)
    lower = [
        plots.summary_plot("information", "Information", reading, "information", y),
        _error_plot(reading),
    ]
    rows: list[Sequence[Node]] = [
        [boundary_plot(scene, model, reading), plots.category_plot("categories", reading, colours, way_out)]
    ]
    if len(scores) > 2 or nominal:
        expected = plots.summary_plot(
            "expected",
            "IRF, the expected score",
            reading,
            "expected",
            scores_axis(scores[0], scores[-1]),
            "Expected score",
        )
        lines = [line_plot(reading, reading.item, colours)] if isinstance(reading.item, NominalItem) else []
        rows += [[*lines, expected], lower]
    else:
        rows.append(lower)
    if scene["equations"]:
        rows[-1] = [equations(reading, "Equations")]

    chosen = (
        model.title
        if scene.in_use["ogive"] == "logistic"
        else model.normal_title or f"{model.title}, with the normal ogive"
    )
    made = each(
        lambda title, impossible: (
            "" if title == chosen or impossible else f"With these numbers: {in_a_sentence(title)}"
        ),
        model_title(reading.item),
        reading.impossible,
    )
    remark = (
        "All items share one set of steps. Alone, each is a partial credit item"
        if model.shared_steps and scene["ogive"] == "logistic"
        else made
    )
    title = el(
        "div.side-title.inline",
        el("h2", f"{scene['name']} · {chosen}" if scene["name"] else chosen),
        el("p.note", remark, "\u00a0"),
    )
    here = {name: reading.masked(getattr(reading.here, name)) for name in ("information", "standard_error")}
    return Frame(
        _controls(scene, model, reading),
        [
            title,
            *(
                el(
                    "div.columns",
                    *(el("div.column", plot) for plot in row),
                    classes="tall" if row is rows[0] else "",
                )
                for row in rows
            ),
        ],
        [
            readout.at_theta(scene),
            readout.probabilities(scene, scores, colours, {"Probability": reading.probabilities}),
            el(
                "div.pair",
                *(
                    figure(name.replace("_", " ").capitalize(), each(significant, x))
                    for name, x in here.items()
                ),
            ),
            sentence(_sentence(reading)),
            note("These options have no order. For scores and boundaries, we take them as listed.")
            if nominal
            else None,
            button(
                "Hide the equations" if scene["equations"] else "Show the equations",
                switching("equations"),
            ),
            el(
                "a.button.not-pictured",
                "Simulate responses",
                href="./data?"
                + urlencode({"source": "item", "from": scene.replace(pin="").query(presentation=False)}),
            ),
        ],
        readout.facts_of(reading),
        caption=f"{chosen}; categories {listed(scores, most=11)}",
    )


PAGE = Page(
    "/item",
    "Item",
    FIELDS,
    frame,
    question="What does each number do to one item?",
    presets=PRESETS,
    settle=settle,
    unused=unused,
    on_change=on_change,
    actions=parameters.ACTIONS | {"options": resize_options},
)
