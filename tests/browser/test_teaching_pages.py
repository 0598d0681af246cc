"""Labels, quick clicks and steep curves on the four teaching pages."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.on_both

FIVE = [
    "Strongly disagree",
    "Somewhat disagree",
    "Neither agree nor disagree",
    "Somewhat agree",
    "Strongly agree",
]
SEVEN = [FIVE[0], "Disagree", *FIVE[1:4], "Agree", FIVE[4]]
ELEVEN = [f"A label that is far too long for one line, number {k}" for k in range(11)]
CUT_OFF = """(all) => all.filter((label) => {
    const [text, room] = [label, label.closest(".readout")].map((e) => e.getBoundingClientRect());
    const number = label.closest(".names").nextSibling.getBoundingClientRect();
    const overlaps = text.right > number.left + 1 && text.bottom > number.top + 1;
    return text.right > room.right || overlaps || !label.checkVisibility({ opacityProperty: true });
}).map((label) => label.textContent)"""


@pytest.mark.parametrize("address", ["/?match=right", "/?view=join&joined=2", "/item?model=grm"])
@pytest.mark.parametrize("labels", [FIVE, SEVEN, ELEVEN], ids=len)
def test_labels_are_read_in_full_and_edited(user, address, labels):
    steps = ",".join(str(k / 2 - 2) for k in range(len(labels) - 1))
    user.open(f"{address}&steps={steps}&labels=" + ",".join(f'"{label}"' for label in labels))
    if len(labels) <= 5:
        assert user.page.locator(".readout").evaluate("(e) => e.scrollHeight <= e.clientHeight + 1")
    written = user.page.locator(".editable > span")
    for width in (1280, 390):
        user.page.set_viewport_size({"width": width, "height": 720})
        assert (written.all_inner_texts(), written.evaluate_all(CUT_OFF)) == (labels, [])
    box = user.page.get_by_label("Label of category 1", exact=True)
    box.click()
    box.fill("Hardly")
    box.press("Enter")
    expect(written.nth(1)).to_have_text("Hardly")


@pytest.mark.parametrize(
    ("address", "names", "expected"),
    [
        ("/?view=join", ["Join 0 and 1", "Join 2 and 3"], {"joined": "1,3"}),
        (
            "/sum-scores?model=pcm&x=0,0,0",
            ["Person A, item 1: 0", "Person A, item 1: 0", "Person A, item 3: 0"],
            {"x": "2,0,1"},
        ),
    ],
)
def test_clicks_that_outrun_the_server_all_count(user, address, names, expected):
    user.open(address).page.evaluate(
        "(names) => names.forEach((name) => document.querySelector(`[aria-label='${name}']`).click())", names
    )
    user.settle()
    assert {name: user.query[name] for name in expected} == expected


def test_a_steep_peak_keeps_its_height_during_a_drag(user):
    def height():
        return user.page.locator("#plot-information path.main").evaluate("(path) => path.getBBox().height")

    user.open("/item?model=2pl&a=30&b=0.04")
    before = height()
    for by in (7, 23):
        user.hold("#range-b", by)
        assert height() == pytest.approx(before, rel=0.005)
        user.let_go()
