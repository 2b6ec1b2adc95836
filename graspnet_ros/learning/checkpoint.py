"""Every score that a search has paid for, in a JSON file.

The search is seeded, so it resumes by starting over and looking the scores up.
"""

import json
from pathlib import Path
from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict

from graspnet_ros.errors import GraspnetError
from graspnet_ros.files import write_whole
from graspnet_ros.learning.fitness import Score
from graspnet_ros.learning.genes import Candidate

FORMAT: Final = 2
"""A search of format 1 began without guesses, on pictures read `as_stored`, and goes on so."""


class _File(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    format: Literal[1, 2]
    search: dict[str, Any]
    trials: list[tuple[Candidate, Score]]


def format_of(path: Path) -> Literal[1, 2]:
    """The present one, unless there is a sound file of an earlier."""
    try:
        return _File.model_validate_json(path.read_bytes()).format
    except (OSError, ValueError):
        return FORMAT


class Checkpoint:
    """`search` names all that the scores depend on. A file of another search is left as it is."""

    def __init__(self, path: Path, search: dict[str, Any]) -> None:
        self.path, self._search = path, json.loads(json.dumps(search))
        self.scores: dict[Candidate, Score] = {}
        self.format = format_of(path)
        if path.exists():
            self.scores = dict(self._read().trials)

    def add(self, candidate: Candidate, score: Score) -> None:
        self.scores[candidate] = score
        file = _File(format=self.format, search=self._search, trials=list(self.scores.items()))
        write_whole(self.path, file.model_dump_json().encode() + b"\n")

    def _read(self) -> _File:
        advice = "name another output folder"
        try:
            fields = json.loads(self.path.read_bytes())
            version = fields.get("format") if isinstance(fields, dict) else None
            if isinstance(version, int) and version > FORMAT:
                reason = f"it has format {version}, newer than {FORMAT}"
                advice = f"upgrade graspnet_ros, or {advice}"
            else:
                file = _File.model_validate(fields)
                odd = [key for key, value in self._search.items() if file.search.get(key) != value]
                if not odd:
                    return file
                reason = f"that search differs in its {odd[0]}"
                advice = f"repeat its command, or {advice}"
        except (ValueError, RecursionError):
            reason = "it is damaged, or not a checkpoint"
        raise GraspnetError(f"cannot resume from {self.path}: {reason}; {advice}")
