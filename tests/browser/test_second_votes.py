"""A room is asked twice, and its tally leaves the plots alone."""

from playwright.sync_api import expect

from tests.browser.test_everyone import violations
from tests.browser.test_lesson_steps import boxes
from tests.browser.test_rooms import LESSON, PHONE, expect_state, joining, predict, presenting


def test_a_question_is_asked_again_after_its_answer_was_shown(new_user):
    presenter = presenting(new_user(), LESSON + "&present=1")
    phone, laptop = joining(new_user(**PHONE), presenter), joining(new_user(), presenter)
    presenter.press("Next", "link")
    predict(phone, "0.9")
    expect_state(laptop, "Make your prediction")
    laptop.page.keyboard.type("0.2\n")
    expect_state(presenter, "2 of 2")
    presenter.press("Reveal", "link")
    expect(presenter.page.locator(".tally")).to_contain_text("2 predictions")
    presenter.page.get_by_role("button", name="Ask again").dblclick()
    expect_state(presenter, "Vote 2: 0 of 2")
    expect_state(phone.reload(), "You are asked again")
    laptop.page.goto("about:blank")
    expect(presenter.page.locator("#room-state")).to_contain_text("Vote 2: 0 of 1", timeout=10_000)
    predict(phone, "0.5")
    expect_state(presenter.reload(), "Vote 2: 1 of 1")
    presenter.press("Reveal", "link")
    for user in (presenter, phone):
        expect(user.page.locator(".tally p")).to_contain_text(
            ["Vote 1: 2 predictions", "Vote 2: 1 prediction"]
        )
    [tally], [panels], [lesson] = (boxes(presenter, each) for each in (".tally", ".panels", ".lesson"))
    assert (tally["right"] <= panels["left"], panels["top"], panels["bottom"]) == (
        True,
        lesson["bottom"],
        720,
    )
    assert violations(presenter) == []


def test_the_answer_is_one_key_away(user):
    user.open("/?lesson=rasch-to-4pl&step=2").settle()
    user.page.keyboard.type("0.5\n")
    expect(user.page.locator("#feedback")).to_have_text("Right.")
    user.page.keyboard.press("a")
    expect(user.page.get_by_label("Your answer")).to_be_focused()
    user.open("/?lesson=rasch-to-4pl&step=3").settle()
    for key in ("a", "Tab", "Tab", "Enter"):
        user.page.keyboard.press(key)
    expect(user.page.locator("#feedback")).to_have_text("Right.")
