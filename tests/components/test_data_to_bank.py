"""Bank does not contradict Data about a fit that came from there."""

import pytest

from tests.pilots import Pilot
from tests.showing import run_task, show

WEAK, DOUBTED = "Weak slope", "Not borne out by the responses"


@pytest.fixture(scope="module")
def bank():
    """q1 is flat. q2 is steep and hard, but guessed at, which the 2PL takes for flat."""
    pilot = Pilot("2pl", 4000, 14)
    pilot.a[:2], pilot.b[:2], pilot.c[1] = (0.1, 2.5), (0, 1.6), 0.3
    pilot.read()
    documents = run_task("/data", [("pilot.csv", pilot.table.to_csv(index=False).encode())], ["fit", {}])
    return show("/data", documents=documents["documents"], action=["to-bank", "2pl"])["documents"]


def under(title, documents):
    text = show("/bank", documents=documents)["text"]
    return text.partition(title)[2].partition("The rule")[0].split()


def changed(documents, *action):
    return show("/bank", documents=documents, action=list(action))["documents"]


def test_only_the_item_that_the_responses_show_to_be_weak_is_to_be_rewritten(bank):
    assert "q1" in under(WEAK, bank) and "q2" not in under(WEAK, bank)
    assert "q2" in under(DOUBTED, bank) and "q1" not in under(DOUBTED, bank)


def test_that_survives_a_new_name_but_not_new_parameters(bank):
    assert "Hard" in under(DOUBTED, changed(bank, "rename", "q2", "Hard"))
    edited = show("/bank?item=q2", documents=bank, changes={"a": "0.3"})["documents"]
    assert "q2" in under(WEAK, edited) and not under(DOUBTED, edited)
