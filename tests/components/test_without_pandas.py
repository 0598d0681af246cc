"""No page needs pandas, which is slow to import and has no build for the static site."""

import subprocess
import sys

from tests.servers import ROOT

WORK = """
import sys
from pathlib import Path
from tests.showing import run_task, show

for source in ("groups", "choice"):
    kept = run_task("/data", [], ["example", f"{source},none,400,1"])["documents"]
    for view in ("findings", "items", "persons", "groups", "fits", "diagnostics", "sums"):
        show(f"/data?view={view}", documents=kept)
    assert show("/data", documents=kept, action=["report"])["download"]
assert run_task("/data", [], ["amend", {"ignore": ["Item 16"]}], kept)["documents"]

files = [("ratings.csv", Path("tests/data/ratings.csv").read_bytes())]
kept = run_task("/data", files, ["fit", {}])["documents"]
for what in ("parameters", "scores"):
    assert run_task("/data", files, ["download", what, ""], kept)["download"]
assert run_task("/data", files, ["download-marks"], kept)["download"]
of_a_class = run_task("/data", [], ["a-class"])["documents"]
assert "Hardest first" in show("/data", documents=of_a_class)["text"]
bank = show("/data", documents=kept, action=["to-bank", ""])["documents"]
assert run_task("/bank", files, ["score"], bank)["download"]
assert "pandas" not in sys.modules
"""


def test_responses_are_read_fitted_and_scored_without_it():
    done = subprocess.run([sys.executable, "-c", WORK], cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
