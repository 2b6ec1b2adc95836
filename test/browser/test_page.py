"""The page in Chromium, on the embedded cell. The simulator says what really happened."""

import threading
from urllib.parse import urlsplit

import numpy as np
import pytest

pytest.importorskip("playwright", reason="needs `pip install playwright`")

from gui_page import TABLET
from gui_rig import until
from playwright.sync_api import expect

from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.learning.taught_file import own_model

pytestmark = pytest.mark.browser
LEFT, MIDDLE, RIGHT = (0.3, 0.12, 0.4), (0.42, 0.0, 2.0), (0.3, -0.12, 1.0)


def test_a_click_fetches_that_very_one_of_two_alike_to_the_chosen_place(rig, visit):
    rig.lay(battery=LEFT, twin=RIGHT)
    page = visit(rig.url)
    page.ready(2)
    expect(page.tab.locator(".tag")).to_contain_text(["battery", "battery"])
    expect(page.objects).to_contain_text(["%", "%"])
    expect(page.tab.get_by_alt_text("The simulated arm")).to_be_visible()
    page.click(rig.pixel("twin") + 60)
    assert not page.commands

    twin = page.point(rig.pixel("twin"))
    page.tab.get_by_label("Drop place").select_option("<i>tray")
    page.tab.mouse.dblclick(*twin)
    grasp = page.tab.wait_for_function(
        """() => document.querySelector("#steps [aria-current]")
            && grasp.getAttribute("d") && grasp.getBoundingClientRect().toJSON()"""
    ).json_value()
    assert grasp["left"] < twin[0] < grasp["right"] and grasp["top"] < twin[1] < grasp["bottom"]
    (outcome,) = page.outcomes(1)
    assert outcome.startswith("placed battery #") and "is in <i>tray" in outcome
    assert rig.within("<i>tray") == {"twin"} and not rig.within("bin")
    page.ready(1)


def test_the_keyboard_alone_fetches_stops_and_resets(rig, visit):
    rig.lay(block=LEFT)
    page = visit(rig.url)
    page.ready(1)

    def tab_to(button, key="Tab"):
        for _ in range(12):
            page.tab.keyboard.press(key)
            if button.evaluate("button => button === document.activeElement"):
                return page.tab.keyboard.press("Enter")
        pytest.fail("the keyboard does not reach it")

    expect(page.objects).to_contain_text("unknown")
    tab_to(page.objects)
    until(rig.moved)
    page.tab.keyboard.press("Escape")
    assert page.outcomes(1)[0].startswith("stopped unknown object #1")
    expect(page.status).to_contain_text("Reset to go on")
    expect(page.button("battery")).to_be_disabled()
    until(lambda: np.abs(rig.sim.data.qvel[:6]).max() < 1e-3)
    tab_to(page.button("Reset"), "Shift+Tab")
    expect(page.status).to_have_text("Ready")
    tab_to(page.button("battery"))
    expect(page.history).to_have_count(2)
    assert "battery" in page.outcomes(2)[1]


def test_a_tablet_clears_the_table_and_is_told_what_is_left(rig, visit):
    rig.lay(battery=LEFT, slab=MIDDLE, block=RIGHT)
    page = visit(rig.url, **TABLET)
    page.ready(3)
    assert page.tab.evaluate("document.documentElement.scrollWidth") == TABLET["viewport"]["width"]
    boxes = [button.bounding_box() for button in page.tab.locator("button:visible").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    page.button("Clear the table").tap()
    *each, summary = page.outcomes(4)
    assert sorted(outcome.split()[0] for outcome in each) == ["placed", "placed", "ungraspable"]
    assert "placed 2 of 3 in bin; still in view: unknown object #" in summary
    assert rig.within("bin") == {"battery", "block"}
    expect(page.tab.locator("#latest").get_by_text("placed 2 of 3")).to_be_in_viewport()
    page.names.last.scroll_into_view_if_needed()
    expect(page.button("Stop")).to_be_in_viewport(ratio=1)


def test_a_stop_from_another_page_ends_the_clearing(rig, visit):
    rig.lay(battery=LEFT, twin=RIGHT)
    page, other = visit(rig.url), visit(rig.url)
    page.ready(2)
    other.ready(2)
    page.button("Clear the table").click()
    until(rig.moved)
    other.button("Stop").dispatch_event("click")
    assert [outcome.split()[0] for outcome in page.outcomes(2)] == ["stopped", "stopped"]
    page.button("Reset").click()
    expect(other.status).to_have_text("Ready")
    assert len(rig.within("bin")) < 2 and len(other.outcomes(2)) == 2


def test_teaching_renaming_and_forgetting_keep_a_name_as_text(rig, visit):
    name = "<b>Klötzchen & 'co'"
    rig.lay(block=LEFT, battery=RIGHT)
    page = visit(rig.url)
    page.ready(2)
    page.mode("Teach")
    page.click(rig.pixel("block"))
    page.teach(name, "2 cm")
    expect(page.alert).to_contain_text("millimetres")
    page.teach(" ", "20")
    expect(page.alert).to_contain_text("name")
    page.teach(name, "20,5")
    assert page.outcomes(1)[0].startswith(f"taught {name}")
    assert Recognizer(own_model()).heights[name] == pytest.approx(0.0205)

    rig.plan(block=MIDDLE)
    page.button("Shuffle").click()
    page.ready(1)
    expect(page.objects).to_contain_text(name)
    assert page.tab.locator("b:not(.what), i").count() == 0 and not rig.moved()

    page.button(name).click()
    page.tab.get_by_label("New name").fill("brick")
    page.button("Rename").click()
    expect(page.objects).to_contain_text("brick")
    page.button("brick").click()
    page.button("Forget").dblclick()
    assert "brick" in Recognizer(own_model()).labels
    page.button("Forget it for good?").click()
    expect(page.objects).to_contain_text("unknown")
    expect(page.names).to_have_count(6)


def test_a_lost_camera_or_connection_is_shown_and_takes_no_clicks(rig, visit, monkeypatch):
    rig.lay(battery=LEFT)
    page = visit(rig.url)
    page.ready(1)
    veil, thaw, frame = page.tab.locator("#veil"), threading.Event(), rig.sim.frame

    def assert_dead(why):
        expect(veil).to_contain_text(why)
        expect(page.status).to_have_text(why)
        page.click(rig.pixel("battery"))
        for button in (page.objects, page.button("battery"), page.button("Clear the table")):
            button.dispatch_event("click")
        assert not page.commands

    monkeypatch.setattr(rig.sim, "frame", lambda: thaw.wait() and frame())
    try:
        assert_dead("Camera lost")
    finally:
        thaw.set()
    expect(veil).to_be_hidden()

    rig.server.close()
    try:
        assert_dead("Connection lost")
        page.button("Stop").click()
        expect(page.alert).to_contain_text("stop was not confirmed")
    finally:
        rig.serve(urlsplit(rig.url).port)
    page.ready(1)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_inaccessible(rig, visit, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    rig.lay(block=LEFT, battery=RIGHT)
    for outcome in ("placed", "blocked", "fault", "renamed"):
        rig.board.note("battery", outcome, "a reason")
    page = visit(rig.url, color_scheme=scheme)
    page.ready(2)
    page.mode("Teach")
    page.objects.first.click()
    page.teach("brick", "tall")
    results = axe.run(page.tab)
    assert results.violations_count == 0, results.generate_report()
