"""Rows that are no persons."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from irtcore import InputError, read_responses
from irtcore.files.cells import File

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
STATISTICS = {
    "mean": lambda table: table.mean().round(2),
    "exact mean": lambda table: table.mean(),
    "percent": lambda table: (100 * table.mean() / table.max()).round(),
    "percent sign": lambda table: (table.mean() / table.max()).map("{:.0%}".format),
    "sum": lambda table: table.sum(),
    "count": lambda table: table.count(),
    "SD": lambda table: table.std().round(3),
    "item-total": lambda table: table.corrwith(table.sum(axis=1)).round(2),
}


def answers(persons, top, items=8, seed=0):
    random = np.random.default_rng(seed)
    z = random.normal(size=(persons, 1)) + random.logistic(size=(persons, items)) + np.linspace(-1, 1, items)
    return pd.DataFrame((top / (1 + np.exp(-z))).round().astype(int)).add_prefix("q")


def lines_of(table):
    return [",".join([f"P{i}", *map(str, row)]) for i, row in enumerate(table.to_numpy())]


def line(label, values):
    return ",".join([label, *map(str, values)])


def read(table, lines, **keywords):
    return read_responses(File("data.csv", "\n".join([line("id", table), *lines]).encode()), **keywords)


def assert_is_just(table, found):
    assert found.persons == [f"P{i}" for i in table.index]
    assert_array_equal(found.to_frame(), table)


@pytest.mark.parametrize(("persons", "top"), [(20, 1), (300, 1), (25, 4)])
@pytest.mark.parametrize("statistic", STATISTICS)
def test_a_row_of_statistics_is_known_by_its_values_wherever_it_stands(statistic, persons, top):
    table = answers(persons, top)
    lines = lines_of(table)
    for label, place in [("", persons), ("% correct", persons), ("p-value", 0), ("7b", 10)]:
        with pytest.warns(UserWarning, match=f"Row {place + 2}.* is no person"):
            found = read(table, [*lines[:place], line(label, STATISTICS[statistic](table)), *lines[place:]])
        assert_is_just(table, found)


def test_the_notes_count_such_rows_and_name_none():
    table = answers(40, 1)
    notes = read(table, [*lines_of(table), line("Ann", table.mean())]).notes
    assert "Rows that are no persons, and were left out: 1." in notes
    assert "Ann" not in " ".join(notes)


@pytest.mark.parametrize("is_on_top", [False, True])
def test_a_block_of_them_goes_with_its_empty_rows_and_extremes(is_on_top):
    table = answers(40, 4)
    block = ["," * 8, line("Median", table.median()), *(line("", of(table)) for of in STATISTICS.values())]
    block += [line("Min", table.min()), line("Max", table.max())]
    lines = [*block[::-1], *lines_of(table)] if is_on_top else [*lines_of(table), *block, "Made by Ann"]
    assert_is_just(table, read(table, lines))


def test_shares_below_options_go_and_the_key_stays():
    right = answers(60, 1)
    options = right.replace({0: "A", 1: "B"})
    lines = [*lines_of(options), line("Key", "B" * 8), line("p", right.mean().round(2))]
    assert_is_just(right, read(options, lines))


def test_means_go_from_a_table_without_ids_and_from_one_of_two_items():
    for table in (answers(50, 1), answers(50, 4, items=2)):
        with_means = pd.concat([table, table.mean().to_frame().T], ignore_index=True)
        assert_array_equal(read_responses(with_means).to_frame(), table)


@pytest.mark.parametrize(
    "last", [[99] * 8, [97, 98, 99, 99] * 2, [0] * 8, [4] * 8, [0.5, 1.5, 2.5, 1, 2, 3, 3, 2], [""] * 8]
)
@pytest.mark.parametrize("name", ["Max", "Jo van der Berg"])
def test_an_unusual_last_person_stays(name, last):
    table = answers(30, 4)
    lines = [f"Ann {each}" for each in lines_of(table)]
    for footer in ([], [line("", table.mean())]):
        found = read(table, [*lines, line(name, last), *footer], stray_codes="missing")
        assert found.persons[-1] == name


@pytest.mark.parametrize("top", [1, 4, 10, 25])
def test_no_person_of_a_small_class_is_taken_for_statistics(top):
    for seed in range(40):
        table = answers(6 + seed % 20, top, seed=seed) / (1 + seed % 2)
        assert len(read(table, lines_of(table), items=list(table), stray_codes="answers").persons) == len(
            table
        )


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([line("", "-" * 8)], []),
        ([line("", ["pts"] * 8)], []),
        ([line("---", ["---"] * 8)], []),
        ([], ["```"]),
        ([], ["", "(30 rows)"]),
        ([], ["," * 8, "Exported by the school office" + "," * 8]),
    ],
)
def test_units_and_remarks_are_no_persons(above, below):
    table = answers(30, 4)
    assert_is_just(table, read(table, [*above, *lines_of(table), *below]))


def test_any_row_is_left_out_or_kept_on_request():
    table = answers(500, 1)
    lines = [*lines_of(table), line("means", table.mean().round(2))]
    with warnings.catch_warnings(action="error"):
        assert_is_just(table.drop([0, 399]), read(table, lines, drop_rows=[2, 401, 502]))
    assert read(table, lines, keep_rows=502, stray_codes="missing").persons[-1] == "means"
    named = table.set_axis([f"P{i}" for i in table.index])
    assert_is_just(table.drop(7), read_responses(named, drop_rows="P7"))
    with pytest.raises(InputError, match=r"no row “1”\. They run from 2 to 502"):
        read(table, lines, drop_rows=1)
