"""Whether the fixed world stays fixed, which checks the camera while the arm is out of view."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from reflect_ros.perception.crosscheck.doubt import Agreement
from reflect_ros.perception.crosscheck.snapshot import Snapshot
from reflect_ros.perception.view import WORKING_RANGE, Array

FEWEST_MATCHES = 20
BASELINE = 0.1
"""Metres, or about as many radians, that a wrist camera must move for agreement to mean much."""
LEAST_SPREAD = 0.3
"""Of the area that has corners. What moves in less of it is an object, and not the world."""
LOAD_RADIUS = 0.1
PATCH = 15


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Corners in the picture that are not on the arm or its load."""

    snapshot: Snapshot
    calibration_error: float

    @cached_property
    def corners(self) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
        """Pixels and ORB descriptors."""
        snapshot, view = self.snapshot, self.snapshot.view
        usable = view.frame.depth > 0
        if snapshot.has_arm and view.frame.on_wrist:  # Its gripper stands still in its picture.
            gripper = usable & (view.frame.depth < np.linalg.norm(snapshot.tool[:3, 3] - view.eye))
            usable &= cv2.dilate(gripper.view(np.uint8), np.ones((PATCH, PATCH), np.uint8)) == 0
        elif snapshot.has_arm:
            usable &= ~snapshot.arm(self.calibration_error).silhouette(view, 1, LOAD_RADIUS)
        orb = cv2.ORB.create(300, nlevels=3, edgeThreshold=PATCH, patchSize=PATCH, fastThreshold=10)
        grey = cv2.cvtColor(view.frame.color, cv2.COLOR_RGB2GRAY)
        found, descriptors = orb.detectAndCompute(grey, usable.view(np.uint8))
        if not found:
            return np.zeros((0, 2), np.intp), np.zeros((0, 32), np.uint8)
        return np.array([each.pt for each in found]).astype(np.intp), np.asarray(descriptors)


@dataclass(frozen=True, eq=False)
class Matches:
    """The pixels at which the same corners show in two frames."""

    before: NDArray[np.intp]
    now: NDArray[np.intp]
    spread: float = 0.0

    @classmethod
    def between(cls, before: Landmarks, now: Landmarks) -> "Matches":
        """Those that one motion of the whole picture explains, and the most of them."""
        (pixels, looks), (new_pixels, new_looks) = before.corners, now.corners
        nothing = cls(pixels[:0], pixels[:0])
        if min(len(pixels), len(new_pixels)) < FEWEST_MATCHES:
            return nothing
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(looks, new_looks)
        if len(pairs) < FEWEST_MATCHES:
            return nothing
        one = pixels[[pair.queryIdx for pair in pairs]]
        other = new_pixels[[pair.trainIdx for pair in pairs]]
        _, inliers = cv2.findHomography(one, other, cv2.RANSAC, 5.0, maxIters=200)
        kept = inliers.ravel() > 0 if inliers is not None else np.zeros(len(one), bool)
        if kept.sum() < FEWEST_MATCHES:
            return nothing
        return cls(one[kept], other[kept], _area(one[kept]) / max(_area(pixels), 1.0))

    def agreement(self, before: Snapshot, now: Snapshot, calibration_error: float) -> Agreement:
        if not len(self.now):
            return Agreement.DISAGREES if _is_elsewhere(before, now) else Agreement.UNCLEAR
        points = _points(now, self.now)
        near = np.linalg.norm(points - now.view.eye, axis=1) < WORKING_RANGE
        if near.sum() < FEWEST_MATCHES:
            return Agreement.UNCLEAR
        shift = np.median(np.linalg.norm(points - _points(before, self.before), axis=1)[near])
        if shift > calibration_error + now.view.tolerance:
            return Agreement.DISAGREES if self.spread > LEAST_SPREAD else Agreement.UNCLEAR
        is_trivial = (
            now.frame.on_wrist and np.abs(now.view.pose - before.view.pose).max() < BASELINE
        )
        return Agreement.UNCLEAR if is_trivial else Agreement.AGREES


def _points(snapshot: Snapshot, pixels: NDArray[np.intp]) -> Array:
    return snapshot.view.lift(pixels, snapshot.frame.depth[pixels[:, 1], pixels[:, 0]])


def _area(pixels: NDArray[np.intp]) -> float:
    return float(cv2.contourArea(cv2.convexHull(pixels.astype(np.int32))))


def _is_elsewhere(before: Snapshot, now: Snapshot) -> bool:
    """With no corner in common: whether a fixed camera sees through much of what it saw."""
    if not now.has_view_of(before):
        return False
    then, depth = before.frame.depth[::4, ::4], now.frame.depth[::4, ::4]
    beyond = (depth - then)[(then > 0) & (depth > 0) & (then < WORKING_RANGE)]
    tolerance = 3 * now.view.tolerance
    return bool(
        beyond.size and (np.abs(beyond) < tolerance).mean() < 0.25 < (beyond > tolerance).mean()
    )
