"""Whatever comes in, the outcome is a sound page or a clear message. `make fuzz` runs these for longer."""

import io
import json
import zipfile
from pathlib import Path
from urllib.parse import urlencode

from hypothesis import given
from hypothesis import strategies as st

from irt_explorer.live import fields
from irt_explorer.live.links import read_link
from irt_explorer.live.nodes import to_json
from irt_explorer.live.page import Upload
from irt_explorer.live.requests import Request
from irt_explorer.pages.lessons import format, gradebook
from irt_explorer.pages.lessons.marking import marked
from irt_explorer.site import PAGES, SITE
from irtcore.files.banks import TEMPLATE
from irtcore.files.sheets import csv_bytes, xlsx_bytes
from tests.irtcore.files.test_banks import IFILE, SFILE
from tests.showing import assert_sound, run_task, show, texts
from tests.students import a_class, handed_in

DATA = Path(__file__).parent / "data"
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


def actions_in(node):
    if isinstance(node, list):
        if isinstance(node[1].get("data-action"), str) and not node[1].get("disabled"):
            options = (
                [option[1]["value"] for option in node[2:] if option[1]["value"]]
                if node[0] == "select"
                else None
            )
            yield json.loads(node[1]["data-action"]), node[0], options
        for child in node[2:]:
            yield from actions_in(child)


@given(links(), st.data())
def test_any_link_and_anything_pressed_on_it(link, data):
    page, query = link
    reply, documents = show(f"{page.path}?{query}"), {}
    for _ in range(2):
        assert_sound(reply["frame"])
        assert show(f"{page.path}?{reply['query']}", documents=documents)["query"] == reply["query"]
        action, tag, options = data.draw(
            st.sampled_from([*actions_in(reply["frame"]), *actions_in(reply["header"])])
        )
        typed = (
            [data.draw(st.sampled_from(options) if options else NUMBERS | JUNK)]
            if tag in ("input", "select", "textarea")
            else []
        )
        reply = show(f"{page.path}?{reply['query']}", action=[*action, *typed], documents=documents)
        documents |= reply["documents"]
    if sliders := list(read_link(page, reply["query"], documents)[0].sliders):
        request = Request(page.path, reply["query"], documents=documents)
        assert_sound(json.loads(SITE.sweep(request, data.draw(st.sampled_from(sliders)), None)))


@given(st.sampled_from(["/", "/item?hide=1", "/bank"]), st.sampled_from(["ink", "spotlight"]), STROKES | JUNK)
def test_any_stroke(address, tool, stroke):
    reply = show(address, action=[tool, stroke])
    assert_sound(reply["frame"])
    assert show(f"{reply['path']}?{reply['query']}")["notice"] == ""


PIECES = [
    b",",
    b";",
    b"\t",
    b" ",
    b"\n",
    b'"',
    b"NA",
    b"-",
    b"0",
    b"9",
    b"99999",
    b"1e-320",
    b"1e9",
    b".",
    b"a1",
    b"d",
    b"b",
    b"$",
    b"\xff",
    b"\xc2\xb2",
    b"{",
    b"null",
    b"[]",
]


@st.composite
def damaged(draw, samples):
    content = bytearray(draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, max(0, len(content) - 1)))
        content[start : start + draw(st.sampled_from([0, 1, 1, 3, 17, 200]))] = draw(
            st.sampled_from([b"", *PIECES])
        )
    return bytes(content)


def opened_or_explained(address, files, views, answers, task="open"):
    """A refusal says why and changes nothing; what opens can be shown in every view."""
    result = run_task(address, files, [task, *answers])
    if not result["documents"]:
        assert result["dialog"] or result["notice"].endswith((".", "”"))
    for view in views if result["documents"] else ():
        reply = show(f"{address}?{view}", documents=result["documents"])
        assert reply["notice"] == ""
        if not any(b"nan" in content.lower() or b"inf" in content.lower() for _, content in files):
            assert_sound(reply["frame"])


BANKS = [
    *(path.read_bytes() for path in sorted((DATA / "banks").iterdir()) if path.suffix != ".json"),
    csv_bytes(TEMPLATE),
    xlsx_bytes(TEMPLATE),
    IFILE.encode(),
    b"1\tv1\t1\t1\t1\t2\t-1.09\t-1\t2\n1\tv2\t1\t1\t2\t3\t1.5\t-3\t1.5\n",
    b'item,a,location,d,D,steps\nq,1,.5,1,1.7,"0,-1,1"\nr,2,0,.9,1.7,\n',
    b"item;slopes;intercepts\nq;0 1 2;0 1 0\n",
]


@given(
    damaged(BANKS),
    st.none() | damaged([SFILE.encode()]),
    st.sampled_from([{}, {"model": "grm"}, {"model": "gpcm", "other_columns": "ignore"}]),
)
def test_any_bank_file(content, sfile, answers):
    files = [("bank.csv", content), *([("sf.txt", sfile)] if sfile and b"ENTRY" in content else [])]
    opened_or_explained("/bank", files, ["view=review", "view=items", "view=test", "view=map"], [answers])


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


@st.composite
def overwritten(draw, content):
    """Binary formats count their bytes, so these stay in place."""
    content = bytearray(content)
    for _ in range(draw(st.integers(1, 4))):
        content[draw(st.integers(0, len(content) - 1))] = draw(st.sampled_from([0, 1, 2, 48, 127, 128, 255]))
    return bytes(content[: draw(st.none() | st.integers(0, len(content)))])


@st.composite
def damaged_inside(draw, content):
    """The checksums of an archive would stop any damage before it reached the reader."""
    archive, repacked = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    hit = draw(st.sampled_from([name for name in archive.namelist() if name.endswith(".xml")]))
    with zipfile.ZipFile(repacked, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, draw(damaged([archive.read(name)])) if name == hit else archive.read(name))
    return repacked.getvalue()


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


@given(damaged([path.read_bytes() for path in sorted((DATA / "files/responses").glob("*.csv"))]), st.data())
def test_any_response_file_and_anything_pressed_in_its_preview(content, data):
    files = [("data.csv", content)]
    if not (dialog := run_task("/data", files, ["open"])["dialog"]):
        return
    if "data-draft" not in dialog[1]:
        assert "This file was not read" in texts(dialog)
        return
    draft = json.loads(dialog[1]["data-draft"])
    titles = st.sampled_from([column["title"] for column in draft["outline"]["columns"]])
    for _ in range(4):
        step, more = data.draw(st.sampled_from(list(steps_in(dialog, titles))))
        action = ["revise", draft, json.loads(dialog[1]["data-answers"]), *step, *map(data.draw, more)]
        dialog = show("/data", action=action)["dialog"]
    opened_or_explained(
        "/data",
        files,
        [f"view={x}" for x in ("findings", "items", "persons", "fits", "diagnostics", "sums")],
        [json.loads(dialog[1]["data-answers"])],
        "fit",
    )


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
