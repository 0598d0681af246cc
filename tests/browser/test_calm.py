"""A page opens with few controls, and the rest are on request."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_everyone import violations
from tests.browser.views import VIEWS
from tests.sampling import usually

CONTROLS = "a[href], button, input, select, textarea, summary"
IN_VIEW = """(all) => all.filter((control) => {
    const box = control.getBoundingClientRect();
    const isShown = control.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const above = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return isShown && control.contains(above);
}).map((control) => control.getBoundingClientRect().y)"""
FIRST_VISITS = ["/", "/?view=people", "/?view=back", "/?view=cross", "/?view=join", "/item"]
FIRST_VISITS += [view for view in VIEWS if view.startswith(("/invariance?view", "/sum-scores", "/plan"))]
FIRST_VISITS += ["/invariance", "/bank", "/bank?view=form", "/data", "/lessons"]


@pytest.mark.parametrize("address", usually(FIRST_VISITS, "/", "/?view=people", "/bank"))
def test_at_most_forty_controls_are_in_view(user, address):
    assert 7 < len(user.open(address).page.locator(CONTROLS).evaluate_all(IN_VIEW)) <= 40


def test_the_header_is_one_row_of_at_most_eight(user):
    tops = user.open("/").page.locator("header").locator(CONTROLS).evaluate_all(IN_VIEW)
    assert len(tops) <= 8 and max(tops) - min(tops) < 5


def test_a_menu_is_used_by_keys_and_closes_behind_the_user(user):
    entries, keys = user.open("/").page.locator("header .entries:visible"), user.page.keyboard
    explore = user.page.locator("summary", has_text="Explore")
    explore.focus()
    keys.press("Enter")
    assert (entries.count(), violations(user)) == (1, [])
    keys.press("Escape")
    expect(entries).to_have_count(0)
    for key in ("Enter", "Tab", "Tab", "Enter"):
        keys.press(key)
    user.page.wait_for_url("**/item*")
    expect(entries).to_have_count(0)
    expect(explore).to_be_focused()
    explore.click()
    user.page.locator("summary", has_text="Teach").click()
    expect(entries).to_have_count(1)
    user.page.locator(".side-title").click()
    expect(entries).to_have_count(0)


@pytest.mark.parametrize(
    ("key", "shown"),
    [("p", "#pinned"), ("e", "dialog >> text=CSV"), ("h", ".unknown"), ("?", "dialog table")],
)
def test_the_key_of_a_tool_in_a_closed_menu_works(user, key, shown):
    user.open("/").page.keyboard.press(key)
    expect(user.page.locator(shown).first).to_be_visible()


def test_more_stays_open_while_its_settings_change_and_always_shows_d(user):
    user.open("/").choose("Scaling constant D", "D = 1.7")
    expect(user.page.get_by_role("button", name="Centre")).to_be_visible()
    assert user.reload().text(".controls summary") == "MoreD = 1.7"
