"""From a class's file to its marks. The right marks are counted here, from the cells of the file."""

import base64
import io
import json

import pandas as pd
import pytest

from irt_explorer.live.requests import FAULT, Request
from irt_explorer.live.working import carry_out
from irt_explorer.site import SITE
from tests.classes import KEY, Exam
from tests.pilots import Pilot
from tests.servers import ROOT
from tests.showing import assert_sound, show, texts


class Teacher:
    def __init__(self, table, answers=None):
        self.files, self.documents = [("exam.csv", table.to_csv(index=False).encode())], {}
        usual = {"items": list(KEY), "key": KEY, "id": ["Name", "Number"]}
        self.do("fit", usual if answers is None else answers)

    def do(self, *action, query=""):
        lines = []
        carry_out(
            SITE, Request("/data", query, action=action, documents=self.documents), self.files, lines.append
        )
        result = json.loads(lines[-1])["result"]
        assert result["notice"] != FAULT
        self.documents |= result["documents"]
        return result

    def rows(self, task="marks", query=""):
        assert_sound(tree := self.do(task, query=query)["rows"])
        return " ".join(texts(tree))

    def download(self, query=""):
        content = base64.b64decode(self.do("download-marks", query=query)["download"]["content"])
        return pd.read_csv(io.BytesIO(content), skiprows=1, dtype={"Number": str})

    def sees(self, query=""):
        assert_sound((reply := show(f"/data?{query}", documents=self.documents))["frame"])
        return reply


def test_the_download_has_each_pupil_in_the_order_of_the_file():
    exam = Exam()
    marks = Teacher(exam.table).download("pass=60")
    assert list(marks) == [
        *("Name", "Number", "points", "out_of", "percent", "answered", "result", "eap_theta", "eap_se")
    ]
    assert marks[["Name", "Number"]].equals(exam.table[["Name", "Number"]])
    pd.testing.assert_series_equal(marks["points"], exam.points(), check_names=False)
    assert marks["answered"].tolist() == exam.table[list(KEY)].notna().sum(axis=1).tolist()
    assert marks["result"].tolist() == [
        "absent" if x != x else "pass" if x >= 9 else "fail" for x in exam.points()
    ]
    assert marks.groupby("points")["eap_theta"].nunique().max() == 1


@pytest.mark.parametrize(
    ("action", "key"),
    [
        (("rekey", "Q7", "B"), KEY | {"Q7": "B"}),
        (("rekey", "Q7", "A|B"), KEY | {"Q7": "AB"}),
        (("amend", {"ignore": ["Q7"]}), {x: KEY[x] for x in KEY if x != "Q7"}),
    ],
)
def test_a_change_shows_whose_marks_move_and_who_then_passes(action, key):
    exam = Exam()
    teacher = Teacher(exam.table)
    teacher.do(*action)
    before, after = exam.points() / 15, exam.points(key) / len(key)
    crossed = exam.table["Name"][(before >= 0.55) != (after >= 0.55)].tolist()
    assert crossed
    assert [x for x in exam.table["Name"] if x in teacher.rows(query="pass=55&who=crossed")] == crossed
    changed = exam.table["Name"][(before - after).abs() > 1e-9].tolist()
    shown = teacher.rows(query="who=changed")
    assert [x for x in exam.table["Name"] if x in shown] == changed
    assert f"{(after > before).sum()} gain" in teacher.rows("effect")
    pd.testing.assert_series_equal(teacher.download()["points_before"], exam.points(), check_names=False)


def test_a_class_is_told_of_a_wrong_key_and_of_one_that_nobody_chose():
    table = Exam().table
    table["Q2"] = table["Q2"].replace("A", "C")
    text = Teacher(table).sees()["text"]
    chose = table["Q7"].value_counts()
    assert f"{chose['B']} chose B, and {chose['A']} the key A" in text
    assert f"{(table['Q2'] == 'C').sum()} chose C, and nobody the key A" in text
    assert "No fault" not in text.partition("Hardest first")[0].partition("on average")[2]
    assert "could be anywhere from" in text


def test_no_name_is_in_a_document_a_frame_a_link_or_a_report():
    teacher = Teacher(Exam().table)
    teacher.do("rekey", "Q7", "B")
    assert "Pupil03" in teacher.rows()
    kept = [teacher.documents, show("/data", documents=teacher.documents, action=["report"])]
    kept += [
        teacher.sees(f"view={view}&pass=50") for view in ("findings", "marks", "items", "persons", "fits")
    ]
    assert "Pupil0" not in json.dumps(kept) and "00703" not in json.dumps(kept)


def test_a_class_gets_no_curve_on_a_card_and_only_dashed_ones_under_models():
    teacher = Teacher(Exam().table)
    assert "data-curve" not in json.dumps(teacher.sees("view=items")["frame"])
    models = teacher.sees("view=fits")
    assert "all that comes from a model is rough" in models["text"]
    assert "dashed" in json.dumps(models["frame"])


def test_rare_answers_in_words_are_spelt_out_only_for_the_tab():
    table = Exam().table
    table.loc[0, "Q1"] = "mitochondira"
    teacher = Teacher(table)
    assert "mitochondira" not in json.dumps([teacher.documents, teacher.sees()])
    assert "mitochondira" in teacher.rows("choices")


def test_a_large_file_has_its_marks_a_page_at_a_time():
    exam = Exam(620)
    teacher = Teacher(exam.table)
    assert "Hardest first" not in teacher.sees()["text"]
    first, later = (teacher.rows(query=f"pass=60&row={row}") for row in (0, 500))
    assert "Pupil500" in first and "Pupil501" not in first and "Pupil620" in later
    assert f"{(exam.points() >= 9).sum()} pass" in later


@pytest.mark.parametrize("typed", ["101", "half"])
def test_a_pass_mark_that_is_no_percent_is_refused(typed):
    reply = show("/data?view=marks&pass=50", changes={"pass": typed})
    assert "not used" in reply["notice"] and "pass=50" in reply["query"]


def test_a_key_that_is_shifted_by_a_question_is_suspected_as_a_whole():
    teacher = Teacher(Exam().table)
    assert "blind guessing" not in teacher.sees()["text"]
    teacher.do("amend", {"key": dict(zip(KEY, [*list(KEY.values())[1:], "A"], strict=True))})
    text = teacher.sees()["text"]
    assert "blind guessing" in text and "speak for the key" not in text


def test_a_file_of_marks_alone_is_not_reassured_and_its_backward_question_is_named():
    exam = Exam()
    right = pd.DataFrame({name: exam.table[name] == key for name, key in (KEY | {"Q7": "B"}).items()})
    right["Q7"] = ~right["Q7"]
    text = Teacher(right.astype(int), {}).sees()["text"]
    assert "a wrong key would look like a hard question" in text
    assert "On Q7, those with more points on the rest got fewer" in text


def test_the_key_of_one_version_is_changed_without_touching_the_other():
    table = pd.read_csv(ROOT / "tests/data/files/responses/zipgrade_two_keys.csv").head(40)
    teacher = Teacher(table, {})
    first, second = (table[table["Key Version"] == v]["PriKey1"].iloc[0] for v in (1, 2))
    teacher.do("rekey", "Q1", f"{first} (version 1)|A (version 2)")
    gained = (table["Key Version"] == 2) * ((table["Stu1"] == "A") * 1 - table["Points1"])
    assert gained.any() and teacher.download()["points"].equals(table["Earned Points"] + gained)
    assert f"changed from {second} (version 2) to A (version 2)." in teacher.rows()


def test_a_scale_s_sum_says_what_it_is_out_of_and_a_questionnaire_gets_no_total():
    pilot = Pilot("grm", 200, 8)
    pilot.names = [f"{stem}{k}" for stem in ("Calm", "Bold") for k in range(1, 5)]
    pilot.theta[:, 4:] = pilot.trait()[:, None]
    pilot.read()
    table = pilot.table[pilot.names].astype("Int64")
    table.iloc[0] = [5, 4, 3, None, 1, 2, 3, 4]
    researcher = Teacher(table, {"items": pilot.names})
    first = researcher.download().iloc[0]
    assert first[["points_Calm", "out_of_Calm", "points_Bold", "out_of_Bold"]].tolist() == [12, 15, 10, 20]
    assert "12/15" in (rows := researcher.rows()) and "The mean is" not in rows and "points" not in first
    assert researcher.download("pass=50")["points"][0] == 22


def test_theta_is_said_to_part_from_the_points_only_where_questions_differ_in_worth():
    table = Exam().table
    assert "θ" not in Teacher(table).rows()
    year = pd.concat(table.assign(Number=table["Number"] + form) for form in "abcd")
    assert "θ" in (rows := Teacher(year).rows()) and "another order" not in rows
    worth = year.rename(columns={"Q1": "Q1 (3 pts)"})
    key = {"Q1 (3 pts)" if name == "Q1" else name: right for name, right in KEY.items()}
    rows = Teacher(worth, {"items": list(key), "key": key}).rows()
    assert "of 17 points" in rows and "another order" in rows


def test_sums_that_count_an_item_backwards_say_so_on_the_page_and_in_the_file():
    (pilot := Pilot("grm", 200, 8)).read()
    table = pilot.table.assign(q2=6 - pilot.table["q2"])
    for reverse, is_warned in (([], True), (["q2"], False)):
        researcher = Teacher(table, {"items": pilot.names, "reverse": reverse})
        page = " ".join(texts(researcher.sees("view=marks")["frame"]))
        file = base64.b64decode(researcher.do("download-marks")["download"]["content"]).decode()
        assert ["“q2” runs backwards" in text for text in (page, file)] == [is_warned] * 2
