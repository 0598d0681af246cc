"""Every view: accessible in both themes, whole at 1280×720, and usable on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.views import VIEWS


def violations(user):
    found = Axe().run(user.page).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"][:200])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("address", VIEWS)
def test_a_view_fits_and_is_accessible(user, address):
    user.open(address)
    parts = "html, .panels, .readout" + ", .controls" * ("lesson=" not in address)
    assert (
        user.page.locator(parts).evaluate_all(
            "(all) => all.filter((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth >"
            " e.clientWidth + 1).map((e) => e.className)"
        )
        == []
    )
    assert "NaN" not in user.text("body")
    for scheme in ("light", "dark"):
        user.page.emulate_media(color_scheme=scheme)
        assert violations(user) == []
    user.page.set_viewport_size({"width": 390, "height": 800})
    assert user.page.evaluate("document.documentElement.scrollWidth") == 390
    assert all(area.bounding_box()["height"] > 100 for area in user.page.locator(".area").all())


@pytest.mark.parametrize(
    ("address", "opener"),
    [("/", "Share"), ("/", "Export"), ("/", "+ Lesson"), ("/bank", "How it was read"), ("/data", "Paste…")],
)
def test_a_dialog_is_accessible_and_escape_closes_it(user, address, opener):
    user.open(address).press(opener)
    assert violations(user) == []
    user.page.keyboard.press("Escape")
    user.page.wait_for_selector("dialog", state="detached")


def test_the_lesson_editor_is_accessible(user):
    user.open("/lessons").press("Edit a copy of From Rasch to the 4PL")
    user.press("Edit the question")
    assert violations(user) == []


@pytest.mark.parametrize(
    ("selector", "name"), [("#range-b", "b"), ("#plot-left-boundaries [data-drag=f3] rect", "f3")]
)
def test_a_finger_drags_on_a_phone(new_user, selector, name):
    user = new_user(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True).open("/")
    before = user.value(name)
    user.page.locator(selector).scroll_into_view_if_needed()
    box = user.page.locator(selector).bounding_box()
    devtools = user.page.context.new_cdp_session(user.page)
    for kind, shift in [
        ("touchStart", 0),
        ("touchMove", 20),
        ("touchMove", 40),
        ("touchMove", 60),
        ("touchEnd", None),
    ]:
        points = (
            []
            if shift is None
            else [{"x": box["x"] + box["width"] / 2 + shift, "y": box["y"] + box["height"] / 2}]
        )
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    user.page.wait_for_url("**steps=**")
    assert float(user.value(name)) > float(before) + 0.7
