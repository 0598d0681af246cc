"""Invariance and Sum scores open each view with a question, and give the field's terms on request."""

import json
import re
from pathlib import Path

import pytest

from irt_explorer.live.page import frame_of
from irt_explorer.live.requests import Request
from irt_explorer.shell.focusing import sliders_of
from irt_explorer.shell.parts import can_be_hidden, can_be_shown
from irt_explorer.site import PAGES, SITE
from tests.browser.views import VIEWS
from tests.showing import show, texts

EXAMPLES = [
    f"{path}?{query}" for path in ("/invariance", "/sum-scores") for query in PAGES[path].presets.values()
]
PLANS = [view for view in VIEWS if view.startswith("/plan")]
JARGON = (
    r"sufficien|stochastic|nonparametric|homogene|objectivity|distribution function|density|impact|\bDIF\b"
    r"|Stocking|Andrich|\bIRF\b|asymptote|discrimination|N\(0, 1\)|Guttman|OPLM"
)
RELEASED = json.loads((Path(__file__).parents[1] / "data/stored_names_v2.json").read_bytes())


def unfolded(node):
    """A tree without what is on request."""
    if not isinstance(node, list):
        return node
    return None if node[0] == "details" else [*node[:2], *map(unfolded, node[2:])]


@pytest.mark.parametrize("address", [*EXAMPLES, "/bank?view=adaptive", *PLANS])
def test_a_view_asks_one_question_and_shows_no_jargon(address):
    frame = show(address)["frame"]
    assert len(re.findall(r'"opening-question "}, "[^"]+\?"', json.dumps(frame))) == 1
    assert re.findall(JARGON, " ".join(texts(unfolded(frame)))) == []


@pytest.mark.parametrize("address", RELEASED)
def test_other_words_have_changed_no_name_that_a_lesson_may_store(address):
    frame = frame_of(SITE.scene(Request(*address.split("?")))[0])
    sliders, facts = (f"slider {x}" for x in sliders_of(frame)), (f"fact {x}" for x in frame.facts)
    assert {*can_be_shown(frame), *can_be_hidden(frame), *sliders, *facts} >= set(RELEASED[address])
