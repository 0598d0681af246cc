"""The examples and links in the docs work."""

import doctest
import re
import shutil
import subprocess
import sys

import pytest

import irtcore
from irt_explorer.pages.lessons import format
from irt_explorer.pages.lessons.questions import Staged
from irtcore.files.cells import File
from tests.servers import ROOT
from tests.showing import show

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TEXT, re.DOTALL)


def test_the_library_examples_give_what_they_show(tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/data/ratings.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon")), {}, "docs", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 10) == (0, True)


def test_a_model_a_rule_and_a_page_are_added_as_described():
    code = (
        "\n".join(blocks("python"))
        + """
from irt_explorer.pages.catalog import SCENE_PAGES
SCENE_PAGES[PAGE.path] = PAGE
from tests.showing import *
assert "0.4000" in show("/item?model=slip&d=0.8")["text"]
# With q = 1/2 at both boundaries, half stop at the top and the rest divide evenly.
for view in ("lower=equations", "lower=counted", "view=cross", "view=join&joined=1", "match=right"):
    reply = show(f"/?right=reverse&theta=0&steps=0,0&{view}")
    assert (reply["notice"], "Reverse" in reply["text"]) == ("", True)
    assert_sound(json.loads(SITE.sweep(Request("/", reply["query"]), "b", None)))
assert "0.333 0.250 1" in show("/?right=reverse&theta=0&steps=0,0")["text"]
assert "P(k | k or lower)" in show("/item?model=grm&kind=reverse")["text"]
assert "P(k | k or lower)" in show("/data?kind=reverse")["text"]
assert "P(right) runs from 0.01 to 0.95" in show("/rasch?b=1")["text"]
assert "3.00" in texts(json.loads(SITE.sweep(Request("/rasch"), "b", None)))
"""
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_example_files_open():
    bank = irtcore.read_bank(File("bank.csv", blocks("csv")[0].encode()))
    assert list(bank) == ["Capitals", "Fractions", "Essay"]
    assert Staged(format.read(blocks("json")[0].encode()).steps[1]).solution.value == "It rises"


@pytest.mark.parametrize("address", re.findall(r"`(/[a-z-]*\?[^`]+)`", TEXT))
def test_a_typed_link_opens_whole(address):
    assert show(address)["notice"] == ""


def anchors(page):
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    def leads_somewhere(path, anchor):
        target = page.parent / (path or page.name)
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_every_picture_is_shown():
    assert [x.name for x in (ROOT / "docs/images").iterdir() if f"images/{x.name})" not in TEXT] == []


def test_the_reference_has_every_public_name():
    text = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    code = " ".join(re.findall(r"`[^`]+`", text.replace("```", "`")))
    assert {*irtcore.__all__, *irtcore.stats.__all__} - set(re.findall(r"\w+", code)) == set()
