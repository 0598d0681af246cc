"""With its 32-bit integers, stand-ins and trimmed library, the browser's Python answers as the server's."""

import base64
import json

import pytest

from irt_explorer.live.requests import FAULT, Request
from irt_explorer.live.working import carry_out
from irt_explorer.site import SITE
from irt_explorer.static import answering
from tests.browser.conftest import Visitor
from tests.browser.views import VIEWS
from tests.servers import ROOT
from tests.showing import texts

DATA = ROOT / "tests/data"
TASK = """([request, files]) => irt.transport.task(
    request,
    files.map(([name, content]) => new File([Uint8Array.from(atob(content), (x) => x.charCodeAt(0))], name)),
    { signal: new AbortController().signal, onLine() {} },
).then(JSON.stringify)"""
ONLY_THERE = {
    "SPSS and Stata files need the installed app. Large files are slow here.",
    "Nothing leaves this browser.",
    "Save what matters: browsers can clear a site's storage, as Safari may after a week away.",
}
ONLY_HERE = {"The server keeps no answers."}


@pytest.fixture(scope="module")
def page(browser, site):
    with browser.new_context(service_workers="block") as context:
        yield Visitor(context.new_page(), site.url).open("/").page


def parsed(text):
    try:
        return float(text)
    except ValueError:
        return text


def assert_alike(*trees):
    """Raw numbers may differ in their last digits."""
    theirs, ours = ([parsed(x) for x in texts(tree) if x not in ONLY_HERE | ONLY_THERE] for tree in trees)
    assert len(theirs) == len(ours)
    unequal = [(x, y) for x, y in zip(theirs, ours, strict=True) if x != y]
    assert [(x, y) for x, y in unequal if isinstance(y, str) or x != pytest.approx(y, 1e-9)] == []


def shown_alike(page, **request):
    theirs = json.loads(page.evaluate("(x) => irt.transport.show(x, {}).then(JSON.stringify)", request))
    ours = json.loads(answering.show(json.dumps(request)))
    assert theirs["notice"] == ours["notice"] != FAULT
    for part in ("frame", "dialog"):
        assert_alike(theirs[part], ours[part])
    return theirs


def done_alike(page, path, action, files=(), documents=None):
    request, lines = {"path": path, "action": action, "documents": documents or {}}, []
    contents = [(file.name, file.read_bytes()) for file in files]
    sent = [(name, base64.b64encode(content).decode()) for name, content in contents]
    theirs = json.loads(page.evaluate(TASK, [request, sent]))["result"]
    carry_out(SITE, Request(**request), contents, lines.append)
    ours = json.loads(lines[-1])["result"]
    assert theirs["notice"] == ours["notice"] != FAULT
    assert theirs["copies"] == ours["copies"]
    assert_alike(theirs["dialog"], ours["dialog"])
    if ours["documents"]:
        there, here = (json.loads(SITE.show(Request(path, documents=x["documents"]))) for x in (theirs, ours))
        assert_alike(there["frame"], here["frame"])
    return theirs, ours


def cells(result):
    table = base64.b64decode(result["download"]["content"]).decode()
    return [parsed(text) for line in table.splitlines() for text in line.split(",")]


@pytest.mark.parametrize("address", [*VIEWS, "/item?model=2pl&ogive=normal&b=3", "/sum-scores?model=grm"])
def test_a_view_and_a_sweep_of_it(page, address):
    path, _, query = address.partition("?")
    shown_alike(page, path=path, query=query)
    for slider in list(SITE.scene(Request(path, query))[0].sliders)[-1:]:
        asked = {"page": path, "scene": query, "slider": slider, "documents": {}}
        theirs = page.evaluate("(x) => irt.transport.sweep(x).then(JSON.stringify)", asked)
        assert_alike(json.loads(theirs), json.loads(answering.sweep(json.dumps(asked))))


@pytest.mark.parametrize("example", ["choice,none,500,2", "groups,none,600,1", "rasch,guessing,500,1"])
def test_an_example_of_data(page, example):
    kept = done_alike(page, "/data", ["example", example])[0]["documents"]
    for view in ("items", "persons", "groups", "fits", "diagnostics", "sums"):
        shown_alike(page, path="/data", query=f"view={view}", documents=kept)
    assert shown_alike(page, path="/data", action=["report"], documents=kept)["download"]


def test_responses_are_fitted_amended_and_scored(page):
    files = [DATA / "ratings.csv"]
    kept = done_alike(page, "/data", ["fit", {}], files)[0]["documents"]
    first = json.loads(kept["analysis"])["analysis"]["names"][0]
    done_alike(page, "/data", ["amend", {"recode": {first: {"2": 1}}}], files, kept)
    bank = shown_alike(page, path="/data", action=["to-bank", ""], documents=kept)["documents"]
    for job in (
        ("/data", ["download", "parameters", ""], files, kept),
        ("/data", ["download", "scores", ""], files, kept),
        ("/data", ["download-marks"], files, kept),
        ("/bank", ["score"], files, bank),
    ):
        theirs, ours = done_alike(page, *job)
        assert cells(theirs) == pytest.approx(cells(ours), abs=1e-4)


def test_a_bank_is_saved_and_reported_on(page):
    theirs, ours = done_alike(page, "/bank", ["save", "csv"])
    assert cells(theirs) == pytest.approx(cells(ours), abs=1e-9)
    assert shown_alike(page, path="/bank", action=["report"])["download"]


def test_every_kind_of_file_is_read(page):
    responses = [
        x for x in (DATA / "files/responses").glob("*.*") if x.suffix not in (".sav", ".dta", ".json")
    ]
    for file in responses:
        assert done_alike(page, "/data", ["open"], [file])[0]["dialog"]
    for file in (DATA / "banks").glob("*.*"):
        if file.suffix != ".json":
            done_alike(page, "/bank", ["open"], [file])


@pytest.mark.parametrize("encoding", ["utf-16", "windows-1251", "cp932"])
def test_other_encodings_are_read(page, tmp_path, encoding):
    name = "「問題」、その" if encoding == "cp932" else "Вопрос"
    (file := tmp_path / "bank.csv").write_bytes(f"item,b\n{name}1,0\n{name}2,1".encode(encoding))
    done_alike(page, "/bank", ["open"], [file])
    assert name in done_alike(page, "/bank", ["open", {"encoding": encoding}], [file])[0]["documents"]["bank"]
