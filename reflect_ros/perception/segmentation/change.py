"""Computes the change mask, and whether a change that is not the arm needs a detection pass."""

from dataclasses import dataclass

import cv2
import numpy as np

from reflect_ros.perception.geometry import (
    CAMERA_AT_REST,
    ArmMask,
    Array,
    Colors,
    Mask,
    View,
    same_color,
)
from reflect_ros.perception.segmentation.parts import components

CELL = 3
"""A thumbnail cell spans this many cells of the view's grid: about 1 cm at one metre."""
VISIBLE_STEP = 14
"""The least change, of 255 in any channel. A depth change without it is a sensor artefact."""
AT_REST = 0.15
"""Seconds for which a changed cell must be still."""
NEW_VIEWPOINT = 0.04
"""A change in the camera's pose, in metres or roughly radians, that invalidates the reference."""
LONGEST_SWEEP = 1.5
"""Seconds between detection passes while the camera keeps moving."""
SMALLEST_ARRIVAL = 6
ARM_SHARE = 0.01


@dataclass(eq=False)
class _Thumbnail:
    color: Colors
    depth: Array
    pose: Array

    def differs(self, other: "_Thumbnail", tolerance: float) -> Mask:
        red, green, blue = cv2.split(cv2.absdiff(self.color, other.color))
        changed = np.maximum(np.maximum(red, green), blue) > VISIBLE_STEP
        here, there = self.depth[changed], other.depth[changed]
        moved = (np.abs(here - there) > tolerance) & (here * there > 0)
        changed[changed] = moved | ~same_color(self.color[changed], other.color[changed])
        return changed


class ChangeDetector:
    def __init__(self, view: View) -> None:
        self._latest = self._reference = _thumbnail(view)
        self._accepted_at = -np.inf
        self._moved_at = np.full(self._reference.depth.shape, -np.inf)
        self._arm = np.zeros(self._moved_at.shape, bool)

    def changed(self, view: View, arm: ArmMask | None, load_radius: float) -> bool:
        """Records a frame. Returns whether it differs from the reference and has come to rest."""
        before, now, stamp = self._latest, _thumbnail(view), view.frame.stamp
        self._latest = now
        if arm:
            self._arm = arm.silhouette(view, CELL * view.stride, load_radius)
        if self._new_viewpoint:
            resting = np.abs(now.pose - before.pose).max() < CAMERA_AT_REST
            return resting or stamp - self._accepted_at > LONGEST_SWEEP
        self._moved_at[now.differs(before, view.tolerance)] = stamp
        changed = now.differs(self._reference, view.tolerance)
        if not arm:
            self._arm = self._guess_arm(changed, view.tolerance)
        settled = changed & ~self._arm & (stamp - self._moved_at >= AT_REST)
        return bool(cv2.erode(settled.view(np.uint8), np.ones((2, 2), np.uint8)).sum() > 1)

    def accept(self, view: View) -> None:
        """Makes the latest frame the reference, except where the arm hides the scene."""
        now, reference = self._latest, self._reference
        self._reference = _Thumbnail(
            np.where(self._arm[..., None], reference.color, now.color),
            np.where(self._arm, reference.depth, now.depth),
            now.pose,
        )
        self._accepted_at = view.frame.stamp

    def reset(self) -> None:
        """Makes the whole image count as changed until the next `accept`."""
        self._accepted_at = -np.inf

    def change_mask(self, view: View) -> Mask:
        """The cells of the view's grid that have changed since the last detection pass."""
        if self._accepted_at == -np.inf or self._new_viewpoint:
            return np.ones(view.depth.shape, bool)
        return _on_grid(self._latest.differs(self._reference, view.tolerance), view)

    def arrival_boxes(self, view: View) -> list[Array]:
        """The boxes of changed regions that are nearer than in the reference: new objects."""
        now, reference = self._latest, self._reference
        nearer = (now.depth > 0) & (now.depth < reference.depth - view.tolerance)
        arrived = nearer & now.differs(reference, view.tolerance) & (not self._new_viewpoint)
        blobs, stats = components(arrived)
        whole = np.bincount(blobs[self._arm], minlength=len(stats)) == 0
        return [
            np.array([left, top, left + width, top + height])
            * CELL
            * view.stride
            / np.tile(view.size, 2)
            for left, top, width, height, cells in stats[1:][whole[1:]]
            if cells >= SMALLEST_ARRIVAL
        ]

    def arm_cells(self, view: View) -> Mask:
        """The arm's silhouette, on the view's grid."""
        return _on_grid(self._arm, view)

    @property
    def _new_viewpoint(self) -> bool:
        return bool(np.abs(self._latest.pose - self._reference.pose).max() > NEW_VIEWPOINT)

    def _guess_arm(self, changed: Mask, tolerance: float) -> Mask:
        """Without kinematics, takes any large new foreground at the image's edge for the arm."""
        now, reference = self._latest.depth, self._reference.depth
        nearer = (now < reference - tolerance) & (now > 0) | changed & (now * reference == 0)
        dilated = cv2.dilate(nearer.view(np.uint8), np.ones((3, 3), np.uint8))
        blobs, stats = components(dilated > 0)
        reaching = np.zeros(len(stats), bool)
        reaching[np.concatenate([blobs[0], blobs[-1], blobs[:, 0], blobs[:, -1]])] = True
        reaching &= np.bincount(blobs[changed], minlength=len(stats)) > ARM_SHARE * blobs.size
        reaching[0] = False
        return reaching[blobs]


def _on_grid(mask: Mask, view: View) -> Mask:
    rows, columns = view.depth.shape
    return mask.repeat(CELL, axis=0).repeat(CELL, axis=1)[:rows, :columns]


def _thumbnail(view: View) -> _Thumbnail:
    step = CELL * view.stride
    color, depth = view.frame.color[::step, ::step].copy(), view.frame.depth[::step, ::step].copy()
    return _Thumbnail(color, np.asarray(cv2.medianBlur(depth, 3), np.float32), view.pose)
