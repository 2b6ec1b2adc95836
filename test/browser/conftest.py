"""Chromium, and an embedded cell to open in it."""

import shutil
import sys
from pathlib import Path

import pytest
from gui_rig import PATIENCE, running

from graspnet_ros.cell.table import Place

sys.path.append(str(Path(__file__).parents[1] / "ros"))  # for its processes and its probe


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs `pip install playwright`")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH: apt install chromium")
    playwright.expect.set_options(timeout=1000 * PATIENCE)
    with playwright.sync_playwright() as driver:
        flags = ["--disable-background-networking", "--disable-gpu"]
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    """Open a page. Afterwards, no script has failed, and nothing was asked of another server."""
    from gui_page import Page

    pages = []

    def visit(url, **device):
        pages.append(Page(browser, url, **device))
        return pages[-1]

    yield visit
    for page in pages:
        page.tab.context.close()
    assert not [problem for page in pages for problem in page.problems]


@pytest.fixture(scope="module")
def shared_rig(cell, tmp_path_factory):
    tray = Place(center=(0.27, 0.38), size=(0.26, 0.22), rim=0.05)
    two_places = cell.model_copy(update={"places": cell.places | {"<i>tray": tray}})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.delenv("GRASPNET_GUI_TOKEN", raising=False)
        with running(two_places) as rig:
            yield rig


@pytest.fixture
def rig(shared_rig):
    yield shared_rig
    shared_rig.tidy()
