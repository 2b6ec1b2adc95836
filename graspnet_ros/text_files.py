"""Text and YAML as people save them. What is wrong with a file's content is a `ValueError`."""

import codecs
from pathlib import Path
from typing import Any

import yaml

LARGEST_YAML = 1_000_000
"""Bytes."""
_SLIPS = {"\t": "use spaces, not tabs", "\xa0": "it has a no-break space", "```": "delete the ```"}


def read_text(path: Path, largest: int) -> str:
    """UTF-8, or what Windows calls Unicode or ANSI, of at most `largest` bytes."""
    with path.open("rb") as file:
        content = file.read(largest + 1)
    if len(content) > largest:
        raise ValueError(f"it has over {largest // 10**6} MB")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def load_yaml(path: Path, typed: bool = False) -> Any:
    """Every value stays text unless `typed`. A key that is given twice is refused."""
    text = read_text(path, LARGEST_YAML)
    loader = yaml.SafeLoader if typed else yaml.BaseLoader
    try:
        _refuse_repeats(yaml.compose(text, loader), set())
        return yaml.load(text, loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        near = "".join(text.splitlines()[max(line - 1, 0) : line + 1])
        slip = next((advice for mark, advice in _SLIPS.items() if mark in near), error.problem)
        raise ValueError(f"it is not YAML near line {line + 1}: {slip}") from None
    except (yaml.YAMLError, RecursionError):
        raise ValueError("it is not YAML: save it as plain text") from None


def _refuse_repeats(node: yaml.Node | None, seen: set[yaml.Node]) -> None:
    if not isinstance(node, yaml.CollectionNode) or node in seen:
        return
    seen.add(node)
    keys = set()
    for child in node.value:
        if isinstance(node, yaml.MappingNode):
            key, child = child
            if isinstance(key, yaml.ScalarNode) and key.value in keys:
                raise ValueError(f"'{key.value}' is repeated in line {key.start_mark.line + 1}")
            keys.add(key.value if isinstance(key, yaml.ScalarNode) else key)
        _refuse_repeats(child, seen)
