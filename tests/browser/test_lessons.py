"""Teaching the lessons that ship, and making one's own."""

import json

import pytest
from playwright.sync_api import expect

from irt_explorer.pages.lessons.format import shipped

# Worked by hand from the models' equations, in the order of the questions.
ANSWERS = {
    "rasch-to-4pl": ["0.5", "It falls", "0.625", "It falls"],
    "boundaries-and-categories": ["0.349", "It falls", "0.5"],
    "rasch-against-samejima": ["3", "It stays the same", "They stay put"],
    "steps-and-disorder": ["It falls", "0.1554", "It stays the same"],
    "specific-objectivity": ["It stays the same", "It stays the same", "Item 2"],
    "is-the-sum-fair": ["Both the same", "B", "tied", "yes"],
}
OVERFLOWING = (
    "[...document.querySelectorAll('html, .panels, .lesson .words')].filter((e) => e.scrollHeight >"
    " e.clientHeight + 1).map((e) => e.className)"
)


def answer(user, text):
    banner = user.page.locator(".lesson .words")
    if banner.locator("input").count():
        user.fill("Your answer", text or "99")
    else:
        (
            banner.get_by_role("button", name=text, exact=True)
            if text
            else banner.locator("[aria-pressed=false]").first
        ).click()
        user.settle()
    return user.text("#feedback")


def key(user, name):
    user.page.keyboard.press(name)
    user.settle()


@pytest.mark.parametrize("name", shipped())
def test_a_lesson_can_be_taught_with_a_clicker(user, name):
    lesson, answers = shipped()[name], iter(ANSWERS[name])
    user.open("/lessons").press(lesson.title, "link")
    for number, step in enumerate(lesson.steps, 1):
        assert user.text("#step") == f"{number} / {len(lesson.steps)}"
        assert "{" not in user.text(".lesson")
        expect(user.notice).to_be_empty()
        expect(user.page.locator("#moved")).to_have_count(0)
        if step.question:
            assert user.page.locator("path.main").first.is_visible() == bool(step.question.change)
            assert answer(user, next(answers)) == "Right."
            assert answer(user, "").endswith(step.question.hint[-12:])
            assert user.page.evaluate(OVERFLOWING) == []
            key(user, "PageDown")
            expect(user.page.locator("#revealed")).to_be_visible()
            assert "{" not in user.text(".lesson")
        assert user.page.evaluate(OVERFLOWING) == []
        key(user, "ArrowRight")
    assert user.page.url.partition("?")[0].endswith("/lessons")


def test_sliders_stay_live_in_a_lesson(user):
    user.open("/lessons").press("From Rasch to the 4PL", "link")
    user.type("b", "1")
    assert (user.probabilities(), user.text("#step")) == (["0.5000", "0.5000"], "1 / 6")
    expect(user.page.locator("#moved")).to_be_visible()
    key(user, "ArrowRight")
    key(user, "ArrowLeft")
    assert user.value("b") == "0.00"


def test_an_instructor_makes_saves_and_shares_her_own(user, new_user):
    for address, caption in [("/item?model=rasch&theta=0", "<i>Second</i> $x$"), ("/?b=1", "First")]:
        user.open(address).press("+ Lesson")
        user.page.get_by_label("Caption").fill(caption)
        user.press("Done")
    user.open("/lessons").fill("Title of your lesson", "Monday")
    user.press("Move step 2 up")
    user.press("Add a question", nth=1)
    user.choose("It asks for", "P(1)")
    user.choose("After changing", "b location")
    user.fill("To", "2")
    saved = user.download("Save as a file").read_bytes()
    assert [step["caption"] for step in json.loads(saved)["steps"]] == ["First", "<i>Second</i> $x$"]
    user.press("Share as a link")
    link = user.page.get_by_role("textbox", name="Link").input_value()

    student = new_user().open(link)
    assert (student.text("#caption"), student.value("b")) == ("First", "1.00")
    student.type("a", "2")
    student.press("Next", "link")
    assert (student.text("#caption"), answer(student, "It falls")) == ("<i>Second</i> $x$", "Right.")
    assert "cut short" in new_user().open(link[:-30]).text(".lesson")

    student.open("/lessons").upload(lesson_json=saved)
    student.upload(broken_json=saved.replace(b'"p1"', b'"p7"'))
    expect(student.notice).to_contain_text("Step 2 of the lesson has a fault. Its question asks about “p7”")
    assert student.open("/lessons").download("Save as a file").read_bytes() == saved
