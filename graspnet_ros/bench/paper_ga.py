"""Hossain, Capi and Jindai, section 4: the DBN that the search finds against an arbitrary one.

Both have the `paper` preset's 784 grey inputs and its fine-tuning. Only the nine genes differ.
"""

import tempfile
import time
from pathlib import Path

import numpy as np

from graspnet_ros.bench.experiment import Experiment
from graspnet_ros.bench.paper_dbn import object_crops
from graspnet_ros.learning.architectures import preset
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.evaluation import accuracy
from graspnet_ros.learning.genes import ARBITRARY
from graspnet_ros.learning.splits import hold_out
from graspnet_ros.learning.trainer import train
from graspnet_ros.learning.tuning import BUDGETS, VALIDATION_PARTS, Search

PICTURES = 200
"""Of each object, to learn from. As many again, from other scenes, are the test."""
SCENES, SCENE_SEED = 100, 2017


def _of_each_object(data: Dataset, rng: np.random.Generator) -> Dataset:
    rows = (np.flatnonzero(data.targets == target) for target in range(data.other))
    return data.select(np.concatenate([rng.choice(some, PICTURES, False) for some in rows]))


def compare(_: Path, seed: int) -> dict[str, float]:
    """Training, validation and test pictures come from different scenes."""
    crops, rng = object_crops(SCENES, SCENE_SEED), np.random.default_rng(seed)
    unseen = np.isin(crops.groups, rng.choice(SCENES, SCENES // 3, False))
    database, test = (_of_each_object(crops.select(rows), rng) for rows in (~unseen, unseen))
    training, validation = hold_out(database, "boc", seed, VALIDATION_PARTS)
    base, start = preset("dbn", "paper"), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        search = Search(BUDGETS["default"], base, training, validation, seed, Path(folder, "log"))
        *_earlier, last = search.run()
    figures = {"search_seconds": time.process_time() - start}
    rivals = {"tuned": search.settings(last.best), "arbitrary": ARBITRARY.applied_to(base)}
    for name, settings in rivals.items():
        done = train(settings, training, validation, seed)
        figures[f"{name}_seconds"] = done.pretraining_seconds + done.fitting_seconds
        figures[f"{name}_error"] = 1 - accuracy(done.model, test)
    return figures | {"time_saved": 1 - figures["tuned_seconds"] / figures["arbitrary_seconds"]}


EXPERIMENTS = [Experiment("tuned-dbn", compare, "84% less training time, 1.33% error for both")]
