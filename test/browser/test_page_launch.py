"""The page through `ros2 launch`, on a full installation."""

import re

import pytest

pytest.importorskip("rclpy")
pytest.importorskip("playwright", reason="needs `pip install playwright`")

from test_ros_launch import launched

pytestmark = [pytest.mark.fullros, pytest.mark.browser]


def test_the_launch_file_serves_the_page(visit, cell):
    with launched("bringup.launch.py", "gui:=true", "gui_port:=0", "planner:=builtin") as probe:
        (launch,) = probe.processes
        page = visit(probe.until(lambda: re.search(r"page is at (\S+/)", launch.output))[1])
        page.ready(6)
        page.tab.locator(".tag", has_text="battery").click()
        assert page.outcomes(1)[0].startswith("placed battery #")
        assert probe.until(lambda: probe.in_bin(cell)) == {"battery"}
