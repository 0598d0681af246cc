"""Take the pictures of the docs anew, by following their steps: `python -m tests.pictures [NAME…]`."""

import base64
import re
import sys
from contextlib import closing

from playwright.sync_api import sync_playwright

from irtcore import make_item, read_bank, simulate_responses
from irtcore.files.cells import File
from tests.browser.conftest import User
from tests.browser.test_homework import drop
from tests.browser.test_pen import trace
from tests.browser.test_rooms import LESSON, expect_state, joining, predict, presenting
from tests.programs import chromium_path
from tests.servers import ROOT, serving
from tests.students import a_class

DOCS = ROOT / "docs"


def take(user, name):
    """Save the screen as WebP, which takes about half the space of PNG."""
    user.page.mouse.move(0, 0)
    devtools = user.page.context.new_cdp_session(user.page)
    picture = devtools.send("Page.captureScreenshot", {"format": "webp", "quality": 85})
    (DOCS / f"images/{name}.webp").write_bytes(base64.b64decode(picture["data"]))


def people(new_user):
    user = new_user().open("/?view=people")
    user.type("theta", "0.9")
    take(user, "people")


def pen(new_user):
    user = new_user().open("/?present=1")
    user.press("Pen")
    arrow = [(0.12, 0.93), (0.33, 0.6), (0.27, 0.62), (0.33, 0.6), (0.32, 0.75)]
    trace(user, "right-categories", arrow)
    take(user, "pen")


def room(new_user):
    presenter = presenting(new_user(), LESSON)
    followers = [joining(new_user(), presenter) for _ in range(4)]
    presenter.press("Next", "link")
    for follower, guess in zip(followers, ("0.9", "0.25", "0.5", "0.75"), strict=True):
        predict(follower, guess)
    expect_state(presenter, "4 of 4")
    presenter.press("Ask again")
    for follower, guess in zip(followers, ("0.5", "0.5", "0.5", "0.75"), strict=True):
        expect_state(follower, "You are asked again")
        predict(follower, guess)
    expect_state(presenter, "Vote 2: 4 of 4")
    presenter.press("Reveal", "link")
    presenter.page.wait_for_selector(".tally")
    take(presenter, "room")


def homework(new_user):
    user = new_user().open("/")
    user.press("Homework", "link")
    user.choose("Lesson", "From Rasch to the 4PL")
    drop(user, a_class(8))
    user.page.wait_for_selector(".gradebook")
    take(user, "homework")


def marks(new_user):
    user = new_user().open("/data")
    user.press("Try a class of 28")
    user.finish()
    take(user, "class")
    user.press("Key B: Q7")
    user.finish()
    user.press("Marks")
    user.fill("Pass mark in percent", "60")
    user.finish()
    take(user, "marks")


def plan(new_user):
    take(new_user().open("/plan?view=items&kind=choice&items=30"), "plan")


def pilot(new_user):
    user = new_user().open("/data")
    user.upload(pilot_csv=(DOCS / "pilot.csv").read_bytes())
    take(user, "preview")
    user.fit()
    take(user, "pilot")


def bank(new_user):
    user = new_user().open("/bank")
    take(user, "bank")
    sample = read_bank(File("sample.csv", user.download("CSV").read_bytes()))
    user.press("Short form")
    take(user, "form")
    common = {name: sample[name] for name in sample.names[:12]}
    leaked = sample.names[2]
    common[leaked] = common[leaked].replace(b=common[leaked].b - 1)
    new = {f"New {i + 1}": make_item("2pl", a=1.2, b=i / 2 - 1) for i in range(6)}
    user.open("/data").fit(
        later_csv=simulate_responses(common | new, 800, seed=1).to_frame().to_csv(index=False)
    )
    user.click("Add to bank…")
    user.page.wait_for_selector("dialog .gist")
    user.finish()
    take(user, "next-year")


def questionnaire(new_user):
    user = new_user().open("/data")
    user.upload(questionnaire_csv=(DOCS / "questionnaire.csv").read_bytes())
    user.choose("Role of Mode", "Group")
    user.fit()
    take(user, "scales")
    user.page.get_by_role("button", name=re.compile("^Reverse (all|both)")).click()
    user.finish()
    user.choose("Scale", "belonging")
    user.press("Groups")
    user.press("belonging4")
    take(user, "groups")
    report = user.download("↓ Report")
    user.page.goto(report.rename(report.with_suffix(".html")).as_uri())
    take(user, "report")


WALKS = {x.__name__: x for x in (people, pen, room, homework, marks, plan, pilot, bank, questionnaire)}


def main(names):
    with serving() as server, sync_playwright() as playwright:
        for name in names or WALKS:
            with closing(playwright.chromium.launch(executable_path=chromium_path())) as browser:

                def new_user(browser=browser):
                    page = browser.new_page(viewport={"width": 1280, "height": 720})
                    page.set_default_timeout(120_000)
                    return User(page, server.url)

                WALKS[name](new_user)


if __name__ == "__main__":
    main(sys.argv[1:])
