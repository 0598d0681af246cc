"""Everything else that a person waits for, in the page"""

import statistics
import time
from urllib.request import urlopen

import psutil

from tests.servers import serving

from .drag_timer import CURVES
from .measuring import BASELINE, bank_file, chromium, report, responses_file, seconds

# In the page, so that the test driver's own delays are left out.
UNTIL_DRAWN = """async (act) => {
  const start = performance.now();
  eval(act);
  do await new Promise(requestAnimationFrame); while (!irt.requests.isSettled());
  return performance.now() - start;
}"""


def start_up(*command):
    def once():
        start = time.perf_counter()
        with serving(*command) as server:
            urlopen(server.url).read()
            return time.perf_counter() - start

    return statistics.median(once() for _ in range(3))


def first_plot(browser, url):
    def once():
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(url, wait_until="commit")
            return page.wait_for_function(
                "(curves) => document.querySelector(curves) && performance.now()", arg=CURVES
            ).json_value()

    return statistics.median(once() for _ in range(5))


def command_to_first_plot(browser, *command):
    def once():
        with browser.new_context() as context:
            page, start = context.new_page(), time.perf_counter()
            with serving(*command) as server:
                page.goto(server.url, wait_until="commit")
                page.wait_for_function("(curves) => document.querySelector(curves)", arg=CURVES)
                return time.perf_counter() - start

    return statistics.median(once() for _ in range(3))


def large_bank(page, server, path):
    """What each step costs the server, the first time and again, and how much travels for it."""
    process, finished = psutil.Process(server.process.pid), []

    def cost(script):
        finished.clear()
        before = sum(process.cpu_times()[:2])
        with page.expect_request_finished(timeout=300_000):
            page.evaluate(UNTIL_DRAWN, script)
        page.wait_for_timeout(200)
        bodies = (part.header_value("content-length") for x in finished for part in (x, x.response()))
        return sum(process.cpu_times()[:2]) - before, sum(int(size or 0) for size in bodies)

    def step(label, script, most_seconds, between=""):
        first, _ = cost(script.replace("TURN", "1"))
        costs = []
        for turn in "234":
            page.evaluate(UNTIL_DRAWN, between.replace("TURN", turn))
            costs.append(cost(script.replace("TURN", turn)))
        cpu, size = map(statistics.median, zip(*costs, strict=True))
        text = f"{cpu:.2f} CPU s and {size / 1000:.0f} kB; the first time {first:.2f} CPU s"
        report(f"/bank, 20,000 items, {label}", text, cpu <= most_seconds and size <= 200_000)

    def sending(step):
        return f"irt.dragging.prepare(); irt.requests.send({step})"

    page.goto(f"{server.url}/bank")
    upload(page, path)
    page.on("requestfinished", lambda request: finished.append(request))
    choosing = sending("{changes: {item: 'QTURN'}}")
    step("choose an item", choosing, 0.11)
    step("drop an item", sending("{action: ['drop', ['Q1TURN']]}"), 0.11)
    step("point at the cut", "irt.dragging.prepare('cut')", 0.3, choosing)
    page.evaluate(UNTIL_DRAWN, sending("{changes: {view: 'adaptive', who: 'person'}}"))
    for name in ("theta", "length"):
        step(
            f"adaptive, point at {name}",
            f"irt.dragging.prepare('{name}')",
            0.14,
            sending("{changes: {seed: 'TURN'}}"),
        )


def until_drawn(page, script):
    return statistics.median(
        page.evaluate(UNTIL_DRAWN, script.replace("TURN", str(turn))) for turn in range(1, 6)
    )


def typing(slider):
    return f"""const box = document.querySelector('#slider-{slider} .box');
        box.value = 0.TURN;
        box.dispatchEvent(new Event('change', {{bubbles: true}}));"""


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)
    if "/data" in page.url:
        page.get_by_role("button", name="Fit", exact=True).click(timeout=300_000)
    page.get_by_text(path.name, exact=True).wait_for(timeout=300_000)


def export(page, name):
    with page.expect_download(timeout=300_000) as started:
        page.get_by_role("button", name=name, exact=True, include_hidden=True).last.dispatch_event("click")
    started.value.path()


def run(folder):
    ours, theirs = start_up(), start_up(BASELINE)
    report("command, to its first reply", f"{ours:.2f} s ({ours / theirs:.2f} of plain Dash)", ours <= theirs)
    with chromium() as browser, serving() as server, serving(BASELINE) as peer:
        ours, theirs = command_to_first_plot(browser), command_to_first_plot(browser, BASELINE)
        report("command, to its first plot", f"{ours:.2f} s ({ours / theirs:.2f} of plain Dash)")
        ours, theirs = first_plot(browser, server.url), first_plot(browser, peer.url)
        report(
            "first plot, empty cache",
            f"{ours:.0f} ms ({ours / theirs:.2f} of plain Dash)",
            ours <= 1.5 * theirs,
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.url)
        page.wait_for_selector("main")
        report("typed value", f"{until_drawn(page, typing('b')):.0f} ms")
        report(
            "release of a slider",
            f"{until_drawn(page, 'irt.dragging.move(`a`, 1.TURN); irt.dragging.release()'):.0f} ms",
        )
        for name in ("SVG", "PNG", "CSV", "b location"):
            page.keyboard.press("e")
            page.wait_for_selector("dialog")
            report(
                f"export {name.replace('b location', 'HTML')}",
                f"{seconds(lambda name=name: export(page, name), 1):.2f} s",
            )
        for path in ("item", "invariance", "sum-scores", "bank", "data", "lessons"):
            times = [page.evaluate(UNTIL_DRAWN, f"irt.requests.go('./{to}')") for to in (path, "") * 3]
            report(
                f"change of page to /{path}",
                f"{statistics.median(times[::2]):.0f} ms, the first time {times[0]:.0f} ms",
            )

        for count in (40, 5000):
            page.goto(f"{server.url}/bank")
            path = bank_file(folder, count)
            times = {
                "upload": seconds(lambda path=path: upload(page, path), 1),
                "edit": until_drawn(page, typing("b")) / 1000,
            }
            times |= {
                name: seconds(lambda name=name: export(page, name), 1) for name in ("CSV", "xlsx", "Report")
            }
            report(
                f"/bank, {count:,} items", ", ".join(f"{name} {value:.2f} s" for name, value in times.items())
            )
        large_bank(browser.new_page(), server, bank_file(folder, 20_000))
        for persons, items in [(300, 10), (10_000, 30)]:
            page.goto(f"{server.url}/data")
            path = responses_file(folder, persons, items, "grm")
            times = {"upload and analysis": seconds(lambda path=path: upload(page, path), 1)}
            times |= {
                name[2:].lower(): seconds(lambda name=name: export(page, name), 1)
                for name in ("↓ Parameters", "↓ Marks")
            }
            report(
                f"/data, {persons:,} × {items} ratings",
                ", ".join(f"{name} {value:.2f} s" for name, value in times.items()),
            )
