"""A scaling constant that a file gives in words is used, or asked about."""

import io

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import ChoiceNeeded, read_bank
from irtcore.files.cells import File

TABLE = "item,a,b\nq1,1,0\nq2,0.8,1\n"
AT_1 = {1: 0.7311, 1.7: 0.8455, 1.702: 0.8458}


def chance(content, **keywords):
    bank = read_bank(File("bank", content if isinstance(content, bytes) else content.encode()), **keywords)
    return float(bank["q1"].expected(1))


@pytest.mark.filterwarnings("ignore:Row . ")
@pytest.mark.filterwarnings("ignore:Row 4")
@pytest.mark.parametrize(
    ("content", "D"),
    [
        ('"Item parameters (2PL, D = 1.7)"\n' + TABLE, 1.7),
        ("Item parameters, D=1.702, spring\n\n" + TABLE, 1.702),
        ("Parameter (D = 1,7)\n" + TABLE, 1.7),
        ("Parameter (D = 1,7)\n" + TABLE.replace(",", ";").replace(".", ","), 1.7),
        ("D,1.7\n" + TABLE, 1.7),
        ("Scaling constant:,1.7\n" + TABLE, 1.7),
        (TABLE + "Note. A scaling factor of 1.702 was used.\n", 1.702),
        (TABLE.replace(",a,", ",a (D = 1.7),"), 1.7),
        ("item,a,b,note\nq1,1,0,D = 1.7\nq2,0.8,1,\n", 1.7),
        ("D = 1.7\nitem,a,b,g,u\nq1,1,0,0,1\nq2,0.8,1,0,1\n", 1.7),
        ("Logistic metric (D = 1.0)\n" + TABLE, 1),
        ("Form D 1\n" + TABLE, 1),
        ("SD = 1.7\n" + TABLE, 1),
        ("item,a,b\nq1,1,0\nD,1.7,1\n", 1),
        ("item,a,b,text\nq1,1,0,If D = 14 then\nq2,0.8,1,\n", 1),
        ("Was D = 1.7\nitem,a,b,scaling_D\nq1,1,0,1\nq2,0.8,1,1\n", 1),
    ],
)
def test_the_file_s_words_give_the_constant_and_the_keyword_prevails(content, D):
    keywords = {"columns": {"a (D = 1.7)": "a"}} if "a (D" in content else {}
    assert_allclose(
        [chance(content, **keywords), chance(content, D=1, **keywords)], [AT_1[D], AT_1[1]], atol=5e-5
    )


def with_notes(text):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        pd.read_csv(io.StringIO(TABLE)).to_excel(book, sheet_name="Items", index=False)
        pd.DataFrame({"Notes": [text]}).to_excel(book, sheet_name="Notes", index=False)
    return content.getvalue()


@pytest.mark.filterwarnings("ignore:Only the sheet")
@pytest.mark.parametrize(
    "content",
    [
        "Slopes without D = 1.7\n" + TABLE,
        "Converted from D = 1.7 to D = 1\n" + TABLE,
        "Parameters in the normal metric\n" + TABLE,
        with_notes("All slopes take D = 1.7"),
    ],
    ids=range(4),
)
def test_words_that_leave_it_open_are_asked_about(content):
    with pytest.raises(ChoiceNeeded, match="The file says") as asked:
        chance(content)
    assert (asked.value.keyword, list(asked.value.options)) == ("D", ["1.7", "1"])
    assert_allclose(chance(content, D="1.7"), AT_1[1.7], atol=5e-5)
