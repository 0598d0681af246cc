"""Words and codes that one person gave are planted in a file, and sought in all that Data makes of it."""

import base64
import json
import re
from pathlib import Path

import numpy as np
import pytest

from irt_explorer.pages.data.masking import Masks
from irt_explorer.pages.data.state import ANALYSIS
from irt_explorer.site import PAGES
from irtcore import Bank, analyse, make_item
from tests.group_pilots import GroupPilot
from tests.pilots import Pilot
from tests.showing import assert_sound, run_task, show, texts

PLANTED = re.compile("zebra|98765", re.IGNORECASE)
WORDS = ["nie", "selten", "manchmal", "oft", "immer"]
LONG = "Zebra, whom I sit next to, would say that it is the second one"


def table_of(pilot):
    pilot.read()
    return pilot.table.astype(object)


def small_groups():
    table = table_of(GroupPilot("2pl", (150, 150, 30), (0, 0, 0), items=8))
    table.loc[:3, "group"] = ["Zebra 1", "zebra 2", "zebra 2", "zebra 3"]
    return table, {"group": "group"}


def addresses_as_groups():
    table = table_of(Pilot("2pl", 100, 8))
    return table.assign(mail=[f"zebra{k}@example.org" for k in range(100)]), {"group": "mail", "id": ""}


def written_in_options():
    """One pupil writes the same on every item."""
    table = table_of(pilot := Pilot("choice", 300, 8))
    table.loc[0], table.loc[1:3, "q1"], table.loc[4, "q2"] = "Zebra again", LONG, "98765"
    return table, pilot.keywords


def in_words():
    table = table_of(Pilot("grm", 300, 6)).map(lambda code: WORDS[code - 1])
    table.loc[0, "q1"], table.loc[1, "q2"] = "ZEBRA?", LONG
    return table


def written_in_ratings():
    return in_words(), {"order": ["ZEBRA?", *WORDS[:2], LONG, *WORDS[2:]], "reverse": ["q1"]}


def struck_out_words():
    return in_words(), {"order": WORDS, "missing": ["ZEBRA?", LONG]}


def joined_and_dropped_words():
    return in_words(), {"order": ["ZEBRA?", *WORDS, LONG], "recode": {"q1": {"1": 2}, "q2": {"7": None}}}


def with_a_stray_code():
    table = table_of(Pilot("grm", 300, 6))
    table.loc[0, "q1"] = 98765
    return table


def stray_code():
    return with_a_stray_code(), {}


def stray_code_as_an_answer():
    return with_a_stray_code(), {"stray_codes": "answers"}


def fitted(made):
    table, answers = made()
    files = [("class.csv", table.to_csv(index=False).encode())]
    items = [title for title in table if title.startswith("q")]
    return files, run_task("/data", files, ["fit", {"items": items, **answers}])["documents"]


def report_of(documents):
    return show("/data", documents=documents, action=["report"])["download"]["tree"]


def leaks(found):
    """Digits after a decimal point are chance."""
    text = re.sub(r"\.\d+", "", found if isinstance(found, str) else json.dumps(found))
    return [text[max(x.start() - 80, 0) : x.end() + 40] for x in PLANTED.finditer(text)]


def assert_shows_nobody(documents):
    report = report_of(documents)
    assert leaks(report) == []
    assert_sound(
        [node for node in report if not (isinstance(node, list) and node[0] == "pre")]
    )  # Python may say None.
    for view in PAGES["/data"].all_fields["view"].options:
        for item in ("q1", "q2"):
            reply = show(f"/data?view={view}&item={item}", documents=documents)
            assert leaks([reply["text"], reply["query"]]) == []
            assert "zebra" not in json.dumps(reply["frame"]).lower()
            assert_sound(reply["frame"])
    assert leaks(show("/data", documents=documents, action=["to-bank", ""])["documents"]["bank"]) == []


@pytest.mark.parametrize(
    ("made", "counted"),
    [
        (small_groups, "No verdict on 3 groups of fewer than 20 persons"),
        (addresses_as_groups, "No verdict on 100 groups of fewer than 20 persons"),
        (written_in_options, "who gave them: 3 rare answers"),
        (written_in_ratings, "who gave them: 2 rare answers"),
        (struck_out_words, "who gave them: 2 rare answers"),
        (joined_and_dropped_words, "who gave them: 2 rare answers"),
        (stray_code, "who gave them: 1 rare answer"),
        (stray_code_as_an_answer, "who gave them: 1 rare answer"),
    ],
)
def test_what_few_persons_gave_is_counted_and_never_named(made, counted):
    files, documents = fitted(made)
    assert_shows_nobody(documents)
    assert counted in " ".join(texts(report_of(documents)))
    parameters = run_task("/data", files, ["download", "parameters", ""], documents)["download"]
    assert leaks(base64.b64decode(parameters["content"]).decode()) == []
    # The user's own instructions for reading the file, and the codes that are scores, must stay as they are.
    kept = json.loads(documents[ANALYSIS.name])
    del kept["source"]["answers"]
    if made is stray_code_as_an_answer:
        del kept["analysis"]["codes"], kept["analysis"]["scales"]["all"]["codes"]
    assert leaks(kept) == []


def test_a_fit_that_an_earlier_release_stored_names_nobody_either():
    text = (Path(__file__).parents[1] / "data/stored_fit_with_write_ins.json").read_text(encoding="utf-8")
    assert len(leaks(text)) > 4
    assert_shows_nobody(documents := {ANALYSIS.name: text})
    report = " ".join(texts(report_of(documents)))
    assert "No verdict on 1 group of fewer" in report and "No verdict on “g2”: too small" in report
    assert "from predictions" in show("/data?view=diagnostics", documents=documents)["text"]
    again = {ANALYSIS.name: ANALYSIS.written(ANALYSIS.read(text))}
    assert " ".join(texts(report_of(again))) == report


def test_a_group_that_is_too_small_to_compare_but_hides_its_persons_keeps_its_name():
    assert "No verdict on “g2”: too small" in " ".join(texts(report_of(fitted(small_groups)[1])))


def test_a_notebook_counts_the_smallest_groups_too():
    groups = analyse(GroupPilot("2pl", (100, 100, 1), (0, 0, 0), items=6).read()).groups
    assert "g2" in groups.left_out and "g2" not in groups._repr_html_() and "1 group" in groups._repr_html_()


def test_the_mean_of_a_few_persons_is_withheld():
    options = ANALYSIS.read(fitted(written_in_options)[1][ANALYSIS.name]).analysis.options["q1"]
    assert (options.names, options.counts[-1], sum(options.counts)) == ([*"ABCD", "rare"], 4, 300)
    assert np.isnan(options.rest_means).tolist() == [False] * 4 + [True]
    means = (
        ANALYSIS.read(fitted(stray_code_as_an_answer)[1][ANALYSIS.name]).analysis.scales["all"].category_means
    )
    assert np.isnan(means["q1"]).tolist() == [False] * 5 + [True]


def test_rare_options_get_one_curve_once_five_persons_share_it():
    def with_one_more():
        table, answers = written_in_options()
        table.loc[5:7, "q1"] = "Zebra too"
        return table, answers

    for made, is_drawn in [(written_in_options, False), (with_one_more, True)]:
        frame = show("/data?view=items&item=q1", documents=fitted(made)[1])["frame"]
        assert ("P(rare)" in json.dumps(frame)) == is_drawn


def test_words_that_five_persons_gave_on_different_items_are_of_the_scale():
    table = in_words().replace({"ZEBRA?": "nie", LONG: "nie", "immer": "oft"})
    for k in range(5):
        table.iloc[k, k] = "immer"
    report = " ".join(texts(report_of(fitted(lambda: (table, {"order": WORDS}))[1])))
    assert "immer" in report and "rare answer" not in report


@pytest.mark.parametrize(
    "answer", ["Strongly disagree", "E", "6", "0", "99", "-9", "Don't know", "N/A", "Yes"]
)
def test_an_unpopular_point_of_a_scale_keeps_its_name(answer):
    masks = Masks([answer.casefold(), "agree with ann", "17"], [1, 2, 3, 4, 5, 17], ())
    assert not masks.tells(answer) and masks.tells("Agree with Ann") and masks.tells("17")


@pytest.mark.parametrize("codes", [(1, 2, 3, 4, 1987), (1, 2, 4, 5, 1987)])
def test_a_bank_with_a_mask_reads_the_other_codes_as_before(codes):
    bank = Bank({"q": make_item("pcm", steps=np.arange(4), labels=codes, lowest_score=1)})
    assert Masks(["1987"], codes, ()).in_bank(bank)["q"].codes[:4] == codes[:4]
