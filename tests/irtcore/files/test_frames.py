"""A DataFrame is read as the same table in a file is, and what comes out reads back."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from irtcore import (
    MODELS,
    Bank,
    ChoiceNeeded,
    InputError,
    Item,
    NotConverged,
    calibrate,
    compare_rest_scores,
    read_bank,
    read_responses,
    scan_triples,
)
from irtcore.files.cells import File
from tests.irtcore.scoring.textbook import random_item

DATA = Path(__file__).parents[2] / "data"
RATINGS = pd.read_csv(DATA / "ratings.csv")
IDS = [f"p{i}" for i in range(len(RATINGS))]


def saved(frame, index):
    return File("table.csv", frame.to_csv(index=index).encode())


@pytest.mark.parametrize(
    ("frame", "index"),
    [
        (RATINGS, False),
        (RATINGS.astype("Int64"), False),
        (RATINGS.astype("float32"), False),
        (RATINGS.astype("category"), False),
        (RATINGS.astype("Int8").astype("string"), False),
        (RATINGS > 2, False),
        ((RATINGS > 2).astype("boolean").mask(RATINGS.isna()), False),
        (RATINGS.set_axis(range(10, 16), axis=1), False),
        (RATINGS[RATINGS["Item_1"] > 1], False),
        (
            RATINGS.assign(ID=np.arange(400.0).astype(int), note="x", same=2, empty=np.nan, tags=[[1]] * 400),
            False,
        ),
        (RATINGS.set_axis(IDS), True),
        (RATINGS.set_axis([*IDS[:9], "Key", *IDS[10:]]), True),
        (RATINGS.set_axis(pd.Index(range(1000, 1400), name="id")), True),
    ],
    ids=range(13),
)
def test_responses_are_read_as_their_file_is(frame, index):
    found, wanted = read_responses(frame), read_responses(saved(frame, index))
    assert (found.items, found.codes, found.persons) == (wanted.items, wanted.codes, wanted.persons)
    assert np.array_equal(found.answers, wanted.answers)
    assert len(found.notes) == len(wanted.notes)


def test_responses_come_out_as_they_went_in():
    frame = RATINGS.set_axis(pd.Index(IDS, name="person"))
    pd.testing.assert_frame_equal(read_responses(frame).to_frame(), frame.astype(float))
    pd.testing.assert_frame_equal(read_responses(saved(frame, True)).to_frame(), frame.astype(float))


def test_scores_line_up_with_the_frame_that_was_fitted():
    frame = RATINGS.sample(frac=0.9, random_state=1)
    frame.iloc[4] = np.nan
    scores = calibrate(frame, "pcm").scores()
    assert scores.index.equals(frame.index)
    assert scores.index[scores["theta"].isna()].tolist() == [frame.index[4]]


def test_whatever_takes_responses_takes_a_frame():
    responses, patterns = read_responses(DATA / "ratings.csv"), (["Item_1", "Item_2"], [1, 1], [0, 1])
    assert calibrate(responses=RATINGS, model="grm").loglik == calibrate(responses, "grm").loglik
    assert compare_rest_scores(RATINGS, *patterns).p == compare_rest_scores(responses, *patterns).p
    assert scan_triples(RATINGS).tested == scan_triples(responses).tested
    with pytest.warns(NotConverged) as caught:
        calibrate(RATINGS, "grm", max_iterations=1)
    assert caught[0].filename == __file__
    with pytest.raises(ChoiceNeeded, match=r"Call read_responses first.*stray_codes"):
        calibrate(RATINGS.fillna(99), "grm")
    with pytest.raises(InputError, match="not a ndarray"):
        calibrate(RATINGS.to_numpy(), "grm")


def test_columns_are_named_as_the_frame_names_them():
    frame = pd.DataFrame(RATINGS.to_numpy())
    assert read_responses(frame, ignore=[0, 5], reverse=1).items == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (pd.DataFrame(), "no persons"),
        (RATINGS[:0], "no persons"),
        (RATINGS.set_axis(list("aabcde"), axis=1), "Two columns are called “a”"),
        (
            RATINGS.set_axis(IDS).assign(Item_2=[1, 2, 3, 4] * 99 + [1, 2, 3, 2.5]),
            "Row p399, column “Item_2”, holds “2.5”",
        ),
        (RATINGS["Item_1"], "not a Series"),
    ],
    ids=range(5),
)
def test_a_fault_in_a_frame_is_named(frame, reason):
    with pytest.raises(InputError, match=reason):
        read_responses(frame)


@pytest.mark.parametrize("path", sorted((DATA / "banks").glob("*.csv")), ids=lambda path: path.name)
@pytest.mark.parametrize("index", [None, 0])
def test_other_programs_banks_are_read_as_their_files_are(path, index):
    def outcome(source):
        try:
            # Some versions of pandas round the last digit in reading.
            return read_bank(source).to_frame().to_csv(float_format=lambda x: f"{x:z.8f}")
        except InputError as error:
            return str(error)

    dialect = {"sep": ";", "decimal": ","} if "csv2" in path.name else {}
    assert outcome(pd.read_csv(path, index_col=index, **dialect)) == outcome(path)


def test_a_bank_reads_back_exactly():
    random = np.random.default_rng(1)
    items = {model: random_item(model, random)[0] for model in MODELS}
    items["'=sum"] = Item(
        c=0.1, steps=[-1, 1], D=1.702, ogive="normal", labels=["-1", "a|b", "NA"], lowest_score=3
    )
    items["Mean"] = Item(labels=["1", "2"])
    frame = Bank(items).to_frame()
    assert dict(read_bank(frame)) == dict(read_bank(frame.reset_index())) == items
    assert dict(read_bank(frame.convert_dtypes())) == items
