"""Coming back to a file after others."""

from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PILOT = pd.read_csv(ROOT / "docs/pilot.csv")
KEY, PUPILS = " ".join(PILOT.iloc[0, 1:]), PILOT[1:].to_csv(index=False)
OTHER = (ROOT / "tests/data/ratings.csv").read_text()
STORED = """() => irt.storage.transact("readonly", async (get) => {
    const copies = await get("copies:analysis");
    const keys = copies.flatMap(({ key, undo }) => [key, ...undo.map((each) => each.key)]);
    return JSON.stringify([copies, await Promise.all(keys.map(get)), { ...sessionStorage }]);
})"""


def work_on_the_pilot_and_then_another(user):
    user.open("/data").upload(pilot_csv=PUPILS)
    user.fill("Key", KEY)
    user.fill("Leave one out", "S300")
    user.finish()
    user.fit()
    user.press("Key A: Item 7")
    user.finish()
    user.fit(other_csv=OTHER)
    assert user.text("#data-title") == "other.csv"


@pytest.mark.on_both
def test_a_file_that_is_opened_again_has_its_key_and_remedies(user):
    work_on_the_pilot_and_then_another(user)
    user.reload().upload(renamed_csv=PUPILS)
    expect(user.notice).to_contain_text("all that you did is back")
    assert user.text(".source") == "pilot.csv 599 persons, 20 items"
    user.press("Item 7")
    assert "A ✓" in user.text("#plot-options")
    assert len(pd.read_csv(user.download("↓ Marks"), skiprows=1)) == 599
    stored = user.page.evaluate(STORED)
    assert "Item 7" in stored and [name for name in PILOT["ID"][1:] if name in stored] == []


def test_a_new_version_is_offered_the_choices_but_not_the_rows_and_a_namesake_nothing(user):
    work_on_the_pilot_and_then_another(user)
    user.upload(pilot_csv=OTHER + "\n")
    assert "6 items" in user.text("#as-read")
    user.press("Close")
    user.upload(pilot_csv=PILOT[11:].to_csv(index=False))
    user.press("Do the same to this file")
    user.finish()
    assert user.text(".source") == "pilot.csv 590 persons, 20 items"
    user.press("Item 7")
    assert "A ✓" in user.text("#plot-options")


def test_a_key_that_was_typed_and_not_yet_fitted_outlasts_another_file(user):
    user.open("/data").upload(pilot_csv=PUPILS)
    user.fill("Key", KEY)
    user.press("Close")
    user.fit(other_csv=OTHER)
    user.upload(pilot_csv=PUPILS)
    expect(user.page.get_by_role("textbox", name="Key")).to_have_value(KEY)
