"""Switching and clicking lose nothing, and statements that were once false stay mended."""

from urllib.parse import parse_qsl

import numpy as np
import pytest

from irt_explorer.live.links import read_link
from irt_explorer.site import PAGES
from tests.bad_input.pressing import actions_in
from tests.claims import Seen
from tests.showing import show

SCALE = "labels=Never,Rarely,Often,Always"


def after(address, *steps):
    """Set fields (a dict) or press buttons (a list) in turn, each time from the link alone."""
    path, reply = address.partition("?")[0], show(address)
    for step in steps:
        assert reply["notice"] == ""
        reply = show(f"{path}?{reply['query']}", **{"changes" if isinstance(step, dict) else "action": step})
    assert reply["notice"] == ""
    return reply | {"values": dict(parse_qsl(reply["query"]))}


@pytest.mark.parametrize(
    "address",
    [
        "/item?model=4pl&a=-1.5&b=1&c=0.2&d=0.9&D=1.7&ogive=normal&labels=Wrong,Right",
        f"/item?model=grm&a=2&b=1&steps=-1,0,2&first=1&{SCALE}",
        "/item?model=nominal&slopes=1,2,-3&intercepts=0,5,1&labels=Red,Green,Blue",
        "/invariance?model=3pl&a=2,3,4,5&c=0.1,0.2,0.3,0.4&steps4=1,2,3",
        "/sum-scores?model=2pl&a=2,2,5",
        "/sum-scores?model=3pl&a=2,5&c=0.1,0.3",
        "/sum-scores?model=grm&a=2,2,5,1&w=1,2,3,0.5&x=2,1,0,2&y=0,2,1,1",
    ],
)
def test_a_tour_of_the_models_ends_where_it_began(address):
    path, start = address.partition("?")[0], after(address)
    models = list(PAGES[path].all_fields["model"].options)
    for tour in [models, *([model] for model in models)]:
        away = after(address, *({"model": model} for model in tour))
        without = "&".join(part for part in away["query"].split("&") if not part.startswith("kept="))
        assert show(f"{path}?{without}")["text"] == away["text"]
        assert (
            after(f"{path}?{away['query']}", {"model": start["values"]["model"]})["query"] == start["query"]
        )


@pytest.mark.parametrize(
    ("address", "steps", "expected"),
    [
        ("/item", [{"model": "pcm"}], {"labels": None}),
        ("/item", [{"model": "pcm"}, ["label", 0, "No"], {"model": "2pl"}], {"labels": "Wrong,Right"}),
        (
            "/item",
            [{"model": "pcm"}, ["label", 0, "No"], {"model": "2pl"}, {"model": "grm"}],
            {"labels": "No"},
        ),
        ("/?steps=0&labels=Wrong,Right", [["categories", 1]], {"labels": None}),
        ("/?steps=0&labels=Wrong,Right", [["categories", 1], ["categories", -1]], {"labels": "Wrong,Right"}),
        (f"/?{SCALE}", [["categories", 1]], {"labels": "Never,Rarely,,Often,Always"}),
        (
            f"/?{SCALE}",
            [["categories", by] for by in (-1, -1, 1, 1)],
            {"labels": "Never,Rarely,Often,Always"},
        ),
        ("/item?model=4pl&d=0.6", [{"model": "3pl"}, {"c": "0.7"}, {"model": "4pl"}], {"c": "0.7", "d": "1"}),
        ("/item?model=gpcm&a=-1&steps=0", [{"model": "pcm"}, ["categories", 1]], {"steps": "0,1"}),
        ("/sum-scores?a=2,2,5", [{"model": "rasch"}, ["items", -1], {"model": "2pl"}], {"a": "2,2"}),
        ("/sum-scores?a=2,2,5", [{"model": "rasch"}, ["items", 1], {"model": "2pl"}], {"a": "2,2,5,1"}),
        ("/sum-scores?model=rasch&kept=a%3D1,2,3,4,5", [], {"b": "0,0,0"}),
        (
            "/sum-scores?a=2,3,4,5&b=0,0,1,-1&x=0,0,1,1",
            [["items", by] for by in (-1, -1, -1, 1, 1, 1)],
            {"a": "2,3,4,5,1", "b": "0,0,1,-1,0", "x": "0,0,1,1,0", "kept": None},
        ),
        (
            "/invariance?model=2pl&a=2,3,4&b=0,1,2",
            [["items", -1], ["items", 1]],
            {"a": "2,3,4", "b": "0,1,2"},
        ),
        ("/sum-scores?model=rasch&b=0,1", [], {"kept": None}),
        (
            "/sum-scores?model=pcm&x=2,2,0",
            [{"model": "2pl"}, ["cycle", "x", 0], {"model": "pcm"}],
            {"x": "0,2,0"},
        ),
        ("/?view=join", [["join", 1], ["join", 3], ["join", 1]], {"joined": "3"}),
    ],
)
def test_what_is_set_aside_comes_back_and_is_in_nothings_way(address, steps, expected):
    values = after(address, *steps)["values"]
    assert {name: values.get(name) for name in expected} == expected


INVARIANCE = {
    "view=gaps": {"model": "3pl", "a": "2,3,1", "c": "0.1,0.2,0.3"},
    "view=ratings": {"steps": "-2,0,1", "steps2": "-1,0,3"},
    "view=groups&kind=binary": {"mean": "2", "shift": "-1"},
    "view=scales&forms=one": {"times": "0.7", "person": "-1"},
    "view=scales&forms=two": {"slide": "-1", "drift": "1"},
}


@pytest.mark.parametrize(
    "address",
    [
        *(
            f"{path}?view={view}"
            for path, page in PAGES.items()
            if page.presets and "view" in page.all_fields
            for view in page.all_fields["view"].options
        ),
        "/invariance?view=groups&kind=rating",
        "/invariance?view=scales&forms=two",
    ],
)
def test_reset_gives_the_same_view_as_a_first_visit_finds_it(address):
    path, _, query = address.partition("?")
    first = after(path, dict(parse_qsl(query)))
    slider = next(iter(read_link(PAGES[path], first["query"])[0].sliders))
    moved = after(f"{path}?{first['query']}", {slider: "1.75"})
    assert moved["text"] != first["text"] == after(f"{path}?{moved['query']}", ["reset"])["text"]


@pytest.mark.parametrize("title", PAGES["/invariance"].presets)
@pytest.mark.parametrize("then", [[], [["reset"]]], ids=["example", "reset"])
def test_an_example_and_reset_leave_the_numbers_of_other_views(title, then):
    visits = [dict(parse_qsl(view)) | numbers for view, numbers in INVARIANCE.items()]
    opened = after("/invariance", *visits, ["preset", title])
    assert f"{title} Open an example" in opened["text"]
    opened = after(f"/invariance?{opened['query']}", *then)
    here = {"view": "gaps", "forms": "one"} | opened["values"]
    for view, numbers in INVARIANCE.items():
        place = dict(parse_qsl(view))
        if any(here[name] != place[name] for name in place.keys() - {"kind"}):
            assert numbers.items() <= after(f"/invariance?{opened['query']}", place)["values"].items()


@pytest.mark.parametrize(
    ("address", "steps", "expected"),
    [
        ("/invariance?view=ratings&model=2pl&a=2,3,4,5", [["reset"]], {"b": "-1,0.5,1.5", "a": "2,3,4"}),
        ("/?joined=1", [["preset", "Five-point item"]], {"joined": "1"}),
        ("/sum-scores?view=sums&x=0,1,1", [["reset"]], {"view": "sums", "x": "0,1,1"}),
        (
            "/bank?view=adaptive&answers=3,1",
            [["example", "A weak person"], {"who": "you"}],
            {"answers": "3,1"},
        ),
    ],
)
def test_an_example_fits_what_it_leaves_alone(address, steps, expected):
    assert expected.items() <= after(address, *steps)["values"].items()


def test_the_last_boundary_cannot_be_joined():
    reply = show("/?view=join&joined=1,2", action=["join", 3])
    assert ("must stay" in reply["notice"], "joined=1,2" in reply["query"]) == (True, True)


@pytest.mark.parametrize(
    ("address", "said", "unsaid"),
    [
        (
            "/item?model=grm&a=2.3&steps=-2.25,-1.75,-1.3,0.25,0.35&theta=-1.8",
            "is 1. Categories 2 and 4 are",
            "",
        ),
        ("/invariance?model=2pl&a=0.7,1&b=-1,1.5", "change order at θ = 7.33 (beyond the plot)", ""),
        ("/invariance?model=2pl&a=1,2&b=-2,1", "change order at θ = 4.00", ""),
        ("/invariance?model=3pl&a=1,1,1&c=0,0,0.2", "Items 1 and 2 are equally far apart for every", ""),
        ("/invariance?model=2pl&a=1,-1", "Which person does better depends on the item", ""),
        ("/invariance?view=ratings&b=0,0&steps1=-1,0,1&steps2=-0.5,-0.5,1.002", "(beyond the plot)", ""),
        ("/?a=-1", "The slope is negative", "steps are out of order"),
        ("/item?model=grm&a=-1", "A negative slope needs steps that fall", "steps are out of order"),
        ("/?steps=-1,0,1&a=0&match=right", "The match is flat", "×10⁸"),
        ("/?steps=-1,0,1&a=0&match=right&view=cross", "Samejima is flat", "×10⁸"),
        ("/?view=cross&right=rasch&steps=1,1,1", "not all are straight", "boundaries bend"),
        ("/?match=right&D=2&a=0.5", "The match has a = 0.72", ""),
        ("/sum-scores?model=grm&a=0,1&x=1,0", "Nobody answers as A does", "their answers say exactly"),
        ("/sum-scores?view=sums&a=0,0", "says the same about a person", "wholly further right"),
        ("/sum-scores?view=sums&model=3pl", "no guessing", "The same items"),
    ],
)
def test_a_statement_that_was_false(address, said, unsaid):
    text = after(address)["text"]
    assert said in text
    assert not unsaid or unsaid not in text


def test_a_narrow_posterior_far_from_every_item_is_drawn_at_its_height():
    # Deep in their tails two normal ogives multiply to a normal curve, with precision 2a².
    values = {"model": "normal", "a": (100, 100), "b": (-1, 1.04), "x": (0, 1), "y": (0, 1)}
    x, y = Seen("/sum-scores", values).curve("density", "Person A")
    assert (x[y.argmax()], y.max()) == pytest.approx((0.02, 100 / np.sqrt(np.pi)), rel=0.02, abs=0.002)


def test_the_foot_of_a_peak_beyond_the_plot_is_drawn():
    seen, theta = (
        Seen("/item", {"model": "gpcm", "a": 5, "b": 4.2, "steps": (6, 2, 0, -2, -6)}),
        np.linspace(3.8, 4),
    )
    # Only the end categories matter, so it is a 2PL item with five times the slope.
    seen.assert_draws("information", "Information", theta, (12.5 / np.cosh(12.5 * (theta - 4.2))) ** 2)


def test_a_steep_peak_is_drawn_at_its_height():
    x, y = Seen("/item", {"model": "2pl", "a": 30, "b": 0.04}).curve("information", "Information")
    assert (x[y.argmax()], y.max()) == pytest.approx((0.04, 30**2 / 4))


@pytest.mark.parametrize("address", ["/?a=-1", "/item?model=grm&a=-1"])
def test_a_negative_slope_has_a_way_out_that_keeps_the_item_graded(address):
    [way_out] = {str(x): x for x, _, _ in actions_in(show(address)["frame"]) if "steps" in str(x)}.values()
    assert "negative probability" not in after(address, way_out)["text"]


def test_the_menu_says_where_the_scores_start():
    def menu(*steps):
        reply = after("/item?model=pcm&labels=1,2,3,4", *steps)
        return reply["text"].split("Lowest score")[0].split()[-1], "Label of category 0" in reply["text"]

    assert [menu(), menu(["categories", 1]), menu({"first": "0"})] == [
        ("1", False),
        ("1", False),
        ("0", True),
    ]


def test_a_pinned_scene_keeps_its_own_joins():
    assert "The pale curves are the pinned ones." in after("/?view=join", ["pin"], ["join", 2])["text"]


def test_a_person_beyond_the_usual_axis_is_drawn():
    plot = Seen("/invariance", {"theta": (-1, 6)}).plots["logits"]
    assert np.ravel([plot.x.high, plot.y.high]).tolist() == [6, 8]
