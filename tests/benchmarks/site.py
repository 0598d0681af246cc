"""The static site, beside the served app"""

import asyncio
import json
import statistics
from functools import partial

from irt_explorer.live.links import read_link
from irt_explorer.pages.lessons.format import shipped
from irt_explorer.pages.lessons.player import Playing
from irt_explorer.site import SITE
from irt_explorer.static import answering
from irt_explorer.static.building import build
from tests.servers import ROOT, hosting, serving

from . import drag_timer
from .drag_timer import CURVES
from .dragging import FIVE
from .measuring import chromium, report, seconds
from .waiting import first_plot

SWEEPS = [
    ("/", "b"),
    (f"{FIVE}&match=right", "f2"),
    ("/item?model=grm&ogive=normal", "b"),
    ("/invariance?view=groups", "shift"),
    ("/sum-scores?view=sums&model=grm", "a2"),
    ("/plan?view=items&kind=choice", "items"),
    ("/bank", "cut"),
]
REPEATS = 15
# Until the reply has been parsed in the page.
TIMED_SWEEP = """async (asked) => {
  const start = performance.now();
  await irt.transport.sweep(asked);
  return performance.now() - start;
}"""


def until_live(page, url):
    page.goto(url, wait_until="commit")
    return page.wait_for_function(
        "(curves) => document.querySelector(curves) && !document.querySelector('.starting')"
        " && performance.now()",
        arg=CURVES,
        timeout=120_000,
    ).json_value()


def first_visit(browser, host):
    """With an empty cache: milliseconds and megabytes until it is live, and megabytes in all."""
    host.sent.clear()
    with browser.new_context() as context:
        live = until_live(page := context.new_page(), f"{host.url}/")
        early = sum(size for _, size in host.sent)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        return live, early / 1e6, sum(size for _, size in host.sent) / 1e6


def sweeps(page):
    for address, slider in SWEEPS:
        path, _, query = address.partition("?")
        asked = {"page": path, "scene": query, "slider": slider, "documents": {}}
        ours = statistics.median(page.evaluate(TIMED_SWEEP, asked) for _ in range(REPEATS))
        native = 1000 * seconds(partial(answering.sweep, json.dumps(asked)), REPEATS)
        text = f"{ours:.0f} ms, {ours / native:.1f} times the native {native:.0f} ms"
        report(f"sweep of {slider} on {address.replace(FIVE, '/?…')}", text, ours <= 3 * native)


async def drag_on(url):
    async with drag_timer.chromium() as browser, drag_timer.dragging(browser, url) as drag:
        (_, move), pace = await drag.lags(), await drag.pace(3)
    text = f"move {move:.0f} ms, {pace.frames_a_second:.1f} frames/s"
    report("drag, five categories, slider b", text, pace.frames_a_second >= 59)


def run(folder):
    build(folder, ROOT / "build/site", tell=lambda text: None)
    name, lesson = next(iter(shipped().items()))
    step = Playing(lesson, name).link(read_link(SITE.pages["/"], "")[0], 1).removeprefix(".")
    with hosting(folder) as host:
        with serving() as server, chromium() as browser:
            for label, address in [("the opening page", "/"), ("a lesson", step)]:
                ours, served = (first_plot(browser, each.url + address) for each in (host, server))
                text = f"{ours:.0f} ms, {ours / served:.2f} of the served app's {served:.0f} ms"
                report(f"first plot of {label}", text, ours <= served)
            visits = [first_visit(browser, host) for _ in range(3)]
            live, early, total = map(statistics.median, zip(*visits, strict=True))
            report("live, on a first visit", f"{live / 1000:.1f} s", live <= 4000)
            text = f"{early:.1f} MB until live, {total:.1f} MB with all for offline"
            report("from a host that does not compress", text, early <= 9.2 and total <= 11.3)
            until_live(page := browser.new_page(service_workers="block"), f"{host.url}/")
            sweeps(page)
        asyncio.run(drag_on(host.url + FIVE))
