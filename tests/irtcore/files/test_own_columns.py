"""A bank keeps its owner's codes and columns, through edits and every export."""

import pytest

from irtcore import Bank, InputError, make_item, read_bank
from irtcore.files.banks import bank_rows
from irtcore.files.cells import File
from irtcore.files.sheets import csv_bytes, xlsx_bytes

TABLE = """Code,Topic,Wording,Grade,Unit,a,b
1041,Algebra,"Solve 2x = 6, then check",7,1.10,1.2,-0.5
1007,NA,=1+1 is <b>?,8,1.1,0.9,0.3
0020,,-3 + 5,,2.1,1.5,1
"""
DETAILS = {
    "Topic": ["Algebra", "NA", ""],
    "Wording": ["Solve 2x = 6, then check", "=1+1 is <b>?", "-3 + 5"],
    "Grade": ["7", "8", ""],
    "Unit": ["1.10", "1.1", "2.1"],
}


def read(content, **answers):
    return read_bank(File("bank", content.encode() if isinstance(content, str) else content), **answers)


def exports(bank):
    rows = bank_rows(bank)
    yield from map(read, (csv_bytes(rows), csv_bytes(rows, semicolons=True), xlsx_bytes(rows)))
    yield read_bank(bank.to_frame())
    yield Bank.from_dict(bank.to_dict())


def test_codes_and_columns_are_read_and_exported_as_written():
    bank = read(TABLE, other_columns="ignore")
    for each in (bank, *exports(bank)):
        assert (each.names, each.details, each) == (["1041", "1007", "0020"], DETAILS, bank)
    assert bank.to_frame().loc["1007", ["Topic", "Grade", "Unit"]].tolist() == ["NA", 8, "1.1"]


def test_columns_that_are_titled_like_parameters_stay_the_owners_in_an_export():
    titles = ["b", "Difficulty", "Model", "NAEP ID", "Name", "dj1", "a2", "Weight", "Note", "Note"]
    rows = [["Frage", "Lage", *titles], *([f"q{i}", i / 2, *[i + 0.5] * len(titles)] for i in range(3))]
    said = {f"column {i}": "ignore" for i in range(3, 13)} | {"Frage": "item", "Lage": "b"}
    bank = read(csv_bytes(rows), columns=said)
    assert len(bank.details) == len(titles) and bank.details["b (own)"] == ["0.5", "1.5", "2.5"]
    for each in exports(bank):
        assert (each.details, each) == (bank.details, bank)


LONG = "How often did you " + "really " * 20


@pytest.mark.parametrize(
    ("table", "names", "kept"),
    [
        ("Item No.,a,b\n12,1,0\n7,2,1", ["12", "7"], []),
        ("Kennung,a,b\n12,1,0\n7,2,1", ["12", "7"], []),
        ("No,a,b\n1,1,0\n2,2,1", ["Item 1", "Item 2"], ["No"]),
        ("No,Code,a,b\n3,M1,1,0\n4,M2,2,1", ["M1", "M2"], ["No"]),
        ("Topic,Code,a,b\nArea,12,1,0\nArea,7,2,1", ["12", "7"], ["Topic"]),
        ("Grade,a,b\n7,1,0\n7,2,1", ["Item 1", "Item 2"], ["Grade"]),
        ("Code,Question,a,b\n12,Why?,1,0\n7,How?,2,1", ["Why?", "How?"], ["Code"]),
        (f"ID,Item,a,b\n1,{LONG}sleep?,1,0\n2,{LONG}eat?,2,1", ["1", "2"], ["Item (own)"]),
        ("Code,Topic,a1,d,g,u\n12,Area,1,0,0,1\n7,Ratio,2,1,0,1", ["12", "7"], ["Topic"]),
        (",item,,a,b\n1,x,hard,1,0\n2,y,,2,1", ["x", "y"], ["column 3"]),
        ("item,Difficulty,b\nx,easy,0\ny,hard,1", ["x", "y"], ["Difficulty"]),
        ("item,Measure,a,cb1,cb2\nx,Pain,1,0,1\ny,Sleep,2,1,2", ["x", "y"], ["Measure"]),
        ("Topic,a,b\nArea,1,0\nArea,2,1", ["Item 1", "Item 2"], ["Topic"]),
        ("Topic,a,b\nArea,1,0\nRatio,2,1", ["Area", "Ratio"], []),
        ("Topic,Code,a,b\nArea,12,1,0\nRatio,7,2,1", ["12", "7"], ["Topic"]),
        (
            "item,Dimension,Standard,2024,b\nx,Mood,7.1,yes,0\ny,Pain,7.2,,1",
            ["x", "y"],
            ["Dimension", "Standard", "2024"],
        ),
        ("item,A,D,a,b\nx,Oslo,Rome,1,0\ny,red,blue,2,1", ["x", "y"], ["A (own)", "D (own)"]),
    ],
)
def test_the_column_that_names_the_items(table, names, kept):
    bank = read(table)
    assert (bank.names, list(bank.details)) == (names, kept)


def test_a_repeated_name_is_still_a_slip_beside_a_column_of_codes():
    with pytest.raises(InputError, match="repeats the name"):
        read("item,Code,a,b\nx,12,1,0\nx,7,2,1")


def test_columns_follow_their_items_through_edits():
    bank = read(TABLE, other_columns="ignore").renamed("1007", "two").with_population(sd=2)
    changed = bank.edited({"1041": None, "two": make_item("rasch"), "new": make_item("rasch")})
    assert (changed.names, changed.details["Topic"]) == (["two", "0020", "new"], ["NA", "", ""])
    joined = changed.edited(read("item,Topic,Author,b\n0020,Signs,P01,0\nlast,Area,,1"))
    assert joined.details["Topic"] == ["NA", "Signs", "", "Area"]
    assert (joined.details["Author"], joined.details["Grade"]) == (["", "P01", "", ""], ["8", "", "", ""])
    assert bank.details == DETAILS
