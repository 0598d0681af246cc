"""From the instructor's link to the student's file, and from sixty files to a table."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_everyone import violations
from tests.browser.test_lessons import answer, key
from tests.students import AT_B, STEEPER, a_class

TITLE = "From Rasch to the 4PL"
STORED = """async () => JSON.stringify([
    { ...localStorage }, { ...sessionStorage }, location.href, history.state,
    await new Promise((done) => {
        indexedDB.open(irt.storage.named()).onsuccess = ({ target }) => {
            const all = target.result.transaction("documents").objectStore("documents").getAll();
            all.onsuccess = () => done(all.result);
        };
    })])"""


def go_through(user, answers):
    """To the end, with these answers by step."""
    while user.page.locator("#step").count():
        if user.page.locator("#feedback").count() and (step := int(user.text("#step").split()[0])) in answers:
            answer(user, answers[step])
        key(user, "PageDown")


def drop(user, files):
    dropped = user.page.evaluate_handle(
        """(files) => {
            const all = new DataTransfer();
            for (const [name, text] of files) all.items.add(new File([text], name));
            return all;
        }""",
        [(name, content.decode()) for name, content in files],
    )
    user.page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    user.finish()


def test_a_lesson_ends_with_her_predictions_which_outlast_the_tab(user):
    user.open("/lessons").press(TITLE, "link")
    for _ in range(AT_B - 1):
        key(user, "PageDown")
    answer(user, "0.9")
    assert answer(user.reload(), "0.5") == "Right."
    later = user.new_tab("/lessons")
    later.press(f"Continue at step {AT_B}", "link")
    go_through(later, {STEEPER: "It falls"})
    assert later.reload().text("#score").startswith("You predicted 1 of")
    assert re.search("Not right. You predicted: 0.9 .*: 0.50", later.text(".card.missed"))
    assert violations(later) == []
    later.press("Try again", "link")
    go_through(later, {AT_B: "0.5", STEEPER: "It falls"})
    assert later.text("#score").startswith("You predicted 2 of")
    later.press("Lessons", "link")
    expect(later.page.get_by_role("link", name=re.compile(r"2 of \d right"))).to_be_visible()


@pytest.mark.on_both
def test_homework_goes_out_as_a_link_and_comes_back_as_a_table(user, new_user):
    user.open("/").press("Homework", "link")
    user.choose("Lesson", TITLE)
    user.press("Get the link")
    link = user.page.get_by_label("Link", exact=True).input_value()
    user.press("Close")

    student = new_user(viewport={"width": 390, "height": 664}).open(link)
    student.click("Start", click_count=2)
    student.page.wait_for_selector("#step")
    hers = student.query["lesson"]
    go_through(student, {AT_B: "0.9", STEEPER: "It falls"})
    student.press("Try again", "link")
    go_through(student, {AT_B: "0.5"})
    student.open(link).press("See your answers", "link")
    assert student.query["lesson"] == hers
    student.page.get_by_label("Your name").fill("<i>Zoë</i>")
    saved = student.download("Save my file").read_bytes()
    assert json.loads(saved)["answers"] == {str(AT_B): "0.9", str(STEEPER): "It falls"}
    assert "Zoë" not in student.page.evaluate(STORED)

    drop(user, [*a_class(59), ("cut.json", saved[:-9]), ("notes.txt", b"Dear all")])
    expect(user.page.locator(".gradebook tbody tr")).to_have_count(59, timeout=120_000)
    drop(user, [("late.json", saved), ("late again.json", saved)])
    expect(user.page.locator(".gradebook tbody tr")).to_have_count(60, timeout=120_000)
    assert user.text(".gradebook tbody tr").startswith("<i>Zoë</i> 1/")
    assert all(x in user.text(".collected") for x in ("cut.json", "notes.txt", "late again", "rises” (19"))
    assert violations(user) == []
    assert len(user.download("Download the table").read_text().splitlines()) == 61

    user.click("Open on Data")
    user.page.wait_for_selector(".preview", timeout=120_000)
    user.fit()
    assert "60 persons" in user.text("main")
    assert not re.search("Zoë|P01", user.page.evaluate(STORED))
    user.page.go_back()
    user.press("Lessons", "link")
    expect(user.page.locator(".gradebook tbody tr")).to_have_count(60)
    assert "are not kept" in user.reload().text("main")
