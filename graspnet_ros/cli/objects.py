"""`graspnet objects`."""

import argparse
import shlex
from pathlib import Path

from graspnet_ros.cli.output import report
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning import teaching
from graspnet_ros.learning.export import TABLE, export
from graspnet_ros.learning.recognizer import namer_of
from graspnet_ros.learning.taught_file import load_taught, own_model

ACTIONS = {"list": "", "rename": "OLD NEW", "forget": "NAME", "restore": "NAME", "export": "DIR"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    forms = ", ".join(f"{action} {words}".strip() for action, words in ACTIONS.items())
    add("action", nargs="?", choices=list(ACTIONS), default="list", help=forms)
    add("words", nargs="*", metavar="WORD", help="what the action takes")
    add("--model", type=Path, metavar="FILE", help="default: your own")


def run(args: argparse.Namespace) -> None:
    path, words = args.model or own_model(), args.words
    if len(words) != len(ACTIONS[args.action].split()):
        usage = f"graspnet objects {args.action} {ACTIONS[args.action]}".strip()
        raise GraspnetError(f"write `{usage}`, with quotes around a name that has spaces")
    if args.action == "rename":
        teaching.rename(path, *words)
        report(args, {"renamed": words[0], "label": words[1]}, f"{words[0]} is now {words[1]}")
    elif args.action == "forget":
        teaching.forget(path, *words)
        report(args, {"forgotten": words[0]}, f"{words[0]} is forgotten")
    elif args.action == "restore":
        teaching.restore(path, *words)
        report(args, {"restored": words[0]}, f"{words[0]} is known again")
    elif args.action == "export":
        _export(args, path, Path(words[0]))
    else:
        _list(args, path)


def _export(args: argparse.Namespace, path: Path, folder: Path) -> None:
    taught = load_taught(path)
    table = [] if export(taught, folder) else ["--labels", str(folder / TABLE)]
    views = sum(len(each.views) for each in taught.objects.values())
    command = shlex.join(["graspnet", "train", "mcnn", str(folder), *table, "-o", "FILE"])
    record = {"folder": str(folder), "objects": len(taught.objects), "views": views}
    report(args, record, f"wrote {views} views to {folder}; to train on them: {command}")


def _list(args: argparse.Namespace, path: Path) -> None:
    namer = namer_of(load_taught(path))
    for name in namer.labels:
        views = namer.taught.objects[name].views if name in namer.taught.objects else []
        trained, height = name in namer.trained.values(), namer.heights.get(name)
        measured = trained or any(view.measured for view in views)
        facts = {
            "in the network": trained,
            f"{len(views)} view{'s' * (len(views) > 1)}": bool(views),
            "size not known": not measured,
            f"{height * 1000:.0f} mm high" if height else "height not known": True,
        }
        record = {"label": name, "views": len(views), "height": height}
        text = f"{name:<24} {', '.join(filter(facts.get, facts))}"
        report(args, record | {"measured": measured, "trained": trained}, text)
