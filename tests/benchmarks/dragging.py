"""Dragging, beside a plain Dash app"""

import asyncio
import re
import sys
import tempfile
from pathlib import Path

from tests.servers import serving

from .drag_timer import chromium, dragging
from .measuring import BASELINE, bank_file, report

FIVE = "/?steps=-1.5,-0.5,0.5,1.5"
ELEVEN = "/?a=2&steps=-2.7,-2.1,-1.5,-0.9,-0.3,0.3,0.9,1.5,2.1,2.7"
INK = "~".join(
    "left-categories" + "".join(f",{x / 2 - 3.5},{(k + 3 * (x % 2)) / 50}" for x in range(15))
    for k in range(40)
)
SLOWDOWN = 4
"""A student's phone, against a laptop."""
DRAGS = [
    ("five categories, slider b", FIVE, "#range-b"),
    ("eleven categories", ELEVEN, "#range-b"),
    *(
        (f"slider {name}", FIVE, f"#range-{name}")
        for name in ("theta", "a", "c", "d", "f1", "f2", "f3", "f4")
    ),
    (
        "under as many strokes as a view holds",
        f"{FIVE}&ink={INK}&spotlight=left-categories,-1,0,1,1",
        "#range-b",
    ),
    ("step handle", FIVE, "[data-drag=f2] rect"),
    ("θ on a plot", FIVE, "#plot-left-categories .ground"),
    ("opening view, with its crowds", "/", "#range-theta"),
    *((f"People, slider {name}", "/?view=people", f"#range-{name}") for name in ("theta", "a", "f2")),
    ("People, eleven categories", f"{ELEVEN}&view=people", "#range-theta"),
    ("from boundaries to answers", "/?view=back", "#range-theta"),
    ("closest match", f"{FIVE}&match=right", "#range-f2"),
    ("cross-reading", f"{FIVE}&view=cross", "#range-b"),
    ("joining", f"{FIVE}&view=join&joined=2", "#range-b"),
    ("/item", "/item?model=grm", "#range-b"),
    ("/invariance", "/invariance?model=3pl&b=-2,-1,0,1,2", "#range-c2"),
    ("/invariance, ratings", "/invariance?view=ratings", "#range-item1f2"),
    ("/invariance, groups", "/invariance?view=groups", "#range-shift"),
    ("/invariance, groups on a rating item", "/invariance?view=groups&kind=rating", "#range-shift"),
    ("/invariance, scales", "/invariance?view=scales", "#range-times"),
    ("/invariance, linking", "/invariance?view=scales&forms=two&by=stocking-lord", "#range-drift"),
    ("/sum-scores", "/sum-scores", "#range-a2"),
    ("/sum-scores, all sums", "/sum-scores?view=sums&model=grm", "#range-a2"),
    *(
        (f"/plan, {title}, slider {name}", f"/plan?{query}", f"#range-{name}")
        for title, query, names in [
            ("answers", "view=answers", ("categories", "b")),
            ("options", "kind=choice", ("options", "items")),
            ("reliability", "view=items", ("reliability", "items", "a")),
            ("pass mark", "view=items&kind=choice&items=40&goal=decisions", ("wrong", "able", "b")),
            ("pilot", "view=pilot&items=40&seed=1", ("persons", "margin", "a")),
        ]
        for name in names
    ),
    *(
        (f"/bank, adaptive test, slider {name}", "/bank?view=adaptive&who=person&length=30", f"#range-{name}")
        for name in ("theta", "given", "length")
    ),
    *(
        (f"/bank, form, slider {name}", "/bank?view=form", f"#range-{name}")
        for name in ("size", "low", "high")
    ),
]


def _cases(folder):
    yield from ((*each, {}) for each in DRAGS)
    yield "five categories, 100 ms away", FIVE, "#range-b", {"delay_ms": 100}
    large = {"upload": bank_file(folder, 500)}
    for name in ("cut", "b"):
        yield f"/bank, 500 items, slider {name}", "/bank", f"#range-{name}", large
    for name in ("size", "high"):
        yield f"/bank, form of 500 items, slider {name}", "/bank?view=form", f"#range-{name}", large


async def _baseline_ms(browser):
    with serving(BASELINE) as peer:
        async with dragging(browser, peer.url) as drag:
            await drag.page.wait_for_timeout(1000)
            (_, move), pace = await drag.lags(quiet_ms=400), await drag.pace(3)
    report("plain Dash", f"move {move:.0f} ms, {pace.frames_a_second:.0f} frames/s of {pace.frame_ms:.0f} ms")
    return move


async def _run(folder, chosen):
    async with chromium() as browser:
        baseline = None if chosen else await _baseline_ms(browser)
        with serving() as server:
            for label, address, handle, options in _cases(folder):
                if chosen and not any(re.search(pattern, label) for pattern in chosen):
                    continue
                options = {**options, "is_stepped": address.startswith(("/plan", "/bank?view=form"))}
                async with dragging(browser, server.url + address, handle, **options) as drag:
                    (first, move), full = await drag.lags(), await drag.pace(1)
                    laptop = await drag.pace(2, SLOWDOWN)
                    await drag.go_on_with_a_phone()
                    phone = await drag.pace(2, SLOWDOWN)
                share = f" ({move / baseline:.2f} of baseline)" if baseline else ""
                text = (
                    f"move {move:.0f} ms{share}, first {first:.0f} ms, {full.frames_a_second:.0f} frames/s"
                    f" of {full.frame_ms:.1f} ms; slowed, {laptop.frames_a_second:.0f} frames/s,"
                    f" and {phone.frames_a_second:.0f} at a phone's size"
                )
                is_smooth = min(each.frames_a_second for each in (full, laptop, phone)) >= 58
                report(label, text, is_smooth and (not baseline or move <= 0.2 * baseline))


def run(folder, chosen=()):
    """Time every drag. With patterns, time only those whose labels match one, and leave out the baseline."""
    asyncio.run(_run(folder, chosen))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch), sys.argv[1:])
