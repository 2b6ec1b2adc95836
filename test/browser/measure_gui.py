"""The figures of docs/gui.md: `python test/browser/measure_gui.py`."""

import shutil
import time
from statistics import median

import numpy as np
from gui_page import Page
from gui_rig import running, until
from playwright.sync_api import sync_playwright

from graspnet_ros.cell import load_cell
from graspnet_ros.sim.scenes import DIFFICULTIES
from graspnet_ros.sim.shuffling import shuffler

CLICKS = 5


def load(seconds=8):
    """Per cent of one core that this process takes."""
    time.sleep(1)
    before = time.process_time()
    time.sleep(seconds)
    return 100 * (time.process_time() - before) / seconds


def first_motion(rig):
    start = rig.sim.data.qpos[:6].copy()
    return lambda: np.abs(rig.sim.data.qpos[:6] - start).max() > 1e-3


def main():
    cell = load_cell()
    with running(cell) as rig, sync_playwright() as driver:
        rig.scene = shuffler(cell, DIFFICULTIES["standard"], 0)()
        rig.live.shuffle()
        print(f"idle, no page: {load():.1f}% of a core")
        flags = ["--disable-background-networking", "--disable-gpu"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = Page(browser, rig.url)
        page.ready(8)
        print(f"idle, one page: {load():.1f}% of a core")
        delays, costs, paces = [], [], []
        for count in range(CLICKS):
            page.ready(8 - count)
            time.sleep(2)
            moved, where = (
                first_motion(rig),
                page.point(rig.board.picture.sightings[0].detection.center),
            )
            began, used, simulated = time.monotonic(), time.process_time(), rig.sim.now()
            page.tab.mouse.click(*where)
            until(moved)
            delays.append(time.monotonic() - began)
            costs.append(time.process_time() - used)
            rig.idle()
            paces.append((rig.sim.now() - simulated) / (time.monotonic() - began))
        print(f"click to first motion: {median(delays):.2f} s ({median(costs):.2f} s of CPU)")
        print(f"a fetch runs at {median(paces):.2f} of real time")
        page.ready(8 - CLICKS)
        moved = first_motion(rig)
        page.button("Clear the table").click()
        until(moved)
        began = time.monotonic()
        page.tab.keyboard.press("Escape")
        until(lambda: not rig.board.state.request)
        print(f"Esc to braking: {time.monotonic() - began:.2f} s")


if __name__ == "__main__":
    main()
