"""Work right at each stated limit fits under a cap on memory and on processor time."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import irtcore
from irt_explorer.live.ink import MOST_POINTS, MOST_STROKES
from irt_explorer.live.requests import Request
from irt_explorer.pages.lessons.marking import MOST_FILES
from irt_explorer.site import SITE
from irtcore.files.cells import File
from irtcore.files.sheets import xlsx_bytes
from tests.bad_input.pressing import carried_out
from tests.servers import ROOT
from tests.showing import run_task, show, texts
from tests.students import a_class

resource = pytest.importorskip("resource")
CASES = []


def case(work):
    CASES.append(work.__name__)
    return work


def opened_bank(head, rows):
    return run_task("/bank", [("b.csv", "\n".join([head, *rows]).encode())], ["open"])["documents"]


def largest_bank():
    rows = (
        f"q{i},T{i % 200},What is {i} and {i % 97}?,grm,{1 + i % 89 / 89},{i % 601 / 100 - 3},-1.5,-.5,.5,1.5"
        for i in range(20_000)
    )
    return opened_bank("item,Topic,Wording,model,a,b,step1,step2,step3,step4", rows)


def simulated(persons, items, seed=1):
    bank = {f"q{i}": irtcore.make_item("2pl", a=1.5, b=np.sin(i)) for i in range(items)}
    return irtcore.simulate_responses(irtcore.Bank(bank), persons, seed=seed).to_frame().astype(int)


def fitted(table, **answers):
    files = [("r.csv", table.to_csv(index=False).encode())]
    return files, run_task("/data", files, ["fit", answers])["documents"]


def sweep(address, slider, documents):
    path = address.partition("?")[0]
    reply = show(address, documents=documents)
    assert reply["notice"] == ""
    assert SITE.sweep(Request(path, reply["query"], documents=documents), slider, None)
    return reply["text"]


@case
def a_bank_of_20_000_items():
    assert "20,000 items" in sweep("/bank?view=items", "cut", largest_bank())


@case
def a_form_of_300_from_20_000_items_on_200_topics():
    documents, form = largest_bank(), "/bank?view=form&size=300&least=1&most=2"
    for slider in ("size", "low"):
        assert "300 items" in sweep(form, slider, documents)
    assert carried_out(form, [], ["save-sums"], documents)["download"]


@case
def a_table_of_2_001_sums_and_one_of_more():
    def bank_of(items):
        return irtcore.Bank(
            {f"q{i}": irtcore.make_item("pcm", steps=np.linspace(-2, 2, 10)) for i in range(items)}
        )

    assert len(bank_of(200).sum_score_table()) == 2001
    with pytest.raises(irtcore.InputError, match="2,001"):
        bank_of(2000).sum_score_table()


@case
def a_bank_file_of_20_megabytes():
    assert "20,000 items" in run_task("/bank", [("b.csv", b"b\n" + b"1\n" * 10_000_000)], ["open"])["notice"]


@case
def one_row_of_20_megabytes():
    assert "limit" in run_task("/bank", [("b.csv", b"1," * 10_000_000)], ["open"])["notice"]


@case
def responses_of_100_megabytes():
    cells = np.full((500_000, 200), ord(","), np.uint8)
    cells[:, ::2], cells[:, -1] = np.random.default_rng(0).integers(48, 50, (500_000, 100), np.uint8), 10
    assert irtcore.read_responses(File("r.csv", cells.tobytes())).answers.shape == (500_000, 100)


@case
def a_million_lines_with_a_character_for_each_of_49_items():
    cells = np.full((1_000_000, 57), 10, np.uint8)
    cells[:, :7] = 48 + np.arange(1_000_000)[:, None] // 10 ** np.arange(6, -1, -1) % 10
    cells[:, 7:-1] = np.random.default_rng(0).integers(65, 69, (1_000_000, 49), np.uint8)
    responses = irtcore.read_responses(File("r.dat", cells.tobytes()), characters=(8, 56), key=["B"] * 49)
    assert responses.answers.shape == (1_000_000, 49)


@case
def an_export_of_100_000_pupils_in_40_versions():
    random = np.random.default_rng(0)
    versions, right = np.arange(100_000) % 40, simulated(100_000, 40).to_numpy()
    keys = random.integers(0, 4, (40, 40))[versions]
    chosen = (keys + random.integers(1, 4, keys.shape) * (1 - right)) % 4
    cells = np.full((100_000, 40, 6), ord(","), np.uint8)
    cells[..., 1], cells[..., 3], cells[..., 5] = 65 + chosen, 65 + keys, 48 + right
    parts = ("Student Response", "Primary Answer", "Points Earned")
    head = ",".join(["Student ID,Key Version", *(f"#{q + 1} {part}" for q in range(40) for part in parts)])
    rows = (b"P%d,V%d%b" % (i, versions[i], own.tobytes()) for i, own in enumerate(cells))
    with pytest.warns(UserWarning, match="40 versions|several columns|Key Version"):
        responses = irtcore.read_responses(File("r.csv", b"\n".join([head.encode(), *rows])))
    assert (responses.answers == right).all()


@case
def a_million_and_one_persons():
    files = [("r.csv", b"a,b\n" + b"0,1\n" * 25_000_000)]
    assert "1,000,000 persons" in run_task("/data", files, ["open"])["notice"]


@case
def the_marks_of_a_million_persons():
    files, documents = fitted(simulated(1_000_000, 10))
    assert carried_out("/data?view=marks&pass=50", files, ["marks"], documents)["rows"]
    assert carried_out("/data?view=marks&pass=50", files, ["download-marks"], documents)["download"]


@case
def a_million_answers_one_in_each_row():
    rows = "".join(f"p{i // 40},q{i % 40},{i * i % 7 % 2}\n" for i in range(1_000_000))
    file = File("r.csv", f"id,item,resp\n{rows}".encode())
    assert irtcore.read_responses(file, long=["id", "item", "resp"]).answers.shape == (25_000, 40)


@case
def a_long_table_in_which_nobody_shares_an_item():
    rows = "".join(f"p{i},q{i % 500},{i % 3}\n" for i in range(900_000))
    files = [("r.csv", f"id,item,resp\n{rows}".encode())]
    assert "limit" in run_task("/data", files, ["fit", {"long": ["id", "item", "resp"]}])["notice"]


@case
def counts_of_a_billion():
    files = [("r.csv", b"a,b,freq\n0,1,1e9\n1,0,5\n")]
    assert "limit" in run_task("/data", files, ["fit", {"counts": "freq"}])["notice"]


@case
def a_comparison_of_120_groups():
    table = simulated(12_000, 20).assign(school=[f"s{i % 120}" for i in range(12_000)])
    assert "s119" in show("/data?view=groups", documents=fitted(table, group="school")[1])["text"]


@case
def a_report_on_500_items_in_25_scales():
    first, *others = (simulated(2000, 20, seed).add_prefix(f"{chr(65 + seed)}_") for seed in range(25))
    files, documents = fitted(first.join(others))
    assert "25 scales" in show("/data", documents=documents)["text"]
    assert show("/data", action=["report"], documents=documents)["download"]
    assert carried_out("/data", files, ["workbook"], documents)["download"]


@case
def questions_of_126_marks():
    random = np.random.default_rng(0)
    shares = 1 / (1 + np.exp(random.normal(size=(5000, 1)) + random.normal(size=(5000, 60))))
    table = simulated(5000, 60) * 0 + (126 * shares).round().astype(int)
    _, documents = fitted(table.rename(columns=lambda name: f"{name[1:]}: Essay (126.0 pts)"))
    assert "5,000 persons" in show("/data?view=marks", documents=documents)["text"]


@case
def the_longest_test_for_m2_and_a_longer_one():
    assert irtcore.stats.model_fit(irtcore.calibrate(simulated(2000, 104), "2pl")).rmsea < 0.02
    with pytest.raises(irtcore.InputError, match="too long"):
        irtcore.stats.model_fit(irtcore.calibrate(simulated(2000, 500), "2pl"))


@case
def next_years_500_items_on_a_bank_of_20_000():
    bank = opened_bank("item,a,b", (f"q{i},1.5,{np.sin(i):.3f}" for i in range(100, 19_900)))
    files, documents = fitted(simulated(2000, 500))
    dialog = carried_out("/data", files, ["on-bank"], documents | bank)["dialog"]
    assert "100 new items" in " ".join(texts(dialog))


@case
def an_xlsx_file_of_100_megabytes_unpacked():
    small, large = zipfile.ZipFile(io.BytesIO(xlsx_bytes([[f"q{i}" for i in range(40)]]))), io.BytesIO()
    rows = b"".join(b"<row>" + b"<c><v>%d</v></c>" % x * 40 + b"</row>" for x in (0, 1)) * 85_000
    with zipfile.ZipFile(large, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in small.namelist():
            copy.writestr(name, small.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    assert irtcore.read_responses(File("r.xlsx", large.getvalue())).answers.shape == (170_000, 40)


@case
def a_pile_of_500_homework_files_and_one_more():
    files = a_class(MOST_FILES + 1)
    assert "P500" in " ".join(texts(carried_out("/lessons", files[:-1], ["mark-homework"], {})["rows"]))
    assert "At most 500" in carried_out("/lessons", files, ["open"], {})["notice"]


@case
def the_heaviest_links():
    ten, steps = ",".join("0" * 10), ",".join(map(str, range(10)))
    ink = "~".join(["left-boundaries" + ",-1.234,0.567" * (MOST_POINTS // MOST_STROKES)] * MOST_STROKES)
    for address, slider in [
        (f"/sum-scores?model=3pl&b={ten}", "a1"),
        (f"/sum-scores?view=sums&model=grm&b={ten}", "b1"),
        (f"/?steps={steps}&c=.2&view=cross&match=right", "f3"),
        (f"/?steps={steps}&a=100&match=right&ink={ink}", "f3"),
        (f"/?steps={steps}&view=people&right=tutz", "theta"),
        ("/plan?items=150&categories=11", "items"),
        ("/plan?view=items&items=150&categories=11&goal=decisions", "items"),
        ("/plan?view=pilot&items=150&categories=11&persons=5000&seed=1", "persons"),
    ]:
        path = address.partition("?")[0]
        sweep(f"{path}?{show(address, action=['pin'])['query']}", slider, {})


def cap(name):
    # The marks use 0.7 GB, but for their 50 MB of JSON orjson reserves far more than it touches.
    memory = 3 * 2**29 if name == "the_marks_of_a_million_persons" else 2**30
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))


@pytest.mark.thorough
@pytest.mark.parametrize("name", CASES)
def test_at_the_limit(name):
    done = subprocess.run(
        [sys.executable, "-c", f"from tests.test_limits import {name}; {name}()"],
        cwd=ROOT,
        env={"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: cap(name),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
