"""Quick hands and slow lines: every press counts once, and nothing that was typed is lost."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

RATINGS = (Path(__file__).parents[1] / "data/ratings.csv").read_bytes()
LESSON = "Edit a copy of From Rasch to the 4PL"


def double_click(user, name):
    """With time for the page to change between the clicks."""
    box = user.page.get_by_role("button", name=name, exact=True).first.bounding_box()
    user.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in (1, 2):
        user.page.mouse.down(click_count=count)
        user.page.mouse.up(click_count=count)
        user.settle()


def test_a_slow_reply_is_waited_for_and_asked_for_once(user):
    user.open("/").page.clock.install()
    with user.holding_back("_show") as waiting:
        user.page.locator("#slider-b .box").fill("1")
        user.page.keyboard.press("Enter")
        expect(user.page.locator(".messages")).to_contain_text("Working")
        user.page.clock.run_for(120_000)
        expect(user.page.locator(".messages")).to_contain_text("Still waiting")
    user.settle()
    assert (len(waiting), user.query["b"], user.text(".messages")) == (1, "1", "")


@pytest.mark.thorough
def test_a_large_bank_opens_over_a_slow_uplink_and_shows_how_far_it_is(user):
    rows = "".join(f"q{i},1.{i:05},{i % 5 - 2}.{i:05}\n" for i in range(3000))
    user.open("/bank").upload(large_csv="item,a,b\n" + rows)
    user.open("/").slow_line(20, upload=25_000)
    user.click("Bank", "link")
    expect(user.page.locator(".messages")).to_contain_text("Sending your work")
    expect(user.page.locator("#bank-title")).to_have_text("large.csv", timeout=60_000)


def test_a_change_that_has_not_gone_through_outlasts_a_reload(user):
    user.open("/bank?view=items").page.route("**/_show", lambda route: route.abort())
    user.click("Drop Fractions 2")
    expect(user.page.locator(".messages")).to_contain_text("connection to the server is lost")
    user.page.goto("about:blank")
    user.page.unroute_all()
    user.open("/bank?view=items")
    expect(user.page.locator("tr.dropped th")).to_have_text("Fractions 2")


def test_a_caption_still_being_typed_outlasts_a_reload_and_is_one_step_for_undo(user):
    user.open("/lessons").press(LESSON)
    box = user.page.get_by_label("Caption of step 2")
    before = box.input_value()
    box.fill("Half a")
    user.page.wait_for_timeout(900)
    box.press_sequentially(" thought")
    user.reload()
    expect(box).to_have_value("Half a thought")
    user.press("Undo")
    expect(box).to_have_value(before)


def test_what_is_typed_after_adding_a_step_is_its_caption(user):
    user.open("/?b=1")
    with user.holding_back("_show"):
        user.click("Add to a lesson")
        user.page.keyboard.type("Really\nall ")
    user.settle()
    user.page.keyboard.type("parallel")
    user.press("Done")
    assert user.query["b"] == "1"
    user.press("Lessons", "link")
    steps = json.loads(user.download("Save as a file").read_bytes())["steps"]
    assert [step["caption"] for step in steps] == ["Really\nall parallel"]


@pytest.mark.parametrize("address", ["/bank", "/data"])
def test_a_refused_paste_stays_in_its_box_beside_the_reason(user, address):
    user.open(address).press("Paste…")
    user.page.keyboard.insert_text("item,b\nq,abc")
    user.press("Open")
    expect(user.page.locator("dialog [role=alert]")).to_contain_text("abc")
    expect(user.page.get_by_label("Pasted cells")).to_have_value("item,b\nq,abc")


def test_a_download_does_not_stop_an_upload(user):
    user.open("/data").page.route("**/_task", lambda route: waiting.append(route), times=1)
    waiting = []
    user.choose_files(ratings_csv=RATINGS)
    assert len(user.download("↓ Marks").read_bytes().splitlines()) == 1002
    waiting[0].continue_()
    user.fit()
    expect(user.page.locator("#data-title")).to_have_text("ratings.csv")


def test_a_double_click_removes_one_thing(user):
    double_click(user.open("/bank?item=Proof 1"), "Drop Angles 3")
    assert "1 dropped" in user.text(".source")
    user.open("/lessons").press(LESSON)
    double_click(user, "Remove step 1")
    expect(user.page.locator(".card textarea")).to_have_count(5)


def test_quick_presses_of_a_clicker_all_count(user):
    user.open("/lessons").press("From Rasch to the 4PL", "link")
    with user.holding_back("_show"):
        for key in ["PageDown"] * 6 + ["PageUp"]:
            user.page.keyboard.press(key)
    user.settle()
    assert (user.text("#step"), user.text(".lesson .primary")) == ("4 / 6", "Reveal")


def test_a_value_typed_on_a_page_that_is_being_left_stays_with_that_page(user):
    user.open("/?b=0")
    with user.holding_back("_show"):
        user.click("Item", "link")
        user.page.locator("#slider-b .box").fill("2")
        user.page.keyboard.press("Enter")
    user.settle()
    assert (user.query["model"], user.value("b")) == ("3pl", "0.00")
    user.press("Rasch vs Samejima", "link")
    assert user.value("b") == "2.00"


def test_back_clears_a_value_that_was_typed_and_never_used(user):
    user.open("/").type("b", "1")
    user.page.locator("#slider-a .box").fill("2.7")
    user.page.go_back()
    expect(user.page.locator("#slider-a .box")).to_have_value("1.00")
    user.page.keyboard.press("Tab")
    user.settle()
    assert (user.value("a"), user.value("b")) == ("1.00", "0.00")


def test_thirty_uploads_at_once_all_go_through(user):
    titles = user.open("/bank").page.evaluate(
        """() => Promise.all(Array.from({length: 30}, async (_, i) => {
            const file = new File([`item,b\\nq,${i / 10}`], `bank${i}.csv`);
            const listeners = {onLine() {}, onAway() {}};
            const {result} = await irt.transport.task({path: "/bank", action: ["open"]}, [file], listeners);
            return result.copies.bank.title;
        }))"""
    )
    assert titles == [f"bank{i}.csv" for i in range(30)]


def test_a_change_that_never_went_through_leaves_the_next_link_alone(user):
    user.open("/?b=0").page.route("**/_show", lambda route: route.abort())
    user.page.locator("#slider-a .box").fill("2")
    user.page.keyboard.press("Enter")
    user.page.goto("about:blank")
    user.page.unroute_all()
    user.open("/?b=1").settle()
    assert (user.value("b"), user.value("a")) == ("1.00", "1.00")


def test_a_caption_typed_and_an_undo_pressed_during_an_outage_outlast_a_reload(user):
    def cut_off(address):
        user.open(address).page.route("**/_show", lambda route: route.abort())

    def come_back(address):
        user.page.goto("about:blank")
        user.page.unroute_all()
        user.open(address).settle()

    cut_off("/item")
    user.click("Add to a lesson")
    user.page.keyboard.type("Offline")
    expect(user.page.get_by_role("tooltip")).to_have_text("Offline")
    come_back("/item")
    cut_off("/lessons")
    user.click("Remove step 1")
    user.click("Undo")
    come_back("/lessons")
    expect(user.page.locator(".card textarea")).to_have_value("Offline")


def test_a_label_still_being_typed_outlasts_a_reload(user):
    user.open("/").page.get_by_label("Label of category 1").fill("Hardly")
    expect(user.reload().page.get_by_label("Label of category 1")).to_have_value("Hardly")
