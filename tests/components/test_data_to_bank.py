"""Bank does not contradict Data about a fit that came from there."""

import base64

import pytest

from irt_explorer.pages.bank.state import BANK
from irt_explorer.pages.data.state import ANALYSIS
from irtcore import Bank, make_item
from irtcore.checks.checked_items import BASIS, FOUND, with_findings
from irtcore.checks.review import review
from tests import pilots, recorded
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


def remarks(findings):
    return {(name, x.kind, x.title, x.severity) for x in findings for name, _ in x.cases if name}


def saved_and_opened(files, documents):
    saved = run_task("/data", files, ["download", "parameters", ""], documents)["download"]
    return run_task("/bank", [("saved.csv", base64.b64decode(saved["content"]))], ["open"])["documents"]


@pytest.mark.parametrize(
    ("plant", "format", "persons"),
    [
        (recorded.several_faults, "2pl", 700),
        (recorded.easily_guessed, "choice", 1500),
        (recorded.swapped_codes, "pcm", 600),
        (recorded.alike_persons, "grm", 120),
        (pilots.seldom_used, "pcm", 700),
        (pilots.weak, "rasch", 700),
    ],
)
def test_bank_says_what_data_says_also_of_saved_parameters(plant, format, persons):
    pilot = Pilot(format, persons, 12, seed=1)
    plant(pilot)
    files = [("pilot.csv", pilot.table.to_csv(index=False).encode())]
    documents = run_task("/data", files, ["fit", pilot.keywords])["documents"]
    (scale,) = ANALYSIS.read(documents["analysis"]).analysis.scales.values()
    said = {each for each in remarks(scale.findings) if each[0] in scale.fitted}
    direct = show("/data", documents=documents, action=["to-bank", ""])["documents"]
    for opened in (direct, saved_and_opened(files, documents)):
        bank = BANK.read(opened["bank"])
        assert remarks(bank.findings) == said
        assert "fit_findings" not in show("/bank?view=items", documents=opened)["text"]
    alone = Bank(dict(bank.current.items())).with_population(sd=bank.current.population.sd)
    assert said or remarks(review(alone)), "Neither side has anything to say, so this case shows nothing."


def test_a_garbled_record_leaves_an_item_to_the_rules_for_banks():
    bank = with_findings(Bank({name: make_item("2pl", a=0.1) for name in "xyz"}), [])
    bank.details = {
        FOUND: ["nothing found", "fine", "nothing found"],
        BASIS: [*bank.details[BASIS][:2], "1 ?"],
    }
    assert [x.items for x in review(bank) if x.kind == "weak"] == [["y", "z"]]
