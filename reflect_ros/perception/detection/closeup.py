"""Close-ups: enlarged windows of the image. Boxes of objects near the patch size are inexact."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from reflect_ros.perception.detection.detections import CERTAIN, Detection
from reflect_ros.perception.geometry import Array, Colors, share_inside

SIDE = 0.5
"""The side of a close-up, as a share of the image's."""
MAX_CLOSEUPS = 4
CLEAR_OF_EDGE = 0.04
"""The share of a close-up, at each side, in which an object may be cut off."""
CROWDED = 0.15
"""If this share of a box lies in another, their objects may be stacked."""


def needs_closeup(detection: Detection, detections: Sequence[Detection]) -> bool:
    others = (each.box for each in detections if each.named and each is not detection)
    return detection.score < CERTAIN or any(
        max(share_inside(detection.box, box), share_inside(box, detection.box)) > CROWDED
        for box in others
    )


def windows_on(detections: Sequence[Detection]) -> Iterator[Array]:
    """Windows that together show these boxes whole, starting with the lowest score."""
    boxes = [each.box for each in sorted(detections, key=lambda each: each.score)]
    boxes = [box for box in boxes if window_shows(window_around(box), box)]
    for _ in range(MAX_CLOSEUPS):
        if boxes:
            yield (window := window_around(boxes[0]))
            boxes = [box for box in boxes if not window_shows(window, box, 3 * CLEAR_OF_EDGE)]


def window_around(box: Array) -> Array:
    middle = box.reshape(2, 2).mean(axis=0).clip(SIDE / 2, 1 - SIDE / 2)
    return np.append(middle - SIDE / 2, middle + SIDE / 2)


def window_shows(window: Array, box: Array, margin: float = CLEAR_OF_EDGE) -> bool:
    """Whether a box is small, and clear of those edges of a window that are not the image's."""
    clear = (box - window) * [1, 1, -1, -1] >= margin * SIDE
    is_small = (box[2:] - box[:2]).max() < SIDE / 2
    return bool(is_small and (clear | np.isclose(window, [0, 0, 1, 1])).all())


def enlarged(color: Colors, window: Array) -> Colors:
    """A window scaled to the image's size. It is mirrored if its left edge is beyond its right."""
    size = color.shape[1::-1]
    warp = np.column_stack([np.diag(window[2:] - window[:2]), window[:2] * size])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    image = cv2.warpAffine(color, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(image, np.uint8)


def into_window(window: Array, box: Sequence[float]) -> Array:
    """The part of a box that lies in a window, as fractions of the window."""
    corners = (np.reshape(box, (2, 2)) - window[:2]) / (window[2:] - window[:2])
    return np.sort(corners, axis=0).clip(0, 1).ravel()


def out_of_window(window: Array, boxes: Array) -> Array:
    return np.tile(window[:2], 2) + boxes * np.tile(window[2:] - window[:2], 2)
