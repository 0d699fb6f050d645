"""Puts together the pieces into which depth or a detector has cut one object."""

from collections.abc import Sequence

import numpy as np

from reflect_ros.perception.detection.detections import NESTED
from reflect_ros.perception.geometry.boxes import share_inside
from reflect_ros.perception.geometry.shape import (
    LEVEL,
    Shape,
    interpenetrate,
    outline,
    separation,
    shared_volume,
    widths,
)
from reflect_ros.perception.geometry.view import View
from reflect_ros.perception.segmentation.observation import (
    ADJOINING,
    SIMILAR_COLORS,
    Observation,
    observe_mask,
)

SMALLEST_UNNAMED, LARGEST_UNNAMED = 0.02, 0.35
SLIVER = 0.018
"""What stands against an object, and is thinner than this, is a side of it."""
AS_WIDE = 0.6


def merge_fragments(view: View, observations: Sequence[Observation]) -> list[Observation]:
    """Adds each piece to its whole, and drops the unnamed that no gripper could handle."""
    kept: list[Observation] = []
    for piece in observations:
        host = next((at for at, whole in enumerate(kept) if _piece_of(piece, whole)), None)
        if host is not None:
            whole = kept[host]
            both = observe_mask(view, whole.detection, whole.mask | piece.mask)
            kept[host] = both if both and not whole.recess else whole
        elif piece.named or _could_be_handled(piece.shape):
            kept.append(piece)
    return kept


def _piece_of(piece: Observation, whole: Observation) -> bool:
    """Whether a body is only a part of an earlier one: its far wall, its handle, its liquid."""
    part, main = piece.shape, whole.shape
    alike = piece.cloud.color_similarity(whole.cloud) > SIMILAR_COLORS
    same_kind = piece.named and piece.detection.kind == whole.detection.kind
    if same_kind and _are_halves(part, main, alike):
        return True
    is_beside = shared_volume(part, main)[1] and main.low < part.center[2] < main.top
    is_sliver = is_beside and widths(part.footprint)[0] < SLIVER
    if is_sliver and whole.named and (same_kind or not piece.named):
        return True
    boxes = piece.detection.box, whole.detection.box
    stem = not piece.named and abs(part.top - main.low) < ADJOINING
    if (
        stem
        and share_inside(*boxes)
        and main.distance(part.center) < 2 * ADJOINING
        and part.size.max() < 2 * ADJOINING
    ):
        return True  # A nameless crumb just under it, and in its box, is its own.
    if max(share_inside(*boxes), share_inside(*boxes[::-1]) * piece.named) < NESTED:
        return False
    if main.distance(part.center) > max(ADJOINING, part.size[:2].min()):
        return False
    blends = part.flat or alike
    width = widths(part.footprint)[1] / (widths(main.footprint)[1] + 1e-9)
    shares_rim = abs(part.top - main.top) < ADJOINING and AS_WIDE < width < 1 / AS_WIDE
    if shares_rim:
        return blends or (not piece.named and main.distance(part.center) < ADJOINING)
    return blends and not piece.named and main.distance(part.center) < ADJOINING


def _are_halves(first: Shape, second: Shape, alike: bool) -> bool:
    """Whether two bodies of one name are one object."""
    if interpenetrate(second, first):
        return True
    if abs(first.top - second.top) > LEVEL:
        return False
    if not alike and separation(first.footprint, second.footprint) < LEVEL:
        return True  # Two of a kind would look alike; this is one in two colours.
    # A vessel's near and far walls are together about as wide as either.
    both = outline(np.vstack([first.footprint, second.footprint]))
    widest = max(widths(first.footprint)[1], widths(second.footprint)[1])
    is_hollow = first.opening is not None or second.opening is not None
    return is_hollow and widths(both)[1] < widest / AS_WIDE


def _could_be_handled(shape: Shape) -> bool:
    return bool(np.median(shape.size) > SMALLEST_UNNAMED and shape.size.max() < LARGEST_UNNAMED)
