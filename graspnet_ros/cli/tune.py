"""`graspnet tune`."""

import argparse
import sys
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from tqdm import tqdm

from graspnet_ros.cli.datasets import (
    add_data_arguments,
    check_output,
    recorded_command,
    settings_for,
)
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.cli.spreading import add_worker_arguments
from graspnet_ros.learning.architectures import picture_side, preset
from graspnet_ros.learning.checkpoint import format_of
from graspnet_ros.learning.evaluation import accuracy
from graspnet_ros.learning.fitness import Score
from graspnet_ros.learning.genes import Candidate
from graspnet_ros.learning.islands import SMALLEST_ISLAND
from graspnet_ros.learning.loading import load_dataset
from graspnet_ros.learning.model_file import save_model
from graspnet_ros.learning.settings import save_settings
from graspnet_ros.learning.splits import hold_out
from graspnet_ros.learning.trainer import train
from graspnet_ros.learning.tuning import BUDGETS, VALIDATION_PARTS, Budget, Generation, Search
from graspnet_ros.learning.tuning_plot import draw_progress

_SIZES = {
    "generations": (1, "raise it to take a finished search further"),
    "individuals": (SMALLEST_ISLAND, "on each of the four islands"),
    "pictures": (10, "the most that a candidate trains on"),
    "steps": (1, "the most that a candidate is fine-tuned for"),
}
_RECORDED = ("labels", "preset", "settings", "split", *_SIZES, "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    folder = "for the model, settings, plot and checkpoint; a search found there is resumed"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help=folder)
    parser.add_argument("--seed", type=at_least(0), default=0, metavar="S", help="default: 0")
    parser.add_argument(
        "--preset", choices=list(BUDGETS), default="default", help="of the search and of the DBN"
    )
    parser.add_argument(
        "--settings", type=Path, metavar="FILE", help="the DBN's other settings, as for `train`"
    )
    parser.add_argument(
        "--split", choices=["wwc", "boc"], help="keep the test tenth of `train --split` unseen"
    )
    for name, (least, meaning) in _SIZES.items():
        parser.add_argument(f"--{name}", type=at_least(least), metavar="N", help=meaning)
    add_worker_arguments(parser)


def _budget(args: argparse.Namespace) -> Budget:
    usual = BUDGETS[args.preset]
    plan = replace(
        usual.plan,
        generations=args.generations or usual.plan.generations,
        individuals=args.individuals or usual.plan.individuals,
    )
    pictures, steps = args.pictures or usual.pictures, args.steps or usual.steps
    return replace(usual, plan=plan, pictures=pictures, steps=steps)


def _report(args: argparse.Namespace, generation: Generation) -> None:
    best, score = generation.best, generation.score
    record = {"generation": generation.number, "fitness": round(score.fitness, 6)}
    record |= asdict(score) | asdict(best) | {"trained": generation.trained}
    islands = [{"size": len(one), "best": round(one[0], 6)} for one in generation.islands]
    report(
        args,
        {**record, "islands": islands},
        f"generation {generation.number}: fitness {score.fitness:.3f}, error "
        f"{score.error_after:.2%}, units {best.hidden}, epochs {best.epochs}, rates {best.rates}",
    )


def run(args: argparse.Namespace) -> None:
    base = settings_for("dbn", args.settings) if args.settings else preset("dbn", args.preset)
    budget, folder, model = _budget(args), args.output, args.output / "model.safetensors"
    checkpoint, test = folder / "checkpoint.json", None
    as_stored = format_of(checkpoint) == 1
    data = load_dataset(args.data, picture_side(base), args.labels, as_stored=as_stored)
    if args.split:
        data, test = hold_out(data, args.split, args.seed)
    training, validation = hold_out(data, args.split or "wwc", args.seed, VALIDATION_PARTS)
    search = Search(budget, base, training, validation, args.seed, checkpoint)
    folder.mkdir(parents=True, exist_ok=True)
    check_output(model)
    if known := len(search.checkpoint.scores):
        print(f"resuming, with the scores of {known} candidates", file=sys.stderr)

    @cache
    def keep(best: Candidate, score: Score) -> None:
        save_settings(search.settings(best), folder / "settings.yaml")
        tqdm.write(f"settings.yaml holds the best so far: fitness {score.fitness:.3f}", sys.stderr)

    history = []
    for generation in search.run(args.workers, args.scheduler, keep):
        history.append(generation)
        _report(args, generation)
        if generation.trained >= known or generation.number == budget.plan.generations:
            draw_progress(history, folder / "progress.png")
    settings = search.settings(history[-1].best)
    save_settings(settings, folder / "settings.yaml")
    print("training the best candidate in full", file=sys.stderr)
    command = recorded_command(args, ["tune"], _RECORDED)
    trained = train(settings, training, validation, args.seed, command)
    save_model(trained.model, model)
    tested = f", test accuracy {accuracy(trained.model, test):.2%}" if test else ""
    print(
        f"wrote {model}; validation accuracy {trained.validation_accuracy:.2%}{tested}\n"
        f"to train again: graspnet train dbn DATA -o FILE --settings {folder / 'settings.yaml'}",
        file=sys.stderr,
    )
