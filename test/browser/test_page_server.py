"""What the server refuses, tried without a browser. Every server here is the test's own."""

import asyncio
import json
import socket
import sys
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from gui_rig import ask, until
from hypothesis import given
from hypothesis import strategies as st
from ros_processes import Process
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from graspnet_ros.cli.main import main
from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.commands import read_command
from graspnet_ros.gui.picture import STALE
from graspnet_ros.gui.server import BURST, Server
from graspnet_ros.gui.stream import MOST_PAGES
from graspnet_ros.sim.world import Lighting

STOP, TOKEN = {"do": "stop"}, "correct horse; battery+staple"


@contextmanager
def second_server(rig, host="127.0.0.1"):
    with closing(Server(host, 0)) as server:
        server.start(rig.board, rig.desk)
        yield server.url


def connect(url, **headers):
    return websocket_connect(HTTPRequest(f"ws://{urlsplit(url).netloc}/stream", headers=headers))


def stream_status(url, **headers):
    async def attempt():
        try:
            (await connect(url, **headers)).close()
        except HTTPClientError as refusal:
            return refusal.code
        return 101

    return asyncio.run(attempt())


def click(picture, **changes):
    (only,) = picture.record["objects"]
    what = {"number": only["number"], "center": only["center"]}
    return {"do": "fetch", "seen": picture.taken, "what": what, "place": "bin"} | changes


def test_it_listens_on_loopback_and_serves_only_its_page(rig):
    assert rig.url.startswith("http://127.0.0.1:") and "token" not in rig.url
    page = ask(rig.url, Host=f"localhost:{urlsplit(rig.url).port + 1}")  # as through `ssh -L`
    assert (
        page.status == 200 and "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    )
    for path in ("/../server.py", "/%2e%2e/server.py", "/command", "/nothing"):
        assert ask(rig.url, path=path).status in (403, 404, 405)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.example"},
        {"Host": "localhost.other.example", "Origin": "http://localhost.other.example"},
    ],
)
def test_other_origins_and_hosts_are_refused(rig, headers):
    assert ask(rig.url, **headers).status == ask(rig.url, STOP, **headers).status == 403
    assert stream_status(rig.url, **headers) == 403
    assert not rig.board.state.stopped


def assert_needs_its_token(url):
    query = urlsplit(url).query
    for wrong in ("/", "/app.js", "/?token=", "/?token=%C3%A9", f"/?{query}x"):
        assert ask(url, path=wrong).status == 403
    assert ask(url, STOP).status == stream_status(url) == 403
    welcome = ask(url, path=f"/?{query}")
    assert welcome.headers["Location"] == "/" and "HttpOnly" in welcome.headers["Set-Cookie"]
    cookie = welcome.headers["Set-Cookie"].partition(";")[0]
    assert ask(url, Cookie=cookie).status == 200 and stream_status(url, Cookie=cookie) == 101
    assert ask(url, STOP, Cookie=cookie, Origin="http://other.example").status == 403
    assert ask(url, STOP, Cookie=cookie, Host="other.example").status == 403
    assert ask(url, STOP, Cookie=cookie).status == 204


def test_a_token_of_ones_own_is_needed_on_loopback_too(rig, monkeypatch):
    monkeypatch.setenv("GRASPNET_GUI_TOKEN", TOKEN)
    with second_server(rig) as url:
        assert_needs_its_token(url)
    monkeypatch.setenv("GRASPNET_GUI_TOKEN", "short")
    with pytest.raises(GraspnetError, match="at least 16"):
        Server(port=0)


def test_opened_to_a_network_it_makes_a_token(rig):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("listens on every address, so it runs only where there is no network")
    with second_server(rig, "0.0.0.0") as url:
        assert_needs_its_token(url.replace(socket.gethostname(), "127.0.0.1", 1))


def test_a_port_in_use_or_an_empty_host_gives_one_message(rig, capsys):
    assert main(["gui", "--port", str(urlsplit(rig.url).port)]) == 2
    assert "in use" in capsys.readouterr().err
    assert main(["gui", "--host", ""]) == main(["gui", "--port", "70000"]) == 2


def test_the_command_serves_until_ctrl_c_in_mid_move():
    async def fetch(url):
        page, news = await connect(url), {}
        while not news.get("picture"):
            news = json.loads(await page.read_message())
            page.write_message("next")
        labels = [each["label"] for each in news["picture"]["objects"]]
        assert len(labels) == 8 and labels.count(None) == 2
        command = {"do": "clear", "seen": news["picture"]["taken"], "place": "bin"}
        assert ask(url, command).status == 204
        while news.get("state", {}).get("phase") != "approach":
            news = json.loads(await page.read_message())
            page.write_message("next")
        page.close()

    with Process(sys.executable, "-m", "graspnet_ros", "gui", "--port", "0", "--json") as gui:
        url = json.loads(until(lambda: "\n" in gui.output and gui.output).splitlines()[0])["url"]
        asyncio.run(asyncio.wait_for(fetch(url), 90))
        gui.assert_ends_cleanly()
        assert gui.output.splitlines()[1:] == ["Ctrl-C ends it"]


def test_bad_commands_move_nothing(rig):
    rig.lay(battery=(0.3, 0.1, 0))
    before = rig.picture()
    assert ask(rig.url, STOP, **{"Content-Type": "text/plain"}).status == 415
    for body in (b"", b"\xff", b"[" * 3000, b'{"do": "clear", "seen": NaN, "place": "bin"}'):
        assert ask(rig.url, body).status == 400
    with suppress(ConnectionError):
        assert ask(rig.url, json.dumps(STOP).encode() + b" " * 5000).status == 400
    picture = rig.picture()
    elsewhere = click(picture)["what"] | {"center": [9, 9]}
    for change, why in (
        ({"seen": picture.taken - STALE}, "out of date"),
        ({"seen": picture.taken + 1e6}, "out of date"),
        ({"what": elsewhere}, "no longer where it was"),
        ({"what": click(picture)["what"] | {"number": 99}}, "no longer where it was"),
        ({"what": "#1"}, "no object is called"),
        ({"place": "floor"}, "no place is called"),
    ):
        assert why in ask(rig.url, click(rig.board.picture) | change).text
    assert ask(rig.url, {"do": "shuffle"}).status == 204
    rig.picture()  # the same number is in the same place, but that proves nothing now
    assert "out of date" in ask(rig.url, click(picture)).text and before.sightings
    assert not rig.moved() and not rig.board.history and not rig.board.state.stopped


@given(
    st.binary()
    | st.dictionaries(
        st.sampled_from(["do", "seen", "what", "place", "name"]),
        st.sampled_from(["fetch", "teach", "forget", 1e400, None, {}]) | st.text(),
    ).map(json.dumps)
)
def test_any_body_is_a_command_or_one_message(body):
    with suppress(GraspnetError):
        assert read_command(body).do in ("fetch", "teach", "forget")


def test_a_flood_is_turned_away_but_a_stop_never(rig):
    with second_server(rig) as url:
        until(lambda: ask(url, {"do": "reset"}).status == 429)
        assert {ask(url, STOP).status for _ in range(2 * BURST)} == {204}
    assert rig.board.state.stopped


def test_a_second_request_is_refused_and_a_stop_brakes_the_arm(rig):
    rig.lay(battery=(0.3, 0.1, 0))
    with second_server(rig) as url:
        assert ask(url, click(rig.picture())).status == 204
        until(rig.moved)
        for command in (click(rig.board.picture), {"do": "shuffle"}, {"do": "reset"}):
            assert "busy" in ask(url, command).text
        assert ask(url, STOP).status == 204
        stopped = rig.sim.now()
        until(lambda: np.abs(rig.sim.data.qvel[:6]).max() < 0.01)
        assert rig.sim.now() - stopped < 1
        rig.idle()
        assert "press Reset" in ask(url, {"do": "shuffle"}).text
    assert [entry["outcome"] for entry in rig.board.history] == ["stopped"]


def test_a_slow_page_gets_only_the_newest_and_a_rude_one_is_dropped(rig):
    async def read():
        page = await connect(rig.url)
        await page.read_message()
        for number in range(500):
            rig.board.note(str(number), "placed", "")
        waiting = asyncio.ensure_future(page.read_message())
        assert not (await asyncio.wait([waiting], timeout=0.3))[0]
        page.write_message("next")
        history = json.loads(await waiting)["history"]
        assert history[0]["what"] == "499" and len(history) == 100
        page.close()
        for rude in (["next"] * 50, ["x" * 100], ["fetch"]):
            page = await connect(rig.url)
            for text in rude:
                page.write_message(text)
            while await page.read_message() is not None:
                pass
            page.close()
        await asyncio.to_thread(until, lambda: rig.board.pages == 0)
        pages = [await connect(rig.url) for _ in range(MOST_PAGES)]
        with pytest.raises(HTTPClientError, match="503"):
            await connect(rig.url)
        for page in pages:
            page.close()
        await asyncio.to_thread(until, lambda: rig.board.pages == 0)

    asyncio.run(asyncio.wait_for(read(), 60))


def test_a_dark_picture_is_explained_and_the_cell_lives(rig, monkeypatch):
    rig.lay(battery=(0.3, 0.1, 0))
    with monkeypatch.context() as patch:
        patch.setattr(
            rig, "scene", replace(rig.scene, lighting=Lighting(colour=(0, 0, 0), ambient=0))
        )
        rig.live.shuffle()
        assert not rig.picture().sightings and "dark" in rig.board.state.trouble
    rig.live.shuffle()
    assert rig.picture().sightings and not rig.board.state.trouble


def test_a_cell_at_rest_that_nobody_watches_does_nothing(rig):
    rig.lay(battery=(0.3, 0.1, 0))
    time.sleep(0.2)
    before = rig.sim.busy
    time.sleep(1.2)
    assert rig.sim.busy == before and rig.board.picture is None
