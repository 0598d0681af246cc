"""What may be typed or drawn, and links made of it."""

from urllib.parse import urlencode

from hypothesis import strategies as st

from irt_explorer.live import fields
from irt_explorer.site import PAGES

NUMBERS = st.sampled_from(
    [
        "0",
        "1",
        "-1",
        "0.5",
        "0.99",
        "2",
        "3",
        "-6",
        "40",
        "100",
        "-100",
        "1000",
        "-1000",
        "1e-300",
        "5e-324",
        "0.01",
    ]
)
JUNK = st.sampled_from(
    ["", " ", "x", "1e999", "-", "1,", ",", "<b>", "%", "\0", "٣", "²", '"', "9" * 50]
) | st.text("01.,;-e |", max_size=6)

SKETCHES = (
    JUNK
    | st.lists(
        st.sampled_from(["00", "50", "99", "99", "07", "--", "-1", "٣٣"]), min_size=24, max_size=26
    ).map("".join)
    | st.lists(st.sampled_from(["00", "50", "99", "12", "80", "--"]), min_size=25, max_size=25).map("".join)
)
STROKES = st.lists(
    st.tuples(
        st.sampled_from(["boundaries", "information", "left-boundaries", "left-people", "error", "<b>"]),
        *[st.sampled_from(["0", "0.5", "-3", "999999", "-0.000000001"]) | NUMBERS] * 4,
    ).map(",".join),
    min_size=1,
    max_size=2,
).map("~".join)


def values_for(field):
    if isinstance(field, fields.Choice):
        return st.sampled_from(list(field.options))
    if isinstance(field, fields.Strokes):
        return STROKES
    if isinstance(field, fields.Numbers | fields.Wholes):
        return st.lists(NUMBERS, min_size=1, max_size=5).map(",".join)
    return NUMBERS | st.sampled_from(
        ["Item 2", "Proof 1", "grm", "left-boundaries", "steps-and-disorder", "b=1&a=0"]
    )


@st.composite
def links(draw):
    page = draw(st.sampled_from(list(PAGES.values())))
    chosen = draw(st.lists(st.sampled_from(list(page.all_fields.values())), max_size=9))
    return page, urlencode(
        [(field.name, draw(values_for(field) if draw(st.integers(0, 7)) else JUNK)) for field in chosen]
    )
