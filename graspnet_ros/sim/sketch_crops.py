"""The embedder's training data: sketches as a camera and a fallible detector would crop them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from graspnet_ros.arrays import Floats, Image, Mask
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.perception.crops import ROUNDISH, crop, turned
from graspnet_ros.perception.detection import Detection
from graspnet_ros.sim.outline_errors import any_heading, imperfect, ripple, shifted
from graspnet_ros.sim.sketches import Sketch

VIEWS = 4
"""Of each object."""
FAMILY = 4
"""Objects in a row that are relatives: each differs from another in one clear way."""


@dataclass(frozen=True)
class _Build:
    """What relatives share."""

    area: float
    """Of its box, in pixels."""
    scale: float
    """Metres a pixel."""
    bevel: float
    """The share of its half-width that slopes: 1 for a ball or a rod."""
    gloss: float
    tall: float
    """Pixels of its side that a camera may see."""
    harsh: bool
    """Whether it is seen on a bench with glare, by a camera that is not quite fixed."""


def sketch_dataset(families: int, seed: int) -> Dataset:
    """`VIEWS` crops in a row show one object, which is their target. Groups are families."""
    rows = []
    for family in trange(families, desc="drawing", unit="family", disable=None):
        rng = np.random.default_rng([seed, family])
        sketches = _family(rng)
        slim, area = sketches[0].aspect > 2.5, rng.uniform(700, 3000)
        build = _Build(
            area * (1.5 if slim else 1),
            rng.lognormal(math.log(0.0008), 0.4),
            float(rng.choice([0.15, 0.5, 1, 1])),
            rng.random() ** 2,
            0 if slim else rng.choice([0, rng.uniform(0, 10)]),
            rng.random() < (0.55 if slim else 0.15),
        )
        for number, sketch in enumerate(sketches, family * FAMILY):
            angle = rng.uniform(0, math.tau) if sketch.aspect < ROUNDISH else None
            rows += [(*_view(sketch, build, angle, rng), number, family) for _ in range(VIEWS)]
    return Dataset((), *map(np.array, zip(*rows, strict=True)))


def _family(rng: np.random.Generator) -> list[Sketch]:
    def thumbnail(sketch: Sketch) -> Floats:
        paint, mask = sketch.draw(600, 0)
        x, y, width, height = cv2.boundingRect(mask)
        shown = np.where(mask[..., None], paint / 255, np.nan)[y : y + height, x : x + width]
        return np.asarray(cv2.resize(shown, (20, 12), interpolation=cv2.INTER_NEAREST))

    def differ(a: Floats, b: Floats) -> bool:
        outline = (np.isnan(a) != np.isnan(b))[..., 0]
        level = np.clip(np.nanmean(b) / np.nanmean(a), 0.65, 1.5)  # what exposure explains
        paint = np.abs(a * level - b).max(2) > 0.12
        return bool(outline.sum() + 1.5 * paint.sum() > 0.3 * np.isfinite(a[..., 0]).sum())

    members = [(first := Sketch.random(rng), thumbnail(first))]
    while len(members) < FAMILY:
        new = members[rng.integers(len(members))][0].relative(rng)
        look = thumbnail(new)
        if all(
            abs(math.log(new.aspect / old.aspect)) > 0.25 or differ(look, its)
            for old, its in members
        ):
            members.append((new, look))
    return [sketch for sketch, _ in members]


def _view(
    sketch: Sketch, build: _Build, angle: float | None, rng: np.random.Generator
) -> tuple[Image, NDArray[np.float32]]:
    """All crops of one object face the same way, since teaching keeps a view in every way."""
    paint, mask = sketch.draw(build.area, rng.uniform(-0.5, 0.5))
    harsh = build.harsh and rng.random() < 0.8
    picture, mask, table = _photograph(paint, mask, build, harsh, rng)
    if rng.random() < (0.7 if harsh else 0.12):
        mask = _lost_in(table, picture, mask, harsh, rng)
    elif rng.random() < 0.4:
        rough = imperfect(mask, rng)
        mask = rough if rough.sum() > 0.6 * mask.sum() else mask
    found = Detection.from_mask(_joined(mask))
    if angle is None:
        found = turned(found, (found.angle + math.pi / 2) % math.pi - math.pi / 2)
    else:
        found = turned(found, angle + rng.uniform(-0.14, 0.14))
    scale = build.scale * rng.lognormal(0, 0.065 if build.harsh else 0.015)
    return crop(picture, found), np.array([found.length * scale, found.width * scale], np.float32)


def _photograph(
    paint: Image, mask: Mask, build: _Build, harsh: bool, rng: np.random.Generator
) -> tuple[Image, Mask, Image]:
    """The object in some light on some table, its mask there, and that table alone."""
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
    rim = 1 - np.minimum(depth / max(1.0, build.bevel * float(depth.max())), 1)
    slopes = [cv2.Sobel(cv2.blur(depth, (3, 3)), -1, *way) * rim / 8 for way in ((1, 0), (0, 1))]
    x, y = (any_heading(rng) * rng.uniform(0.05, 0.7)).tolist()
    facing = (
        np.sqrt(1.01 - rim * rim) * math.sqrt(1 - x * x - y * y) - slopes[0] * x - slopes[1] * y
    )
    lamp = rng.uniform(0.25, 0.65)
    light = 1 - lamp + lamp * facing.clip(0, 1)
    sheen = np.exp(-12 * ((slopes[0] + x / 2) ** 2 + (slopes[1] + y / 2) ** 2))
    sheen *= build.gloss * rng.uniform(0, 160 if build.bevel == 1 or harsh else 70)
    grey = rng.choice([rng.uniform(10, 80), rng.uniform(130, 230)])
    table = np.full(mask.shape, grey, np.float32)
    if harsh:
        glare = (ripple(mask.shape, rng.uniform(20, 70), rng) - rng.uniform(0, 0.8)).clip(0, 1)
        table += 230 * glare
        sheen += glare * rng.uniform(0, 100) + rng.uniform(0, 35)
        light *= 1 + 0.2 * ripple(mask.shape, rng.uniform(8, 50), rng)
    body = cv2.merge([(each * light + sheen).astype(np.float32) for each in cv2.split(paint)])
    tint = rng.lognormal(0, 0.04 if harsh else 0.1, 3).astype(np.float32)
    empty = cv2.merge([table * float(each) for each in tint])
    scene, top = np.array(empty, np.float32), mask
    scene[shifted(mask, np.array([y, x]) * -10) > 0] *= rng.uniform(0.45, 1)
    lean = any_heading(rng) * build.tall * rng.random()
    for share in (1, 0.5) if build.tall else ():
        side = shifted(top, lean * share)
        cv2.copyTo(shifted(body, lean * share) * (1 - lamp * (0.7 + x / 3)), side, scene)
        mask = mask | side
    cv2.copyTo(body, top, scene)
    if rng.random() < 0.1:  # the shadow of the arm, or of a neighbour
        scene[ripple(mask.shape, 80, rng) > 0.3] *= rng.uniform(0.5, 0.85)
    warmth = np.array([1, 0, -1]) * rng.normal(0, 0.035) + rng.normal(0, 0.012, 3)
    gain = np.exp(warmth + (rng.normal(0.1, 0.25) if harsh else rng.normal(-0.03, 0.16)))
    blurred = cv2.GaussianBlur(cv2.transform(scene, np.diag(gain)), (3, 3), rng.uniform(0.3, 0.9))
    picture, bare = (each.clip(0, 255).astype(np.uint8) for each in (blurred, empty * gain[1]))
    return picture, mask, bare


def _lost_in(
    table: Image, picture: Image, mask: Mask, harsh: bool, rng: np.random.Generator
) -> Mask:
    """Less what has the table's colour; if `harsh`, with scraps of table, or off the picture."""
    contrast = cv2.cvtColor(cv2.absdiff(picture, table), cv2.COLOR_RGB2GRAY)
    floor = rng.uniform(10, 60) * (1 + 0.8 * ripple(mask.shape, rng.uniform(8, 50), rng))
    seen = mask & (contrast > floor)
    if harsh and rng.random() < 0.35:
        near = cv2.dilate(mask, np.ones((int(rng.integers(3, 14)),) * 2, np.uint8))
        seen |= (near > 0) & (ripple(mask.shape, rng.uniform(6, 30), rng) > 0.7)
    if harsh and rng.random() < 0.2:
        seen[:, :: rng.choice([-1, 1])][:, : int(mask.shape[1] * rng.uniform(0.1, 0.3))] = 0
    seen = np.asarray(cv2.medianBlur(seen, 3), np.uint8)
    return seen if (seen & mask).sum() > (0.5 if harsh else 0.7) * mask.sum() else mask


def _joined(mask: Mask) -> Mask:
    """One piece: the others hang on it by threads."""
    _, _, stats, middles = cv2.connectedComponentsWithStats(mask)
    pieces = sorted(middles[1:][stats[1:, cv2.CC_STAT_AREA] > 8].astype(int).tolist())
    return (
        np.asarray(cv2.polylines(mask.copy(), [np.array(pieces)], False, (1,)), np.uint8)
        if len(pieces) > 1
        else mask
    )
