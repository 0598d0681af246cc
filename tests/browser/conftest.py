"""One server, one static site and one Chromium for all the browser tests, and a user who drives them.

A test that is marked `on_both` runs against the server and against the site.
"""

import os
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from irt_explorer.static.building import build
from irt_explorer.static.parts import CannotFetch
from tests.programs import quick_chromium_path
from tests.servers import ROOT, hosting, serving

expect.set_options(timeout=20_000)


class User:
    def __init__(self, page, base):
        self.page, self.base = page, base

    def open(self, address):
        self.page.goto(address if address.startswith(("http", "file")) else self.base + address)
        self.arrive()
        return self

    def arrive(self):
        self.page.wait_for_selector("main")

    def new_tab(self, address):
        return type(self)(self.page.context.new_page(), self.base).open(address)

    def reload(self):
        self.page.reload()
        self.arrive()
        self.settle()
        return self

    def slow_line(self, latency=300, upload=-1):
        devtools = self.page.context.new_cdp_session(self.page)
        devtools.send("Network.enable")
        conditions = {
            "offline": False,
            "latency": latency,
            "downloadThroughput": -1,
            "uploadThroughput": upload,
        }
        devtools.send("Network.emulateNetworkConditions", conditions)

    @contextmanager
    def holding_back(self, route):
        """Requests wait until the block ends, as they do on a very slow line."""
        waiting = []
        self.page.route(f"**/{route}", lambda request: waiting.append(request))
        yield waiting
        for request in waiting:
            request.continue_()
        self.page.unroute(f"**/{route}")

    def click(self, name, role="button", nth=0, **options):
        """Without waiting for what follows."""
        self.reach(name, role).nth(nth).click(**options)

    def reach(self, name, role="button"):
        """A control, after opening the menus and folds that it lies in."""
        shown = self.page.get_by_role(role, name=name, exact=True)
        anywhere = self.page.get_by_role(role, name=name, exact=True, include_hidden=True)
        if not shown.count() and anywhere.count():
            whole = "ancestor::*[contains(@class, 'everything')]/preceding-sibling::details[not(@open)]"
            for place in (whole, "ancestor::details[not(@open)]"):
                summary = anywhere.first.locator(f"xpath={place}/summary")
                if summary.is_visible():
                    summary.click()
        return shown

    def export(self):
        self.press("Share")
        self.press("Export")

    def settle(self):
        self.page.wait_for_function(
            "() => irt.requests.isSettled() && !document.querySelector('[aria-busy=true]')"
        )

    def press(self, name, role="button", nth=0):
        self.click(name, role, nth)
        self.settle()

    def choose(self, label, option):
        self.reach(label, "combobox").select_option(label=option)
        self.settle()

    def fill(self, box, text):
        box = self.reach(box, "textbox") if isinstance(box, str) else box
        box.fill(text)
        box.blur()
        self.settle()

    def type(self, slider, text):
        self.fill(self.page.locator(f"#slider-{slider} .box"), text)

    def value(self, slider):
        return self.page.locator(f"#slider-{slider} .box").input_value()

    def hold(self, selector, by, sweep=True):
        """Press in the middle of something and move it sideways, without letting go."""
        target = self.page.locator(selector).first
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + by, y, steps=4)
        self.page.wait_for_selector("[data-moving]")
        if sweep:
            self.wait_for_a_sweep()
        self.page.wait_for_timeout(250)

    def wait_for_a_sweep(self):
        self.page.wait_for_function(
            "() => performance.getEntriesByType('resource').some(e =>"
            " /_sweep(?!.*position=)/.test(e.name) && e.responseStatus == 200)"
        )

    def let_go(self):
        self.page.mouse.up()
        self.settle()

    def upload(self, **files):
        self.choose_files(**files)
        self.finish()

    def fit(self, **files):
        """Accept the preview of some responses, after opening them if they are given."""
        if files:
            self.upload(**files)
        self.click("Fit")
        self.page.wait_for_selector(".preview", state="detached")
        self.finish()

    def choose_files(self, **files):
        payloads = [
            {
                "name": name.replace("_", "."),
                "mimeType": "text/plain",
                "buffer": content if isinstance(content, bytes) else content.encode(),
            }
            for name, content in files.items()
        ]
        self.page.locator("input[type=file]").last.set_input_files(payloads)

    def finish(self):
        """Wait for a task."""
        self.page.wait_for_selector("progress", state="detached", timeout=180_000)
        self.page.wait_for_timeout(150)
        self.settle()

    def download(self, name):
        with self.page.expect_download(timeout=120_000) as started:
            self.reach(name).last.click()
        return Path(started.value.path())

    def text(self, selector):
        return " ".join(self.page.locator(selector).first.inner_text().split())

    @property
    def notice(self):
        return self.page.locator(".messages [role=alert]")

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def probabilities(self, column=0):
        return [
            row.locator(".number").nth(column).inner_text()
            for row in self.page.locator(".categories > div").all()
        ]

    def crosshair_values(self):
        return self.page.locator("[data-values]").evaluate_all(
            "(all) => all.map((e) => JSON.parse(e.dataset.values))"
        )

    def drawing(self, within="main"):
        """All that is drawn or written in part of the page."""
        return self.page.locator(within).evaluate(
            """(root) => ({
                paths: [...root.querySelectorAll("path[data-curve]")]
                    .map((p) => p.getAttribute("d")).filter(Boolean),
                marks: [...root.querySelectorAll(".mark[style*=translate]")]
                    .map((m) => [m.style.transform, m.textContent]),
                text: root.innerText,
            })"""
        )


class Visitor(User):
    """A user of the static site. Her line is the one between the page and its workers."""

    _LINE = """
        window.line = { latency: 0, held: null, sent: [] };
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message) {
            const send = () => setTimeout(() => post.call(this, message), line.latency);
            line.sent.push(message);
            this.addEventListener("message", () => {
                if (message.verb === "sweep" && !/"position":/.test(message.asked)) performance.mark("sweep");
            }, { once: true });
            line.held ? line.held.push(send) : send();
        };"""

    def __init__(self, page, base):
        super().__init__(page, base)
        page.add_init_script(self._LINE)

    def arrive(self):
        self.page.wait_for_selector("main", timeout=120_000)
        self.page.wait_for_selector(".starting", state="detached", timeout=120_000)

    def slow_line(self, latency=300):
        self.page.evaluate("(latency) => line.latency = latency", latency)

    @contextmanager
    def holding_back(self, route):
        self.page.evaluate("line.held = []")
        yield
        self.page.evaluate("line.held.forEach((send) => send()); line.held = null")

    def wait_for_a_sweep(self):
        self.page.wait_for_function("() => performance.getEntriesByName('sweep').length")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("on_both"):
        served_only = metafunc.definition.get_closest_marker("served_only")
        site = [] if served_only else [pytest.param("site", marks=pytest.mark.on_site)]
        metafunc.parametrize("target", ["served", *site])


@pytest.fixture
def target():
    return "served"


@pytest.fixture(scope="session")
def built_site(tmp_path_factory, worker_id):
    """The test processes share one build."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "host" / "my course" / "irt"
    try:
        with FileLock(ROOT / "build/site.lock"):
            if not folder.exists():
                build(folder, ROOT / "build/site")
    except CannotFetch as reason:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(reason))
    return folder


@pytest.fixture(scope="session")
def site(built_site):
    with hosting(built_site.parents[1]) as host:
        yield host._replace(url=f"{host.url}/my%20course/irt")


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=quick_chromium_path())


@pytest.fixture
def new_user(browser, target, request):
    """Makes users with browsers of their own. None may meet a script error or contact another host."""
    contexts, faults = [], []

    def make(base=None, on=target, **options):
        base = base or request.getfixturevalue("site" if on == "site" else "server").url
        # Keeping the site for visits offline takes time, and has tests of its own.
        usual = {"viewport": {"width": 1280, "height": 720}, "service_workers": "block"}
        context = browser.new_context(**usual | options)
        contexts.append(context)
        page = context.new_page()
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on(
            "request",
            lambda sent: (
                sent.url.startswith("http")
                and urlsplit(sent.url).hostname != "127.0.0.1"
                and faults.append(sent.url)
            ),
        )
        return (Visitor if on == "site" else User)(page, base)

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def user(new_user):
    return new_user()
