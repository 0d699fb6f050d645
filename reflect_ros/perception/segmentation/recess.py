"""Finds a basin sunk into the supporting surface. It is concave, so it forms no convex part."""

import numpy as np

from reflect_ros.perception.geometry import Array, Mask, Shape, Surface, View, outline, widths
from reflect_ros.perception.segmentation.masks import mask_box
from reflect_ros.perception.segmentation.parts import (
    SUPPORT,
    UNUSED,
    Labels,
    components,
    continuous_depth,
)

SUNK, DEEPEST = 0.03, 0.3
SHARE = 0.15
"""The least share of its box that a basin fills."""
NARROWEST = 0.2
"""A narrower region below the surface is more likely an object that stands in a basin."""
BORDERED = 0.05
"""The least share of a basin's box that shows the surface around it."""


def find_recess(
    view: View, parts: Labels, surface: Surface, box: Array
) -> tuple[Mask, Shape] | None:
    """The cells and the shape of the hollow in a box, if there is one."""
    window, around = view.window(box), view.window(box, margin=0.5)
    drop = -surface.height(view.points[around])
    sunk = np.zeros(parts.shape, bool)
    sunk[around] = (drop > SUNK) & (drop < DEEPEST) & (parts[around] != UNUSED)
    if (parts[window] == SUPPORT).sum() <= BORDERED * sunk[window].size or not sunk[window].any():
        return None
    regions = components(sunk & continuous_depth(view))[0]
    mask = sunk & (regions == np.bincount(regions[window][sunk[window]]).argmax())
    left, _, right, _ = mask_box(view, mask)
    # Reject a low region that continues past the box: it is the floor beyond the surface's edge,
    # or the basin around a detected object.
    runs_on = right - left > box[2] - box[0] or mask[around].sum() > mask[around][1:-1, 1:-1].sum()
    if runs_on or mask[window].mean() < SHARE:
        return None
    rays = view.points[mask] - view.eye
    rim = view.eye - rays * (surface.height(view.eye) / (rays @ surface.normal))[:, None]
    opening = outline(rim)
    if widths(opening)[1] < NARROWEST:
        return None
    return mask, Shape(np.vstack([rim, view.points[mask]])[::4], opening)
