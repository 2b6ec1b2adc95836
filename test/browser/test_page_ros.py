"""The page in Chromium and `graspnet doctor`, on the real nodes in a namespace."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

pytest.importorskip("rclpy")
pytest.importorskip("playwright", reason="needs `pip install playwright`")

from playwright.sync_api import expect
from ros_probe import probing
from ros_processes import start_node

pytestmark = [pytest.mark.ros, pytest.mark.browser]
NAMESPACE = "/cell_b"
NODES = {
    "gui": {"port": 0},
    "pick_place": {"planner": "builtin"},
    "recognizer": {},
    "detector": {},
    "mujoco": {"seed": 1, "rate": 4},
}


@pytest.fixture(scope="module")
def probe(browser, tmp_path_factory):
    with probing(NAMESPACE) as probe, pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        probe.nodes = {
            name: stack.enter_context(start_node(name, NAMESPACE, use_sim_time="true", **more))
            for name, more in NODES.items()
        }
        probe.processes += probe.nodes.values()
        probe.await_ready()
        probe.url = probe.until(lambda: re.search(r"http://\S+", probe.nodes["gui"].output))[0]
        yield probe


def doctor():
    words = ("doctor", "--json", "--namespace", NAMESPACE, "--wait", "30")
    ran = subprocess.run([sys.executable, "-m", "graspnet_ros", *words], stdout=subprocess.PIPE)
    return ran.returncode, {f["check"]: f for f in map(json.loads, ran.stdout.splitlines())}


def test_the_doctor_finds_the_running_cell_well_and_moves_nothing(probe):
    status, findings = doctor()
    assert status == 0, findings
    assert findings["recognizer"]["detail"] == "objects named: 6"
    assert findings["pick_place"]["status"] == findings["gripper action"]["status"] == "ok"
    probe.joints()
    assert [status["phase"] for status in probe.statuses()] == ["idle"]


def test_the_page_runs_the_nodes(probe, visit, cell):
    page = visit(probe.url)
    page.ready(6)
    expect(page.tab.get_by_alt_text("The simulated arm")).to_be_visible()
    expect(page.tab.get_by_label("Drop place")).to_be_hidden()

    page.button("Shuffle").click()
    page.ready(8)
    page.mode("Teach")
    page.objects.filter(has_text="unknown").first.click()
    page.teach("spare part")
    expect(page.objects.filter(has_text="spare part")).to_have_count(1)
    expect(page.button("spare part")).to_be_visible()

    page.mode("Fetch")
    page.tab.locator(".tag", has_text="battery").click()
    expect(page.tab.locator("#grasp")).to_have_attribute("d", re.compile("M"))
    assert page.outcomes(2)[1].startswith("placed battery #")
    assert probe.until(lambda: probe.in_bin(cell)) == {"battery"}

    assert probe.fetch("teapot")["outcome"] == "unknown_name"
    assert page.outcomes(3)[2].startswith("unknown name teapot")
    probe.call("pick_place/stop")
    expect(page.status).to_contain_text("Stopped")
    page.button("Reset").click()
    page.ready(7)

    page.button("Clear the table").click()
    expect(page.status).to_contain_text("Clearing the table:")
    page.button("Stop").click()
    assert [outcome.split()[0] for outcome in page.outcomes(5)[3:]] == ["stopped", "stopped"]


def test_the_page_says_which_node_has_gone(probe, visit):
    page = visit(probe.url)
    probe.call("pick_place/reset")
    expect(page.status).to_have_text("Ready")
    probe.processes.clear()
    for name, said in (
        ("recognizer", "nothing comes on /cell_b/labels"),
        ("pick_place", "no pick_place node listens on /cell_b/object_request"),
        ("mujoco", "Camera lost"),
        ("gui", "Connection lost"),
    ):
        probe.nodes[name].assert_ends_cleanly()
        expect(page.status).to_contain_text(said)
        expect(page.button("Clear the table")).to_be_disabled()
