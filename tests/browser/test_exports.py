"""Each name and number on the screen is in each export of it."""

import csv
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.views import ONE_OF_EACH_PAGE, VIEWS
from tests.sampling import usually

# Read from what the browser shows, with no knowledge of how an export picks its parts.
ON_SCREEN = """(root) => {
    const shown = (node) => node.checkVisibility({visibilityProperty: true});
    const within = (selector) =>
        [...root.querySelectorAll(`:is(.panels, .readout) :is(${selector})`)].filter(shown);
    const isAControl = (node) => node.closest(".not-pictured, .tools, option, .unseen")
        || /^(Drop|Restore|Show|Hide|Open|Put|Read|Scan|[↓✓−+])/.test(node.closest("button")?.textContent);
    const texts = within("*").filter((node) => !isAControl(node)).flatMap((node) =>
        node.matches("input") ? [node.value]
        : node.matches("select") ? [node.selectedOptions[0].text]
        : node.closest(".axes") ? []
        : [...node.childNodes].filter((child) => child.nodeType === 3).map((child) => child.data));
    return texts.join(" ");
}"""


def parts(text):
    found = re.findall(r"-?\d+(?:\.\d+)?|[^\W\d]+", text.replace("−", "-"))
    return {float(part) if part[-1].isdecimal() else part for part in found}


def on_screen(user):
    return parts(user.page.locator("main").evaluate(ON_SCREEN))


def on_sliders(user):
    return parts(" ".join(box.input_value() for box in user.page.locator(".slider .box").all()))


def export(user, name):
    user.export()
    return user.download(name)


def as_html(user, reader, folder, slider=None):
    user.export()
    slider = slider or user.text("dialog [data-action*=export-html]")
    return reader.open(user.download(slider).rename(folder / "view.html").as_uri())


def csv_rows(user):
    return list(csv.reader(export(user, "CSV").read_text(encoding="utf-8-sig").splitlines()))


MARKS = "/data?view=marks"
EXPORTED = [*(view for view in VIEWS if view not in ("/lessons", MARKS)), "/?b=1&pin=b%3D0"]


def test_the_persons_rows_leave_the_marks_only_as_their_own_file(user):
    user.open(f"{MARKS}&data=class").finish()
    expect(user.page.locator("table.marks")).to_contain_text("P01")
    assert all("P01" not in export(user, kind).read_text(encoding="utf-8") for kind in ("SVG", "CSV"))
    assert "P01" in export(user, "↓ Marks").read_text(encoding="utf-8")


@pytest.mark.parametrize("address", usually(EXPORTED, *ONE_OF_EACH_PAGE))
def test_an_export_holds_all_that_the_screen_shows(user, new_user, tmp_path, address):
    shown = on_screen(user.open(address)) | on_sliders(user)
    assert len(shown) > 25
    curves = sum(len(values["curves"]) for values in user.crosshair_values())

    picture = ElementTree.parse(export(user, "SVG")).getroot()
    assert shown - parts(" ".join(picture.itertext())) == set()
    assert len(picture.findall(".//{*}path")) >= len(user.drawing()["paths"])

    rows = csv_rows(user)
    assert shown - parts(" ".join(cell for row in rows for cell in row)) == set()
    assert len({(row[0], row[2]) for row in rows[2:] if row[3] and row[4]}) >= curves

    reader = as_html(user, new_user(offline=True), tmp_path)
    assert shown - on_screen(reader) - parts(reader.text("#caption")) == set()


@pytest.mark.parametrize("path", ["/", "/item"])
def test_an_item_s_name_is_in_its_exports(user, path):
    user.open(f"{path}?name=Mood")
    assert all("Mood" in export(user, kind).read_text(encoding="utf-8") for kind in ("SVG", "CSV"))


def test_the_csv_of_a_wright_map_has_a_row_for_each_item_and_threshold(user):
    rows = csv_rows(user.open("/bank?view=map"))
    places = {row[5]: row[2] for row in rows[2:] if row[1].startswith("Items")}
    # Four of the 40 items are rated, and have nine thresholds. A graded item's lie at b + F.
    assert (len(places), places["Area 4"]) == (45, "3.0")
    assert [places[f"Project 1 ({k})"] for k in (1, 2, 3)] == ["−1.5", "0.0", "1.0"]


def test_the_csv_has_the_dashed_and_the_pinned_curves(user):
    rows = csv_rows(user.open("/?b=1&pin=b%3D0"))
    names = {row[2] for row in rows[2:] if row[0] == "left-information"}
    assert names >= {"Rasch", "Samejima", "Rasch, pinned"}


def test_an_html_file_keeps_its_caption_and_its_axes_true_to_its_slider(user, new_user, tmp_path):
    user.open("/item?model=2pl&a=1&b=0&theta=0")
    reader = as_html(user, new_user(offline=True), tmp_path, "a discrimination")
    reader.page.locator("#range-a").fill("3")
    expect(reader.page.locator("#caption")).to_contain_text("a = 3;")
    assert "2.25" in reader.text("#plot-information figcaption")  # a² / 4
    assert reader.page.locator("#plot-information path.main").evaluate("(path) => path.getBBox().y") >= 0


def test_a_control_character_in_a_name_does_no_harm(user):
    user.open("/item?name=Bell%07%EF%BF%BE%20here&labels=a%01,b")
    assert "Bell here" in " ".join(ElementTree.parse(export(user, "SVG")).getroot().itertext())
    user.open("/bank").upload(**{"a\x02_csv": "item,b\nq,0"})
    assert ElementTree.parse(export(user, "SVG")).getroot().tag.endswith("svg")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_picture_holds_the_rows_that_the_screen_scrolls_to(new_user, width):
    user = new_user(viewport={"width": width, "height": 720}).open("/bank?view=test")
    picture = ElementTree.parse(export(user, "SVG")).getroot()
    # The sample's highest sum is 45, in the last row of a list that is clipped to its box.
    ((box, last),) = [
        (box, text)
        for box in picture.findall("{*}svg")
        for text in box.findall("{*}text")
        if text.text == "45"
    ]
    assert float(last.get("y")) < float(box.get("y")) + float(box.get("height"))


def test_an_export_names_its_page_of_a_table_and_what_is_pinned(user):
    assert "Page 1 of 2" in str(csv_rows(user.open("/bank?view=items")))
    assert "Pinned: θ = −0.9; b = 0.25;" in csv_rows(user.open("/?b=1&pin=b%3D0.25"))[0][0]


def test_a_german_browser_gets_the_same_numbers_with_decimal_commas(user, new_user):
    german = new_user(locale="de-DE")
    english = csv_rows(user.open("/"))
    text = export(german.open("/"), "CSV").read_text(encoding="utf-8-sig")
    rows = list(csv.reader(text.splitlines(), delimiter=";"))
    assert [row[3:5] for row in rows] == [[x.replace(".", ",") for x in row[3:5]] for row in english]
    ours, theirs = (x.open("/bank").download("CSV").read_text(encoding="utf-8") for x in (user, german))
    assert theirs.splitlines()[1] == ours.splitlines()[1].replace(",", ";").replace(".", ",")


def test_a_picture_leaves_out_what_is_folded_away(user):
    user.open("/data?data=choice,none,1000,1").finish()
    folded = user.page.locator("details:not([open]) > p").first.text_content()
    words = "".join(ElementTree.parse(export(user, "SVG")).getroot().itertext())
    assert "Check the key" in words
    assert folded[:20] not in words
