"""The static site: its start, its hosts, its life offline, and links between it and the served app."""

import os
import re
import shutil
import subprocess
import tarfile
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from irt_explorer.pages.lessons.format import shipped
from irt_explorer.static.parts import FROM_NPM, FROM_PIP, IN_PLOTLY, tool
from irtcore import read_bank
from tests.browser.conftest import Visitor
from tests.browser.test_everyone import violations
from tests.browser.test_inspecting import inspect
from tests.programs import chromium_path
from tests.servers import ROOT, free_port, hosting

pytestmark = pytest.mark.on_site

OPENING = ["0.309", "0.495", "0.175", "0.021"]


@pytest.fixture
def target():
    return "site"


@contextmanager
def before_python(user):
    """Python has not come until the block ends."""
    waiting = []
    user.page.route("**/engine.*", lambda request: waiting.append(request))
    yield
    expect(user.page.get_by_role("progressbar", name="Loading")).to_be_visible()
    user.page.unroute("**/engine.*")
    user.arrive()
    user.settle()


def shared_link(user, button="Share"):
    user.press(button)
    return user.page.get_by_role("textbox", name="Link").input_value()


def wait_until_kept(user):
    user.page.wait_for_function("() => navigator.serviceWorker.controller", timeout=120_000)


def test_the_opening_page_shows_at_once_and_what_is_done_meanwhile_counts(user):
    with before_python(user):
        user.page.goto(f"{user.base}/")
        user.page.wait_for_selector("main")
        assert (user.probabilities(), violations(user)) == (OPENING, [])
        assert "room" not in user.text("header").lower()
        user.page.locator("#range-b").fill("1")
        user.page.locator("#slider-a .box").fill("2")
        user.click("Add one category")
    assert [user.query[name] for name in ("b", "a", "steps")] == ["1", "2", "-1.37,-0.62,0.14,1.23"]


def test_the_header_opens_each_page_at_once(user):
    user.page.route("**/engine.*", lambda request: None)
    user.page.goto(f"{user.base}/")  # Opening would wait for Python, which never starts here.
    user.page.wait_for_selector("main")
    for name in ("Item", "Invariance", "Sum scores", "Plan", "Bank", "Data", "Lessons"):
        user.click(name, "link")
        expect(user.page.locator("nav [aria-current]")).to_have_text(name)
    expect(user.page.locator(".starting")).to_contain_text("What you do now will follow")


def test_every_lesson_shows_its_first_step_at_once_as_the_server_draws_it(user, new_user):
    served = new_user(on="served")
    user.page.route("**/engine.*", lambda request: None)
    for lesson in shipped().values():
        served.open("/lessons").press(lesson.title, "link")
        served.finish()
        user.page.goto(served.page.url.replace(served.base, user.base))
        user.page.wait_for_selector(".plot")
        assert user.text("main") == served.text("main")
        assert user.text(".lesson") == served.text(".lesson")


def test_another_scene_shows_nothing_until_it_is_right(user):
    with before_python(user):
        user.page.goto(f"{user.base}/?theta=0&steps=1,-1")
        expect(user.page.locator(".starting")).to_contain_text("Loading IRT Explorer")
        user.page.wait_for_timeout(500)
        expect(user.page.locator("main")).to_have_count(0)
    assert user.probabilities() == ["0.422", "0.155", "0.422"]


def test_a_broken_download_is_tried_again_and_a_missing_one_is_named(user):
    user.page.route("**/library.*", lambda request: request.abort())
    user.page.goto(f"{user.base}/")
    expect(user.page.locator(".starting")).to_contain_text("Waiting for the connection")
    user.page.route("**/library.*", lambda request: request.fulfill(body="<html>No such page</html>"))
    expect(user.page.locator(".starting")).to_contain_text("A part of this site is missing")
    user.page.locator("#range-b").fill("1")
    user.page.wait_for_function("() => !irt.requests.isSettled()")
    user.page.unroute("**/library.*")
    assert user.reload().value("b") == "1.00"


def test_sweeps_that_are_no_longer_wanted_never_reach_the_worker(user):
    user.open("/")
    with user.holding_back("_sweep"):
        for name in ("theta", "a", "c", "d", "b"):
            user.page.locator(f"#range-{name}").hover()
            user.page.wait_for_timeout(100)
    user.page.wait_for_function("() => performance.getEntriesByName('sweep').length == 2")
    asked = user.page.evaluate("line.sent.filter((x) => x.verb == 'sweep').map((x) => JSON.parse(x.asked))")
    assert [each["slider"] for each in asked] == ["theta", "b"]


def test_a_long_task_stalls_no_slider_and_can_be_cancelled(user):
    user.open("/data?view=persons").fill("Persons", "200000")
    user.click("Simulate and fit")
    user.page.wait_for_function("() => document.querySelector('progress').value > 0.1", timeout=120_000)
    user.type("cut", "1")
    assert user.query["cut"] == "1"
    user.press("Cancel")
    expect(user.page.locator("progress")).to_have_count(0)
    assert user.text("#data-title") == "Graded ratings (simulated)"
    assert user.download("↓ Parameters").read_text(encoding="utf-8-sig").count("\nItem ") == 8


def test_the_largest_example_comes_ready_made(user):
    user.open("/data").press("Example: 125,000 pupils")
    user.page.wait_for_selector("progress", state="detached", timeout=60_000)
    assert "(simulated) 125,000 persons, 120 items" in user.text(".source")
    user.press("Slopes 2, 2, 5")
    assert user.text(".sentence").endswith("is rejected.")


def test_spss_files_are_said_to_need_the_installed_app(user):
    line = "SPSS and Stata files need the installed app."
    assert line in user.open("/data").text(".controls")
    user.upload(plain_sav=(ROOT / "tests/data/files/responses/plain.sav").read_bytes())
    expect(user.page.locator("dialog, .stage > .messages").filter(has_text=line)).to_have_count(1)
    expect(user.page.get_by_label("Text encoding")).to_have_count(0)


def test_a_bank_is_saved_as_a_workbook_and_opened_again(user, tmp_path):
    user.open("/bank").export()
    file = user.download("xlsx").rename(tmp_path / "bank.xlsx")
    assert len(read_bank(file)) == 40
    user.upload(bank_xlsx=file.read_bytes())
    expect(user.notice).to_contain_text("Opened 40 items")


@pytest.mark.parametrize(("maker", "reader"), [("site", "served"), ("served", "site")])
def test_links_and_lessons_of_one_open_on_the_other(new_user, maker, reader):
    author, student = new_user(on=maker), new_user(on=reader)
    author.open("/item?model=3pl&c=0.25").type("b", "0.5")
    drawn, link = author.drawing(), shared_link(author)
    assert student.open(link.replace(author.base, student.base)).drawing() == drawn

    author.press("Close")
    author.press("Add to a lesson")
    author.page.get_by_label("Caption").fill("Guessing, ünd θ")
    author.press("See the whole lesson", "link")
    saved = author.download("Save as a file").read_bytes()
    student.open(shared_link(author, "Share as a link").replace(author.base, student.base))
    assert (student.text("#caption"), student.value("c")) == ("Guessing, ünd θ", "0.25")
    student.press("Lessons", "link")
    student.upload(lesson_json=saved)
    assert student.download("Save as a file").read_bytes() == saved


def test_a_page_that_is_opened_by_its_file_name_keeps_to_file_names(user):
    user.open("/index.html").press("Item", "link")
    assert user.page.url.startswith(f"{user.base}/item/index.html")
    assert shared_link(user).startswith(f"{user.base}/item/index.html?")
    assert user.reload().page.title() == "Item · IRT Explorer"
    with user.page.context.expect_page() as opened:
        user.click("Bank", "link", modifiers=["Control"])
    expect(opened.value).to_have_url(f"{user.base}/bank/index.html")


def test_it_works_on_plain_http_and_inside_another_site(browser, site):
    """Chromium trusts a loopback address, and no other name for it."""
    names = ["--host-resolver-rules=MAP *.test 127.0.0.1", "--no-proxy-server"]
    own = browser.browser_type.launch(executable_path=chromium_path(), args=names)
    try:
        user = Visitor(own.new_page(), site.url.replace("127.0.0.1", "course.test")).open("/item/?model=3pl")
        assert user.page.evaluate("[isSecureContext, navigator.serviceWorker]") == [False, None]
        user.type("b", "1")
        user.press("Share")
        expect(user.page.locator("dialog .warning, dialog .site")).to_have_count(0)
        code = user.page.get_by_role("textbox", name="Embed code").input_value()
        user.page.goto(site.url.replace("127.0.0.1", "blog.test") + "/licences.txt")
        user.page.evaluate("(code) => document.body.innerHTML = code", code)
        inside = user.page.frame_locator("iframe")
        expect(inside.locator("#slider-b .box")).to_have_value("1.00", timeout=120_000)
    finally:
        own.close()


def test_a_folder_that_is_opened_from_the_disk_says_what_to_do(user, built_site):
    user.page.goto((built_site / "index.html").as_uri())
    assert "works only on the web" in user.text("body")


def test_after_one_visit_of_under_12_megabytes_all_works_offline(new_user, built_site):
    with hosting(built_site) as host:
        user = new_user(host.url, service_workers="allow").open("/")
        wait_until_kept(user)
    assert sum(size for _, size in host.sent) <= 12e6
    assert user.open("/item?model=rasch&theta=0").probabilities() == ["0.5000", "0.5000"]
    inspect(user, "categories")
    user.press("Close")
    user.press("Bank", "link")
    user.upload(mine_csv="item,b\nq1,0\nq2,1")
    expect(user.notice).to_contain_text("Opened 2 items")
    user.press("Data", "link")
    assert b"data-curve" in user.download("↓ Report").read_bytes()


def test_offline_the_address_of_its_folder_needs_no_last_slash(new_user, built_site):
    with hosting(built_site.parent) as host:
        user = new_user(f"{host.url}/irt", service_workers="allow").open("/")
        wait_until_kept(user)
    assert user.open(f"{host.url}/irt").probabilities() == OPENING


def test_it_asks_the_browser_to_keep_own_work_and_says_to_save_it(user):
    user.page.add_init_script("navigator.storage.persist = async () => (window.isAsked = true)")
    user.open("/bank").settle()
    assert "Save what matters" not in user.text(".controls") and not user.page.evaluate("window.isAsked")
    user.upload(mine_csv="item,b\nq1,0\nq2,1")
    assert "Save what matters" in user.text(".controls") and user.page.evaluate("window.isAsked")


def renew(folder):
    """As a build does after a change to a script."""
    (script,) = folder.glob("files/stage.*.js")
    script.rename(renamed := script.with_name("stage.renewed.js"))
    renamed.write_text(f"{renamed.read_text(encoding='utf-8')}window.isRenewed = true;", encoding="utf-8")
    for page in [*folder.rglob("index.html"), folder / "offline.js"]:
        page.write_bytes(page.read_bytes().replace(script.name.encode(), renamed.name.encode()))
    return script.name


def test_a_new_build_replaces_the_old_and_leaves_another_site_alone(new_user, built_site, tmp_path):
    for name in ("a", "b"):
        shutil.copytree(built_site, tmp_path / name)
    kept = "async (name) => (await caches.match(name)) !== undefined"
    with hosting(tmp_path, port := free_port()) as host:
        user = new_user(host.url, service_workers="allow")
        for name in ("a", "b"):
            wait_until_kept(user.open(f"/{name}/"))
    old = renew(tmp_path / "a")
    with hosting(tmp_path, port) as host:
        assert user.open("/a/item/").page.evaluate("window.isRenewed")
        for _ in range(600):
            if not user.page.evaluate(kept, f"/a/files/{old}"):
                break
            user.page.wait_for_timeout(100)
    assert [user.page.evaluate(kept, f"/{name}/files/{old}") for name in "ab"] == [False, True]
    assert sum(size for _, size in host.sent) < 1e6
    assert [user.open(f"/{name}/?b=1").page.evaluate("window.isRenewed") for name in "ab"] == [True, None]


def test_an_instructor_says_once_where_her_site_lives(new_user):
    user, home = new_user(on="served"), "https://courses.example.org/irt"
    user.open("/item?model=3pl").press("Share")
    user.fill("Address of your site", "my site")
    expect(user.page.locator("dialog .site")).to_contain_text("That is no web address")
    box = user.page.get_by_role("textbox", name="Address of your site")
    expect(box).to_have_value("my site")
    box.fill(home)
    user.press("Use it")
    expect(user.page.locator("dialog .warning")).to_have_count(0)
    assert violations(user) == []

    later = user.new_tab("/item?model=3pl")
    assert shared_link(later).startswith(f"{home}/item/?model=3pl")
    assert f'src="{home}/item/?' in later.page.get_by_role("textbox", name="Embed code").input_value()
    later.open("/lessons").press("Edit a copy of Impact or bias")
    assert shared_link(later, "Share as a link").startswith(f"{home}/invariance/?")
    later.open("/bank").upload(mine_csv="item,b\nq1,0\nq2,1")
    later.press("Share")
    assert "Your site cannot show “mine.csv”" in later.text("dialog .warning")
    later.fill("Address of your site", "")
    assert "only on this computer" in later.text("dialog .warning")


def test_the_licence_of_each_part_is_in_the_folder(built_site):
    text = (built_site / "licences.txt").read_text(encoding="utf-8").lower().replace("_", "-")
    carried = FROM_PIP | IN_PLOTLY | {name: own for name, own in FROM_NPM.items() if "spdx" not in name}
    assert [name for name, own in carried.items() if not re.search(f"\n{name}[ -]{own}", text)] == []
    assert "mozilla public license" in text and "python software foundation license" in text
    assert re.search(r"\ncalamine \d.*: mit\n", text)  # A crate inside a wheel.
    assert re.search(r"@plotly/d3 .*\n=+\n\ncopyright \(c\) [\d-]+, michael bostock", text)
    assert re.findall(r"<[a-z ]+>|\[yyyy\]", text) == []
    # Their licences are left out.
    assert list((ROOT / "build/site").glob("parts-*/wheels/numpy.libs")) == []


@pytest.mark.thorough
def test_all_that_plotly_has_bundled_is_known(tmp_path):
    """Its script names each source in a comment, until it is minified."""
    package = f"plotly.js@{FROM_NPM['plotly.js-basic-dist-min']}"
    if not shutil.which("npm") and not os.environ.get("CI"):
        pytest.skip("There is no npm.")
    subprocess.run([tool("npm"), "pack", package], cwd=tmp_path, check=True, capture_output=True)
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as archive:
        script = archive.extractfile("package/dist/plotly-basic.js").read().decode()
    assert set(re.findall(r"// .*node_modules/((?:@[^/]+/)?[^/]+)/", script)) == set(IN_PLOTLY)
