"""Groups, scales and the adaptive test, as a teacher uses them."""

import pytest
from playwright.sync_api import expect

from irt_explorer.site import PAGES

pytestmark = pytest.mark.on_both


def test_an_unfair_item_can_show_no_gap(user):
    user.open("/invariance").press("Groups")
    assert "the item is fair" in user.text(".sentence")
    user.hold("#plot-curves [data-drag=shift] rect", -58)
    assert "easier for B" in user.text(".sentence")
    user.let_go()
    user.type("shift", "-1")
    assert user.reload().text("#gap").endswith(" 0.00")
    assert "show no gap" in user.text(".sentence")
    user.choose("Open an example", "One step moves")
    user.choose("The step that moves", "F₃, between 2 and 3")
    assert "only curves 2 and 3 under Samejima" in user.text(".sentence")


def test_a_drag_of_the_scale_moves_no_chance(user):
    user.open("/invariance?view=scales")
    cells = user.page.locator("table").last.locator("td")
    before = cells.all_inner_texts()[-9:]
    user.hold("#range-times", -80)
    moved = [old != new for old, new in zip(before, cells.all_inner_texts()[-9:], strict=True)]
    assert moved == [True, True, False] * 3


def test_linking_by_hand_and_with_a_drifting_anchor(user):
    user.open("/invariance?view=scales").press("Link two forms")
    user.type("stretch", "1.25")
    user.type("slide", "0.6")
    assert "0.00 marks apart" in user.text(".sentence")
    user.press("The best link")
    user.hold("#range-drift", -60)
    assert "too high" in user.text(".sentence")
    user.let_go()
    user.choose("Anchors in the link", "All but anchor 3")
    assert "nobody's level is off" in user.reload().text(".sentence")
    user.press("By hand")
    assert user.value("stretch") == "1.25"


def test_taking_an_adaptive_test_by_clicks(user):
    user.open("/bank").press("Adaptive test")
    user.type("length", "3")
    answers = user.page.get_by_role("group", name="Your answer").get_by_role("button")
    answers.first.dblclick(delay=120)
    user.settle()
    assert user.query["answers"] == "0"
    for _ in range(2):
        answers.last.click()
        user.settle()
    shown = user.text(".readout")
    assert "stopped after 3 items" in shown and user.reload().text(".readout") == shown
    expect(answers).to_have_count(0)
    user.press("Take one back")
    assert "comes next" in user.text(".sentence")
    user.press("Start again")
    assert "answers" not in user.query and user.text("#error").endswith("1.00")


def test_on_a_slow_line_an_impatient_click_answers_no_unseen_item(user):
    user.open("/bank?view=adaptive")
    with user.holding_back("_show"):
        user.click("Fair")
        user.click("Poor")
    user.settle()
    assert user.query["answers"] == "1"
    user.press("Right")
    user.page.go_back()
    expect(user.page.locator("#plot-posterior figcaption")).not_to_contain_text("2 answers")


def test_a_drag_shows_the_test_that_its_release_gives(user):
    user.open("/bank?view=adaptive").choose("Open an example", "A strong person")
    for name, by in [("theta", -70), ("length", 20), ("target", 10), ("given", -70)]:
        before = user.text(".readout")
        user.page.evaluate("performance.clearResourceTimings(); performance.clearMarks()")
        user.hold(f"#range-{name}", by)
        # Until the sweep is drawn, a frame for an earlier position may stand in.
        user.page.wait_for_function(
            """(name) => document.querySelector(`#slider-${name} .box`).value.replace("−", "-") * 1
                === document.querySelector(`#range-${name}`).valueAsNumber""",
            arg=name,
        )
        during = user.text(".readout")
        user.let_go()
        assert before != during == user.text(".readout")


IN_VIEW = """(all) => all.filter((each) => each.checkVisibility({ visibilityProperty: true })).length"""
OVERFLOWS = "(all) => all.map((each) => each.scrollHeight > each.clientHeight + 1)"


@pytest.mark.served_only
def test_every_example_of_invariance_and_sum_scores_is_calm(user):
    for path in ("/invariance", "/sum-scores"):
        for query in PAGES[path].presets.values():
            controls = user.open(f"{path}?{query}").page.locator("a, button, input, select, summary")
            assert controls.evaluate_all(IN_VIEW) <= 40, query
            assert user.page.locator("main > section").evaluate_all(OVERFLOWS) == [False] * 3, query


def test_a_slider_that_is_folded_away_is_dragged_on_the_plot_and_on_request(user):
    user.open("/invariance?model=2pl").hold("#plot-probabilities [data-drag=b3] rect", 40)
    user.let_go()
    assert float(user.query["b"].split(",")[2]) > 2
    user.page.get_by_text("Difficulty", exact=True).click()
    user.type("b1", "-2")
    expect(user.page.locator("#range-b1")).to_be_visible()
    assert user.query["b"].startswith("-2,")
