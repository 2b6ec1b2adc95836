"""Times the nodes beside a 30 Hz camera, and a request in process. Run it on an idle machine.

python test/ros/measure_nodes.py
"""

import time
from contextlib import ExitStack, closing
from itertools import cycle

import numpy as np
import psutil
from ros_probe import probing
from ros_processes import start_node
from sensor_msgs.msg import Image, JointState
from vision_msgs.msg import Detection2DArray

from graspnet_ros.cell import load_cell
from graspnet_ros.learning.recognizer import GRASP_TYPE_MODEL
from graspnet_ros.nodes.messages import to_header, to_seconds
from graspnet_ros.nodes.pictures import encode
from graspnet_ros.resources import shipped
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.task.eyes import CameraEyes

SECONDS = 10
NAMES = [item.name for item in CATALOGUE]


def milliseconds(seconds):
    median, high = 1000 * np.percentile(seconds, [50, 95])
    return f"{median:.1f} ms (p95 {high:.1f})"


def in_process():
    """Also returns a picture of each scene."""
    cell, rng, pictures, looks, starts = load_cell(), np.random.default_rng(0), [], [], []
    with closing(EmbeddedCell(cell)) as embedded:
        sim, follow = embedded.sim, embedded.sim.follow

        def computed():
            return time.perf_counter() - sim.busy

        for name in NAMES * 3:
            task = embedded.start(random_scene(cell, DIFFICULTIES["standard"], rng))
            pictures.append(sim.frame().image)
            eyes = CameraEyes(sim, sim, embedded.watcher, embedded.recognizer, embedded.typer)
            began = computed()
            eyes.look(0)
            looks.append(computed() - began)
            sent, began = [], computed() + sim.now()
            sim.follow = lambda t, sent=sent: (sent.append(computed() + sim.now()), follow(t))
            task.fetch(name)
            starts.append(sent[0] - began)
    print("in process: frame to labels", milliseconds(looks))
    print("in process: request to first motion", milliseconds(starts))
    return pictures


def camera(pictures):
    with probing() as probe, ExitStack() as stack:
        nodes = {
            name: stack.enter_context(start_node(name, planner="builtin"))
            for name in ("detector", "recognizer", "pick_place", "gui")
        }
        nodes["types"] = stack.enter_context(
            start_node("recognizer", model=shipped(GRASP_TYPE_MODEL))
        )
        publisher, delays = probe.create_publisher(Image, "camera/image_raw", 1), []

        def send():
            message = next(shown)
            message.header = to_header(time.time())
            publisher.publish(message)

        def on_labels(labels):
            delays.append(time.time() - to_seconds(labels.header.stamp))

        probe.create_subscription(Detection2DArray, "labels", on_labels, 10)
        probe.create_timer(1 / 30, send)
        messages = [encode(picture, to_header(0)) for picture in pictures]
        shown = cycle(messages)
        probe.until(lambda: len(delays) > 150)
        for kind, some in (("changing", messages), ("still", messages[:1])):
            shown, delays[:] = cycle(some), []
            before, until = [n.cpu_seconds for n in nodes.values()], time.time() + SECONDS
            probe.until(lambda until=until: time.time() > until)
            first, last = np.array_split(delays, 2)
            print(f"{kind} 30 Hz camera: {len(delays) / SECONDS:.1f} labels a second, after")
            print(f"  {milliseconds(first)} at first, {milliseconds(last)} later")
            for (name, node), earlier in zip(nodes.items(), before, strict=True):
                share = (node.cpu_seconds - earlier) / SECONDS
                megabytes = psutil.Process(node.popen.pid).memory_info().rss / 1e6
                print(f"  {name}: {share:.0%} of a core, {megabytes:.0f} MB")


def requests():
    with probing() as probe, ExitStack() as stack:
        settings = {"use_sim_time": "true", "planner": "builtin"}
        for name in ("mujoco", "detector", "recognizer", "pick_place"):
            probe.processes.append(stack.enter_context(start_node(name, **settings)))
        probe.await_ready()
        states, waits, cycles = probe.collect(JointState, "joint_states"), [], []
        for name in NAMES:
            probe.until(lambda: len(states) > 30)
            rest, began = np.array(states[-1].position[:6]), time.time()
            serial = probe.send(name)
            probe.until(lambda rest=rest: np.abs(states[-1].position[:6] - rest).max() > 0.001)
            waits.append(time.time() - began)
            cycles.append(float(probe.outcome(serial)["seconds"]))
            states.clear()
        megabytes = psutil.Process(probe.processes[0].popen.pid).memory_info().rss / 1e6
    print("nodes: request to first motion", milliseconds(waits))
    print(f"nodes: a pick takes {np.mean(cycles):.2f} simulated s; mujoco has {megabytes:.0f} MB")


if __name__ == "__main__":
    camera(in_process())
    requests()
