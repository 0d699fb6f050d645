"""Cuts a view into convex parts. Two objects meet at a jump in depth or at a concave crease."""

import cv2
import numpy as np
from numpy.typing import NDArray

from reflect_ros.perception.geometry import THICKNESS, Array, Mask, Surface, View

Labels = NDArray[np.int32]

UNUSED, SUPPORT = 0, 1
REACH = 2
"""A crease is measured over this many cells to each side."""
CREASE = np.cos(np.radians(40))
JUMP = 0.02
"""Neighbouring cells of one surface differ by less than this share of their depth."""
SMALLEST_PART = 12
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def components(mask: Mask) -> tuple[Labels, Labels]:
    """Each cell's connected region, 0 outside the mask, and each region's box and area."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    return np.asarray(labels, np.int32), np.asarray(stats, np.int32)


def continuous_depth(view: View) -> Mask:
    """The cells that are not at a jump in depth."""
    steps = cv2.morphologyEx(view.depth, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return steps < JUMP * view.depth


def find_parts(view: View, usable: Mask, surface: Surface | None) -> Labels:
    """A label for each cell: UNUSED, SUPPORT, or its part's number."""
    support = usable & _on_surface(view, surface) if surface else np.zeros_like(usable)
    rest = usable & ~support
    labels, stats = components(rest & ~_edges(view))
    kept = stats[:, cv2.CC_STAT_AREA] >= SMALLEST_PART
    kept[0] = False
    parts = np.where(kept, np.cumsum(kept) + SUPPORT, UNUSED).astype(np.int32)[labels]
    _grow(parts, view.depth, rest)
    parts[support] = SUPPORT
    return parts


def _on_surface(view: View, surface: Surface) -> Mask:
    near = np.abs(surface.height(view.points)) < THICKNESS + view.noise
    # Remove the thin bands where the plane cuts through walls or objects in a sink.
    return cv2.morphologyEx(near.astype(np.uint8), cv2.MORPH_OPEN, np.ones((4, 4), np.uint8)) > 0


def _shifted(planes: Array, rows: int, columns: int) -> Array:
    return np.roll(planes, (rows, columns), axis=(-2, -1))


def _edges(view: View) -> Mask:
    depth = view.depth
    rays = np.ascontiguousarray(np.moveaxis(view.points - view.eye.astype(np.float32), 2, 0))
    reach = REACH + int(view.noise > THICKNESS / 2)
    edges = np.zeros(depth.shape, bool)
    for rows, columns in DIRECTIONS:
        ahead = _shifted(rays, reach * rows, reach * columns) - rays
        ahead /= np.sqrt(_dot(ahead, ahead)) + 1e-9
        behind = _shifted(ahead, -reach * rows, -reach * columns)
        known = (_shifted(depth, reach * rows, reach * columns) > 0) & (
            _shifted(depth, -reach * rows, -reach * columns) > 0
        )
        edges |= known & (_dot(ahead, behind) < CREASE) & (_dot(ahead - behind, rays) < 0)
    for rows, columns in DIRECTIONS[:2]:
        edges |= np.abs(_shifted(depth, rows, columns) - depth) > JUMP * depth
    return edges


def _dot(first: Array, second: Array) -> Array:
    return np.einsum("chw,chw->hw", first, second)


def _grow(parts: Labels, depth: Array, allowed: Mask) -> None:
    """Assigns each edge cell to the neighbouring part that is nearest in depth."""
    flat, depths, width = parts.ravel(), depth.ravel(), parts.shape[1]
    for _ in range(2 * REACH + 1):
        cells = np.flatnonzero(allowed.ravel() & (flat == UNUSED))
        around = (cells[:, None] + [-1, 1, -width, width]).clip(0, flat.size - 1)
        steps = np.where(flat[around] > 0, np.abs(depths[around] - depths[cells, None]), np.inf)
        joined = steps.min(axis=1) < JUMP * depths[cells]
        flat[cells[joined]] = flat[around[joined, steps[joined].argmin(axis=1)]]
