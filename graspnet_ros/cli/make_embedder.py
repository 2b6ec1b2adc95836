"""`graspnet make-embedder`."""

import argparse
import time
from pathlib import Path

from graspnet_ros.cli.datasets import check_output
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.learning.embedder import Embedder
from graspnet_ros.learning.embedder_training import train_embedder
from graspnet_ros.learning.matcher import FILES
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.model_file import save_model
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.patterns import Patterns
from graspnet_ros.learning.patterns_training import train_patterns
from graspnet_ros.learning.resnet import SOURCE, load_resnet
from graspnet_ros.resources import shipped
from graspnet_ros.sim.prints import with_prints
from graspnet_ros.sim.sketch_crops import sketch_dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="default: replace the shipped one")
    about = f"make the pattern network instead, from this model.safetensors of {SOURCE}"
    add("--resnet", type=Path, metavar="FILE", help=about)
    about = "to draw (default: 5000, or 1000 with --resnet)"
    add("--families", type=at_least(1), metavar="N", help=about)
    add("--steps", type=at_least(20), default=9000, metavar="N", help="default: 9000")
    add("--seed", type=at_least(0), default=0, metavar="S", help="default: 0")


def run(args: argparse.Namespace) -> None:
    start, teacher = time.monotonic(), args.resnet and load_resnet(args.resnet)
    path = args.output or shipped(FILES[Patterns if teacher else Embedder])
    check_output(path)
    families = args.families or (1000 if teacher else 5000)
    options = f"--families {families} --steps {args.steps} --seed {args.seed}"
    data = sketch_dataset(families, args.seed)
    network: Network
    if teacher:
        network = train_patterns(with_prints(data, args.seed), teacher, args.steps, args.seed)
        options += f" --resnet {args.resnet.name}"
    else:
        network = train_embedder(data, args.steps, args.seed)
    save_model(Model(network, ("same",), {}, {}, 0.5, f"graspnet make-embedder {options}"), path)
    seconds = round(time.monotonic() - start, 1)
    report(args, {"model": str(path), "seconds": seconds}, f"wrote {path} in {seconds:.0f} s")
