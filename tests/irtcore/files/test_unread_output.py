"""The output of programs that are not read is named, with the way forward."""

import pytest

from irtcore import InputError, read_bank, read_responses
from irtcore.files.cells import File

from .test_roles import DATA

MPLUS = (DATA / "files/formats/mplus_2pl.out").read_bytes()


@pytest.mark.parametrize("read", [read_bank, read_responses])
@pytest.mark.parametrize("content", [MPLUS, MPLUS[MPLUS.index(b"IRT PARAM") :]], ids=["whole", "pasted"])
def test_mplus_is_named_with_the_way_forward(read, content):
    with pytest.raises(InputError, match=r"Mplus output is not read\. Copy .* as a and b"):
        read(File("fit.txt", content))


@pytest.mark.parametrize(
    ("start", "name"),
    [
        ("IRTPRO Version 6.0", "IRTPRO"),
        ("flexMIRT(R) Engine Version 3.62 (64-bit)", "SavePRM"),
        ("TABLE 13.1 A quiz   ZOU1.TXT\nINPUT: 35 PERSON  18 ITEM", "IFILE"),
        ("Two-parameter logistic model      Number of obs = 800", "Stata"),
    ],
)
def test_other_programs_are_named_too(start, name):
    with pytest.raises(InputError, match=name):
        read_bank(File("fit.out", f"{start}\n\nItem a b\nq1 1.2 0.3\n".encode()))


def test_a_table_that_only_says_where_it_came_from_is_read():
    assert list(read_bank(File("bank.csv", b"Copied from Mplus version 8\nitem,a,b\nq1,1.2,0.3\n"))) == ["q1"]
