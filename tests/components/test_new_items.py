"""An item that is added to a bank is on its scale, and is answered as its other items are."""

from irt_explorer.pages.bank.state import BANK
from irtcore import make_item
from irtcore.scoring.stacks import Rule
from tests.showing import run_task, show, texts

RATINGS = """item,model,a,b1,b2,b3,b4,scaling_D,ogive,lowest_score,labels,missing_codes,empty_cells
q1,grm,0.8,-2,-1,1,2,1.7,{ogive},1,{labels},9,wrong
q2,grm,0.9,-2,-1,1,2,1.7,{ogive},1,5|4|3|2|1,9,wrong
q3,grm,1.2,-2,-1,1,2,1.7,{ogive},1,5|4|3|2|1,9,wrong
"""


def opened(content):
    return run_task("/bank", [("bank.csv", content.encode())], ["open"])["documents"]


def added(content, kind):
    documents = show("/bank", documents=opened(content), action=["add", kind])["documents"]
    return BANK.read(documents["bank"]).current


def test_a_rating_takes_the_scale_the_labels_and_the_rules_of_its_bank():
    labels = ["No", "Rarely", "Some", "Often", "Always"]
    content = RATINGS.format(ogive="normal", labels="|".join(labels))
    bank = added(content, "grm")
    assert bank["New item 1"] == make_item(
        "grm", a=0.9, steps=[-1.5, -0.5, 0.5, 1.5], D=1.7, ogive="normal", labels=labels, lowest_score=1
    )
    assert bank.rules["New item 1"] == Rule(missing=("9",), blanks_are_wrong=True)
    assert "Graded, 1 to 5" in texts(show("/bank", documents=opened(content), action=["offer"])["dialog"])


def test_an_item_of_another_kind_takes_the_scale_but_not_the_codes():
    bank = added(RATINGS.format(ogive="logistic", labels="1|2|3|4|5"), "3pl")
    assert bank["New item 1"] == make_item("3pl", a=1.5, c=0.2, D=1.7)


def test_a_rasch_bank_stays_one():
    assert added("item,b\nq1,0\nq2,1\n", "2pl")["New item 1"] == make_item("rasch")
