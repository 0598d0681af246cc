"""Every view: accessible in both themes, whole at 1280×720, and usable on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.views import ONE_OF_EACH_PAGE, VIEWS
from tests.sampling import usually


def violations(user):
    found = Axe().run(user.page).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"][:200])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("address", usually(VIEWS, *ONE_OF_EACH_PAGE, "/lessons"))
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
    assert all(
        area.bounding_box()["height"] > 100 for area in user.page.locator(".plot:not(.slim) .area").all()
    )


@pytest.mark.parametrize(
    ("address", "opener"),
    [
        ("/", "Share"),
        ("/", "Add to a lesson"),
        ("/bank", "How it was read"),
        ("/data", "Paste…"),
    ],
)
def test_a_dialog_is_accessible_and_escape_closes_it(user, address, opener):
    user.open(address).press(opener)
    assert violations(user) == []
    user.page.keyboard.press("Escape")
    user.page.wait_for_selector("dialog", state="detached")


def test_the_export_tab_is_accessible(user):
    user.open("/").export()
    assert violations(user) == []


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
    user.press("Slider b location")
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


@pytest.mark.parametrize(
    ("address", "at_hand"),
    [("/bank", "#slider-cut"), ("/bank?view=adaptive", ".asking"), ("/data?view=persons", "#slider-cut")],
)
def test_on_a_phone_one_control_of_a_bank_or_data_stays_at_the_foot(new_user, address, at_hand):
    user = new_user(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True).open(address)
    foot = user.page.locator(at_hand).bounding_box()
    assert foot["y"] + foot["height"] == pytest.approx(760, abs=1) and foot["height"] < 760 / 8
    assert user.page.locator(".panels").bounding_box()["y"] < 760 / 3
    assert user.page.evaluate("(y) => !document.elementFromPoint(195, y).closest('.controls')", foot["y"] - 5)


@pytest.mark.parametrize("mode", ["", "&present=1"])
def test_the_list_of_unused_items_shows_whole_lines(user, mode):
    lines = (
        user.open(f"/bank?view=adaptive&length=2{mode}")
        .page.locator("#never-used")
        .evaluate("(p) => p.parentElement.clientHeight / parseFloat(getComputedStyle(p).lineHeight)")
    )
    assert lines == pytest.approx(4, abs=0.05)
