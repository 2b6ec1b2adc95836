"""What the commands share: result lines and argument types."""

import argparse
import json
from collections.abc import Callable, Mapping


def report(args: argparse.Namespace, record: Mapping[str, object], text: str) -> None:
    """Print one result: `record` as a JSON line under `--json`, else `text`."""
    print(json.dumps(record, allow_nan=False) if args.json else text, flush=True)


def report_table(args: argparse.Namespace, record: Mapping[str, object]) -> None:
    """Print one result whose text is a line for each key."""
    width = max(map(len, record)) + 2
    lines = (f"{key.replace('_', ' '):<{width}}{value}" for key, value in record.items())
    report(args, record, "\n".join(lines))


def at_least(lowest: int) -> Callable[[str], int]:
    """An argparse type for whole numbers from `lowest` up."""

    def whole_number(text: str) -> int:
        if int(text) < lowest:
            raise argparse.ArgumentTypeError(f"must be {lowest} or more")
        return int(text)

    return whole_number
