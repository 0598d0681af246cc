"""The crosshair on live plots, and Inspect."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.on_both

MARKUP = "<b>$x$</b>"


def point_at(user, plot, share):
    box = user.page.locator(f"#plot-{plot} .area").bounding_box()
    user.page.mouse.move(box["x"] + share * box["width"], box["y"] + 0.02 * box["height"])


def tags(user, plot):
    return {
        tag.get_attribute("data-name"): tag.inner_text()
        for tag in user.page.locator(f"#plot-{plot} .tag").all()
    }


def inspect(user, plot):
    user.page.locator(f"#plot-{plot}").hover()
    user.page.locator(f"#plot-{plot} .tools button").click()
    user.click("Inspect")
    user.page.wait_for_selector("dialog path.js-line", state="attached")


def test_pointing_shows_both_families_values_without_a_request_or_a_change(user):
    user.open("/?theta=2").page.locator("#range-theta").hover()
    user.wait_for_a_sweep()
    sent, address = [], user.page.url
    user.page.on("request", lambda request: sent.append(request.url))
    point_at(user, "left-boundaries", 3.1 / 8)
    expect(user.page.locator(".crosshair")).to_have_count(6)
    # The worked values of the agreement item.
    assert user.text("#plot-left-categories .place") == "θ = −0.9"
    assert tags(user, "left-categories") == {
        "P(0)": "0.309",
        "P(1)": "0.495",
        "P(2)": "0.175",
        "P(3)": "0.021",
    }
    assert tags(user, "right-categories") == {
        "P(0)": "0.385",
        "P(1)": "0.354",
        "P(2)": "0.155",
        "P(3)": "0.106",
    }
    assert tags(user, "left-information") == {"Samejima": "0.298", "Rasch": "0.559"}
    user.page.wait_for_timeout(200)
    assert (sent, user.page.url, user.value("theta")) == ([], address, "2.00")
    user.page.mouse.move(5, 5)
    expect(user.page.locator(".crosshair")).to_have_count(0)


def test_hidden_curves_give_nothing_away(user):
    point_at(user.open("/?hide=1"), "left-categories", 0.5)
    expect(user.page.locator(".drawing .unknown")).to_have_count(8)
    expect(user.page.locator("[data-values], .tag, path.main, path.people")).to_have_count(0)


@pytest.mark.parametrize(("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(20, 24, 31)")])
def test_inspect_is_a_plotly_graph_that_is_fetched_on_first_use(new_user, scheme, paper):
    user = new_user(color_scheme=scheme).open("/")
    assert user.page.evaluate("window.Plotly") is None
    inspect(user, "left-categories")
    graph = user.page.locator("dialog .graph")
    expect(graph.locator(".main-svg").first).to_have_css("background-color", paper)

    box = graph.locator(".nsewdrag").bounding_box()
    x, y = box["x"] + box["width"] * 3.1 / 8, box["y"] + box["height"] / 2
    user.page.mouse.move(x, y)
    expect(graph.locator(".hoverlayer")).to_contain_text("0.4949")
    user.page.mouse.down()
    user.page.mouse.move(x + box["width"] / 4, y + 80, steps=5)
    user.page.mouse.up()
    assert graph.evaluate("(graph) => graph.layout.xaxis.range") == pytest.approx([-0.9, 1.1], abs=0.05)

    drawn = graph.locator(".scatterlayer path.js-line").count()
    labels = graph.locator(".scatterlayer .textpoint")
    expect(labels).to_have_text(["0", "1", "2", "3"])
    graph.locator(".legend .legendtoggle").first.click()
    expect(labels).to_have_text(["1", "2", "3"])
    expect(graph.locator(".scatterlayer path.js-line")).to_have_count(drawn - 1)
    tools = graph.locator(".modebar-btn").evaluate_all("(all) => all.map((tool) => tool.dataset.title)")
    assert ("Pan" in tools, [tool for tool in tools if "Share" in tool or "Plotly" in tool]) == (True, [])
    with user.page.expect_download() as started:
        graph.locator(".modebar-btn").first.click()
    assert started.value.path().read_bytes().startswith(b"\x89PNG")


def test_names_stay_text_in_a_graph(user):
    user.open("/bank").upload(mine_csv=f"item,b\n{MARKUP},0")
    inspect(user, "item")
    expect(user.page.locator("dialog .annotation-text").last).to_have_text(f"Categories of {MARKUP}")
