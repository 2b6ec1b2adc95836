"""The text of a request: a name or `#ID`, then perhaps ` -> PLACE`."""

from collections.abc import Collection
from dataclasses import dataclass

from graspnet_ros.names import plain
from graspnet_ros.task.outcomes import Outcome, Setback
from graspnet_ros.task.sight import Sighting

LONGEST = 200
"""Characters in a request."""


@dataclass(frozen=True)
class Request:
    wanted: str
    """A taught name, or `#ID`."""
    place: str

    @classmethod
    def parse(cls, text: str, names: Collection[str], places: Collection[str]) -> "Request":
        """Letter case does not matter, and a space or hyphen may stand for an underscore."""
        if len(text) > LONGEST:
            raise Setback(Outcome.UNKNOWN_NAME, f"a request has at most {LONGEST} characters")
        wanted, arrow, place = (part.strip() for part in text.partition("->"))
        if wanted.startswith("#") and wanted[1:].isdecimal():
            wanted = f"#{int(wanted[1:])}"
        else:
            wanted = _choose(wanted, names, "object")
        return cls(wanted, _choose(place, places, "place") if arrow else next(iter(places)))

    def matches(self, sighting: Sighting) -> bool:
        return self.wanted in (sighting.label, f"#{sighting.number}")


def _choose(given: str, names: Collection[str], kind: str) -> str:
    alike = [given] if given in names else [name for name in names if plain(name) == plain(given)]
    if len(alike) != 1:
        known = ", ".join(names)
        raise Setback(Outcome.UNKNOWN_NAME, f"no {kind} is called {given!r}; there are {known}")
    return alike[0]
