"""The pen and the spotlight, by key, mouse and touch."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_everyone import violations
from tests.browser.test_rooms import LESSON, PHONE, expect_state, joining, presenting

INK = ".over:not(.wet) path.pen"
ITEM = "/item?model=2pl&theta=0&b=0"


def trace(user, plot, places, *, by_touch=False):
    """Through places that are given as shares of a plot, from its left and from its foot."""
    area = user.page.locator(f"#plot-{plot} .area")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    points = [{"x": box["x"] + x * box["width"], "y": box["y"] + (1 - y) * box["height"]} for x, y in places]
    if by_touch:
        devtools = user.page.context.new_cdp_session(user.page)
        for kind, point in zip(["touchStart", *["touchMove"] * (len(points) - 1)], points, strict=True):
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        user.page.mouse.move(**points[0])
        user.page.mouse.down()
        for point in points[1:]:
            user.page.mouse.move(**point)
        user.page.mouse.up()
    user.settle()


def ink(user):
    """The x and y of each point of the first stroke, in the plot's coordinates."""
    return [float(x) for x in user.query["ink"].split("~")[0].split(",")[1:]]


@pytest.mark.on_both
def test_the_pen_draws_moves_nothing_and_is_in_exports(user):
    user.open(ITEM).page.keyboard.press("d")
    trace(user, "boundaries", [(0.25, 0.25), (0.5, 0.5), (0.75, 0.75)])
    assert ink(user) == pytest.approx([-2, 0.25, 2, 0.75], abs=0.03)
    assert (user.value("theta"), user.page.locator(".crosshair, .wet").count()) == ("0.00", 0)
    assert violations(user) == []
    drawn = user.page.locator(INK).get_attribute("d")
    user.hold("#range-b", 40)
    assert user.page.locator(INK).get_attribute("d") == drawn
    user.let_go()
    user.export()
    assert "rgb(214, 0, 127)" in user.download("SVG").read_text()
    user.reload().export()
    page = user.download("b location")
    offline = user.page.context.new_page()
    offline.goto(page.rename(page.with_suffix(".html")).as_uri())
    expect(offline.locator(INK)).to_have_attribute("d", drawn)
    for key in ("d", "Escape"):
        user.page.keyboard.press(key)
    trace(user, "boundaries", [(0.75, 0.2), (0.75, 0.3)])
    assert (user.value("theta"), user.page.locator(INK).get_attribute("d")) == ("2.00", drawn)
    user.page.keyboard.press("c")
    expect(user.page.locator(INK)).to_have_count(0)


def test_a_finger_draws_and_followers_see_it_in_the_same_place(new_user):
    presenter = presenting(new_user(**PHONE), LESSON)
    follower = joining(new_user(), presenter)
    presenter.press("Next", "link")
    expect_state(follower, "Make your prediction")
    presenter.press("Pen")
    trace(presenter, "boundaries", [(0.25, 0.1), (0.25, 0.5), (0.25, 0.9)], by_touch=True)
    assert ink(presenter) == pytest.approx([-2, 0.1, -2, 0.9], abs=0.04)
    presenter.press("Spotlight")
    trace(presenter, "boundaries", [(0.5, 0.5)], by_touch=True)
    for path in (INK, ".over .shade"):
        hers = presenter.page.locator(path).get_attribute("d")
        expect(follower.page.locator(path)).to_have_attribute("d", hers)
    expect(presenter.page.locator("#room-caution")).to_be_empty()
    presenter.reload().press("Clear")
    expect(follower.page.locator(".over")).to_have_count(0)


@pytest.mark.parametrize(("present", "plots"), [(0, 4), (1, 1)])
def test_before_an_audience_the_crosshair_keeps_to_one_plot(user, present, plots):
    user.open(f"{ITEM}&present={present}").page.locator("#plot-boundaries .area").hover(
        position={"x": 60, "y": 9}
    )
    expect(user.page.locator(".crosshair")).to_have_count(plots)
    expect(user.page.locator(".crosshair .place:visible").first).to_have_text(re.compile("θ = −"))
