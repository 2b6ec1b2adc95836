"""What `graspnet gui` runs, in the test's own process, with scenes of the test's choice."""

import http.client
import json
import threading
import time
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np

from graspnet_ros.geometry import transform
from graspnet_ros.gui.board import Board
from graspnet_ros.gui.desk import Desk
from graspnet_ros.gui.live import LiveCell
from graspnet_ros.gui.server import Server
from graspnet_ros.learning.taught_file import own_model
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.items import Item, slab
from graspnet_ros.sim.world import Lighting, Placement, Scene, Surface

PATIENCE = 90
"""Seconds. Only a failing test, or a very busy machine, waits this long."""
ITEMS = {item.name: item for item in CATALOGUE}
ITEMS["twin"] = replace(ITEMS["battery"], name="twin")
ITEMS["block"] = Item("block", (slab(0, 0.045, 0.024, 0.02, (0.55, 0.1, 0.7)),))
ITEMS["slab"] = Item("slab", (slab(0, 0.085, 0.085, 0.02, (0.1, 0.5, 0.5)),))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def ask(url, command=None, path=None, **headers):
    """The response to a GET, or to a command, with its body as `text`."""
    parts = urlsplit(url)
    with closing(http.client.HTTPConnection(parts.hostname, parts.port, PATIENCE)) as connection:
        if command is None:
            connection.request("GET", path or "/", headers=headers)
        else:
            body = command if isinstance(command, bytes) else json.dumps(command).encode()
            headers = {"Content-Type": "application/json"} | headers
            connection.request("POST", "/command", body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


class Rig:
    """Make it on the thread that is to run `live`."""

    def __init__(self, embedded):
        self.cell, self.sim, self.board = embedded.cell, embedded.sim, Board(embedded.cell)
        self.plan()
        self.live = LiveCell(embedded, self.board, lambda: self.scene)
        self.desk = Desk(self.board, self.live, own_model())
        self.serve()

    def serve(self, port=0):
        self.server = Server(port=port)
        self.server.start(self.board, self.desk)
        self.url = self.server.url

    def plan(self, **things):
        """What the next shuffle lays out: each item's x, y and heading."""
        placements = (
            Placement(ITEMS[name], transform((x, y, -ITEMS[name].points[:, 2].min()), (0, 0, turn)))
            for name, (x, y, turn) in things.items()
        )
        self.scene = Scene(tuple(placements), Surface(), Lighting(), Lighting())

    def lay(self, **things):
        self.plan(**things)
        self.live.shuffle()
        self.board.history = ()
        self.board.show(None)

    def picture(self):
        """A new one."""
        since = time.monotonic()
        self.board.count_page(+1)
        until(lambda: self.board.picture and self.board.picture.taken > since)
        self.board.count_page(-1)
        return self.board.picture

    def position(self, name):
        return self.sim.data.body(name).xpos.copy()

    def pixel(self, name):
        middle = ITEMS[name].points.mean(axis=0) @ self.sim.data.body(name).xmat.reshape(3, 3).T
        return self.board.camera.project(self.position(name) + middle)

    def within(self, place):
        names = (placed.item.name for placed in self.scene.placements)
        return {
            name for name in names if self.cell.places[place].contains(*self.position(name)[:2])
        }

    def moved(self):
        return np.abs(self.sim.data.qpos[:6] - self.cell.arm.home).max() > 0.01

    def idle(self):
        return until(lambda: not self.board.state.job and not self.board.state.request)

    def tidy(self):
        self.live.stop()
        self.idle()
        self.live.reset()
        own_model().unlink(missing_ok=True)


@contextmanager
def running(cell):
    made = Future()

    def run():
        try:
            with closing(EmbeddedCell(cell, model=own_model())) as embedded:
                made.set_result(rig := Rig(embedded))
                rig.live.run()
        except BaseException as error:
            made.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    rig = made.result()
    try:
        yield rig
    finally:
        rig.live.ending.set()
        rig.server.close()
        thread.join()
