"""A presenter and followers, each in a browser of their own."""

import csv
import re

import pytest
from playwright.sync_api import expect

from irt_explorer.pages.lessons.format import Lesson, Question, Step, pack
from tests.browser.test_everyone import violations
from tests.servers import free_port, serving

PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}
LESSON = "/item?model=rasch&theta=1&b=0&labels=Wrong,Right&lesson=rasch-to-4pl"
BANK = "item,a,b\n{0} 1,1.2,0.5\n{0} 2,0.8,-1\n"


def presenting(user, address):
    user.open(address).click("Room")
    user.page.get_by_role("button", name="Start a room").dblclick()
    expect(user.page.locator("dialog")).to_contain_text("Nobody else can join yet")
    user.press("Close")
    user.code = user.text("#room-code")
    return user


def joining(user, presenter):
    user.open(f"/join#{presenter.code}")
    expect(user.page.get_by_role("button", name="Leave the room")).to_be_visible()
    return user


def expect_slider(user, name, value):
    expect(user.page.locator(f"#slider-{name} .box")).to_have_value(value)


def expect_state(user, text):
    expect(user.page.locator("#room-state")).to_contain_text(text)


def predict(user, text):
    user.page.get_by_role("textbox", name="Your prediction").fill(text)
    user.page.keyboard.press("Enter")


def stored(user):
    """All that the browser keeps of the user's own work."""
    return user.page.evaluate(
        """async () => {
            const done = (asked) => new Promise((resolve) => (asked.onsuccess = () => resolve(asked.result)));
            const database = await done(indexedDB.open(irt.storage.named()));
            const store = database.transaction("documents").objectStore("documents");
            return JSON.stringify(await done(store.getAll()));
        }"""
    )


def test_followers_follow_wander_and_come_back(new_user):
    presenter, laptop = presenting(new_user(), "/item?model=2pl&b=1"), new_user().open("/join")
    phone = joining(new_user(**PHONE), presenter)
    laptop.page.get_by_label("The room's code").fill("22222-22222")
    assert "Start a room" not in laptop.text("dialog")
    laptop.click("Join")
    expect(laptop.page.locator("dialog")).to_contain_text("No room is open")
    assert "Start a room" not in laptop.text("dialog")
    assert violations(laptop) == []
    laptop.page.get_by_label("The room's code").fill(presenter.code.lower())
    laptop.click("Join")
    expect_state(presenter, "2 here")
    history = phone.page.evaluate("history.length")
    for value in ("0.10", "0.20", "0.30"):
        presenter.type("b", value)
        expect_slider(phone, "b", value)
    assert phone.page.evaluate("history.length") == history
    expect_slider(laptop, "b", "0.30")
    assert laptop.drawing()["paths"] == presenter.drawing()["paths"]

    phone.page.locator(".slider-picker [data-name=a]").tap()
    phone.type("a", "2")
    expect_state(phone, "On your own")
    presenter.type("b", "2")
    expect_slider(laptop, "b", "2.00")
    phone.reload()
    expect_state(phone, "On your own")
    assert (phone.value("a"), phone.value("b")) == ("2.00", "0.30")
    phone.page.get_by_role("button", name="Back to the presenter").tap()
    expect_slider(phone, "b", "2.00")
    assert phone.value("a") == presenter.value("a")

    laptop.reload()
    presenter.reload().press("Invariance", "link")
    for follower in (laptop, phone):
        expect(follower.page.locator("main.page-invariance")).to_be_visible()
    for name, role in [("Plan", "link"), ("Pilot", "button"), ("Simulate this pilot", "button")]:
        presenter.press(name, role)
    expect(phone.page.locator("#within")).to_have_text(presenter.text("#within"))
    secret = presenter.page.evaluate("irt.room.recall('leading').secret")
    assert secret not in presenter.page.url + presenter.page.content()
    expect_state(presenter, "2 here")
    laptop.press("Leave the room")
    expect_state(presenter, "1 here")
    presenter.click("Room")
    presenter.click("End the room")
    expect(phone.notice).to_contain_text("The presenter has ended the room.")
    for follower in (laptop, phone):
        # On a phone it is in the menu.
        expect(follower.page.get_by_role("button", name="Share", include_hidden=True)).to_be_attached()
        expect(follower.page.locator(".room")).to_have_count(0)


def test_a_scene_that_comes_during_a_drag_does_not_take_the_slider_away(new_user):
    presenter = presenting(new_user(), "/item?model=2pl&b=0")
    follower = joining(new_user(), presenter)
    expect_slider(follower, "b", "0.00")
    follower.hold("#range-b", 40)
    held = follower.value("b")
    with follower.page.expect_response(lambda reply: "_room" in reply.url and "b=-2" in reply.text()):
        presenter.type("b", "-2")
    follower.let_go()
    expect_state(follower, "On your own")
    assert follower.value("b") == held != "0.00"


def test_predictions_are_counted_once_drawn_and_saved(new_user):
    presenter = presenting(new_user(), LESSON)
    first, second = (joining(new_user(**PHONE), presenter) for _ in range(2))
    presenter.press("Next", "link")
    predict(first, "0.9")
    expect_state(first, "You predict 0.9")
    other_tab = first.new_tab(f"/join#{presenter.code}")
    expect_state(other_tab, "You predict 0.9")
    predict(other_tab, "0.75")
    expect_state(first, "You predict 0.75")
    second.page.get_by_role("textbox", name="Your prediction").fill("25%")
    second.page.get_by_role("button", name="Send").dblclick()
    expect_state(presenter, "2 of 2 have answered")
    expect_state(second.reload(), "You predict 0.25")
    expect(second.page.locator("#range-theta")).to_be_disabled()
    assert violations(second) == violations(presenter) == []

    presenter.press("Reveal", "link")
    late = joining(new_user(), presenter)
    for user in (presenter, first, late):
        expect(user.page.locator(".tally")).to_contain_text("2 predictions. The median is 0.50")
        path = user.page.locator("#plot-boundaries path.points").get_attribute("d")
        assert [1 - int(y) / 4800 for y in re.findall(r"M\d+ (\d+)", path)] == [0.25, 0.75]
    expect(presenter.reload().page.locator(".tally")).to_contain_text("2 predictions")

    presenter.press("Next", "link")
    first.click("It rises")
    first.click("It falls")
    expect_state(first, "You predict “It falls”")
    presenter.press("Reveal", "link")
    expect(second.page.locator(".tally .right")).to_have_text("1said It falls ✓")
    assert violations(second) == []
    assert second.page.evaluate("document.documentElement.scrollWidth") == 390
    presenter.click("Invite or end…")
    presenter.click("End the room")
    expect(presenter.page.locator("dialog")).to_contain_text("The room has ended")
    with presenter.download("Download the tallies").open(encoding="utf-8-sig") as file:
        counted = [(row["step"], row["prediction"]) for row in csv.DictReader(file) if row["count"] == "1"]
    assert counted == [("2", "0.25"), ("2", "0.75"), ("3", "It falls")]


def test_her_own_lesson_is_followed_and_nobody_gets_or_loses_a_bank(new_user):
    presenter, follower = presenting(new_user(), "/bank?bank=sample"), new_user()
    follower.open("/bank").upload(mine_csv=BANK.format("Mine"))
    follower.open("/lessons").press("Edit a copy of From Rasch to the 4PL")
    before, heard = stored(follower), []
    follower.page.on("requestfinished", lambda sent: sent.method == "POST" and heard.append(sent))
    joining(follower, presenter)
    expect(follower.page.locator("#bank-title")).to_contain_text("Sample bank")
    follower.type("b", "2")
    follower.click("Back to the presenter")

    presenter.upload(secret_csv=BANK.format("Classified"))
    expect(follower.page.locator("#instead")).to_contain_text("a private bank or data")
    presenter.open("/item?model=3pl&c=0.3").press("Add to a lesson")
    presenter.fill("Caption", "A floor of my own")
    presenter.press("See the whole lesson", "link")
    presenter.press("Play it")
    expect(follower.page.locator("#caption")).to_have_text("A floor of my own")
    expect_slider(follower, "c", "0.30")
    assert [sent.url for sent in heard if "Classified" in sent.response().text()] == []
    assert stored(follower) == before
    follower.press("Bank", "link")
    expect(follower.page.locator("#bank-title")).to_contain_text("mine")


@pytest.mark.parametrize("guess", ["0.6", "0.2"])
def test_predictions_are_named_clear_of_the_curve_and_the_last_step_stays_uncounted(new_user, guess):
    step = Step("/item?model=rasch&theta=-0.5&b=0", question=Question("", "p1"), panels=("boundaries",))
    presenter = presenting(new_user(), f"/?lesson=draft&step=2#{pack(Lesson(steps=(step,) * 3))}")
    phone = joining(new_user(**PHONE), presenter)
    predict(phone, guess)
    expect_state(presenter, "1 of 1")
    presenter.press("Reveal", "link")
    for user in (presenter, phone):
        crossings = user.page.locator(".mark text", has_text="predictions").evaluate(
            """(label) => {
                const box = label.getBoundingClientRect(), curve = document.querySelector("path[data-curve]");
                const at = (k) => curve.getPointAtLength((k * curve.getTotalLength()) / 500);
                return Array.from({ length: 500 }, (_, k) => at(k).matrixTransform(curve.getScreenCTM()))
                    .filter(({ x, y }) => x > box.left && x < box.right && y > box.top && y < box.bottom)
                    .length;
            }"""
        )
        assert crossings == 0
    presenter.click("Room")
    presenter.click("End the room")
    expect(phone.page.get_by_role("link", name="Finish")).to_be_visible()
    assert ("2 / 3" in presenter.text(".steering"), "/" in phone.text(".steering")) == (True, False)


def test_a_lesson_on_simulated_data_is_followed(new_user):
    presenter = presenting(new_user(), "/lessons")
    follower = joining(new_user(**PHONE), presenter)
    presenter.page.locator("a[href*=reading-distractors]").click()
    presenter.finish()
    presenter.press("Next", "link")
    expect(follower.page.locator(".lesson b")).to_have_text(presenter.text(".lesson b"), timeout=90_000)
    follower.page.locator(".predicting button").first.click()
    expect_state(presenter, "1 of 1 has answered")
    presenter.press("Reveal", "link")
    expect(follower.page.locator(".tally")).to_contain_text("1 prediction")


def test_the_room_comes_back_after_a_restart(new_user):
    port = free_port()
    with serving(port=port) as server:
        presenter = presenting(new_user(server.url), LESSON)
        gone, staying = (joining(new_user(server.url, **PHONE), presenter) for _ in range(2))
        presenter.press("Next", "link")
        predict(gone, "0.2")
        expect_state(presenter, "1 of 2 has answered")
        gone.page.close()
    expect(staying.page.get_by_text("The room is out of reach")).to_be_visible()
    predict(staying, "0.4")
    with serving(port=port):
        expect_state(presenter, "2 of 2 have answered")
        assert presenter.text("#room-code") == presenter.code
        presenter.press("Reveal", "link")
        expect(staying.page.locator(".tally")).to_contain_text("2 predictions. The median is 0.30")
        expect(staying.page.get_by_text("The room is out of reach")).to_be_hidden()


def test_predictions_wait_over_a_restart_and_over_reloads(new_user):
    port, waiting = free_port(), "is waiting to be counted"
    with serving(port=port) as server:
        presenter = presenting(new_user(server.url), LESSON)
        reloading, typing = (joining(new_user(server.url, **PHONE), presenter) for _ in range(2))
        presenter.press("Next", "link")
        for each in (presenter, reloading, typing):
            expect_state(each, "0 of 2" if each is presenter else "Make your prediction")
        presenter.page.goto("about:blank")
    predict(reloading, "0.2")
    expect_state(reloading, f"“0.2” {waiting}")
    box = typing.page.get_by_role("textbox", name="Your prediction")
    box.fill("0.4")
    with serving(port=port):
        expect_state(reloading.reload(), f"“0.2” {waiting}")
        with typing.page.expect_response("**/_room"):
            pass
        box.press("Enter")
        expect_state(typing, f"“0.4” {waiting}")
        # Her page is not drawn, so only what her browser has kept can bring the question back.
        with presenter.holding_back("_show"):
            presenter.page.go_back()
            expect_state(reloading, "You predict 0.2")
            expect_state(typing, "You predict 0.4")
        presenter.press("Reveal", "link")
        for user in (presenter, reloading):
            expect(user.page.locator(".tally")).to_contain_text("2 predictions. The median is 0.30")


def test_an_option_is_shown_as_waiting_until_the_room_refuses_it(new_user):
    presenter = presenting(new_user(), LESSON)
    phone = joining(new_user(**PHONE), presenter)
    for step in ("Next", "Reveal", "Next"):
        presenter.press(step, "link")
    option = phone.page.get_by_role("button", name="It falls")
    expect(option).to_be_visible()
    phone.page.locator(".slider-picker [data-name=a]").tap()
    expect(phone.page.locator("#range-a")).to_be_visible()
    expect(phone.page.locator("#range-a")).to_be_disabled()
    phone.page.route("**/_room", lambda route: route.abort())
    option.tap()
    expect_state(phone, "“It falls” is waiting to be counted")
    expect(option).to_have_attribute("aria-pressed", "true")
    presenter.press("Reveal", "link")
    expect(presenter.page.locator(".tally")).to_contain_text("Nobody made a prediction")
    phone.page.unroute("**/_room")
    expect_state(phone, "was not counted")


def test_the_invitation_renews_itself_after_the_restart_that_it_asks_for(new_user):
    port = free_port()
    with serving(port=port) as server:
        presenter = presenting(new_user(server.url), LESSON)
        presenter.click("Room")
        expect(presenter.page.locator("dialog")).to_contain_text(f"--host 0.0.0.0 --port {port}")
        expect(presenter.page.locator("dialog")).to_contain_text("come back to this one")

    # Tests listen on loopback alone, so the address that others can reach is put into her messages.
    def as_if_reachable(route):
        route.continue_(post_data=route.request.post_data_json | {"base": "https://example.org/"})

    presenter.page.route("**/_room", as_if_reachable)
    with serving(port=port):
        expect(presenter.page.get_by_alt_text("The link to the room as a QR code")).to_be_visible()
        assert presenter.text("dialog .code") == presenter.code


def test_on_a_phone_no_option_looks_chosen_because_of_an_earlier_tap(new_user):
    presenter = presenting(new_user(), LESSON)
    phone = joining(new_user(**PHONE), presenter)
    presenter.press("Next", "link")
    phone.page.get_by_role("textbox", name="Your prediction").fill("0.5")
    phone.page.get_by_role("button", name="Send").tap()
    expect_state(presenter, "1 of 1")
    presenter.press("Reveal", "link")
    presenter.press("Next", "link")
    options = phone.page.locator(".predicting button.long")
    expect(options).to_have_count(3)
    options.nth(1).hover()
    assert len(set(options.evaluate_all("all => all.map((x) => getComputedStyle(x).borderColor)"))) == 1


def test_another_tab_steers_only_once_she_says_so(new_user):
    presenter = presenting(new_user(), "/item?b=1")
    follower, other = joining(new_user(), presenter), presenter.new_tab("/item?b=2")
    presenter.type("b", "-1")
    expect_slider(follower, "b", "−1.00")
    other.click("Room")
    other.click("Present to it from this tab")
    expect_slider(follower, "b", "2.00")
    expect(presenter.notice).to_contain_text("another tab")
    expect(presenter.page.locator(".room")).to_have_count(0)


@pytest.mark.on_site
def test_the_static_site_offers_no_room(new_user):
    visitor = new_user(on="site").open("/")
    visitor.type("b", "1")
    expect(visitor.page.get_by_role("button", name="Share", exact=True)).to_be_visible()
    expect(visitor.page.locator("[data-room], .room")).to_have_count(0)


@pytest.mark.parametrize("address", ["/?steps=-1.5,-0.5,0.5,1.5&hide=1", "/bank", "/item?present=1"])
def test_the_presenter_s_page_still_fits(user, address):
    presenting(user, address)
    overflowing = "(all) => all.filter((e) => e.scrollHeight > e.clientHeight + 1).map((e) => e.className)"
    assert user.page.locator("html, .panels").evaluate_all(overflowing) == []
    assert user.page.locator("header").bounding_box()["height"] < 50
