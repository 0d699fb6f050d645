"""Merges the fragments into which depth edges or the detector have split one object."""

from collections.abc import Sequence

import numpy as np

from reflect_ros.perception.detection import NESTED
from reflect_ros.perception.geometry import (
    LEVEL,
    Shape,
    View,
    interpenetrate,
    outline,
    separation,
    share_inside,
    shared_volume,
    widths,
)
from reflect_ros.perception.segmentation.observation import (
    ADJOINING,
    SIMILAR_COLORS,
    Observation,
    observe_mask,
)

SMALLEST_UNNAMED, LARGEST_UNNAMED = 0.02, 0.35
SLIVER = 0.018
"""A fragment that touches an object and is thinner than this is one of its sides."""
AS_WIDE = 0.6


def merge_fragments(view: View, observations: Sequence[Observation]) -> list[Observation]:
    """Merges each fragment into its object. Drops unnamed ones too small or large to grasp."""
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
    """Whether an observation is part of another, such as its far wall, handle or liquid."""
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
        # A small unlabelled fragment below the object and inside its box, such as a stem.
        return True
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
    """Whether two instances with the same label are one object."""
    if interpenetrate(second, first):
        return True
    if abs(first.top - second.top) > LEVEL:
        return False
    if not alike and separation(first.footprint, second.footprint) < LEVEL:
        return True  # Two of a kind would have similar colours, so this is one two-coloured object.
    # A vessel's near and far walls are together about as wide as either.
    both = outline(np.vstack([first.footprint, second.footprint]))
    widest = max(widths(first.footprint)[1], widths(second.footprint)[1])
    is_hollow = first.opening is not None or second.opening is not None
    return is_hollow and widths(both)[1] < widest / AS_WIDE


def _could_be_handled(shape: Shape) -> bool:
    return bool(np.median(shape.size) > SMALLEST_UNNAMED and shape.size.max() < LARGEST_UNNAMED)
