"""Whatever a file of items holds, it opens or is refused with the reason."""

from hypothesis import given
from hypothesis import strategies as st

from irtcore import read_bank, simulate_responses
from irtcore.files.banks import TEMPLATE
from irtcore.files.sheets import csv_bytes, xlsx_bytes
from tests.bad_input.damage import damaged, retyped
from tests.bad_input.pressing import carried_out, opened_or_explained, press_around
from tests.irtcore.files.exports import saved
from tests.irtcore.files.test_banks import IFILE, SFILE
from tests.servers import ROOT
from tests.showing import run_task

DATA = ROOT / "tests/data"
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


WITH_TOPICS = [
    ["Code", "Topic", "Wording", "model", "a", "b", "step1", "step2"],
    *(
        [101 + i, f"T{i % 3}", f"Question {i}?", "gpcm", 1 + i % 3 / 4, i / 4 - 1, -0.5, 0.5]
        for i in range(8)
    ),
]
_ANSWERED = simulate_responses(read_bank(saved(WITH_TOPICS)), 80, seed=1).to_frame().astype(int)
ANSWERS = [
    ["id", *_ANSWERED.columns[:-1], "New"],
    *([f"P{i}", *row] for i, row in enumerate(_ANSWERED.to_numpy().tolist())),
]


@given(retyped([WITH_TOPICS]), st.sampled_from(["items", "form", "form&size=3&most=1", "test"]), st.data())
def test_any_bank_with_its_owners_columns_and_anything_pressed_on_it(rows, view, data):
    if documents := opened_or_explained("/bank", [saved(rows)], [f"view={view}"], []):
        press_around(data, f"/bank?view={view}", [], documents)


@given(retyped([ANSWERS]), st.data())
def test_any_responses_scored_on_a_bank_or_added_to_it(rows, data):
    files, bank = [saved(rows)], run_task("/bank", [saved(WITH_TOPICS)[:2]], ["open"])["documents"]
    scored = carried_out("/bank", files, ["score"], bank)
    assert scored["download"] or scored["dialog"] or scored["notice"].endswith((".", "”"))
    if fitted := opened_or_explained("/data", files, [], [{}], "fit"):
        held = carried_out("/data", files, ["on-bank"], bank | fitted)
        assert held["dialog"] or held["notice"].endswith((".", "”"))
        press_around(data, "/data", files, bank | fitted, first=held["dialog"])
