"""A labelled box, and non-maximum suppression among such boxes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.perception.geometry import Array, Mask, box_area, iou, share_inside

SAME_BOX = 0.55
NESTED = 0.6
"""A box is nested in another if this share of it lies inside."""
LARGEST_BOX = 0.5
CERTAIN = 0.95
"""From this score, a label is trusted without a further check."""
RIVAL = 0.5
"""A confident box scores this share of its label's best box, and of its own best label."""


@dataclass(frozen=True, eq=False)
class Detection:
    kind: str
    score: float
    box: Array
    confident: bool = True
    """False if the label is good enough to find a known object again, but not to add one."""
    is_object: bool = True
    """False for a box that may hold no object at all."""
    refused: bool = False
    """It would be confident, except that a lookalike's name scores far higher on the box."""

    @property
    def named(self) -> bool:
        return self.kind != UNKNOWN_OBJECT


def candidates(
    boxes: Array,
    kinds: Sequence[str],
    scores: Array,
    min_score: float,
    credible: Mask | None = None,
) -> list[Detection]:
    """Each box and kind scoring half of `min_score`, best first. Only `credible` are confident."""
    scores = scores * (box_area(boxes) < LARGEST_BOX)[:, None]
    found = []
    for row, column in zip(*np.nonzero(scores >= min_score / 2), strict=True):
        kind, score = kinds[column], float(scores[row, column])
        confident = bool(
            score >= max(min_score, RIVAL * scores[:, column].max(), RIVAL * scores[row].max())
        )
        refused = confident and credible is not None and not credible[row, column]
        confident = confident and not refused
        is_object = confident and kind != UNKNOWN_OBJECT
        found.append(Detection(kind, score, boxes[row], confident, is_object, refused))
    return sorted(found, key=lambda detection: -detection.score)


def distinct(detections: Sequence[Detection]) -> list[Detection]:
    """Drops each box that duplicates an earlier one, or is unnamed and around a confident one."""
    boxes = np.reshape([each.box for each in detections], (-1, 4))
    kinds = np.array([each.kind for each in detections], str)
    open_, kept = np.ones(len(boxes), bool), []
    for index, detection in enumerate(detections):
        if open_[index]:
            kept.append(detection)
            around = share_inside(detection.box, boxes) > NESTED
            nested = around | (share_inside(boxes, detection.box) > NESTED)
            open_ &= iou(detection.box, boxes) <= SAME_BOX
            open_ &= ~(nested & (kinds == detection.kind))
            open_ &= ~(around & (kinds == UNKNOWN_OBJECT) & detection.confident)
    return kept
