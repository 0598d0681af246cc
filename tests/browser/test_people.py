"""The People view, in use."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.on_both
DOTS = "(all) => all.map((path) => path.getAttribute('d').split('M').length - 1)"


def piles(user, side):
    return user.page.locator(f"#plot-{side}-people .people:not(.hollow)").evaluate_all(DOTS)


def shares(user):
    return user.page.locator(".share .number").all_inner_texts()


def test_the_dots_and_the_counts_follow_a_drag_as_a_release_would_draw_them(user):
    user.open("/?view=people&theta=0.9")
    assert (piles(user, "left"), shares(user)) == ([2, 21, 45, 32], ["45 of 66", "77 of 100"])
    user.hold("#range-theta", -20)
    during = (piles(user, "left"), piles(user, "right"), shares(user))
    user.let_go()
    assert (piles(user, "left"), piles(user, "right"), shares(user)) == during
    assert during[0] == during[1] != [2, 21, 45, 32] and sum(during[0]) == 100


def test_a_handle_chooses_the_boundary_and_a_switch_gives_the_same_curves(user):
    user.open("/?view=people").page.locator("#plot-right-people .badge rect").first.click()
    expect(user.page.locator(".share .number")).to_have_text(["49 of 80", "69 of 100"])
    assert user.page.locator("#plot-left-people .hollow").evaluate_all(DOTS) == [18, 2]
    user.press("Same curves")
    # The worked chances .3846, .3542, .1549 and .1062, by largest remainder.
    assert (piles(user, "left"), piles(user, "right")) == ([31, 49, 18, 2], [38, 35, 16, 11])


def test_wording_and_labels_are_typed_in_place_and_outlast_a_reload(user):
    user.open("/?view=people").fill("Wording of the item", "I <b>like</b> maths.")
    user.fill(user.page.get_by_label("Label of category 3").last, "Very much")
    assert user.reload().text(".wording") == "“I <b>like</b> maths.”"
    expect(user.page.locator(".pile-labels > :last-child .editable > span")).to_have_text(["Very much"] * 2)


def test_the_first_page_leads_into_the_tour(user):
    user.open("/").press("Take the five-minute tour", "link")
    expect(user.page.locator("#step")).to_have_text("1 / 5")
    assert piles(user, "left") == [2, 21, 45, 32]
