"""The editor's forms for one step: what it shows, and its question."""

from collections.abc import Collection, Mapping

from irtcore import InputError

from ...live.nodes import Node, Prop, el
from ...plots.sketches import TOLERANCE
from ...shell.drawing import plots_of
from ...shell.focusing import focused, has_focus, sliders_of
from ...shell.parts import can_be_hidden, can_be_shown
from ...widgets.controls import action, button, labelled, menu, ticks
from .format import LONGEST_TEXT
from .questions import Staged, curve_in_words

ON = ":"
"""It joins a panel and its curve in the menu of what a question asks for. No fact's name has it."""
_MOST_CURVES = 12


def _ticks(
    label: str,
    does: str,
    step_id: int,
    titles: Mapping[str, str],
    on: Collection[str],
    fixed: Collection[str] = (),
) -> Node:
    return ticks(label, titles, on, lambda name: action(does, step_id, name, name not in on), fixed)


def _slider_titles(staged: Staged) -> dict[str, str]:
    sliders = staged.before.sliders
    return {name: each.title for name, each in sliders.items()}


def showing_form(step_id: int, staged: Staged) -> Node:
    panels, sliders = staged.focus.values()
    titles = _slider_titles(staged)
    on_the_page = {name: titles.get(name, name) for name in sliders_of(staged.frame)}
    is_cut = bool(panels or sliders)
    state = (
        "What you tick fills the screen. Whole page, or W, brings back the rest."
        if is_cut
        else "With nothing ticked, the step shows the whole page."
    )
    return el(
        "div.stack",
        _ticks("Show only these panels", "show-panel", step_id, can_be_shown(staged.frame), panels),
        _ticks(
            "And these sliders", "show-slider", step_id, on_the_page, sliders, staged.changed_sliders * is_cut
        ),
        el("div.heading", el("p.note", state), button("Try this step", action("play", step_id))),
    )


def _answer(staged: Staged) -> Node:
    try:
        staged.check()
    except InputError as error:
        return el("p.warning", str(error))
    if not staged.is_ready or staged.is_on_own_work:
        return el("p.note", "The answer is worked out when the step is played.")
    if staged.is_sketch:
        return el("p.note", f"A sketch may be off by {TOLERANCE:.0%} of the plot's height.")
    answer = f"{staged.solution.description}: {staged.before_and_after()}"
    return el("p.note", f"The answer, worked out each time: {answer}.")


def question_form(step_id: int, staged: Staged) -> Node:
    question = staged.question
    assert question

    def box(label: str, part: str, value: str, saves: bool = True, **props: Prop) -> Node:
        does = action("question", step_id, part)
        return labelled(
            label,
            el(
                "input",
                value=value,
                maxLength=LONGEST_TEXT,
                data_action=does,
                data_saves=saves or None,
                **props,
            ),
        )

    def drop_down(label: str, part: str, options: dict[str, str], value: str) -> Node:
        offered = options if value in options else {value: value} | options
        return labelled(label, menu(offered, value, label, data_action=action("question", step_id, part)))

    changed, _, value = question.change.partition("=")
    facts = {name: fact.description for name, fact in staged.facts_before.items()}
    facts |= {
        f"{name}{ON}{curve.name}": f"A sketch of {curve_in_words(plot, curve.name)}"
        for name, plot in plots_of(staged.frame).items()
        for curve in plot.curves[:_MOST_CURVES]
    }
    asked_for = f"{question.sketch}{ON}{question.curve}" if question.sketch else question.fact
    scene = staged.before.replace(**staged.focus)
    shown = focused(staged.frame, scene) if has_focus(scene) else staged.frame
    return el(
        "div.stack.question",
        box("Question", "prompt", question.prompt, placeholder=staged.plain_prompt),
        el(
            "div.pair",
            drop_down("It asks for", "fact", facts, asked_for),
            drop_down("After changing", "slider", {"": "Nothing"} | _slider_titles(staged), changed),
            box("To", "value", value, saves=False) if changed else None,
        ),
        _ticks("Hide until it is revealed", "hide-panel", step_id, can_be_hidden(shown), staged.hidden),
        box("Hint for a wrong answer", "hint", question.hint),
        box("Said when revealed", "explanation", question.explanation),
        el("div.heading", _answer(staged), button("Remove the question", action("unask", step_id))),
    )
