"""Whatever a link holds, the outcome is a sound page or a clear message."""

import json

from hypothesis import given
from hypothesis import strategies as st

from irt_explorer.live.links import read_link
from irt_explorer.live.requests import Request
from irt_explorer.site import SITE
from tests.bad_input.pressing import actions_in, with_a_value
from tests.bad_input.values import JUNK, STROKES, links
from tests.showing import assert_sound, show


@given(links(), st.data())
def test_any_link_and_anything_pressed_on_it(link, data):
    page, query = link
    reply, documents = show(f"{page.path}?{query}"), {}
    for _ in range(2):
        assert_sound(reply["frame"])
        assert show(f"{page.path}?{reply['query']}", documents=documents)["query"] == reply["query"]
        offered = [*actions_in(reply["frame"]), *actions_in(reply["header"])]
        action = with_a_value(data, *data.draw(st.sampled_from(offered)))
        reply = show(f"{page.path}?{reply['query']}", action=action, documents=documents)
        documents |= reply["documents"]
    if sliders := list(read_link(page, reply["query"], documents)[0].sliders):
        request = Request(page.path, reply["query"], documents=documents)
        assert_sound(json.loads(SITE.sweep(request, data.draw(st.sampled_from(sliders)), None)))


@given(st.sampled_from(["/", "/item?hide=1", "/bank"]), st.sampled_from(["ink", "spotlight"]), STROKES | JUNK)
def test_any_stroke(address, tool, stroke):
    reply = show(address, action=[tool, stroke])
    assert_sound(reply["frame"])
    assert show(f"{reply['path']}?{reply['query']}")["notice"] == ""
