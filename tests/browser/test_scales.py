"""A questionnaire with several scales, on the Data page."""

import io

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.pilots import Pilot


def two_scales():
    pilot = Pilot("grm", 500, 12)
    pilot.names = [f"{stem}{k}" for stem in ("Calm", "Bold") for k in range(1, 7)]
    pilot.theta[:, 6:] = 0.3 * pilot.theta[:, :1] + 0.95 * pilot.trait()[:, None]
    answers = pilot.answers()
    answers[:, 7] = 6 - answers[:, 7]
    pilot.read(answers)
    return pilot.table.to_csv(index=False).encode()


def sizes(user):
    cells = (user.page.locator(f".scales-table tbody {x}").all_inner_texts() for x in ("th", "th + td"))
    return {name: int(count) for name, count in zip(*cells, strict=True)}


def take(user, name):
    user.press(name)
    user.finish()


def choose(user, label, option):
    user.choose(label, option)
    user.finish()


def scores(user):
    return pd.read_csv(user.download("↓ Marks"), skiprows=1)


@pytest.mark.on_both
def test_scales_are_an_ordinary_result_which_the_user_can_name_fill_turn_and_join(user):
    user.open("/data").fit(pilot_csv=two_scales())
    assert sizes(user) == {"Calm": 6, "Bold": 6} and "Bold: Runs backwards" in user.text(".finding")
    assert user.text("#card-title") == "Bold2"
    take(user, "Reverse it")
    before = scores(user)

    user.press("Scales…")
    assert "low answers to Bold2" in user.text("dialog")
    user.fill("Name of Bold", "Calm")
    assert "Another scale is called" in user.text("dialog")
    user.fill("Name of Bold", "Daring")
    take(user, "Make the other end of Daring high")
    after = scores(user)
    assert after["eap_theta_Calm"].equals(before["eap_theta_Calm"])
    assert after["eap_theta_Daring"].corr(before["eap_theta_Bold"]) < -0.999

    user.press("Calm6")
    choose(user, "The scale of Calm6", "Move to Daring")
    assert sizes(user) == {"Calm": 5, "Daring": 7}
    user.press("Undo")
    assert sizes(user.reload()) == {"Calm": 6, "Daring": 6}
    user.choose("Scale", "Daring")
    user.press("Open as bank")
    assert user.text("#bank-title").endswith("pilot.csv, scale Daring")


def test_the_user_says_how_many_scales_there_are(user):
    user.open("/data").fit(pilot_csv=two_scales())
    user.press("Scales…")
    choose(user, "Number of scales", "3")
    assert len(sizes(user)) == 3
    take(user, "Take them as one scale anyway")
    expect(user.page.locator(".scales-table")).to_have_count(0)
    take(user, "Give each scale its own score")
    assert sizes(user) == {"Calm": 6, "Bold": 6}

    user.press("Scales…")
    user.fill("Your scales", "Quiet: Calm1 to Calm5\nLoud: Bold1, -Bold2, Bold9")
    take(user, "Use these scales")
    assert "No item is called “Bold9”" in user.text("dialog")
    box = user.reach("Your scales", "textbox")
    user.fill(box, box.input_value().replace("Bold9", "Bold3"))
    take(user, "Use these scales")
    assert sizes(user) == {"Quiet": 5, "Loud": 3} and "Runs backwards" not in user.text("main")
    given = pd.read_csv(io.BytesIO(two_scales())).loc[:, "Calm1":"Calm5"]
    assert_allclose(scores(user)["mean_Quiet"], given.mean(axis=1))
    report = user.download("↓ Report").read_text(encoding="utf-8")
    assert len(report) < 400_000 and "<script" not in report and "Test information" in report
