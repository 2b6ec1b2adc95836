"""The page's files and its commands, behind the checks that every request passes."""

import asyncio
import math
import time
from typing import Any
from urllib.parse import quote, unquote

from tornado.httputil import split_host_and_port
from tornado.web import Finish, RequestHandler, StaticFileHandler

from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.access import Access
from graspnet_ros.gui.commands import read_command

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Allowance:
    """A token bucket."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._rate, self._burst, self._left, self._then = per_second, burst, 0.0, -math.inf

    def take(self) -> bool:
        now = time.monotonic()
        self._left, self._then = min(self._burst, self._left + (now - self._then) * self._rate), now
        if allowed := self._left >= 1:
            self._left -= 1
        return allowed


class Guarded(RequestHandler):
    def set_default_headers(self) -> None:
        self.clear_header("Server")
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        access: Access = self.settings["access"]
        request = self.request
        if not access.answers_to(request.host_name):
            self.refuse(403, "this page is not served under that host name: use its address")
        origin = request.headers.get("Origin")
        if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
            self.refuse(403, "pages of other origins may not use this one")
        # Cookies know no ports, and one machine may serve several cells.
        cookie = f"graspnet-{split_host_and_port(request.host)[1]}"
        given = self.get_query_argument("token", None)
        if not access.admits(unquote(self.get_cookie(cookie, "")) if given is None else given):
            self.refuse(403, "this page needs its token: open the address printed at its start")
        if given is not None and request.path == "/":  # take it out of the address bar
            self.set_cookie(cookie, quote(access.token), httponly=True, samesite="Lax")
            self.redirect("/")

    def refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        raise Finish(reason)

    def log_exception(self, kind: Any, error: Any, trace: Any) -> None:
        """Tornado's would print the address, and so the token."""
        if not hasattr(error, "status_code"):
            self.settings["log"].error("the page's server failed", exc_info=(kind, error, trace))


class Files(Guarded, StaticFileHandler):
    pass


class Commands(Guarded):
    async def post(self) -> None:
        """Another site's page cannot send JSON without asking first, and gets no answer."""
        if self.request.headers.get("Content-Type", "").partition(";")[0] != "application/json":
            self.refuse(415, "a command is application/json")
        try:
            command = read_command(self.request.body)
        except GraspnetError as error:
            self.refuse(400, str(error))
        if command.do != "stop" and not self.settings["allowance"].take():
            self.refuse(429, "too many commands: wait a moment")
        try:
            await asyncio.to_thread(self.settings["desk"].obey, command)
        except (GraspnetError, OSError) as error:
            self.refuse(409, str(error))
        self.set_status(204)
