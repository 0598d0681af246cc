"""The morning after an exam: from the file to marks, with the names only in the tab."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_calm import CONTROLS, IN_VIEW
from tests.browser.test_everyone import violations
from tests.classes import KEY, Exam

ALL_THAT_IS_STORED = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const found = [{ ...localStorage }, { ...sessionStorage }, history.state, location.href];
    for (const { name } of await indexedDB.databases()) {
        const base = await done(indexedDB.open(name));
        for (const store of base.objectStoreNames)
            found.push(await done(base.transaction(store).objectStore(store).getAll()));
    }
    return JSON.stringify(found);
}"""


@pytest.mark.on_both
def test_a_teacher_mends_a_key_and_gets_marks_that_are_never_stored(user):
    exam = Exam()
    before, after = exam.points(), exam.points(KEY | {"Q7": "B"})
    user.open("/data").fit(exam_csv=exam.file)
    user.press("Key B: Q7")
    user.finish()
    assert f"{(after > before).sum()} gain and {(after < before).sum()} lose" in user.text("#changed")
    user.press("See the marks")
    user.fill("Pass mark in percent", "60")
    points = user.page.locator(".marks td.points")
    expected = ["absent" if x != x else f"{x:.0f}/15" for x in after]
    expect(points).to_have_text(expected)
    expect(user.page.locator(".marks .crosses")).to_have_count(int(((before >= 9) != (after >= 9)).sum()))
    assert pd.read_csv(user.download("↓ Marks"), skiprows=1)["points"].equals(after)
    stored = user.page.evaluate(ALL_THAT_IS_STORED)
    assert "exam.csv" in stored and "Pupil0" not in stored
    assert "Open “exam.csv” again" in user.reload().text("main") and not points.count()
    user.upload(exam_csv=exam.file)
    expect(points).to_have_text(expected, timeout=120_000)
    user.press("Undo")
    expect(points).to_have_text(["absent" if x != x else f"{x:.0f}/15" for x in before])


def test_the_example_is_calm_and_fits_a_phone(user):
    user.open("/data").press("Try a class of 28")
    user.finish()
    for view in ("Questions", "Marks"):
        user.page.set_viewport_size({"width": 1280, "height": 720})
        user.press(view)
        assert len(user.page.locator(CONTROLS).evaluate_all(IN_VIEW)) <= 40
        assert violations(user) == []
        user.page.set_viewport_size({"width": 390, "height": 664})
        assert user.page.locator("table.questions, table.marks").bounding_box()["width"] <= 390


def test_a_question_in_words_is_not_squeezed_by_its_options(user):
    exam = Exam().file.replace("Q", "Which part of the cell does the job with the number ")
    for letter, words in zip("ABCD", ["Nucleus", "Cell wall", "Free ribosome", "Mitochondrion"], strict=True):
        exam = re.sub(rf"\b{letter}\b", words, exam)
    user.open("/data").fit(exam_csv=exam)
    assert user.page.locator(".questions tbody th").first.bounding_box()["width"] > 150
    user.page.set_viewport_size({"width": 390, "height": 664})
    assert user.page.locator("table.questions").bounding_box()["width"] <= 390
