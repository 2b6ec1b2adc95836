"""What the rows on MNIST need, beyond the product."""

from importlib.util import find_spec

from graspnet_ros.bench.speed.row import Trial


def missing(trial: Trial, module: str) -> str | None:
    """What to do, if the digits or the baseline's `module` are not there."""
    if trial.data is None or not (trial.data / "mnist").is_dir():
        return "it needs MNIST's IDX files in DIR/mnist: give --data DIR"
    if find_spec(module) is None:
        return "its baseline is not installed: pip install '.[bench]'"
    return None
