"""One server, or several, for a whole room."""

import itertools
import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import Error, expect

from tests.servers import ROOT, free_port, gunicorn, serving, with_wrong_types

needs_gunicorn = pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run on Windows")


@needs_gunicorn
def test_two_processes_take_turns_behind_a_prefix_and_one_restarts(new_user):
    ports, options = [free_port(), free_port()], {"env": os.environ | {"DASH_URL_BASE_PATHNAME": "/irt/"}}
    turns, served = itertools.cycle(ports), set()

    def alternate(route):
        port = next(turns)
        try:
            route.fulfill(response=route.fetch(url=route.request.url.replace(f":{ports[0]}/", f":{port}/")))
            served.add(port)
        except Error:
            route.abort()

    with serving(gunicorn(), ports[0], **options) as first, ExitStack() as second:
        second.enter_context(serving(gunicorn(), ports[1], **options))
        user = new_user(f"{first.url}/irt")
        user.open("/bank?view=items").upload(mine_csv="item,a,b\nq1,2,0\nq2,1,0\nq3,1,0")
        user.page.route("**/*", alternate)
        user.press("Drop q1")
        second.close()
        user.press("Restore q1")
        second.enter_context(serving(gunicorn(), ports[1], **options))
        user.type("a", "4")
        assert user.text("#error-at-cut .number") == "0.816 → 0.471"
        user.press("Item page", "link")
        user.hold("#range-b", 30)
        user.let_go()
        assert user.page.url.startswith(f"{first.url}/irt/item?model=2pl")
        assert (user.open(user.page.url).value("a"), served) == ("4.00", set(ports))
        user.page.unroute_all(behavior="ignoreErrors")


def test_a_lost_connection_shows_a_notice_and_recovers(new_user):
    port = free_port()
    with serving(port=port) as server:
        user = new_user(server.url).open("/")
    for slider, value in [("b", "1"), ("a", "2")]:
        user.page.locator(f"#slider-{slider} .box").fill(value)
        user.page.keyboard.press("Enter")
    expect(user.page.locator(".messages")).to_contain_text("connection to the server is lost")
    with serving(port=port):
        user.settle()
        assert (user.query["b"], user.query["a"]) == ("1", "2")
        expect(user.page.locator(".messages")).to_be_empty()


@pytest.mark.parametrize(
    "path", ["/bundles/stage.js", "/_sweep?page=/&slider=f2&scene=steps%3D-1.5,-0.5,0.5,1.5"]
)
def test_replies_are_compressed_and_cached(server, path):
    with urlopen(Request(server.url + path, headers={"Accept-Encoding": "gzip, deflate"})) as reply:
        assert reply.headers["Content-Encoding"] in ("gzip", "deflate")
        assert "max-age=31536000" in reply.headers["Cache-Control"]
        assert len(reply.read()) < 300_000


def test_it_opens_on_a_computer_that_has_wrong_types_for_files(new_user):
    with serving(with_wrong_types("irt_explorer.command", "--no-browser", "--port", "{port}")) as server:
        user, kinds = new_user(server.url).open("/"), set()
        for address in user.page.locator("script[src], link").evaluate_all(
            "(all) => all.map((e) => e.src ?? e.href)"
        ):
            with urlopen(address) as reply:
                kinds.add((Path(urlsplit(address).path).suffix, reply.headers.get_content_type()))
    assert kinds == {(".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")}


def test_a_large_file_waits_in_the_browser_and_is_sent_once(user):
    sent = []
    user.open("/data").page.on("request", lambda request: sent.append(request.url.rpartition("/")[2]))
    user.page.route("**/_invitation", lambda route: route.fulfill(status=429))
    with user.page.expect_request(lambda _: sent.count("_invitation") > 2):
        user.choose_files(large_csv="q1,q2,q3\n" + "0,1,1\n1,0,1\n1,1,0\n" * 30_000)
    expect(user.page.locator(".messages")).to_contain_text("Waiting for other people's work")
    assert "_task" not in sent
    user.page.unroute_all()
    expect(user.page.locator(".preview")).to_be_visible(timeout=120_000)
    assert sent.count("_task") == 1


def test_a_request_that_the_server_refuses_does_not_block_the_next(user):
    user.open("/").page.route("**/_show", lambda route: route.fulfill(status=500))
    user.type("b", "1")
    expect(user.notice).to_contain_text("would not take that request")
    user.page.unroute_all()
    user.type("a", "2")
    assert user.query["a"] == "2"


@needs_gunicorn
def test_the_longest_scene_drags_reloads_and_shares_under_gunicorn_s_default_limit(new_user):
    labels = [f"{k} " + "Совершенно не согласен 漢字 " * 3 for k in range(11)]
    with serving(gunicorn()) as server:
        user = new_user(server.url).open("/?steps=" + ",".join(str(k / 2 - 2) for k in range(10)))
        for k, label in enumerate(labels):
            user.fill(f"Label of category {k}", label[:80])
        user.press("Pin these curves")
        user.hold("#range-b", 30)
        user.let_go()
        assert len(user.page.url) > 8190
        drawn = user.drawing()
        user.press("Share")
        for address in (user.page.url, user.page.get_by_role("textbox", name="Link").input_value()):
            guest = new_user().open(address)
            assert (guest.drawing()["paths"], guest.text(".messages")) == (drawn["paths"], "")
            expect(guest.page.get_by_label("Label of category 10")).to_have_value(labels[10][:80].strip())


def test_every_part_that_one_script_uses_of_another_exists(user):
    scripts = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "assets").glob("*.js"))
    used = sorted(set(re.findall(r"\birt\.(\w+)\.(\w+)", scripts)))
    assert len(used) > 40
    assert (
        user.open("/").page.evaluate("(used) => used.filter(([part, name]) => !(name in irt[part]))", used)
        == []
    )


def test_a_first_visit_takes_few_requests_and_a_restless_hand_disturbs_none(user):
    sent = []
    user.page.on("request", lambda request: sent.append(request.url))
    user.slow_line(100)
    user.page.goto(user.base, wait_until="commit")
    while not user.page.locator("main").count():
        user.page.mouse.move(600 + len(sent), 5)
        user.page.keyboard.press("Shift")
    user.settle()
    assert user.text(".sentence").startswith("The most likely answer is 1") and len(sent) <= 16
