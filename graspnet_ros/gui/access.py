"""Who may use the page. Whoever may can move the arm."""

import hmac
import ipaddress
import os
import secrets
import socket
from collections.abc import Iterable

from graspnet_ros.errors import GraspnetError

TOKEN_VARIABLE = "GRASPNET_GUI_TOKEN"
SHORTEST_TOKEN = 16


class Access:
    def __init__(self, host: str, bound: Iterable[str]) -> None:
        """`bound` holds the addresses that listening on `host` came to."""
        self.open = not all(ipaddress.ip_address(address).is_loopback for address in bound)
        self._names = {"localhost", host.lower()}
        if self.open:
            machine = socket.gethostname().lower()
            self._names |= {machine, f"{machine.partition('.')[0]}.local"}
        self.token = os.environ.get(TOKEN_VARIABLE, "")
        """Empty if none is needed."""
        if self.token and len(self.token) < SHORTEST_TOKEN:
            raise GraspnetError(f"{TOKEN_VARIABLE} must have at least {SHORTEST_TOKEN} characters")
        if self.open and not self.token:
            self.token = secrets.token_urlsafe(24)

    def answers_to(self, name: str) -> bool:
        """Another site's name may be made to resolve to this machine; an address cannot."""
        try:
            return ipaddress.ip_address(name.strip("[]")).is_loopback or self.open
        except ValueError:
            return name in self._names

    def admits(self, token: str) -> bool:
        return not self.token or hmac.compare_digest(token.encode(), self.token.encode())
