"""A key lands on the right items, wherever it stands and however the options are written."""

import numpy as np
import pandas as pd
import pytest

from irtcore import InputError, calibrate, read_bank, read_responses
from irtcore.files.cells import File
from tests.servers import ROOT

KEY = dict(zip(["q1", "q2", "q3", "q10"], "BDAC", strict=True))
CHOSEN = pd.DataFrame(np.random.default_rng(1).choice(list("ABCD"), (30, 4)), columns=list(KEY))
RIGHT = (pd.Series(KEY) == CHOSEN).astype(float)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def long_table(names):
    table = CHOSEN.set_axis(names, axis=1).rename_axis("id").reset_index().melt("id")
    return table.sort_values("id", kind="stable")[1:]  # The first person skipped the first item.


def test_a_key_follows_the_numbers_of_a_long_table_s_items():
    scored = read_responses(long_table(list(KEY)), long=["id", "variable", "value"], key="BDAC").to_frame()
    np.testing.assert_array_equal(scored[list(KEY)][1:], RIGHT[1:])


def test_a_long_table_s_named_items_need_a_key_that_names_them():
    names, layout = ["oak", "elm", "ash", "yew"], ["id", "variable", "value"]
    with pytest.raises(InputError, match="do not tell the order"):
        read_responses(long_table(names), long=layout, key="BDAC")
    scored = read_responses(long_table(names), long=layout, key="oak=B, elm=D, ash=A, yew=C").to_frame()
    np.testing.assert_array_equal(scored[names][1:], RIGHT[1:])


def test_a_key_row_is_found_above_remarks_at_the_foot():
    text = CHOSEN.rename(index="pupil{}".format).to_csv(index_label="name") + "Key,B,D,A,C\n,,,,\nJune,,,,\n"
    np.testing.assert_array_equal(read_responses(File("quiz.csv", text.encode())).to_frame()[:30], RIGHT)


def test_taking_an_unlabelled_row_for_the_key_is_told():
    with pytest.warns(UserWarning, match="No row is labelled as the key"):
        read_responses(CHOSEN, key="row")


@pytest.mark.parametrize(
    "options", [["Aa", "AA", "aa", "none"], ["|x|", "x", "-x", "2x"], ["Rome", "Oslo", "Bern", "Riga"]]
)
def test_written_options_are_told_apart(options):
    table = CHOSEN.assign(q3=CHOSEN["q3"].map(dict(zip("ABCD", options, strict=True))))
    scored = read_responses(table, key=KEY | {"q3": options[0]}).to_frame()
    np.testing.assert_array_equal(scored, RIGHT)


def test_a_key_that_nobody_chose_is_named():
    with pytest.warns(UserWarning, match="Nobody gave the key's answer to “q2”"):
        read_responses(CHOSEN, key="BEAC")


def test_a_sheet_of_ones_and_blanks_is_read_when_blanks_are_wrong():
    some_right = RIGHT[RIGHT.any(axis=1)]
    np.testing.assert_array_equal(
        read_responses(some_right.where(some_right > 0), blanks="wrong").to_frame(), some_right
    )


def test_responses_that_were_reversed_are_not_reversed_again():
    responses = read_responses(ROOT / "tests/data/ratings.csv", reverse="Item_2")
    fit = calibrate(responses, "grm")
    pd.testing.assert_frame_equal(fit.bank.scores(responses), fit.scores())


def test_boundaries_under_titles_with_decimals_keep_their_order():
    titles = ["0.5 pt", "1 pt", "1.5 pt", "2 pt"]
    file = File("b.csv", f"item,model,a,{','.join(titles)}\nq1,gpcm,1.5,-1.1,0.1,1.1,2.1".encode())
    bank = read_bank(file, columns=dict.fromkeys(titles, "boundary"))
    np.testing.assert_allclose(bank["q1"].locations, [-1.1, 0.1, 1.1, 2.1])


def test_the_bank_of_a_fit_with_a_reversed_item_scores_the_file_and_the_scored_table_alike():
    path = ROOT / "tests/data/ratings.csv"
    responses = read_responses(path, reverse="Item_2")
    fit = calibrate(responses, "grm")
    for table in (pd.read_csv(path), responses.to_frame(), responses.to_frame().iloc[:, ::-1]):
        np.testing.assert_allclose(fit.bank.scores(table), fit.scores())
