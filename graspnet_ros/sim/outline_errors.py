"""What a detector may make of a true mask, and what it did make. Lengths are in pixels."""

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats, Image, Mask

MARGIN = 12
"""How far a mask must stay from its array's border."""


def overlaps(outline: Floats, masks: NDArray[np.int32]) -> NDArray[np.intp]:
    """How many pixels of the table, then of each numbered object, lie inside an outline."""
    corners = outline.round().astype(np.int32).clip(0, np.subtract(masks.shape[::-1], 1))
    x, y, width, height = cv2.boundingRect(corners)
    inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [corners - (x, y)], (1,))
    seen = masks[y : y + height, x : x + width][inside > 0]
    return np.bincount(seen, minlength=masks.max() + 1)


def shifted(mask: Mask, offset: np.ndarray) -> Mask:
    return np.roll(mask, offset.round().astype(int), (0, 1))


def ripple(shape: tuple[int, ...], pitch: float, rng: np.random.Generator) -> np.ndarray:
    """Smooth noise of about unit size."""
    coarse = rng.standard_normal([2 + int(side / pitch) for side in shape], dtype=np.float32)
    return cv2.resize(coarse, shape[::-1])


def any_heading(rng: np.random.Generator) -> np.ndarray:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def imperfect(mask: Mask, rng: np.random.Generator) -> Mask:
    """Still the whole object, but ragged, too fat or thin, with some shadow or less shaft."""
    if rng.random() < 0.45:
        depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
        radius = float(depth.max())
        if rng.random() < 0.4:
            mask = _without_thin_parts(mask, depth, rng)
        if rng.random() < 0.6:
            shadow = any_heading(rng) * min(MARGIN - 4, radius * rng.uniform(0.1, 0.7))
            if rng.random() < 0.4:  # past an end, a shadow is longer than beside the object
                axis = np.linalg.eigh(np.cov(np.argwhere(mask).T))[1][:, 1]
                shadow = axis * np.clip(radius * rng.uniform(-1, 1), 2 - MARGIN, MARGIN - 2)
            mask = mask | shifted(mask, shadow / 2) | shifted(mask, shadow)
    soft = cv2.GaussianBlur(mask.astype(np.float32), (7, 7), rng.uniform(0.6, 1.5))
    level = ripple(mask.shape, rng.uniform(3, 14), rng) * 0.25 * rng.random() ** 2
    return (soft > (level + rng.uniform(0.1, 0.7)).clip(0.03, 0.95)).astype(np.uint8)


def _without_thin_parts(mask: Mask, depth: np.ndarray, rng: np.random.Generator) -> Mask:
    radius = 0.6 * depth.max()
    beyond = cv2.distanceTransform((depth < radius).astype(np.uint8), cv2.DIST_L2, 3)
    reach = 1.5 * radius + rng.choice([0, rng.random()]) * beyond[mask > 0].max()
    return mask & (beyond <= reach)


def camouflaged(picture: Image, mask: Mask, rng: np.random.Generator) -> Mask:
    """Bitten into, as on a table of the colour of one of its edges. Most of it always stays."""
    edge = mask > cv2.erode(mask, np.ones((5, 5), np.uint8))
    contrast = np.abs(picture - rng.choice(picture[edge]).astype(np.int16)).sum(2)
    floor = rng.uniform(10, 70) * (1 + ripple(mask.shape, rng.uniform(6, 25), rng))
    seen = cv2.medianBlur(mask & (contrast > floor), 3)
    contours, _ = cv2.findContours(seen, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(contours, key=cv2.contourArea)[-1:]
    piece = np.zeros_like(mask)
    cv2.drawContours(piece, largest, -1, (1,), cv2.FILLED)
    return piece if piece.sum() > 0.75 * mask.sum() else mask


def fragment(mask: Mask, rng: np.random.Generator) -> Mask:
    """A fifth to a half of the object, cut off by a straight line."""
    pixels = np.argwhere(mask)
    along = pixels @ any_heading(rng)
    part = np.zeros_like(mask)
    part[tuple(pixels[along <= np.quantile(along, rng.uniform(0.15, 0.5))].T)] = 1
    return part


def stray(mask: Mask, rng: np.random.Generator) -> Mask:
    """A patch of the table beside the object: a shadow's shape, or a stain's."""
    if rng.random() < 0.5:
        patch = shifted(mask, any_heading(rng) * rng.uniform(4, MARGIN))
    else:
        patch = (ripple(mask.shape, rng.uniform(15, 60), rng) > 0).astype(np.uint8)
    return patch & (1 - mask)


def merged(
    first: tuple[Image, Mask], second: tuple[Image, Mask], rng: np.random.Generator
) -> tuple[Image, Mask]:
    """A picture and one mask of two objects, slid together until they touch."""
    (image, mask), (other_image, other_mask) = first, second
    rows, columns = other_mask.shape
    picture = np.pad(image, ((rows, rows), (columns, columns), (0, 0)), "edge")
    both = np.pad(mask, ((rows, rows), (columns, columns)))
    heading, pixels, others = any_heading(rng), np.argwhere(both), np.argwhere(other_mask)
    contact = pixels[np.argmax(pixels @ heading)] if rng.random() < 0.3 else rng.choice(pixels)
    corner = contact - others[np.argmin(others @ heading)]
    sample = others[::7]
    while both[tuple((sample + corner.round().astype(int)).T)].sum() > 3:
        corner = corner + heading
    places = tuple((others + corner.round().astype(int)).T)
    picture[places], both[places] = other_image[other_mask > 0], 1
    return picture, both
