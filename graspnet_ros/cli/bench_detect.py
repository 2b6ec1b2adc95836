"""`graspnet bench detect`."""

import argparse
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from graspnet_ros.bench.tool_benches import AREAS, evaluate, photos_of
from graspnet_ros.cli.output import at_least, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="tool-benches, or its parent")
    parser.add_argument("--step", type=at_least(1), default=1, metavar="N", help="every Nth photo")


def run(args: argparse.Namespace) -> None:
    inner = args.folder / "tool-benches"
    for name in AREAS:
        bench = (inner if inner.is_dir() else args.folder) / name
        photos = photos_of(bench)[:: args.step]
        tally = evaluate(bench, tqdm(photos, name, disable=None, leave=False))
        found, ghosts = tally.found / max(1, tally.tools), tally.ghosts / max(1, tally.detections)
        shares = {"found_share": round(found, 4), "ghost_share": round(ghosts, 4)}
        report(
            args,
            {"bench": name, "photos": len(photos), **asdict(tally), **shares},
            f"{name}: found {tally.found} of {tally.tools} tools ({found:.1%}); "
            f"{tally.ghosts} of {tally.detections} detections are ghosts ({ghosts:.1%})",
        )
