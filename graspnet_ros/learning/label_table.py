"""Tables that give a label to each folder or picture, as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from pathlib import Path, PurePosixPath

from graspnet_ros.errors import GraspnetError
from graspnet_ros.text_files import read_text

LARGEST = 100_000_000
"""Bytes."""
_KEY_HEADINGS = ("object", "folder", "file", "filename", "image", "id", "name", "category")
_LABEL_HEADINGS = ("label", "grasp", "grasp_type", "grasp type", "class", "character")
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
"""Controls, which a terminal would obey, and marks without width."""


def tidy(name: str) -> str:
    """One spelling of accents and spaces, whichever system wrote them."""
    readable = name.encode(errors="surrogateescape").decode(errors="replace")
    return " ".join(_UNSEEN.sub("", unicodedata.normalize("NFC", readable)).split())


def read_rows(path: Path) -> list[list[str]]:
    """The cells of a CSV file, tidied, without its empty rows."""
    try:
        text = read_text(path, LARGEST)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise GraspnetError(f"cannot read the table {path}: {reason}") from None
    if "\0" in text:
        raise GraspnetError(f"the table {path} is not text: save it as CSV")
    text = re.sub(r"\Asep=.\s", "", text)
    lines = text[:100_000].splitlines()
    delimiter = max(";\t|,", key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        return [cells for row in reader if any(cells := [tidy(cell) for cell in row])]
    except csv.Error as error:
        raise GraspnetError(f"cannot read the table {path}: {error}") from None


class LabelTable:
    """The columns are found by their headings, or else are the first two."""

    def __init__(self, path: Path) -> None:
        self.path, rows = path, read_rows(path)
        headings = {*_KEY_HEADINGS, *_LABEL_HEADINGS}
        lines = [sum(cell.casefold() in headings for cell in row) for row in rows[:100]]
        rows = rows[next((line for line, count in enumerate(lines) if count > 1), 0) :]  # titles
        if not rows or len(rows[0]) < 2:
            raise GraspnetError(f"the label table {path} needs two columns: a folder and a label")
        top = [cell.casefold() for cell in rows[0]]
        label = next((top.index(name) for name in _LABEL_HEADINGS if name in top), None)
        key = next((top.index(name) for name in _KEY_HEADINGS if name in top), None)
        headed = label is not None or key is not None
        key = int(label == 0) if key is None else key
        label = int(key == 0) if label is None else label
        self._labels: dict[str, str] = {}
        spellings: dict[str, str] = {}
        for row in rows[headed:]:
            name, value = (row[column] if column < len(row) else "" for column in (key, label))
            if len(value) > 1:  # `pinch` is `Pinch`, but `a` is not `A`
                plain = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
                value = spellings.setdefault(plain, value)
            if self._labels.setdefault(self._key(name), value) != value:
                raise GraspnetError(f"the label table {path} gives {name} two labels")
        self.unused = {name for name, value in self._labels.items() if value}
        """The labelled rows that nothing has matched yet."""

    @staticmethod
    def _key(name: str) -> str:
        number = re.fullmatch(r"(\d+)(\.0+)?", name)
        return str(int(number[1])) if number else name.replace("\\", "/").casefold()

    def label_of(self, picture: PurePosixPath) -> str | None:
        """By its own name, else its nearest folder's; `7` stands for `obj7` too.

        Blank if the row is, and None if there is no row.
        """
        folders = picture.parts[-2::-1]
        tails = ["/".join(picture.parts[start:]) for start in range(len(picture.parts))]
        numbers = [found[1] for name in folders[:1] if (found := re.fullmatch(r"\D*(\d+)", name))]
        for name in (*tails, *folders, *(numbers if folders else [picture.stem])):
            if (key := self._key(tidy(name))) in self._labels:
                self.unused.discard(key)
                return self._labels[key]
        return None
