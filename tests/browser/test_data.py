"""Fitting responses on the Data page."""

import subprocess
from pathlib import Path

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from tests.servers import serving

DATA = Path(__file__).parents[1] / "data"
MIRT = pd.read_csv(DATA / "ratings.mirt.csv").set_index(["model", "name"])["value"]


EVERYTHING_STORED = """async () => {
    const done = (asked) => new Promise((resolve) => (asked.onsuccess = () => resolve(asked.result)));
    const database = await done(indexedDB.open("irt-explorer:/"));
    const records = await done(database.transaction("documents").objectStore("documents").getAll());
    const files = records.flatMap((record) => record.files ?? []).flatMap(([, kept]) => kept);
    const contents = await Promise.all(files.map((file) => file.text()));
    return JSON.stringify([records, contents, sessionStorage, localStorage, history.state]);
}"""


def questionnaire():
    """As a European Excel saves it, with names, ages, and 9 for no answer."""
    table = pd.read_csv(DATA / "ratings.csv").fillna(9).astype(int)
    table.insert(0, "Name", [f"=Schüler{i}" for i in range(len(table))])
    table["Alter"] = [11, 12, 13, 14] * 100
    return ("Umfrage 7b\n\n" + table.to_csv(sep=";", index=False)).encode("cp1252")


def fit_questionnaire(user):
    user.open("/data").upload(umfrage_csv=questionnaire())
    assert "Left out: Alter." in user.text("#as-read") and "9 (60×)" in user.text("#as-read")
    user.fit()


def test_a_questionnaire_is_fitted_as_mirt_fits_it(user):
    fit_questionnaire(user)
    user.press("Models")
    for model in ("pcm", "rsm", "gpcm", "grm"):
        assert f"{model.upper()} {MIRT[model, 'aic']:.0f} {MIRT[model, 'bic']:.0f}" in user.text(".readout")
    answered = pd.read_csv(DATA / "ratings.csv")["Item_1"].count()
    assert user.text("#right-used").endswith(f"{answered} · {answered} · {answered}")

    scores = pd.read_csv(user.download("↓ Scores"), skiprows=1, sep=";", decimal=",")
    assert (scores["person"][0], scores["wle_theta"][0]) == (
        "'=Schüler0",
        pytest.approx(MIRT["grm", "WLE"], abs=5e-3),
    )
    parameters = pd.read_csv(user.download("↓ Parameters"), skiprows=1, sep=";", decimal=",")
    assert parameters["se_a"][0] == pytest.approx(MIRT["grm", "se1"], rel=0.01)
    user.press("Open as bank", nth=1)
    assert user.text("#bank-title") == "GRM fit of umfrage.csv"


def test_responses_reach_no_disk_log_link_or_browser_store(new_user, tmp_path):
    with serving(
        cwd=tmp_path, env={"TMPDIR": str(tmp_path)}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as server:
        user = new_user(server.url)
        user.open("/data").upload(umfrage_csv=questionnaire())
        assert "=Schüler0" in user.text("dialog")
        with user.holding_back("_show"):  # What is unfinished is what a tab notes down.
            user.page.get_by_label("Empty cells").select_option("wrong")
            assert "ler0" not in user.page.evaluate(EVERYTHING_STORED)
        user.fit()
        stored = user.page.url + user.page.evaluate(EVERYTHING_STORED)
        assert ("umfrage.csv" in stored, "ler0" in stored) == (True, False)
        assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
        user.open("/data?view=fits").press("↓ Scores")
        expect(user.notice).to_contain_text("open the file again")
        assert user.text("#data-title") == "umfrage.csv"
    assert len(server.process.stdout.read().splitlines()) == 1


def test_planted_guessing_is_flagged(user):
    user.open("/data?view=diagnostics&source=rasch&fault=guessing&persons=2000").finish()
    user.choose("Item", "Item 18")
    assert "as if by guessing" in user.text(".sentence")
    assert "Implied 4PL" in user.text("#plot-implied")
    assert "Careless: " in user.page.get_by_text("Likely departure").get_attribute("aria-description")


def test_the_item_page_and_the_bank_can_be_simulated_from(user):
    user.open("/item?model=pcm&steps=-1,1").press("Simulate responses", "link")
    user.press("Simulate and fit")
    user.finish()
    assert "1,000 persons, 10 items" in user.text(".source")
    user.choose("Simulate from", "The open bank")
    user.press("Simulate and fit")
    user.finish()
    assert "40 items" in user.text(".source")
    assert "Angles 3" in user.text(".finding")


def test_any_two_patterns_can_be_compared(user):
    user.open("/data?view=sums").press("Remove the last item")
    user.choose("Pattern A, answer 1", "3")
    user.choose("Pattern A, answer 2", "3")
    user.choose("Pattern B, answer 1", "2")
    user.choose("Pattern B, answer 2", "2")
    user.press("Compare these patterns")
    user.finish()
    assert "not rejected" in user.text(".sentence")
    expect(user.page.locator(".figure .term").first).to_have_text("D⁻")


@pytest.mark.thorough
def test_the_entrance_test_rejects_2_2_5_and_not_2_4_3(user):
    user.open("/data").press("Example: 125,000 pupils")
    user.page.wait_for_function("() => document.querySelector('progress')?.value > 0.3", timeout=180_000)
    user.finish()
    assert "(simulated) 125,000 persons, 120 items" in user.text(".source")
    for slopes, verdict in [("2, 2, 5", "is rejected."), ("2, 4, 3", "is not rejected.")]:
        user.press(f"Slopes {slopes}")
        assert user.text(".sentence").endswith(verdict)


def test_cancel_ends_the_work_and_keeps_what_was_there(user, server):
    def workers():
        return [
            child
            for child in psutil.Process(server.process.pid).children(recursive=True)
            if child.ppid() != server.process.pid
        ]

    user.open("/data").press("Example: 125,000 pupils")
    expect(user.page.locator(".messages")).to_contain_text("Simulating")
    (worker,) = workers()
    worker.suspend()  # Now it cannot end by finishing.
    user.press("Cancel")
    assert psutil.wait_procs([worker], timeout=30)[1] == []
    assert user.open("/data").text("#data-title") == "Graded ratings (simulated)"


def test_a_file_past_the_limit_is_refused_without_being_sent(user, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(101 * 2**20)
    sent = []
    user.open("/data").page.on("request", lambda request: sent.append(request.url))
    user.page.locator("input[type=file]").set_input_files(tmp_path / "huge.csv")
    expect(user.notice).to_contain_text("limit of 100 MB")
    assert sent == []
