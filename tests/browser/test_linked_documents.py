"""An address, a lesson's step and Back all show the bank or data that they were made with."""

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


def shelves(user):
    """All that the browser's tabs share."""
    return user.page.evaluate(
        """() => irt.storage.transact("readonly", (get) => Promise.all(
            ["bank", "analysis"].map(async (name) => {
                const copies = (await get(`copies:${name}`)) ?? [];
                return [copies, await get(name), await Promise.all(copies.map(({ key }) => get(key)))];
            })))"""
    )


def with_own_work(user):
    user.open("/bank").upload(mine_csv="name,a,b\nq1,1,0\nq2,1.5,1\n")
    user.press("Data", "link")
    user.choose("Simulate from", "The open bank")
    user.press("Simulate and fit")
    user.finish()
    return user


def test_a_lesson_neither_shows_nor_touches_the_user_s_own_work(user):
    own = with_own_work(user).page.url.removeprefix(user.base)
    kept = shelves(user)
    play(user, "/bank?bank=sample", "/bank?view=test", RASCH, "/data?view=fits", own).finish()
    user.slow_line(100)
    user.press("Drop Angles 3")
    assert "1 dropped" in user.reload().text(".source")
    expect(user.page.locator("#moved")).to_be_visible()
    user.upload(other_csv="name,a,b\nq1,1,0\n")
    expect(user.notice).to_contain_text("Leave it to open a file")
    for title in ("Sample bank (simulated)", TITLES[RASCH], TITLES[GRADED]):
        turn(user, "PageDown")
        assert (user.text(".source b"), "dropped" in user.text(".source")) == (title, False)
        expect(user.notice).to_be_empty()
        expect(user.page.locator("#moved")).to_have_count(0)
    turn(user, "PageDown")
    assert user.text("#data-title") == TITLES[GRADED]
    user.page.go_back()
    user.page.go_back()
    expect(user.page.locator("#data-title")).to_have_text(TITLES[RASCH])
    for tab in (user.new_tab("/item"), user):
        tab.press("Bank", "link")
        assert tab.text("#bank-title") == "mine.csv"
        tab.press("Data", "link")
        assert tab.text("#data-title") == "The open bank (simulated)"
    assert shelves(user) == kept


def test_a_question_changes_the_sample_of_its_own_tab_alone(user):
    user.open("/lessons").press("Edit a copy of Information and targeting")
    user.press("What it shows", nth=5)
    user.press("Try this step")
    other = user.new_tab(user.page.url)
    revealing = other.page.get_by_role("link", name="Reveal").evaluate("(link) => link.href")
    turn(user, "PageDown")
    assert [each.text("#reliability b") for each in (user.reload(), other)] == ["0.770", "0.893"]
    user.page.go_back()
    expect(user.page.locator("#reliability b")).to_have_text("0.893")
    user.page.go_forward()
    expect(user.page.locator("#reliability b")).to_have_text("0.770")
    for _ in range(2):
        turn(user, "PageDown")
    assert user.text("#error-at-cut b") == "0.831 → 0.520"
    for _ in range(2):
        user.page.go_back()
    expect(user.page.locator("#reliability b")).to_have_text("0.770")
    assert user.page.url == revealing
    assert other.open(revealing).text("#reliability b") == "0.770"
    expect(other.page.locator("#moved")).to_have_count(0)


def test_a_step_on_simulated_data_shows_its_panels_in_another_browser(user, new_user):
    user.open("/data?data=rasch,guessing,2000,1&view=fits&item=Item 20").finish()
    user.press("Add to a lesson")
    user.press("Choose what it shows", "link")
    user.page.get_by_role("checkbox", name="ICRFs").first.click()
    user.press("Share as a link")
    student = new_user()
    student.slow_line(200)
    student.open(user.page.get_by_role("textbox", name="Link").input_value())
    student.page.wait_for_selector("progress")
    student.reload().finish()
    for _ in range(2):
        expect(student.page.locator(".plot")).to_have_count(1)
        expect(student.notice).to_be_empty()
        assert student.query["data"] == "rasch,guessing,2000,1"
        student.page.route("**/_task", lambda route: route.abort())
        student.reload()
    student.press("Whole page")
    assert "2,000 persons" in student.text(".source")


def test_only_its_author_plays_a_step_on_her_own_bank(user):
    user.open("/bank").press("Drop Angles 3")
    user.press("Add to a lesson")
    user.press("See the whole lesson", "link")
    user.press("Play it")
    assert "1 dropped" in user.text(".source")
    user.press("Share")
    user.open(user.page.get_by_role("textbox", name="Link").input_value())
    expect(user.notice).to_contain_text("someone's own work")
    assert "dropped" not in user.text(".source")


def test_finished_work_leaves_the_box_that_is_being_typed_in(user):
    user.open("/data")
    with user.holding_back("_task"):
        user.press("Simulate and fit")
        user.press("Item", "link")
        user.press("Add to a lesson")
        user.page.keyboard.type("first half, ")
    user.finish()
    user.page.keyboard.type("second half")
    expect(user.page.get_by_label("Caption")).to_have_value("first half, second half")


def test_the_link_of_a_pasted_bank_opens_it_after_another_was_pasted(user):
    links = []
    for name in ("Apples", "Bricks"):
        user.open("/bank?view=items").press("Paste…")
        user.page.get_by_label("Pasted cells").fill(f"item,b\n{name},0\nq2,1")
        user.press("Open")
        user.finish()
        links.append(user.page.url)
    for link, name in zip(links, ("Apples", "Bricks"), strict=True):
        expect(user.open(link).page.locator(".items")).to_contain_text(name)
        expect(user.notice).to_be_empty()
