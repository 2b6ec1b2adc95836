"""Nothing leaks between training, validation and test."""

from itertools import combinations

import numpy as np
import pytest

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.splits import hold_out, split


@pytest.fixture
def views():
    """Four classes of ten objects, with ten views each."""
    images = np.random.default_rng(0).integers(0, 256, (400, 4, 4, 3), np.uint8)
    rows = np.arange(400)
    return Dataset(tuple("abcd"), images, np.ones((400, 2), np.float32), rows // 100, rows // 10)


def pictures(data):
    return {image.tobytes() for image in data.images}


@pytest.mark.parametrize("sampling", ["wwc", "boc"])
def test_each_class_is_split_eight_to_one_to_one(views, sampling):
    parts = split(views, sampling)
    assert [np.bincount(part.targets).tolist() for part in parts] == [[80] * 4, [10] * 4, [10] * 4]
    assert pictures(split(views, sampling, seed=1).test) != pictures(parts.test)


@pytest.mark.parametrize("sampling", ["wwc", "boc"])
def test_copies_of_a_picture_stay_on_one_side(views, sampling):
    views.images[10::20] = views.images[::20]
    for one, other in combinations(split(views, sampling), 2):
        assert not pictures(one) & pictures(other)


def test_folds_test_each_object_once_and_never_train_on_it(views):
    folds = [split(views, "boc", folds=5, fold=fold) for fold in range(5)]
    assert sorted(np.concatenate([fold.test.groups for fold in folds])) == sorted(views.groups)
    for fold in folds:
        assert sum(len(set(part.groups)) for part in fold) == 40


def test_the_only_object_of_a_class_is_trained_on(views):
    rest, _ = hold_out(views.select(views.groups >= 9), "boc")
    assert (rest.targets == 0).sum() == 10
    with pytest.raises(GraspnetError, match="too few objects"):
        hold_out(views.select(views.groups % 10 == 0), "boc")
