"""`graspnet bench faults`."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

import cv2
from tqdm import tqdm

from graspnet_ros.bench.faults.trial import CASES, Report, Trial
from graspnet_ros.cell import Cell, load_cell
from graspnet_ros.cli.output import at_least, report_table
from graspnet_ros.cli.spreading import add_worker_arguments
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.workers import workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "default: %(default)s, which is each fault in each phase"
    parser.add_argument("--trials", type=at_least(1), default=len(CASES), help=about)
    parser.add_argument("--seed", type=at_least(0), default=0, help="of the scenes and moments")
    add_worker_arguments(parser)


@contextmanager
def _start(cell: Cell, seed: int) -> Iterator[Callable[[int], Report]]:
    cv2.setNumThreads(1)
    with closing(EmbeddedCell(cell)) as embedded:
        yield lambda number: Trial(embedded, seed, number).run()


def run(args: argparse.Namespace) -> int:
    """Status 1 if there was a breach."""
    counts: Counter[str] = Counter(trials=args.trials, breaches=0)
    reactions = [0.0]
    start = partial(_start, load_cell(args.cell), args.seed)
    with workers(start, args.workers, args.scheduler) as spread:
        reports = tqdm(spread(range(args.trials)), total=args.trials, disable=None, leave=False)
        for number, one in enumerate(reports):
            stuck = one.again is not None and not one.delivered
            counts.update(
                breaches=int(bool(one.breaches)),
                asked_again=int(one.again is not None),
                delivered_then=int(one.again is not None and not stuck),
                hands_met=int(one.met_hand),
            )
            reactions.append(one.reaction or 0.0)
            notes = [f"BREACH: {breach}" for breach in one.breaches]
            if one.again and stuck:
                notes.append(f"then {one.again.outcome} ({one.again.reason})")
            if notes:
                where = f"trial {number}, {one.fault} in {one.phase}"
                tqdm.write(f"{where}: {'; '.join(notes)}", sys.stderr)
    report_table(args, {**counts, "slowest_stop_s": round(max(reactions), 3)})
    return int(counts["breaches"] > 0)
