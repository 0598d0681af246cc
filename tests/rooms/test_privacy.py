"""Her own banks and data, and the names in them, never enter a room."""

import json
from urllib.parse import quote

import pytest

from irt_explorer.pages.bank.choosing import FINDING, filters_of
from irt_explorer.pages.bank.state import BANK as BANK_DOCUMENT
from irt_explorer.pages.lessons import format
from irt_explorer.pages.lessons.format import Lesson, Question, Step
from tests.group_pilots import GroupPilot
from tests.rooms.people import Follower, Presenter, props_in, words
from tests.showing import run_task, show

BANK = b"item,a,b\nClassified 1,1.2,0.5\nClassified 2,0.8,-1\n"


@pytest.fixture
def presenter(post):
    return Presenter(post)


def seen_by_a_follower(presenter):
    """What is drawn, having checked all that the room was sent and sends."""
    follower = Follower(presenter.post, presenter.code)
    shown = follower.look()
    lesson = shown["fragment"] and format.write(format.unpack(shown["fragment"])).decode()
    assert "classified" not in json.dumps([presenter.view, follower.news, shown, lesson]).lower()
    return shown


def with_her_bank(presenter):
    presenter.documents = run_task("/bank", [("bank.csv", BANK)], ["open"])["documents"]
    assert "Classified 2" in words(presenter.open("/bank?item=Classified 2").shown["frame"])
    return presenter


def assert_is_told(shown):
    assert "a private bank or data" in words(shown["frame"])
    assert list(props_in(shown["frame"], "data-curve")) == []


def test_followers_are_told_that_she_shows_her_own_bank(presenter):
    assert_is_told(seen_by_a_follower(with_her_bank(presenter)))
    assert "They do not get this view" in words(presenter.lead()["strip"])


def test_the_sample_is_shared_until_she_changes_it(presenter):
    presenter.open("/bank?bank=sample&view=items&item=Proof 1&find=proof")
    assert words(seen_by_a_follower(presenter)["frame"]) == words(presenter.shown["frame"])
    assert_is_told(seen_by_a_follower(presenter.set(b="2")))


def test_followers_get_her_filters_of_the_sample(presenter):
    whole = words(presenter.open("/bank?bank=sample&view=items&only=all").shown["frame"])
    findings = [x for x in filters_of(BANK_DOCUMENT.default()) if x.startswith(FINDING)]
    for narrowed in ("only=flagged", f"only={quote(findings[0])}", "only=all&find=Proof 1, Fractions 1"):
        hers = words(presenter.open(f"/bank?bank=sample&view=items&{narrowed}").shown["frame"])
        assert words(seen_by_a_follower(presenter)["frame"]) == hers != whole


def test_a_name_that_she_gives_an_item_of_the_sample_stays_out(presenter):
    presenter.documents = show("/bank", action=["rename", "Proof 1", "Classified"])["documents"]
    assert "Classified" in words(presenter.open("/bank?item=Classified").shown["frame"])
    assert_is_told(seen_by_a_follower(presenter))


@pytest.mark.parametrize(
    "address",
    [
        "/bank?bank=sample&view=items&item=Classified&also=Proof 1,Classified&find=classif",
        "/bank?bank=sample&view=items&only=Topic: Classified&find=proof classified",
        "/data?view=sums&item=Classified&subset=Classified,Item 1&group=Classified&from=name%3DClassified",
        "/item?model=2pl&name=Classified&pin=b%3D1%26name%3DClassified",
        "/?name=Classified&lesson=no-such-lesson#Classified",
    ],
)
def test_names_that_are_left_in_a_link_stay_out(presenter, address):
    assert "instead" not in props_in(seen_by_a_follower(presenter.open(address))["frame"], "id")


def test_data_that_were_simulated_from_her_item_stay_out(presenter):
    name = "item,none,100,1,model=2pl&name=Classified"
    presenter.documents = run_task("/data", [], ["example", name])["documents"]
    assert_is_told(seen_by_a_follower(presenter.open("/data?view=items")))


def test_her_responses_and_their_groups_stay_out(presenter):
    pilot = GroupPilot("2pl", (60, 60, 1), (0, 0, 0), items=5)
    pilot.read()
    table = pilot.table.assign(group=[f"Classified {k}" for k in pilot.members])
    files = [("class.csv", table.to_csv(index=False).encode())]
    answers = {"items": pilot.names, "group": "group"}
    presenter.documents = run_task("/data", files, ["fit", answers])["documents"]
    assert "Classified 1" in words(presenter.open("/data?view=groups&group=Classified 1").shown["frame"])
    assert_is_told(seen_by_a_follower(presenter))


def test_her_lesson_goes_out_step_by_step_without_those_on_her_bank(presenter):
    on_her_bank = f"/bank?{with_her_bank(presenter).shown['query']}"
    steps = (
        Step("/item?model=2pl&b=1&name=Classified", "Look at this"),
        Step(on_her_bank, "Classified 2 is weak", Question("How reliable?", "reliability")),
    )
    presenter.open(f"{steps[0].scene}&lesson=draft#{format.pack(Lesson('Mine', steps=steps))}")
    assert words(seen_by_a_follower(presenter)["banner"]) == "Lesson Look at this"
    assert "Classified 2" in words(presenter.turn().shown["frame"])
    assert_is_told(seen_by_a_follower(presenter))
    assert_is_told(seen_by_a_follower(presenter.turn()))


def test_her_draft_stays_in_the_editor(presenter):
    lesson = format.dump(Lesson("Classified", steps=(Step("/item", "Classified"),)))
    presenter.documents = {"lesson": json.dumps(lesson)}
    assert "Classified" in words(presenter.open("/lessons").shown["frame"])
    assert "setting up" in words(seen_by_a_follower(presenter)["frame"])


def test_followers_get_the_page_that_stands_in_for_a_link_that_cannot_be_drawn(presenter):
    presenter.open("/item?b=2").open("/sum-scores?lesson=is-the-sum-fair&then=nonsense")
    assert "no such setting" in presenter.shown["notice"]
    assert seen_by_a_follower(presenter)["frame"] == presenter.shown["frame"]
