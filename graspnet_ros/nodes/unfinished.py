"""A note of the request being served, so that a node which was killed can still answer it."""

import time
from contextlib import suppress

from pydantic import TypeAdapter

from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.resources import users_own

AWAITED = 300.0
"""Seconds after which nobody is taken to be waiting for that answer."""
_NOTE = TypeAdapter(tuple[int, str])


class Unfinished:
    """A request is its serial number and its text. A disk that fails hinders no request."""

    def __init__(self, node: BaseNode) -> None:
        name = f"{node.context.get_domain_id()}{node.get_fully_qualified_name()}"
        self._path = users_own("serving") / name.replace("/", ".")

    def note(self, request: tuple[int, str] | None) -> None:
        with suppress(OSError):
            if request is None:
                self._path.unlink()
            else:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_bytes(_NOTE.dump_json(request))

    def left(self) -> tuple[int, str] | None:
        """What the last node of this name was serving when it died."""
        with suppress(OSError, ValueError):
            if time.time() - self._path.stat().st_mtime < AWAITED:
                return _NOTE.validate_json(self._path.read_bytes())
        return None
