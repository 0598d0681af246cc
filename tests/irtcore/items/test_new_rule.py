"""A subclass of Dichotomization is all that a new rule needs."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from irtcore import DICHOTOMIZATIONS, Dichotomization, InputError, closest, make_item
from tests.servers import ROOT

# Going down from the top is Tutz's rule with θ and the categories turned round.
USES = """
import numpy as np, pytest
from numpy.testing import assert_allclose
from irtcore import *
from irtcore.checks.review import review
from irtcore.files.banks import bank_rows
from irtcore.files.cells import File
from irtcore.files.sheets import csv_bytes
from tests.irtcore.items.reverse_rule import Reverse

theta = np.linspace(-3, 3, 13)
item = Item(a=1.3, b=0.2, steps=[0.5, -1, 0.7], dichotomization="reverse")
mirror = make_item("sequential", a=1.3, b=-0.2, steps=[-0.7, 1, -0.5])
assert_allclose(item.categories(theta), mirror.categories(-theta)[:, ::-1])
assert_allclose(item.information(theta), mirror.information(-theta))
assert_allclose(item.at(theta).boundaries("reverse"), item.boundaries(theta))

pcm, turned = make_item("pcm", steps=[-1, 0.3, 0.5]), make_item("pcm", steps=[-0.5, -0.3, 1])
assert_allclose(pcm.thresholds("reverse"), -turned.thresholds("sequential")[::-1])
assert_allclose(closest(pcm, "reverse").locations, -closest(turned, "sequential").locations[::-1], atol=1e-5)

bank = Bank({"q": item, "r": item.replace(c=0.1), "s": pcm})
assert read_bank(File("bank.csv", csv_bytes(bank_rows(bank)))) == bank
assert "Disordered steps" not in [finding.title for finding in review(bank)]
assert (model_of(item), Reverse.author) == ("", "Reverse")
assert Reverse.worked(0, ["0.1", "0.2"], []) == "f(0.1, 0.2)"

MODELS["downward"] = Model("Downward model", ("a", "b", "steps"), "reverse")
answers = simulate_responses(dict.fromkeys("abcd", item), 500, seed=1)
down, up = calibrate(answers, "downward"), calibrate(answers.reversed("abcd"), "sequential")
assert_allclose(down.loglik, up.loglik, atol=1e-4)
assert_allclose(down.scores("wle")["theta"], -up.scores("wle")["theta"], atol=2e-3)
assert read_bank(File("bank.csv", csv_bytes(bank_rows(down.bank)))) == down.bank

class Strict(Reverse):
    name, needs_order = "strict", True

with pytest.raises(InputError, match="Strict boundaries must stay in order"):
    item.replace(dichotomization="strict")
"""


def test_a_new_rule_works_throughout():
    done = subprocess.run([sys.executable, "-c", USES], cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", ["adjacent", "half-point"])
def test_a_name_cannot_be_taken_over(name):
    with pytest.raises(InputError, match="is taken"):
        type("Other", (Dichotomization,), {"name": name})


@pytest.mark.parametrize("rule", DICHOTOMIZATIONS.values())
def test_a_rule_agrees_with_its_own_sides_and_its_worked_formula(rule):
    item = make_item("gpcm", a=1.2, steps=[-1, 0.2, 0.9]).replace(dichotomization=rule.name)
    log_p = item.at(0.4).log_p
    assert_allclose(Dichotomization.logits.__func__(rule, log_p), rule.logits(log_p))
    q, p = (list(map(str, values)) for values in (item.boundaries(0.4, kind=rule.name), np.exp(log_p)))
    odds = np.array(q, float) / (1 - np.array(q, float))
    weights = {f"w{k}": odds[:k].prod() for k in range(4)}
    plain = str.maketrans("×−₁₂₃", "*-123")
    names = weights | {"total": sum(weights.values())}
    worked = [eval(rule.worked(k, q, p).translate(plain), names) for k in (1, 2, 3)]
    assert_allclose(worked, np.exp(log_p[1:]))


def test_a_match_can_be_asked_for_by_its_rule():
    match = closest(make_item("pcm", steps=[-1.37, 0.14, 1.23]), "cumulative")
    assert_allclose([match.a, *match.locations], [1.439, -1.513, 0.071, 1.482], atol=1e-3)
    with pytest.raises(InputError, match=r"no model 'x'.*cumulative"):
        closest(match, "x")
