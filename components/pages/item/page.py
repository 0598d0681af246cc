"""The Item page: any one model, with just its own parameters."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from irtcore import MODELS, InputError, Item, NominalItem, make_item, model_title
from irtcore.items.models import Model

from ...live.fields import Choice, flag
from ...live.nodes import Node, each, el
from ...live.page import Frame, Page
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import from_zero, information_axis, scores_axis
from ...widgets.controls import button, choice, choose, heading, more_or_fewer, presets, setting, slider
from ...widgets.tables import figure, note, sentence
from ...widgets.words import in_a_sentence, listed, number, significant
from ..item_parts import parameters, plots, readout
from ..item_parts.equations import equations
from ..item_parts.parameters import MOST_SLIDER_CATEGORIES
from ..item_parts.shown_item import ShownItem, never_clause
from .annotated import boundary_plot, line_plot

FIELDS = (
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
    parameters.FIRST,
    parameters.LABELS,
    parameters.NAME,
    Choice(
        "kind",
        "own",
        {"own": "Its own kind"} | {kind: kind.title() for kind in plots.QUESTIONS},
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


def unused(scene: Scene) -> set[str]:
    return _PARAMETERS - set(MODELS[scene["model"]].keywords)


def settle(scene: Scene) -> Scene:
    scene = scene.replace(**{name: scene.form.all_fields[name].default for name in unused(scene)})
    count = len(scene["slopes"])
    if len(scene["intercepts"]) != count:
        if scene["intercepts"] != scene.form.all_fields["intercepts"].default:
            raise InputError("A nominal item needs as many intercepts as slopes.")
        scene = scene.replace(intercepts=(0.0,) * count)
    return parameters.check_asymptotes(scene)


def resize_options(scene: Scene, by: int) -> Scene:
    count = min(MOST_SLIDER_CATEGORIES, max(2, len(scene["slopes"]) + by))
    return scene.replace(**{name: (*scene[name], 0.0)[:count] for name in ("slopes", "intercepts")})


def shown_item(scene: Scene, model: Model) -> ShownItem:
    axis, theta = parameters.axis_of(scene.in_use), scene.live("theta")
    given: dict[str, Any] = {name: scene.live(name) for name in model.parameters}
    count = len(scene["slopes"]) if "slopes" in given else len(scene["steps"]) + 1 if "steps" in given else 2
    given["lowest_score"] = parameters.scores_of(scene, count)[0]
    if model.item_type is not Item:
        return ShownItem(make_item(scene["model"], **given), axis, theta)
    return ShownItem.of(Item(**given, D=scene["D"], ogive=scene["ogive"]), model.dichotomization, axis, theta)


def _slope_intercept(slope: float, intercepts: list[float]) -> str:
    return (
        f"slope {number(slope)}, intercept{'s' * (len(intercepts) > 1)} {', '.join(map(number, intercepts))}"
    )


def _controls(scene: Scene, model: Model, reading: ShownItem) -> list[Node]:
    nodes = [presets(scene), choice(scene, "model"), heading("Person"), slider(scene, "theta")]
    if isinstance(reading.item, NominalItem):
        count = reading.item.n_categories
        nodes.append(
            heading(
                f"Slopes · {count} options",
                *more_or_fewer("option", "options", count, 2, MOST_SLIDER_CATEGORIES),
            )
        )
        nodes += [slider(scene, f"slope{k}", "slope", compact=True) for k in range(count)]
        nodes += [
            heading("Intercepts"),
            *(slider(scene, f"intercept{k}", "intercept", compact=True) for k in range(count)),
        ]
        return nodes
    form = each(_slope_intercept, reading.asked.slope, reading.asked.intercepts)
    sliders = [slider(scene, name) for name in "bacd" if name in model.parameters]
    sliders.insert(1 + ("a" in model.parameters), el("p.note", "The same as ", form, id="slope-intercept"))
    nodes += [heading("Item"), el("div.row", choose(scene, "ogive"), parameters.scale_menu(scene)), *sliders]
    if "steps" in model.parameters:
        nodes += parameters.step_controls(scene)
    return nodes


def _sentence(reading: ShownItem) -> Any:
    def say(impossible: bool, likeliest: str, never: str, slope: float, p: list[float]) -> str:
        if impossible:
            return "These steps are out of order, which a graded item cannot be."
        if len(p) == 2:
            text = f"Of 100 persons at this θ, about {100 * p[1]:.0f} score {reading.scores[1]}."
        else:
            text = f"At this θ the most likely answer is {likeliest}."
        text += f" {never_clause(never).capitalize()}." if never and len(p) > 2 else ""
        return text + (" The slope is negative: the item may be reverse-keyed." if slope < 0 else "")

    ordered = isinstance(reading.item, Item)
    never, slope = (reading.never_likeliest, reading.item.slope) if ordered else ("", 0)
    return each(say, reading.impossible, reading.likeliest, never, slope, reading.here.categories)


def frame(scene: Scene) -> Frame:
    model = MODELS[scene["model"]]
    reading = shown_item(scene, model)
    scores, nominal = reading.scores, isinstance(reading.item, NominalItem)
    colours = (palette.unordered if nominal else palette.ordered)(len(scores))
    way_out = button("Read them as partial credit", setting(model="gpcm"))
    information = reading.masked(reading.curves.information)
    error_axis = from_zero(
        2.5 * reading.curves.standard_error.min(axis=-1, keepdims=True).clip(max=40), at_least=1
    )
    lower = [
        plots.summary_plot(
            "information", "Information", reading, "information", information_axis(information, at_least=0.4)
        ),
        plots.summary_plot("error", "Standard error", reading, "standard_error", error_axis),
    ]
    rows: list[Sequence[Node]] = [
        [boundary_plot(scene, model, reading), plots.category_plot("categories", reading, colours, way_out)]
    ]
    if len(scores) > 2 or nominal:
        expected = plots.summary_plot(
            "expected", "IRF, the expected score", reading, "expected", scores_axis(scores[0], scores[-1])
        )
        rows += [[line_plot(reading, colours), expected], lower] if nominal else [[expected], lower]
    else:
        rows.append(lower)
    if scene["equations"]:
        rows[-1] = [equations(reading, "Equations")]

    chosen = (
        model.title
        if scene["ogive"] == "logistic"
        else model.normal_title or f"{model.title}, with the normal ogive"
    )
    made = each(
        lambda title: "" if title == chosen else f"With these numbers: {in_a_sentence(title)}",
        model_title(reading.item),
    )
    remark = (
        "One item of it is a partial credit item: the steps are shared across items"
        if model.shared_steps
        else made
    )
    title = el(
        "div.side-title",
        el("h2", f"{scene['name']} · {chosen}" if scene["name"] else chosen),
        el("p.note", remark, "\u00a0"),
    )
    tools = el(
        "div.row.not-pictured",
        choice(scene, "kind", classes="inline") if len(scores) > 2 else None,
        choose(scene, "first", {k: f"Scored from {k}" for k in sorted({0, 1, scene["first"]})}),
    )
    here = {name: reading.masked(getattr(reading.here, name)) for name in ("information", "standard_error")}
    return Frame(
        _controls(scene, model, reading),
        [
            el("div.heading", title, tools),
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
            readout.probabilities(
                readout.editable_names(scene, scores), colours, {"Probability": reading.probabilities}, 4
            ),
            el(
                "div.pair",
                *(
                    figure(name.replace("_", " ").capitalize(), each(significant, x))
                    for name, x in here.items()
                ),
            ),
            sentence(_sentence(reading)),
            note("Scores and boundaries take the options in the order listed.") if nominal else None,
            button(
                "Hide the equations" if scene["equations"] else "Show the equations",
                setting(equations=1 - scene["equations"]),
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
    presets=PRESETS,
    settle=settle,
    unused=unused,
    actions=parameters.ACTIONS | {"options": resize_options},
)
