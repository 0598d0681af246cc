"""Checking and correcting how a file of responses is read."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DATA = Path(__file__).parents[1] / "data"
SAMPLES = DATA / "files/responses"
RATINGS = pd.read_csv(DATA / "ratings.csv").astype("Int64")
GRM = f"GRM {pd.read_csv(DATA / 'ratings.mirt.csv').set_index(['model', 'name'])['value']['grm', 'aic']:.0f}"
RIGHT = pd.read_csv(SAMPLES / "clean/right_wrong.csv", index_col=0)


def scales(stems):
    """The scale N is the one that mirt fitted."""
    random = np.random.default_rng(1)
    noise = {f"{stem}{i}": random.integers(1, 5, 400) for stem in stems for i in range(1, 6)}
    own = RATINGS.set_axis([f"N{i}" for i in range(1, 7)], axis=1)
    return pd.DataFrame(noise).join(own).assign(age=range(400)).to_csv(index=False)


def under_models(user):
    user.press("Models")
    return user.text(".readout")


def sums_of_right_answers(user):
    """Under the Rasch model, θ ranks the persons as their sums do."""
    user.press("Models")
    with user.page.expect_download() as started:
        user.click("↓ Marks")
    return pd.read_csv(started.value.path(), skiprows=1)["eap_theta"].rank(method="dense").tolist()


def test_one_scale_is_picked_without_sending_the_file_again_and_can_be_changed_later(user):
    user.open("/data").upload(five_csv=scales("ACEO"))
    sent = []
    user.page.on("request", lambda request: sent.append(request.url))
    user.press("N1 to N6")
    assert [url for url in sent if "_task" in url] == []
    expect(user.page.get_by_label("Role of N1")).to_be_in_viewport()
    user.fit()
    assert GRM in under_models(user)
    user.press("Columns and answers…")
    expect(user.page.get_by_role("button", name="N1 to N6")).to_have_attribute("aria-pressed", "true")
    user.choose("Role of A2", "Items: A1 to A5")
    user.fit()
    assert "11 items" in user.text(".source")
    user.reload().press("Undo")
    assert GRM in user.text(".readout")


def test_quick_choices_on_a_slow_line_all_count_and_fit_waits_for_them(user):
    user.open("/data").upload(five_csv=scales("ACEO"))
    with user.holding_back("_show"):
        user.page.get_by_label("From column").select_option("O4")
        user.page.get_by_label("To column").select_option("A1")
        user.click("Leave out")
        user.page.get_by_label("Role of O5").select_option("id")
        user.click("Fit", click_count=2)
    expect(user.page.locator("#data-title")).to_have_text("five.csv")
    assert GRM in under_models(user)
    user.press("Undo")
    assert user.text("#data-title") == "Graded ratings (simulated)"


def test_five_hundred_columns_fit_the_screen(user):
    user.open("/data").upload(wide_csv=scales(f"S{i}_" for i in range(99)))
    assert "501" in user.text("#as-read .problem")
    user.choose("One scale", "N1 to N6")
    for part in (
        user.page.get_by_role("button", name="Fit", exact=True),
        user.page.get_by_label("Empty cells"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    assert user.page.locator(".preview .body").evaluate("(body) => body.scrollWidth <= body.clientWidth")
    user.fit()
    assert GRM in under_models(user)


def test_a_key_is_typed_and_one_that_is_too_short_stays_in_its_box(user):
    user.open("/data").upload(quiz_csv=(SAMPLES / "letters_and_background.csv").read_bytes())
    user.fill("Key", "b d a")
    user.press("Fit")
    assert "3 answers, and there are 4 items" in user.text("#as-read")
    expect(user.page.get_by_role("textbox", name="Key")).to_have_value("b d a")
    user.fill("Key", "b d a a")
    user.choose("Right answer to yew", "C")
    assert Axe().run(user.page).violations_count == 0
    user.fit()
    assert sums_of_right_answers(user) == RIGHT.sum(axis=1).rank(method="dense").tolist()


def test_the_order_of_words_is_corrected_once_and_they_label_the_categories(user):
    words = ["nie", "selten", "oft", "immer"]
    table = RATINGS.map(lambda code: words[int(code) - 1], "ignore").fillna("egal")
    user.open("/data").upload(worte_csv=table.to_csv(index=False))
    user.press("egal")
    for step in ("Swap immer and nie", "Swap oft and selten", "Swap immer and selten", "Swap immer and oft"):
        user.press(step)
    user.fit()
    assert GRM in under_models(user)
    assert user.download("↓ Marks").read_text("utf-8-sig").splitlines()[1].startswith("row,")
    user.press("Is the sum fair?")
    assert user.text("[aria-label='Pattern A, answer 1']").split() == words


def test_garbled_names_are_mended_and_the_choices_stay(user):
    table = RATINGS.assign(name=[f"Иванов {i}" for i in range(400)]).to_csv(index=False)
    user.open("/data").upload(names_csv=table.encode("cp1251"))
    user.choose("Role of Item_6", "Leave out")
    user.choose("Text encoding", "Unicode (UTF-8)")
    expect(user.page.locator("dialog [role=alert]")).to_contain_text("Choose another encoding")
    user.choose("Text encoding", "Cyrillic")
    expect(user.page.locator(".preview")).to_contain_text("Иванов 0")
    user.fit()
    assert "5 items" in user.text(".source")
    assert pd.read_csv(user.download("↓ Marks"), skiprows=1).iloc[399, 0] == "Иванов 399"


def test_a_long_table_and_a_cancel_that_costs_no_choice(user):
    long = RATINGS.reset_index(names="who").melt("who").dropna()[["value", "variable", "who"]]
    user.open("/data").upload(long_csv=long.to_csv(index=False))
    user.choose("Each row is", "one answer")
    assert "too many for an item" in user.text("#as-read")
    user.choose("Role of who", "ID")
    user.page.route("**/_task", lambda route: None, times=1)
    user.click("Fit")
    user.press("Cancel")
    user.fit()
    assert GRM in under_models(user)


def test_an_analysis_that_named_no_items_is_refitted_with_its_own(user):
    content = RATINGS.assign(Item_7=[1, 2] * 200, age=range(400)).to_csv(index=False)
    user.open("/data").upload(old_csv=content)
    user.choose("Role of Item_7", "Leave out")
    user.fit()
    key = user.page.evaluate("() => irt.documents.keysOf([['analysis', 'analysis']])")
    stored = json.loads(user.page.evaluate("(key) => irt.documents.read(key)", key)["analysis"])
    stored["source"] |= {"answers": {"odd_columns": "drop"}, "choices": {"odd_columns": ["drop", {}]}}
    user.page.evaluate(
        """([key, text]) => irt.storage.transact("readwrite", (get, put) => put(key, {text, files: []}))""",
        [key["analysis"], json.dumps(stored)],
    )
    user.reload().upload(old_csv=content)
    user.press("Models")
    assert len(pd.read_csv(user.download("↓ Parameters"), skiprows=1)) == 6
    user.press("Questions")
    user.press("Leave it out")
    user.finish()
    assert "5 items" in user.text(".source")


def test_persons_are_scored_on_a_bank_in_the_chosen_encoding(user):
    user.open("/bank").upload(bank_csv="item,b\nq1,0\nq2,1")
    user.press("Score persons…")
    user.upload(class_csv="name,q1,q2\nИванов,1,0\n".encode("cp1251"))
    user.choose("Text encoding", "Cyrillic")
    expect(user.page.locator(".preview")).to_contain_text("Иванов")
    assert pd.read_csv(user.download("Score"), skiprows=1)["person"].tolist() == ["Иванов"]


def test_persons_are_scored_under_the_ids_that_the_user_chooses(user):
    user.open("/bank").upload(bank_csv="item,b\nq1,0\nq2,1")
    user.press("Score persons…")
    user.upload(class_csv="school,seat,q1,q2\nNorth,4,1,0\nNorth,2,absent,\nNorth,9,1,9\nNorth,5,0,0\n")
    assert "Left out: school" in user.text("#as-read")
    user.choose("Role of seat", "ID")
    user.choose("Role of school", "ID")
    user.press("9")
    user.press("Leave out row 5")
    user.finish()
    scores = pd.read_csv(user.download("Score"), skiprows=1)
    assert scores[["school", "seat"]].values.tolist() == [["North", 4], ["North", 2], ["North", 9]]
    assert scores["eap_theta"].isna().tolist() == [False, True, False]


def test_an_exam_s_export_is_fitted_as_it_is_and_its_attempts_are_chosen(user):
    user.open("/data").upload(quiz_csv=(SAMPLES / "canvas_all_attempts.csv").read_bytes())
    assert "10 items in 173 rows of 120 persons; each one's first attempt counts" in user.text("#as-read")
    user.choose("Of a person's attempts, count", "the last")
    assert Axe().run(user.page).violations_count == 0
    user.fit()
    file = pd.read_csv(SAMPLES / "canvas_all_attempts.csv").drop_duplicates("id")  # The newest comes first.
    marks = pd.read_csv(user.download("↓ Marks"), skiprows=1)
    assert marks[["name", "id", "points"]].values.tolist() == file[["name", "id", "score"]].values.tolist()
    key = user.page.evaluate("() => irt.documents.keysOf([['analysis', 'analysis']])")
    stored = user.page.evaluate("(key) => irt.documents.read(key)", key)["analysis"]
    assert "Which colour" in stored and "Fir1" not in stored and "S9000" not in stored


def test_the_positions_of_a_scanner_s_answers_are_corrected(user):
    user.open("/data").upload(scan_dat=(SAMPLES / "winsteps_strings.dat").read_bytes())
    assert "12 items in 120 rows" in user.text("#as-read")
    user.fill("The answers are the characters", "8 to 17")
    expect(user.page.locator("#as-read")).to_contain_text("10 items in 120 rows")
    user.fit()
    assert "10 items" in user.text(".source")


def workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        for title, table in sheets.items():
            table.to_excel(book, sheet_name=title, index=False)
    return content.getvalue()


def test_persons_are_scored_from_the_chosen_sheet(user):
    user.open("/bank").upload(bank_csv="item,b\nq1,0\nq2,1")
    user.press("Score persons…")
    classes = {title: pd.DataFrame({"name": [title], "q1": [1], "q2": [0]}) for title in ("Spring", "Autumn")}
    user.upload(class_xlsx=workbook(**classes))
    assert "Several sheets have items of the bank" in user.text("#as-read")
    user.choose("Sheet", "Autumn")
    expect(user.page.locator(".cells")).to_contain_text("Autumn")
    assert pd.read_csv(user.download("Score"), skiprows=1)["person"].tolist() == ["Autumn"]


def test_a_refused_file_is_read_in_another_encoding_or_on_another_sheet(user):
    user.open("/data").upload(wide_csv=RATINGS.to_csv(index=False).encode("utf-16-le"))
    user.choose("Text encoding", "Unicode (UTF-16)")
    expect(user.page.locator("#as-read")).to_contain_text("6 items in 400 rows")
    user.press("Close")
    user.upload(book_xlsx=workbook(Notes=RATINGS[:1], Answers=RATINGS.mask(RATINGS > 1, 2).loc[:, :"Item_1"]))
    assert "only one row" in user.text("dialog")
    user.choose("Sheet", "Answers")
    expect(user.page.locator("#as-read")).to_contain_text("1 item in")


def test_a_closed_preview_comes_back_as_it_was_left(user):
    content = scales("AC")
    user.open("/data").upload(three_csv=content)
    user.press("N1 to N6")
    user.page.keyboard.press("Escape")
    user.upload(three_csv=content)
    assert "6 items" in user.text("#as-read b")[:7]
    user.press("Start afresh")
    assert "16 items" in user.text("#as-read")
    user.press("N1 to N6")
    user.fit()
    assert GRM in under_models(user)


def test_an_option_that_looks_like_no_answer_is_struck_out_until_it_is_called_one(user):
    table = RIGHT.map(lambda right: "Fe" if right else "Na").reset_index()
    table.iloc[::2, 1:] = table.iloc[::2, 1:].replace("Na", "Cl")
    user.open("/data").upload(chemistry_csv=table.to_csv(index=False))
    user.choose("The answers are", "multiple choice, with a key")
    user.fill("Key", "Fe Fe Fe Fe")
    expect(user.page.get_by_role("button", name="Na", exact=True)).to_have_attribute("aria-pressed", "true")
    user.press("Na")
    user.fit()
    assert sums_of_right_answers(user) == RIGHT.sum(axis=1).rank(method="dense").tolist()


def test_every_column_and_item_of_a_large_bank_can_be_reached(user):
    table = pd.DataFrame({f"note {i}": "x" for i in range(90)}, index=pd.Index(range(160), name="item"))
    user.open("/bank").upload(bank_csv=table.assign(Steep=1.5, b1=-1, b2=1).to_csv())
    user.choose("Columns", "81 to 94")
    user.choose("Column Steep", "Slope a")
    user.choose("Model of the rating items", "Graded")
    user.page.get_by_text("The model of each rating item").click()
    user.choose("Rating items", "151 to 160")
    user.choose("Model of 159", "Partial credit")
    expect(user.page.locator("dialog")).to_contain_text("GRM (159) and GPCM (1)")


def test_a_new_file_opens_on_its_findings_and_each_scale_is_saved_under_its_own_name(user):
    def saved_as(label):
        with user.page.expect_download() as started:
            user.click(label)
        user.finish()
        return started.value.suggested_filename

    user.open("/data?view=fits").upload(three_csv=scales("AC"))
    user.press("N1 to N6")
    user.fit()
    expect(user.page.get_by_role("button", name="Questions")).to_have_attribute("aria-pressed", "true")
    assert saved_as("↓ Report") == "three-N1-to-N6-item-analysis.html"
    scores = user.page.get_by_role("button", name="↓ Marks")
    place = scores.bounding_box()
    for view in ("Persons", "Rasch diagnostics", "Is the sum fair?"):
        user.press(view)
        assert scores.bounding_box() == place
    assert saved_as("↓ Marks") == "three-N1-to-N6-marks.csv"


def test_it_says_why_columns_that_are_titled_like_the_items_are_left_out(user):
    random = np.random.default_rng(3)
    table = pd.DataFrame(random.integers(2, size=(80, 8))).add_prefix("I")
    user.open("/data").upload(mixed_csv=table.assign(I3=random.integers(1, 5, 80)).to_csv(index=False))
    assert "Left out: I3." in user.text(".preview")
    assert "The answers in I3 are unlike the items'" in user.text(".preview")


def test_any_row_is_left_out_and_taken_back(user):
    def rows():
        user.finish()
        return user.text("#as-read b")

    strays = pd.DataFrame([RATINGS.iloc[0]] * 2, index=["teacher", "007"])
    means = RATINGS.mean().round(2).to_frame("p-value").T
    table = pd.concat([RATINGS[:200], strays, RATINGS[200:], means]).rename_axis("id")
    user.open("/data").upload(class_csv=table.to_csv())
    assert (rows(), user.text(".row-out").split()[2]) == ("6 items in 402 rows.", "p-value")
    user.press("Take back row 404")
    assert "403 rows" in rows()
    user.press("Leave out row 404")
    user.fill("Leave one out", "nobody")
    expect(user.page.locator("dialog [role=alert]")).to_contain_text("None of the persons has “nobody”")
    for typed, left in [("Teacher", 401), ("300", 400), ("007", 399)]:
        user.fill("Leave one out", typed)
        assert f"{left} rows" in rows()
    user.press("Take back row 300")
    assert "400 rows" in rows()
    assert Axe().run(user.page).violations_count == 0
    user.fit()
    assert GRM in under_models(user)
    user.press("Columns and answers…")
    assert "400 rows" in rows()
    user.press("Start afresh")
    assert "402 rows" in rows()
