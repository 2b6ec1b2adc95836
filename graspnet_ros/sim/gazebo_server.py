"""A Gazebo server that steps only when asked. `GazeboProcess` runs it on Gazebo's own Python.

It imports nothing of ours. Spawning, pictures and contacts go over gz-transport. Joints are read
and commanded inside the step, since a command sent over a topic lands on whichever step it meets.
"""

import base64
import json
import os
import queue
import select
import shutil
import sys
import threading
import time
from multiprocessing.connection import Connection
from typing import Any

from gz import math, sim
from gz.msgs.boolean_pb2 import Boolean
from gz.msgs.contacts_pb2 import Contacts
from gz.msgs.entity_factory_pb2 import EntityFactory
from gz.msgs.entity_pb2 import Entity
from gz.msgs.image_pb2 import Image
from gz.msgs.pose_pb2 import Pose
from gz.transport import Node


class Server:
    """Each public method is a request."""

    def start(
        self,
        file: str,
        world: str,
        robot: str,
        speeds: dict[str, float],
        contacts: str,
        cameras: list[str],
    ) -> None:
        """`speeds` names the joints, each with its limit. `contacts` and `cameras` are topics."""
        self._world, self._speeds, self._node = world, list(speeds.values()), Node()
        self._targets: list[list[float]] = []
        self._trail: list[list[float]] = []
        self._pairs: set[tuple[str, str]] = set()
        self._pictures: queue.SimpleQueue[Image] = queue.SimpleQueue()
        self._echoed = threading.Event()
        self._triggers = {t: self._node.advertise(f"{t}/trigger", Boolean) for t in cameras}
        self._echo = self._node.advertise("/echo", Boolean)
        self._node.subscribe(Boolean, "/echo", lambda _: self._echoed.set())
        self._node.subscribe(Contacts, contacts, self._on_contacts)
        for topic in cameras:
            self._node.subscribe(Image, topic, self._pictures.put)
        self._fixture = sim.TestFixture(file)
        self._fixture.on_pre_update(self._before_step)
        self._fixture.finalize()
        self._run(1)
        self._robot = self._model(robot)
        self._joints = list(map(self._joint, speeds))
        for joint in self._joints:
            joint.enable_position_check(self._ecm, True)
        while not all(trigger.has_connections() for trigger in self._triggers.values()):
            time.sleep(0.05)  # the renderer starts on its own thread
            self._run(1)

    def exchange(self, remove: list[tuple[str, str]], spawn: list[str]) -> None:
        """Remove models and lights, given as kind and name, then spawn SDF documents."""
        for kind, name in remove:
            self._command("remove", Entity(name=name, type=kind.upper()))
        self._run(1)
        for document in spawn:
            self._command("create", EntityFactory(sdf=document))
        self._run(1)

    def move(self, name: str, position: list[float], xyzw: list[float]) -> None:
        at, turn = (dict(zip("xyzw", values, strict=False)) for values in (position, xyzw))
        self._command("set_pose", Pose(name=name, position=at, orientation=turn))

    def reset(self, positions: dict[str, float]) -> None:
        """Put these joints at rest there."""
        for name, position in positions.items():
            self._joint(name).reset_position(self._ecm, [position])
            self._joint(name).reset_velocity(self._ecm, [0])
        self._targets = []
        self._run(1)
        self._targets = [self._positions()]

    def limit_effort(self, joints: list[str], effort: float) -> None:
        for name in joints:
            self._joint(name).set_effort_limits(self._ecm, [math.Vector2d(-effort, effort)])

    def step(self, targets: list[list[float]]) -> list[list[float]]:
        """Take a step towards each row of joint positions. Returns those before and after each."""
        self._targets, self._trail = targets[::-1], []
        self._run(len(targets))
        return [*self._trail, self._positions()]

    def trigger(self, camera: str) -> None:
        """Have the next step rendered."""
        self._triggers[camera].publish(Boolean(data=True))
        self._flush()

    def picture(self) -> tuple[int, int, str]:
        """Wait for what was triggered: height, width and the RGB bytes in base 64."""
        image = self._pictures.get()
        return image.height, image.width, base64.b64encode(image.data).decode()

    def poses(self, names: list[str]) -> list[list[float]]:
        """Each model's position and its quaternion, as x, y, z, w."""
        links = (sim.Link(self._model(name).canonical_link(self._ecm)) for name in names)
        poses = [link.world_pose(self._ecm) for link in links]
        return [[p.x(), p.y(), p.z(), (q := p.rot()).x(), q.y(), q.z(), q.w()] for p in poses]

    def contacts(self) -> list[tuple[str, str]]:
        """The pairs of collision shapes that have touched since the last call, by scoped name."""
        self._flush()
        pairs, self._pairs = self._pairs, set()
        return list(pairs)

    def _model(self, name: str) -> sim.Model:
        entity = sim.World(sim.world_entity(self._ecm)).model_by_name(self._ecm, name)
        if entity == sim.K_NULL_ENTITY:
            raise RuntimeError(f"the model '{name}' did not load")
        return sim.Model(entity)

    def _joint(self, name: str) -> sim.Joint:
        return sim.Joint(self._robot.joint_by_name(self._ecm, name))

    def _positions(self) -> list[float]:
        return [joint.position(self._ecm)[0] for joint in self._joints]

    def _run(self, steps: int) -> None:
        if not self._fixture.server().run(True, steps, False):
            raise RuntimeError("the world did not run")

    def _before_step(self, info: sim.UpdateInfo, ecm: sim.EntityComponentManager) -> None:
        self._ecm = ecm
        if self._targets:
            row = self._targets.pop() if len(self._targets) > 1 else self._targets[0]
            seconds, here = info.dt.total_seconds(), self._positions()
            self._trail.append(here)
            for joint, goal, at, limit in zip(self._joints, row, here, self._speeds, strict=True):
                joint.set_velocity(ecm, [max(-limit, min((goal - at) / seconds, limit))])

    def _on_contacts(self, message: Contacts) -> None:
        self._pairs.update((c.collision1.name, c.collision2.name) for c in message.contact)

    def _command(self, service: str, request: Any) -> None:
        path = f"/world/{self._world}/{service}"
        answered, reply = self._node.request(path, request, type(request), Boolean, 60_000)
        if not (answered and reply.data):
            raise RuntimeError(f"{path} refused a request")

    def _flush(self) -> None:
        """Wait until all that was published has arrived: one process's messages share a queue."""
        self._echoed.clear()
        self._echo.publish(Boolean())
        self._echoed.wait()


def _leave_with_client(descriptor: int, folder: str) -> None:
    """However the client ends, and whatever the server is doing then."""
    hangup = select.poll()
    hangup.register(descriptor, select.POLLHUP)
    hangup.poll()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def main() -> None:
    descriptor, folder = int(sys.argv[1]), sys.argv[2]
    watcher = threading.Thread(target=_leave_with_client, args=(descriptor, folder), daemon=True)
    watcher.start()
    client, server = Connection(descriptor), Server()
    try:
        while True:
            method, arguments = json.loads(client.recv_bytes())
            client.send_bytes(json.dumps(getattr(server, method)(*arguments)).encode())
    except (EOFError, ConnectionError):
        watcher.join()
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
        os._exit(1)


if __name__ == "__main__":
    main()
