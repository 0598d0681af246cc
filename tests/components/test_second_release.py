"""What the second release stored opens whole. That release wrote the file, and showed what it lists."""

import json
from pathlib import Path

import pytest

from irt_explorer.pages.bank.state import BANK
from irt_explorer.pages.data.state import ANALYSIS
from irt_explorer.site import PAGES
from tests.pilots import Pilot
from tests.showing import assert_sound, run_task, show, texts

STORED = json.loads((Path(__file__).parents[1] / "data/stored_second_release.json").read_bytes())
DOCUMENTS = STORED["documents"]
FITS = [name for name, own in DOCUMENTS.items() if ANALYSIS.name in own]


@pytest.mark.parametrize(
    "case", STORED["cases"], ids=lambda case: f"{case['documents']} {case['address'][:30]}"
)
def test_it_shows_what_it_showed(case):
    documents = DOCUMENTS.get(case["documents"], {})
    reply = show(case["address"], documents=documents, fragment=case.get("fragment", ""))
    shown = " ".join(reply["text"].split()) + json.dumps(reply, ensure_ascii=False)
    assert reply["notice"] == ""
    assert [text for text in case["shows"] if text not in shown] == []


@pytest.mark.parametrize("name", FITS)
def test_a_fit_has_every_view_and_is_the_same_once_it_is_stored_again(name):
    again = {ANALYSIS.name: ANALYSIS.written(ANALYSIS.read(DOCUMENTS[name][ANALYSIS.name]))}
    assert json.loads(again[ANALYSIS.name])["version"] == ANALYSIS.version
    for view in PAGES["/data"].all_fields["view"].options:
        old, new = (show(f"/data?view={view}", documents=each) for each in (DOCUMENTS[name], again))
        assert_sound(old["frame"])
        assert old["text"] == new["text"]
    report = show("/data", documents=again, action=["report"])["download"]["tree"]
    assert_sound(report)
    assert "500 persons" in " ".join(texts(report)) or "603 persons" in " ".join(texts(report))


def test_one_scale_of_two_leads_to_both_and_the_file_brings_the_statistics():
    pilot = Pilot("2pl", 500, 10, seed=1)
    pilot.names = [f"{stem}{k}" for stem in ("Calm", "Bold") for k in range(1, 6)]
    pilot.a[:], pilot.theta[:, 5:] = 2, pilot.trait()[:, None]
    pilot.read()
    files, documents = (
        [("pilot.csv", pilot.table.to_csv(index=False).encode())],
        DOCUMENTS["one scale of two"],
    )
    old = ANALYSIS.read(documents[ANALYSIS.name])
    assert old.full_title == "pilot.csv, scale Bold"
    assert "earlier version" in old.analysis.scales["all"].statistics.missing["item_fit"]
    renewed = ANALYSIS.read(run_task("/data", files, ["open"], documents)["documents"][ANALYSIS.name])
    (scale,) = renewed.analysis.scales.values()
    assert (scale.items, scale.statistics.missing) == (pilot.names[5:], {})
    change = old.analysis.findings[-1].remedies[0].change
    both = ANALYSIS.read(run_task("/data", files, ["amend", change], documents)["documents"][ANALYSIS.name])
    assert list(both.analysis.scales) == ["Calm", "Bold"]


def test_exported_parameters_give_the_bank_that_they_gave():
    opened = run_task("/bank", [("saved.csv", STORED["exported_bank"].encode())], ["open"])["documents"]
    now, then = (BANK.read(each[BANK.name]).current for each in (opened, DOCUMENTS["saved parameters"]))
    assert (now, now.population) == (then, then.population)
