"""Turns boxes into masks: from whole convex parts where depth separates objects, else by colour."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from reflect_ros.perception.geometry import (
    BINS,
    THICKNESS,
    Array,
    Mask,
    View,
    box_area,
    box_union,
    color_bins,
    iou,
)
from reflect_ros.perception.segmentation.parts import SUPPORT, UNUSED, Labels, components

UNASSIGNED = -1
BOX_SLACK = 0.06
"""A detector's box may cut off this share of its object on each side."""
CONTAINED = 0.9
"""A part may belong to a box's object if this share of its cells lies in the box."""
FILLED = 0.7
"""A mask is complete when its bounding box has this IoU with the detector's box."""
SPARSE = 0.1
"""A smaller share of a box's or a part's cells is taken for noise."""
DISTINCTIVE = 0.8
"""A colour is the object's if this share of its cells near the box lies inside the box."""
OVERHANG = 1.5
"""A top this many times wider than its base is a separate object that rests on it."""
FRINGE = 5
"""Cells on each side of a mask's edge."""
FOREIGN, RARE = 4, 0.02
"""A colour is not the object's if it is this many times commoner just outside, and not rare."""


def mask_box(view: View, mask: Mask) -> Array:
    """The box of a mask on the view's grid."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.array([left, top, left + width, top + height]) * view.stride / np.tile(view.size, 2)


def assign_cells(
    view: View, parts: Labels, boxes: Sequence[Array], vague: Sequence[int] = ()
) -> Labels:
    """For each cell, the index of the box whose object it shows, or UNASSIGNED.

    The `vague` boxes may hold no object at all, so they get whole parts or nothing.
    """
    boxes = [_with_depth(view, parts, box) for box in boxes]
    uncut, parts, claims = parts, parts.copy(), dict(enumerate(boxes))
    while True:
        owners = _owners_of_parts(view, parts, claims)[parts]
        short = [at for at, box in claims.items() if not _filled(view, owners == at, box)]
        short.sort(key=lambda at: float(box_area(boxes[at])))
        if empty := set(short) & set(vague):
            claims = {at: box for at, box in claims.items() if at not in empty}
        elif not any(_cut_by_height(view, parts, owners, boxes, at) for at in short):
            break
    for index in short:
        _cut_by_color(view, parts, owners, boxes, index)
    for index in set(claims) - set(short) - set(vague):
        left_over = np.isin(owners, (UNASSIGNED, index)) & (uncut != SUPPORT)
        if (parts != uncut)[owners == index].any():  # Where depth is coarse, a cut lies too high.
            _cut_by_color(view, uncut * left_over, owners, boxes, index)
    _complete(view, uncut, owners, claims)
    for index, box in claims.items():
        _trim(view, owners, box, index)
    return owners


def _with_depth(view: View, parts: Labels, box: Array) -> Array:
    """Shrinks a box to its usable cells."""
    known = np.zeros(parts.shape, bool)
    known[view.window(box)] = parts[view.window(box)] != UNUSED
    return mask_box(view, known)


def _filled(view: View, mask: Mask, box: Array) -> bool:
    """Whether a mask covers the whole of a box's object."""
    return bool(iou(mask_box(view, mask), box) >= FILLED and mask[view.window(box)].mean() > SPARSE)


def _owners_of_parts(view: View, parts: Labels, boxes: Mapping[int, Array]) -> Labels:
    """Assigns each part to the smallest box that contains it."""
    sizes = np.bincount(parts.ravel(), minlength=SUPPORT + 1)
    owners, best = np.full(len(sizes), UNASSIGNED, np.int32), np.zeros(len(sizes))
    for index, box in boxes.items():
        loosely, strictly = (
            np.bincount(parts[view.window(box, slack)].ravel(), minlength=len(sizes))
            / sizes.clip(1)
            for slack in (BOX_SLACK, 0)
        )
        fit = (loosely >= CONTAINED) * strictly**8 / (box_area(box) + 1e-9)
        owners[fit > best], best = index, np.maximum(best, fit)
    owners[[UNUSED, SUPPORT]] = UNASSIGNED
    return owners


def _complete(view: View, parts: Labels, owners: Labels, boxes: Mapping[int, Array]) -> None:
    """Extends a mask over the unassigned rest of its main part, if that continues it downward."""
    for index, box in boxes.items():
        around = view.window(box, margin=1.5)
        own = owners[around] == index
        main = np.bincount(parts[around][own], minlength=1).argmax()
        part = parts[around] == main
        if (
            main <= SUPPORT
            or (own & part).sum() == part.sum()
            or (parts == main).sum() > part.sum()
        ):
            continue
        plan = view.points[around][..., :2]
        wider = np.ptp(plan[part], axis=0) - np.ptp(plan[own], axis=0)
        as_wide = np.ptp(plan[part & ~own], axis=0).max() > FILLED * np.ptp(plan[own], axis=0).max()
        unwanted = (owners[around][part & ~own] == UNASSIGNED).all()
        if wider.max() < 3 * THICKNESS and as_wide and unwanted:
            owners[around][part] = index


def _trim(view: View, owners: Labels, box: Array, index: int) -> None:
    """Removes a mask's fringe that has the background's colours: stereo depth bleeds over edges."""
    around = view.window(box, margin=0.25)
    owners, bins = owners[around], color_bins(view.color[around])
    mask = (owners == index).view(np.uint8)
    if not mask.any():
        return
    inward = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
    core = inward >= min(inward.max() / 2, FRINGE)
    outside = cv2.dilate(mask, np.ones((2 * FRINGE + 1,) * 2, np.uint8)) > mask
    own, other = (
        np.bincount(bins[cells], minlength=bins.max() + 1) / max(1, cells.sum())
        for cells in (core, outside)
    )
    owners[(mask > 0) & ~core & (other > FOREIGN * own + RARE)[bins]] = UNASSIGNED


def _neighbourhood(
    view: View, parts: Labels, owners: Labels, boxes: Sequence[Array], index: int
) -> tuple[tuple[slice, slice], Mask, Mask]:
    """A window around a box, the cells of it in the box, and those that no smaller box owns."""
    around = view.window(boxes[index], margin=0.4)
    within = np.zeros(parts.shape, bool)
    within[view.window(boxes[index], BOX_SLACK)] = True
    smaller = np.flatnonzero(box_area(np.array(boxes)) < box_area(boxes[index]))
    return around, within[around], (parts[around] != UNUSED) & ~np.isin(owners[around], smaller)


def _cut_by_height(
    view: View, parts: Labels, owners: Labels, boxes: Sequence[Array], index: int
) -> bool:
    """Splits a part where objects are stacked flush. Returns whether it made a new part."""
    around, within, free = _neighbourhood(view, parts, owners, boxes, index)
    shared = parts[around][within & free & (parts[around] != SUPPORT) & (owners[around] != index)]
    if not shared.size:
        return False
    part = parts == np.bincount(shared).argmax()
    heights, outer = view.points[around][..., 2], part[around] & ~within
    if not outer.any():
        return False
    piece = np.zeros(parts.shape, bool)
    piece[around] = (
        part[around] & within & (heights > np.quantile(heights[outer], 0.98) + THICKNESS)
    )
    if not (piece.any() and _filled(view, piece | (owners == index), boxes[index])):
        piece = _under_overhang(view, part)
        if iou(mask_box(view, piece), boxes[index]) < FILLED / 2:
            return False
        boxes[index][:] = box_union(boxes[index], mask_box(view, piece))
    parts[piece] = parts.max() + 1
    return True


def _under_overhang(view: View, part: Mask) -> Mask:
    """The cells of a part that lie under a much wider top."""
    heights, plan = view.points[part, 2], view.points[part, :2]
    foot = plan[heights <= heights.min() + np.ptp(heights) / 3]
    reach = np.linalg.norm(plan - foot.mean(axis=0), axis=1)
    wider = reach > OVERHANG * np.ptp(foot, axis=0).max() / 2 + THICKNESS
    overhang_height = np.quantile(heights[wider], 0.02) if wider.mean() > SPARSE else -np.inf
    return part & (view.points[..., 2] < overhang_height - THICKNESS / 2)


def _cut_by_color(
    view: View, parts: Labels, owners: Labels, boxes: Sequence[Array], index: int
) -> None:
    """From parts that extend beyond a box, assigns it the colours that occur only inside it."""
    around, within, free = _neighbourhood(view, parts, owners, boxes, index)
    parts, owners = parts[around], owners[around]
    if not within.any():
        return
    kinds = np.unique(parts * BINS + color_bins(view.color[around]), return_inverse=True)[
        1
    ].reshape(parts.shape)
    inner = np.bincount(kinds[free & within], minlength=kinds.max() + 1)
    share = inner / (np.bincount(kinds[free], minlength=len(inner)) + 1)
    votes = cv2.blur((share[kinds] > DISTINCTIVE).astype(np.float32), (3, 3))
    taken = ((votes > 0.5) & free & within) | (owners == index)
    pieces, stats = components(taken)
    if taken.any():
        owners[pieces == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()] = index
