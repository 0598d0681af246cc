"""Bank shows, searches and keeps the owner's columns, and reaches every item."""

import base64
import json

import pytest

from irt_explorer.pages.bank.own_words import shortened
from irt_explorer.pages.bank.sample import sample_bank
from irt_explorer.pages.bank.state import BANK
from irtcore import read_bank
from irtcore.files.cells import File
from tests.showing import run_task, show, texts

TOPICS = ("Sleep", "Pain", "Mood")
ROWS = [
    f"{500 + i},{TOPICS[i % 3]},How often did thing {i} happen?,P0{i % 2},{0.2 if i < 17 else 1.5},0"
    for i in range(30)
]
FILE = [("mine.csv", "\n".join(["Code,Topic,Wording,Author,a,b", *ROWS]).encode())]


@pytest.fixture(scope="module")
def documents():
    return run_task("/bank", FILE, ["open"])["documents"]


def listed(reply):
    return [int(text[5:]) for text in texts(reply["frame"]) if text.startswith("Tick 5")]


def current(reply):
    return BANK.read(reply["documents"]["bank"]).current


@pytest.mark.parametrize(
    ("query", "codes"),
    [
        ("find=THING 12", [512]),
        ("find=pain p00", [504, 510, 516, 522, 528]),
        ("find=503, 529 , 507", [503, 507, 529]),
        ("find=503 529", [503, 529]),
        ("only=Topic: Mood&find=thing 2", [502, 520, 523, 526, 529]),
        ("only=flagged", list(range(500, 517))),
        ("only=finding:Weak slope", list(range(500, 517))),
        ("only=ticked&also=520,501", [501, 520]),
        ("only=Topic: Gone", []),
        ("find=thing 1&sort=own&by=Topic", [511, 514, 517, 501, 510, 513, 516, 519, 512, 515, 518]),
    ],
)
def test_the_table_is_searched_filtered_and_sorted(documents, query, codes):
    assert listed(show(f"/bank?view=items&{query}", documents=documents)) == codes


def test_many_are_dropped_kept_and_restored_at_once_and_a_lost_topic_is_named(documents):
    kept = show("/bank?view=items&only=Topic: Pain", action=["keep-only", "found"], documents=documents)
    assert current(kept).details["Topic"] == ["Pain"] * 10
    assert "No item is left on Sleep or Mood." in kept["text"] and "Dropped 20 items" in kept["notice"]
    fewer = show("/bank?view=items&also=501,504", action=["drop-many", "ticked"], documents=kept["documents"])
    assert len(current(fewer)) == 8
    back = show("/bank?find=mood", action=["restore-many", "found"], documents=fewer["documents"])
    assert len(current(back)) == 18
    assert (
        "At least one" in show("/bank?find=5", action=["drop-many", "found"], documents=documents)["notice"]
    )


def test_every_flagged_item_is_reached_with_its_wording(documents):
    folded, words = show("/bank", documents=documents)["text"], "Pain · How often did thing 16 happen?"
    assert "List all 17" in folded and words not in folded
    asked = show("/bank?only=finding:Weak slope", documents=documents)["text"]
    assert asked.index("17 items found") < asked.index("thing 16 happen?") < asked.index("need a look")
    report = show("/bank", action=["report"], documents=documents)["download"]["tree"]
    assert {words, "How often did thing 29 happen?", "P01"} <= set(texts(report))


def test_the_numbers_of_the_view_are_exported_with_the_wording(documents):
    saved = show("/bank?view=items", action=["export-csv"], documents=documents)["download"]["content"]
    assert b"table,Wording,503,,,How often did thing 3 happen?" in base64.b64decode(saved)


def test_a_search_ends_with_its_bank_and_not_with_an_edit(documents):
    asked = "/bank?view=items&bank=sample&find=Area&only=flagged&also=Area 1"
    assert "find=Area" in show(asked, action=["drop", ["Area 1"]])["query"]
    assert listed(show(asked, documents=documents)) == list(range(500, 525))
    assert "keep" not in show("/bank?view=form&bank=sample&keep=501", documents=documents)["query"]


def test_columns_survive_edits_and_a_corrected_reading(documents):
    for action in (
        ["cell", "501", "b", "1"],
        ["describe", "501", "Topic", " Aches "],
        ["rename", "501", "first"],
        ["drop", ["500"]],
        ["add", "2pl"],
        ["describe", "New item 1", "Wording", "=1+1"],
    ):
        documents = show("/bank", action=action, documents=documents)["documents"]
    documents = run_task("/bank", FILE, ["correct", {"D": 1.7}], documents)["documents"]
    content = base64.b64decode(run_task("/bank", [], ["save", "csv"], documents)["download"]["content"])
    table = read_bank(File("bank", content)).to_frame()
    assert table.loc["first", ["Topic", "Wording", "b", "scaling_D"]].tolist() == [
        "Aches",
        "How often did thing 1 happen?",
        1,
        1.7,
    ]
    assert table["Wording"].tolist()[-2:] == ["How often did thing 29 happen?", "=1+1"]


def test_a_sample_that_was_stored_without_topics_gets_them():
    stored = json.loads(show("/bank", action=["rename", "Area 1", "Mine"])["documents"]["bank"])
    del stored["original"]["details"], stored["edits"]["details"], stored["described"], stored["counts_from"]
    assert BANK.read(json.dumps(stored)).current.details == sample_bank().details


@pytest.mark.parametrize("most", [12, 24])
def test_long_names_are_told_apart_when_they_are_shortened(most):
    names = [f"In the past week I felt {word} most of the time" for word in ("sad", "sore", "tired")]
    names += [f"Reading comprehension passage {i}" for i in (1, 2, 11)] + ["Short", "x" * 50]
    short = [shortened(name, sorted(names), most) for name in names]
    assert len(set(short)) == len(names) and max(map(len, short)) <= most


@pytest.mark.parametrize(
    "table",
    [
        "Item,TOPIC,Wording\nq1,Sleep,Do you sleep in 1 go?\nQ2,Pain,NA\nq9,Mood,Later",
        "Pilot\n\nNo.;Topic;Code;Wording\n1;Sleep;q1;Do you sleep in 1 go?\n2;Pain;q2;NA\n3;Mood;q9;Later",
    ],
)
def test_a_table_without_parameters_describes_the_items_of_the_open_bank(table):
    bank = run_task("/bank", [("b.csv", b"item,Topic,b\nq1,Old,0\nq2,,1\nq3,Kept,2")], ["open"])["documents"]
    reply = run_task("/bank", [("words.csv", table.encode())], ["open"], bank)
    assert "2 items of the open bank. The table has nothing on q3. Not in the bank" in reply["notice"]
    assert current(reply).details["Topic"] == ["Sleep", "Pain", "Kept"]
    assert current(reply).details["Wording"] == ["Do you sleep in 1 go?", "NA", ""]
    added = show("/bank", action=["add", "2pl"], documents=reply["documents"])["documents"]
    named = show("/bank", action=["rename", "New item 1", "q9"], documents=added)
    assert current(named).details["Topic"][3] == "Mood"


def test_a_table_with_decimals_describes_the_items_only_when_the_user_says_so(documents):
    files = [("other.csv", b"Code,Kind,Steepness\n500,x,1.5\n501,y,0.7")]
    assert not run_task("/bank", files, ["open"], documents)["documents"]
    assert current(run_task("/bank", files, ["describe-all"], documents)).details["Steepness"][1] == "0.7"
    twice = [("twice.csv", b"Code,Topic\n500,x\n500,y")]
    assert "several rows for “500”" in run_task("/bank", twice, ["describe-all"], documents)["notice"]
