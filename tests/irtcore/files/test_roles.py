"""Files as people have them: keys, words, marks, long tables, counts, and other programs' formats."""

import io
import json
import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from irtcore import ChoiceNeeded, InputError, calibrate, read_responses
from irtcore.files.cells import File
from tests.opening import open_responses_for

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
DATA = Path(__file__).parents[2] / "data"
SAMPLES = DATA / "files/responses"
RATINGS = pd.read_csv(DATA / "ratings.csv").dropna().astype(int).reset_index(drop=True)
WORDS = ["Never", "Rarely", "Often", "Always"]
WORDED = RATINGS.map(lambda code: WORDS[code - 1])
OPTIONS = pd.DataFrame(np.random.default_rng(1).choice(list("ABCD"), (50, 4)), columns=[*"wxyz"])
KEY = ["B", "D", "A", "C"]
RIGHT = (OPTIONS == KEY).astype(float)


def saved(frame, encoding="utf-8", **options):
    return File("data.csv", frame.to_csv(index=False, **options).encode(encoding))


def values(source, **keywords):
    return read_responses(source, **keywords).to_frame().to_numpy()


@pytest.mark.parametrize("case", json.loads((SAMPLES / "cases.json").read_bytes()), ids=lambda x: x["file"])
def test_a_sample_is_read_as_its_clean_twin_or_asked_about(case):
    wanted = pd.read_csv(SAMPLES / case["same_as"], dtype={"id": str}).set_index("id")
    found, keywords = [read_responses(SAMPLES / case["file"], **case.get("settle", {}))], {}
    while len(found) < 2:  # The first option of each question is what the page proposes.
        try:
            found.append(read_responses(SAMPLES / case["file"], **keywords))
        except ChoiceNeeded as asked:
            assert "settle" in case and asked.keyword not in keywords
            keywords[asked.keyword] = case["settle"].get(asked.keyword, next(iter(asked.options)))
    for frame in (each.to_frame() for each in found):
        assert_array_equal(frame.rank(method="dense"), wanted.rank(method="dense"))
        assert not case.get("ids") or list(map(str, frame.index)) == list(wanted.index)


@pytest.mark.parametrize(
    "key", [KEY, "BDAC", "b, d, a, c", "Key\tB\tD\tA\tC\n", dict(zip("zyxw", KEY[::-1], strict=True))]
)
def test_a_key_is_taken_however_it_is_written(key):
    assert_array_equal(values(saved(OPTIONS), key=key), RIGHT)


def test_a_key_follows_the_items_as_they_were_named():
    assert_array_equal(values(OPTIONS, items=["z", "w"], key=["C", "B"]), RIGHT[["w", "z"]])
    assert_array_equal(values(OPTIONS, key=pd.Series(KEY, OPTIONS.columns)), RIGHT)


@pytest.mark.parametrize("place", [0, 50])
@pytest.mark.parametrize("column", [0, 4])
def test_a_key_row_is_found_at_the_top_or_the_foot(place, column):
    rows = OPTIONS.to_numpy().tolist()
    frame, names = (
        pd.DataFrame([*rows[:place], KEY, *rows[place:]], columns=[*"wxyz"]),
        [*map("p{}".format, range(50))],
    )
    frame.insert(column, "name", [*names[:place], "Answer key", *names[place:]])
    found = read_responses(saved(frame))
    assert (found.persons, found.to_frame().to_numpy().tolist()) == (names, RIGHT.to_numpy().tolist())


def test_the_options_the_key_and_the_groups_are_kept():
    frame = OPTIONS.assign(land=["JP", "AU", None, "AU", "JP"] * 10)
    frame.loc[3, "x"] = None
    found = read_responses(frame, key=["B", "D|a", "A", "C"], group="land", blanks="missing")
    chosen = found.chosen["x"]
    assert (chosen.options, chosen.key) == (list("ABCD"), ["D", "A"])
    assert [[*chosen.options, ""][pick] for pick in chosen.picks] == frame["x"].fillna("").tolist()
    assert_array_equal(found.to_frame()["x"], frame["x"].map({"A": 1, "B": 0, "C": 0, "D": 1}))
    assert (found.groups.names, found.groups.members[:3].tolist()) == (["AU", "JP"], [1, 0, -1])


def test_blanks_count_as_wrong_on_request_but_not_for_the_absent_or_for_missing_codes():
    frame = OPTIONS.copy()
    frame.iloc[0, 0], frame.iloc[1], frame.iloc[2, 0] = None, None, "N"
    for blanks, first in [("missing", np.nan), ("wrong", 0)]:
        found = values(frame, key=KEY, missing="N", blanks=blanks)
        assert_array_equal(found[:4, 0], [first, np.nan, np.nan, RIGHT.iloc[3, 0]])


def test_options_that_are_written_out_are_not_taken_for_a_scale():
    frame = OPTIONS.apply(lambda column: column + f" of {column.name}")
    with pytest.raises(ChoiceNeeded, match="right answer to each item"):
        read_responses(saved(frame))
    assert_array_equal(values(saved(frame), key="B of w; D of x; A of y; C of z"), RIGHT)


def test_multiple_choice_goes_together_with_marked_items():
    frame = OPTIONS.add_prefix("q1").assign(essay=[0, 1, 2, 3, 1] * 10)
    assert_array_equal(values(frame, items=list(frame), key=KEY), RIGHT.assign(essay=frame["essay"]))


@pytest.mark.parametrize(
    ("source", "keywords", "reason"),
    [
        (OPTIONS, {}, "options, so the right answer"),
        (OPTIONS, {"key": KEY[:3]}, "3 answers, and there are 4 items"),
        (OPTIONS, {"key": [2, 4, 1, 3]}, "Nobody gave the key's answer"),
        (OPTIONS, {"key": {"w": "B", "x": "D"}}, "right answer to “y”, “z”"),
        (OPTIONS, {"key": {"v": "B"}}, "key names “v”"),
        (OPTIONS, {"key": KEY, "blanks": "zero"}, "blanks="),
        (WORDED, {"order": WORDS[:3]}, "order lacks “Always”"),
        (WORDED, {"order": [*WORDS, "never"]}, "twice"),
        (RATINGS, {"items": ["Item_1", "Item 2"]}, "no column “Item 2”. Its columns are “Item_1”"),
        (RATINGS, {"items": list(RATINGS), "group": "Item_1"}, "another role"),
        (RATINGS, {"long": ["Item_1", "Item_2"]}, "three columns"),
        (RATINGS, {"long": ["Item_1", "Item_2", "Item_3"]}, r"Rows \d+ and \d+ both hold"),
        (RATINGS.assign(n=1.5), {"counts": "n"}, "Row 0, column “n”, holds “1.5”"),
        (RATINGS.assign(n=10**6), {"counts": "n"}, "past the limit"),
        (RATINGS.assign(n=RATINGS.index), {"items": ["Item_1", "n"]}, "too many for an item"),
        (saved(RATINGS), {"sheet": "Two"}, "no sheet “Two”"),
        (saved(RATINGS), {"encoding": "klingon"}, "no encoding “klingon”"),
        (saved(RATINGS.add_prefix("é"), "cp1252"), {"encoding": "utf-8"}, "Choose another encoding"),
        (File("x.sav", b"$FL2 broken"), {}, "damaged"),
        (File("x.xls", b"\xd0\xcf\x11\xe0 broken"), {}, "damaged"),
    ],
    ids=range(20),
)
def test_a_fault_is_named(source, keywords, reason):
    with pytest.raises(InputError, match=reason):
        read_responses(source, **keywords)


def test_words_become_labels_and_are_fitted_and_scored_as_their_codes_are():
    frame = WORDED.replace({"Item_2": {"Rarely": "often "}})
    numbers = calibrate(RATINGS.replace({"Item_2": {2: 3}}), "grm")
    fit = calibrate(read_responses(saved(frame), order=WORDS), "grm")
    assert (fit.bank["Item_1"].labels, fit.bank["Item_2"].labels) == (
        tuple(WORDS),
        ("Never", "Often", "Always"),
    )
    for responses in (fit.responses, frame, open_responses_for(fit.bank, saved(frame), {})[0]):
        assert_allclose(fit.bank.scores(responses), numbers.scores(), atol=1e-6)


def test_a_reversed_item_keeps_each_word_with_those_who_said_it():
    fit = calibrate(read_responses(WORDED, order=WORDS, reverse="Item_1"), "gpcm")
    assert fit.bank["Item_1"].labels == tuple(WORDS[::-1])
    assert_allclose(fit.bank.scores(WORDED), fit.scores(), atol=1e-6)


@pytest.mark.parametrize(
    "words",
    [
        WORDS,
        ["Strongly disagree", "Disagree", "Agree", "Strongly agree"],
        ["Poor", "Average", "Good", "Excellent"],
        ["Incorrect", "Partly correct", "Correct"],
        ["0", "1-2", "3", "4 or more"],
    ],
)
def test_the_order_of_usual_words_is_proposed_and_no_person_is_lost(words):
    frame = RATINGS.clip(upper=len(words)).map(lambda code: words[code - 1])
    with pytest.raises(ChoiceNeeded) as asked:
        read_responses(saved(frame))
    assert list(asked.value.options) == ["|".join(words)]
    assert_array_equal(values(saved(frame), order="|".join(words)), RATINGS.clip(upper=len(words)))


def test_no_opinion_is_not_put_on_the_scale():
    frame = WORDED.mask(RATINGS == 2, "Don't know")
    with pytest.raises(ChoiceNeeded, match="stand apart from the rest: Don't know"):
        read_responses(frame, order=WORDS)
    assert_array_equal(values(frame, order=WORDS, missing="don't know"), RATINGS.mask(RATINGS == 2))


def test_an_ordered_categorical_needs_no_order():
    found = read_responses(WORDED.astype(pd.CategoricalDtype(WORDS, ordered=True)))
    assert_array_equal(found.to_frame(), RATINGS)
    assert found.labels_of("Item_1", found.codes) == WORDS


@pytest.mark.parametrize(
    "marks", [[0, 0.5, 1, 1.5], [0, 25, 50, 75], [0, 0.33, 0.67, 1], [0, 1.25, 2.5, 3.75], [-1, 0, 1, 1]]
)
def test_marks_need_no_question_and_score_as_their_ranks_do(marks):
    frame = RATINGS.map(lambda code: marks[code - 1])
    file = saved(frame, sep=";", decimal=",")
    fit, ranks = calibrate(read_responses(file), "gpcm"), calibrate(frame.rank(method="dense"), "gpcm")
    assert_array_equal(fit.responses.to_frame(), frame)
    assert not any("Nobody chose" in note for note in fit.responses.notes)
    for responses in (fit.responses, frame, open_responses_for(fit.bank, file, {})[0]):
        assert_allclose(fit.bank.scores(responses), ranks.scores(), atol=1e-6)


def test_items_may_be_worth_different_marks():
    frame = RIGHT.add_prefix("q1") * [1, 2.5, 5, 10]
    assert_array_equal(read_responses(frame.set_axis(["q1", "q2", "q3", "q4"], axis=1)).categories, RIGHT)


@pytest.mark.parametrize("code", [99, 999, -9])
def test_a_stray_code_is_seen_on_a_wide_scale(code):
    with pytest.raises(ChoiceNeeded, match=f"stand apart from the rest: {code} "):
        read_responses(((RATINGS - 1) * 25).mask(RATINGS.index.to_series() < 30, code, axis=0))


def test_a_long_table_may_be_shuffled_incomplete_and_in_words():
    wide = WORDED.assign(who=[f"{i:04}" for i in WORDED.index], land=WORDED.index % 2)
    long = wide.melt(["who", "land"], var_name="what", value_name="said").sample(frac=0.9, random_state=1)
    found = read_responses(saved(long), long=["who", "what", "said"], order=WORDS, group="land")
    wanted = long.pivot(index="who", columns="what", values="said").map(
        lambda x: WORDS.index(x) + 1, "ignore"
    )
    assert_array_equal(found.to_frame(), wanted.loc[found.persons, found.items])
    assert [found.groups.names[k] for k in found.groups.members] == [str(int(x) % 2) for x in found.persons]


def test_scores_line_up_with_the_rows_of_a_workbook():
    rows = [[*RATINGS], *RATINGS[:40].to_numpy().tolist()]
    rows[3] = []
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Class 7b"])
    for title in ("Spring", "Autumn"):
        sheet = book.create_sheet(title)
        for row in rows if title == "Spring" else rows[:20]:
            sheet.append(row)
    book.save(content)
    file = File("class.xlsx", content.getvalue())
    with pytest.warns(UserWarning, match="Only the sheet “Spring”"):
        scores = calibrate(read_responses(file), "pcm").scores()["theta"]
    assert (scores.index.name, len(scores), scores.index[scores.isna()].tolist()) == ("row", 40, [3])
    assert len(values(file, sheet="Autumn")) == 19


def test_a_last_column_without_a_title_is_asked_about():
    file = saved(RATINGS.assign(**{"": RATINGS.index % 3}))
    with pytest.raises(ChoiceNeeded, match="not look like items: “Column 7”"):
        read_responses(file)
    assert_array_equal(values(file, odd_columns="drop"), RATINGS)


def test_the_encoding_can_be_set():
    names = [f"Иванов {i}" for i in RATINGS.index]
    file = saved(RATINGS.assign(name=names).add_prefix("Вопрос "), "cp1251")
    found = read_responses(file, encoding="windows-1251")
    assert (found.persons, found.items[0]) == (names, "Вопрос Item_1")


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels_and_declared_missing_codes_are_read(suffix, tmp_path):
    frame, path = RATINGS.assign(sex=RATINGS.index % 2).astype(object), tmp_path / f"data.{suffix}"
    labels = {name: dict(enumerate(WORDS, 1)) for name in RATINGS} | {"sex": {0: "boy", 1: "girl"}}
    frame.iloc[0, 0] = 5 if suffix == "sav" else "a"
    if suffix == "sav":
        pyreadstat.write_sav(
            frame.astype(float), path, variable_value_labels=labels, missing_ranges={"Item_1": [5]}
        )
    else:
        pyreadstat.write_dta(frame, path, variable_value_labels=labels, missing_user_values={"Item_1": ["a"]})
    found, wanted = read_responses(path, group="sex"), RATINGS.astype(float)
    wanted.iloc[0, 0] = np.nan
    assert_array_equal(found.to_frame(), wanted)
    fit = calibrate(found, "grm")
    assert (fit.bank["Item_1"].labels, found.groups.names) == (tuple(WORDS), ["boy", "girl"])
    assert_allclose(fit.bank.scores(open_responses_for(fit.bank, path, {})[0]), fit.scores(), atol=1e-6)


def test_a_labelled_code_for_no_opinion_is_asked_about_and_a_skipped_code_is_not_misread(tmp_path):
    frame, path = RATINGS.replace({"Item_1": {2: 5}}).astype(float), tmp_path / "data.sav"
    labels = {name: dict(enumerate([*WORDS, "Don't know"], 1)) for name in frame}
    pyreadstat.write_sav(frame, path, variable_value_labels=labels)
    with pytest.raises(ChoiceNeeded, match="stand apart from the rest: 5"):
        read_responses(path)
    fit = calibrate(read_responses(path, missing="don't know"), "gpcm")
    assert_allclose(fit.bank.scores(frame, missing=5), fit.scores(), atol=1e-6)


def test_all_that_is_left_out_unasked_is_warned_of():
    frame = RATINGS.assign(remark=["fine", "hard", "long"] * (len(RATINGS) // 3) + ["-"] * (len(RATINGS) % 3))
    frame = frame.assign(Item_7=2, Item_8=None).set_axis([f"p{i}" for i in RATINGS.index])
    frame.loc["Mean"] = RATINGS.mean()
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert read_responses(frame).items == list(RATINGS)
    said = " ".join(str(warning.message) for warning in caught)
    assert [name for name in ("remark", "Item_7", "Item_8", "Mean") if f"“{name}”" not in said] == []
    with warnings.catch_warnings(action="error"):
        read_responses(RATINGS.assign(age=RATINGS.index), items=list(RATINGS))


def test_a_person_called_sum_stays_even_as_the_last():
    frame = RATINGS.assign(age=RATINGS.index % 50 + 0.0).set_axis(
        [*map("p{}".format, RATINGS.index[1:]), "Sum"]
    )
    frame.iloc[-1, -1] = 77
    assert read_responses(frame, ignore="age").persons[-1] == "Sum"


@pytest.mark.parametrize("code", [1, 2, 4])
def test_the_note_says_that_the_rsm_keeps_a_category_that_one_item_lacks(code):
    found = read_responses(RATINGS.replace({"Item_2": {code: 3}}), stray_codes="answers")
    (note,) = [note for note in found.notes if "Nobody chose" in note]
    assert f"Nobody chose {code} on “Item_2”" in note and "the RSM keeps it" in note
    assert [calibrate(found, model).bank["Item_2"].n_categories for model in ("rsm", "pcm")] == [4, 3]
    assert "RSM" not in " ".join(read_responses(RATINGS.replace(2, 3), stray_codes="answers").notes)


@pytest.mark.parametrize("title", ["id", "IDSTUD"])
def test_a_column_of_ids_comes_before_the_row_numbers_that_r_saves(title):
    table = RATINGS[:40].assign(**{title: range(5001, 5041)})
    with pytest.warns(UserWarning, match="Left out as not being items: “Column 1”"):
        responses = read_responses(File("saved.csv", table.to_csv().encode()))
    assert (responses.persons[:2], responses.items) == (["5001", "5002"], list(RATINGS))


def test_counts_beside_a_list_of_patterns_are_asked_about_whatever_their_titles():
    random = np.random.default_rng(0)
    patterns = pd.DataFrame([[k >> i & 1 for i in range(4)] for k in range(16)]).add_prefix("q")
    table = patterns.assign(North=random.integers(2, 60, 16), South=random.integers(2, 60, 16))
    with pytest.raises(ChoiceNeeded) as asked:
        read_responses(table)
    assert (asked.value.keyword, list(asked.value.options)) == ("counts", ["North", "South"])
    assert len(read_responses(table, counts="South", odd_columns="drop").answers) == table["South"].sum()


@pytest.mark.parametrize("items", [4, 20])
def test_a_number_beside_the_answers_of_a_small_class_is_no_count(items):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(16, items))).add_prefix("q")
    with pytest.raises(ChoiceNeeded) as asked:
        read_responses(table.assign(minutes=random.integers(20, 30, 16)))
    assert asked.value.keyword == "odd_columns"


@pytest.mark.parametrize(("title", "place"), [("migrant", 0), ("girl", 0), ("Boy", 8)])
def test_background_that_is_coded_like_the_items_is_asked_about(title, place):
    table = pd.DataFrame(np.random.default_rng(2).integers(2, size=(60, 9))).add_prefix("M04")
    table.insert(place, title, table.pop("M040"))
    with pytest.raises(ChoiceNeeded, match=f"do not look like items: “{title}”"):
        read_responses(table)


def test_a_named_item_after_the_numbered_ones_is_an_item():
    table = pd.DataFrame(np.random.default_rng(2).integers(2, size=(60, 9))).add_prefix("Q")
    assert read_responses(table.rename(columns={"Q8": "Bonus"})).items[-1] == "Bonus"
