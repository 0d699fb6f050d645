"""Finds the object instances in a view: those in the detector's boxes, and free-standing ones."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.perception.detection import Detection
from reflect_ros.perception.geometry import (
    LEVEL,
    Mask,
    Surface,
    View,
    box_union,
    share_inside,
)
from reflect_ros.perception.segmentation.fragments import merge_fragments
from reflect_ros.perception.segmentation.masks import UNASSIGNED, assign_cells, mask_box
from reflect_ros.perception.segmentation.observation import (
    ADJOINING,
    MIN_CELLS,
    Observation,
    observe_mask,
)
from reflect_ros.perception.segmentation.parts import (
    SUPPORT,
    Labels,
    components,
    continuous_depth,
    find_parts,
)
from reflect_ros.perception.segmentation.recess import find_recess


def find_observations(
    view: View, detections: Sequence[Detection], usable: Mask, surface: Surface | None
) -> list[Observation]:
    """One observation for each detection that has a mask, then for each free-standing object."""
    parts = find_parts(view, usable, surface)
    detections = _one_per_part(view, parts, detections)
    vague = [index for index, each in enumerate(detections) if not each.is_object]
    owners = assign_cells(view, parts, [detection.box for detection in detections], vague)
    found = []
    for index, detection in enumerate(detections):
        named = detection.named and detection.is_object
        if surface and named and (recess := find_recess(view, parts, surface, detection.box)):
            basin = observe_mask(view, detection, recess[0] & np.isin(owners, (UNASSIGNED, index)))
            found.append(basin and replace(basin, shape=recess[1], recess=True))
        else:
            mask = _without_shadow(view, parts, owners == index, surface)
            found.append(observe_mask(view, detection, mask))
    for mask in _free_standing(view, np.where(owners == UNASSIGNED, parts, 0)):
        found.append(observe_mask(view, Detection(UNKNOWN_OBJECT, 0.0, mask_box(view, mask)), mask))
    return merge_fragments(view, list(filter(None, found)))


def _without_shadow(view: View, parts: Labels, mask: Mask, surface: Surface | None) -> Mask:
    """Removes cells in the support's plane from the mask of a tall object: they are its shadow."""
    raised = mask & (parts != SUPPORT)
    if surface is None or raised.sum() < MIN_CELLS:
        return mask
    height = np.quantile(surface.height(view.points[raised]), 0.9)
    return raised if height > ADJOINING + view.noise + LEVEL / 2 else mask


def _one_per_part(view: View, parts: Labels, detections: Sequence[Detection]) -> list[Detection]:
    """Joins overlapping boxes that have the same label and lie on the same convex part."""
    kept: list[tuple[Detection, int]] = []
    for detection in detections:
        cells = parts[view.window(detection.box)]
        part = int(np.bincount(cells[cells > SUPPORT], minlength=1).argmax())
        for at, (earlier, its_part) in enumerate(kept):
            same = detection.named and (earlier.kind, its_part) == (detection.kind, part) and part
            if same and share_inside(detection.box, earlier.box):
                kept[at] = replace(earlier, box=box_union(earlier.box, detection.box)), part
                break
        else:
            kept.append((detection, part))
    return [detection for detection, _ in kept]


def _free_standing(view: View, parts: Labels) -> list[Mask]:
    """Groups of touching parts that stand on the support and, unlike walls, end in the image."""
    rest = parts > SUPPORT
    groups, stats = components(rest & continuous_depth(view))
    corners, extents, cells = stats[:, :2], stats[:, 2:4], stats[:, 4]
    enclosed = ((corners > 0) & (corners + extents < groups.shape[::-1])).all(axis=1)
    on_support = np.zeros(len(stats), bool)
    on_support[
        groups[cv2.dilate((parts == SUPPORT).view(np.uint8), np.ones((5, 5), np.uint8)) > 0]
    ] = True
    kept = np.flatnonzero(enclosed & on_support & (cells > 3 * MIN_CELLS))
    return [groups == group for group in kept if group]
