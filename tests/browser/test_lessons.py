"""Teaching the lessons that ship, and making one's own."""

import json

import pytest
from playwright.sync_api import expect

from irt_explorer.pages.lessons.format import shipped
from tests.browser.views import LESSONS

# Worked by hand from the models' equations, in the order of the questions. A sketch is typed as heights.
ANSWERS = {
    "rasch-to-4pl": ["0.5", "It falls", "0.625", "It falls", "2222235788888"],
    "boundaries-and-categories": ["0.349", "It falls", "011346789", "0.5"],
    "tour": ["No", "77", "000157999"],
    "rasch-against-samejima": ["23", "It rises", "It stays the same"],
    "logits-and-thresholds": ["They stay put"],
    "steps-and-disorder": ["It falls", "0.1554", "It stays the same"],
    "specific-objectivity": ["It stays the same", "It stays the same", "Item 2"],
    "is-the-sum-fair": ["Both the same", "B", "tied", "yes"],
    "information-and-targeting": ["2.25", "It falls", "0.5", "It falls", "It falls"],
    "estimating-theta": ["0.45", "no", "Nearer to 0", "It rises"],
    "impact-or-bias": ["no", "0.5", "A", "2"],
    "adaptive-testing": ["It falls", "It rises", "100%"],
    "reading-distractors": ["A", "yes", "D"],
    "planning-a-test": ["0.82", "It rises", "0.18"],
}
OVERFLOWING = (
    "[...document.querySelectorAll('html, .panels, .lesson .words')].filter((e) => e.scrollHeight >"
    " e.clientHeight + 1).map((e) => e.className)"
)


def answer(user, text):
    banner = user.page.locator(".lesson .words")
    if banner.locator(".sketch-pad").count():
        user.fill(banner.locator("input"), text or "99")
    elif banner.locator("input").count():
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


@pytest.mark.parametrize("name", LESSONS)
@pytest.mark.on_both
def test_a_lesson_can_be_taught_with_a_clicker(user, name):
    lesson, answers = shipped()[name], iter(ANSWERS[name])
    user.open("/lessons").press(lesson.title, "link")
    user.finish()  # A lesson on Data first simulates them.
    for number, step in enumerate(lesson.steps, 1):
        assert user.text("#step") == f"{number} / {len(lesson.steps)}"
        assert "{" not in user.text(".lesson")
        expect(user.notice).to_be_empty()
        expect(user.page.locator("#moved")).to_have_count(0)
        if step.question:
            assert step.question.change or user.page.locator(".unknown").count()
            assert answer(user, next(answers)) == "Right."
            assert answer(user, "").endswith(step.question.hint[-12:])
            assert user.page.evaluate(OVERFLOWING) == []
            key(user, "PageDown")
            expect(user.page.locator("#revealed")).to_be_visible()
            expect(user.page.locator(".unknown, #moved")).to_have_count(0)
            assert "{" not in user.text(".lesson")
        assert user.page.evaluate(OVERFLOWING) == []
        key(user, "ArrowRight")
    assert user.page.url.partition("?")[0].rstrip("/").endswith("/lessons")
    asked = len(ANSWERS[name])
    assert user.text("#score") == f"You predicted {asked} of {asked} right."


def test_sliders_stay_live_in_a_lesson(user):
    user.open("/lessons").press("From Rasch to the 4PL", "link")
    user.type("b", "1")
    assert (user.probabilities(), user.text("#step")) == (["0.5000", "0.5000"], "1 / 6")
    expect(user.page.locator("#moved")).to_be_visible()
    key(user, "ArrowRight")
    key(user, "ArrowLeft")
    assert user.value("b") == "0.00"


@pytest.mark.on_both
def test_an_instructor_makes_saves_and_shares_her_own(user, new_user):
    for address, caption in [("/item?model=rasch&theta=0", "<i>Second</i> $x$"), ("/?b=1", "First")]:
        user.open(address).press("Add to a lesson")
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


def test_the_arrow_key_steps_on_after_a_typed_answer(user):
    for keys in (["Enter", "ArrowRight"], ["ArrowRight"]):
        user.open("/lessons").press("From Rasch to the 4PL", "link")
        key(user, "ArrowRight")
        user.page.get_by_label("Your answer").press_sequentially("0.5")
        for name in keys:
            key(user, name)
        expect(user.page.locator("#revealed")).to_be_visible()


@pytest.mark.on_both
def test_a_link_shared_in_mid_lesson_gives_no_answer_away(user, new_user):
    user.open("/lessons").press("From Rasch to the 4PL", "link")
    for _ in range(3):
        key(user, "PageDown")
    assert answer(user, "It falls") == user.reload().text("#feedback") == "Right."
    links = [user.page.url]
    for _ in range(2):
        user.press("Share")
        links.append(user.page.get_by_role("textbox", name="Link").input_value())
        user.press("Close")
        key(user, "PageDown")
    for link in links:
        student = new_user().open(link)
        assert (student.text("#step"), student.text("#feedback"), student.value("a")) == ("3 / 6", "", "1.00")


def test_the_editor_takes_a_question_on_moving_any_step_of_a_graded_item(user):
    user.open("/item?model=grm").press("Add to a lesson")
    user.press("See the whole lesson", "link")
    user.press("Add a question")
    user.choose("It asks for", "P(1)")
    for slider in ("F₃", "F₂", "F₁"):
        user.choose("After changing", slider)
        assert "The answer, worked out each time: P(1)" in user.text(".card .question")
    user.fill("To", "2")
    assert "negative probability" in user.text(".card .warning")
    user.press("Share as a link")
    expect(user.notice).to_contain_text("Step 1 of the lesson has a fault. After the change f1 = 2")


@pytest.mark.parametrize("name", LESSONS)
def test_a_copy_of_a_lesson_has_a_qr_code_that_can_be_read_from_the_screen(user, name):
    user.open("/lessons").press(f"Edit a copy of {shipped()[name].title}")
    user.press("Share as a link")
    modules, box = user.page.locator(".qr").evaluate(
        "async (img) => (await img.decode(), [img.naturalWidth, img.getBoundingClientRect()])"
    )
    assert (box["width"] / modules > 4, box["top"] >= 0, box["bottom"] <= 720) == (True, True, True)


@pytest.mark.parametrize("width", [1280, 390])
def test_the_notice_of_a_lost_connection_leaves_the_lesson_clear(new_user, width):
    user = new_user(viewport={"width": width, "height": 720})
    user.open("/lessons").press("From Rasch to the 4PL", "link")
    user.page.context.set_offline(True)
    user.page.keyboard.press("PageDown")
    expect(user.page.locator(".messages")).to_contain_text("connection to the server is lost")
    notice, lesson = (
        user.page.locator(part).bounding_box() for part in (".messages [role=status] p", ".lesson")
    )
    assert notice["y"] >= lesson["y"] + lesson["height"] or notice["y"] + notice["height"] <= lesson["y"]


@pytest.mark.on_both
def test_a_typed_link_to_a_step_brings_its_scene_and_back_leaves_it(user):
    user.open("/invariance").open("/?lesson=adaptive-testing&step=3")
    expect(user.page.locator("#slider-theta .box")).to_have_value("1.50")
    expect(user.reload().page.locator("#step")).to_have_text("3 / 6")
    expect(user.page.locator("#moved")).to_have_count(0)
    user.page.go_back()
    expect(user.page.locator("main.page-invariance")).to_be_visible()


def test_a_step_whose_example_is_changed_says_so_and_can_be_restored_or_left(user):
    def make_key():
        user.press("Make A the key")
        user.finish()
        assert "A ✓" in user.text("#plot-options")
        assert user.text(".lesson .words").startswith("You have changed the example")

    user.open("/data?lesson=reading-distractors&step=2")
    expect(user.page.get_by_text("Which option is probably the right one?")).to_be_visible()
    user.press("Reveal", "link")
    make_key()
    user.press("Restore this step", "link")
    expect(user.page.locator("#revealed")).to_contain_text("press Make key")
    assert "C ✓" in user.text("#plot-options")
    make_key()
    user.press("Next", "link")
    expect(user.page.get_by_text("Do those who chose the key still do best")).to_be_visible()
