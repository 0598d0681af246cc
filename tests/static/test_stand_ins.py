"""Each stand-in gives what its library gives, far into the tails."""

import json
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import orjson
import pytest
import scipy.spatial.distance
import scipy.special
from numpy.testing import assert_allclose

from irt_explorer.live import nodes
from irt_explorer.live.requests import Request
from irt_explorer.site import SITE
from irt_explorer.static.stand_ins import distance, fast_json, special
from tests.browser.views import VIEWS

FAR = np.geomspace(1e-300, 1e150, 3000)
LINE = np.concatenate([np.linspace(-40, 40, 16001), np.linspace(-750, 750, 999), FAR, -FAR])
SMALL = np.geomspace(1e-307, 0.5, 4000)
CHANCES = np.concatenate([np.linspace(0, 1, 4001), SMALL, 1 - SMALL, 0.5 + SMALL, [-0.1, 1.1]])
ODD = [0.0, np.inf, -np.inf, np.nan]


@pytest.mark.parametrize(
    ("name", "values", "relative", "absolute"),
    [
        ("expit", LINE, 1e-15, 1e-307),
        ("logit", CHANCES, 2e-15, 0),
        # At 37 standard deviations the last digit of x itself moves the tail by 3e-13.
        ("ndtr", LINE, 1e-12, 1e-307),
        ("log_ndtr", LINE, 1e-12, 1e-307),
        ("ndtri", CHANCES, 1e-14, 1e-14),
    ],
)
def test_a_function_of_one_number_is_scipys(name, values, relative, absolute):
    ours, theirs = getattr(special, name), getattr(scipy.special, name)
    values = np.append(values, ODD)
    assert_allclose(ours(values), theirs(values), rtol=relative, atol=absolute)
    for plain in (0, 0.5, 1, [[0.2], [0.7]]):
        assert type(ours(plain)) is type(theirs(plain))
        assert_allclose(ours(plain), theirs(plain), rtol=1e-14, strict=True)


def test_the_middle_of_the_normal_curve_is_exact():
    assert (special.ndtr(0), special.ndtri(0.5), special.log_ndtr(0)) == (0.5, 0, np.log(0.5))


@pytest.mark.parametrize("freedom", [0, 0.5, 1, 2, 3, 7.3, 19, 120, 999, 20_000])
def test_the_tail_of_chi_squared_is_scipys(freedom):
    near = freedom + np.sqrt(2 * freedom) * np.linspace(-6, 40, 200)
    x = np.concatenate([np.geomspace(1e-12, 1e7, 300), near.clip(0), ODD[:2], ODD[3:]])
    assert_allclose(special.chdtrc(freedom, x), scipy.special.chdtrc(freedom, x), rtol=1e-10, atol=1e-300)


@pytest.mark.parametrize("freedom", [1, 2, 7, 119, 999])
@pytest.mark.parametrize("p", [1e-6, 0.05, 0.5])
def test_the_noncentrality_is_scipys(freedom, p):
    for x in freedom + np.geomspace(0.1, 1e6, 8):
        assert special.chndtrinc(x, freedom, p) == pytest.approx(scipy.special.chndtrinc(x, freedom, p), 1e-7)


@pytest.mark.parametrize("rows", [1, 8, 300])
def test_the_distances_are_scipys(rows):
    first, second = np.random.default_rng(rows).random((2, rows, 193))
    expected = scipy.spatial.distance.cdist(first + 2, second, "chebyshev")
    assert np.array_equal(distance.cdist(first + 2, second, "chebyshev"), expected)


def test_odd_values_are_written_as_orjson_writes_them():
    @dataclass
    class Pair:
        name: str
        weight: int

    numbers = np.array([[5e-324, 1.7976931348623157e308, 0.1 + 0.2, -0.0], ODD])
    value = [numbers, np.int16([-9999]), np.bool_(True), np.float64("nan"), 2**53 + 1, ("θ\n\0“😀", None)]
    value.append(Pair("a", IntEnum("Weight", "NOTE").NOTE))
    theirs = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    assert json.loads(fast_json.dumps(value)) == json.loads(theirs) == fast_json.loads(theirs.decode())
    with pytest.raises(ValueError, match="truncated"):
        fast_json.loads('{"version": ')


def test_every_view_is_written_as_orjson_writes_it(monkeypatch):
    requests = [Request(*view.split("?")) for view in VIEWS]
    theirs = [json.loads(SITE.show(request)) for request in requests]
    monkeypatch.setattr(nodes, "orjson", fast_json)
    assert [json.loads(SITE.show(request)) for request in requests] == theirs
