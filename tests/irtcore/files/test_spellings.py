"""Answers, groups and names that look like no answer or like one another, and headers among the persons."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from irtcore import ChoiceNeeded, calibrate, read_responses
from irtcore.files.cells import File

from .test_keys import CHOSEN, KEY, RIGHT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
LOOK_ALIKES = [
    ["Na", "K", "Cl", "Fe"],
    ["null", "undefined", "0", "empty"],
    ["-", "+", "×", "/"],
    ["*", "plus", "minus", "None"],
    ["NA", "EU", "AS", "AF"],
    [".", ":", "!", "?"],
]


def saved(frame):
    return File("data.csv", frame.to_csv(index=False).encode())


def written_out(options, columns=("q3",)):
    return CHOSEN.assign(**{x: CHOSEN[x].map(dict(zip("ABCD", options, strict=True))) for x in columns})


@pytest.mark.parametrize("options", LOOK_ALIKES)
def test_an_option_that_the_key_names_is_an_answer(options):
    table, key = written_out(options), KEY | {"q3": options[0]}
    assert_array_equal(read_responses(saved(table), key=key).to_frame(), RIGHT)
    with_row = saved(pd.concat([pd.DataFrame([key]), table]))
    assert_array_equal(read_responses(with_row, key="row", items=list(KEY)).to_frame(), RIGHT)
    long = saved(table.rename_axis("id").reset_index().melt("id"))
    found = read_responses(long, long=["id", "variable", "value"], key=key, stray_codes="missing")
    assert_array_equal(found.to_frame(), RIGHT)


@pytest.mark.parametrize("options", LOOK_ALIKES)
def test_another_option_is_asked_about(options):
    table, key = written_out(options), KEY | {"q3": options[1]}
    with pytest.raises(ChoiceNeeded, match="stand apart"):
        read_responses(saved(table), key=key)
    right = CHOSEN["q3"] == "B"
    found = read_responses(saved(table), key=key, stray_codes="answers")
    assert_array_equal(found.to_frame()["q3"], right)
    assert sorted(found.chosen["q3"].options) == sorted(options)
    skipped = read_responses(saved(table), key=key, missing=options[0]).to_frame()["q3"]
    assert_array_equal(skipped, right.astype(float).mask(CHOSEN["q3"] == "A"))


@pytest.mark.parametrize("mark", ["NA", "-", "*", "."])
def test_a_mark_among_letters_or_numbers_is_an_empty_cell_and_no_key(mark):
    table = CHOSEN.assign(essay=[0, 1, 2] * 10).astype(object)
    table.iloc[0, [0, 4]] = mark
    found = read_responses(
        saved(table), items=list(table), key=[*KEY.values(), mark], blanks="missing"
    ).to_frame()
    assert (found.isna().sum().tolist(), found["essay"].max()) == ([1, 0, 0, 0, 1], 2)


def test_sodium_is_not_what_r_writes():
    table = written_out(LOOK_ALIKES[0])
    table.loc[0, "q3"] = "NA"
    found = read_responses(saved(table), key=KEY | {"q3": "Na"}, missing="NA").to_frame()
    assert_array_equal(found["q3"], [np.nan, *RIGHT["q3"][1:]])


@pytest.mark.parametrize(
    "order", [["-", "+/-", "+", "++"], ["None", "Nil", "null", "Lots"], ["*", "**", "***", "****"]]
)
def test_the_order_may_name_such_answers(order):
    table = written_out(order, KEY)
    with pytest.raises(ChoiceNeeded):
        read_responses(saved(table), order=[x for x in order if x not in ("-", "null", "*")])
    found = read_responses(saved(table), order=order)
    assert_array_equal(found.to_frame(), CHOSEN.map(" ABCD".index))
    fit = calibrate(found, "pcm")
    assert_allclose(fit.bank.scores(table, blanks="wrong"), fit.scores())


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["7.1", "7.10", "7.2"], ["7.1", "7.10", "7.2"]),
        (["10", "9", "NA"], ["9", "10"]),
        (["NA", "EU", "eu"], ["NA", "EU"]),
        (["f", "m", "NA"], ["f", "m"]),
        (["+", "-", ""], ["+", "-"]),
        (["TRUE", "FALSE", "TRUE"], ["FALSE", "TRUE"]),
    ],
)
def test_groups_are_as_written(cells, names):
    found = read_responses(saved(RIGHT.assign(group=cells * 10)), group="group")
    assert sorted(found.groups.names) == sorted(names)
    members = [[*found.groups.names, ""][k] for k in found.groups.members[:3]]
    assert members == [x.upper() if x == "eu" else x if x in names else "" for x in cells]
    assert any("no group" in note for note in found.notes) == ("NA" in cells and "NA" not in names)


@pytest.mark.parametrize("names", [["7.1", "7.2", "7.10", "7.20"], ["Na", "K", "Cl", "Fe"]])
def test_a_long_table_s_items_are_as_written(names):
    long = RIGHT.set_axis(names, axis=1).rename_axis("id").reset_index().melt("id")
    found = read_responses(saved(long), long=["id", "variable", "value"])
    assert_array_equal(found.to_frame()[names], RIGHT)


@pytest.mark.parametrize(
    ("table", "key"), [(CHOSEN, KEY), (RIGHT, None), (CHOSEN.set_axis([*"1234"], axis=1), "BDAC")]
)
def test_a_repeated_header_is_no_person(table, key):
    file = File("two.csv", saved(table[:20]).content + "\ufeff".encode() + saved(table[20:]).content)
    with pytest.warns(UserWarning, match="header is repeated in row 22"):
        assert_array_equal(read_responses(file, key=key, first_row="names").to_frame(), RIGHT)


def test_a_person_may_answer_as_the_items_are_called():
    table = CHOSEN.set_axis([*"ABCD"], axis=1)
    table.iloc[5] = [*"ABCD"]
    assert len(read_responses(table, key="BDAC").answers) == 30
