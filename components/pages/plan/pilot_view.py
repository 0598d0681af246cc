"""How many persons: how far a pilot's estimates will lie from the truth, promised and simulated."""

from functools import lru_cache

import numpy as np

from irtcore import InputError
from irtcore.arrays import Array
from irtcore.numerals import NOTHING, number
from irtcore.planning import pilot
from irtcore.planning.pilot import FEWEST_ITEMS, Margins, Pilot
from irtcore.planning.plan import LEVELS, Plan

from ...live.fields import AnyField, Choice, Count, Number, Track, Values, Whole
from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import Axis, centred, from_zero
from ...plots.plot import Plot
from ...widgets.controls import action, button, slider
from ...widgets.parts import part
from ...widgets.tables import figure, note
from ...widgets.teaching import in_technical_terms
from ...widgets.words import counted
from . import planned

_MOST_PERSONS, _LAST_SEED = 5000, 9999
_TOLD_BY = ("by-persons", "recovered", "sentence", "needed", "margin", "slope-margin", "within")


def _sizes(values: Values) -> Track:
    reach = max(values["persons"], 2000 if values["kind"] == "choice" else 1000)
    return Track(20, 1000, 10) if reach <= 1000 else Track(50, 2000 if reach <= 2000 else _MOST_PERSONS, 50)


FIT = Choice("fit", "slopes", {"slopes": "Own slopes", "rasch": "Rasch"}, label="Model to fit")
FIELDS: tuple[AnyField, ...] = (
    Count("persons", 200.0, _sizes, symbol="Persons", label="in the pilot", limits=(20, _MOST_PERSONS)),
    Number(
        "margin", 0.2, Track(0.1, 0.6, 0.01), symbol="Goal", label="difficulty within ±", limits=(0.02, 1)
    ),
    Whole("seed", 0, (0, _LAST_SEED), label="Simulated pilot"),
)


def simulate(scene: Scene) -> Scene:
    return scene.replace(seed=scene["seed"] % _LAST_SEED + 1)


@lru_cache(32)
def _simulated(plan: Plan, persons: int, seed: int) -> Pilot | str:
    """A simulated pilot, or why there is none. It is cached, since a sweep asks for the same again."""
    try:
        return pilot.simulated(plan, persons, seed)
    except InputError as error:
        return str(error)


def _say(items: float, persons: float, margin: float, wanted: float, needed: float, fewest: float) -> str:
    if items < FEWEST_ITEMS:
        return f"Fewer than {FEWEST_ITEMS} items say too little about the persons to plan a pilot on."
    if fewest == np.inf:
        return "With guessing, no margin holds for items so steep. Plan with a lower slope, or simulate."
    goal = f"For ±{number(wanted)} you need about {needed:,.0f}."
    if persons < fewest:
        return (
            f"{persons:,.0f} persons are too few to promise a margin: some estimates will be far off. {goal}"
        )
    return (
        f"With {persons:,.0f} persons, 9 in 10 estimates of difficulty will lie within ±{number(margin)}"
        f" of the truth. {goal}"
    )


def _by_persons(scene: Scene, for_one: Margins, fewest: Array, needed: Array) -> Plot:
    track, persons = scene.sliders["persons"].track, scene.live("persons")
    axis = Axis(0, 1.04 * track.high, (0, track.high / 2, track.high))
    # The curves start where they can be trusted.
    start = np.clip(fewest, 20, track.high)
    sizes = np.where(fewest < track.high, start * (track.high / start) ** np.linspace(0, 1, 30), np.nan)
    margins = for_one.among(sizes).difficulty
    y = from_zero(margins, at_least=1, headroom=1, steps=(1, 2, 4, 10))
    plot = Plot("by-persons", "Margin of a difficulty, by number of persons", axis, y)
    plot.cursor(persons, "persons")
    plot.curve("Margin", sizes, margins, "apart-0")
    plot.dot(persons, np.where(persons < fewest, np.nan, for_one.among(persons).difficulty), "apart-0")
    planned.mark_goal(plot, scene.live("margin"), np.where(np.isinf(needed), np.nan, needed))
    return plot


def _recovered(scene: Scene, plan: Plan, margins: Margins, is_promised: Array) -> Plot:
    axis = centred(3 if abs(scene["b"]) + scene["spread"] <= 2 else 6)
    axis = axis._replace(ticks=axis.ticks[::2])
    plot = Plot("recovered", "Estimated difficulty, against the true one", axis, axis)
    order = LEVELS.argsort()
    truth, widths = np.asarray(plan.levels.b)[:, 0, order, 0], margins.by_level[:, 0, order]
    # The band reaches a little past the outer items, so that it shows even if all are equally hard.
    truth = np.hstack([truth[:, :1] - 0.15, truth, truth[:, -1:] + 0.15])
    widths = np.where(is_promised, np.pad(widths, [(0, 0), (1, 1)], "edge"), 0)
    plot.area(truth, truth - widths, truth + widths, "apart-0")
    plot.line(axis.low, axis.low, axis.high, axis.high)
    plot.text(axis.high, axis.low, "true", dx=-0.3, dy=-0.7, anchor="end", light=True)
    plot.text(axis.low, axis.high, "estimated", dx=0.3, dy=0.7, anchor="start", light=True)
    return plot


def _outcome(scene: Scene, plan: Plan, plot: Plot, margin: float) -> tuple[Node, Node]:
    """Draw the simulated pilot, and say how it came out. It is gone while a drag makes another plan."""
    found = _simulated(plan, int(scene["persons"]), scene["seed"])
    if isinstance(found, str):
        return el("p", "This pilot could not be fitted."), note(found)
    is_held = np.ones((1, 1), bool)
    if scene.swept and scene.swept[0].field.name != "margin":
        is_held = scene.positions[:, None] == scene.positions[0]
    truth = plan.difficulties()
    shown = np.where(is_held, found.difficulties, np.nan)
    plot.observed("Difficulty", truth, shown, "ink")
    lowest, highest = map(number, np.nanquantile(found.slopes, [0, 1]))
    unseen = int((~(np.abs(found.difficulties) <= plot.y.high)).sum())
    remarks = [
        f"The slopes came out between {lowest} and {highest}." * (plan.family != "matched"),
        f"On {counted(found.incomplete, 'item')} some answer was given by nobody." * bool(found.incomplete),
        f"The plot cannot show {counted(unseen, 'item')}." * bool(unseen),
        "The fit did not converge." * (not found.converged),
    ]
    count = el("b.number", f"{found.count_within(plan, margin)} of {len(truth)}")
    within = el("p.on-release", count, f" lie within ±{number(margin)}", id="within")
    said = " ".join(filter(None, remarks))
    return (
        part("within", "How many estimates lie within the margin", within),
        note(f"In this pilot: {said[0].lower()}{said[1:]}", classes="on-release") if said else None,
    )


def frame(scene: Scene) -> Frame:
    family = "matched" if scene.in_use["fit"] == "rasch" else "samejima"
    asked, persons, wanted = planned.plan_of(scene), scene.live("persons"), scene.live("margin")
    plan = asked.replace(items=np.maximum(asked.items, FEWEST_ITEMS), family=family)
    for_one = pilot.margins_for_one_person(plan)
    fewest, needed = pilot.fewest_persons(plan, for_one), pilot.persons_for(plan, for_one, wanted)
    margins, is_short = for_one.among(persons), np.asarray(np.less(asked.items, FEWEST_ITEMS))
    is_promised = (persons >= fewest) & ~is_short
    plots = _by_persons(scene, for_one, fewest, needed), _recovered(scene, plan, margins, is_promised)
    has_no_margin = is_short | np.isinf(fewest)
    plots[0].cover(has_no_margin, el("p", "No margin is promised."))
    plots[1].cover(is_short, el("p", f"A pilot needs {FEWEST_ITEMS} items or more."))
    within: Node = None
    remarks: Node = None
    if scene["seed"] and not held(is_short):
        compared = held(margins.difficulty if held(is_promised) else wanted)
        within, remarks = _outcome(scene, planned.held_plan(scene).replace(family=family), plots[1], compared)

    def written(values: Array) -> Array:
        return each(lambda x, is_known: f"±{number(x)}" if is_known else NOTHING, values, is_promised)

    said = each(_say, asked.items, persons, margins.difficulty, wanted, needed, fewest)
    label = "Simulate again" if scene["seed"] else "Simulate this pilot"
    press = el(
        "div.not-pictured",
        button(label, action("simulate"), classes="primary", disabled=bool(held(is_short))),
    )
    facts = {}
    if held(is_promised):
        facts["margin"] = Fact("The margin of the difficulties", held(margins.difficulty), told_by=_TOLD_BY)
    return Frame(
        planned.controls(scene, slider(scene, "persons"), slider(scene, "margin")),
        [
            *planned.lead("How many persons do I need for the pilot?", said),
            el("div.columns", *(el("div.column", plot) for plot in plots)),
            el(
                "div.simulate",
                within,
                part("simulate", "The button that simulates a pilot", press, is_given=True),
            ),
        ],
        [
            figure(
                "Persons needed",
                each(lambda n, no: NOTHING if no else f"{n:,.0f}", needed, has_no_margin),
                id="needed",
            ),
            el(
                "div.pair",
                figure("Difficulty", written(margins.difficulty), id="margin"),
                figure("Slope", written(margins.slope), id="slope-margin") if family != "matched" else None,
            ),
            remarks,
            note(
                "The band is where 9 in 10 estimates should fall, over many pilots. This assumes"
                " persons drawn at random from those whom the test is for, who all answer every item."
            ),
            in_technical_terms(
                "A margin is 1.645 standard errors, from the expected information, in SDs of θ. The pilot is"
                " fitted by the graded response model, the partial credit model, or the 3PL with one c."
            ),
        ],
        facts,
    )
