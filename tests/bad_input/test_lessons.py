"""Whatever a lesson or a student's file holds, it opens or is refused with the reason."""

import json

from hypothesis import given
from hypothesis import strategies as st

from irt_explorer.live.nodes import to_json
from irt_explorer.live.page import Upload
from irt_explorer.pages.lessons import format, gradebook
from irt_explorer.pages.lessons.marking import marked
from tests.bad_input.damage import damaged
from tests.bad_input.pressing import opened_or_explained
from tests.bad_input.values import JUNK, NUMBERS
from tests.showing import show, texts
from tests.students import a_class, handed_in


@given(damaged([format.write(lesson) for lesson in format.shipped().values()]))
def test_any_lesson_file(content):
    opened_or_explained("/lessons", [("lesson.json", content)], ["open=2"], [])


@given(damaged([format.pack(lesson).encode() for lesson in format.shipped().values()]), st.integers(1, 9))
def test_any_lesson_link(packed, step):
    banner = " ".join(texts(show(f"/?lesson=own&step={step}", fragment=packed.decode("latin-1"))["banner"]))
    assert " / " in banner or "cut short or damaged" in banner


HOMEWORK = [
    a_class(1)[0][1],
    handed_in("P02", format.shipped()["tour"], 7, {}),
]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | NUMBERS | JUNK,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NUMBERS, inner, max_size=2),
    max_leaves=4,
)


@st.composite
def with_an_odd_field(draw):
    fields = json.loads(draw(st.sampled_from(HOMEWORK)))
    return json.dumps(fields | {draw(st.sampled_from(list(fields))): draw(ANY_JSON)}).encode()


@given(st.lists(damaged(HOMEWORK) | with_an_odd_field(), min_size=1, max_size=3))
def test_any_homework_file_is_marked_or_named(contents):
    upload = Upload("", [(f"{k}.json", x) for k, x in enumerate(contents)], lambda share, text: None)
    found = marked(upload)
    assert len(found.students) + len(found.skipped) == len(contents)
    assert all(why.endswith(".") for _, why in found.skipped)
    assert to_json(gradebook.table(None, upload).rows)
