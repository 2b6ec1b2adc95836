"""`graspnet bench endurance`."""

import argparse
import sys
from contextlib import closing
from itertools import islice

import numpy as np
from tqdm import tqdm

from graspnet_ros.bench.endurance import laps
from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import at_least, report_table
from graspnet_ros.sim.embedded import EmbeddedCell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--picks", type=at_least(1), default=5000, help="default: %(default)s")
    parser.add_argument("--seed", type=at_least(0), default=0, help="of the random scenes")


def run(args: argparse.Namespace) -> None:
    rows = np.ones((args.picks, 4))  # filled now, so that keeping the score takes no more memory
    with closing(EmbeddedCell(load_cell(args.cell))) as embedded:
        some = islice(laps(embedded, args.seed), args.picks)
        for number, lap in enumerate(tqdm(some, total=args.picks, disable=None, leave=False)):
            verdict = lap.verdict
            harm = verdict.wrong_object or verdict.false_success or verdict.collisions
            rows[number] = verdict.placed, bool(harm), lap.megabytes, lap.wound
            if verdict.flaws:
                tqdm.write(f"pick {number}, {verdict.result.request}: {verdict.flaws}", sys.stderr)
    placed, harmed, megabytes, wound = rows.T
    summary = {"picks": args.picks, "placed": int(placed.sum()), "harm": int(harmed.sum())}
    memory = {
        f"megabytes_at_{percent}%": round(megabytes[(args.picks - 1) * percent // 100])
        for percent in (10, 50, 100)
    }
    report_table(args, summary | memory | {"most_rad_from_home": round(wound.max(), 2)})
