"""The recognizer node takes up what is taught while it runs."""

import pytest

pytest.importorskip("rclpy")

from painted import photo, view
from ros_probe import LATCHED, probing
from ros_processes import start_node
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from vision_msgs.msg import Detection2DArray, LabelInfo

from graspnet_ros.learning.recognizer import SHIPPED_MODEL
from graspnet_ros.learning.taught_file import own_model
from graspnet_ros.learning.teaching import teach
from graspnet_ros.nodes.detections import to_message
from graspnet_ros.nodes.pictures import encode
from graspnet_ros.perception.crops import crop
from graspnet_ros.perception.detector import Detector
from graspnet_ros.resources import shipped

pytestmark = pytest.mark.ros


def test_the_node_learns_a_name_and_survives_a_bad_file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with probing() as probe, start_node("recognizer", model=shipped(SHIPPED_MODEL)) as node:
        probe.processes.append(node)
        infos = probe.collect(LabelInfo, "label_info", LATCHED)
        labels = probe.collect(Detection2DArray, "labels")
        probe.until(lambda: infos)
        teach(own_model(), "glue", [view("glue", 0)])
        probe.until(lambda: infos[-1].class_map[-1].class_name == "glue")
        own_model().write_bytes(b"broken")
        probe.until(lambda: "cannot use the model" in node.output)

        found = Detector().detect(image := photo("glue", 1))[0]
        crops = probe.create_publisher(Image, "crops", 1)
        detections = probe.create_publisher(Detection2DArray, "detections", 1)

        def answered():
            crops.publish(encode(crop(image, found), Header()))
            detections.publish(Detection2DArray(detections=[to_message(1, found, Header())]))
            return labels

        assert probe.until(answered)[0].detections[0].results[0].hypothesis.class_id == "glue"
        assert len(infos) == 2
