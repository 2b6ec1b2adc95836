"""Sends the board to one page. The page asks for each message, so a slow one builds no queue."""

import asyncio
from contextlib import suppress
from dataclasses import asdict

from tornado.websocket import WebSocketClosedError, WebSocketHandler

from graspnet_ros.gui.board import Board
from graspnet_ros.gui.handlers import Guarded

MOST_PAGES = 16
HEARTBEAT = 1.0
"""Seconds after which a message is sent though nothing has changed."""
PAUSE = 0.03
"""Seconds between two messages, at least."""


class Stream(Guarded, WebSocketHandler):
    def initialize(self) -> None:
        self._board: Board = self.settings["board"]
        self._streams: set[Stream] = self.settings["streams"]
        self._asked, self.changed = asyncio.Event(), asyncio.Event()
        self._sent: dict[str, object] = {}

    def prepare(self) -> None:
        super().prepare()
        if len(self._streams) >= MOST_PAGES:
            self.refuse(503, f"{MOST_PAGES} pages are open already")

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self._streams.add(self)
        self._board.count_page(+1)
        self._asked.set()
        self.changed.set()
        self._sending = asyncio.create_task(self._send())

    def on_message(self, message: str | bytes) -> None:
        if message != "next" or self._asked.is_set():
            self.close(1008, "say 'next', once for each message")
        self._asked.set()

    def on_close(self) -> None:
        if self in self._streams:
            self._streams.remove(self)
            self._board.count_page(-1)
            self._sending.cancel()

    async def _send(self) -> None:
        with suppress(WebSocketClosedError):
            while await self._asked.wait():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.changed.wait(), HEARTBEAT)
                self.changed.clear()
                self._asked.clear()
                await self.write_message(self._news())
                await asyncio.sleep(PAUSE)

    def _news(self) -> dict[str, object]:
        """The parts that this page has not got yet, and the age of the picture."""
        board, news = self._board, dict[str, object]()
        with board.together():
            state, picture, view, history = board.state, board.picture, board.view, board.history
        for name, part, record in (
            ("state", state, lambda: asdict(state)),
            ("picture", picture, lambda: picture and picture.record),
            ("view", view, lambda: view),
            ("history", history, lambda: history),
        ):
            if name not in self._sent or self._sent[name] is not part:
                self._sent[name], news[name] = part, record()
        return news | {"age": picture and picture.age}
