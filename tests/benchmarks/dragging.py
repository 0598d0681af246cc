"""Dragging, beside a plain Dash app"""

import asyncio

from tests.servers import serving

from .drag_timer import measure
from .measuring import BASELINE, bank_file, report

FIVE = "/?steps=-1.5,-0.5,0.5,1.5"
ELEVEN = "/?a=2&steps=-2.7,-2.1,-1.5,-0.9,-0.3,0.3,0.9,1.5,2.1,2.7"
INK = "~".join(
    "left-categories" + "".join(f",{x / 2 - 3.5},{(k + 3 * (x % 2)) / 50}" for x in range(15))
    for k in range(40)
)
OTHERS = [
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


def run(folder):
    with serving(BASELINE) as peer:
        baseline = asyncio.run(measure(peer.url))
    report("plain Dash", str(baseline))

    def drag(label, address, handle="#range-b", **options):
        is_stepped = address.startswith(("/plan", "/bank?view=form"))
        found = asyncio.run(measure(server.url + address, handle, is_stepped=is_stepped, **options))
        ratio = found["step_ms"] / baseline["step_ms"]
        text = (
            f"move {found['step_ms']:.0f} ms ({ratio:.2f} of baseline), first {found['first_ms']:.0f} ms,"
            f" {found['drag_fps']:.1f} frames/s of {found['frame_ms']:.1f} ms each"
        )
        report(label, text, ratio <= 0.2 and found["drag_fps"] >= 58)

    with serving() as server:
        drag("five categories, slider b", FIVE)
        drag("the same, 100 ms away", FIVE, delay_ms=100)
        drag("eleven categories", ELEVEN)
        for case in OTHERS:
            drag(*case)
        for name in ("cut", "b"):
            drag(f"/bank, 500 items, slider {name}", "/bank", f"#range-{name}", upload=bank_file(folder, 500))
        for name in ("size", "high"):
            address, file = "/bank?view=form", bank_file(folder, 500)
            drag(f"/bank, form of 500 items, slider {name}", address, f"#range-{name}", upload=file)
