"""Sketch, then see: alone, and in a room of phones whose server restarts."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_everyone import violations
from tests.browser.test_pen import trace
from tests.browser.test_rooms import PHONE, expect_state, joining, presenting
from tests.components.test_sketches import ogive
from tests.rooms.people import SKETCH_QUESTION
from tests.servers import free_port, serving

OWN = ".sketched path"


def sketch(user, c, places=range(13), **options):
    trace(user, "boundaries", [(k / 12, ogive(2, 0, c, 0.9)(2 * k / 3 - 4)) for k in places], **options)


@pytest.mark.on_both
def test_a_sketch_is_made_in_pieces_mended_and_kept_for_the_answer(user):
    user.open(SKETCH_QUESTION).page.wait_for_selector("[data-sketching]")
    sketch(user, 0, range(7))
    assert "all the way across" in user.text("#feedback")
    sketch(user, 0.2, range(12, 5, -1))
    assert user.text("#feedback").startswith("It is too low on the left.")
    sketch(user, 0.2, range(7))
    assert (user.text("#feedback"), user.value("theta"), violations(user)) == ("Right.", "3.00", [])
    drawn = user.page.locator(OWN).get_attribute("d")
    user.reload().press("Reveal", "link")
    assert user.page.locator(f"{OWN}.dashed").get_attribute("d") == drawn
    expect(user.page.locator("[data-sketching]")).to_have_count(0)
    for _ in range(2):
        user.press("Back", "link")
    expect(user.page.locator(OWN)).to_have_count(0)


def test_a_room_s_sketches_outlast_a_reload_and_a_restart(new_user):
    port = free_port()
    with serving(port=port) as server:
        presenter = presenting(new_user(server.url), SKETCH_QUESTION)
        early, late, idle = phones = [joining(new_user(server.url, **PHONE), presenter) for _ in range(3)]
        for phone in phones:
            phone.page.wait_for_selector("[data-sketching]")
        sketch(early, 0.2, range(4), by_touch=True)
        expect_state(early, "all the way across")
        sketch(early, 0.2, range(3, 13), by_touch=True)
        expect_state(presenter, "1 of 3")
        drawn = early.page.locator(OWN).get_attribute("d")
        expect(early.reload().page.locator(OWN)).to_have_attribute("d", drawn)
    sketch(late, 0, by_touch=True)
    expect_state(late, "Your sketch is waiting")
    with serving(port=port):
        expect_state(presenter, "2 of 3")
        presenter.press("Reveal", "link")
        for user in (presenter, early, idle):
            told = "2 sketches. 1 kept close to the curve. 1 was too low on the left."
            expect(user.page.locator(".tally")).to_contain_text(told)
            expect(user.page.locator("#plot-boundaries path.sketch")).to_have_count(2)
        expect(early.page.locator(f"{OWN}.dashed")).to_have_attribute("d", drawn)
        assert violations(early) == []
