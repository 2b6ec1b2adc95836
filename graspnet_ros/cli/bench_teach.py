"""`graspnet bench teach`."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from graspnet_ros.bench import teaching_samples as sources
from graspnet_ros.bench.teaching import Examiner, Plan
from graspnet_ros.bench.teaching_samples import Sample
from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.scans import load_scans

_SOME = (Plan(5, 6), Plan(1, 6), Plan(5, 1))
SETS = {
    "black": ("tool-benches/black", (Plan(5), Plan(5, first=True), Plan(1), Plan(5, 1))),
    "pale": ("tool-benches/pale", (Plan(5),)),
    "simulated": ("", _SOME),
    "ycb": ("ycb", (Plan(5), Plan(1))),
    "coil100": ("coil100", (Plan(5, 6),)),
}
"""Each one's folder, and how it is taught."""
ROUNDS = 12
"""Scenes in which each simulated object appears."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="the folder with tool-benches, ycb and coil100")
    add("--set", action="append", choices=list(SETS), help="may be repeated; default: all")
    add("--draws", type=at_least(1), default=20, metavar="N", help="of lessons (default: 20)")
    add("--seed", type=at_least(0), default=0, metavar="S", help="default: 0")


def _samples(
    name: str, args: argparse.Namespace, rng: np.random.Generator
) -> Iterator[list[Sample]]:
    cell, folder = load_cell(args.cell), args.data / SETS[name][0]
    if name == "simulated":
        return sources.scene_samples(cell, [*CATALOGUE, *sources.invented(36, rng)], ROUNDS, 6, rng)
    if name == "ycb":
        return sources.scene_samples(cell, load_scans(folder), ROUNDS, 4, rng)
    read = sources.coil_samples if name == "coil100" else sources.bench_samples
    return read(folder, CameraModel(cell).scale)


def run(args: argparse.Namespace) -> None:
    names = args.set or list(SETS)
    for folder in (args.data / SETS[name][0] for name in names):
        if not folder.is_dir():
            raise GraspnetError(f"there is no folder {folder}: --set chooses among the data sets")
    for name in names:
        rng = np.random.default_rng([args.seed, list(SETS).index(name)])
        pictures = tqdm(
            _samples(name, args, rng), name, unit=" pictures", disable=None, leave=False
        )
        examiner = Examiner([sample for some in pictures for sample in some])
        for plan in SETS[name][1]:
            counts, mistakes = examiner.examine(plan, args.draws, rng)
            record = {
                "set": name,
                **vars(plan),
                **counts,
                "mistakes": dict(mistakes.most_common(8)),
            }
            report(args, record, f"{name}, {_summary(plan, counts)}")


def _summary(plan: Plan, n: Counter[str]) -> str:
    shares = (f"{n[it] / max(1, n['taught']):.1%} {it}" for it in ("right", "unknown", "wrong"))
    return (
        f"{plan.objects or 'all'} taught from {'the first ' * plan.first}{plan.views}: "
        f"{', '.join(shares)} of {n['taught']}; {n['named'] / max(1, n['untaught']):.2%} named of "
        f"{n['untaught']} untaught; {n['refused']} lessons refused"
        + f"; {n['lost']} of {n['shipped']} shipped names lost"
        * (n["shipped"] > 0)
    )
