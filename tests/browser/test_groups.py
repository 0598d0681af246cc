"""Fairness between groups, on the Data page."""

import re

from playwright.sync_api import expect

from tests.browser import test_everyone, test_exports
from tests.group_pilots import GroupPilot

EXAMPLE = "/data?data=groups,none,1000,1"


def assert_it_fits(user):
    clipped = (
        "(all) => all.filter((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)"
        ".map((e) => e.className)"
    )
    assert user.page.locator("html, .panels, .readout, .controls").evaluate_all(clipped) == []
    assert len({tab.bounding_box()["y"] for tab in user.page.locator(".tabs > *").all()}) == 1


def test_a_finding_leads_to_the_groups_curves_and_to_what_the_cut_does(user):
    user.open(EXAMPLE).finish()
    assert set(re.findall(r"Item \d+", user.text("[data-kind=dif]"))) == {"Item 3", "Item 7", "Item 12"}
    user.page.locator("[data-kind=dif]").get_by_role("button", name="Item 7", exact=True).click()
    expect(user.page.locator(".sentence")).to_contain_text("at the boundary between “1” and “2”")
    user.press("Item 12")
    assert "the curves cross" in user.reload().text(".sentence")
    assert_it_fits(user)

    before = user.text("#at-the-cut")
    user.hold("#range-cut", -40)
    expect(user.page.locator("#at-the-cut")).not_to_have_text(before)
    user.let_go()
    user.type("cut", "-3")
    assert "points less" in before and "points more" in user.text("#at-the-cut")

    with user.page.expect_download() as download:
        user.click("↓ Report")
    report = download.value.path().read_text(encoding="utf-8")
    assert "Groups, by “Group”" in report and "of that group pass" in report

    user.press("Questions")
    user.press("Drop: Item 3")
    user.finish()
    assert set(re.findall(r"Item \d+", user.text("[data-kind=dif]"))) == {"Item 7", "Item 12"}


def test_it_is_accessible_and_exported_like_the_views_that_need_no_simulation(user, new_user, tmp_path):
    address = f"{EXAMPLE}&view=groups"
    user.open(address).finish()
    test_exports.test_an_export_holds_all_that_the_screen_shows(user, new_user, tmp_path, address)
    test_everyone.test_a_view_fits_and_is_accessible(user, address)


def test_many_groups_from_a_file_whose_column_is_chosen_afterwards(user):
    pilot = GroupPilot("grm", [150] * 8 + [5], [0] * 9, items=8)
    pilot.shift([2], 1.2, group=5)
    pilot.read()
    table = pilot.table.assign(group="<b>A long name for " + pilot.table.group)
    user.open("/data").upload(pilot_csv=table.to_csv(index=False))
    user.fit()
    user.press("Groups")
    user.press("Columns and answers…")
    user.finish()
    user.page.locator(".preview").get_by_label("group").first.select_option("out")
    user.settle()
    user.fit()
    user.press("Choose the column…")
    user.finish()
    user.page.locator(".preview").get_by_label("group").first.select_option("group")
    user.settle()
    user.fit()
    assert re.match(
        "“q3” scores .* higher for the others than for “<b>A long name for g5”", user.text(".sentence")
    )
    assert "No verdict on 1 group of fewer than 20 persons" in user.text(".readout")
    assert_it_fits(user)
    user.choose("Group", "<b>A long name for g1")
    assert "no clear difference" in user.text(".sentence")
    user.page.set_viewport_size({"width": 390, "height": 800})
    assert user.page.evaluate("document.documentElement.scrollWidth") == 390
