"""Each tab acts on what it shows, and what the browser keeps outlasts a reload."""

import json
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from irtcore import read_bank

DATA = Path(__file__).parents[1] / "data"
RATINGS = (DATA / "ratings.csv").read_bytes()
FIRST, SECOND = "item,a,b\nq1,2,0\nq2,1,0\nq3,1,1", "item,a,b\nq1,1,-1\nother,1,2"
LESSON = "Edit a copy of From Rasch to the 4PL"


def exported(user):
    return list(read_bank(user.download("CSV")))


def captions(user):
    return [box.input_value() for box in user.page.locator(".card textarea").all()]


def test_two_tabs_keep_their_own_banks(user):
    user.open("/bank?view=items").upload(first_csv=FIRST)
    other = user.new_tab("/bank?view=items")
    assert other.text("#bank-title") == "first.csv"
    other.upload(second_csv=SECOND)
    user.press("Drop q1")
    assert (exported(user), exported(other)) == (["q2", "q3"], ["q1", "other"])
    assert (exported(user.reload()), exported(other.reload())) == (["q2", "q3"], ["q1", "other"])


def test_two_tabs_on_one_bank_follow_each_other_even_when_both_edit_at_once(user):
    user.open("/bank?view=items").upload(first_csv=FIRST)
    other = user.new_tab("/bank?view=items")
    with user.holding_back("_show"):
        user.click("Drop q1")
        other.press("Drop q2")
    for tab in (user, other):
        expect(tab.page.locator("tr.dropped")).to_have_count(2)


def test_a_bank_that_a_closed_tab_left_is_under_recent(user):
    user.open("/bank").upload(first_csv=FIRST)
    user.press("Drop q1")
    other = user.new_tab("/bank")
    user.page.close()
    other.upload(second_csv=SECOND)
    other.press("Recent…")
    other.press("first.csv, changed")
    assert exported(other) == ["q2", "q3"]


def test_a_press_on_a_bank_that_is_being_replaced_changes_that_bank(user):
    user.open("/bank?view=items").upload(first_csv=FIRST)
    with user.holding_back("_show"):
        user.choose_files(second_csv=SECOND)
        expect(user.page.locator(".messages")).to_contain_text("Drawing")
        user.click("Drop q1")
    user.finish()
    assert exported(user) == ["q1", "other"]
    user.press("Undo")
    assert exported(user) == ["q2", "q3"]


def test_a_slider_edits_the_item_that_it_stood_under(user):
    user.open("/bank?view=items&item=q1").upload(first_csv=FIRST)
    with user.holding_back("_show"):
        user.click("q3")
        user.page.locator("#slider-b .box").fill("-2")
        user.page.keyboard.press("Enter")
    user.settle()
    assert [item.b for item in read_bank(user.download("CSV")).values()] == [-2, 0, 1]


@pytest.mark.parametrize("way", ["a file", "a fit"])
def test_undo_brings_back_a_replaced_bank_and_its_edits_after_a_reload(user, way):
    user.open("/bank?view=items").upload(first_csv=FIRST)
    user.press("Drop q2")
    user.upload(second_csv=SECOND) if way == "a file" else user.open("/data").press("Open as bank")
    user.reload().press("Undo")
    assert exported(user) == ["q1", "q3"]
    user.reload().press("Undo")
    assert exported(user) == ["q1", "q2", "q3"]


def test_what_the_first_release_stored_opens_and_can_be_brought_back(user):
    case = next(
        each for each in json.loads((DATA / "stored_v1.json").read_bytes()) if each["address"] == "/bank"
    )
    user.open("/").page.evaluate(
        """(text) => irt.storage.transact("readwrite", (get, put) => put("bank", {text, files: []}))""",
        case["documents"]["bank"],
    )
    assert case["shows"] in user.open("/bank").text("#error-at-cut")
    user.upload(second_csv=SECOND)
    user.reload().press("Recent…")
    user.press("b.csv, changed")
    assert case["shows"] in user.text("#error-at-cut")


def first_score(user, button="↓ Marks"):
    return pd.read_csv(user.download(button), skiprows=1)["eap_theta"][0]


def reverse(user, item):
    user.press(item)
    user.press("Reverse it")
    user.finish()


def test_scores_are_those_of_the_tab_s_own_file(user):
    user.open("/data").fit(ratings_csv=RATINGS)
    user.press("Leave it out")
    user.finish()
    before = first_score(user)
    user.new_tab("/data").fit(other_csv=(DATA / "sim_2pl.csv").read_bytes())
    assert (first_score(user), user.text(".source")) == (before, "ratings.csv 400 persons, 5 items")


def test_the_same_file_keeps_what_was_done_to_it_and_a_changed_one_is_asked_about(user):
    user.open("/data").fit(ratings_csv=RATINGS)
    user.press("Leave it out")
    user.finish()
    reverse(user, "Item_3")
    user.press("Models")  # Questions offers no scores while an item runs backwards.
    before = first_score(user, "↓ Scores")
    user.reload().upload(ratings_csv=RATINGS)
    assert first_score(user, "↓ Scores") == before
    user.upload(ratings_csv=RATINGS + b"\n")
    assert "Reversed: Item_3. Left out: Item_1." in user.text("dialog")
    user.press("Do the same to this file")
    user.finish()
    assert first_score(user, "↓ Scores") == before
    user.press("What was done to it")
    user.press("Take back Item_1")
    user.finish()
    assert "6 items" in user.text(".source")


def test_quick_changes_to_responses_all_count(user):
    user.open("/data").fit(ratings_csv=RATINGS)
    with user.holding_back("_task"):
        user.click("Leave it out")
        user.click("Item_4")
        user.click("Leave it out")
    expect(user.page.locator(".source")).to_contain_text("4 items")


def test_a_link_to_simulated_data_brings_them_and_one_to_a_file_says_that_it_cannot(user, new_user):
    user.open("/data").choose("Simulate from", "Example: a Rasch test")
    user.press("Simulate and fit")
    user.finish()
    user.choose("Plant", "Guessing")  # Chosen, and not simulated.
    guest = new_user().open(user.page.url)
    guest.finish()
    assert guest.text(".panels") == user.text(".panels")
    assert "Rasch will do" in guest.text(".sentence")
    user.fit(ratings_csv=RATINGS)
    expect(guest.open(user.page.url).notice).to_contain_text("someone's own work")
    user.press("Undo")
    assert user.reload().text("#data-title") == "A Rasch test (simulated)"


@pytest.mark.parametrize("is_told", [True, False], ids=["at once", "during an outage"])
def test_a_caption_goes_to_its_own_step_after_another_is_removed(user, is_told):
    user.open("/lessons").press(LESSON)
    expected = captions(user)[1:]
    expected[1] = "Mine"
    box = user.page.get_by_label("Caption of step 3").element_handle()
    if is_told:
        user.new_tab("/lessons").press("Remove step 1")
        box.fill("Mine")
        user.page.keyboard.press("Tab")
    else:
        user.page.context.set_offline(True)
        user.click("Remove step 1")
        box.fill("Mine")
        user.page.keyboard.press("Tab")
        expect(user.page.locator(".messages")).to_contain_text("connection to the server is lost")
        user.page.context.set_offline(False)
    user.settle()
    assert captions(user.reload()) == expected


def test_a_step_added_in_one_tab_appears_in_the_editor_of_another(user):
    user.open("/lessons").new_tab("/item").press("Add to a lesson")
    expect(user.page.locator(".card textarea")).to_have_count(1)


def test_undo_brings_back_a_replaced_draft_after_a_reload(user):
    user.open("/lessons").press(LESSON)
    user.fill("Caption of step 1", "Mine")
    user.press("Edit a copy of Specific objectivity")
    user.reload().press("Undo")
    assert captions(user)[0] == "Mine"
