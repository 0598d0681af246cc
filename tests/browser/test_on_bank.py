"""Next year's responses go on the open bank's scale, and the bank grows by one step that Undo takes back."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_everyone import violations
from tests.components.test_on_bank import OLD, TRUE, bank_of, next_year


@pytest.mark.on_both
def test_a_bank_grows_and_undo_takes_that_back(user):
    table = bank_of({x: TRUE[x] for x in OLD}, Topic=["Algebra", "Geometry"] * 5).current.to_frame()
    user.open("/bank").upload(last_csv=table.to_csv())
    user.open("/data").fit(next_csv=next_year().to_csv(index=False))
    user.click("Add to bank…")
    expect(user.page.locator("dialog .gist")).to_contain_text("q3 has drifted", timeout=120_000)
    assert violations(user) == []
    user.click("Free the drifted item")
    expect(user.page.locator("dialog .gist")).to_contain_text("No held item", timeout=120_000)
    user.reach("Add 6 new items to the bank").dblclick()
    user.page.wait_for_url(lambda url: "/bank" in url)
    source = user.reload().page.locator(".source")
    expect(source).to_contain_text("16 items")
    user.press("Undo")
    expect(source).to_contain_text("10 items")
