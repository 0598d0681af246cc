"""A step fills the screen with what it is about, and its author chooses what that is."""

import json

import pytest
from playwright.sync_api import expect

from irt_explorer.pages.lessons.format import shipped
from tests.browser.test_everyone import violations
from tests.browser.test_lessons import OVERFLOWING, answer, key
from tests.browser.views import LESSONS
from tests.servers import ROOT

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
CURVES, PEOPLE = ".plot:not(.piles) .area", ".piles .people:not(.hollow)"
DOT_SIZES = "(all) => all.map((each) => parseFloat(getComputedStyle(each).strokeWidth))"
BOXES = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"


def boxes(user, selector):
    return user.page.locator(selector).evaluate_all(BOXES)


def plots(user):
    return user.page.locator(".plot").evaluate_all("(all) => all.map((each) => each.id.slice(5))")


def sliders(user):
    return user.page.locator(".slider:visible").evaluate_all("(all) => all.map((each) => each.id.slice(7))")


def tick(user, group, name):
    user.page.get_by_role("group", name=group).get_by_role("checkbox", name=name, exact=True).click()
    user.settle()


@pytest.mark.parametrize("name", LESSONS)
@pytest.mark.parametrize("present", [0, 1])
def test_the_plots_of_a_step_get_most_of_the_screen(user, name, present):
    user.open(f"/lessons?present={present}").press(shipped()[name].title, "link")
    user.finish()  # A lesson on Data first simulates them.
    while user.page.locator(".lesson").count():
        [panels] = boxes(user, ".panels")
        assert panels["width"] * panels["height"] > 0.55 * 1280 * 720
        assert [box["height"] for box in boxes(user, CURVES) if box["height"] < 200] == []
        assert [size for size in user.page.locator(PEOPLE).evaluate_all(DOT_SIZES) if size < 9] == []
        overflowing = OVERFLOWING.replace(".panels,", ".panels, .controls, .readout, .panels .scrolling,")
        assert user.page.evaluate(overflowing) == []
        key(user, "PageDown")


@pytest.mark.parametrize("name", LESSONS)
def test_on_a_phone_a_step_its_answer_box_and_a_curve_share_the_screen(new_user, name):
    user = new_user(**PHONE)
    user.open("/lessons").press(shipped()[name].title, "link")
    user.finish()  # A lesson on Data first simulates them.
    while user.page.locator(".lesson").count():
        areas, foot = (
            boxes(user, ".area"),
            min([760, *(x["top"] for x in boxes(user, ".slider:visible, .slider-picker:visible"))]),
        )
        assert boxes(user, ".lesson")[0]["top"] == 0
        assert all(area["top"] > 0 and area["bottom"] < foot for area in areas[:1])
        assert [box["height"] for box in boxes(user, CURVES) if box["height"] < 140] == []
        assert [size for size in user.page.locator(PEOPLE).evaluate_all(DOT_SIZES) if size < 4.5] == []
        assert all(box["width"] > 60 for box in boxes(user, ".lesson input"))
        assert user.page.evaluate("document.documentElement.scrollWidth") == 390
        key(user, "PageDown")


def test_the_rest_is_one_key_or_one_tap_away_and_keeps_the_answer(user, new_user):
    user.open("/lessons").upload(lesson_json=(ROOT / "tests/data/stored_lesson_families.json").read_bytes())
    user.press("Play it")
    key(user, "PageDown")
    key(user, "PageDown")
    assert (len(plots(user)), sliders(user), violations(user)) == (4, ["theta"], [])
    phone = new_user(**PHONE).open(user.page.url)
    key(user, "w")
    phone.page.get_by_role("button", name="Whole page").tap()
    phone.settle()
    for each in (user, phone.reload()):
        assert (len(plots(each)), each.probabilities(1)) == (8, ["?"] * 4)
    assert (len(sliders(user)), phone.page.locator(".slider-picker [data-name]").count()) == (8, 8)
    key(user, "w")
    user.hold("#range-theta", -30)
    assert (len(plots(user)), user.probabilities(1)) == (4, ["?"] * 4)
    user.let_go()
    user.press("Peek")
    assert "?" not in user.probabilities(1)


def test_a_table_under_the_plots_takes_no_more_room_than_it_needs(user):
    user.open("/sum-scores?panels=likelihood,density,estimates")
    assert boxes(user, ".panels table")[0]["bottom"] > 680


def test_a_double_click_on_next_stops_at_the_question(user):
    user.open("/lessons").press("Impact or bias", "link")
    user.page.get_by_role("link", name="Next").dblclick(delay=120)
    user.settle()
    assert (user.text("#step"), "revealed" in user.query) == ("2 / 6", False)


def test_a_plot_drags_a_slider_that_the_step_does_not_show(user):
    user.open("/?panels=left-boundaries").hold("[data-drag=f3] rect", 60)
    user.let_go()
    assert (sliders(user), float(user.query["steps"].split(",")[2]) > 1.5) == ([], True)


def test_an_author_ticks_what_a_step_shows_and_what_its_question_hides(user, new_user):
    user.open("/item?model=grm&theta=-1").press("Add to a lesson")
    user.press("Choose what it shows", "link")
    for title in ("Boundaries (CBRFs): of everyone", "Chance of each answer (ICRFs)", "Information"):
        tick(user, "Show only these panels", title)
    tick(user, "And these sliders", "F₂")
    user.press("Add a question")
    user.choose("It asks for", "P(1)")
    hidden = user.page.get_by_role("group", name="Hide until").get_by_role("checkbox", checked=True)
    expect(hidden).to_have_text(["Chance of each answer (ICRFs)"])
    tick(user, "Hide until it is revealed", "Information")
    assert violations(user) == []
    saved = user.download("Save as a file").read_bytes()
    assert json.loads(saved)["steps"][0]["sliders"] == ["theta", "f2"]

    other = new_user().open("/lessons")
    other.upload(lesson_json=saved)
    other.press("Play it")
    user.press("Try this step")
    for each in (user, other):
        assert (plots(each), sliders(each)) == (["boundaries", "categories", "information"], ["theta", "f2"])
        expect(each.page.locator(".plot:has(.unknown)")).to_have_count(2)
        assert answer(each, "0.35") == "Right."


@pytest.mark.parametrize("address", ["/item", "/bank"])
def test_a_paste_before_the_caption_s_box_is_there_goes_into_it(new_user, address):
    user = new_user(permissions=["clipboard-read", "clipboard-write"]).open(address)
    user.page.evaluate("navigator.clipboard.writeText('two\\nlines')")
    with user.holding_back("_show"):
        user.click("Add to a lesson")
        user.page.keyboard.type("In ")
        user.page.keyboard.press("Control+v")
    expect(user.page.get_by_label("Caption")).to_have_value("In two\nlines")
    user.press("See the whole lesson", "link")
    expect(user.page.get_by_label("Caption of step 1")).to_have_value("In two\nlines")
