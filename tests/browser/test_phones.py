"""On a phone, a finger moves one slider while all the plots are in view, and scrolls without moving any."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_everyone import violations
from tests.browser.views import VIEWS
from tests.sampling import usually

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
TEACHING = [view for view in VIEWS if not view.startswith(("/bank", "/data", "/lessons", "/?lesson"))]
COVERED = """(all) => all.filter((area) => {
    const { left, right, top, bottom, height } = area.getBoundingClientRect();
    const corners = [[left + 2, top + 2], [right - 2, bottom - 2]];
    const ends = corners.map(([x, y]) => document.elementFromPoint(x, y));
    return !ends.every((end) => area.contains(end)) || (height < 45 && !area.closest(".slim"));
}).map((area) => area.parentElement.id)"""


def swipe(user, target, across, down, share=0.5):
    """Lifting the finger is left to the function that this returns."""
    box, devtools = target.bounding_box(), user.page.context.new_cdp_session(user.page)
    x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
    for step in range(7):
        point = {"x": x + across * step / 6, "y": y + down * step / 6}
        kind = "touchMove" if step else "touchStart"
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})

    def lift():
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        user.page.wait_for_timeout(400)  # A change that is on its way would be sent by then.
        user.settle()

    return lift


@pytest.mark.parametrize(
    "address", usually(TEACHING, TEACHING[0], "/?view=people", "/invariance?view=groups&kind=rating")
)
def test_the_slider_in_use_and_all_the_plots_are_in_view_together(new_user, address):
    user = new_user(**PHONE).open(address)
    symbols = user.page.locator(".slider-picker [data-name]")
    for symbol, across in ((symbols.last, 45), (symbols.first, 90)):
        symbol.tap()
        name = symbol.get_attribute("data-name")
        expect(user.page.locator(".slider:visible")).to_have_id(f"slider-{name}")
        track, before = user.page.locator(f"#range-{name}"), user.value(name)
        lift = swipe(user, track, across, 0, share=0.02)
        user.page.wait_for_selector("[data-moving]")
        assert user.page.locator(".panels .area").evaluate_all(COVERED) == []
        lift()
        assert user.value(name) != before


@pytest.mark.parametrize(("address", "name"), [("/", "theta"), ("/bank", "b")])
def test_a_swipe_that_starts_on_a_track_scrolls_and_changes_nothing(new_user, address, name):
    user = new_user(**PHONE).open(address)
    track = user.page.locator(f"#range-{name}")
    track.scroll_into_view_if_needed()
    before = (user.value(name), track.input_value(), user.page.url, user.drawing())
    swipe(user, track, 4, -120, share=0.1)()
    assert (user.value(name), track.input_value(), user.page.url, user.drawing()) == before


def test_a_swipe_that_starts_on_a_plot_scrolls_to_the_numbers_and_leaves_theta(new_user):
    user = new_user(**PHONE).open("/")
    swipe(user, user.page.locator("#plot-left-information .area"), 30, -300, share=0.7)()
    assert (
        user.value("theta") == "−0.90"
        and user.page.evaluate("document.querySelector('main').scrollTop") > 100
    )


def test_a_tap_on_a_track_sets_it(new_user):
    user = new_user(**PHONE).open("/")
    track = user.page.locator("#range-theta")
    track.tap(position={"x": 0.75 * track.bounding_box()["width"], "y": 10})
    user.page.wait_for_url("**theta=**")
    assert float(user.query["theta"]) == pytest.approx(2, abs=0.2)


def test_one_menu_leads_to_every_page_and_the_last_symbol_to_the_other_settings(new_user):
    user = new_user(**PHONE).open("/")
    user.reach("Item", "link")
    assert violations(user) == []
    user.press("Item", "link")
    expect(user.page.locator("header .everything")).to_be_hidden()
    user.page.get_by_role("button", name="Numbers and other settings").tap()
    expect(user.page.locator(".readout h2")).to_be_in_viewport()
