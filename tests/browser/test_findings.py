"""From a pilot test to what needs rewriting, on the Data page."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import pictures, pilots
from tests.pilots import Pilot

EXAMPLE = "/data?data=choice,none,1000,1"


def kinds(user):
    return user.page.locator(".finding").evaluate_all("(all) => all.map((each) => each.dataset.kind)")


def opened(user, pilot):
    user.open("/data").upload(pilot_csv=pilot.table.to_csv(index=False).encode())
    user.fit()
    return user


def take(user, remedy):
    user.press(remedy)
    user.finish()


def test_the_example_shows_its_planted_faults_and_a_wrong_key_is_mended_in_one_click(user):
    user.open(EXAMPLE).finish()
    assert (kinds(user), user.text("#card-title")) == (["miskeyed", "weak", "distractors"], "Item 7")
    assert [name in user.text(".finding >> nth=" + str(k)) for k, name in enumerate(["7", "16", "12"])] == [
        True
    ] * 3
    assert "C ✓" in user.text("#plot-options")
    assert "Slope" not in user.text(".card-figures") and "Make key" in user.text(".options")
    user.page.get_by_role("button", name="Key A: Item 7").dblclick()
    user.finish()
    assert "Slope" in user.text(".card-figures")
    assert (kinds(user), user.text("#card-title")) == (["weak", "distractors"], "Item 7")
    assert "A ✓" in user.text("#plot-options")

    user.press("What was done to it")
    assert "“Item 7” was changed from C to A" in user.text("dialog")
    user.page.keyboard.press("Escape")

    user.page.reload()
    expect(user.page.locator("#plot-options")).to_contain_text("A ✓")
    take(user, "Drop: Item 16")
    assert kinds(user) == ["distractors"] and "19 items" in user.text(".source")
    user.press("Item 12")
    assert "Attracts the able" in user.text(".options") and "Make key" not in user.text(".options")
    user.page.get_by_text("All 19 items").click()
    assert re.search(r"Item 3 [^I]*Hardly anyone chose D", user.text(".every-item"))
    user.press("Undo")
    expect(user.page.locator(".source")).to_contain_text("20 items")


def test_unscored_options_lead_to_a_guessed_key_that_asks_where_the_answers_do_not_tell(user):
    pilot = Pilot("choice", 1500, 12)
    pilot.a[4] = 0
    pilots.unscored(pilot)
    assert kinds(opened(user, pilot)) == ["unscored"]
    take(user, "Give the key…")
    assert user.text("#guessed").startswith("The key is the one that was guessed from the answers.")
    expect(user.page.get_by_label("Right answer to q5")).to_have_value("")
    user.click("Fit")
    assert "do not tell the key of “q5”" in user.text("#as-read .problem")
    user.choose("Right answer to q5", str(pilot.key[4] + 1))
    user.fit()
    assert "unscored" not in kinds(user) and f"{pilot.key[4] + 1} ✓" in user.text("#plot-options")
    logged = "Except for “q5”, the key is the one that was guessed from the answers."
    assert logged in user.download("↓ Report").read_text(encoding="utf-8")


def test_letters_without_a_key_are_offered_one(user):
    pilot = Pilot("choice", 800, 12)
    pilot.read()
    user.open("/data").upload(pilot_csv=pilot.table.to_csv(index=False).encode())
    assert "press “Propose a key”" in user.text("#as-read .problem")
    take(user, "Propose a key")
    expect(user.page.get_by_label("Key", exact=True)).to_have_value(" ".join(pilot.keywords["key"]))
    user.fit()
    user.press("What was done to it")
    assert "guessed from the answers" in user.text("dialog")


def test_a_dont_know_code_is_treated_as_missing_and_can_be_taken_back(user):
    pilot = Pilot("pcm", 400, 6)
    answers = pilot.answers()
    answers[pilot.random.random(answers.shape) < 0.08] = 6
    pilot.read(answers)
    take(opened(user, pilot), "Treat 6 as missing")
    assert user.text(".categories-used thead") == "Answer 1 2 3 4 5"
    take(user, "Join 1 and 2")
    take(user, "Part them again")
    assert user.text(".categories-used thead") == "Answer 1 2 3 4 5"
    user.press("What was done to it")
    take(user, "Take back q1")
    expect(user.page.locator(".categories-used thead")).to_contain_text("6")


def test_joining_categories_leaves_a_graded_slope_and_changes_a_partial_credit_one(user):
    user.open("/data")
    counts = user.text(".categories-used tbody tr").split()[1:]
    take(user, "Join 2 and 3")
    assert user.text(".categories-used tbody tr").split()[2] == str(int(counts[1]) + int(counts[2]))
    gpcm, grm = np.array(re.findall(r"\d\.\d+", user.text("#joining")), float).reshape(2, 4)
    assert abs(grm[1] / grm[0] - 1) < 0.06 < gpcm[1] / gpcm[0] - 1
    assert grm[3] < grm[2]
    take(user, "Part them again")
    assert user.text(".categories-used tbody tr").split()[1:] == counts


def test_the_cut_moves_the_pass_mark_and_the_report_holds_all_of_it(user, tmp_path):
    user.open(EXAMPLE + "&view=persons").finish()
    before = user.text("#wrong-decisions")
    user.open(EXAMPLE + "&view=persons&cut=1")
    after = user.text("#wrong-decisions")
    assert int(re.search(r"\d+", after)[0]) > int(re.search(r"\d+", before)[0])
    report = Path(shutil.copy(user.download("↓ Report"), tmp_path / "report.html"))
    user.page.context.set_offline(True)
    user.page.goto(report.as_uri())
    expect(user.page.locator(".printed-card path[data-curve]").first).to_be_visible()
    text = user.text(".report")
    for part in (
        after,
        "Check the key",
        "Hardly chosen",
        "S-X²",
        "BIC",
        "Four faults are planted",
    ):
        assert part in text
    assert user.page.locator(".printed-card").count() == 20


def test_the_pass_mark_is_in_the_points_that_the_file_has(user):
    pilot, marks = Pilot("pcm", 400, 8), []
    answers = pilot.answers()
    for scored in (answers, (answers - 1) / 2):
        pilot.read(scored)
        opened(user, pilot).press("Persons")
        marks.append(float(re.search(r"[\d.]+", user.text("#wrong-decisions"))[0]))
    assert marks[1] == (marks[0] - 8) / 2


def test_a_bank_reverses_an_item_and_never_offers_to_drop_all(user):
    user.open("/bank")
    assert "Drop all" not in user.text("main")
    user.press("Reverse it")
    assert "reversed" not in kinds(user)


@pytest.mark.parametrize(
    ("walk", "promised"),
    [
        (pictures.marks, [("class", "Check the key"), ("class", "±3 points"), ("marks", "now passes")]),
        (pictures.pilot, [("preview", "20 items in 600 rows"), ("pilot", "Check the key")]),
    ],
    ids=["teacher", "item-writer"],
)
def test_the_steps_of_the_docs_show_what_they_say(new_user, monkeypatch, walk, promised):
    seen = {}
    monkeypatch.setattr(pictures, "take", lambda user, name: seen.update({name: user.text("body")}))
    walk(new_user)
    assert [words for name, words in promised if words not in seen[name]] == []


def test_on_a_phone_a_tapped_item_has_its_card_in_sight(new_user):
    user = new_user(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True).open("/data")
    user.finish()
    user.page.locator(".fills").get_by_text("Item 4", exact=True).tap()
    expect(user.page.locator(".item-card h2")).to_have_text("Item 4")
    is_seen = """(each) => {
        const { left, right, bottom } = each.getBoundingClientRect();
        return each.closest(".plot").contains(document.elementFromPoint((left + right) / 2, bottom - 2));
    }"""
    assert user.page.locator(".item-card .area").first.evaluate(is_seen)
    expect(user.page.get_by_role("button", name="Open a file…")).to_be_in_viewport()


def test_the_verdict_answers_two_questions_and_a_testlet_is_summed_in_one_click(user):
    pilot = Pilot("2pl", 800, 15)
    pilot.names = [*(f"q{k}" for k in range(1, 13)), "q13a", "q13b", "q13c"]
    pilot.theta[:, 12:] += 1.5 * pilot.trait()[:, None]
    pilot.read()
    assert kinds(opened(user, pilot)) == ["testlets"]
    assert user.text("#adding-up").startswith("Yes. The sum follows") and "Which model" in user.text("main")
    take(user, "Sum them into one item")
    assert "testlets" not in kinds(user) and "13 items" in user.text(".source")
    user.press("q13a to q13c")
    user.press("What was done to it")
    take(user, "Take back q13a to q13c")
    assert kinds(user) == ["testlets"] and "15 items" in user.text(".source")
