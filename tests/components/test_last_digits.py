"""What a page picks, orders and prints is the same on a processor that rounds otherwise."""

import json
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from scipy import special

from irt_explorer.live.requests import Request
from irt_explorer.pages.lessons.format import shipped
from irt_explorer.pages.lessons.player import Playing
from irt_explorer.pages.lessons.questions import Staged
from irt_explorer.plots.packing import PEN_UP
from irt_explorer.site import PAGES, SITE
from irtcore import Bank, Item
from tests.browser.views import VIEWS
from tests.components.test_claims_adaptive import stored
from tests.components.test_renderers import unpacked
from tests.sampling import usually
from tests.showing import run_task, show

INEXACT = {np: ("exp", "expm1", "log", "log1p", "logaddexp"), special: ("expit", "logit", "ndtr", "log_ndtr")}
"""No standard says how these round."""
MIRRORED = [
    *(f"/sum-scores?view={view}&model={model}" for view in ("patterns", "sums") for model in ("grm", "pcm")),
    "/sum-scores?model=sequential",
    "/sum-scores?view=sums&model=grm&a=5,0.3&b=0,0&w=3,0.25",
    "/sum-scores?model=2pl&a=1,1,1,1,1,1,1,1,2,3&b=0,0,0,0,0,0,0,0,0,0",
    *(f"/?theta=0&steps=-1,0,1&view={view}" for view in PAGES["/"].all_fields["view"].options),
    "/?theta=0&steps=-1,0,1&match=right",
    "/item?model=3pl&theta=0&b=0&c=0.25",
    "/item?model=pcm&theta=0&steps=0,0,0",
    "/invariance?model=2pl&b=0,0,0&a=1,2,1",
    "/invariance?view=ratings&b=0,0,0",
    "/invariance?view=groups&kind=rating&mean=0&move=0",
]
ADDRESSES = [
    *VIEWS,
    *(f"{path}?{query}" for path, page in PAGES.items() for query in page.presets.values()),
    *MIRRORED,
]


def own_names():
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("irtcore", "irt_explorer"):
            yield from ((module, *pair) for pair in list(vars(module).items()))


def forget():
    for _, _, value in own_names():
        if hasattr(value, "cache_clear"):
            value.cache_clear()


def rounding_otherwise(function, random):
    def call(*arguments, **keywords):
        result = function(*arguments, **keywords)
        is_exact = (result == 1) | (result == 0.5)
        result *= 1 + np.finfo(float).eps * random.integers(-2, 3, np.shape(result)) * ~is_exact
        return result

    return call


@contextmanager
def on_another_processor(seed):
    random = np.random.default_rng(seed)
    with pytest.MonkeyPatch.context() as patch:
        for library, names in INEXACT.items():
            for name in names:
                function = getattr(library, name)
                users = [(module, own) for module, own, value in own_names() if value is function]
                # A module that is first imported meanwhile must not keep the stand-in.
                for module, own in [*users, *[(np, name)] * (library is np)]:
                    patch.setattr(module, own, rounding_otherwise(function, random))
        forget()
        try:
            yield
        finally:
            forget()


def places(mark):
    """Its points in each row. One that is not drawn has no place."""
    x, y = np.broadcast_arrays(*(unpacked(mark[side]).reshape(-1, mark[side]["points"]) for side in "xy"))
    return np.where((x == PEN_UP) | (y == PEN_UP), PEN_UP, [x, y])


def differences(ours, theirs, where=""):
    """Texts must be equal. A place may be a fraction of a pixel off, and a raw number in its last digits."""
    if ours == theirs:
        return
    if isinstance(ours, dict) and ours.keys() == {"x", "y"}:
        if np.abs(places(ours) - places(theirs)).max() > 1:
            yield f"{where}: a mark has moved"
    elif isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        for key in ours:
            pair = [json.loads(x[key]) if key == "data-values" else x[key] for x in (ours, theirs)]
            yield from differences(*pair, f"{where} {key}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        props = ours[1] if ours[1:] and isinstance(ours[1], dict) else {}
        for pair in zip(ours, theirs, strict=True):
            yield from differences(*pair, props.get("id", where))
    elif not isinstance(ours, float) or theirs != pytest.approx(ours, rel=1e-9, abs=1e-9):
        yield f"{where}: {str(ours)[:300]} against {str(theirs)[:300]}"


def assert_steady(work, seeds=(1, 2)):
    ours = work()
    for seed in seeds:
        with on_another_processor(seed):
            theirs = work()
        assert sorted(set(differences(ours, theirs))) == []


def drawn(address, **request):
    reply = show(address, **request)
    return [reply["frame"], reply["banner"]]


def test_the_other_processor_does_round_otherwise():
    def choice():
        return int(np.exp(np.full(50, 0.3)).argmax())

    with pytest.raises(AssertionError):
        assert_steady(choice)


def test_every_view_and_example():
    assert_steady(lambda: {address: drawn(address) for address in ADDRESSES})


@pytest.mark.parametrize("address", usually(dict.fromkeys(ADDRESSES), *MIRRORED))
def test_every_position_of_every_slider(address):
    request = Request(*address.partition("?")[::2])
    sliders = SITE.scene(request)[0].sliders
    assert_steady(lambda: {name: json.loads(SITE.sweep(request, name, None)) for name in sliders}, seeds=[3])


def test_a_bank_of_mirrored_items():
    bank = Bank({f"q{i}": Item(b=b) for i, b in enumerate([-2, 2, 1, -1, 0.5, -0.5, 1, 0.25, -0.25])})
    views = [*PAGES["/bank"].all_fields["view"].options, "items&sort=cut", "adaptive&answers=1,0,0,1"]
    assert_steady(lambda: {view: drawn(f"/bank?view={view}", documents=stored(bank)) for view in views})


@pytest.mark.parametrize("example", usually(["groups,none,600,1", "choice,none,500,2"]))
def test_the_views_of_other_data(example):
    documents = run_task("/data", [], ["example", example])["documents"]
    views = PAGES["/data"].all_fields["view"].options
    addresses = [f"/data?view={view}&item=Item+{i}" for view in views for i in (1, 2, 3)]
    assert_steady(lambda: {address: drawn(address, documents=documents) for address in addresses})


@pytest.mark.parametrize("name", usually(shipped(), "is-the-sum-fair"))
def test_every_step_of_a_lesson(name):
    lesson = shipped()[name]
    links = [
        Playing(lesson, name).link(Staged(step).before, number, revealed=revealed).removeprefix(".")
        for number, step in enumerate(lesson.steps, 1)
        for revealed in {False, bool(step.question)}
    ]
    assert_steady(lambda: {link: drawn(link) for link in links})
