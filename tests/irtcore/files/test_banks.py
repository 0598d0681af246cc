"""Reading and writing item banks."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from irtcore import Bank, InputError, Item, make_item, model_of, read_bank, write_bank
from irtcore.errors import ChoiceNeeded
from irtcore.files.bank_reading import BankReading
from irtcore.files.banks import TEMPLATE, bank_from, bank_rows
from irtcore.files.cells import File
from irtcore.files.sheets import csv_bytes, xlsx_bytes

BANKS = Path(__file__).parents[2] / "data/banks"
ANSWERS = {
    "mirt_timss_mixed_si.csv": "grm",
    "mirt_science_graded_irt_csv2.csv": "grm",
    "mirt_science_rsm_si.csv": "rsm",
}
TABLE = (
    "item,model,a,b,c,step1,step2,labels\nCafé,3pl,1.5,-0.25,0.2,,,\nEssay"
    " 2,gpcm,0.8,0.5,,-1,1,Poor|Fair|Good\n"
)
IFILE = """; ITEM  Survey
;ENTRY MEASURE ST COUNT SCORE MODLSE G M R NAME
     1   -.9634 1  75.0 209.0    .13 A R . Watch birds
;    2    9999 -3    .0    .0    .00 A R . Deleted one
     3      .50 1  75.0 150.0    .12 A R . Read books
"""
SFILE = "; STRUCTURE\nCATEGORY MEASURE\n1 .00\n2 -.7053 ; CMLE -.70\n3 -.5381\n4 .2757\n5 .9677\n"
WINSTEPS_CURVES = [0.0080, 0.0426, 0.1910, 0.3800, 0.3784]


def read(text, **choices):
    return read_bank(File("bank.csv", text.encode() if isinstance(text, str) else text), **choices)


def only(text, **choices):
    (item,) = read(text, **choices).values()
    return item


@pytest.mark.parametrize(
    "path", [p for p in sorted(BANKS.iterdir()) if p.suffix != ".json"], ids=lambda p: p.name
)
def test_other_programs_files_give_their_own_curves(path):
    if path.name in ANSWERS:
        with pytest.raises(InputError, match='model="grm"'):
            read_bank(path)
    bank, expected = (
        read_bank(path, ANSWERS.get(path.name)),
        json.loads(path.with_suffix(".expected.json").read_text()),
    )
    assert list(bank) == list(expected["items"])
    rounding = expected.get("rounding", 5e-3 if path.suffix == ".txt" else 1e-9)
    for name, curves in expected["items"].items():
        assert_allclose(bank[name].categories(expected["theta"]), curves, atol=rounding)


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ", "),
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", "\n\n,,,,\n"),
        TABLE.replace("-", "−"),
        "Spring pilot, form B\n\n" + TABLE,
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE.replace("item,model,a,b,c,step1,step2", "ITEM,Model,A,B,C,Step 1,STEP_2").replace(
            "gpcm", "GPCM"
        ),
        xlsx_bytes([["A title"], [], *(line.split(",") for line in TABLE.splitlines())]),
    ],
    ids=range(14),
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(content):
    assert dict(read(content)) == {
        "Café": make_item("3pl", a=1.5, b=-0.25, c=0.2),
        "Essay 2": make_item("gpcm", a=0.8, b=0.5, steps=[-1, 1], labels=["Poor", "Fair", "Good"]),
    }


def test_d_is_told_apart_by_its_company_and_its_values():
    item = only("a1,d,g,u\n5.74216,-2.247903,0.3263463,1")
    assert_allclose([item.b, *item.expected([item.b, 0])], [0.3915, 0.6632, 0.3907], atol=5e-5)
    assert only("item,a,d\nq,2,1") == Item(a=2, b=-0.5)
    assert only("ITEM,A,B,C,D\nq,2,1,0.2,0.9") == Item(2, 1, 0.2, 0.9)
    assert only("item,a,b,c,D\nq,2,1,0.2,1.7") == Item(2, 1, 0.2, D=1.7)
    assert only("item,a,b,d,D\nq,2,1,0.9,1.702") == Item(2, 1, d=0.9, D=1.702)
    assert only("item,a,b\nq,2,1", D=1.7) == Item(2, 1, D=1.7)


def test_the_sign_of_unknown_category_parameters_is_asked_for():
    text = "item,model,location,cat1,cat2\nq,pcm,.5,1,-1"
    with pytest.raises(InputError, match=r'sign.*steps="minus"'):
        read(text)
    assert_allclose(only(text, steps="minus").categories(0), [0.3315, 0.5465, 0.1220], atol=5e-5)
    assert_allclose(only(text, steps="plus").categories(0), [0.6285, 0.1402, 0.2312], atol=5e-5)


def test_a_leading_zero_is_a_placeholder_unless_the_user_says_not():
    text = 'item,model,difficulty,thresholds\nq,pcm,-.9634,"0, -.7053, -.5381, .2757, .9677"'
    assert_allclose(only(text).categories(0), WINSTEPS_CURVES, atol=5e-5)
    assert only(text, zero="step").n_categories == 6


def test_a_winsteps_ifile_goes_with_its_sfile():
    files = [File("sf.txt", SFILE.encode()), File("if.txt", IFILE.encode())]
    bank = bank_from(files, reading := BankReading({}))
    assert list(bank) == ["Watch birds", "Read books"]
    assert_allclose(bank["Watch birds"].categories(0), WINSTEPS_CURVES, atol=5e-5)
    assert bank["Read books"].lowest_score == 1
    assert "Deleted one" in reading.notes[0]
    grouped = File("sf.txt", b"3 0 .00\n3 1 -1.00\n3 2 40.00\n3 3 -39.00\n")
    with pytest.warns(UserWarning, match="Deleted one"):
        assert_allclose(read_bank([files[1], grouped])["Watch birds"].steps, [-1, 40, -39])
    with pytest.raises(InputError, match="together with its SFILE"):
        read(IFILE)


def test_a_winsteps_isfile_holds_the_boundaries_themselves():
    step = " CAT STRU MEASURE ERROR CAT-0.5 AT CAT 50%PRB"
    bank = read(
        f";ENTRY STAT MAX CAT BOT+.25{step}{step.replace('AT CAT', 'TOP-.25')}\n"
        "1 1 2 0 -2.28 1 1 -1.06 .15 -1.40 -.22 -1.21 2 2 .61 .15 .95 1.83 .76\n"
        "2 1 1 0 -.90 1 1 .20 .15 .20 1.30 .20 0 0 .00 .00 .00 .00 .00\n"
    )
    assert_allclose(bank["Item 1"].thresholds("cumulative"), [-1.21, 0.76], atol=0.006)
    assert_allclose(bank["Item 1"].thresholds("half-point"), [-1.40, 0.95], atol=0.006)
    assert bank["Item 2"].locations.tolist() == [0.2]


RATINGS = """; QUESTION  Trees
;ENTRY MEASURE ST COUNT SCORE MODLSE IN.MSQ RMSR G M R NAME
     1     .40  1 100.0 120.0    .15   1.00  .67 1 R . oak
"""
HEADING = "; STRUCTURE-THRESHOLD MEASURE ANCHOR FILE\n; CATEGORY  Rasch-Andrich threshold\n"
THRESHOLDS = HEADING + " 0 .00\n 1 -.50\n 2 .50\n"
PERSONS = RATINGS.replace(" G M R", "").replace(" 1 R .", "").replace("120.0", "60.0").replace(".15", ".22")


def read_together(*texts):
    return read_bank([File("winsteps.txt", text.encode()) for text in texts])


@pytest.mark.parametrize(
    "sfile",
    [
        HEADING + " 0 .00\n 1 -1.00\n 2 41.00 ; NULL\n 3 -40.00\n",
        HEADING + " 0 .00 ; .00 ; CMLE\n 1 -1.00 ; -.9\n 2 41.00 ; 40.8 ; NULL\n 3 -40.00 ; -39.9\n",
        '"CATEGORY","MEASURE"\n0,.00\n1,-1.00\n2,41.00\n3,-40.00\n',
        "CATEGORY;MEASURE\n0;0\n1;-1,00\n2;41,00\n3;-40,00\n",
    ],
)
def test_an_sfile_may_have_comments_or_separators(sfile):
    assert read_together(RATINGS, sfile)["oak"].steps.tolist() == [-1, 41, -40]


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ([THRESHOLDS], "together with its IFILE"),
        (['"CATEGORY","MEASURE"\n0,.00\n1,-.50\n2,.50\n'], "together with its IFILE"),
        ([RATINGS, HEADING + " 0 .00\n 1 .00\n"], "too few categories"),
        ([RATINGS.replace("1 R .", "1 S ."), THRESHOLDS], "MODELS=R"),
        ([RATINGS.replace(".40", "4.00").replace(".15", "1.50"), THRESHOLDS], "user units"),
        ([PERSONS.replace("QUESTION", "Person")], "PFILE"),
        ([PERSONS.replace("QUESTION", "PUPIL")], "PFILE.*look_alikes"),
        ([RATINGS.replace("120.0", "10.0").replace(".15", ".27")], "SFILE.*rasch"),
        ([";ENTRY STAT MAX CAT BOT+.25 CAT STRU MEASURE\n1 1 1 0 -1.80 1 1 .40\n"], "does not fit"),
    ],
)
def test_winsteps_files_that_would_give_other_curves_are_not_read(texts, reason):
    with pytest.raises(InputError, match=reason):
        read_together(*texts)


def test_an_anchored_item_that_nobody_answered_is_no_sign_of_ratings():
    assert only(";ENTRY MEASURE ST COUNT SCORE MODLSE\n1 .40 2 .0 .0 .00\n") == Item(b=0.4)


def test_flexmirt_stores_partial_credit_and_nominal_items_as_trends():
    """With three categories, the trends are 0, 1, 2 and 0, 1, 0."""
    rows = "1 q 1 1 3 3 0 1 0 2 0 -1 3\n1 r 1 1 3 3 0 1 .5 2 0 -1 3\n"
    bank = read(rows.replace(" ", "\t"))
    assert model_of(bank["q"]) == "gpcm"
    for name, logits in {"q": [0, 2 + 2, 4 - 2], "r": [0, 3 + 2, 4 - 2]}.items():
        assert_allclose(bank[name].categories(1), np.exp(logits) / np.exp(logits).sum())
    with pytest.raises(InputError, match="other contrasts"):
        read(rows.replace("2 0 -1", "2 1 -1"))


def test_flexmirt_stores_intercepts_and_the_logit_of_guessing():
    bank = read(
        "1\tv1\t1\t1\t1\t2\t-1.0986123\t-1\t2\n1\tv2\t1\t1\t2\t3\t1.5\t-3\t1.5\n0\tGroup1\t1\t1\t0\t0.0\t1.0\n"
    )
    assert_allclose([bank["v1"].a, bank["v1"].b, bank["v1"].c], [2, 0.5, 0.25], atol=1e-7)
    assert (model_of(bank["v2"]), bank["v2"].locations.tolist()) == ("grm", [-1, 2])


def test_console_output_that_wraps_is_put_together():
    text = (
        "$items\n  a1 ak0 ak1 ak2 d0\nMy item 2 0 1 2 0\nq2 1 0 1 2 0\n d1 d2\nMy item 2 0\nq2 1"
        " 1\n\n$means\nF1\n0\n"
    )
    assert read(text)["My item"] == make_item("gpcm", a=2, steps=[-1, 1])


def test_write_csv_of_the_whole_coef_list():
    assert only('"","items.a1","items.d","items.g","items.u","means","F1"\n"q",2,1,0,1,0,1.1') == Item(
        a=2, b=-0.5
    )


def test_utf_8_is_never_taken_for_a_windows_encoding():
    assert dict(read('"a1","d","g","u","Remarks",""\n2,−1,0,1,fine,题')) == {"题": Item(a=2, b=0.5)}


def test_mixed_answers_settle_a_mixed_file():
    bank = read("item,a,b1,b2\nx,1,-1,1\ny,1,1,-1", model={"x": "grm", "y": "gpcm"})
    assert [item.dichotomization for item in bank.values()] == ["cumulative", "adjacent"]


ELEVEN = "item,a,b\n" + "".join(f"q{row},{'abc' if row == 7 else 1},0\n" for row in range(2, 13))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (ELEVEN, "Row 7, column “a”, holds “abc”"),
        ("item,a,b\nq,,0\nr,1,0", "Row 2, column “a”, has no value"),
        ("item,a,b\nq,1,5,0,25\nr,1,0", "Row 2 has more cells"),
        ("item,a1,a2,d\nq,1,1,0", "several dimensions"),
        ("item,model,a,b\nq,rasch,1.4,0", "column “a”: a rasch item has a = 1"),
        ("item,model,a,b\nq,5pl,1,0", "column “model”"),
        ("item,model,a,b,c\nq,3pl,1,0,25", "column “c”.*between 0 and 1"),
        ("item,model,a,b1,b2\nq,grm,1,1,-1", "Row 2, item “q”.*negative probability"),
        ("item,model,a,b1,b2,b3\nq,grm,1,-1,,1", "column “b2”, has no value"),
        ("item,b\nq,0\nq,1", "Row 3 repeats the name"),
        ("item,b,steepness\nq,0,1.3", "“steepness”"),
        ('item,b\n"q,0\nr,1\ns,2\n', "never closed"),
        ("item,b,labels\nq,0,a|b|c", "3 labels for 2 categories"),
        (",xsi,se.xsi\nq,1,0.1", "item_irt"),
        ("1\tv1\t1\t2\t2\t2\t0.3\t1.0\t0.5", "2 dimensions"),
        (";ENTRY MEASURE COUNT SCORE\n1 512.3 100 50", "user units"),
        ("0,1,1\n1,0,1", "No item parameters"),
        ("item,a,b", "no items"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a text or xlsx"),
        (b"PK\x03\x04 broken", "damaged"),
    ],
)
def test_a_fault_is_named(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text)


def test_limits_are_refused():
    with pytest.raises(InputError, match="20,000 items"):
        read("item,b\n" + "".join(f"q{i},0\n" for i in range(20_001)))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 21 * 2**20)
    for content in (packed.getvalue(), b"x" * 21 * 2**20):
        with pytest.raises(InputError, match="20 MB"):
            read(content)


numbers = st.floats(-5, 5).map(lambda x: x + 0.0)
texts = (
    st.text(st.sampled_from("ab1 ,;|\"'=+-@é<>θ."), min_size=1, max_size=8)
    .map(lambda t: " ".join(t.split()))
    .filter(bool)
)


@st.composite
def any_items(draw):
    steps = draw(st.lists(numbers, min_size=1, max_size=4))
    scoring = {
        "labels": draw(st.just(()) | st.tuples(*[texts] * (len(steps) + 1))),
        "lowest_score": draw(st.integers(0, 1)),
    }
    kind = draw(st.sampled_from(["adjacent", "cumulative", "sequential", "nominal"]))
    if kind == "nominal":
        return make_item(kind, slopes=[0, *steps], intercepts=[*steps, 1], **scoring)
    return Item(
        draw(st.just(1) | st.floats(0, 3)),
        draw(numbers),
        draw(st.sampled_from([0, 0.2])),
        draw(st.sampled_from([1, 0.9])),
        sorted(steps) if kind == "cumulative" else steps,
        kind if len(steps) > 1 else "adjacent",
        D=draw(st.sampled_from([1, 1.702])),
        ogive=draw(st.sampled_from(["logistic", "normal"])),
        **scoring,
    )


@given(st.dictionaries(texts, any_items(), min_size=1, max_size=5), st.sampled_from([csv_bytes, xlsx_bytes]))
def test_an_export_reads_back_exactly(items, write):
    bank = Bank(items)
    assert list(read(write(bank_rows(bank))).items()) == list(items.items())
    assert dict(Bank.from_dict(json.loads(json.dumps(bank.to_dict())))) == items


def test_a_name_that_looks_like_a_formula_stays_text(tmp_path):
    bank = {"=1+1": make_item("gpcm", a=2, steps=[-2.0871, -0.9791, 0.8352])}
    write_bank(bank, tmp_path / "bank.xlsx")
    write_bank(bank, tmp_path / "bank.csv")
    assert openpyxl.load_workbook(tmp_path / "bank.xlsx").active["A2"].data_type == "s"
    assert "\n'=1+1,gpcm," in (tmp_path / "bank.csv").read_text(encoding="utf-8")
    assert_allclose(
        read_bank(tmp_path / "bank.csv")["=1+1"].categories(0), [0.0016, 0.1060, 0.7511, 0.1413], atol=5e-5
    )


def test_the_template_opens_without_a_question():
    assert [model_of(item) for item in read(csv_bytes(TEMPLATE)).values()] == ["rasch", "3pl", "gpcm", "grm"]


def test_a_question_carries_its_options():
    with pytest.raises(ChoiceNeeded) as asked:
        read("a1,d1,d2\n1,1,-1")
    assert (asked.value.keyword, list(asked.value.options)) == ("model", ["grm", "sequential"])
    assert np.array_equal(only("a1,d1,d2\n1,1,-1", model="grm").locations, [-1, 1])


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("item,a1,b,c\nq,1.2,1,.2", Item(1.2, 1, 0.2)),
        ("item,a,b,g,u,D\nq,1.2,1,.2,1,1.7", Item(1.2, 1, 0.2, D=1.7)),
        ("Item,a,SE,b,SE\nq,1.2,.1,1,.1", Item(1.2, 1)),
        ("Item,Scale,Item type,Discrimination (a),Difficulty (b)\nq,3,MC,1.2,1", Item(1.2, 1)),
        ("item a b\nq 1.2 1\nDesign1 1 0\nr 1 0", Item(1.2, 1)),
        ("item,a,b\nq,1.2,1\nr,1,0\nMean,2,-3", Item(1.2, 1)),
    ],
)
def test_no_parameter_or_item_is_lost_or_invented(text, item):
    bank = read(text)
    assert (bank["q"], len(bank)) == (item, text.count("\n"))


def test_rows_of_column_summaries_are_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="is no item"):
        assert list(read("item,a,b\nq,1,0\nr,1.4,1\nMean,1.2,.5\nS.D.,.28,.71\nMax,1.4,1")) == ["q", "r"]


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("item,model,b,step1,step2\nq,pcm,1.0,0.2,1.7", "steps"),
        ("item,b,Guessing rate\nq,0,20%", "other_columns"),
        ("Item,Measure,Discrimination,Lower\nq,1.2,.8,.1", "look_alikes"),
        ("Item,Difficulty,Discrimination\nq,.85,.31\nr,.55,.42\ns,.35,.25", "look_alikes"),
        ("item,model,b1,b2\nq,pcm,0,1\nr,pcm,0,2\ns,pcm,0,-1", "zero"),
    ],
)
def test_a_doubt_becomes_a_question(text, keyword):
    with pytest.raises(ChoiceNeeded, match=f"{keyword}="):
        read(text)


def test_a_named_model_must_fit_the_numbers():
    with pytest.raises(InputError, match="cannot be a pcm item"):
        read("item,a,b1,b2\nq,1.7,-1,1", model="pcm")


def test_a_workbook_is_written_without_any_temporary_file(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "no such folder"))
    rows = [["item", "b"], ["<r>q</r>", 0.1 + 0.2], ["https://example.org", -1], ["{=A1}", 1e-300]]
    bank = read_bank(File("bank.xlsx", xlsx_bytes(rows)))
    assert [[name, item.b] for name, item in bank.items()] == rows[1:]
