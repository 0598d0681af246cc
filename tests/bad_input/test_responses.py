"""Whatever a file of responses holds, it opens or is refused with the reason."""

import json

from hypothesis import given
from hypothesis import strategies as st

from irtcore.files.sheets import xlsx_bytes
from tests.bad_input.damage import damaged, damaged_inside, overwritten, retyped
from tests.bad_input.pressing import carried_out, opened_or_explained, press_around
from tests.bad_input.values import JUNK
from tests.irtcore.files import exports
from tests.servers import ROOT
from tests.showing import assert_sound, run_task, show, texts

DATA = ROOT / "tests/data"
RESPONSES = [
    b"".join((DATA / name).read_bytes().splitlines(keepends=True)[:rows])
    for name in ("ratings.csv", "sim_2pl.csv")
    for rows in (3, 9, 60)
] + [b"id;a;b\nx;1;0\ny;0;1\nz;1;1\n", xlsx_bytes([["a", "b", "c"], [0, 1, 1], [1, 0, 1], [1, 1, 0]])]


@given(
    damaged(RESPONSES),
    st.sampled_from(
        [
            {},
            {"stray_codes": "answers", "odd_columns": "keep"},
            {"stray_codes": "missing", "odd_columns": "drop"},
        ]
    ),
)
def test_any_response_file(content, answers):
    views = ["view=fits&left=pcm", "view=diagnostics", "view=sums"]
    opened_or_explained("/data", [("data.csv", content)], views, [answers], "fit")


def plain(ending):
    return (DATA / f"files/responses/plain.{ending}").read_bytes()


@given(
    st.one_of(
        *(overwritten(plain(ending)) for ending in ("sav", "dta", "xls")),
        *map(damaged_inside, [plain("ods"), RESPONSES[-1]]),
    )
)
def test_any_workbook_or_file_of_spss_or_stata(content):
    opened_or_explained("/data", [("data", content)], ["view=findings"], [{}], "fit")


def steps_in(node, parts):
    if isinstance(node, list):
        props, options = node[1], [x[1].get("value") for x in node[2:] if isinstance(x, list)]
        if "data-revises" in props:
            step = json.loads(props["data-revises"])
            typed = {"select": [st.sampled_from(options or [""])], "input": [JUNK | st.just("B D A C")]}
            yield step, [parts] * 2 if step[0] == "span" else typed.get(node[0], [])
        for child in node[2:]:
            yield from steps_in(child, parts)


EXPORTS = [
    *(exports.zipgrade(), exports.canvas(), exports.canvas_new_quizzes(), exports.microsoft_forms()),
    *(exports.google_forms(), exports.moodle_grades(), exports.moodle_responses(), exports.blackboard()),
    *(exports.bubble_sheets(), exports.by_hand(), exports.with_key_rows()),
]
SAMPLES = [
    x.read_bytes() for x in sorted((DATA / "files/responses").glob("*.*")) if x.suffix in (".csv", ".dat")
]


def fitted_after_a_preview(content, data, presses):
    """The documents, if the file opens once anything has been pressed in its preview."""
    files = [("data.csv", content)]
    if not (dialog := run_task("/data", files, ["open"])["dialog"]):
        return {}
    if "data-draft" not in dialog[1]:
        assert "This file was not read" in texts(dialog)
        return {}
    draft = json.loads(dialog[1]["data-draft"])
    titles = st.sampled_from([column["title"] for column in draft["outline"]["columns"]])
    for _ in range(presses):
        step, more = data.draw(st.sampled_from(list(steps_in(dialog, titles))))
        action = ["revise", draft, json.loads(dialog[1]["data-answers"]), *step, *map(data.draw, more)]
        dialog = show("/data", action=action)["dialog"]
    views = [f"view={x}" for x in ("findings", "items", "marks", "persons", "fits", "diagnostics", "sums")]
    return opened_or_explained("/data", files, views, [json.loads(dialog[1]["data-answers"])], "fit")


@given(damaged(SAMPLES), st.data())
def test_any_response_file_and_anything_pressed_in_its_preview(content, data):
    fitted_after_a_preview(content, data, 4)


@given(retyped(EXPORTS), st.sampled_from(["findings", "items", "marks&pass=60"]), st.data())
def test_any_export_of_an_exam_up_to_its_marks_and_anything_pressed_there(rows, view, data):
    files = [("data.csv", content := exports.saved(rows).content)]
    if documents := fitted_after_a_preview(content, data, data.draw(st.integers(0, 1))):
        for task in ("marks", "download-marks", "workbook"):
            done = carried_out(f"/data?view={view}", files, [task], documents)
            assert done["rows"] or done["download"] or done["notice"].endswith((".", "”"))
            assert_sound(done["rows"])
        press_around(data, f"/data?view={view}", files, documents)
