"""An address, a lesson's step and Back all show the bank or data that they were made with."""

import json

from playwright.sync_api import expect

from irt_explorer.pages.lessons import format

GRADED, RASCH = "/data?data=ratings,none,1000,1", "/data?data=rasch,none,300,1"
TITLES = {GRADED: "Graded ratings (simulated)", RASCH: "A Rasch test (simulated)"}


def play(user, *scenes):
    lesson = format.Lesson(steps=tuple(map(format.Step, scenes)))
    return user.open(f"{scenes[0]}&lesson=own#{format.pack(lesson)}")


def turn(user, key):
    user.page.keyboard.press(key)
    user.settle()
    user.finish()


def test_an_example_that_comes_late_does_not_land_on_the_next_step(user):
    play(user, GRADED, RASCH, GRADED)
    user.page.route("**/_task", lambda route: None)
    user.page.keyboard.press("PageDown")
    user.page.wait_for_selector("progress")
    turn(user, "PageDown")
    assert (user.text("#step"), user.text("#data-title")) == ("3 / 3", TITLES[GRADED])


def test_back_and_forward_show_the_data_of_their_address(user):
    user.open(GRADED).choose("Simulate from", "Example: a Rasch test")
    user.press("Simulate and fit")
    user.finish()
    user.page.go_back()
    expect(user.page.locator("#data-title")).to_have_text(TITLES[GRADED])
    user.page.go_forward()
    expect(user.page.locator("#data-title")).to_have_text(TITLES[RASCH])


def test_a_lesson_s_examples_are_kept_once_and_leave_the_user_s_own_work_first(user):
    user.open("/data").choose("Simulate from", "The open bank")
    user.press("Simulate and fit")
    user.finish()
    own = user.page.url.removeprefix(user.base)
    play(user, GRADED, RASCH, own).finish()
    for key in ["PageDown", "PageUp"] * 2 + ["PageDown"]:
        turn(user, key)
    assert user.new_tab("/data").text("#data-title") == "The open bank (simulated)"
    turn(user, "PageDown")
    assert user.text("#data-title") == "The open bank (simulated)"
    user.press("Recent…")
    expect(user.page.locator("dialog tbody tr")).to_have_count(3)


def test_steps_on_the_sample_and_on_its_changed_copy_differ(user, new_user):
    user.open("/bank").press("+ Lesson")
    user.press("Done")
    user.press("Drop Angles 3")
    user.press("+ Lesson")
    user.press("See the whole lesson", "link")
    scenes = [step["scene"] for step in json.loads(user.download("Save as a file").read_bytes())["steps"]]
    assert "dropped" not in play(user, *scenes).text(".source")
    turn(user, "PageDown")
    assert "1 dropped" in user.text(".source")
    expect(new_user().open(scenes[1]).notice).to_contain_text("someone's own work")


def test_finished_work_leaves_the_box_that_is_being_typed_in(user):
    user.open("/data")
    with user.holding_back("_task"):
        user.press("Simulate and fit")
        user.press("Item", "link")
        user.press("+ Lesson")
        user.page.keyboard.type("first half, ")
    user.finish()
    user.page.keyboard.type("second half")
    expect(user.page.get_by_label("Caption")).to_have_value("first half, second half")
