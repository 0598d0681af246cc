"""The live page that a notebook shows inline."""

import sys

import pytest
from playwright.sync_api import expect

import irt_explorer
import irtcore
from tests.servers import ROOT, serving


def test_an_item_opens_with_its_sliders(user):
    item = irtcore.make_item("3pl", a=1.5, c=0.25)
    page = user.open(irt_explorer.explore(item).address)
    assert page.probabilities() == ["0.3750", "0.6250"]
    page.type("c", "0")
    assert page.probabilities() == ["0.5000", "0.5000"]


def test_each_bank_and_fit_of_one_notebook_keeps_to_its_own(user, tmp_path):
    banks = [{name: irtcore.make_item("2pl", a=a)} for name, a in [("first", 2), ("second", 4)]]
    fit = irtcore.calibrate(irtcore.read_responses(ROOT / "tests/data/ratings.csv"), "rsm")
    outputs = "".join(irt_explorer.explore(each)._repr_html_() for each in [*banks, fit])
    (tmp_path / "index.html").write_text(outputs, encoding="utf-8")
    with serving(
        (sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{port}"), cwd=tmp_path
    ) as notebook:
        user.page.goto(notebook.url)
    first, second, data = (user.page.frame_locator("iframe").nth(i) for i in range(3))
    expect(second.locator("#error-at-cut .number")).to_have_text("0.500")  # 1 / √(a² / 4)
    first.locator("#slider-a .box").fill("1")
    first.locator("#slider-a .box").press("Enter")
    expect(first.locator("#error-at-cut .number")).to_have_text("1.000 → 2.000")
    expect(data.get_by_label("Left model")).to_have_value("rsm")
    expect(data.get_by_label("Right model")).to_have_value("grm")
    expect(data.locator(".source")).to_contain_text("400 persons, 6 items")


def test_what_no_page_shows_gets_a_reason():
    with pytest.raises(irtcore.InputError, match="explore takes"):
        irt_explorer.explore("bank.csv")
