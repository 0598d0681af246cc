"""The user's scales through later changes, and every view of tables that hardly allow an analysis."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from irt_explorer.pages.data.scoring_key import ScoringKey, read_scoring_key
from irt_explorer.pages.data.state import ANALYSIS
from irt_explorer.site import PAGES
from irtcore import InputError
from tests.pilots import Pilot
from tests.showing import assert_sound, run_task, show, texts

CALM, BOLD = ([f"{stem}{k}" for k in range(1, 5)] for stem in ("Calm", "Bold"))


def assert_every_view_is_sound(documents):
    for scale in ANALYSIS.read(documents[ANALYSIS.name]).analysis.scales.values():
        for item in (scale.fitted[0], *scale.left_out[:1]):
            for view in PAGES["/data"].all_fields["view"].options:
                assert_sound(show(f"/data?view={view}&item={item}", documents=documents)["frame"])
    assert_sound(show("/data", documents=documents, action=["report"])["download"]["tree"])
    for action in ("statistics", "edit-scales"):
        assert_sound(show("/data", documents=documents, action=[action])["dialog"])


@pytest.fixture(scope="module")
def named():
    pilot = Pilot("grm", 400, 8)
    pilot.names, pilot.theta[:, 4:] = CALM + BOLD, pilot.trait()[:, None]
    pilot.read()
    files = [("pilot.csv", pilot.table.to_csv(index=False).encode())]
    documents = run_task("/data", files, ["fit", {}])["documents"]
    return files, show("/data", documents=documents, action=["rename-scale", "Bold", "<b>Daring"])[
        "documents"
    ]


def after(named, *actions):
    files, documents = named
    for action in actions:
        result = run_task("/data", files, action, documents)
        documents = result["documents"] or documents
    opened = ANALYSIS.read(documents[ANALYSIS.name])
    return {name: x.items for name, x in opened.analysis.scales.items()}, " ".join(
        [result["notice"], *opened.notes]
    )


def test_a_dropped_item_comes_back_to_the_scale_that_it_was_moved_to(named):
    steps = ["move", "Calm4", "<b>Daring"], ["amend", {"ignore": ["Calm4"]}], ["take-back", "ignore", "Calm4"]
    assert after(named, *steps[:2])[0] == {"Calm": CALM[:3], "<b>Daring": BOLD}
    assert after(named, *steps)[0] == {"Calm": CALM[:3], "<b>Daring": ["Calm4", *BOLD]}


def test_a_sum_of_items_takes_their_place(named):
    scales, _ = after(named, ["amend", {"sums": {"Both": BOLD[:2]}}])
    assert (scales["Calm"], set(scales["<b>Daring"])) == (CALM, {"Both", *BOLD[2:]})


def test_no_scale_is_left_with_one_item(named):
    scales, said = after(named, *(["move", name, "Calm"] for name in BOLD[:3]))
    assert scales["<b>Daring"] == BOLD[2:] and "would be left with one item" in said
    scales, said = after(named, ["amend", {"ignore": BOLD[:3]}])
    assert "<b>Daring" not in scales and "found afresh" in said


def test_every_view_of_several_scales_is_sound(named):
    assert_every_view_is_sound(named[1])


@pytest.mark.parametrize("name", ["stored_v1.json", "stored_second_release.json"])
def test_every_view_of_an_old_fit_is_sound(name):
    stored = json.loads((Path(__file__).parents[1] / "data" / name).read_bytes())
    every = (
        stored["documents"].values() if "documents" in stored else (x.get("documents", {}) for x in stored)
    )
    for documents in filter(lambda own: ANALYSIS.name in own, every):
        assert_every_view_is_sound(documents)


@pytest.mark.parametrize("seed", range(8))
def test_every_view_of_a_small_or_senseless_table_is_sound_in_two_scales_too(seed):
    random = np.random.default_rng(seed)
    shape = random.choice([4, 12, 40, 130]), random.integers(2, 11)
    noise = random.logistic(size=shape) + seed % 4 * random.normal(size=(shape[0], 1))
    answers = np.digitize(noise, np.linspace(-1, 1, random.integers(1, 5))).astype(float)
    answers[random.random(shape) < seed % 3 / 5] = np.nan
    answers[:, -1] = answers[:, 0] if seed % 5 == 0 else answers[:, -1]
    answers[:2] = [[0], [1]]
    table = pd.DataFrame(answers).add_prefix("q")
    files, keywords = [("small.csv", table.to_csv(index=False).encode())], {"stray_codes": "answers"}
    documents = run_task("/data", files, ["fit", {"items": list(table), **keywords}])["documents"]
    assert_every_view_is_sound(documents)
    if shape[1] > 5:
        assert_every_view_is_sound(run_task("/data", files, ["scales", "2"], documents)["documents"])


def test_a_scoring_key_sets_the_scales_and_reverses_and_leaves_out_items(named):
    files, documents = named
    typed = "First: Calm1 to Calm3, -Bold1\n\nSecond:\tBold3; Bold4,"
    result = run_task("/data", files, ["scoring-key", typed], documents)
    analysis = ANALYSIS.read(result["documents"][ANALYSIS.name]).analysis
    assert {name: x.items for name, x in analysis.scales.items()} == {
        "First": [*CALM[:3], "Bold1"],
        "Second": BOLD[2:],
    }
    assert list(analysis.turned) == ["Bold1"] and "“Calm4”, “Bold2”" in result["notice"]

    back = run_task("/data", files, ["scoring-key", "A: Calm1 to Calm4\nB: Bold1 to Bold4 Bold2"], documents)
    assert "“Bold2” is listed twice" in " ".join(texts(back["dialog"])) and not back["documents"]
    typed = f"A: {' '.join(CALM)}\nB: {' '.join(BOLD)}"
    again = run_task("/data", files, ["scoring-key", typed], result["documents"])["documents"]
    analysis = ANALYSIS.read(again[ANALYSIS.name]).analysis
    assert [x.items for x in analysis.scales.values()] == [CALM, BOLD] and not analysis.turned


def test_a_scoring_key_reads_names_that_hold_its_own_signs():
    items = ["I am calm", "I am calm, mostly", "-1", "1", "1 to 2", "2", "N1", "E2", "N3"]
    key = ScoringKey({"A": items[:3], "B": items[3:6]}, ["I am calm, mostly", "2"])
    assert read_scoring_key(key.text, items) == key
    assert read_scoring_key("N: −N1 to N3", items) == ({"N": ["N1", "N3"]}, ["N1", "N3"])


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        (" \n", "at least one scale"),
        ("Calm1, Calm2", "Begin each line with a name"),
        ("A: Calm1, Calm12", "No item is called “Calm12”"),
        ("A: Calm1", "at least two items"),
        ("A: Calm1, Calm2\nA: Calm3, Calm4", "Two scales are called"),
    ],
)
def test_a_faulty_scoring_key_is_refused_with_its_cause(typed, reason):
    with pytest.raises(InputError, match=reason):
        read_scoring_key(typed, CALM)
