"""Saying what a bank's columns are, and what is pointed out while it is read."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from irtcore import ChoiceNeeded, InputError, Item, Population, make_item, read_responses
from irtcore.checks.review import review
from irtcore.files.bank_reading import BankReading
from irtcore.files.banks import bank_from
from irtcore.files.cells import File
from irtcore.items.locations import locations, without_bottom
from tests.irtcore.files.test_banks import only, read
from tests.servers import ROOT

GRADED = make_item("grm", a=1.5, b=0.5, steps=[-1, 1])
TEMPLATE = "item,model,a,b,scaling_D,step1,step2\n"
CODED_FROM_1 = """item,alpha,beta,tau.Cat1,tau.Cat2,tau.Cat3
calm1,1,-13,-26,12,14
calm2,1,-12,-25,12,13
"""


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Frage;Steil;U;O\nq;1,5;-0,5;1,5", {"Steil": "a", "U": "boundary", "O": "boundary"}),
        ("x,P4,P3,s,where\nq,1,-1,1.5,.5", {"P3": "step", "P4": "step", "s": "a", "where": "b"}),
        ("q\t1.5\t-.5\t1.5", {"column 2": "a", "column 3": "boundary", "column 4": "boundary"}),
        ("item,a,a,b1,b2\nq,9.9,1.5,-.5,1.5", {"column 2": "ignore"}),
        ("item,a,c1,c2\nq,1.5,.75,-2.25", {"c1": "intercept", "c2": "intercept"}),
        ('item,a,cuts\nq,1.5,"-.5, 1.5"', {"cuts": "boundary"}),
        ("item,code,a1,a2,b1,b2\n7,q,0.3,1.5,-.5,1.5", {"code": "item", "a1": "ignore", "a2": "a"}),
    ],
)
def test_a_refused_table_is_read_once_its_columns_are_named(text, columns):
    with pytest.raises(InputError):
        read(text, model="grm", steps="plus")
    assert dict(read(text, model="grm", steps="plus", columns=columns)) == {"q": GRADED}


@pytest.mark.parametrize(
    ("columns", "reason"),
    [({"A ": "a"}, "no column “A ”"), ({"a": "steep"}, "Choose from"), (["a"], "titles and their roles")],
)
def test_a_mistake_in_columns_is_named(columns, reason):
    with pytest.raises(InputError, match=reason):
        read("item,a,b\nq,1,0", columns=columns)


@pytest.mark.parametrize(
    "text",
    ["b1,tau2\n-1,1", "b1,b2,d1\n-1,1,.5", "b,boundary2\n1,.5", "item,d\nq,.5", "a,d,d1,d2\n1,.3,1,-1"],
)
def test_no_column_of_parameters_is_merged_or_dropped_in_silence(text):
    with pytest.raises(InputError, match=r"Keep one|has no value|Say what each column is"):
        read(text, model="grm")


def test_a_constant_d_beside_intercepts_is_no_intercept():
    assert only("a,d1,d2,D\n1,1.7,-1.7,1.7", model="grm") == make_item("grm", steps=[-1, 1], D=1.7)


def test_easiness_is_refused_until_it_is_called_an_intercept():
    text = '"","beta","se"\n"beta oak",1.2,0.1\n"beta elm",-0.3,0.09'
    with pytest.raises(InputError, match="easiness"):
        read(text, columns={"se": "ignore"})
    assert read(text, columns={"beta": "intercept"})["beta oak"].b == -1.2


@pytest.mark.parametrize(
    "rows",
    [
        "q,gpcm,.6,.2,1.7,.8,-.8",
        "q,gpcm,.6,.2,1,.8,-.8\nr,gpcm,.4,0,1,-2.2,2.2\ns,gpcm,.7,0,1,-.5,.5\nt,gpcm,.7,0,1,-.2,.2",
        "q,pcm,,.2,,.8,-.8",
        "q,pcm,,.2,,.8,-.8\nr,pcm,,0,,.3,-.3\ns,pcm,,0,,-1,1",
    ],
)
def test_steps_that_may_have_the_sign_of_naep_are_asked_about(rows):
    with pytest.raises(ChoiceNeeded, match="NAEP"):
        read(TEMPLATE + rows)
    assert_allclose(read(TEMPLATE + rows, steps="minus")["q"].locations, [-0.6, 1])
    assert_allclose(read(TEMPLATE + rows, steps="plus")["q"].locations, [1, -0.6])


def test_rising_steps_beside_the_d_of_naep_are_asked_about():
    """NAEP's d rise where an item's steps are out of order."""
    text = TEMPLATE + "q,gpcm,.6,.2,1.7,-.8,.8"
    for choices in ({"text": text}, {"text": text.replace("1.7", ""), "D": 1.7}):
        with pytest.raises(ChoiceNeeded, match="D is not 1"):
            read(**choices)
    assert_allclose(only(text, steps="minus").locations, [1, -0.6])


def test_a_graded_item_shows_the_sign_of_the_steps():
    bank = read(TEMPLATE + "q,gpcm,.6,.2,1.7,.8,-.8\nr,grm,1.5,.5,1.7,-1,1")
    assert_allclose([item.locations for item in bank.values()], [[1, -0.6], [-0.5, 1.5]])


def test_a_count_of_categories_does_not_make_boundaries_into_steps():
    item = only("model,ncat,a,location,threshold1,threshold2\ngrm,3,1.5,.5,-.5,1.5")
    assert item == GRADED


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("model,a,b,d1,d2\ngpcm,.6,.2,.8,-.8", "minus"),
        ("aj,bj,dj1,dj2\n.6,.2,.8,-.8", None),
        ("Slope (aj),Location (bj)\n.6,.2", None),
    ],
)
def test_d_is_asked_for_where_sources_differ_in_it(text, steps):
    with pytest.raises(ChoiceNeeded, match="gives no D") as asked:
        read(text, steps=steps)
    assert [only(text, steps=steps, D=option).D for option in asked.value.options] == [1.7, 1]


def test_naep_s_block_may_span_its_rows():
    bank = read("Block\tItem\tNAEP ID\taj\tbj\tcj\nB1\t1\tR1\t0.9\t0.4\t0.2\n2\tR2\t1.1\t0.3\t0.1")
    assert dict(bank) == {"R1": Item(0.9, 0.4, 0.2, D=1.7), "R2": Item(1.1, 0.3, 0.1, D=1.7)}


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ('"","X1.Location","X1.Threshold.1","X1.Threshold.2"\nq,.5,-.5,1.5', Item(b=0.5, steps=[-1, 1])),
        ("model,a,b1,b2,intercept1,intercept2\ngrm,1.5,-.5,1.5,.75,-2.25", GRADED),
        ("lambdaj,delta1,delta2\n.5,1,2", Item(b=0.5, steps=[1, 2])),
        ("alphaj,bj,c1,c2\n1.5,.5,1,-1", GRADED),
        ("ID,MODEL,PAR1,PAR2,PAR3\nq,6,1.5,-.5,1.5", GRADED),
        ("item,a,b\nq,1.5 (0.11),-0.5 (0.08)", Item(1.5, -0.5)),
    ],
)
def test_known_titles_need_no_question(text, item):
    assert only(text, D=1) == item


def test_ltm_prints_items_of_different_sizes_as_a_list():
    bank = read("$q\nExtrmt1 Extrmt2 Dscrmn\n-0.5 1.5 1.5\n\n$`r s`\nExtrmt1 Dscrmn\n0.3 2\n")
    assert dict(bank) == {"q": GRADED, "r s": Item(2, 0.3)}


def test_what_item_irt_cannot_hold_is_said():
    with pytest.warns(UserWarning, match="neither guessing"):
        read("item,alpha,beta\nq,1.2,0.1")
    with pytest.raises(ChoiceNeeded, match="neither guessing"):  # As the page reads it.
        bank_from([File("tam.csv", b"item,alpha,beta\nq,1.2,0.1")], BankReading({}))


@pytest.mark.parametrize(
    "text",
    [
        "$items\n a1 d g u\nq 1 0 0 1\n\n$means\nF1\n0.5\n\n$cov\n F1\nF1 4\n",
        "$q\n a1 d g u\npar 1 0 0 1\n\n$GroupPars\n MEAN_1 COV_11\npar 0.5 4\n",
        '"","items.a1","items.d","items.g","items.u","means","F1"\nq,1,0,0,1,0.5,4',
        "item,class,name,value\nq,dich,a1,1\nq,dich,d,0\nG,GroupPars,MEAN_1,.5\nG,GroupPars,COV_11,4",
        "1\tq\t1\t1\t2\t2\t0\t1\n0\tGroup1\t1\t1\t0\t0.5\t4.0\n",
        "1\tq\t1\t1\t2\t2\t0\t1\n0\tGroup1\t1\t1\t1\t3\t6.0\t0.5\t4.0\t.2\t.6\t.2\n",
        "item,b,Population mean,Population SD\nq,0,0.5,2\nr,1,,",
    ],
)
def test_the_population_is_read(text):
    assert read(text).population == Population(0.5, 2)


def test_the_line_above_a_fit_s_parameters_gives_the_variance():
    text = '"Rasch model, D = 1, variance of θ 4.0000."\nitem,model,a,b,boundary1\nq,rasch,1,.5,.5'
    assert read(text).population == Population(0, 2)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("item,a,b,D\nq,1.2,0,17", "D = 17"),
        ("item,a,b\nq,140,0.1", "a = 140"),
        ("item,b\nq,-512", "b = −512"),
    ],
)
def test_an_absurd_value_is_pointed_out(text, value):
    with pytest.warns(UserWarning, match=f"{value}, which is implausible"):
        bank = read(text)
    assert (review(bank)[0].title, review(bank)[0].cases) == ("Implausible values", [("q", value)])


@pytest.mark.parametrize(
    "text",
    [
        "item,a,b\nq,1,4,-0,3\nr,0,9,1,2",
        "item,a,b\nq,1,4,0\nr,1,0,5",
        "item,a,b,c,step1,step2\nq,1,4,0,3,,,\nr,1.2,0.5,,,",
        "item,model,a,b,c,d,scaling_D\nq,3pl,1,4,0,3,0,2,,1",
    ],
)
def test_decimal_commas_between_commas_are_named(text):
    with pytest.raises(InputError, match=r"Row 2 .*decimal commas: “1,4”"):
        read(text)


def test_decimal_commas_that_fit_under_the_header_are_asked_about():
    with pytest.raises(ChoiceNeeded, match="decimal comma"):
        read("item,a,b,c,labels\nq,1,4,0")
    assert only("item,a,b,c,labels\nq,1,4,0", commas="separators") == Item(a=1, b=4)


def test_a_formula_without_a_value_is_no_empty_cell():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["item", "a", "b", "c"], ["q", 1.3, 0.1, "=1/4"]):
        book.active.append(row)
    book.save(content)
    with pytest.raises(InputError, match="Cell D2 holds a formula"):
        read(content.getvalue())


def test_classical_statistics_with_a_negative_correlation_are_asked_about():
    with pytest.raises(ChoiceNeeded, match="classical"):
        read("Item,Difficulty,Discrimination\nq,.85,.31\nr,.55,-.06\ns,.35,.25")


def test_the_encoding_can_be_said():
    assert list(read("item;b\nДуб;0,5".encode("cp1251"), encoding="windows-1251")) == ["Дуб"]


def test_answers_coded_from_1_are_named_as_the_cause():
    bank = read(CODED_FROM_1)
    assert [each.check for each in review(bank) if each.cases[0][0]] == ["empty-category"]
    assert_allclose(bank.column(locations), [0, 0.5])
    theta, mended = np.linspace(-4, 4, 9), without_bottom(bank["calm1"])
    assert_allclose(mended.expected(theta), bank["calm1"].expected(theta))
    assert mended == make_item("pcm", steps=[-1, 1], lowest_score=1)
    unused_middle = read("item,model,b1,b2,b3\nq,pcm,-1,40,-39")
    assert "empty-category" not in [each.check for each in review(unused_middle)]


def workbook(**cells):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["item", "a", "b", "c"], ["q", 1.3, 0.1, 0.2]):
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.active["XFD1048576"].number_format = "0.0"
    book.save(content)
    return content.getvalue()


def test_a_formula_that_failed_is_no_empty_cell():
    with pytest.raises(InputError, match="#DIV/0!"):
        read(workbook(D2="#DIV/0!"))


@pytest.mark.parametrize("place", ["A1048576", "XFD2", "AZ900000", "BZZ45000"])
def test_a_stray_cell_far_from_the_rest_is_named_but_a_format_there_does_no_harm(place):
    assert read(workbook())["q"].c == 0.2
    with pytest.raises(InputError, match=f"Cell {place} is filled"):
        read(workbook(**{place: "x"}))


def test_a_column_d_that_is_minus_a_times_b_is_the_intercept():
    bank = read("item,a,b,d\nq,2,0.5,-1\nr,1.5,-1,1.5")
    assert [(item.a, item.b, item.d) for item in bank.values()] == [(2, 0.5, 1), (1.5, -1, 1)]


@pytest.mark.parametrize(
    "gap",
    [
        b'<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
        b"<table:table-row>",
        b'<table:table-row><table:table-cell table:number-columns-repeated="1000"/>',
    ],
)
def test_a_stray_cell_of_an_ods_file_is_refused_but_empty_rows_at_its_end_are_not(gap):
    def with_cell(cell):
        plain, packed = zipfile.ZipFile(ROOT / "tests/data/files/responses/plain.ods"), io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name in plain.namelist():
                ending = gap + cell + b"</table:table-row></table:table>"
                archive.writestr(name, plain.read(name).replace(b"</table:table>", ending))
        return File("answers.ods", packed.getvalue())

    assert read_responses(with_cell(b"")).items
    with pytest.raises(InputError, match="far from the rest"):
        read_responses(with_cell(b'<table:table-cell office:value-type="float" office:value="1"/>'))
