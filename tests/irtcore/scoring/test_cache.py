"""A bank that remembers gives what a plain one gives, and evaluates only what is new."""

import numpy as np
import pytest

from irtcore import Bank, Item, make_item
from irtcore.checks.review import review
from irtcore.scoring.adaptive import AdaptiveTest
from irtcore.scoring.adaptive_trial import trial
from irtcore.scoring.cache import CachedBank

THETA = np.linspace(-6, 6, 12).reshape(3, 4)


class Cache(dict):
    def put(self, key, value, size):
        self[key] = value


def drawn(random):
    a, b = random.uniform(0.3, 2), random.normal()
    return [
        make_item("3pl", a=a, b=b, c=0.2),
        make_item("grm", a=a, b=b, steps=np.sort(random.normal(size=3)), lowest_score=1),
        make_item("gpcm", a=a, b=b, steps=random.normal(size=2)),
        make_item("nominal", slopes=random.normal(size=3), intercepts=random.normal(size=3)),
    ][random.integers(4)]


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_edits_gives_what_a_new_bank_gives(seed):
    random, store = np.random.default_rng(seed), Cache()
    items = {f"q{i}": drawn(random) for i in range(30)}
    bank = CachedBank(Bank(items), store)
    for _ in range(5):
        plain, each = Bank(items), [item.at(THETA) for item in items.values()]
        assert (bank.names, dict(bank), review(bank)) == (list(items), items, review(plain))
        information, expected = (
            np.stack([getattr(x, verb) for x in each], -1) for verb in ("information", "expected")
        )
        np.testing.assert_allclose(bank.survey(THETA)[0], information, rtol=1e-9)
        np.testing.assert_allclose(bank.information(THETA), information.sum(-1), rtol=1e-9)
        np.testing.assert_allclose(bank.expected(THETA), expected.sum(-1), rtol=1e-9)
        central = [
            (x.categories, x.lowest_score + np.arange(len(x.log_p)) - x.expected[..., None]) for x in each
        ]
        moments = np.stack([sum((p * gaps**k).sum(-1) for p, gaps in central) for k in (2, 3)], -1)
        np.testing.assert_allclose(bank.cumulants(THETA)[..., 1:], moments, atol=1e-9)
        rules = np.array([[3]]), np.array([[0]])
        for ours, theirs in zip(*(trial(AdaptiveTest(x), *rules) for x in (bank, plain)), strict=True):
            np.testing.assert_allclose(ours, theirs)
        changes = {f"q{i}": drawn(random) if random.random() < 0.5 else None for i in random.choice(40, 6)}
        bank, items = bank.edited(changes), {k: x for k, x in (items | changes).items() if x is not None}


def test_dropping_the_only_item_that_reaches_far_leaves_the_others_information():
    steep = make_item("2pl", a=10)
    bank = CachedBank(Bank({"flat": make_item("2pl", a=0.2), "steep": steep}), Cache())
    np.testing.assert_allclose(bank.edited({"flat": None}).information(8), 100 * np.exp(-80))


def test_only_what_is_new_is_evaluated(monkeypatch):
    store, plain, sizes, evaluate = (
        Cache(),
        Bank({f"q{i}": Item(b=i / 50) for i in range(100)}),
        [],
        Item._evaluate,
    )
    CachedBank(plain, store).information(THETA)
    monkeypatch.setattr(
        Item, "_evaluate", lambda self, theta: sizes.append(self.shape) or evaluate(self, theta)
    )
    CachedBank(plain.renamed("q0", "first"), store).edited({"q1": None, "q2": Item(a=2)}).information(THETA)
    assert max(sizes) == (2,)
    CachedBank(plain.edited({"q2": Item(a=2)}), store).information(THETA)
    assert max(sizes) > (2,)
