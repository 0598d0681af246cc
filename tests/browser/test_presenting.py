"""Presenting, sharing and exporting."""

import csv
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.on_both

MARKUP = "</script><script>throw 1</script>"


def test_presenter_mode_enlarges_hides_and_reveals(user):
    user.open("/").page.keyboard.press("f")
    user.settle()
    assert user.page.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") > 16
    user.page.wait_for_function("() => document.fullscreenElement")
    user.page.locator("#plot-left-categories").hover()
    user.press("Enlarge Rasch, Chance of each answer (ICRFs)")
    expect(user.page.locator(".plot")).to_have_count(1)
    user.press("Hide curves")
    expect(user.page.locator("path.main").first).to_be_hidden()
    assert user.probabilities() == ["?"] * 4
    user.page.keyboard.press("h")
    expect(user.page.locator("path.main").first).to_be_visible()
    user.page.keyboard.press("?")
    expect(user.page.get_by_role("dialog")).to_contain_text("Hide or reveal")


def test_the_theme_is_remembered(user):
    user.open("/").press("Light or dark")
    expect(user.open("/item").page.locator("body")).to_have_css("background-color", "rgb(20, 24, 31)")


def test_sharing_says_when_a_link_is_local_and_offers_an_embed(user):
    user.open("/?b=1").press("Share")
    assert "only on this computer" in user.text("dialog .warning")
    assert ("choose Room" in user.text("dialog .warning")) == ("Room" in user.page.text_content("header"))
    assert (
        user.page.get_by_role("img", name="The link as a QR code").evaluate(
            "async (img) => (await img.decode(), img.naturalWidth)"
        )
        > 20
    )
    embedded = ElementTree.fromstring(user.page.get_by_role("textbox", name="Embed code").input_value()).get(
        "src"
    )
    assert user.open(embedded).value("b") == "1.00"
    expect(user.page.locator("nav")).to_have_count(0)


def test_a_term_explains_itself_and_a_plot_has_a_table(user):
    term = user.open("/").page.get_by_text("ICRFs").first
    term.focus()
    expect(user.page.get_by_role("tooltip")).to_contain_text("one particular answer")
    assert "P(1) peaks at 0.50" in user.page.locator("#plot-left-categories .drawing").get_attribute(
        "aria-label"
    )
    user.open("/?steps=1,-1").press("Enlarge Rasch, Chance of each answer (ICRFs)")
    user.press("Table")
    assert "0.00 0.4223 0.1554 0.4223" in user.text("dialog")


@pytest.mark.parametrize("address", ["/item?model=2pl&a=1.5&D=1.702", "/?a=1.5&D=1.702"])
def test_pictures_carry_their_parameters(user, address):
    user.open(f"{address}&labels={MARKUP}").export()
    picture = ElementTree.parse(user.download("SVG")).getroot()
    words = " ".join(" ".join(picture.itertext()).split())
    assert all(part in words for part in ("a = 1.5", "D = 1.702", MARKUP))
    assert len(picture.findall(".//{*}path")) > 10
    user.export()
    assert user.download("PNG").read_bytes().startswith(b"\x89PNG")


def test_the_numbers_export_as_csv(user):
    user.open("/item?model=2pl&D=1.702").export()
    caption, _, *rows = csv.reader(user.download("CSV").read_text(encoding="utf-8-sig").splitlines())
    assert "D = 1.702" in caption[0]
    assert [float(row[4]) for row in rows if row[2:4] == ["P(1)", "1"]] == [pytest.approx(0.8458, abs=5e-5)]


def test_one_html_file_keeps_a_slider_working_without_a_server(user, new_user, tmp_path):
    user.open(f"/item?model=rasch&theta=0&labels={MARKUP}").export()
    file = user.download("b location").rename(tmp_path / "item.html")
    reader = new_user(offline=True).open(file.as_uri())
    assert reader.probabilities() == ["0.5000", "0.5000"]
    reader.page.locator("#range-b").fill("1")
    expect(reader.page.locator(".categories .number").last).to_have_text("0.2689")
    expect(reader.page.get_by_label("Label of category 0")).to_have_value(MARKUP)
