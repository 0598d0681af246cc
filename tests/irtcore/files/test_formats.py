"""What workbooks and the files of SPSS and Stata hold beside their cells."""

import io
import zipfile
from datetime import date, datetime, time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from irtcore import InputError, calibrate, read_responses
from irtcore.files.cells import File
from irtcore.files.responses.opening import open_table
from irtcore.reading import Reading
from tests.opening import open_responses_for

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FORMATS = Path(__file__).parents[2] / "data/files/formats"
ANSWERS = pd.DataFrame(np.random.default_rng(1).integers(2, size=(30, 4))).add_prefix("q")


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return File("book.xlsx", content.getvalue())


def book_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def groups_of(responses):
    return [[*responses.groups.names, ""][k] for k in responses.groups.members]


def test_declared_codes_stay_missing_when_empty_cells_count_as_wrong():
    path = FORMATS / "declared_missing.sav"
    written = pyreadstat.read_sav(path, user_missing=True)[0]
    wanted = written.fillna(0).mask(written > 1)
    wanted[~(written <= 1).any(axis=1)] = np.nan
    responses = read_responses(path, blanks="wrong")
    assert_array_equal(responses.to_frame(), wanted)
    fit = calibrate(responses, "rasch")
    assert_allclose(fit.bank.scores(open_responses_for(fit.bank, path, {})[0]), fit.scores(), atol=1e-6)


@pytest.mark.parametrize(
    ("write", "code", "declared"),
    [
        (pyreadstat.write_sav, 97.0, {"missing_ranges": {"said": [{"lo": 90, "hi": 99}]}}),
        (pyreadstat.write_dta, "a", {"missing_user_values": {"said": ["a"]}}),
    ],
)
def test_so_do_a_range_and_statas_letters_in_a_long_table(write, code, declared, tmp_path):
    long = ANSWERS.reset_index().melt("index", value_name="said").drop(1)
    long["said"] = [code, np.nan, *long["said"][2:].astype(float)]
    write(long, tmp_path / "long", **declared)
    found = read_responses(tmp_path / "long", long=["index", "variable", "said"], blanks="wrong").to_frame()
    assert_array_equal(found.loc[["0", "1", "2"], "q0"], [np.nan, 0, 0])


def test_a_declared_letter_is_no_wrong_option(tmp_path):
    options = ANSWERS.replace({0: "A", 1: "B"})
    options.iloc[:2, 0] = "X", ""
    pyreadstat.write_sav(options, tmp_path / "quiz", missing_ranges={"q0": ["X"]})
    found = read_responses(tmp_path / "quiz", key="BBBB", blanks="wrong").to_frame()
    assert_array_equal(found["q0"][:2], [np.nan, 0])


def test_an_impossible_date_does_not_keep_a_file_shut():
    wanted = pyreadstat.read_dta(FORMATS / "impossible_date.dta", disable_datetime_conversion=True)[0]
    assert_array_equal(read_responses(FORMATS / "impossible_date.dta").to_frame(), wanted.drop(columns="dob"))


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_dates_are_shown_as_dates(write, tmp_path):
    moments = {"day": date(2024, 2, 29), "start": datetime(2024, 2, 29, 8, 5, 30), "hour": time(8, 5, 30)}
    write(ANSWERS.assign(**{title: [x] * 29 + [None] for title, x in moments.items()}), tmp_path / "dated")
    day, start, hour = open_table(tmp_path / "dated", Reading({}))[1].columns[4:]
    assert (day.answers, start.answers) == ({"2024-02-29": 29}, {"2024-02-29 08:05:30": 29})
    assert hour.first[0].endswith("08:05:30")


def test_an_old_stata_file_may_be_in_utf_8_or_in_windows_1252(tmp_path):
    assert read_responses(FORMATS / "stata13_utf8.dta").labels_of("q1", [4, 5]) == ["Häufig", "Всегда"]
    names = [f"Jörg {i}" for i in ANSWERS.index]
    ANSWERS.assign(name=names).to_stata(tmp_path / "western", version=117, write_index=False)
    pyreadstat.write_dta(ANSWERS.assign(name=names), tmp_path / "unicode", version=13)
    assert [read_responses(tmp_path / x).persons for x in ("western", "unicode")] == [names, names]


def test_a_merged_cell_holds_for_all_its_rows():
    groups = groups_of(read_responses(FORMATS / "merged_groups.xlsx", group="class"))
    assert groups == ["7a"] * 150 + ["7b"] * 150


def test_merged_titles_and_margins_move_nothing():
    rows = [[], [None, "Spring test"], [None, "class", "Part A"], [None, None, *ANSWERS]]
    book = book_of([*rows, *([None, None, *row] for row in ANSWERS.to_numpy().tolist())])
    book.active["B5"], book.active["B25"] = "7a", "7b"
    for cells in ("B2:F2", "B3:B4", "C3:F3", "B5:B14", "B25:B34"):
        book.active.merge_cells(cells)
    found = read_responses(saved(book), group="class")
    assert (found.items, found.answers.tolist()) == (list(ANSWERS), ANSWERS.to_numpy().tolist())
    assert groups_of(found) == ["7a"] * 10 + [""] * 10 + ["7b"] * 10


def test_a_merged_cell_of_an_ods_file_holds_too():
    def cells(values, more=""):
        cell = '<table:table-cell office:value-type="string"{}><text:p>{}</text:p></table:table-cell>'
        return "".join(cell.format(more, value) for value in values)

    rows = [cells([*ANSWERS, "class"])]
    for i, row in enumerate(ANSWERS.to_numpy()):
        merged = cells([f"from {i}"], ' table:number-rows-spanned="15"')
        rows.append(cells(row) + ("<table:covered-table-cell/>" if i % 15 else merged))
    content = io.BytesIO()
    with zipfile.ZipFile(FORMATS.parent / "responses/plain.ods") as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if name == "content.xml":
                table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows).encode()
                part = part[: part.index(b"<table:table-row")] + table + part[part.index(b"</table:table>") :]
            new.writestr(name, part)
    found = read_responses(File("book.ods", content.getvalue()), group="class")
    assert groups_of(found) == ["from 0"] * 15 + ["from 15"] * 15


@pytest.mark.parametrize("keywords", [{}, {"items": ["q1", "q3"]}, {"items": ["q1", "q2"], "group": "q3"}])
def test_a_formula_without_a_value_is_named(keywords):
    with pytest.raises(InputError, match="Cell C2 holds a formula that was never calculated"):
        read_responses(FORMATS / "uncalculated.xlsx", **keywords)


def test_such_formulas_do_not_matter_in_columns_and_sheets_that_are_left_out():
    path = FORMATS / "uncalculated.xlsx"
    assert read_responses(path, items=["q1", "q2"]).items == ["q1", "q2"]
    bank = calibrate(read_responses(path, ignore="q3"), "pcm").bank
    assert len(open_responses_for(bank, path, {})[0].items) == 5
    book = book_of([list(ANSWERS), *ANSWERS.to_numpy().tolist()])
    book.create_sheet("Means", 0).append(["mean", "=AVERAGE(Sheet!A:A)"])
    assert_array_equal(read_responses(saved(book)).to_frame(), ANSWERS)
