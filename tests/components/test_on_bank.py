"""Next year's responses on Data, with this year's bank open."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from irt_explorer.live.nodes import to_json
from irt_explorer.pages.bank.state import BANK, OpenBank, Origin
from irtcore import Bank, calibrate, make_item, read_bank, read_responses, simulate_responses
from tests.showing import assert_sound, run_task, show, texts

TRUE = {f"q{i}": make_item("2pl", a=0.7 + i % 3 / 5, b=np.sin(2.4 * i), D=1.7) for i in range(16)}
OLD, NEW = list(TRUE)[:10], list(TRUE)[10:]


def bank_of(items, **columns):
    bank = read_bank(Bank(items).to_frame().assign(**columns))
    return OpenBank("Last year", bank, Origin("Typed"), mark="last")


def next_year(persons=1500, **changes):
    """Without q0, and with q3 easier."""
    items = TRUE | {"q3": TRUE["q3"].replace(b=TRUE["q3"].b - 0.8)} | changes
    return simulate_responses(items, persons, seed=1).to_frame().drop(columns="q0").astype(int)


def nodes(tree):
    if isinstance(tree, list):
        yield tree
        for child in tree[2:]:
            yield from nodes(child)


class Visit:
    def __init__(self, frame, bank, **keywords):
        self.files = [("next.csv", frame.to_csv(index=False).encode())]
        self.documents = run_task("/data", self.files, ["fit", keywords])["documents"]
        self.documents["bank"] = BANK.written(bank)
        self.fit(["on-bank"])

    def fit(self, task):
        self.dialog = json.loads(to_json(run_task("/data", self.files, task, self.documents)["dialog"]))
        assert_sound(self.dialog)
        self.text = " ".join(texts(self.dialog))

    def control(self, label):
        (found,) = (
            props
            for tag, props, *children in nodes(self.dialog)
            if tag in ("button", "select") and label == props.get("aria-label", children[0])
        )
        return found

    def press(self, label, *value):
        control = self.control(label)
        if "data-task" in control:
            return self.fit([*json.loads(control["data-task"]), *value])
        reply = show("/data", action=json.loads(control["data-action"]), documents=self.documents)
        self.documents |= reply["documents"]
        return reply

    @property
    def bank(self):
        return BANK.read(self.documents["bank"]).current


def test_the_drifted_item_is_freed_and_the_new_ones_are_added():
    opened = bank_of({x: TRUE[x] for x in OLD}, Topic=[f"topic {x}" for x in OLD])
    visit = Visit(frame := next_year(), opened)
    assert "q3 has drifted" in visit.text and "Drifted: higher scores now" in visit.text
    visit.press("Free the drifted item")
    assert "No held item stands out" in visit.text
    reply = visit.press("Add 6 new items to the bank")
    assert reply["goTo"] == "./bank" and not reply["copies"]["bank"]["isNew"]
    bank, expected = visit.bank, calibrate(frame, "2pl", anchors=opened.current.edited({"q3": None})).bank
    assert list(bank) == OLD + NEW and all(bank[x] == opened.current[x] for x in OLD)
    assert all(bank[x] == expected[x] and bank[x].b == pytest.approx(TRUE[x].b, abs=0.15) for x in NEW)
    assert list(bank.details["Topic"]) == [*(f"topic {x}" for x in OLD), *[""] * 6]
    assert bank.population == opened.current.population
    report = " ".join(texts(show("/bank", action=["report"], documents=visit.documents)["download"]["tree"]))
    assert "the 1,500 persons of next.csv" in report and "Freed: q3." in report
    assert "Held at the bank's values (8): q1, q2, q4" in report

    visit.press("Add, and update 1 freed item")
    assert visit.bank["q3"].b == pytest.approx(TRUE["q3"].b - 0.8, abs=0.15)
    assert (len(visit.bank), visit.bank.details["Topic"][3]) == (16, "topic q3")


def test_any_item_can_be_freed_and_held_again_under_the_chosen_model():
    visit = Visit(next_year(), bank_of({x: TRUE[x] for x in OLD}))
    assert visit.control("Model")["value"] == "2pl"
    visit.press("Model", "3pl")
    visit.press("Free q5")
    assert visit.control("Model")["value"] == "3pl" and "8 items kept" in visit.text
    visit.press("Hold q5")
    assert "9 items kept" in visit.text


def test_nothing_is_added_to_a_bank_that_has_changed_since():
    opened = bank_of({x: TRUE[x] for x in OLD})
    visit = Visit(next_year(), opened)
    visit.documents["bank"] = BANK.written(replace(opened, edits=Bank({"q1": make_item("rasch")})))
    reply = visit.press("Add 6 new items to the bank")
    assert "has changed since this fit" in reply["notice"] and not reply["documents"]


def test_a_dropped_item_is_neither_held_nor_added():
    visit = Visit(next_year(), replace(bank_of({x: TRUE[x] for x in OLD}), dropped=frozenset({"q3"})))
    assert "the bank has dropped them: q3" in visit.text and "No held item stands out" in visit.text
    visit.press("Add 6 new items to the bank")
    assert "q3" not in visit.bank


def test_it_says_why_nothing_can_be_held():
    frame, graded = next_year(600), make_item("grm", steps=[-1, 0, 1])
    text = Visit(frame, bank_of({"other": graded})).text
    assert "no item in common" in text and "“other”" in text and "Last year" in text
    text = Visit(frame, bank_of(dict.fromkeys(OLD, graded))).text
    assert "No common item can keep" in text and "Nobody gave the answer “2”" in text
    assert "It takes 4 to tell" in Visit(frame, bank_of({"q1": TRUE["q1"]})).text


def test_an_item_with_another_key_is_not_held_and_new_ones_bring_theirs():
    scores = next_year(q3=TRUE["q3"])
    wrong = np.random.default_rng(1).choice(["B", "C", "D"], scores.shape)
    chosen, key = (
        pd.DataFrame(np.where(scores, "A", wrong), columns=scores.columns),
        dict.fromkeys(scores, "A"),
    )
    last = chosen[OLD[1:]].assign(q2=chosen["q2"].replace({"A": "B", "B": "A"}))
    bank = calibrate(read_responses(last, key=dict.fromkeys(last, "A") | {"q2": "B"}), "2pl").bank
    visit = Visit(chosen, OpenBank("Last year", bank, Origin("")), key=key)
    assert "Not held. Its key is “A” here, but “B” in the bank." in visit.text
    visit.press("Add 6 new items to the bank")
    assert [visit.bank.rules[x].key for x in ("q2", "q12")] == [("B",), ("A",)]


def test_a_freed_item_stays_reversed_as_the_bank_has_it():
    items = {
        f"r{i}": make_item("grm", a=1.6, b=i / 8, steps=[-1, 0, 1], labels=[1, 2, 3, 4]) for i in range(8)
    }
    written = simulate_responses(items, 800, seed=1).to_frame().astype(int).assign(r1=lambda x: 5 - x["r1"])
    written.attrs.clear()
    bank = calibrate(read_responses(written.iloc[:, :6], reverse=["r1"]), "grm").bank
    visit = Visit(written, OpenBank("Last year", bank, Origin("")), reverse=["r1"])
    assert visit.control("Model")["value"] == "grm"
    visit.press("Free r1")
    visit.press("Add, and update 1 freed item")
    assert visit.bank["r1"].labels == ("4", "3", "2", "1") and visit.bank["r1"].a == pytest.approx(
        1.6, abs=0.3
    )
    assert (
        np.corrcoef(visit.bank.scores(written)["theta"], bank.scores(written.iloc[:, :6])["theta"])[0, 1]
        > 0.9
    )


def test_it_says_when_the_answers_count_from_one_and_the_bank_from_zero():
    items = {f"r{i}": make_item("grm", a=1.6, b=i / 8, steps=[-1, 0, 1]) for i in range(8)}
    scores = simulate_responses(items, 500, seed=1).to_frame().astype(int)
    bank = bank_of(dict(list(items.items())[:5]))
    assert "count from" not in Visit(scores, bank).text
    visit = Visit(scores + 1, bank)
    assert "These answers count from 1 and the bank from 0." in visit.text
    visit.press("Add 3 new items to the bank")
    assert {item.codes for item in visit.bank.values()} == {(0, 1, 2, 3)}
