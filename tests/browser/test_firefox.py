"""A short run in Firefox, on both targets: a drag, a lesson, a stored bank, a fit and the exports."""

import math
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from tests.programs import firefox_path
from tests.servers import free_port

DATA = Path(__file__).parents[1] / "data"
# Marionette's scripts would otherwise not see the page's own variables.
IN_THE_PAGE = {"sandbox": None}


class Fox:
    def __init__(self, driver, base, downloads):
        self.driver, self.base, self.downloads = driver, base, downloads

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}", **IN_THE_PAGE)

    def until(self, expression):
        return Wait(self.driver, 60).until(lambda _: self.value(expression), message=expression)

    def settle(self):
        self.until("document.querySelector('main') && irt.requests.isSettled()")

    def open(self, address):
        self.driver.navigate(self.base + address)
        self.settle()

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, name):
        self.driver.find_elements(By.XPATH, f"//button[normalize-space()='{name}']")[-1].click()
        self.settle()

    def shows(self, text):
        return self.until(f"document.body.innerText.includes({text!r})")

    def download(self, name, ending):
        self.press(name)
        saved = Wait(self.driver, 60).until(
            lambda _: [path for path in self.downloads.glob(f"*.{ending}") if path.stat().st_size]
        )
        return saved[0]


@pytest.fixture(scope="module", params=["server", pytest.param("site", marks=pytest.mark.on_site)])
def fox(request, tmp_path_factory):
    base = request.getfixturevalue(request.param).url
    if not firefox_path() and not os.environ.get("CI"):
        pytest.skip("Firefox is not on the PATH, and could not be installed.")
    folder = tmp_path_factory.mktemp("firefox")
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    driver = Marionette(
        bin=firefox_path(), port=free_port(), headless=True, gecko_log=str(folder / "log"), prefs=saving
    )
    driver.start_session({"moz:webdriverClick": True})
    driver.set_window_rect(width=1280, height=806)
    yield Fox(driver, base, folder)
    driver.cleanup()


def test_the_curves_follow_a_drag(fox):
    fox.open("/item?model=rasch&theta=0")
    slider = fox.find("#range-b")
    hand = fox.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    hand.pointer_move(0, 0, origin=slider).pointer_down().pointer_move(40, 0, 300, slider).perform()
    fox.until("document.querySelector('[data-moving]')")
    b = float(fox.value("document.querySelector('#range-b').value"))
    assert b > 0.5
    assert fox.shows(f"{1 / (1 + math.exp(b)):.2f}")
    dot, area = (fox.find(f"#plot-categories {part}").rect for part in (".dot", ".area"))
    across, down = (
        (dot[at] + dot[size] / 2 - area[at]) / area[size] for at, size in [("x", "width"), ("y", "height")]
    )
    assert (across, down) == pytest.approx((0.5, 1 / (1 + math.exp(b))), abs=0.01)
    fox.driver.actions.release()
    assert fox.until(f"location.search.includes('b={b:g}')")


@pytest.mark.parametrize(
    "address",
    ["/", "/?view=people", "/invariance", "/sum-scores", "/bank", "/?lesson=rasch-against-samejima"],
)
def test_a_page_fits_the_window_and_its_plots_have_room(fox, address):
    fox.open(address)
    assert fox.value("document.documentElement.scrollHeight <= innerHeight")
    heights = fox.value("[...document.querySelectorAll('.plot:not(.slim)')].map((plot) => plot.offsetHeight)")
    assert min(heights) > 100


def test_a_picture_and_a_page_are_exported(fox):
    fox.open("/?name=Mood")
    fox.press("Share")
    fox.press("Export")
    picture = ElementTree.parse(fox.download("SVG", "svg")).getroot()
    assert "Mood" in "".join(picture.itertext())
    assert len(picture.findall(".//{*}path")) >= 10
    fox.press("Share")
    fox.press("Export")
    assert fox.download("PNG", "png").read_bytes().startswith(b"\x89PNG")


def test_a_file_is_fitted_and_outlasts_a_reload(fox):
    fox.open("/data")
    fox.find("input[type=file]").send_keys(str(DATA / "ratings.csv"))
    fox.shows("is read")
    fox.press("Fit")
    fox.shows("400 persons")
    assert len(fox.download("↓ Marks", "csv").read_text(encoding="utf-8").splitlines()) == 402
    fox.driver.refresh()
    assert fox.shows("ratings.csv")
