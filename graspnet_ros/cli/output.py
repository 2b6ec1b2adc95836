"""What the commands share: result lines and argument types."""

import argparse
import json
from collections.abc import Callable, Mapping


def report(args: argparse.Namespace, record: Mapping[str, object], text: str) -> None:
    """Print one result: `record` as a JSON line under `--json`, else `text`."""
    print(json.dumps(record, allow_nan=False) if args.json else text, flush=True)


def at_least(lowest: int) -> Callable[[str], int]:
    """An argparse type for whole numbers from `lowest` up."""

    def whole_number(text: str) -> int:
        if int(text) < lowest:
            raise argparse.ArgumentTypeError(f"must be {lowest} or more")
        return int(text)

    return whole_number
