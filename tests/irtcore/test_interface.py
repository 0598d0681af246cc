"""What someone who imports irtcore meets: its docstrings, its types and its tables in a notebook."""

import doctest
import inspect
import pickle
import re
import subprocess
import sys
from functools import cached_property
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import irtcore
from irtcore import Bank, JoinedItem, calibrate, make_item, simulate_responses
from tests.servers import ROOT

PUBLIC = {name: getattr(irtcore, name) for name in irtcore.__all__}
PUBLIC |= {f"stats.{name}": getattr(irtcore.stats, name) for name in irtcore.stats.__all__}


def members(value):
    """The public methods and properties that a class has from irtcore."""
    bases = [base for base in getattr(value, "__mro__", ()) if base.__module__.startswith("irtcore")]
    for name in sorted({name for base in bases for name in vars(base) if not name.startswith("_")}):
        member = inspect.getattr_static(value, name)
        if inspect.isroutine(member) or isinstance(member, property | cached_property):
            texts = (vars(base)[name].__doc__ for base in bases if name in vars(base))
            yield name, next(filter(None, texts), ""), isinstance(member, property | cached_property)


@pytest.mark.parametrize("name", [name for name, value in PUBLIC.items() if callable(value)])
def test_each_public_name_has_examples_that_work(name, tmp_path, monkeypatch):
    """A method's example goes on from that of its class."""
    monkeypatch.chdir(tmp_path)
    parts = [(name, PUBLIC[name].__doc__, False), *members(PUBLIC[name])]
    assert [part for part, text, is_property in parts if not (text if is_property else ">>>" in text)] == []
    text = "\n\n".join(inspect.cleandoc(text) for _, text, _ in parts)
    examples = doctest.DocTestParser().get_doctest(text, PUBLIC | {"np": np, "pd": pd}, name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_importing_loads_no_tables_and_no_dashboard():
    code = "import irtcore, sys; print(*{'pandas', 'dash', 'plotly'} & set(sys.modules), end='')"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True).stdout == b""
    )


def test_functions_can_be_sent_to_other_processes():
    assert pickle.loads(pickle.dumps(calibrate)) is calibrate
    assert pickle.loads(pickle.dumps(irtcore.stats.omega)) is irtcore.stats.omega


def test_the_version_is_that_of_the_installed_package():
    assert irtcore.__version__ == version("irt-explorer")


TYPED = """\
import pandas as pd
import irtcore
bank = irtcore.Bank({"q": irtcore.make_item("grm", a=2, steps=[-1, 1]).centred()})
irtcore.make_item("nominal", slopes=[0, 1], intercepts=[0, 0]).tendencies(0)
irtcore.calibrate(pd.DataFrame(), "2pl", max_iterations=9).bank.scores(pd.DataFrame(), sd=2).round(2)
bank["q"].boundaries(0, kind="adjacent")
irtcore.make_item("2pl").informaton(0)  # wrong
irtcore.make_item(input()).informaton(0)  # wrong
irtcore.make_item("2pl", slope=2)  # wrong
irtcore.make_item("nominal", slopes=[0, 1], intercepts=[0, 0]).steps  # wrong
bank["q"].informaton(0)  # wrong
irtcore.calibrate("file.csv", "2pl")  # wrong
irtcore.calibrate(pd.DataFrame(), "2pl").scors()  # wrong
"""


@pytest.mark.thorough
def test_mypy_finds_mistakes_in_a_users_code_and_nothing_else(tmp_path):
    (tmp_path / "use.py").write_text(TYPED)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", str(tmp_path / "use.py")]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    wrong = {number for number, line in enumerate(TYPED.splitlines(), 1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"use\.py:(\d+): error", said))) == wrong


def test_a_notebook_shows_peoples_text_as_text():
    sly = "<script>x</script>"
    item = make_item("gpcm", a=1.25, steps=[-1, 1], labels=[sly, "b", "c"])
    bank = Bank({sly: item, "q": item, "n": make_item("nominal", slopes=[0, 1], intercepts=[0, 0])})
    responses = simulate_responses(bank, 200, seed=1)
    for shown in (item, JoinedItem(item, [2]), bank, responses, calibrate(responses, "pcm")):
        page = BeautifulSoup(shown._repr_html_(), "html.parser")
        assert page.script is None
        assert any(sly in cell.text for cell in page.select("td"))
    assert "<td>1.250</td>" in bank._repr_html_()
    assert make_item("rasch", b=[0, 1])._repr_html_() is None


def test_a_large_bank_is_shown_in_part():
    item = make_item("pcm", steps=np.arange(30), labels=["x" * 80] * 31)
    shown = Bank({f"q{i}": item for i in range(20_000)})._repr_html_()
    assert (len(shown) < 6000, "19,990 more" in shown) == (True, True)
    assert "0 items" in Bank({})._repr_html_()
