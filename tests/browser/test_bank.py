"""An item writer's visit to the Bank page."""

from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from irtcore import Bank, Population, make_item, read_bank
from tests.browser.test_everyone import violations
from tests.servers import ROOT

BANKS = Path(__file__).parents[1] / "data/banks"
THREE = "item;model;a;b\n=1+1;2pl;2;0\n<img src=x onerror=alert(1)>;2pl;-1;0\nThird;rasch;;0\n"


def test_a_bank_opens_and_survives_a_reload_and_a_failed_upload(user, tmp_path):
    assert "simulated" in user.open("/bank").text("#bank-title")
    user.upload(mine_csv=THREE)
    expect(user.notice).to_contain_text("Opened 3 items")
    user.upload(bad_csv="item,a,b\nq,abc,0")
    expect(user.page.locator("dialog .warning")).to_contain_text("Row 2, column “a”")
    user.press("Close")
    (huge := tmp_path / "huge.csv").write_bytes(b"x" * (20 * 2**20 + 1))
    user.page.locator("input[type=file]").last.set_input_files(huge)
    expect(user.notice).to_contain_text("limit of 20 MB")
    assert user.open("/bank").text("#bank-title") == "mine.csv"
    assert "Negative slope" in user.text(".finding")
    expect(user.page.locator("main img")).to_have_count(0)


def test_dropping_shows_its_cost_at_the_cut_and_can_be_undone(user):
    # At θ = b each item gives a² / 4: 1 + 0.25 + 0.25.
    user.open("/bank").upload(mine_csv=THREE)
    assert user.text("#error-at-cut .number") == "0.816"
    user.page.get_by_text("Adding most at the cut").click()
    assert user.text(".ranking li") == "=1+1 67%"
    user.press("Drop <img src=x onerror=alert(1)>")
    assert (user.text("#error-at-cut .number"), user.text(".sentence")) == (
        "0.816 → 0.894",
        "The changes cost 17% of the information at the cut.",
    )
    user.press("Undo")
    assert user.text("#error-at-cut .number") == "0.816"


def test_sliders_and_cells_edit_the_bank_that_is_exported(user, tmp_path):
    user.open("/bank?view=items").upload(mine_csv=THREE)
    user.press("=1+1")
    user.hold("#range-b", 30)
    assert "→" in (dragged := user.text("#error-at-cut .number"))
    user.let_go()
    assert user.text("#error-at-cut .number") == dragged
    user.fill("a of Third", "0,5")
    user.press("Add an item…")
    user.press("Partial credit, 0 to 2")
    user.fill("Name of the chosen item", "Essay")
    user.press("Slope a")
    assert user.text(".items tbody th").startswith("<img")
    for kind in ("CSV", "xlsx"):
        bank = read_bank(user.download(kind))
        assert (bank["Third"], bank["Essay"]) == (
            make_item("2pl", a=0.5),
            make_item("pcm", steps=[-0.8, 0.8]),
        )
        assert bank["=1+1"].b > 0.5

    report = user.download("Report").rename(tmp_path / "report.html")
    user.page.goto(report.as_uri())
    drawn = user.page.locator(".gallery .plot:has(path[data-curve][d^=M])")
    expect(drawn).to_have_count(4)  # The test's three, and the faulty item.
    assert user.page.locator(".gallery path[data-curve]:not(.cursor)").count() == 3 * 2 + 2
    assert "Third model Rasch → 2PL; a 1.00 → 0.50 Essay Added" in user.text("article")
    expect(user.page.locator("article :is(script, img)")).to_have_count(0)


def test_an_ambiguous_file_is_asked_about_with_previews_and_can_be_corrected(user):
    user.open("/bank").upload(science_csv=(BANKS / "mirt_science_graded_irt_csv2.csv").read_bytes())
    expect(user.page.locator("dialog .plot")).to_have_count(3)
    assert "simulated" in user.text("#bank-title")
    user.press("Graded")
    user.finish()
    assert "4 items: GRM; D = 1" in user.open("/bank").text(".source")
    user.press("How it was read")
    user.choose("Scaling constant", "D = 1.7")
    user.press("Use this reading")
    user.finish()
    assert "4 items: GRM; D = 1.7" in user.text(".source")


def test_the_sign_of_the_steps_and_then_d_are_asked_for(user):
    user.open("/bank").upload(report_csv=b"item,model,a,b,d1,d2\nq,gpcm,.6,.2,.8,-.8")
    expect(user.page.locator("dialog .plot")).to_have_count(3)
    user.press("Minus: boundary = location − step")
    user.finish()
    user.press("D = 1.7, as in NAEP and TIMSS")
    user.finish()
    user.press("Use this reading")
    user.finish()
    assert "1 item: GPCM; D = 1.7" in user.text(".source")


def test_unknown_columns_and_mixed_models_are_said_beside_a_curve(user):
    user.open("/bank?view=items").slow_line(150)
    user.upload(own_csv="Имя;Наклон;П1;П2\nДуб;2;-1;0,5\nВяз;1;1;-1\n".encode("cp1251"))
    expect(user.page.get_by_role("button", name="Use this reading")).to_be_disabled()
    user.choose("Text encoding", "Cyrillic")
    for column, role in [("Наклон", "Slope a"), ("П1", "Boundary"), ("П2", "Boundary")]:
        user.choose(f"Column {column}", role)
    user.page.get_by_text("The model of each rating item").click()
    user.choose("Model of Вяз", "Partial credit")
    expect(user.page.locator("dialog .plot")).to_contain_text("Вяз")
    user.choose("Model of Дуб", "Graded")
    expect(user.page.locator("dialog .plot")).to_contain_text("Дуб")
    assert violations(user) == []
    assert user.page.locator("dialog").evaluate("(d) => d.scrollHeight <= d.clientHeight")
    user.page.get_by_role("button", name="Use this reading").dblclick()
    user.finish()
    bank = read_bank(user.reload().download("CSV"))
    assert bank["Дуб"].categories(0) == pytest.approx([0.119203, 0.611856, 0.268941], abs=1e-6)
    assert bank["Вяз"].categories(0) == pytest.approx([0.4223, 0.1554, 0.4223], abs=1e-4)
    user.press("How it was read")
    expect(user.page.get_by_label("Column Наклон")).to_have_value("a")


def test_a_correction_is_no_edit_and_keeps_the_edits(user):
    user.open("/bank?view=items").upload(mixed_csv="item,a,b1,b2\nq,2,-1,1\nr,1,-1,1\ns,1,-2,1")
    user.press("Graded")
    user.finish()
    user.fill("Name of the chosen item", "First")
    user.choose("Model of First", "GPCM")
    user.finish()
    assert "GRM (2) and GPCM (1)" in user.text(".source")
    assert "→" not in user.text(".readout")
    user.fill("a of r", "3")
    user.press("Drop s")
    user.fill("SD of the population", "2")
    other = user.new_tab("/bank")
    user.press("How it was read")
    user.choose("Scaling constant", "D = 1.7")
    user.press("Use this reading")
    user.finish()
    expect(other.page.locator(".source")).to_contain_text("D = 1.7")
    wanted = {
        "First": make_item("gpcm", a=2, steps=[-1, 1], D=1.7),
        "r": make_item("grm", a=3, steps=[-1, 1], D=1.7),
    }
    assert read_bank(user.download("CSV")) == Bank(wanted, Population(0, 2))
    user.press("Undo")
    assert "D = 1.7" not in user.text(".source")


@pytest.mark.parametrize(("link", "column", "digits"), [("Item page", 0, 4), ("Both families", 1, 3)])
def test_one_click_opens_an_item_with_its_name_and_labels(user, link, column, digits):
    user.open("/bank").press("Paste…")
    user.page.get_by_label("Pasted cells").fill(
        "item\tmodel\ta\tb1\tb2\tlabels\nMood\tgrm\t2\t-1\t0.5\tLow|So, so|High"
    )
    user.press("Open")
    user.finish()
    user.press(link, "link")
    assert user.probabilities(column) == [f"{p:.{digits}f}" for p in (0.119203, 0.611856, 0.268941)]
    assert "Mood" in user.text("main")
    expect(user.page.get_by_label("Label of category 1")).to_have_value("So, so")
    expect(user.notice).to_be_empty()


def test_a_dropped_file_opens(user):
    user.open("/bank").page.evaluate(
        """(text) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "dropped.csv"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        THREE,
    )
    expect(user.page.locator("#bank-title")).to_have_text("dropped.csv")


def test_the_cut_can_be_typed_as_a_sum_score(user):
    user.open("/bank").upload(equal_csv="item,b\nq,0\nr,0\ns,0\nt,0")
    user.fill("or as a sum score", "3")
    assert float(user.query["cut"]) == pytest.approx(1.0986, abs=5e-4)  # log 3


def test_new_persons_are_scored_on_the_bank_as_it_is_now(user):
    user.open("/bank?view=items").upload(equal_csv="item,b\nq,0\nr,0\ns,0\nt,0\nu,0")
    user.press("Drop u")
    user.press("Score persons…")
    user.upload(class_csv="Name;u;t;s;r;q\n=A;0;1;2;2;2\nB;1;;;1;2\n")
    user.press("Score")
    user.finish()
    with user.page.expect_download() as started:
        user.page.locator("dialog .long").first.click()
    scores = pd.read_csv(started.value.path(), skiprows=1, sep=";", decimal=",", index_col=0)
    assert scores["ml_theta"].to_dict() == pytest.approx({"'=A": 1.0986, "B": 0}, abs=1e-3)  # log 3, log 1
    expect(user.notice).to_contain_text("Scored 2 persons on 4 items of equal.csv")


def test_answers_that_may_be_misread_are_asked_about_before_scoring(user):
    def file(name):
        return (ROOT / f"tests/data/files/scoring/{name}.csv").read_bytes()

    user.open("/bank").upload(bank_csv=file("keyed_bank"))
    user.press("Score persons…")
    user.upload(class_csv=file("options_with_brackets").replace(b"S004,B),,", b"S004,B),X,"))
    user.press("Score")
    user.finish()
    assert "“X”, which is no option" in user.text("dialog")
    scores = pd.read_csv(user.download("They mean no answer"), skiprows=1)["eap_theta"]
    assert [scores.min(), scores.max()] == pytest.approx([-1.80, 2.15], abs=0.005)
    expect(user.notice).to_contain_text("read as the option that they look like")
    user.upload(bank_csv=file("reversed_bank"))
    for answer, theta in [("They are reversed already", 2.58), ("They are as people gave them", 1.04)]:
        user.press("Score persons…")
        user.upload(class_csv=file("reversed_already"))
        user.press("Score")
        user.finish()
        assert pd.read_csv(user.download(answer), skiprows=1)["eap_theta"][0] == pytest.approx(
            theta, abs=0.005
        )
        user.finish()
