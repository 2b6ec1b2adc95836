"""Serves the web page for a cell that runs as ROS nodes."""

from graspnet_ros.gui.board import Board
from graspnet_ros.gui.desk import Desk
from graspnet_ros.gui.server import HOST, PORT, Server
from graspnet_ros.learning.taught_file import is_shipped, own_model
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.gui_pictures import RosPictures
from graspnet_ros.nodes.gui_station import RosStation

CHECKING = 0.25
"""Seconds between looks at who is there."""


class GuiNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("gui")
        about = "The address to listen on. Any but a loopback one needs the token that is logged."
        host = self.parameter("host", HOST, about)
        port = self.parameter("port", PORT, "The port to listen on; 0 for any free one.")
        model = self.path_parameter("model", "The recognizer's model parameter, for teaching.")
        if model is None or is_shipped(model):
            model = own_model()
        self._server, board = Server(host, port), Board(self.cell)
        self._station = RosStation(self, board)
        self.every(CHECKING, self._station.check)
        self.every(CHECKING, RosPictures(self, board).check)
        self._desk = Desk(board, self._station, model)
        self._server.start(board, self._desk)
        self.get_logger().info(f"the page is at {self._server.url}")

    def close(self) -> None:
        """A request that is under way goes on; clearing the table ends with it."""
        self._server.close()
        self._desk.close()
