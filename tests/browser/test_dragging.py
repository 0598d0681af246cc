"""Sliders, handles and links, on the opening page and beyond."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from irt_explorer.plots.packing import UNITS, packed

pytestmark = pytest.mark.on_both

RANGE = "#slider-{} [type=range]".format


def test_it_opens_on_the_agreement_item(user):
    user.open("/")
    assert user.probabilities(0) == ["0.309", "0.495", "0.175", "0.021"]
    assert user.probabilities(1) == ["0.385", "0.354", "0.155", "0.106"]
    assert user.text(".sentence") == "The most likely answer is 1 under Rasch and 0 under Samejima."
    assert (user.text("#left-model"), user.text("#right-model")) == (
        "Partial credit model",
        "Graded response model",
    )


def test_the_drawn_curve_is_the_logistic_function(user):
    user.open("/item?model=2pl&a=1.5&b=0.5")
    points = user.page.locator("#plot-boundaries path.main").evaluate(
        """(path) => {
            const box = path.closest(".area").getBoundingClientRect();
            return [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => {
                const at = path.getPointAtLength(share * path.getTotalLength())
                    .matrixTransform(path.getScreenCTM());
                return [8 * (at.x - box.left) / box.width - 4, (box.bottom - at.y) / box.height];
            });
        }"""
    )
    theta, p = np.transpose(points)
    np.testing.assert_allclose(p, 1 / (1 + np.exp(-1.5 * (theta - 0.5))), atol=1e-3)


@pytest.mark.parametrize(
    ("address", "selector", "by"),
    [
        ("/", RANGE("theta"), 30),
        ("/", RANGE("b"), -25),
        ("/", RANGE("c"), -40),
        ("/", RANGE("f2"), 20),
        ("/?lower=expected", RANGE("f2"), 70),
        ("/", "#plot-right-boundaries [data-drag=f1] rect", -35),
        ("/", "#plot-left-categories .ground", 50),
        ("/?match=right&lower=expected", RANGE("f3"), 60),
        ("/?lower=equations", RANGE("a"), 20),
        ("/?view=cross", RANGE("f2"), 12),
        ("/?view=join&joined=2", RANGE("b"), 20),
        ("/item?model=4pl&c=0.2&d=0.9", "[data-drag=b] rect", 15),
        ("/invariance?model=2pl", "[data-drag=theta2] rect", 20),
        ("/invariance?view=ratings", RANGE("item1f2"), 10),
        ("/sum-scores?view=sums&model=rasch", RANGE("b1"), 4),
        ("/bank", RANGE("cut"), 30),
    ],
)
def test_the_last_dragged_frame_is_the_released_figure(user, address, selector, by):
    before = user.open(address).drawing()
    start = user.page.url
    user.hold(selector, by)
    dragged = user.drawing()
    assert (dragged != before, user.page.url) == (True, start)
    user.let_go()
    assert user.page.url != start
    assert user.drawing() == dragged
    assert user.open(user.page.url).drawing() == dragged


def test_an_axis_stays_still_during_a_drag_until_its_curve_would_be_cut_off(user):
    ticks = user.open("/").page.locator("#plot-left-information .axes")
    before = ticks.text_content()
    user.hold(RANGE("a"), -80)
    assert ticks.text_content() == before
    user.let_go()
    user.hold(RANGE("a"), 90)
    assert ticks.text_content().startswith("024")
    assert user.page.locator("#plot-left-information path.main").evaluate("(path) => path.getBBox().y") >= 0
    user.let_go()
    assert ticks.text_content().startswith("024")


@pytest.mark.served_only
def test_single_frames_stand_in_until_the_sweep_comes(user):
    user.page.route(lambda url: "_sweep" in url and "position=" not in url, lambda route: None)
    user.open("/").hold(RANGE("b"), 40, sweep=False)
    dragged = user.drawing()
    user.let_go()
    assert user.drawing() == dragged
    assert float(user.query["b"]) > 0.5


def test_a_sweep_of_an_earlier_scene_is_never_drawn(user):
    user.open("/")
    user.page.locator(RANGE("b")).hover()
    user.wait_for_a_sweep()
    user.type("a", "2")
    user.hold(RANGE("b"), 30)
    assert user.value("a") == "2.00"
    dragged = user.drawing("#plot-left-categories")
    user.let_go()
    assert user.drawing("#plot-left-categories") == dragged


def test_typed_values_are_used_exactly_and_back_undoes_them(user):
    user.open("/")
    user.type("f1", "−1,234")
    user.type("c", "0.257")
    assert (user.query["steps"], user.query["c"]) == ("-1.234,0.14,1.23", "0.257")
    assert user.text("#left-model") == "No standard named model"
    user.page.go_back()
    expect(user.page.locator("#slider-c .box")).to_have_value("0.00")
    assert user.value("f1") == "−1.234"


@pytest.mark.parametrize(
    ("slider", "text", "reason"), [("c", "1", "c must be below"), ("a", "steep", "“steep” is not a number")]
)
def test_an_impossible_value_is_refused_and_nothing_is_lost(user, slider, text, reason):
    before = user.open("/?b=1").drawing()
    user.type(slider, text)
    expect(user.notice).to_contain_text(reason)
    assert (user.drawing(), user.value(slider)) == (before, "0.00" if slider == "c" else "1.00")


def test_quick_edits_all_count_on_a_slow_line(user):
    user.open("/").slow_line()
    user.page.locator("#slider-f1 .box").fill("-2")
    user.page.get_by_role("button", name="Add one category").dblclick()
    user.settle()
    assert user.query["steps"] == "-2,-0.93,0.14,0.69,1.23"


def test_the_keyboard_moves_a_slider_and_keeps_its_focus(user):
    user.open("/").page.locator(RANGE("b")).focus()
    for _ in range(4):
        user.page.keyboard.press("ArrowRight")
    user.page.wait_for_url("**b=0.2&**")
    user.page.keyboard.press("ArrowLeft")
    user.page.wait_for_url("**b=0.15&**")
    expect(user.page.locator(RANGE("b"))).to_be_focused()


def test_play_moves_a_slider_until_a_key_stops_it(user):
    user.open("/").page.locator("#slider-b").hover()
    user.click("Play b location")
    user.page.wait_for_function("() => document.querySelector('#range-b').value > 2.5")
    user.page.wait_for_function("() => document.querySelector('#range-b').value < 2")
    user.page.keyboard.press("Escape")
    user.settle()
    assert float(user.query["b"]) == float(user.value("b").replace("−", "-")) != 0


def test_a_garbled_link_says_what_was_ignored(user):
    user.open("/?b=1.5&a=abc&colour=red")
    expect(user.notice).to_contain_text("“a=abc”")
    expect(user.notice).to_contain_text("“colour=red”")
    assert (user.value("b"), user.value("a")) == ("1.50", "1.00")


def test_a_pinned_ghost_stays_while_the_curves_move(user):
    curves = user.open("/").drawing("#plot-left-categories")["paths"][1:5]
    user.press("Pin these curves")
    user.type("b", "1")
    ghosts = [
        path.get_attribute("d")
        for path in user.open(user.page.url).page.locator("#plot-left-categories .ghost").all()
    ]
    assert sorted(ghosts) == sorted(curves)
    user.press("Unpin")
    expect(user.page.locator(".ghost")).to_have_count(0)


def test_disordered_steps_are_explained_and_have_a_way_out(user):
    user.open("/?theta=0&steps=1,-1")
    assert (user.probabilities(0), user.probabilities(1)) == (["0.422", "0.155", "0.422"], ["–"] * 3)
    assert "category 1 is never the most likely" in user.text(".sentence")
    assert "negative probability" in user.text("#plot-right-categories .cover")
    user.press("Show the closest graded item")
    assert user.probabilities(1)[1].startswith("0.1")


def test_a_boundary_lights_up_what_it_compares(user):
    user.open("/").choose("Bottom row", "Where an answer counts")
    user.press("Boundary 3")
    assert [note.inner_text() for note in user.page.locator(".strip .note").all()] == [
        "3 against 2",
        "3 against 0–2",
    ]
    user.press("1")
    assert [title.inner_text()[-17:] for title in user.page.locator(".counted > b").all()] == [
        "2 of 3 boundaries",
        "3 of 3 boundaries",
    ]


def test_a_click_on_a_boundary_s_handle_chooses_it(user):
    user.open("/").page.locator("#plot-right-boundaries [data-drag=f3]").click()
    expect(user.page.locator("#plot-left-crowd .title")).to_have_text("Only 2 and 3 count: 2 of 20 answer 3")


def test_labels_presets_centring_and_reset(user):
    user.open("/?steps=0,2").fill("Label of category 1", '<b>"Maybe", or not</b>')
    user.press("Centre")
    assert (user.query["b"], user.query["steps"], user.text("#sum-of-steps")) == ("1", "-1,1", "ΣF = 0.00")
    expect(user.open(user.page.url).page.get_by_label("Label of category 1")).to_have_value(
        '<b>"Maybe", or not</b>'
    )
    user.choose("Open an example", "A scale from 0 to 10")
    assert len(user.probabilities()) == 11
    user.press("Reset")
    assert user.probabilities()[0] == "0.309"


def test_a_reversal_can_be_clicked_to_see_it(user):
    user.open("/sum-scores?a=5,2,2&x=0,0,0&y=0,0,0").press("0 1 1 against 1 0 0")
    assert user.text(".sentence") == "A has more marks, yet B's answers point to the higher level."
    user.press("Person B, item 1: 1")
    assert user.text(".sentence") == "A has more marks, and A's answers point to the higher level."


def test_a_drawn_curve_keeps_to_its_points_though_it_leaves_some_out(user):
    x = np.arange(0, 4801, 60)
    shapes = [
        (x, np.rint(4800 / (1 + np.exp((x - 1500) / 200)))),
        (x[::-1], np.rint(2400 + 2000 * np.sin(x / 300))),
        (x, np.where(x == 2400, 0, 4800)),
    ]
    broken = (
        np.array([0, 1, 2, 3, 4, 4, 4, 3, 9, 9]) * 100,
        np.array([0, 0, 0, np.nan, 0, 9, 50, 50, np.nan, 7]),
    )
    sides = [[*packed([each[None] for each in shape], 0, UNITS)] for shape in [*shapes, broken]]
    *drawn, last = user.open("/").page.evaluate(
        "(sides) => sides.map(([x, y]) => irt.draw.rows(['path', {d: {x, y}}])(0).props.d)", sides
    )
    assert last == "M0 0L200 0M400 0L400 9L400 50L300 50M900 7"
    for (across, down), path in zip(shapes, drawn, strict=True):
        points = np.array(sorted(np.array(re.findall(r"-?\d+", path), int).reshape(-1, 2).tolist()))
        assert np.abs(np.interp(across, *points.T) - down).max() <= 2
    assert drawn[2].count("L") == 4
