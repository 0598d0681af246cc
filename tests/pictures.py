"""Take the pictures of the docs anew: `python -m tests.pictures`."""

from playwright.sync_api import sync_playwright

from tests.browser.conftest import User
from tests.programs import chromium_path
from tests.servers import ROOT, serving


def take(user, name):
    user.page.mouse.move(0, 0)
    user.page.screenshot(path=ROOT / f"docs/images/{name}.png")


def walk_through(user, look=take):
    """The steps of docs/pilot-test.md."""
    user.open("/data").press("Try a class of 28")
    user.finish()
    look(user, "class")
    user.press("Key B: Q7")
    user.finish()
    user.press("Marks")
    user.fill("Pass mark in percent", "60")
    look(user, "marks")
    user.upload(pilot_csv=(ROOT / "docs/pilot.csv").read_bytes())
    look(user, "preview")
    user.fit()
    look(user, "data")
    user.page.get_by_text("Key A", exact=True).click()
    user.finish()
    user.page.get_by_text("Item 16", exact=True).locator("visible=true").first.click()
    user.settle()
    look(user, "weak-item")
    report = user.download("↓ Report")
    user.page.goto(report.rename(report.with_suffix(".html")).as_uri())
    look(user, "report")


if __name__ == "__main__":
    with serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        visitor = User(browser.new_page(viewport={"width": 1280, "height": 720}), server.url)
        take(visitor.open("/"), "opening")
        visitor.open("/?view=people").type("theta", "0.9")
        take(visitor, "people")
        take(visitor.open("/bank"), "bank")
        walk_through(visitor)
