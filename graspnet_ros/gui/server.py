"""The web server, on a thread of its own."""

import asyncio
import errno
import logging
import socket
import threading
from pathlib import Path
from urllib.parse import quote

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application

from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.access import Access
from graspnet_ros.gui.board import Board
from graspnet_ros.gui.desk import Desk
from graspnet_ros.gui.handlers import Allowance, Commands, Files
from graspnet_ros.gui.stream import Stream

HOST, PORT = "127.0.0.1", 8765
PAGE = Path(__file__).with_name("page")
LARGEST_COMMAND = 4096
"""In bytes."""
COMMANDS_A_SECOND, BURST = 5, 20


class Server:
    """It takes its port at once, and answers from `start` until `close`."""

    def __init__(self, host: str = HOST, port: int = PORT) -> None:
        if not host.strip():  # to the system, that would mean every network
            raise GraspnetError(f"the host is empty: give an address, such as {HOST}")
        if not 0 <= port < 2**16:  # the system would take its last 16 bits
            raise GraspnetError(f"the port is {port}: it must be from 0 to 65535")
        try:
            self._sockets = bind_sockets(port, host)
        except (OSError, UnicodeError) as error:
            taken = getattr(error, "errno", None) == errno.EADDRINUSE
            why = "it is in use, so choose another port" if taken else error
            raise GraspnetError(f"cannot listen on port {port} of {host}: {why}") from None
        self._access = access = Access(host, [each.getsockname()[0] for each in self._sockets])
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        name, port = f"[{name}]" if ":" in name else name, self._sockets[0].getsockname()[1]
        token = f"?token={quote(access.token, safe='')}" if access.token else ""
        self.url = f"http://{name}:{port}/{token}"
        self._streams: set[Stream] = set()
        self._ending, self._loop = asyncio.Event(), asyncio.new_event_loop()
        self._thread: threading.Thread | None = None

    def start(self, board: Board, desk: Desk) -> None:
        self._board = board
        self._thread = threading.Thread(target=self._run, args=(desk,), daemon=True)
        self._thread.start()
        board.listeners.append(self._wake)

    def close(self) -> None:
        if self._thread is not None:
            with self._board.together():
                self._board.listeners.remove(self._wake)
            self._loop.call_soon_threadsafe(self._ending.set)
            self._thread.join()
            self._thread = None
        self._loop.close()
        for each in self._sockets:
            each.close()

    def _wake(self) -> None:
        for stream in list(self._streams):
            self._loop.call_soon_threadsafe(stream.changed.set)

    def _run(self, desk: Desk) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(desk))

    async def _serve(self, desk: Desk) -> None:
        application = Application(
            [
                ("/command", Commands),
                ("/stream", Stream),
                ("/(.*)", Files, {"path": str(PAGE), "default_filename": "index.html"}),
            ],
            access=self._access,
            board=self._board,
            desk=desk,
            streams=self._streams,
            allowance=Allowance(COMMANDS_A_SECOND, BURST),
            log=logging.getLogger(__name__),
            log_function=lambda _: None,
            websocket_max_message_size=16,
            websocket_ping_interval=10,
        )
        server = HTTPServer(
            application,
            max_body_size=LARGEST_COMMAND,
            max_header_size=16384,
            body_timeout=5,
            idle_connection_timeout=60,
        )
        server.add_sockets(self._sockets)
        await self._ending.wait()
        server.stop()
        for stream in list(self._streams):
            stream.close(1001)
        await server.close_all_connections()
