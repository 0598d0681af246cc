"""Different work gets different addresses, and keeps its address whatever is done to it."""

import json

import pytest

from tests.servers import ROOT
from tests.showing import run_task, show

RATINGS = (ROOT / "tests/data/ratings.csv").read_bytes()
STORED = {
    case["address"]: case.get("documents")
    for case in json.loads((ROOT / "tests/data/stored_v1.json").read_bytes())
}


def name_in(reply):
    (copy,) = reply["copies"].values()
    return copy["name"]


def test_two_banks_with_one_title_have_two_addresses():
    first, second = (
        run_task("/bank", [("pasted cells", f"item,b\nq1,{b}\nq2,0".encode())], ["open"]) for b in (1, 2)
    )
    followed = show(f"/bank?bank={name_in(first)}", documents=second["documents"], followed=True)
    assert followed["wants"] == ["bank", name_in(first)]
    assert name_in(show("/bank", documents=first["documents"], action=["drop", ["q1"]])) == name_in(first)


def test_two_files_with_one_name_have_two_addresses_and_so_have_their_banks():
    files = [[("class.csv", b"".join(RATINGS.splitlines(True)[:rows]))] for rows in (150, 151)]
    first, second = (run_task("/data", own, ["fit", {}]) for own in files)
    amended = run_task("/data", files[0], ["amend", {"ignore": ["Item_1"]}], first["documents"])
    assert name_in(amended) == name_in(first) != name_in(second)
    banks = (
        show("/data", documents=x["documents"], action=["to-bank", "grm"]) for x in (first, second, amended)
    )
    assert len(set(map(name_in, banks))) == 3


@pytest.mark.parametrize(("path", "name"), [("/bank", "bank=own-8078"), ("/data", "data=own-17fa")])
def test_the_link_of_an_earlier_release_opens_the_work_that_it_stored(path, name):
    reply = show(f"{path}?{name}", documents=STORED[path], followed=True)
    assert (reply["wants"], reply["notice"], name in reply["query"]) == (None, "", True)
