"""An item writer builds a form from her own bank, and chooses many items at once."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from irt_explorer.pages.bank.sample import sample_bank
from irtcore import read_bank
from tests.browser.test_everyone import violations

ROWS = (f"{500 + i},{'ABC'[i % 3]},<i>Thing {i}</i>?,{0.2 if i < 17 else 1.5},0" for i in range(30))
MINE = "\n".join(["Code,Topic,Wording,a,b", *ROWS])


def form_on(user):
    return set(user.page.locator(".form-items li:visible b").all_inner_texts())


@pytest.mark.on_both
def test_a_form_follows_the_hand_and_is_saved_with_its_table(user):
    user.open("/bank?view=form&low=0&high=2").choose("At most of each topic", "3")
    user.fill(user.page.get_by_label("With this item"), "area 4")
    user.press("Leave out Project 1")
    asked = {"per": "Topic", "least": 1, "most": 3, "keep": ["Area 4"], "avoid": ["Project 1"]}
    assert form_on(user) == set(sample_bank().assemble(8, (0, 2), **asked))
    user.hold("#range-low", -60)
    dragged = form_on(user), user.text(".readout")
    user.let_go()
    assert (form_on(user.reload()), user.text(".readout")) == dragged
    wanted = sample_bank().assemble(8, (float(user.query["low"]), 2), **asked)
    form = read_bank(user.download("The form as CSV"))
    assert (set(form), form, form.details) == (dragged[0], wanted, wanted.details)
    user.press("Sum to score…")
    table = pd.read_csv(user.download("Save as CSV"), index_col="sum")
    pd.testing.assert_frame_equal(table[["theta", "se"]], wanted.sum_score_table(), atol=6e-4)
    user.press("Open it as a bank")
    assert user.text(".source .note").startswith("8 items")
    user.page.go_back()
    expect(user.page.locator(".source .note")).to_contain_text("40 items")
    assert form_on(user) == dragged[0]
    user.type("size", "13")
    expect(user.page.locator("#no-form")).to_contain_text("At most 3 of each topic allows only 12 items")


def test_flagged_items_are_reached_and_dropped_at_once_and_the_search_ends_with_the_bank(user):
    user.open("/bank").upload(mine_csv=MINE)
    user.press("List all 17")
    assert "<i>Thing 16</i>?" in user.text(".items")
    assert violations(user) == []
    user.click("Drop the 17 found", click_count=2)
    user.settle()
    assert user.text(".source .note").startswith("13 items, 17 dropped")
    user.choose("Items to list", "Topic: C")
    user.fill("Search the items", "thing 2")
    user.press("Keep only the 4 found")
    assert user.text("#lost-topics") == "No item is left on A or B."
    user.press("Topic and wording…")
    user.fill("Topic", "D")
    user.press("Close")
    user.press("Restore all")
    assert read_bank(user.download("xlsx")).details["Topic"][:3] == ["D", "B", "C"]
    user.upload(other_csv="item,b\nq1,0\nq2,1")
    expect(user.page.locator(".items tbody th")).to_have_text(["q1", "q2"])
    user.fill("Search the items", "q2")
    user.press("Undo")
    expect(user.page.get_by_label("Search the items")).to_have_value("")
