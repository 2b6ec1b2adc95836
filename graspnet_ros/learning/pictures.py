"""Naming whole pictures, which come with no outline and no scale."""

from collections.abc import Callable

import numpy as np

from graspnet_ros.arrays import Image
from graspnet_ros.learning.evaluation import probabilities
from graspnet_ros.learning.framing import frame
from graspnet_ros.learning.namer import Namer, Naming
from graspnet_ros.learning.subjects import largest, view_in_photo
from graspnet_ros.perception.detector import Detector

_TINY = 64  # pixels along the longer side, below which a picture can only be a crop


def name_picture(namer: Namer, image: Image, scale_of: Callable[[Image], float]) -> Naming:
    """A network takes the picture as it is. Taught views are also sought in its largest object."""
    model, side = namer.model, namer.model.network.side
    scores = probabilities(model, frame(image, side, model.framing)[None])[0]
    scores[[label not in namer.trained for label in model.labels]] = 0
    best, score = model.labels[scores.argmax()], float(scores.max())
    whole = namer.renamed(Naming(best if score >= model.threshold else None, best, score))
    if namer.matcher is None:
        return whole
    scale = scale_of(image)
    cuts = [(frame(image, side), (image.shape[1] * scale, image.shape[0] * scale))]
    if max(image.shape) >= _TINY and (found := largest(Detector().detect(image))):
        cuts.insert(0, view_in_photo(image, found, scale, False).upright(side))
    crops, sizes = zip(*cuts, strict=True)
    namings = namer.name(crops, np.array(sizes, np.float32), measured=False)
    surest = max(namings, key=lambda naming: (naming.label is not None, naming.score))
    return whole if whole.label and not surest.label else surest
