"""What is downloaded comes from the responses that the page shows."""

import json
from pathlib import Path

from tests.showing import run_task

FILES = [("nine.csv", (Path(__file__).parents[1] / "data/files/responses/scale_to_nine.csv").read_bytes())]
SCORES = ["download", "scores", ""]


def test_an_analysis_whose_file_is_now_read_otherwise_gives_no_scores_until_it_is_fitted_again():
    stored = json.loads(run_task("/data", FILES, ["fit", {"missing": ["9"]}])["documents"]["analysis"])
    stored["source"]["answers"] |= {"missing": [], "stray_codes": "missing"}  # As when every 9 was a stray.
    earlier = {"analysis": json.dumps(stored)}
    refused = run_task("/data", FILES, SCORES, earlier)
    assert (refused["download"], "read this file otherwise" in refused["notice"]) == (None, True)
    refitted = run_task("/data", FILES, ["fit", stored["source"]["answers"]], earlier)["documents"]
    assert json.loads(refitted["analysis"])["analysis"]["codes"][-1] == 9
    assert run_task("/data", FILES, SCORES, refitted)["download"]
