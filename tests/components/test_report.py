"""The report and the workbook hold R's numbers, tell truly how they were made, and can be repeated."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import make_item, simulate_responses
from irtcore.results.sum_bands import sum_bands
from tests.group_pilots import GroupPilot
from tests.irtcore.stats.reference import TABLES, R
from tests.pilots import Pilot
from tests.showing import assert_sound, run_task, show, texts


def analysed(table, **answers):
    files = [("pilot.csv", table.to_csv(index=False).encode())]
    return run_task("/data", files, ["fit", answers])["documents"], files


def report_of(documents):
    tree = show("/data", documents=documents, action=["report"])["download"]["tree"]
    assert_sound(tree)
    return tree


def part(node, name):
    if not isinstance(node, list):
        return ""
    return " ".join(texts(node)) if node[1].get("id") == name else "".join(part(x, name) for x in node[2:])


def sheets_of(documents):
    content = base64.b64decode(run_task("/data", [], ["workbook"], documents)["download"]["content"])
    return pd.read_excel(io.BytesIO(content), sheet_name=None, engine="openpyxl")


def table_of(pilot):
    pilot.read()
    return pilot.table


def two_scales():
    pilot = Pilot("grm", 500, 12)
    pilot.theta[:, 6:] = pilot.trait()[:, None]
    return table_of(pilot)


def test_the_workbook_has_what_psych_gives():
    sheets, wanted = sheets_of(analysed(TABLES["pilot"])[0]), R["classical"]["pilot"]
    assert_allclose(
        sheets["Sums and reliability"].loc[0, ["Alpha", "Omega"]],
        [wanted["alpha"], wanted["omega"]],
        atol=1e-5,
    )
    assert_allclose(sheets["Items"]["Alpha without"], wanted["alpha_if_dropped"], atol=1e-5)
    assert_allclose(sheets["Eigenvalues beside chance"]["Eigenvalue"], wanted["eigenvalues"][:4], atol=1e-5)
    assert sheets["Distribution of the sums"]["Persons"].sum() == len(TABLES["pilot"])


def test_the_workbook_has_what_mirt_gives():
    sheets, wanted = sheets_of(analysed(TABLES["ratings"])[0]), R["fits"]["ratings grm"]
    fit = sheets["Fit of the model"].loc[0]
    assert (fit["Model"], fit["Test"], fit["df"]) == ("Graded response model", "C2", wanted["df"])
    assert_allclose(fit[["Value", "SRMSR"]].astype(float), [wanted["m2"], wanted["srmsr"]], rtol=2e-3)
    assert_allclose(fit[["RMSEA", "CFI"]].astype(float), [wanted["rmsea"], wanted["cfi"]], atol=1e-3)


def test_the_report_the_dialog_and_the_workbook_hold_the_same_tables():
    documents = analysed(table_of(GroupPilot("2pl", (300, 300), (0, 0), items=8)), group="group")[0]
    sheets = sheets_of(documents)
    dialog = show("/data", documents=documents, action=["statistics"])["dialog"]
    assert {"Mantel-Haenszel DIF", "Most dependent pairs", "Findings", "About"} < set(sheets)
    for shown in (list(texts(report_of(documents))), list(texts(dialog))):
        assert set(sheets) - set(shown) <= {"Findings", "About"}
        assert f" ({sheets['Items'].loc[3, 'SE of b']:.2f})" in shown
        assert f"{sheets['Mantel-Haenszel DIF'].loc[2, 'Odds ratio']:.2f}" in shown


def test_a_name_that_looks_like_a_formula_stays_text_in_the_workbook():
    table = TABLES["pilot"].rename(columns={TABLES["pilot"].columns[0]: "=1+1"})
    assert sheets_of(analysed(table, items=list(table))[0])["Items"].loc[0, "Item"] == "=1+1"


def test_the_summary_needs_no_theta_and_the_terms_are_explained():
    report = report_of(analysed(two_scales())[0])
    summary, terms = part(report, "summary"), " ".join(texts(report[-1]))
    assert "2 different things" in summary and summary.count("The reliability (alpha) is 0.") == 2
    assert not re.search("θ|BIC|logit|EAP", summary)
    assert all(f"{term}. " in terms for term in ("Reliability", "EAP", "Slope", "Standard error"))
    assert "Dichotomization" not in terms


def test_the_methods_say_only_what_was_done():
    plain = part(report_of(analysed(table_of(Pilot("rasch", 600, 12)))[0]), "methods")
    assert "those of the Rasch model" in plain and "estimated variance" in plain
    assert not re.search("key|reversed|priors|Mantel|skewed|were missing", plain)

    table = table_of(pilot := Pilot("grm", 1500, 8, skew=1.5, missing=0.1))
    table["q2"] = 6 - table["q2"]
    other = part(report_of(analysed(table, reverse=["q2"], **pilot.keywords)[0]), "methods")
    share = round(100 * table.isna().to_numpy().mean())
    for text in (
        "q2 was reversed",
        f"{share}% were missing",
        "sinh-arcsinh",
        "graded response",
        "variance 1",
    ):
        assert text in other


def test_the_methods_name_the_column_whose_groups_have_a_theta_of_their_own():
    table = table_of(Pilot("rasch", 400, 8)).assign(school=["north", "south"] * 200)
    text = part(report_of(analysed(table, group="school")[0]), "methods")
    assert "normal within each group of “school”" in text and "booklet" not in text


@pytest.mark.parametrize(("persons", "is_rough"), [(28, True), (200, False)])
def test_the_estimates_from_one_class_are_called_rough(persons, is_rough):
    text = " ".join(texts(report_of(analysed(table_of(Pilot("rasch", persons, 8)))[0])))
    assert ("all that comes from a model is rough" in text) == is_rough


@pytest.mark.parametrize("made", ["keyed", "two scales", "as one"])
def test_the_python_call_repeats_the_analysis(made, tmp_path, monkeypatch):
    if made == "keyed":
        table = table_of(pilot := Pilot("choice", 400, 10))
        documents, files = analysed(
            table, ignore=["q3"], key=dict(zip(table, pilot.keywords["key"], strict=True))
        )
    else:
        documents, files = analysed(two_scales().replace(5, 9), missing=[9])
    if made == "as one":
        documents = run_task("/data", files, ["scales", "1"], documents)["documents"]
    monkeypatch.chdir(tmp_path)
    Path("pilot.csv").write_bytes(files[0][1])
    exec(part(report_of(documents), "call"), variables := {})
    again, wanted = variables["found"].tables()["items"], sheets_of(documents)["Items"]
    assert list(again["item"]) == list(wanted["Item"])
    assert_allclose(again[["b", "se_b", "item_rest"]], wanted[["b", "SE of b", "Item-rest"]], atol=1e-6)


def test_classical_results_are_given_while_a_finding_blocks():
    table = table_of(Pilot("grm", 400, 10))
    table[["q1", "q2", "q3", "q4"]] = 6 - table[["q1", "q2", "q3", "q4"]]
    documents = analysed(table)[0]
    items = sheets_of(documents)["Items"]
    assert_allclose(items["Mean"], table.mean())
    assert "b" not in items and "No estimates are reported" in part(report_of(documents), "methods")


def test_the_best_and_the_weakest_person_get_no_row_of_their_own():
    bands = sum_bands(np.array([0.0, 3, 4, 5, 6, 7, 40]), np.array([1, 5, 6, 2, 7, 4, 1]))
    assert bands == {"3 or less": 6, "4": 6, "5": 2, "6": 7, "7 or more": 5}
    many = sum_bands(np.arange(200) / 2, np.full(200, 10))
    assert len(many) <= 25 and sum(many.values()) == 2000


def test_the_summary_says_when_even_the_best_model_fits_poorly():
    documents, files = analysed(two_scales())
    as_one = run_task("/data", files, ["scales", "1"], documents)["documents"]
    assert "fits poorly" in part(report_of(as_one), "summary")
    assert "fits poorly" not in part(report_of(documents), "summary")


def test_a_sum_with_answers_missing_is_not_counted_as_a_low_one():
    table = table_of(Pilot("grm", 400, 6, missing=0.1))
    sheets = sheets_of(analysed(table)[0])
    sums, shown = table.dropna().sum(axis=1), sheets["Distribution of the sums"]
    assert shown["Persons"].sum() == len(sums)
    assert shown["Persons"][0] == (sums <= int(shown["Sum"][0].split()[0])).sum()
    alpha, as_answered = sheets["Sums and reliability"].loc[0, ["Alpha", "Alpha as answered"]]
    share = table.notna().to_numpy().mean()
    assert_allclose(as_answered, share * alpha / (1 + (share - 1) * alpha))


def test_the_methods_name_the_items_that_were_left_out_or_recoded():
    documents = analysed(table_of(Pilot("grm", 300, 6)), ignore=["q3"], recode={"q1": {"5": 4}})[0]
    assert "q3 was left out. q1 was recoded." in part(report_of(documents), "methods")


def test_the_essays_of_a_test_with_guessing_are_not_said_to_follow_the_3pl():
    bank = {f"q{k}": make_item("3pl", a=2, b=k / 4 - 0.5, c=0.25) for k in range(10)}
    bank |= {f"essay{k}": make_item("gpcm", a=1.2, b=k - 1, steps=[-1, 0, 1]) for k in range(3)}
    documents, _ = analysed(simulate_responses(bank, 3000, seed=1).to_frame())
    both = "for items with more than two answers the generalized partial credit model"
    choice, essay = (
        show(f"/data?view=findings&item={x}", documents=documents)["text"] for x in ("q1", "essay1")
    )
    assert "Use the three-parameter" in choice and both in choice and "the 3PL curve" in choice
    assert "the GPCM curve" in essay
    assert " ".join(texts(report_of(documents))).count(both) >= 2  # In its summary and its methods.
