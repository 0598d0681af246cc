"""What a step shows of its page, and what its question keeps back."""

import base64
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from irt_explorer.live.nodes import to_json
from irt_explorer.live.page import Fact, frame_of
from irt_explorer.live.requests import Request
from irt_explorer.live.wording import words
from irt_explorer.pages.data.state import ANALYSIS
from irt_explorer.pages.lessons import format
from irt_explorer.pages.lessons.draft import DRAFT, Draft
from irt_explorer.pages.lessons.player import Playing
from irt_explorer.pages.lessons.questions import Staged
from irt_explorer.plots.svg import svg_figure
from irt_explorer.shell.drawing import plots_of, shown_frame
from irt_explorer.shell.parts import can_be_shown
from irt_explorer.site import SITE
from irtcore import InputError
from tests.browser.views import VIEWS
from tests.showing import run_task, show, texts

STORED = format.read((Path(__file__).parents[1] / "data/stored_lesson_families.json").read_bytes())
LESSONS = format.shipped() | {"stored": STORED}
# For each question: the plots that stay, and what would give the answer away.
QUESTIONS = {
    ("rasch-to-4pl", 2): ([], ["0.5000", "about 50"]),
    ("rasch-to-4pl", 3): (["boundaries", "information"], ["0.0759"]),
    ("rasch-to-4pl", 4): ([], ["0.6250", "0.3750", "about 63"]),
    ("rasch-to-4pl", 5): (["boundaries", "information"], ["0.12 at θ"]),
    ("rasch-to-4pl", 6): ([], ["Boundary 1 runs", "0.8983"]),
    ("boundaries-and-categories", 4): (["categories"], ["Expected score runs"]),
    ("tour", 4): (["left-people", "right-people"], ["Boundary 2 runs"]),
    ("boundaries-and-categories", 2): (["boundaries"], ["0.3491", "P(1) peaks"]),
    ("boundaries-and-categories", 3): (["boundaries", "categories"], ["0.0915"]),
    ("boundaries-and-categories", 5): (["categories"], ["Boundary 2 runs"]),
    ("tour", 2): (["left-people"], ["45 of 66"]),
    ("tour", 3): (["left-people", "right-people"], ["77 of 100", "0.77"]),
    ("rasch-against-samejima", 2): (["left-people", "right-people"], ["21 of 23", "77 left out"]),
    ("rasch-against-samejima", 4): (
        ["left-people", "left-traced", "right-people", "right-traced"],
        ["42 of 100"],
    ),
    ("rasch-against-samejima", 6): (["left-categories", "right-categories"], ["0.190"]),
    ("logits-and-thresholds", 4): (["left-joined-boundaries", "right-joined-boundaries"], ["stay put"]),
    ("stored", 3): (
        ["left-boundaries", "left-categories", "right-boundaries"],
        ["3 under Samejima", "0.260"],
    ),
    ("stored", 4): (["left-categories", "right-categories"], ["0.241"]),
    ("stored", 6): (["left-joined-boundaries", "right-joined-boundaries"], ["stay put"]),
    ("steps-and-disorder", 2): (["left-categories"], ["0.331"]),
    ("steps-and-disorder", 3): (["right-categories"], ["0.155", "peaks at 0.16"]),
    ("steps-and-disorder", 5): (["left-categories"], ["ΣF = 0.00"]),
    ("specific-objectivity", 2): (["logits", "person-gaps"], ["on every item", "stay the same"]),
    ("specific-objectivity", 3): (["logits"], ["for every person", "Gap runs", "stay the same"]),
    ("specific-objectivity", 4): ([], ["change order", "swap", "−1.55"]),
    ("is-the-sum-fair", 1): ([], ["exactly the same", "Person B peaks", "only marks"]),
    ("is-the-sum-fair", 3): ([], ["B's answers point", "−0.27", "fails"]),
    ("is-the-sum-fair", 4): (["density", "distribution"], ["tied"]),
    ("is-the-sum-fair", 6): ([], ["wholly further right", "always in order"]),
    ("information-and-targeting", 2): (["boundaries"], ["2.25", "0.67 at θ"]),
    ("information-and-targeting", 3): (["boundaries", "information"], ["0.02 at θ"]),
    ("information-and-targeting", 5): (["information"], ["0.50 at the cut", "0.498"]),
    ("information-and-targeting", 6): ([], ["0.770"]),
    ("information-and-targeting", 7): (["item", "information"], ["0.520"]),
    ("estimating-theta", 2): (["likelihood"], ["exactly the same", "0.45 0.45"]),
    ("estimating-theta", 3): ([], ["none 1.53", "no level fits", "Person A runs from 0.00 to 0.7"]),
    ("estimating-theta", 5): (["likelihood"], ["0.75"]),
    ("estimating-theta", 6): (["density"], ["0.94"]),
    ("impact-or-bias", 2): (["curves", "groups"], ["item is unfair", "B if fair"]),
    ("impact-or-bias", 3): (["curves", "groups"], ["no gap", "B is 0.50", "0.20"]),
    ("impact-or-bias", 4): (["curves", "groups", "shares"], ["−0.09", "for B it is harder below"]),
    ("impact-or-bias", 5): (
        ["rasch-categories", "samejima-categories"],
        ["only curves", "its two neighbours"],
    ),
    ("adaptive-testing", 2): (["posterior", "choice"], ["after 3 answers"]),
    ("adaptive-testing", 4): (["posterior"], ["after 25"]),
    ("adaptive-testing", 6): (["precision"], ["Share of persons runs from 1.00"]),
    ("reading-distractors", 2): (["options"], ["Check the key", "Attracts the able"]),
    ("reading-distractors", 3): (["options"], ["The key holds, but", "Attracts the able"]),
    ("reading-distractors", 4): (["options"], ["Hardly chosen"]),
    ("planning-a-test", 2): ([], ["0.82"]),
    ("planning-a-test", 5): (["by-items"], ["Easier items"]),
    ("planning-a-test", 7): ([], ["±0.18"]),
}


@cache
def documents_for(data):
    return run_task("/data", [], ["example", data])["documents"] if data else {}


def scene_at(name, number, **options):
    scene = Playing(LESSONS[name], name).scene_at(Staged(LESSONS[name].steps[0]).before, number, **options)
    if not (documents := documents_for(scene.values.get("data"))):
        return scene
    return SITE.scene(Request(*scene.link()[1:].split("?"), documents=documents))[0]


def all_that_is_told(scene):
    """On the whole page and in its export, to the eye and to a screen reader."""
    address = scene.replace(whole=1).link()[1:]
    documents = documents_for(scene.values.get("data"))
    export = show(address, action=["export-csv"], documents=documents)["download"]["content"]
    lines = [line for line in base64.b64decode(export).decode().splitlines() if not line.endswith(",")]
    return " ".join([show(address, documents=documents)["text"], *lines])


def test_a_stored_lesson_on_the_opening_page_still_has_its_parts():
    for step in STORED.steps:
        Staged(step).check()
    rows = [shown_frame(scene_at("stored", number)).panels for number in (1, 2)]
    first, second = (" ".join(map(words, panels)) for panels in rows)
    assert ("2, 3 against 0, 1" in first, "counts at 1 of 3 boundaries" in second) == (True, True)


def test_every_question_is_listed():
    asking = {(name, n) for name in LESSONS for n, step in enumerate(LESSONS[name].steps, 1) if step.question}
    assert asking == QUESTIONS.keys()


@pytest.mark.parametrize(("name", "number"), QUESTIONS)
def test_a_question_hides_its_answer_and_leaves_what_to_reason_from(name, number):
    visible, telling = QUESTIONS[name, number]
    asking = scene_at(name, number)
    assert [key for key, plot in plots_of(shown_frame(asking)).items() if not plot.is_blank] == visible
    before, after = all_that_is_told(asking), all_that_is_told(scene_at(name, number, revealed=True))
    assert [(text, text in before, text in after) for text in telling] == [(x, False, True) for x in telling]


@pytest.mark.parametrize("changes", [{"lower": "equations"}, {"view": "join"}, {"zoom": "right-categories"}])
def test_another_view_gives_no_answer_away(changes):
    asking = scene_at("stored", 3).replace(**changes)
    assert [("0.260" in all_that_is_told(asking.replace(hide=on))) for on in (0, 1)] == [True, False]


def asking_for(address, fact, change=""):
    step = format.Step(address, question=format.Question("", fact, change))
    lesson = format.Lesson(steps=(step,))
    return Playing(lesson, "own").scene_at(Staged(step).before, 1), format.pack(lesson)


@pytest.mark.parametrize(
    ("fact", "one", "other"),
    [
        ("information", "/item?model=2pl&a=1", "/item?model=2pl&a=3"),
        ("theta", "/invariance?view=scales&times=0.5", "/invariance?view=scales&plus=-1"),
        ("error", *(f"/invariance?view=scales&forms=two&drift={x}&slide={x}" for x in (0, 2))),
    ],
)
def test_a_blank_plot_looks_the_same_whatever_the_answer(fact, one, other):
    def blanks(address):
        plots = plots_of(shown_frame(asking_for(address, fact)[0])).values()
        return [to_json(svg_figure(plot)) for plot in plots if plot.is_blank]

    assert blanks(one) == blanks(other) != []


@pytest.mark.parametrize(
    ("query", "fact", "stays", "telling"),
    [
        ("view=scales", "theta", "1.41", "1.75"),
        ("view=scales", "b3", "1.20 −1.00", "3.25"),
        ("view=scales", "error", "3.25", "1.41"),
        ("view=scales&forms=two&by=stocking-lord", "stretch", "0.60", "1.25"),
        ("view=groups&kind=rating", "rasch-dif", "P(1) in A", "−0.14"),
    ],
)
def test_a_question_on_groups_or_scales_hides_only_its_answer(query, fact, stays, telling):
    scene, fragment = asking_for(f"/invariance?{query}", fact)
    hidden, peeked = (show(scene.replace(hide=x).link()[1:], fragment=fragment)["text"] for x in (1, 0))
    assert (stays in hidden, telling in hidden, telling in peeked) == (True, False, True)


@pytest.mark.parametrize(
    ("query", "fact", "visible"),
    [
        ("model=2pl", "easier1", ["person-gaps"]),
        ("model=2pl", "crossing", ["person-gaps"]),
        ("view=ratings", "own-cross", ["rsm-expected", "rsm-steps", "pcm-steps"]),
    ],
)
def test_a_question_on_the_order_of_items_leaves_the_plots_that_do_not_tell_it(query, fact, visible):
    plots = plots_of(shown_frame(asking_for(f"/invariance?{query}", fact)[0]))
    assert [name for name, plot in plots.items() if not plot.is_blank] == visible


def test_a_question_without_words_says_what_it_asks_for():
    scene, fragment = asking_for("/invariance?view=groups", "mean-b", "shift=-1")
    banner = show(scene.link()[1:], fragment=fragment)["banner"]
    assert "Suppose that Δb becomes −1. Predict group B's share right." in texts(banner)


def test_the_sentence_brings_no_heading_of_numbers_that_are_not_shown():
    alone = [show(f"/?panels=left-boundaries,{name}")["frame"] for name in ("chances", "sentence")]
    assert ["At θ = −0.90" in texts(frame) for frame in alone] == [True, False]


def test_the_reliability_is_not_said_to_be_at_the_cut():
    alone = [show(f"/bank?panels={name}")["text"] for name in ("item,error-at-cut", "item,reliability")]
    assert ["At the cut" in text for text in alone] == [True, False]


@pytest.mark.parametrize("action", ["table", "inspect"])
def test_a_hidden_plot_has_no_numbers_to_look_into(action):
    address = scene_at("stored", 3).link()[1:]
    dialogs = [show(address, action=[action, f"{side}-categories"])["dialog"] for side in ("left", "right")]
    assert ["P(3)" in json.dumps(dialog) for dialog in dialogs] == [True, False]


@pytest.mark.parametrize("address", [view for view in VIEWS if "lesson" not in view])
def test_any_part_of_any_view_can_be_shown_alone(address):
    scene = SITE.scene(Request(*address.split("?")))[0]
    frame = frame_of(scene)
    in_the_middle = can_be_shown(replace(frame, controls=[], readout=[]))
    assert in_the_middle
    for name in in_the_middle:
        assert list(can_be_shown(shown_frame(scene.replace(panels=(name,))))) == [name]
    assert can_be_shown(shown_frame(scene.replace(panels=("gone",)))).keys() == in_the_middle.keys()
    assert not any(plot.curves for plot in plots_of(shown_frame(scene.replace(hide=1))).values())


def test_a_name_that_the_scene_lacks_is_refused_with_those_that_it_has():
    with pytest.raises(InputError, match=r"no panel to show “irf”\. It has boundaries, categories"):
        Staged(format.Step("/item", panels=("irf",))).check()


def test_a_draft_of_version_1_is_rewritten_whole():
    stored = json.loads((Path(__file__).parents[1] / "data/stored_v1.json").read_bytes())
    old = next(case["documents"]["lesson"] for case in stored if case["address"].startswith("/lessons"))
    new = json.loads(DRAFT.written(DRAFT.read(old)))
    assert new == json.loads(old) | {"version": 2, "ids": new["ids"]}


def test_a_question_that_hides_nothing_differs_from_one_that_leaves_the_choice():
    steps = tuple(format.Step("/item", question=format.Question("?", "p1", hides=x)) for x in ((), None))
    again = format.unpack(format.pack(format.Lesson(steps=steps))).steps
    assert ["boundaries" in Staged(step).hidden for step in again] == [False, True]


def test_a_question_on_simulated_data_waits_for_them_and_is_answered_from_them(monkeypatch):
    page = SITE.pages["/data"]

    def with_a_fact(scene, frame=page.frame):
        return replace(
            frame(scene), facts={"n": Fact("Persons", scene.document(ANALYSIS).analysis.n_persons)}
        )

    monkeypatch.setitem(vars(page), "frame", with_a_fact)
    step = format.Step("/data?data=rasch,none,300,1&view=fits", "Of {n}.", format.Question("How many?", "n"))
    lesson = format.Lesson(steps=(step,))
    address, fragment = Playing(lesson, "own").link(Staged(step).before, 1)[1:], format.pack(lesson)
    waiting = show(address, fragment=fragment, followed=True)
    assert "Of …. The question waits for the data." in " ".join(texts(waiting["banner"]))
    documents = run_task(address, [], waiting["task"])["documents"]
    ready = show(f"{address}&answer=300", fragment=fragment, followed=True, documents=documents)
    assert {"Of 300.", "Right."} <= set(texts(ready["banner"]))
    assert "Its curves are hidden" in ready["text"]
    editor = show("/lessons?open=1", documents=documents | {"lesson": DRAFT.written(Draft.of(lesson))})
    assert "Persons: 300." in editor["text"]


def test_no_link_can_change_the_user_s_own_bank():
    for rest in ("", "&lesson=draft&yours=1"):
        assert show(f"/bank?then=b%3D3{rest}", followed=True)["documents"] == {}
