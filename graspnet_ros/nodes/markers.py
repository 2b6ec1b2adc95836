"""The table, the bins and the objects, for RViz."""

from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from graspnet_ros.motion.surroundings import Box, fixtures
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.messages import to_header, to_pose, to_vector
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.task.bodies import Body
from graspnet_ros.task.sight import Observation

FIXTURE = ColorRGBA(r=0.6, g=0.6, b=0.65, a=0.5)
KNOWN = ColorRGBA(r=0.2, g=0.8, b=0.3, a=0.9)
UNKNOWN = ColorRGBA(r=0.9, g=0.6, b=0.1, a=0.9)
TEXT = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)
LETTERS = 0.015  # m


class Markers:
    def __init__(self, node: BaseNode, frame: str) -> None:
        self._cell, self._camera, self._frame = node.cell, CameraModel(node.cell), frame
        self._publisher = node.create_publisher(MarkerArray, topics.MARKERS, topics.NEWEST)

    def show(self, seen: Observation) -> None:
        """Replace all markers with what this picture showed."""
        if not self._publisher.get_subscription_count():
            return
        header, table = to_header(seen.stamp, self._frame), self._cell.table.height
        markers = [Marker(header=header, action=Marker.DELETEALL)]

        def add(group: str, box: Box, colour: ColorRGBA) -> Marker:
            marker = Marker(header=header, ns=group, id=len(markers), type=Marker.CUBE)
            marker.pose, marker.scale, marker.color = to_pose(box.pose), to_vector(box.size), colour
            markers.append(marker)
            return marker

        for box in fixtures(self._cell):
            add("cell", box, FIXTURE)
        for sighting in seen.sightings:
            body = Body.of(sighting, self._cell, self._camera)
            box = body.box(table, table + body.likely_height)
            add("objects", box, KNOWN if sighting.label else UNKNOWN)
            text = add("names", box, TEXT)
            text.type = Marker.TEXT_VIEW_FACING
            text.text = f"{sighting.label or 'unknown'}#{sighting.number}"
            text.scale.x, text.scale.y, text.scale.z = 0.0, 0.0, LETTERS
            text.pose.position.z += body.likely_height / 2 + LETTERS
        self._publisher.publish(MarkerArray(markers=markers))
