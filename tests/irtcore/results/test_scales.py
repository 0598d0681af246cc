"""One result for every scale, and that result stored."""

import json
import pickle

import numpy as np
import orjson
import pytest
from numpy.testing import assert_allclose

from irtcore import Analysis, InputError, analyse, calibrate, read_responses, stats
from irtcore.analysis import renamed
from irtcore.results.storing import from_plain, to_plain
from tests import pilots
from tests.group_pilots import GroupPilot
from tests.pilots import Pilot

CALM, BOLD = ([f"{stem}{k}" for k in range(1, 7)] for stem in ("Calm", "Bold"))


@pytest.fixture(scope="module")
def pilot():
    pilot = Pilot("grm", 1200, 12, missing=0.05)
    pilot.names = CALM + BOLD
    pilot.theta[:, 6:] = 0.4 * pilot.theta[:, :1] + 0.84**0.5 * pilot.trait()[:, None]
    pilot.responses = pilot.read()
    return pilot


@pytest.fixture(scope="module")
def found(pilot):
    return analyse(pilot.responses)


def alpha(table):
    covariances = table.cov().to_numpy()
    return len(covariances) / (len(covariances) - 1) * (1 - covariances.trace() / covariances.sum())


def test_each_scale_has_the_results_that_it_would_have_alone(pilot, found):
    assert {name: scale.items for name, scale in found.scales.items()} == {"Calm": CALM, "Bold": BOLD}
    for name, scale in found.scales.items():
        table = pilot.table[scale.items]
        alone = calibrate(table, scale.best, skewed=scale.fit.skewed)
        assert_allclose(found.persons[f"theta_{name}"], alone.scores()["theta"], atol=1e-3)
        assert_allclose(found.persons[f"lz_{name}"], stats.person_fit(alone)["lz"], atol=1e-2)
        assert_allclose(found.persons[f"sum_{name}"], table.sum(axis=1))
        assert_allclose(found.persons[f"percent_{name}"], table.mean(axis=1) / 5 * 100)
        assert_allclose(found.persons[f"answered_{name}"], table.count(axis=1))
        assert_allclose(found.items.loc[scale.items, "a"], alone.parameters()["a"], atol=1e-3)
        assert_allclose(scale.alpha, alpha(table))


def test_the_corrected_correlation_is_that_of_the_true_traits(pilot, found):
    true = np.corrcoef(pilot.theta[:, 0], pilot.theta[:, 6])[0, 1]
    assert_allclose(found.correlations[0, 1], found.persons["theta_Calm"].corr(found.persons["theta_Bold"]))
    assert found.correlations[0, 1] < true - 0.04
    assert_allclose(found.true_correlations[0, 1], true, atol=0.04)


def test_what_belongs_to_one_scale_is_not_given_for_several(found):
    assert found.reliability is None
    with pytest.raises(InputError, match=r"found.scales\['Calm'\].fit, or .* as_one=True"):
        _ = found.fit


def test_the_users_scales_are_taken_as_given_and_other_items_keep_their_classical_results(pilot):
    found = analyse(pilot.responses, scales={"B": BOLD[::-1], "C": CALM[:4]})
    assert [(name, x.items) for name, x in found.scales.items()] == [("B", BOLD), ("C", CALM[:4])]
    outside = found.items.loc["Calm6"]
    assert (outside["scale"], np.isnan(outside["a"])) == ("", True)
    assert outside["mean"] == pytest.approx(pilot.table["Calm6"].mean())
    assert list(analyse(pilot.responses, scales={"C": CALM}).persons) == [
        *("answered", "sum", "percent", "theta", "se", "lz")
    ]


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [
        ({"scales": 0}, "from 1 to 4"),
        ({"scales": 5}, "from 1 to 4"),
        ({"scales": 2.5}, "is a number, or"),
        ({"scales": [CALM, BOLD]}, "is a number, or"),
        ({"scales": {}}, "is a number, or"),
        ({"scales": 2, "as_one": True}, "cannot go with"),
        ({"scales": {"C": "Calm1"}}, "as a list"),
        ({"scales": {"C": ["Calm1"]}}, "at least two"),
        ({"scales": {"C": [*CALM, "Calm7"]}}, "not among the items: “Calm7”"),
        ({"scales": {"C": CALM, "B": [*BOLD, "Calm1"]}}, "in several: “Calm1”"),
        ({"scales": {" ": CALM}}, "a name of its own"),
    ],
)
def test_scales_that_cannot_be_are_refused_with_the_reason(pilot, keywords, reason):
    with pytest.raises(InputError, match=reason):
        analyse(pilot.responses, **keywords)


def test_a_scale_of_marks_and_one_of_ratings_each_keep_their_own_codes():
    marks, ratings = Pilot("2pl", 600, 8, seed=1), Pilot("grm", 600, 6, seed=2)
    ratings.names = CALM
    marks.read(), ratings.read()
    found = analyse(
        read_responses(marks.table.join(ratings.table), items=[*marks.names, *CALM], stray_codes="answers"),
        scales={"Quiz": marks.names, "Calm": CALM},
    )
    assert [x.codes for x in found.scales.values()] == [[0, 1], [1, 2, 3, 4, 5]]
    assert_allclose(found.persons["percent_Quiz"], marks.table.mean(axis=1) * 100)


def test_a_key_that_nobody_chose_is_named_in_a_test_of_several_scales():
    pilot = Pilot("choice", 500, 16)
    pilot.read()
    key = dict(zip(pilot.names, pilot.keywords["key"], strict=True)) | {"q12": "E"}
    with pytest.warns(UserWarning, match="q12"):
        responses = read_responses(pilot.table, key=key)
    found = analyse(responses, scales={"A": pilot.names[:8], "B": [x for x in pilot.names[8:] if x != "q12"]})
    assert [(x.scale, x.items) for x in found.findings if x.kind == "miskeyed"] == [("B", ["q12"])]


@pytest.mark.parametrize("plant", [pilots.unscored, pilots.dont_know])
def test_classical_results_are_given_while_all_else_is_withheld(plant):
    responses = plant(Pilot(pilots.FAULTS[plant][0], 600, 12))[0]
    found, table = analyse(responses), responses.to_frame()
    (scale,) = found.scales.values()
    assert found.is_blocked and found.persons["theta"].isna().all()
    assert scale.statistics.missing["item_fit"] == found.verdict.headline
    assert_allclose(scale.alpha, alpha(table))
    assert_allclose(found.persons["sum"], table.sum(axis=1))
    assert found.classical.sums["persons"].to_dict() == table.sum(axis=1).value_counts().to_dict()


def test_the_statistics_of_a_scale_are_those_of_its_reported_fit():
    responses = GroupPilot("2pl", (300, 300, 5), (0, 0, 0), items=8).read()
    (scale,) = analyse(responses).scales.values()
    own, q3 = scale.statistics, stats.q3(scale.fit).to_numpy()
    assert own.model_fit == stats.model_fit(scale.fit)
    assert_allclose(own.item_fit["s_x2"], stats.item_fit(scale.fit)["s_x2"])
    assert own.q3[0].q3 == q3[np.triu_indices(8, 1)].max()
    assert own.person_fit.misfitting == (stats.person_fit(scale.fit)["lz"] < -1.645).sum()
    assert [(x.reference, x.focal) for x in own.mantel_haenszel] == [("g0", "g1")]


def test_a_stored_analysis_is_read_back_whole_and_has_no_row_for_any_person(found):
    text = orjson.dumps(to_plain(found))
    again = from_plain(Analysis, orjson.loads(text))
    assert orjson.dumps(to_plain(again)) == text
    assert (again.findings[-1].text, again.scales["Bold"].omega) == (
        found.findings[-1].text,
        found.scales["Bold"].omega,
    )
    assert again.scales["Bold"].estimates.bank == found.scales["Bold"].fit.bank

    def longest(plain):
        parts = list(plain.values()) if isinstance(plain, dict) else plain if isinstance(plain, list) else []
        return max([len(parts), *map(longest, parts)])

    assert longest(json.loads(text)) < found.n_persons / 5


def test_an_analysis_can_be_pickled(found):
    assert pickle.loads(pickle.dumps(found)).persons.equals(found.persons)


def test_a_new_name_shows_everywhere(found):
    assert "Bold:" in repr(found)
    new = renamed(found, "Bold", "Daring")
    assert list(new.scales) == ["Calm", "Daring"]
    assert "Bold:" not in " ".join([repr(new), *new.verdict.reasons, *(x.scale + ":" for x in new.findings)])
