"""What the Bank page says and draws, against the textbook formulas."""

import base64
import io
import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import norm

from irt_explorer.live.requests import Request
from irt_explorer.shell.drawing import plots_of, shown_frame
from irt_explorer.site import SITE
from irtcore import calibrate, read_bank, read_responses
from irtcore.files.cells import File
from tests.bad_input.test_banks import BANKS
from tests.claims import Seen
from tests.formulas import Ordered, information
from tests.servers import ROOT
from tests.showing import run_task, show

ITEMS = st.lists(
    st.builds(
        lambda a, b, c: Ordered(a, (round(b, 2),), c=c),
        st.sampled_from([-1, 0.3, 1, 2.5, 12, 30]),
        st.floats(-3, 3),
        st.sampled_from([0, 0, 0.2]),
    ),
    min_size=2,
    max_size=5,
)


def opened(items):
    rows = "".join(f"q{i},{item.slope},{item.locations[0]},{item.c}\n" for i, item in enumerate(items))
    return run_task("/bank", [("bank.csv", f"item,a,b,c\n{rows}".encode())], ["open"])["documents"]


def total_information(items, theta):
    return sum(information(item.p, theta, item.unit) for item in items)


@given(ITEMS, st.sampled_from([0, 0.04, -2.5, 6]), st.integers(0, 1))
def test_the_plot_holds_the_cut_and_the_whole_peak(items, cut, chosen):
    scene, _ = SITE.scene(Request("/bank", f"cut={cut}&item=q{chosen}", documents=opened(items)))
    plot = plots_of(shown_frame(scene))["information"]
    theta, drawn = plot.curves[-1].held
    dense = np.linspace(plot.x.low, plot.x.high, 8001)
    true = total_information(items, dense)
    assert plot.x.low <= cut <= plot.x.high
    assert drawn.max() <= plot.y.high
    assert np.abs(np.interp(dense, theta, drawn) - true).max() < 0.03 * true.max()


@given(ITEMS, st.floats(-2, 2))
def test_dropping_an_item_costs_what_the_sentence_says(items, cut):
    text = show(f"/bank?cut={cut}", documents=opened(items), action=["drop", ["q0"]])["text"]
    assume(total_information(items, cut) > 1e-6)  # Below that, differences cannot measure it.
    share = (total_information(items[:1], cut) / total_information(items, cut))[0]
    if said := re.search(r"The changes cost ([\d.]+)%", text):
        assert float(said[1]) == pytest.approx(100 * share, abs=0.51)
    else:
        assert share < 0.00101


@given(ITEMS, st.integers(-20, 20), st.data())
def test_wrong_passes_and_fails_are_those_of_all_patterns(items, tenths, data):
    seen = Seen("/bank", {"cut": tenths / 10}, data, opened(items))
    items = [Ordered(seen["a"], (seen["b"],), c=seen["c"], d=seen["d"]), *items[1:]]
    mark, passed, failed = map(int, re.findall(r"\d+", seen.find("wrong-decisions")[0].replace("100 p", "")))
    assert mark - 0.951 < sum(item.q(seen["cut"]).item() for item in items) < mark + 0.051
    theta, passes = norm.ppf((np.arange(5000) + 0.5) / 5000), np.zeros(5000)
    chances = [item.p(theta).T for item in items]
    for pattern in product((0, 1), repeat=len(items)):
        passes += (sum(pattern) >= mark) * np.prod(
            [p[x] for p, x in zip(chances, pattern, strict=True)], axis=0
        )
    wanted = 100 * np.mean([passes * (theta < seen["cut"]), (1 - passes) * (theta >= seen["cut"])], axis=1)
    assert (passed, failed) == pytest.approx(wanted, abs=0.56)


@given(ITEMS)
def test_each_sum_has_the_mean_level_of_the_persons_who_get_it(items):
    text = show("/bank?view=test", documents=opened(items))["text"].replace("−", "-")
    table = text.partition("T-score 0 ")[2].partition("Test char")[0]
    rows = np.array(f"0 {table}".split()[: 4 * len(items) + 4], float).reshape(-1, 4)
    theta, joint = np.linspace(-9, 9, 9001), np.zeros((len(items) + 1, 9001))
    chances = [item.p(theta).T for item in items]
    for pattern in product((0, 1), repeat=len(items)):
        each = [p[x] for p, x in zip(chances, pattern, strict=True)]
        joint[sum(pattern)] += np.prod(each, axis=0) * norm.pdf(theta)
    for total, (row, weights) in enumerate(zip(rows, joint, strict=True)):
        mean = np.average(theta, weights=weights)
        error = np.average((theta - mean) ** 2, weights=weights) ** 0.5
        assert row[:3] == pytest.approx([total, mean, error], abs=0.0051)
        assert row[3] == pytest.approx(50 + 10 * mean, abs=0.051)


@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (1.5, 2), (-0.5, 0.4)])
def test_reliability_the_map_and_the_axis_follow_the_population(mean, sd):
    items = [Ordered(a, (b,)) for a, b in [(1, -1), (2, 0), (1.5, 2)]]
    changes = {"mean": str(mean), "sd": str(sd)}
    reply = show("/bank?view=map", documents=opened(items), changes=changes)
    theta = np.linspace(*norm.ppf([1e-6, 1 - 1e-6], mean, sd), 401)
    patterns = np.array([np.prod(each, axis=0) for each in product(*(item.p(theta).T for item in items))])
    joint = patterns * norm.pdf(theta, mean, sd)
    wanted = ((joint @ (theta - mean)) ** 2 / joint.sum(axis=1)).sum() / joint.sum() / sd**2
    # The page approximates it from the information, which is roughest for so short a test.
    assert float(re.search(r"Reliability\s+([\d.]+) ", reply["text"])[1]) == pytest.approx(wanted, abs=0.01)
    _, theta = max(re.findall(r"(\d\d)% (\S+)", reply["text"].partition("At the cut")[0]))
    assert abs(float(theta.replace("−", "-")) - mean) <= sd / 4
    assert "→" not in reply["text"]
    scene, _ = SITE.scene(Request("/bank", documents=reply["documents"] or opened(items)))
    assert plots_of(shown_frame(scene))["information"].x.high >= mean + 2.5 * sd


def test_a_fit_reaches_bank_and_its_download_whole():
    files = [("ratings.csv", (ROOT / "tests/data/ratings.csv").read_bytes())]
    fit = calibrate(read_responses(File(*files[0])), "pcm")
    documents = run_task("/data", files, ["fit", {}])["documents"]
    saved = run_task("/data", files, ["download", "parameters", "pcm"], documents)["download"]
    assert read_bank(File("pcm.csv", base64.b64decode(saved["content"]))) == fit.bank
    assert (fit.bank.population.sd != 1, fit.bank.score_range[0] > 0) == (True, True)
    sent = show("/data", documents=documents, action=["to-bank", "pcm"])["documents"]
    assert f"{fit.reliability():.3f}" in show("/bank", documents=sent)["text"]


def test_a_stored_bank_of_a_fit_has_its_population_in_a_note():
    stored = json.loads(opened([Ordered(1, (0,)), Ordered(1, (1,))])["bank"])
    del stored["original"]["population"]
    stored["origin"]["notes"] = ["The fitted variance of θ is 4.00; the review takes it as 1."]
    assert "SD 2.00" in show("/bank", documents={"bank": json.dumps(stored)})["text"]


def controls_in(node):
    if isinstance(node, list):
        if "data-task" in node[1] and not node[1].get("disabled"):
            values = [[option[1]["value"]] for option in node[2:]] if node[0] == "select" else [[]]
            yield [[*json.loads(node[1]["data-task"]), *value] for value in values]
        for child in node[2:]:
            yield from controls_in(child)


@given(st.sampled_from(BANKS), st.data())
def test_whatever_is_said_about_a_file_leads_on_and_loses_no_item(content, data):
    files = [("bank.csv", content)]
    result = run_task("/bank", files, ["open"])
    documents = result["documents"]
    if documents:
        documents = show("/bank", documents=documents, action=["add", "2pl"])["documents"]
        result = run_task("/bank", files, ["review"], documents)
    for _ in range(4):
        if result["dialog"]:
            chosen = data.draw(st.sampled_from(list(controls_in(result["dialog"]))).flatmap(st.sampled_from))
            result = run_task("/bank", files, chosen, documents)
            assert result["dialog"] or result["documents"]
    if accepting := [own[0] for own in controls_in(result["dialog"]) if own[0][0] == "correct"]:
        corrected = run_task("/bank", files, accepting[0], documents)["documents"]
        assert json.loads(corrected["bank"])["edits"]["names"] == ["New item 1"]
        assert show("/bank?view=items", documents=corrected)["notice"] == ""


def scores(result):
    return pd.read_csv(io.BytesIO(base64.b64decode(result["download"]["content"])), skiprows=1)


@pytest.mark.parametrize(
    "choices",
    [{"key": ["TRUE", "FALSE"] * 3}, {"blanks": "wrong"}, {"key": ["FALSE"] * 6, "blanks": "wrong"}],
)
def test_bank_scores_a_file_as_the_fit_s_was(choices):
    table = pd.read_csv(ROOT / "tests/data/ratings.csv")
    files = [("quiz.csv", (table > 2).astype(str).where(table.notna()).to_csv(index=False).encode())]
    documents = run_task("/data", files, ["fit", choices])["documents"]
    fitted = scores(run_task("/data", files, ["download", "scores", "rasch"], documents))
    bank = show("/data", documents=documents, action=["to-bank", "rasch"])["documents"]
    saved = run_task("/data", files, ["download", "parameters", "rasch"], documents)["download"]["content"]
    reopened = run_task("/bank", [("saved.csv", base64.b64decode(saved))], ["open"])["documents"]
    for own in (bank, reopened):
        result = run_task("/bank", files, ["score"], own)
        if "key" in choices:  # True and False could be scores too.
            result = run_task("/bank", files, json.loads(result["dialog"][-1][2][1]["data-task"]), own)
        pd.testing.assert_frame_equal(scores(result), fitted, atol=1e-3)


@pytest.mark.parametrize("is_of_format_1", [False, True])
def test_bank_scores_a_file_with_a_reversed_item_as_data_did(is_of_format_1):
    table = pd.read_csv(ROOT / "tests/data/ratings.csv").astype("Int64")
    files = [("ratings.csv", table.assign(Item_3=5 - table["Item_3"]).to_csv(index=False).encode())]
    documents = run_task("/data", files, ["fit", {"reverse": ["Item_3"]}])["documents"]
    if is_of_format_1:
        stored = json.loads(documents["analysis"])
        documents = {"analysis": json.dumps({key: x for key, x in stored.items() if key != "turned"})}
    fitted = scores(run_task("/data", files, ["download", "scores", "grm"], documents))
    bank = show("/data", documents=documents, action=["to-bank", "grm"])["documents"]
    pd.testing.assert_frame_equal(scores(run_task("/bank", files, ["score"], bank)), fitted, atol=1e-3)
    assert f"{calibrate(table, 'grm').reliability():.2f}" in show("/data", documents=documents)["text"]
