"""Reading responses."""

import numpy as np
import pytest

from irtcore import InputError, calibrate, read_responses
from irtcore.files.cells import File
from irtcore.files.sheets import xlsx_bytes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ANSWERS = np.random.default_rng(1).integers(1, 6, (60, 4))
NAMES = ["Qué", "q2", "q3", "q4"]


def text_of(answers=ANSWERS, names=NAMES, **columns):
    rows = [
        [*names, *columns],
        *([*row, *(column[i] for column in columns.values())] for i, row in enumerate(answers)),
    ]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def with_cell(value, person=3):
    answers = ANSWERS.astype(object)
    answers[person, 1] = value
    return text_of(answers)


def read(text, **choices):
    return read_responses(File("data.csv", text.encode() if isinstance(text, str) else text), **choices)


CLEAN = text_of()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", " , ").replace("\n", "\r\n").encode("utf-8-sig"),
        "Class survey,,,\n\n" + CLEAN.replace("\n", "\n\n") + ",,,\n,,,\n",
        CLEAN.replace("\n", "\nHow?,Why?,Who?,When?\n", 1),
        text_of(np.char.mod('"%d,00"', ANSWERS)),
        text_of(ID=range(1, 61)),
        text_of(who=[f"p{i}" for i in range(60)], gender=["f", "m"] * 30, empty=[""] * 60),
        xlsx_bytes([NAMES, *ANSWERS.astype(float).tolist()]),
    ],
    ids=range(11),
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(content):
    responses = read(content)
    assert (responses.items, responses.codes) == (NAMES, [1, 2, 3, 4, 5])
    assert np.array_equal(responses.answers, ANSWERS - 1)


def test_a_file_without_a_header_loses_no_person():
    assert np.array_equal(read(CLEAN.partition("\n")[2]).answers, ANSWERS - 1)
    numbered = text_of(names=[1, 2, 3, 4])
    with pytest.raises(InputError, match="first_row"):
        read(numbered)
    assert len(read(numbered, first_row="names").answers) == 60


@pytest.mark.parametrize("code", [9, 99, -1, -99])
def test_stray_codes_are_asked_about(code):
    with pytest.raises(InputError, match=f"stand apart.*{code} .*“q2”.*stray_codes"):
        read(with_cell(code))
    assert read(with_cell(code), stray_codes="missing").answers[3, 1] == -1
    assert read(with_cell(code), missing=[code]).codes == [1, 2, 3, 4, 5]
    assert code in read(with_cell(code), stray_codes="answers").codes


@pytest.mark.parametrize(
    ("title", "values"),
    [
        ("age", [9, 10, 11] * 20),
        ("v9", [20, 35, 41, 67] * 15),
        ("Sex", [1, 2] * 30),
        ("rt", [1.5, 2.25] * 30),
    ],
)
def test_columns_that_are_not_items_are_asked_about(title, values):
    text = text_of(**{title: values})
    with pytest.raises(InputError, match=f"not look like items: “{title}”"):
        read(text)
    assert read(text, odd_columns="drop").items == read(text, ignore=[title]).items == NAMES


def test_a_scale_around_zero_is_no_stray():
    assert read(text_of(ANSWERS - 3)).codes == [-2, -1, 0, 1, 2]


def test_an_unused_code_keeps_the_other_labels():
    responses = read(text_of(np.where(ANSWERS == 3, 4, ANSWERS)))
    assert any("Nobody chose 3" in note and "left out" in note for note in responses.notes)
    assert calibrate(responses, "pcm").bank["q2"].labels == ("1", "2", "4", "5")


def test_constant_items_and_silent_persons_are_set_aside_and_noted():
    answers = ANSWERS.astype(object)
    answers[:, 3], answers[5] = 5, "NA"
    responses = read(text_of(answers, id=[f"p{i}" for i in range(60)]))
    assert responses.items == NAMES[:3]
    assert (
        sum("same answer to “q4”" in note or "without any answer (1)" in note for note in responses.notes)
        == 2
    )
    scores = calibrate(responses, "pcm").scores()
    assert scores.index[scores["theta"].isna()].tolist() == ["p5"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (with_cell("x"), "Row 5, column “q2”, holds “x”"),
        (with_cell(2.5), "Row 5, column “q2”, holds “2.5”"),
        (with_cell("2,3"), "Row 5 has 5 cells"),
        (text_of(np.array(["no", "yes"])[ANSWERS % 2]), 'order is needed.*order="no\\|yes"'),
        (text_of(names=["q", "q", "r", "s"]), "Two columns are called “q”"),
        ("a,b\n", "no persons"),
        ("a,b\n1,1\n1,0\n", "Fewer than two items"),
        ("", "empty"),
    ],
    ids=range(8),
)
def test_a_fault_is_named(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text)


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(InputError, match="100 MB"):
        read(b"0" * (100 * 2**20 + 1))


def test_an_item_can_be_turned_round():
    answers = read(with_cell(""), reverse=["q2"]).answers
    assert np.array_equal(answers[4:], np.where([0, 1, 0, 0], 5 - ANSWERS, ANSWERS - 1)[4:])
    assert answers[3, 1] == -1


@pytest.mark.parametrize(("top", "codes"), [(5, [7, 8, 9]), (5, [7]), (7, [8, 9]), (2, [-2, -1])])
def test_runs_of_missing_codes_are_asked_about(top, codes):
    answers = np.random.default_rng(2).integers(0 if top == 2 else 1, top + 1, (100, 4))
    answers[:6] = np.resize(codes, (6, 1))
    with pytest.raises(InputError, match="stand apart"):
        read(text_of(answers))
    assert read(text_of(answers), stray_codes="missing").codes[-1] == top


@pytest.mark.parametrize("title", ["Raw score", "v5"])
def test_a_column_of_sums_is_asked_about(title):
    with pytest.raises(InputError, match="not look like items"):
        read(text_of(ANSWERS % 2, **{title: (ANSWERS % 2).sum(axis=1)}))


def test_no_person_is_lost_or_invented():
    rows = "Bob,m,1,0,1\nCy,m,0,1,1\nDi,f,1,1,0\nEd,m,0,0,0\n"
    assert read("name,sex,Q1,Q2,Q3\nAnn,f,,,\nKEY,,1,1,1\n" + rows).persons == [
        "Ann",
        "Bob",
        "Cy",
        "Di",
        "Ed",
    ]
    assert read("ID,sex,1,2,4\n" + rows).items == ["1", "2", "4"]
    with pytest.raises(InputError, match="never closed"):
        read('Q1,Q2,note\n0,1,"good\n1,1,\n1,0,\n0,0,5" disk\n1,0,\n')


def test_a_short_item_is_reversed_on_its_own_scale():
    responses = read(text_of(ANSWERS - 1, short=[0, 1, 1] * 20), odd_columns="keep", reverse="short")
    assert responses.answers[:3, -1].tolist() == [1, 0, 0]


def test_a_subtotal_that_is_titled_like_an_item_is_asked_about():
    right = ANSWERS % 2
    with pytest.raises(InputError, match="not look like items: “q5”"):
        read(text_of(right, q5=right[:, :2].sum(axis=1)))


@pytest.mark.parametrize("ids", [["Ann", "Bob", "Cy", "Di", "Ed"], ["1", "2", "3", "4", "5"]])
def test_a_small_class_keeps_its_ids_under_any_title(ids):
    rows = [[name, *row] for name, row in zip(ids, ANSWERS[:5], strict=True)]
    assert read(text_of(rows, ["Kind", *NAMES]), stray_codes="answers").persons == ids


def test_items_may_all_be_called_score():
    assert len(read(text_of(names=[f"Score{i}" for i in range(1, 5)])).items) == 4


def test_a_title_may_stand_in_the_row_above():
    text = "sex,Part A,,,\n" + text_of(np.column_stack([ANSWERS[:, 0] % 2, ANSWERS]), ["", *NAMES])
    assert read(text, group="sex").items == NAMES
