"""An item writer plans a test, simulates its pilot and opens it on Bank."""

import re

import pytest
from playwright.sync_api import expect

DOTS = "#plot-recovered path.points"


@pytest.mark.on_both
def test_a_plan_goes_from_its_answers_to_a_pilot_and_on_to_bank(user):
    user.open("/").press("Plan", "link")
    user.type("categories", "7")
    user.press("Items")
    user.type("items", needed := user.text("#needed b"))
    reliability = user.text("#reliability b")
    assert float(reliability) >= 0.85
    user.press("Pilot")
    user.click("Simulate this pilot", click_count=2)
    expect(user.page.locator("#within")).to_contain_text(f"of {needed} lie within")
    drawn = user.drawing()
    assert (user.query["seed"], user.reload().drawing()) == ("1", drawn)
    user.click("Open this test on Bank")
    user.page.wait_for_url(re.compile("/bank"))
    expect(user.page.locator("main")).to_contain_text(f"Planned test: {needed} items with 7 answers")
    expect(user.page.locator(".readout")).to_contain_text(reliability)


def test_the_dots_of_a_pilot_are_gone_while_a_drag_plans_another(user):
    before = user.open("/plan?view=pilot&seed=1").page.locator(DOTS).get_attribute("d")
    user.hold("#range-persons", 40)
    assert not user.page.locator(DOTS).get_attribute("d")
    said = user.text(".sentence")
    user.let_go()
    assert user.text(".sentence") == said
    assert user.page.locator(DOTS).get_attribute("d") not in ("", before)
