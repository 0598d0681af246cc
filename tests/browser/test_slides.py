"""A view in a slide: what Share makes, what fits in 960 by 540, and who gets the keys."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.test_everyone import violations
from tests.servers import hosting

DECK = """<!DOCTYPE html><title>A deck</title>{}<script>
const heard = [];
addEventListener("keydown", ({{ key }}) => heard.push(key));
addEventListener("message", ({{ data }}) => heard.push(JSON.parse(data).method));
</script>"""
CUT_OFF = """(all) => all.filter((each) => {
    const [own, room] = [each, each.closest("section")].map((x) => x.getBoundingClientRect());
    return own.bottom > Math.min(room.bottom, innerHeight) + 1;
}).map((each) => each.id)"""


def chosen(user):
    user.open("/?steps=-1,0,1&theta=0").press("Share")
    user.press("Slide")
    for name in ("Rasch: information", "Samejima: information", "F₂", "The chances at θ"):
        user.press(name, "checkbox")
    return user.page.get_by_role("textbox", name="Embed code").input_value()


@pytest.mark.parametrize("address", ["/?", "/?view=people&", "/item?model=grm&"])
def test_the_plain_embed_shows_every_slider_and_plot_at_the_size_of_a_slide(new_user, address):
    user = new_user(viewport={"width": 960, "height": 540}).open(f"{address}steps=-1.5,-0.5,0.5,1.5&embed=1")
    expect(user.page.locator("#range-f4")).to_be_visible()
    assert user.page.locator(".slider:visible, .plot").evaluate_all(CUT_OFF) == []


@pytest.mark.on_both
def test_the_preview_shows_what_is_ticked_and_the_page_stays_as_it_was(user):
    chosen(user)
    preview = user.page.frame_locator(".slide-preview iframe")
    expect(preview.locator(".slider:visible label b")).to_have_text(["θ", "F₂"])
    expect(preview.locator(".plot")).to_have_count(6)
    box = user.page.locator(".slide-preview").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(16 / 9, rel=0.01)
    user.press("Close")
    assert user.page.locator(".plot").count() == 8 and violations(user) == []


@pytest.mark.parametrize("way", ["embed", "file"])
def test_the_sliders_work_in_a_deck_which_keeps_its_keys(user, tmp_path, way):
    code = chosen(user)
    if way == "file":
        shutil.copy(user.download("Save as HTML"), tmp_path / "slide.html")
        code = '<iframe src="slide.html" width="960" height="540"></iframe>'
    (tmp_path / "index.html").write_text(DECK.format(code), encoding="utf-8")
    with hosting(tmp_path) as host:
        user.page.goto(host.url)
        slide = user.page.frame_locator("iframe")
        slide.locator("#range-f2").fill("0.5")
        # At θ = 0 the graded item gives answer 1 a chance of expit(1) − expit(−0.5).
        expect(slide.locator(".readout")).to_contain_text("0.354")
        slide.locator("#range-theta").click()
        user.page.wait_for_function("() => document.activeElement === document.body")
        user.page.keyboard.press("ArrowRight")
        slide.locator("#range-theta").focus()
        for key in ("ArrowRight", "PageDown"):
            user.page.keyboard.press(key)
        user.page.wait_for_function("() => heard.length > 1")
        assert user.page.evaluate("heard") == ["ArrowRight", "next"]
        expect(slide.locator("#slider-theta .box")).to_have_value("0.05")
